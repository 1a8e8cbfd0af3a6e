//! Measures blur at a picture's sharpest edges, so that a soft background does not count.
//!
//! A little more blur flattens a sharp edge a lot and a soft one hardly at all. That ratio gives the
//! edge's width, whatever its contrast.

use super::quantile;
use crate::base::error::Result;
use crate::pixels::{Plane, Rows, resample};

/// Sharpness is judged at the size of a large screen: every big photo is soft pixel by pixel.
const SIDE: u32 = 1600;
const TILE: u32 = 32;
const MORE_BLUR: f32 = 1.5;

#[derive(Clone, Copy)]
pub struct Softness {
    /// The Gaussian sigma of the sharpest edges at screen size. A crisp photo has about 0.4.
    pub on_screen: f32,
    /// The same in the picture's own pixels.
    pub pixels: f32,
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
        let on_screen = MORE_BLUR / (ratio * ratio - 1.0).max(0.05).sqrt();
        let scale = source.shape().long_side() as f32 / luma.width.max(luma.height) as f32;
        Softness { on_screen, pixels: on_screen * scale }
    }))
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
