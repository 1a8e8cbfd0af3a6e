//! Where `--move` and `--copy` put a region's pixels.

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::Call;
use crate::ops::geometry::affine::Transform;
use crate::ops::geometry::anchor::{self, Anchor, SIDES};
use crate::ops::geometry::rotate::DEGREES;
use crate::ops::geometry::shear;
use crate::pixels::{Point, Rect, Shape};

#[derive(Clone, Copy)]
pub struct Pose {
    pub offset: Point,
    /// Mirrors, scales, shears and turns about the origin.
    linear: Transform,
    pub pivot: Anchor,
}

impl Pose {
    pub fn of(call: &Call) -> Result<Self> {
        let [offset] = anchor::points(call.text()).ok_or_else(|| call.malformed())?;
        let unflipped = if call.setting("mirror").is_some() { [-1.0, 1.0] } else { [1.0; 2] };
        let [mirror_x, mirror_y] = setting(call, "flip", "h, v or both", mirror)?.unwrap_or(unflipped);
        let scales = "a factor or percent from 0.01 to 100, or one for each of X,Y";
        let [scale_x, scale_y] = setting(call, "scale", scales, factors)?.unwrap_or([1.0; 2]);
        let slant = setting(call, "shear", "X[,Y] in degrees, -80 to 80", shear::angles)?.unwrap_or([0.0; 2]);
        let degrees = |name| call.setting_number(name, DEGREES, -360.0..=360.0);
        let turn = Transform::turn(degrees("rotate")?.or(degrees("angle")?).unwrap_or(0.0));
        let linear =
            Transform::scale(mirror_x * scale_x, mirror_y * scale_y).then(Transform::shear(slant)).then(turn);
        let pivot =
            setting(call, "about", &format!("{SIDES}, or X,Y"), Anchor::read)?.unwrap_or(Anchor::CENTRE);
        Ok(Self { offset, linear, pivot })
    }

    /// From old places to new, for a region with these `bounds`.
    pub fn transform(self, bounds: Rect, shape: Shape) -> Transform {
        let (x, y) = match self.pivot {
            Anchor::Point(point) => point.on(shape),
            Anchor::Side(across, down) => (
                f64::from(bounds.x) + f64::from(bounds.width) * across,
                f64::from(bounds.y) + f64::from(bounds.height) * down,
            ),
        };
        let (right, down) = self.offset.on(shape);
        let mut transform = Transform::shift(-x, -y)
            .then(self.linear)
            .then(Transform::shift(x + right.round(), y + down.round()));
        // Where whole pixels can land on whole pixels, half a pixel is not worth a blur.
        for [x, y, shift] in &mut transform.0 {
            if x.fract() == 0.0 && y.fract() == 0.0 {
                *shift = (*shift + 0.5).floor();
            }
        }
        transform
    }

    /// Whether it only shifts, mirrors and turns by quarters.
    pub fn is_exact(self) -> bool {
        self.linear.0.iter().all(|[x, y, _]| x * y == 0.0 && (x + y).abs() == 1.0)
    }

    /// How much longer a step across, and a step down, becomes.
    pub fn stretch(self) -> [f64; 2] {
        let [first, second] = self.linear.0;
        [0, 1].map(|axis| first[axis].hypot(second[axis]))
    }
}

fn setting<T>(call: &Call, name: &str, form: &str, read: fn(&str) -> Option<T>) -> Result<Option<T>> {
    let malformed = |text| Error::invalid(format!("--{name} takes {form}, not {}.", values::quoted(text)));
    call.setting(name).map(|text| read(text).ok_or_else(|| malformed(text))).transpose()
}

fn mirror(text: &str) -> Option<[f64; 2]> {
    match text.to_lowercase().as_str() {
        "h" | "horizontal" => Some([-1.0, 1.0]),
        "v" | "vertical" => Some([1.0, -1.0]),
        "both" => Some([-1.0; 2]),
        _ => None,
    }
}

fn factors(text: &str) -> Option<[f64; 2]> {
    let factor = |text| {
        let factor =
            values::percent(text).map(|percent| percent / 100.0).or_else(|| values::number_in(text, &["x"]));
        factor.filter(|factor| (0.01..=100.0).contains(factor))
    };
    let (across, down) = text.split_once(',').unwrap_or((text, text));
    Some([factor(across)?, factor(down)?])
}
