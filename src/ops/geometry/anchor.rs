//! Reads the places and distances that geometry and composition share: `--at`, `--margin`, lists of points.

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::Call;
use crate::pixels::{Length, Placement, Point, Shape};

/// No typed coordinate or distance is larger, which keeps later arithmetic exact.
const MAX_COORDINATE: f64 = crate::base::limits::SIDE as f64;

pub const SIDES: &str = "center, top, bottom, left, right, a corner such as bottom-right";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// How far across and down: 0, a half or 1.
    Side(f64, f64),
    Point(Point),
}

impl Anchor {
    pub const CENTRE: Self = Self::Side(0.5, 0.5);

    pub fn read(text: &str) -> Option<Self> {
        points(text).map(|[point]| Self::Point(point)).or_else(|| side(text))
    }

    /// The call's `--at`, or the centre. `others` names the further forms that it takes.
    pub fn of(call: &Call, others: &str) -> Result<Self> {
        call.setting("at").map_or(Ok(Self::CENTRE), |text| {
            Self::read(text).ok_or_else(|| {
                Error::invalid(format!("--at takes {SIDES}, {others}or X,Y, not {}.", values::quoted(text)))
            })
        })
    }

    /// The top left of something of `size`: at the point, or `margin` in from the side.
    pub fn corner(self, size: (f64, f64), shape: Shape, margin: f64) -> (f64, f64) {
        let along =
            |share: f64, side: u32, size: f64| margin + (f64::from(side) - 2.0 * margin - size) * share;
        match self {
            Self::Side(across, down) => {
                (along(across, shape.width, size.0), along(down, shape.height, size.1))
            }
            Self::Point(point) => point.on(shape),
        }
    }
}

/// [`crate::ops::Op::placement`] for an operation that is placed by `--at` alone.
pub fn placement(call: &Call) -> Placement {
    match call.setting("at").and_then(Anchor::read) {
        Some(Anchor::Point(point)) => point.placement(),
        _ => Placement::Free,
    }
}

/// Takes plain words in either order, and ImageMagick's compass points.
fn side(text: &str) -> Option<Anchor> {
    let name = text.to_lowercase().replace(['-', '_', ' '], "");
    let mut across = None;
    let mut down = None;
    let mut rest = name.as_str();
    let mut take = |words: &[&str]| {
        words.iter().find_map(|word| rest.strip_prefix(word)).map(|after| rest = after).is_some()
    };
    for _ in 0..2 {
        if down.is_none() && take(&["top", "upper", "north", "n"]) {
            down = Some(0.0);
        } else if down.is_none() && take(&["bottom", "lower", "south", "s"]) {
            down = Some(1.0);
        } else if across.is_none() && take(&["left", "west", "w"]) {
            across = Some(0.0);
        } else if across.is_none() && take(&["right", "east", "e"]) {
            across = Some(1.0);
        } else {
            take(&["center", "centre", "middle"]);
        }
    }
    (rest.is_empty() && !name.is_empty()).then(|| Anchor::Side(across.unwrap_or(0.5), down.unwrap_or(0.5)))
}

/// Exactly `N` points, whose numbers are divided by commas, spaces or semicolons.
pub fn points<const N: usize>(text: &str) -> Option<[Point; N]> {
    let parts = text.split([',', ' ', ';', '(', ')']).filter(|part| !part.is_empty());
    let near = |part| Length::parse(part).filter(|length| length.amount().abs() <= MAX_COORDINATE);
    let lengths: Vec<Length> = parts.map(near).collect::<Option<_>>()?;
    (lengths.len() == 2 * N)
        .then(|| std::array::from_fn(|at| Point { x: lengths[2 * at], y: lengths[2 * at + 1] }))
}

/// The closest tie of any of the `N` points in the call's value.
pub fn placement_of_points<const N: usize>(call: &Call) -> Placement {
    points::<N>(call.text()).into_iter().flatten().map(Point::placement).max().unwrap_or(Placement::Free)
}

/// A distance that is the same in every direction, so its percent is of the picture's shorter side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance(pub Length);

impl Distance {
    pub const ZERO: Self = Self(Length::Pixels(0.0));

    pub const fn percent(percent: f64) -> Self {
        Self(Length::Percent(percent))
    }

    pub fn read(text: &str) -> Option<Self> {
        Length::parse(text).filter(|length| (0.0..=MAX_COORDINATE).contains(&length.amount())).map(Self)
    }

    pub fn setting(call: &Call, name: &str) -> Result<Option<Self>> {
        let malformed = |text| {
            let text = values::quoted(text);
            Error::invalid(format!(
                "--{name} takes 0 to {MAX_COORDINATE} pixels or a percentage, not {text}."
            ))
        };
        call.setting(name).map(|text| Self::read(text).ok_or_else(|| malformed(text))).transpose()
    }

    pub fn on(self, shape: Shape) -> f64 {
        self.0.of(shape.width.min(shape.height))
    }

    pub fn is_zero(self) -> bool {
        self.0.amount() == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_have_many_names() {
        for name in ["bottom-right", "Right Bottom", "SouthEast", "se", "lower_right"] {
            assert_eq!(Anchor::read(name), Some(Anchor::Side(1.0, 1.0)), "{name}");
        }
        assert_eq!(Anchor::read("top-center"), Some(Anchor::Side(0.5, 0.0)));
        assert_eq!(["", "top-bottom", "lefty", "1,2,3", "1e9,0"].map(Anchor::read), [None; 5]);
    }
}
