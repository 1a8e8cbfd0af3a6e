//! Measures how far a picture leans, from its blank corners, long straight edges or lines of text.

mod corners;
mod lines;

use crate::error::Result;
use crate::pixels::{Plane, Rows, resample};
use crate::values::rounded;
use lines::{ANGLES, Line, degrees};

const SIDE: u32 = 800;
/// Lines whose angles differ by about this many degrees agree.
const AGREEMENT: f32 = 0.5;

/// The angle that most lines agree on.
#[derive(Clone, Copy, Debug)]
pub struct Lean {
    /// The clockwise turn that levels them.
    pub correction: f64,
    /// The length of one line that would be as convincing, as a share of the long side.
    support: f32,
    /// The support for the next best angle, against this one's, from 0 to 1.
    rival: f32,
}

impl Lean {
    /// Whether it is a fault beyond doubt. Hills and perspective make sloping lines too, so the
    /// steeper they are, the more it takes; a slight lean shows only on a page.
    pub fn is_fault(self) -> bool {
        let degrees = self.correction.abs() as f32;
        let page = self.support > 0.9 && self.rival < 0.15 && degrees >= 0.5;
        page || (degrees >= 1.5 && self.rival < 0.5 && self.support > 0.3 + 0.035 * degrees)
    }
}

/// The clockwise degrees that level a horizon, a building or lines of text; none when unsure.
pub fn measure(source: &dyn Rows) -> Result<Option<f64>> {
    Ok(lean(source)?.filter(|lean| lean.support > 0.2 && lean.rival < 0.7).map(|lean| lean.correction))
}

/// None if the picture has no straight lines.
pub fn lean(source: &dyn Rows) -> Result<Option<Lean>> {
    let small = resample::shrink_to(source, SIDE)?;
    if small.width().min(small.height()) < 32 {
        return Ok(None);
    }
    if let Some(angle) = corners::turn(&small)? {
        return Ok(Some(Lean { correction: rounded(f64::from(-angle), 2), support: 2.0, rival: 0.0 }));
    }
    let [level, upright] = lines::find(&Plane::luma(&small.flatten([0.5; 3])).blurred(1.0));
    let score = |angle: f32| agreement(&level, angle, 0.0) + 1.5 * upright_agreement(&upright, angle);
    let best = |angles: &mut dyn Iterator<Item = f32>| {
        angles.map(|angle| (angle, score(angle))).fold((0.0, 0.0), |a, b| if b.1 > a.1 { b } else { a })
    };
    let (rough, _) = best(&mut (0..ANGLES).map(degrees));
    let (angle, peak) = best(&mut (-10..=10).map(|step| rough + 0.02 * step as f32));
    let (_, rival) = best(&mut (0..ANGLES).map(degrees).filter(|other| (other - angle).abs() > 1.6));
    Ok((peak > 0.0).then(|| Lean {
        correction: rounded(f64::from(-angle), 2),
        support: peak.sqrt(),
        rival: rival / peak,
    }))
}

/// Uprights converge when the camera points up or down; then the one in the middle shows the lean.
fn upright_agreement(lines: &[Line], angle: f32) -> f32 {
    let converging = (-12..=12).map(|step| 0.5 * agreement(lines, angle, 2.0 * step as f32));
    converging.fold(agreement(lines, angle, 0.0), f32::max)
}

/// How much line lies at `angle`, give or take `fan` degrees for each long side from the centre.
fn agreement(lines: &[Line], angle: f32, fan: f32) -> f32 {
    let offs = lines.iter().map(|line| ((line.degrees - angle - fan * line.offset) / AGREEMENT, line.length));
    let near = offs.filter(|(off, _)| off.abs() < 3.5);
    near.map(|(off, length)| (length - lines::SHORTEST).powi(2) * (-off * off / 2.0).exp()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::{Picture, Shape};

    fn turned(degrees: f32, shade: impl Fn(f32, f32) -> f32 + Sync) -> Picture {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Picture::from_fn(Shape::rgb8(400, 300), |x, y| {
            let (x, y) = (x as f32 - 200.0, y as f32 - 150.0);
            [shade(x * cos + y * sin, y * cos - x * sin); 4]
        })
    }

    #[test]
    fn a_horizon_or_a_wall_gives_the_turn_that_levels_it() {
        let step = |distance: f32| 0.5 + 0.3 * (distance - 30.0).clamp(-1.0, 1.0);
        for degrees in [-12.3, -2.0, 0.0, 0.7, 4.5] {
            for picture in [turned(degrees, |_, y| step(y)), turned(degrees, |x, _| step(x))] {
                let found = measure(&picture).unwrap().unwrap();
                assert!((found + f64::from(degrees)).abs() < 0.15, "{found} for {degrees}");
            }
        }
    }

    #[test]
    fn rings_have_no_tilt() {
        assert_eq!(measure(&turned(0.0, |x, y| 0.5 + 0.4 * (x.hypot(y) / 9.0).sin())).unwrap(), None);
    }
}
