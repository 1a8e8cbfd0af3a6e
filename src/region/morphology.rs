//! Grows and shrinks a mask by Euclidean distance, and finds what it encloses.

use image::GrayImage;
use imageproc::distance_transform::euclidean_squared_distance_transform;
use rayon::prelude::*;

use super::parts::{self, Part, Patch, connected_parts};
use super::runs::{self, Connectivity, Forest};
use crate::base::error::Result;
use crate::pixels::{Mask, Rect, Sample};

/// The least side of the tiles that distances are measured on. Only tiles near the outline cost anything.
const MIN_TILE: u32 = 192;

/// Adds every pixel within `radius` of one that is at least half selected. Unless `hard`, the new outline
/// is anti-aliased.
pub fn grow(mut mask: Mask, radius: f64, hard: bool) -> Mask {
    let Some(bounds) = mask.bounds_above(Mask::HALF - 1).filter(|_| radius > 0.0) else { return mask };
    let reach = radius.ceil() as u32;
    let area = bounds.grown(reach, mask.bounds());
    let side = MIN_TILE.max(reach * 4);
    let corners = area
        .rows()
        .step_by(side as usize)
        .flat_map(|y| area.columns().step_by(side as usize).map(move |x| (x, y)));
    let tiles: Vec<Rect> =
        corners.filter_map(|(x, y)| Rect { x, y, width: side, height: side }.intersect(area)).collect();
    let patches: Vec<Patch> =
        tiles.into_par_iter().filter_map(|tile| grow_tile(&mask, tile, radius, hard)).collect();
    patches.iter().for_each(|patch| patch.add_to(&mut mask));
    mask
}

/// None where the tile stays as it is.
fn grow_tile(mask: &Mask, tile: Rect, radius: f64, hard: bool) -> Option<Patch> {
    let is_full = |y| mask.row(y)[tile.x as usize..tile.right() as usize].iter().min() == Some(&u8::MAX);
    if tile.rows().all(is_full) {
        return None;
    }
    let window = tile.grown(radius.ceil() as u32, mask.bounds());
    let mut seeds = mask.crop(window).weights;
    seeds.iter_mut().for_each(|weight| *weight = u8::from(*weight >= Mask::HALF));
    if !seeds.contains(&1) {
        return None;
    }
    let squares =
        euclidean_squared_distance_transform(&GrayImage::from_raw(window.width, window.height, seeds)?);
    let weight = |&square: &f64| match square {
        _ if square <= radius * radius => u8::MAX,
        _ if hard || square >= (radius + 1.0) * (radius + 1.0) => 0,
        _ => u8::from_unit((radius + 1.0 - square.sqrt()) as f32),
    };
    let rows =
        squares.chunks(window.width as usize).skip((tile.y - window.y) as usize).take(tile.height as usize);
    let weights =
        rows.flat_map(|row| row[(tile.x - window.x) as usize..][..tile.width as usize].iter().map(weight));
    Some(Patch {
        bounds: tile,
        mask: Mask { width: tile.width, height: tile.height, weights: weights.collect() },
    })
}

/// Takes away every pixel within `radius` of one that is less than half selected. The picture's border is
/// not an edge.
pub fn shrink(mask: Mask, radius: f64, hard: bool) -> Mask {
    grow(mask.inverted(), radius, hard).inverted()
}

/// The connected areas of `mask`, where those with no more than about `gap` pixels between them are one.
pub fn parts_apart_by(mask: &Mask, gap: u32) -> Result<Vec<Part>> {
    let bridged = connected_parts(&grow(mask.clone(), f64::from(gap.div_ceil(2)), true))?;
    let mut parts: Vec<Part> = bridged.into_iter().filter_map(|part| part.within(mask)).collect();
    parts::sort(&mut parts);
    Ok(parts)
}

/// What `mask` cuts off from the picture's border.
pub fn enclosed(mask: &Mask) -> Mask {
    let gaps = runs::in_mask(mask, |&weight| weight < Mask::HALF);
    let roots = Forest::connected(&gaps, Connectivity::Four).roots();
    let mut is_open = vec![false; gaps.len()];
    for (gap, &root) in gaps.iter().zip(&roots) {
        is_open[root] |= gap.y == 0 || gap.y + 1 == mask.height || gap.left == 0 || gap.right == mask.width;
    }
    let mut inside = Mask::empty(mask.width, mask.height);
    for (gap, _) in gaps.iter().zip(roots).filter(|&(_, root)| !is_open[root]) {
        gap.of_mut(&mut inside).iter_mut().zip(gap.of(mask)).for_each(|(weight, &wall)| *weight = !wall);
    }
    inside
}
