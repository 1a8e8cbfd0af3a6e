//! Where a portrait operation works: on each face, or on each part of the step's region.

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::pixels::{Mask, Rect, Source};
use crate::region;

/// A region in more parts than this is worked on as one.
const MAX_PARTS: usize = 100;

/// The box of each face or part. Having none earns a warning, not an error, so that a batch goes on.
pub fn find(operation: &str, picture: &Source, context: &OpContext) -> Result<Vec<Rect>> {
    if let Some(mask) = &context.region {
        return Ok(parts(mask));
    }
    let faces = region::faces(picture, context)?;
    if faces.is_empty() {
        let message = format!("--{operation} found no face, and changed nothing. Name the place with --in.");
        context.notify(Notice::warning(NoticeCode::NoFaces, message));
    }
    Ok(faces)
}

fn parts(mask: &Mask) -> Vec<Rect> {
    let Some(bounds) = mask.bounds_above(0) else { return Vec::new() };
    let blobs = blobs(bounds, |x, y| mask.get(x, y) > 0.0);
    if blobs.len() > MAX_PARTS { vec![bounds] } else { blobs.iter().map(|blob| blob.bounds).collect() }
}

/// Connected pixels.
#[derive(Clone, Copy)]
pub struct Blob {
    pub bounds: Rect,
    pub pixels: u32,
}

/// The blobs that pass `test` within `area`. A large area is tested on a coarser grid.
pub fn blobs(area: Rect, test: impl Fn(u32, u32) -> bool) -> Vec<Blob> {
    let step = area.width.max(area.height).div_ceil(1000).max(1);
    let passes = |column, row| Luma([u8::from(test(area.x + column * step, area.y + row * step))]);
    // The labelling needs more than one pixel, so the grid has an empty column more.
    let columns = area.width.div_ceil(step);
    let cell = |column, row| if column < columns { passes(column, row) } else { Luma([0]) };
    let grid = GrayImage::from_fn(columns + 1, area.height.div_ceil(step), cell);
    let mut blobs: Vec<Option<Blob>> = Vec::new();
    for (column, row, &Luma([label])) in
        connected_components(&grid, Connectivity::Eight, Luma([0])).enumerate_pixels()
    {
        let Some(index) = (label as usize).checked_sub(1) else { continue };
        let cell = Rect { x: area.x + column * step, y: area.y + row * step, width: step, height: step };
        let cell = cell.intersect(area).unwrap_or(cell);
        blobs.resize(blobs.len().max(index + 1), None);
        let blob = blobs[index].get_or_insert(Blob { bounds: cell, pixels: 0 });
        blob.bounds = blob.bounds.union(cell);
        blob.pixels += step * step;
    }
    blobs.into_iter().flatten().collect()
}

/// The part of `area` between these shares of its width and of its height.
pub fn zone(area: Rect, [left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> Rect {
    let across = |share: f32| area.x as f32 + share * area.width as f32;
    let down = |share: f32| area.y as f32 + share * area.height as f32;
    Rect::between(
        across(left) as u32,
        down(top) as u32,
        across(right).ceil() as u32,
        down(bottom).ceil() as u32,
    )
}

/// How far a pixel is from the centre of `area`: 1 on the ellipse that fills it.
#[inline]
pub fn radius(area: Rect, x: f32, y: f32) -> f32 {
    let across = 2.0 * (x + 0.5 - area.x as f32) / area.width as f32 - 1.0;
    let down = 2.0 * (y + 0.5 - area.y as f32) / area.height as f32 - 1.0;
    (across * across + down * down).sqrt()
}
