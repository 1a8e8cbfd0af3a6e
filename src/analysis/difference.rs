//! How two pictures of one size differ.

use std::ops::Range;

use crate::base::error::Result;
use crate::pixels::blur::premultiplied;
use crate::pixels::{Mask, Picture, Plane, Rows, map_strips, read_padded};

/// SSIM's window is a Gaussian of this sigma, which reaches this many rows.
const WINDOW: f32 = 1.5;
const MARGIN: u32 = 6;
/// Steps of a 16-bit sample in one 8-bit level.
const LEVEL: f32 = 257.0;

pub struct Difference {
    /// Each pixel's largest change in any channel, in 8-bit levels; 0 if it is within the tolerance.
    pub changes: Mask,
    /// The largest change of all, in 8-bit levels.
    pub largest: f64,
    /// In decibels; none if the pictures are the same.
    pub psnr: Option<f64>,
    /// The mean structural similarity of luma, up to 1.
    pub ssim: f64,
}

#[derive(Default)]
struct Strip {
    changes: Vec<u8>,
    largest: f32,
    squares: f64,
    similarity: f64,
    opaque: bool,
}

impl Difference {
    /// Colour counts as far as it is visible, so what lies under clear pixels never differs.
    pub fn between(first: &dyn Rows, second: &dyn Rows, tolerance_levels: f32) -> Result<Self> {
        let shape = first.shape();
        let strips = map_strips(shape.height, 64, |rows| compare([first, second], rows, tolerance_levels))?;
        let channels = if strips.iter().all(|strip| strip.opaque) { 3.0 } else { 4.0 };
        let mean = |part: fn(&Strip) -> f64| strips.iter().map(part).sum::<f64>() / shape.pixels() as f64;
        let error = mean(|strip| strip.squares) / channels;
        Ok(Self {
            largest: strips.iter().map(|strip| strip.largest).fold(0.0, f32::max).into(),
            psnr: (error > 0.0).then(|| 10.0 * (255.0 * 255.0 / error).log10()),
            ssim: mean(|strip| strip.similarity),
            changes: Mask {
                width: shape.width,
                height: shape.height,
                weights: strips.into_iter().flat_map(|strip| strip.changes).collect(),
            },
        })
    }

    pub fn changed_pixels(&self) -> usize {
        self.changes.weights.iter().filter(|&&change| change > 0).count()
    }
}

fn compare(sources: [&dyn Rows; 2], rows: Range<u32>, tolerance: f32) -> Result<Strip> {
    let [first, second] = sources.map(|source| read_padded(source, rows.clone(), MARGIN));
    let pair = [first?, second?].map(|strip| strip.convert(true, true));
    let width = pair[0].width() as usize;
    let inner = MARGIN as usize * width..(MARGIN as usize + rows.len()) * width;
    let mut strip = Strip { opaque: pair.iter().all(Picture::is_opaque), ..Strip::default() };
    let [first, second] = pair.each_ref().map(|strip| &strip.pixels::<u16, 4>()[inner.clone()]);
    for (a, b) in first.iter().zip(second) {
        let (a, b) = (premultiplied(a), premultiplied(b));
        let changes = [0, 1, 2, 3].map(|c| (a[c] - b[c]).abs() / LEVEL);
        let change = changes.into_iter().fold(0.0, f32::max);
        strip.changes.push(if change > tolerance { ((change + 0.5) as u8).max(1) } else { 0 });
        strip.largest = strip.largest.max(change);
        strip.squares += f64::from(changes.iter().map(|change| change * change).sum::<f32>());
    }
    strip.similarity = if pair[0] == pair[1] { inner.len() as f64 } else { similarity(pair, inner) };
    Ok(strip)
}

/// The sum of SSIM (Wang, Bovik, Sheikh and Simoncelli) over the `inner` pixels.
fn similarity(pair: [Picture; 2], inner: Range<usize>) -> f64 {
    const STEADY: [f32; 2] = [0.01 * 0.01, 0.03 * 0.03];
    let [a, b] = pair.map(|strip| Plane::luma(&strip.flatten([0.5; 3])));
    let local = |term: fn(f32, f32) -> f32| {
        let values = a.values.iter().zip(&b.values).map(|(&a, &b)| term(a, b)).collect();
        Plane { values, ..a }.blurred(WINDOW).values
    };
    let [mean_a, mean_b, squares, products] =
        [local(|a, _| a), local(|_, b| b), local(|a, b| a * a + b * b), local(|a, b| a * b)];
    let at = |index: usize| {
        let both = mean_a[index] * mean_b[index];
        let each = mean_a[index].powi(2) + mean_b[index].powi(2);
        let light = (2.0 * both + STEADY[0]) / (each + STEADY[0]);
        f64::from(light * (2.0 * (products[index] - both) + STEADY[1]) / (squares[index] - each + STEADY[1]))
    };
    inner.map(at).sum()
}
