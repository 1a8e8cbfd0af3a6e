//! The size of a page, and of the picture on it.

use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::pixels::Shape;

const POINTS_AN_INCH: f32 = 72.0;
const POINTS_A_MILLIMETRE: f32 = POINTS_AN_INCH / 25.4;
/// The sides that PDF readers take, in points.
const SIDES: [f32; 2] = [3.0, 14_400.0];
/// For a picture that gives no resolution.
const USUAL_DPI: f64 = 96.0;
/// In millimetres.
const NAMED: [(&str, [f32; 2]); 5] = [
    ("a3", [297.0, 420.0]),
    ("a4", [210.0, 297.0]),
    ("a5", [148.0, 210.0]),
    ("letter", [215.9, 279.4]),
    ("legal", [215.9, 355.6]),
];

/// Width and height in points.
#[derive(Clone, Copy, Debug)]
pub struct Paper(pub [f32; 2]);

impl FromStr for Paper {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let named = |name: &str| {
            NAMED
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, size)| size.map(|side| side * POINTS_A_MILLIMETRE))
        };
        let measured = |(unit, points): (&str, f32)| {
            let (width, height) = lower.strip_suffix(unit)?.split_once('x')?;
            Some(
                [values::number_in(width, &[unit])?, values::number(height)?]
                    .map(|side| side as f32 * points),
            )
        };
        let units = [("mm", POINTS_A_MILLIMETRE), ("cm", 10.0 * POINTS_A_MILLIMETRE), ("in", POINTS_AN_INCH)];
        let size = match lower.strip_suffix("-landscape") {
            Some(name) => named(name).map(|[short, long]| [long, short]),
            None => named(&lower).or_else(|| units.into_iter().find_map(measured)),
        };
        size.filter(|size| size.iter().all(|side| (SIDES[0]..=SIDES[1]).contains(side))).map(Self).ok_or_else(|| {
            Error::invalid(format!("--page takes a paper size of up to 200 inches a side, not {}.", values::quoted(text)))
                .hint("Use a3, a4, a5, letter or legal, with -landscape to turn it, or a size such as 100x150mm or 4x6in.")
        })
    }
}

impl Paper {
    /// The page that a picture fills at its resolution.
    pub fn of_picture(shape: Shape, dpi: Option<[f64; 2]>) -> Self {
        let [across, down] = dpi.filter(|dpi| dpi.iter().all(|&dots| dots > 1.0)).unwrap_or([USUAL_DPI; 2]);
        let size = [f64::from(shape.width) / across, f64::from(shape.height) / down]
            .map(|inches| inches as f32 * POINTS_AN_INCH);
        Self(size)
    }

    pub fn millimetres(self) -> [f64; 2] {
        self.0.map(|points| values::rounded((points / POINTS_A_MILLIMETRE).into(), 1))
    }

    /// The same proportions, within the sizes that readers take.
    pub fn allowed(self) -> Self {
        let factor = (SIDES[1] / self.0[0].max(self.0[1])).min(1.0);
        Self(self.0.map(|side| (side * factor).max(SIDES[0])))
    }

    /// The largest size with the proportions of `picture` that fits on this page.
    pub fn fit(self, picture: Self) -> [f32; 2] {
        let factor = (self.0[0] / picture.0[0]).min(self.0[1] / picture.0[1]);
        picture.0.map(|side| side * factor)
    }
}
