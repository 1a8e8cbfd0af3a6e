//! The range of hues that `--hsl` changes.

use std::fmt;

use crate::analysis::sample::Sample;
use crate::base::error::{Error, Result};
use crate::base::values;
use crate::pixels::ease;
use crate::pixels::wheel::{Wheel, clipped, wrapped};

/// The hues, in degrees, at which a band starts, is full, stops being full and ends.
#[derive(Clone, Copy)]
pub struct Band([f32; 4]);

/// These are placed by what people call the colours in photos, where sky lies near 215 and leaves
/// near 90, and they sum to 1.
const NAMED: [(&[&str], [f32; 4]); 8] = [
    (&["red"], [-45.0, -10.0, 2.0, 22.0]),
    (&["orange"], [2.0, 22.0, 32.0, 54.0]),
    (&["yellow"], [32.0, 54.0, 62.0, 90.0]),
    (&["green"], [62.0, 90.0, 140.0, 175.0]),
    (&["aqua", "cyan", "teal"], [140.0, 175.0, 182.0, 210.0]),
    (&["blue"], [182.0, 210.0, 242.0, 270.0]),
    (&["purple", "violet"], [242.0, 270.0, 275.0, 300.0]),
    (&["magenta", "pink"], [275.0, 300.0, 315.0, 350.0]),
];
/// A typed band fades out over this many degrees on each side.
const FADE: f32 = 8.0;
const MAX_WIDTH: f32 = 160.0;
/// A fitted band reaches at most this many degrees past the named one, even where no trough ends it.
const MAX_STRAY: f32 = 16.0;
/// The degrees in each bin of the histogram of hues.
const BIN: usize = 4;
const BINS: usize = 360 / BIN;

impl Band {
    pub fn named(name: &str) -> Result<Self> {
        let found = NAMED.iter().find(|(names, _)| names.contains(&name.trim_end_matches('s')));
        found.map(|&(_, hues)| Self(hues)).ok_or_else(|| {
            let known = NAMED.map(|(names, _)| names[0]).join(", ");
            Error::invalid(format!("--hsl has no colour {}. It takes one of {known}.", values::quoted(name)))
        })
    }

    /// Reads `FROM,TO`.
    pub fn parse(text: &str) -> Result<Self> {
        let hue = |text| values::number_in(text, &["deg", "°"]).filter(|hue| hue.abs() <= 360.0);
        let ends = text.split_once(',').and_then(|(from, to)| Some([hue(from)? as f32, hue(to)? as f32]));
        let band = ends.map(|[from, to]| Self::between(from, to));
        band.filter(|band| band.0[2] - band.0[1] <= MAX_WIDTH).ok_or_else(|| {
            Error::invalid(format!(
                "--band takes auto, or two hues FROM,TO in rising order and at most {MAX_WIDTH} degrees apart \
                 (red is 0, green 120, blue 240; 340,20 passes through red), not {}.",
                values::quoted(text)
            ))
        })
    }

    fn between(from: f32, to: f32) -> Self {
        let to = from + (to - from).rem_euclid(360.0);
        Self([from - FADE, from, to, to + FADE])
    }

    /// How much of the change a hue takes, from 0 to 1.
    #[inline(always)]
    pub fn share(self, hue: f32) -> f32 {
        let [start, full_from, full_to, end] = self.0;
        let hue = full_from + wrapped(hue - full_from);
        ease(hue, start, full_from) - ease(hue, full_to, end)
    }

    /// The band that takes in all of the picture's commonest colour in this one. It ends where that
    /// colour does, or in the trough before the next, so no surface is left half changed.
    #[must_use]
    pub fn fitted_to(self, sample: &Sample) -> Self {
        let mut counts = [0.0; BINS];
        for spot in &sample.spots {
            let wheel = Wheel::of(clipped(spot.colour));
            counts[wheel.hue.rem_euclid(360.0) as usize / BIN % BINS] +=
                spot.weight() * wheel.chroma().powi(2);
        }
        let count = |bin: i32| {
            let at = |bin: i32| counts[bin.rem_euclid(BINS as i32) as usize];
            at(bin - 1) + 2.0 * at(bin) + at(bin + 1)
        };
        let hue = |bin: i32| (bin as f32 + 0.5) * BIN as f32;
        let claim = |bin: i32| count(bin) * self.share(hue(bin));
        let peak =
            (0..BINS as i32).max_by(|&a, &b| claim(a).total_cmp(&claim(b))).filter(|&bin| claim(bin) > 0.0);
        let Some(peak) = peak else { return Self::between(self.0[1], self.0[2]) };
        let end = |way: i32| {
            let mut bin = peak;
            let is_near =
                |bin: i32| self.share(hue(bin) - way as f32 * MAX_STRAY) > 0.0 || self.share(hue(bin)) > 0.0;
            while (bin - peak).abs() < (MAX_WIDTH as i32 / 2) / BIN as i32
                && count(bin) > 0.002 * count(peak)
                && is_near(bin + way)
            {
                if count(bin + way) > count(bin) && count(bin) < 0.3 * count(peak) {
                    return hue(bin) - way as f32 * FADE / 2.0;
                }
                bin += way;
            }
            hue(bin)
        };
        Self::between(end(-1), end(1))
    }
}

/// As `--band` takes it.
impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0[1].rem_euclid(360.0), self.0[2].rem_euclid(360.0))
    }
}
