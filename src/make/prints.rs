//! Finds the photographs that were scanned together on a flatbed.

use std::ops::Range;

use imageproc::geometry::convex_hull;
use imageproc::point::Point;

use crate::analysis::sample::{SPOTS, Sample};
use crate::base::error::Result;
use crate::ocr::RotatedRect;
use crate::pixels::resample::shrink_to;
use crate::pixels::{Mask, Picture};
use crate::region::{Part, connected_parts};

/// The long side of the copy that is searched.
const SEARCH_SIDE: u32 = 1600;
/// How far a print's colour is from the lid's, beyond the lid's own shading.
const OFF_LID: f32 = 0.07;
/// A print covers this share of the scan, and fills this share of its own outline.
const MIN_AREA: f32 = 0.01;
const MIN_FILL: f32 = 0.6;
/// Pixels of the copy that are cut from each side, so that no lid shows.
const INSET: f32 = 3.0;

pub struct Prints {
    /// By their top edge and then their left.
    pub outlines: Vec<RotatedRect>,
    /// The things as large as a print that are no rectangle, as two prints that touch are not.
    pub passed_over: usize,
}

pub fn find(scan: &Picture) -> Result<Prints> {
    let copy = shrink_to(scan, SEARCH_SIDE)?;
    let lid = lid_colour(&copy);
    let is_print = |x, y| copy.get(x, y).iter().zip(lid).any(|(level, lid)| (level - lid).abs() > OFF_LID);
    let [columns, rows] = [
        glass(copy.width(), |x| (0..copy.height()).all(|y| is_print(x, y))),
        glass(copy.height(), |y| (0..copy.width()).all(|x| is_print(x, y))),
    ];
    let on_glass = |x, y| columns.contains(&x) && rows.contains(&y);
    let mask = Mask::from_fn(copy.width(), copy.height(), |x, y| f32::from(on_glass(x, y) && is_print(x, y)));
    let mut parts = connected_parts(&mask)?;
    parts.retain(|part| part.area(&mask) as f32 > MIN_AREA * copy.shape().pixels() as f32);
    let scale = scan.shape().long_side() as f32 / copy.shape().long_side() as f32;
    let outline = |part: &Part| {
        let outline = outline_of(part);
        let is_filled = part.area(&mask) as f32 > MIN_FILL * outline.width * outline.height;
        (is_filled && outline.width.min(outline.height) > 4.0 * INSET)
            .then(|| outline.grown(-INSET, -INSET).scaled(scale))
    };
    let outlines: Vec<_> = parts.iter().filter_map(outline).collect();
    Ok(Prints { passed_over: parts.len() - outlines.len(), outlines })
}

/// The lines of a side that lie within the scanner's frame, which shows as whole lines at its ends.
fn glass(side: u32, is_frame: impl Fn(u32) -> bool) -> Range<u32> {
    let thickness = |lines: &mut dyn Iterator<Item = u32>| {
        lines.take(side as usize / 20).take_while(|&line| is_frame(line)).count() as u32
    };
    thickness(&mut (0..side))..side - thickness(&mut (0..side).rev())
}

/// The median along the scan's edges, where a print may lie too.
fn lid_colour(scan: &Picture) -> [f32; 3] {
    let mut rim = Sample::of_region(scan, None, SPOTS).rim().spots;
    rim.sort_by(|a, b| a.luma().total_cmp(&b.luma()));
    rim.get(rim.len() / 2).map_or([1.0; 3], |spot| spot.colour)
}

fn outline_of(part: &Part) -> RotatedRect {
    let ends = part
        .runs
        .iter()
        .flat_map(|run| [run.left, run.right - 1].map(|x| Point::new(x as i32, run.y as i32)));
    let hull = convex_hull(ends.collect::<Vec<_>>());
    let centres: Vec<[f32; 2]> =
        hull.iter().map(|pixel| [pixel.x as f32 + 0.5, pixel.y as f32 + 0.5]).collect();
    RotatedRect::smallest_around_pixels(&centres)
}
