//! A quick guess at what sort of picture this is, from a few of its rows.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::Result;
use crate::pixels::{Rows, luma, map_strips};

const ROWS: u32 = 64;
const MAX_COLUMNS: u32 = 1024;
/// A stroke of a letter is narrower than this many columns.
const REACH: usize = 5;

/// Steps in luma between neighbours: none at all, and the gentle ones of shading and noise.
const NO_STEP: f32 = 0.002;
const GENTLE_STEP: f32 = 0.05;
/// A stroke stands out by this much from a ground that is this even on its two sides.
const STROKE_CONTRAST: f32 = 0.15;
const EVEN_GROUND: f32 = 0.06;
const DARKEST_PAPER: f32 = 0.4;
const MAX_PAPER_CHROMA: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Photo,
    /// Flat colours with lettering, which a clean scan is too.
    Screenshot,
    /// A photograph of print on paper.
    Page,
    FlatArt,
}

impl Kind {
    pub fn of(source: &dyn Rows) -> Result<Self> {
        let rows = sampled_rows(source)?;
        let share = |test| share_of(rows.iter().map(Vec::as_slice), test);
        if share(Stretch::is_flat) > 0.6 && share(Stretch::is_shaded) < 0.2 {
            return Ok(if share(Stretch::is_stroke) > 0.02 { Self::Screenshot } else { Self::FlatArt });
        }
        // A page lies in the middle of its photograph.
        let share = |test| share_of(middle(&rows).iter().map(|row| middle(row)), test);
        Ok(if share(Stretch::is_paper) > 0.2 && share(Stretch::is_ink) > 0.03 {
            Self::Page
        } else {
            Self::Photo
        })
    }
}

#[derive(Clone, Copy)]
struct Tone {
    luma: f32,
    chroma: f32,
}

/// Evenly spaced pixels, as they look on middle grey.
fn sampled_rows(source: &dyn Rows) -> Result<Vec<Vec<Tone>>> {
    let shape = source.shape();
    let spacing = shape.width.div_ceil(MAX_COLUMNS) as usize;
    let tone = |[red, green, blue, alpha]: [f32; 4]| Tone {
        luma: luma(red, green, blue) * alpha + 0.5 * (1.0 - alpha),
        chroma: (red.max(green).max(blue) - red.min(green).min(blue)) * alpha,
    };
    let row = |index: u32| {
        let y = ((f64::from(index) + 0.5) / f64::from(ROWS) * f64::from(shape.height)) as u32;
        let pixels = source.read(y..y + 1)?;
        Ok((0..shape.width).step_by(spacing).map(|x| tone(pixels.get(x, 0))).collect())
    };
    map_strips(ROWS, 1, |indices| row(indices.start))
}

/// All but a fifth at each end.
fn middle<T>(items: &[T]) -> &[T] {
    &items[items.len() / 5..items.len() - items.len() / 5]
}

fn share_of<'a>(rows: impl Iterator<Item = &'a [Tone]> + Clone, test: fn(Stretch<'a>) -> bool) -> f32 {
    let stretches = rows.flat_map(|row| row.array_windows().map(Stretch));
    stretches.clone().filter(|&stretch| test(stretch)).count() as f32 / stretches.count().max(1) as f32
}

/// A pixel with its neighbours to the left and the right.
#[derive(Clone, Copy)]
struct Stretch<'a>(&'a [Tone; 2 * REACH + 1]);

impl Stretch<'_> {
    fn centre(self) -> Tone {
        self.0[REACH]
    }

    fn step(self) -> f32 {
        (self.centre().luma - self.0[REACH + 1].luma).abs()
    }

    /// The lightest or the darkest luma on each side.
    fn sides(self, extreme: impl Fn(f32, f32) -> f32) -> [f32; 2] {
        [&self.0[..REACH], &self.0[REACH + 1..]]
            .map(|side| side.iter().map(|tone| tone.luma).fold(side[0].luma, &extreme))
    }

    fn is_flat(self) -> bool {
        self.step() < NO_STEP
    }

    fn is_shaded(self) -> bool {
        (NO_STEP..GENTLE_STEP).contains(&self.step())
    }

    fn is_dark_stroke(self) -> bool {
        let [left, right] = self.sides(f32::max);
        left.min(right) - self.centre().luma > STROKE_CONTRAST && (left - right).abs() < EVEN_GROUND
    }

    fn is_light_stroke(self) -> bool {
        let [left, right] = self.sides(f32::min);
        self.centre().luma - left.max(right) > STROKE_CONTRAST && (left - right).abs() < EVEN_GROUND
    }

    fn is_stroke(self) -> bool {
        self.is_dark_stroke() || self.is_light_stroke()
    }

    fn is_ink(self) -> bool {
        self.is_dark_stroke() && self.sides(f32::max)[0] > DARKEST_PAPER
    }

    fn is_paper(self) -> bool {
        let Tone { luma, chroma } = self.centre();
        luma > DARKEST_PAPER
            && chroma < MAX_PAPER_CHROMA
            && self.0.iter().all(|tone| (tone.luma - luma).abs() < GENTLE_STEP / 2.0)
    }
}
