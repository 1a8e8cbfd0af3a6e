//! Measures how far a picture leans, from its blank corners, long straight edges or lines of text.

mod corners;
mod lines;

use super::fitted::{Term, weighted_sum, weights};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::pixels::{Plane, Rows, resample};
use lines::{ANGLES, Line, degrees};

const SIDE: u32 = 800;
/// A smaller lean is a fault only on a page or a bare horizon.
pub const MIN_DEGREES: f64 = 1.5;
/// The natural logarithm of the odds for a tilt at which it is reported.
const MIN_LOG_ODDS: f32 = 1.2;
/// Lines whose angles differ by about this many degrees agree.
const AGREEMENT: f32 = 0.7;
/// A line counts as its length to this power, so one long line outweighs its pieces.
const POWER: f32 = 1.2;

/// The angle that most lines agree on. Lengths are those of one line that would be as convincing,
/// as shares of the long side.
#[derive(Clone, Copy, Debug)]
pub struct TiltEstimate {
    /// The clockwise turn that levels them.
    pub correction: f64,
    /// The length of the lines that it would make level, of those it would make upright, and of all.
    level: f32,
    upright: f32,
    support: f32,
    /// The longest single line among them.
    longest: f32,
    /// The support for the next best angle, and for no turn at all, against this one's, from 0 to 1.
    rival: f32,
    unturned: f32,
}

impl TiltEstimate {
    /// Whether it is a fault beyond doubt. A slight lean shows only on a page or a bare horizon.
    pub fn is_fault(self) -> bool {
        let degrees = self.correction.abs() as f32;
        let plain = (self.support > 0.6 && self.rival < 0.1) || (self.support > 1.5 && self.rival < 0.15);
        let horizon = self.longest > 0.45 && self.rival < 0.5 && self.unturned < 0.35 && degrees < 12.0;
        let is_likely = weighted_sum(weights::TILT, &self.features()) > MIN_LOG_ODDS;
        (plain && degrees >= 0.5) || (self.correction.abs() >= MIN_DEGREES && (horizon || is_likely))
    }

    /// For the odds that the camera leaned. Hills and perspective make sloping lines too, but mostly
    /// steep ones, and seldom uprights.
    pub fn features(self) -> [Term; 7] {
        [
            ("bias", 1.0),
            ("level_length", (self.level + 0.1).ln()),
            ("upright_length", (self.upright + 0.1).ln()),
            ("longest_line", (self.longest + 0.1).ln()),
            ("rival_angle", self.rival),
            ("unturned", self.unturned),
            ("degrees", self.correction.abs() as f32 / 5.0),
        ]
    }
}

/// The clockwise degrees that level a horizon, a building or lines of text; none when unsure.
pub fn measure(source: &dyn Rows) -> Result<Option<f64>> {
    Ok(estimate(source)?.filter(|tilt| tilt.support > 0.25 && tilt.rival < 0.7).map(|tilt| tilt.correction))
}

/// None if the picture has no straight lines.
pub fn estimate(source: &dyn Rows) -> Result<Option<TiltEstimate>> {
    let small = resample::shrink_to(source, SIDE)?;
    if small.width().min(small.height()) < 32 {
        return Ok(None);
    }
    if let Some(angle) = corners::turn(&small)? {
        let correction = rounded(f64::from(-angle), 2);
        return Ok(Some(TiltEstimate {
            correction,
            level: 2.0,
            upright: 2.0,
            support: 4.0,
            longest: 1.0,
            rival: 0.0,
            unturned: 0.0,
        }));
    }
    let [level, upright] = lines::find(&Plane::luma(&small.flatten([0.5; 3])).blurred(1.0));
    let agreeing = |angle: f32| [agreement(&level, angle, 0.0), upright_agreement(&upright, angle)];
    // Lines at right angles are the surest sign of all.
    let score = |[level, upright]: [f32; 2]| level + 1.5 * upright + 2.0 * (level * upright).sqrt();
    let scores: Vec<(f32, f32)> =
        (0..ANGLES).map(degrees).map(|angle| (angle, score(agreeing(angle)))).collect();
    let best_of = |keep: &dyn Fn(f32) -> bool| {
        let kept = scores.iter().copied().filter(|&(angle, _)| keep(angle));
        kept.fold((0.0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
    };
    let (angle, peak) = best_of(&|_| true);
    let near: Vec<&Line> =
        level.iter().chain(&upright).filter(|line| (line.degrees - angle).abs() < AGREEMENT).collect();
    let length = |agreement: f32| agreement.powf(POWER.recip());
    let [level, upright] = agreeing(angle).map(length);
    Ok((peak > 0.0).then(|| TiltEstimate {
        correction: rounded(f64::from(-mean_angle(&near).unwrap_or(angle)), 2),
        level,
        upright,
        longest: near.iter().map(|line| line.length).fold(0.0, f32::max),
        support: length(peak),
        rival: best_of(&|other| (other - angle).abs() > 2.0).1 / peak,
        unturned: best_of(&|other| other.abs() < 0.9).1 / peak,
    }))
}

/// A line's angle is known far better the longer it is.
fn mean_angle(lines: &[&Line]) -> Option<f32> {
    let total: f32 = lines.iter().map(|line| line.length.powi(3)).sum();
    (total > 0.0).then(|| lines.iter().map(|line| line.degrees * line.length.powi(3)).sum::<f32>() / total)
}

/// Uprights converge when the camera points up or down; then the one in the middle shows the lean.
fn upright_agreement(lines: &[Line], angle: f32) -> f32 {
    let converging = (-6..=6).map(|step| 0.7 * agreement(lines, angle, 4.0 * step as f32));
    converging.fold(agreement(lines, angle, 0.0), f32::max)
}

/// How much line lies at `angle`, give or take `fan` degrees for each long side from the centre.
fn agreement(lines: &[Line], angle: f32, fan: f32) -> f32 {
    let offs = lines.iter().map(|line| ((line.degrees - angle - fan * line.offset) / AGREEMENT, line.length));
    let near = offs.filter(|(off, _)| off.abs() < 3.5);
    near.map(|(off, length)| (length - lines::MIN_LENGTH).powf(POWER) * (-off * off / 2.0).exp()).sum()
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
