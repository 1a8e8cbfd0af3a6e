//! Compares a strip of two pictures, at almost no cost where they are equal.

use std::ops::Range;

use super::Options;
use crate::base::error::Result;
use crate::pixels::blur::premultiplied;
use crate::pixels::{Mask, Picture, Plane, Rect, Rows, read_padded};

/// SSIM's window is a Gaussian of this sigma, which reaches this many pixels.
const WINDOW: f32 = 1.5;
const MARGIN: u32 = 6;
/// Columns that are skipped or measured together.
const TILE_COLUMNS: u32 = 256;
/// Steps of a 16-bit sample in one 8-bit level.
const LEVEL: f32 = 257.0;
/// Anti-aliasing changes a pixel by less than the first share of the contrast within two pixels of
/// it, and their mean by less than the second.
const MAX_EDGE_CHANGE: f32 = 0.7;
const MAX_EDGE_MEAN_CHANGE: f32 = 0.2;

#[derive(Default)]
pub struct Strip {
    /// Empty if nothing differs.
    pub changes: Vec<u8>,
    pub antialiased: u64,
    pub largest: f32,
    pub squares: f64,
    /// The sum of one minus SSIM.
    pub dissimilarity: f64,
    pub has_transparency: bool,
}

pub fn compare(sources: [&dyn Rows; 2], rows: Range<u32>, options: Options<'_>) -> Result<Strip> {
    let [first, second] = sources.map(|source| read_padded(source, rows.clone(), MARGIN));
    let [mut first, second] = in_one_layout([first?, second?]);
    if let Some(mask) = options.ignored {
        copy_ignored(&second, &mut first, mask, rows.start);
    }
    let pair = [first, second];
    let mut strip = Strip { has_transparency: !pair.iter().all(Picture::is_opaque), ..Strip::default() };
    if pair[0] == pair[1] {
        return Ok(strip);
    }
    let whole = pair[0].shape().bounds();
    strip.changes = vec![0; rows.len() * whole.width as usize];
    for left in whole.columns().step_by(TILE_COLUMNS as usize) {
        let right = whole.width.min(left + TILE_COLUMNS);
        let inner = Rect::between(left, MARGIN, right, whole.height - MARGIN);
        let outer = inner.grown(MARGIN, whole);
        let tiles = pair.each_ref().map(|picture| picture.crop(outer));
        if tiles[0] != tiles[1] {
            let tiles = tiles.map(|tile| tile.convert(true, true));
            let inner = Rect { x: left - outer.x, ..inner };
            strip.count(&tiles, inner, options, |x, y| ((y - MARGIN) * whole.width + outer.x + x) as usize);
            strip.dissimilarity += dissimilarity(tiles, inner);
        }
    }
    Ok(strip)
}

/// Both pictures with alpha if either has it, and with 16 bits if either has them.
pub fn in_one_layout(pair: [Picture; 2]) -> [Picture; 2] {
    let alpha = pair.iter().any(|picture| picture.shape().alpha);
    let is_16_bit = pair.iter().any(|picture| picture.shape().is_16_bit);
    pair.map(|picture| picture.convert(alpha, is_16_bit))
}

/// The strips are padded, and their first row proper is row `top` of `mask`.
fn copy_ignored(from: &Picture, to: &mut Picture, mask: &Mask, top: u32) {
    let size = from.shape().pixel_bytes();
    for y in 0..from.height() {
        let weights = mask.row((top + y).saturating_sub(MARGIN).min(mask.height - 1));
        let pixels = to.row_mut(y).chunks_mut(size).zip(from.row(y).chunks(size));
        pixels
            .zip(weights)
            .filter(|&(_, &weight)| weight > 0)
            .for_each(|((to, from), _)| to.copy_from_slice(from));
    }
}

impl Strip {
    /// Adds the `inner` pixels of a pair of tiles. `index_of` says where each is in `changes`.
    fn count(
        &mut self,
        tiles: &[Picture; 2],
        inner: Rect,
        options: Options<'_>,
        index_of: impl Fn(u32, u32) -> usize,
    ) {
        let [first, second] = tiles.each_ref().map(Picture::pixels::<u16, 4>);
        for y in inner.rows() {
            for x in inner.columns() {
                let at = (y * tiles[0].width() + x) as usize;
                let [a, b] = [first[at], second[at]].map(|pixel| premultiplied(&pixel));
                let changes = [0, 1, 2, 3].map(|channel| (a[channel] - b[channel]).abs() / LEVEL);
                let change = changes.into_iter().fold(0.0, f32::max);
                self.largest = self.largest.max(change);
                self.squares += f64::from(changes.iter().map(|change| change * change).sum::<f32>());
                if change <= options.tolerance {
                    continue;
                }
                if options.ignore_antialiasing && is_antialiasing(tiles, x, y, change * LEVEL) {
                    self.antialiased += 1;
                } else {
                    self.changes[index_of(x, y)] = ((change + 0.5) as u8).max(1);
                }
            }
        }
    }
}

/// Whether a `change` at `x`, `y` only shares out an edge's ink in another way. A pixel that goes from
/// ink to background is more than that, and so is ink gained or lost by its neighbourhood.
fn is_antialiasing(tiles: &[Picture; 2], x: u32, y: u32, change: f32) -> bool {
    let around = Rect { x, y, width: 1, height: 1 }.grown(2, tiles[0].shape().bounds());
    let mut contrast = 0.0_f32;
    let sums = tiles.each_ref().map(|tile| {
        let pixels = tile.pixels::<u16, 4>();
        let mut low = [f32::MAX; 4];
        let mut high = [0.0_f32; 4];
        let mut sum = [0.0; 4];
        for y in around.rows() {
            for pixel in &pixels[(y * tile.width() + around.x) as usize..][..around.width as usize] {
                for (channel, level) in premultiplied(pixel).into_iter().enumerate() {
                    low[channel] = low[channel].min(level);
                    high[channel] = high[channel].max(level);
                    sum[channel] += level;
                }
            }
        }
        contrast = (0..4).map(|channel| high[channel] - low[channel]).fold(contrast, f32::max);
        sum
    });
    let total_change = (0..4).map(|channel| (sums[0][channel] - sums[1][channel]).abs()).fold(0.0, f32::max);
    change <= MAX_EDGE_CHANGE * contrast
        && total_change / around.area() as f32 <= MAX_EDGE_MEAN_CHANGE * contrast
}

/// The sum of one minus SSIM (Wang, Bovik, Sheikh and Simoncelli) over the `inner` pixels.
fn dissimilarity(tiles: [Picture; 2], inner: Rect) -> f64 {
    const STABILISERS: [f32; 2] = [0.01 * 0.01, 0.03 * 0.03];
    let width = tiles[0].width();
    let [a, b] = tiles.map(|tile| Plane::luma(&tile.flatten([0.5; 3])));
    let local = |term: fn(f32, f32) -> f32| {
        let values = a.values.iter().zip(&b.values).map(|(&a, &b)| term(a, b)).collect();
        Plane { values, ..a }.blurred(WINDOW).values
    };
    let [mean_a, mean_b, squares, products] =
        [local(|a, _| a), local(|_, b| b), local(|a, b| a * a + b * b), local(|a, b| a * b)];
    let at = |index: usize| {
        let cross = mean_a[index] * mean_b[index];
        let power = mean_a[index].powi(2) + mean_b[index].powi(2);
        let luminance = (2.0 * cross + STABILISERS[0]) / (power + STABILISERS[0]);
        let structure =
            (2.0 * (products[index] - cross) + STABILISERS[1]) / (squares[index] - power + STABILISERS[1]);
        1.0 - f64::from(luminance * structure)
    };
    inner.rows().flat_map(|y| inner.columns().map(move |x| (y * width + x) as usize)).map(at).sum()
}
