//! Measures blur at a picture's sharpest edges, so that a soft background does not count.
//!
//! A little more blur flattens a sharp edge a lot and a soft one hardly at all. That ratio gives the
//! edge's width, whatever its contrast. Camera shake leaves the edges along its path sharp, so each
//! direction is also measured alone.

use super::quantile;
use crate::base::error::Result;
use crate::pixels::{Plane, Rows, resample};

/// Sharpness is judged at the size of a large screen: every big photo is soft pixel by pixel.
const SIDE: u32 = 1600;
const TILE: u32 = 32;
const MORE_BLUR: f32 = 1.5;
/// Steps across and down, with how many of them reach about 6 pixels.
const DIRECTIONS: [([i32; 2], i32); 4] = [([1, 0], 6), ([0, 1], 6), ([1, 1], 4), ([1, -1], 4)];
/// Shake spreads the edges across it over this many pixels at screen size, and this many times as
/// far as those along it.
const MIN_SMEAR: f32 = 5.0;
const MIN_SMEAR_RATIO: f32 = 1.4;

#[derive(Clone, Copy)]
pub struct Softness {
    /// The Gaussian sigma of the sharpest edges at screen size. A crisp photo has about 0.4.
    pub on_screen: f32,
    /// The same in the picture's own pixels.
    pub pixels: f32,
    /// Whether that is in one direction only.
    pub is_shaken: bool,
}

/// None if the picture has too few edges to tell.
pub fn measure(source: &dyn Rows) -> Result<Option<Softness>> {
    let luma = Plane::luma(&resample::shrink_to(source, SIDE)?.flatten([0.5; 3]));
    let crisp = steepest(&luma);
    let soft = steepest(&luma.blurred(MORE_BLUR));
    let strong = quantile(&mut soft.clone(), 0.99).map_or(0.0, |slope| 0.35 * slope).max(0.008);
    let edges = crisp.iter().zip(&soft).filter(|&(_, &soft)| soft > strong);
    let mut ratios: Vec<f32> = edges.map(|(crisp, soft)| crisp / soft).collect();
    let enough = ratios.len() >= 4;
    Ok(quantile(&mut ratios, 0.85).filter(|_| enough).map(|ratio| {
        let defocus = MORE_BLUR / (ratio * ratio - 1.0).max(0.05).sqrt();
        let shake = shake(&luma).filter(|&shake| shake > defocus);
        let on_screen = shake.unwrap_or(defocus);
        let scale = source.shape().long_side() as f32 / luma.width.max(luma.height) as f32;
        Softness { on_screen, pixels: on_screen * scale, is_shaken: shake.is_some() }
    }))
}

/// The Gaussian sigma of the edges across the softest direction, if it is far softer than another.
fn shake(luma: &Plane) -> Option<f32> {
    // Without this, noise would pass for sharp edges.
    const SMOOTHING: f32 = 1.0;
    let smooth = luma.blurred(SMOOTHING);
    let heights = DIRECTIONS.map(|(step, reach)| greatest_changes(&smooth, step, [-reach, reach]));
    let strong = (0.35 * quantile(&mut heights.concat(), 0.99)?).max(0.06);
    let mut widths = Vec::new();
    for ((step, _), heights) in DIRECTIONS.into_iter().zip(heights) {
        let length = (step[0] as f32).hypot(step[1] as f32);
        let edges = heights.into_iter().zip(greatest_changes(&smooth, step, [0, 1]));
        // An edge's width is its height over its steepest slope.
        let mut of_edges: Vec<f32> = edges
            .filter(|&(height, _)| height > strong)
            .map(|(height, rise)| length * height / rise)
            .collect();
        widths.push(quantile(&mut of_edges, 0.15).filter(|_| of_edges.len() >= 8)?);
    }
    let narrowest = quantile(&mut widths, 0.0)?;
    let widest = quantile(&mut widths, 1.0)?.min(12.0);
    (widest > MIN_SMEAR && widest > MIN_SMEAR_RATIO * narrowest)
        .then(|| ((widest / 2.5).powi(2) - SMOOTHING.powi(2)).sqrt())
}

/// In each tile, the greatest difference between the two pixels that are `counts` of `step` from any one.
fn greatest_changes(luma: &Plane, step: [i32; 2], counts: [i32; 2]) -> Vec<f32> {
    const RIM: u32 = 12;
    let tiles = |side: u32| side.saturating_sub(2 * RIM) / TILE;
    let in_tile = |column: u32, row: u32| {
        let mut greatest = [0.0_f32; TILE as usize];
        for y in (RIM + row * TILE..).take(TILE as usize) {
            let [from, to] = counts.map(|count| {
                let left = (RIM + column * TILE).saturating_add_signed(count * step[0]);
                &luma.row(y.saturating_add_signed(count * step[1]))[left as usize..]
            });
            for (greatest, (from, to)) in greatest.iter_mut().zip(from.iter().zip(to)) {
                *greatest = greatest.max((to - from).abs());
            }
        }
        greatest.into_iter().fold(0.0, f32::max)
    };
    let places =
        (0..tiles(luma.height)).flat_map(|row| (0..tiles(luma.width)).map(move |column| (column, row)));
    places.map(|(column, row)| in_tile(column, row)).collect()
}

/// The steepest slope in each tile. The rim is left out, since a frame line there is always sharp.
fn steepest(luma: &Plane) -> Vec<f32> {
    const RIM: u32 = 4;
    let tiles = |side: u32| side.saturating_sub(2 * RIM + 1) / TILE;
    let (across, down) = (tiles(luma.width), tiles(luma.height));
    if across * down == 0 {
        return Vec::new();
    }
    let in_tile = |column: u32, row: u32| {
        let part = |y: u32| &luma.row(y)[(RIM + column * TILE) as usize..][..=TILE as usize];
        let lines = (RIM + row * TILE..).take(TILE as usize);
        let squares = lines.flat_map(|y| part(y).windows(2).zip(part(y + 1).windows(2)));
        let slopes =
            squares.map(|(above, below)| (below[1] - above[0]).powi(2) + (below[0] - above[1]).powi(2));
        (slopes.fold(0.0, f32::max) / 2.0).sqrt()
    };
    Plane::from_fn(across, down, in_tile).values
}
