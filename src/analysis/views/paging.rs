//! Cuts a picture that is too long to be read in one view, such as a whole web page, into pages that can.

use super::LONG_SIDE;
use crate::pixels::Rect;

/// A picture more than this many times as long as it is wide shrinks to a ribbon.
const MAX_ASPECT: u32 = 3;
/// Neighbours share this part of a page, so that no line of text is cut on both.
const OVERLAP: u32 = 20;

/// The pages of `area`, in order; none if one view shows it well.
pub fn pages(area: Rect) -> Vec<Rect> {
    let long = area.width.max(area.height);
    let short = area.width.min(area.height);
    let length = short.max(LONG_SIDE);
    if long <= short * MAX_ASPECT || long <= length * 4 / 3 {
        return Vec::new();
    }
    let last = long - length;
    let starts = (0..last).step_by((length - length / OVERLAP) as usize).chain([last]);
    let page = |start| {
        if area.width < area.height {
            Rect { y: area.y + start, height: length, ..area }
        } else {
            Rect { x: area.x + start, width: length, ..area }
        }
    };
    starts.map(page).collect()
}
