//! Where a portrait operation works: on each face, or on each part of the step's region.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::external::models::Face;
use crate::host::OpContext;
use crate::pixels::{Mask, Rect, Source};
use crate::region;

/// A region in more parts than this is worked on as one.
const MAX_PARTS: usize = 100;

/// The box of each face or part.
pub fn find(operation: &str, picture: &Source, context: &OpContext) -> Result<Vec<Rect>> {
    if let Some(mask) = &context.region {
        return Ok(if context.things.is_empty() { parts(mask) } else { context.things.to_vec() });
    }
    Ok(faces(operation, picture, context)?.into_iter().map(|face| face.bounds).collect())
}

/// Having none earns a warning, not an error, so that a batch goes on.
pub fn faces(operation: &str, picture: &Source, context: &OpContext) -> Result<Vec<Face>> {
    let faces = region::faces_with_eyes(picture, context)?;
    if faces.is_empty() {
        let message = format!("--{operation} found no face, and changed nothing. Name the place with --in.");
        context.notify(Notice::warning(NoticeCode::NoFaces, message));
    }
    Ok(faces)
}

fn parts(mask: &Mask) -> Vec<Rect> {
    match region::connected_parts(mask) {
        Ok(parts) if parts.len() <= MAX_PARTS => parts.iter().map(|part| part.bounds).collect(),
        _ => mask.bounds_above(0).into_iter().collect(),
    }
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
