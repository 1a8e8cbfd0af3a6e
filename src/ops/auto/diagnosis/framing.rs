//! Empty borders and tilt. Each comes with the box that the other checks should then look at.

use super::{Finding, FindingCode, percent};
use crate::analysis::{content, tilt};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::Call;
use crate::pixels::{Picture, Rect, Rows};

/// Percent by which compression and scanners vary a plain border.
const TOLERANCE: f64 = 6.0;
const MIN_EMPTY: f32 = 0.04;

pub fn borders(picture: &Picture) -> Result<Option<(Rect, Finding)>> {
    let whole = picture.shape().bounds();
    let Some(loose) = content::bounds(picture, TOLERANCE)? else { return Ok(None) };
    let empty = 1.0 - loose.area() as f32 / whole.area() as f32;
    if empty < MIN_EMPTY {
        return Ok(None);
    }
    // A margin around a page or a product is no fault unless it dwarfs them; one around a photo is.
    let surrounded =
        loose.x > 0 && loose.y > 0 && loose.right() < whole.width && loose.bottom() < whole.height;
    // A product may have straight sides as a photo does, but it leaves corners of its box bare.
    let bare_corners = if empty > 0.5 { 2 } else { 4 };
    let mut photo = content::framed(picture, loose, TOLERANCE)?;
    if surrounded && content::bare_corners(picture, photo.unwrap_or(loose), TOLERANCE)? >= bare_corners {
        photo = None;
    }
    let fill = (loose.width as f32 / whole.width as f32).max(loose.height as f32 / whole.height as f32);
    let dwarfed = surrounded && empty > 0.7 && fill < 0.6;
    let Some(mut content) = photo.or(dwarfed.then_some(loose)) else { return Ok(None) };
    // In flat art a pale shape or a thin line is content, not a speck of compression.
    if content::is_flat_art(picture, loose) {
        content = content::bounds(picture, 0.0)?.unwrap_or(loose);
    }
    let empty = 1.0 - content.area() as f32 / whole.area() as f32;
    Ok((empty >= MIN_EMPTY).then(|| {
        let message =
            format!("Empty borders take up {}% of the picture; the content is {content}.", percent(empty));
        // A subject is judged with its backdrop, which would otherwise seem to be clipped patches in it.
        (
            photo.unwrap_or(whole),
            Finding::new(FindingCode::EmptyBorders, 0.3 + empty, message, Call::new("crop", content)),
        )
    }))
}

/// `content` is the part of a picture within `bounds`.
pub fn tilt(content: &dyn Rows, bounds: Rect) -> Result<Option<(Rect, Finding)>> {
    Ok(tilt::estimate(content)?.filter(|estimate| estimate.is_fault()).map(|estimate| {
        let degrees = rounded(estimate.correction, 1);
        let way = if degrees < 0.0 { "clockwise" } else { "anticlockwise" };
        let message = format!("Tilted: the horizon or straight lines lean {} degrees {way}.", degrees.abs());
        let severity = (0.3 + 0.1 * degrees.abs() as f32).min(1.2);
        (
            without_corners(bounds, degrees),
            Finding::new(FindingCode::Tilted, severity, message, Call::new("straighten", degrees)),
        )
    }))
}

/// The part of `bounds` that is clear of the blank corners which an earlier turn may have left.
fn without_corners(bounds: Rect, degrees: f64) -> Rect {
    let inset =
        |other: u32, side: u32| ((f64::from(other) * degrees.abs().to_radians().sin()) as u32).min(side / 4);
    let (x, y) = (inset(bounds.height, bounds.width), inset(bounds.width, bounds.height));
    Rect::between(bounds.x + x, bounds.y + y, bounds.right() - x, bounds.bottom() - y)
}
