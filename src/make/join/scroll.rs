//! Finds how screenshots of one scrolling page overlap, and which rows of each make up the page.

use std::ops::Range;
use std::path::PathBuf;

use super::layout::{Layout, Place};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::host::Host;
use crate::make::inputs::inspect;
use crate::pixels::{Rect, Rows, Shape, gather, luma};
use crate::session::Workspace;

/// A row is summed up as the mean luma of this many spans.
const SPANS: usize = 32;
/// The most columns at the right that are left out, for a scroll bar.
const SCROLL_BAR: u32 = 24;
/// How far two spans that are the same may differ: first by rounding, then by the ringing of a JPEG.
const TOLERANCES: [f32; 2] = [2.0 / 255.0, 10.0 / 255.0];
/// A row is a landmark if it differs from the last by this many times the tolerance.
const DISTINCT: f32 = 3.0;
/// An overlap is believed on this many landmarks, and judged on at most this many.
const MIN_LANDMARKS: usize = 8;
const MAX_LANDMARKS: usize = 256;
/// The share of them that may differ, as under a floating button.
const MAX_MISFITS: f32 = 0.1;

type Row = [f32; SPANS];

/// The files from top to bottom, each cut in the middle of its overlap with the next. So a bar that is
/// fixed to the top or the bottom of the window comes once.
pub fn lay_out(workspace: &Workspace, paths: &[PathBuf]) -> Result<Layout> {
    let options = workspace.read_options();
    let mut shots: Vec<(Shape, Range<u32>)> = Vec::new();
    let mut rows_above = Vec::new();
    for path in paths {
        let (input, _) = inspect(workspace, path, &options)?;
        let pixels = input.decode(&options)?.pixels;
        let rows = summarise(gather(&pixels).map_err(|error| error.within(input.describe()))?.as_ref())?;
        let shape = pixels.shape();
        let mut top = 0;
        if let Some((above, kept)) = shots.last_mut() {
            let seam = TOLERANCES.into_iter().find_map(|same| Seam::between(&rows_above, &rows, same));
            let seam =
                seam.filter(|_| above.width == shape.width).ok_or_else(|| no_overlap(&input.describe()))?;
            // Three shots can overlap so much that this seam lies above the last.
            kept.end = seam.end_above.max(kept.start + 1);
            top = (seam.start_below + kept.end - seam.end_above).min(shape.height - 1);
        }
        shots.push((shape, top..shape.height));
        rows_above = rows;
    }
    let width = shots[0].0.width;
    options.limit.check(width, shots.iter().map(|(_, kept)| kept.len() as u64).sum::<u64>())?;
    let mut y = 0;
    let mut places = Vec::new();
    for (shape, kept) in shots {
        let part = Rect::between(0, kept.start, width, kept.end);
        let picture = Rect { y, ..part };
        places.push(Place { scaled: Shape::rgb8(width, shape.height), part, picture, cell: picture });
        y = picture.bottom();
    }
    Ok(Layout { size: Shape::rgb8(width, y), places })
}

fn no_overlap(name: &str) -> Error {
    Error::new(Code::NoOverlap, format!("{name} does not carry on from the picture before it.")).hint(
        "Name shots of one width from top to bottom, each sharing a few lines with the last. To stack them \
         as they are, use --columns 1 in place of --scroll.",
    )
}

fn summarise(source: &dyn Rows) -> Result<Vec<Row>> {
    let Shape { width, height, .. } = source.shape();
    let width = width - SCROLL_BAR.min(width / 16);
    let span_width = width.div_ceil(SPANS as u32);
    let row = |y: u32| {
        let pixels = source.read(y..y + 1)?;
        let mut spans = [0.0; SPANS];
        for x in 0..width {
            let [red, green, blue, alpha] = pixels.get(x, 0);
            spans[(x / span_width) as usize] += luma(red, green, blue) * alpha / span_width as f32;
        }
        Ok(spans)
    };
    (0..height).map(row).collect()
}

/// The same place on the page, as a row of each of two shots.
struct Seam {
    end_above: u32,
    start_below: u32,
}

impl Seam {
    fn between(above: &[Row], below: &[Row], same: f32) -> Option<Self> {
        let in_place = || above.iter().zip(below);
        // A side bar stays where it is.
        let scrolling: Vec<usize> =
            (0..SPANS).filter(|&span| in_place().any(|(a, b)| (a[span] - b[span]).abs() > same)).collect();
        let distance =
            |a: &Row, b: &Row| scrolling.iter().map(|&span| (a[span] - b[span]).abs()).fold(0.0, f32::max);
        let is_same = |(a, b): &(&Row, &Row)| distance(a, b) <= same;

        let header = in_place().take_while(is_same).count();
        let footer =
            above[header..].iter().rev().zip(below[header..].iter().rev()).take_while(is_same).count();
        let [above, below] = [above, below].map(|rows| &rows[header..rows.len() - footer]);
        let landmarks: Vec<usize> =
            (1..below.len()).filter(|&y| distance(&below[y - 1], &below[y]) > DISTINCT * same).collect();

        let fits = |&overlap: &usize| {
            let shared = &above[above.len() - overlap..];
            let landmarks = &landmarks[..landmarks.partition_point(|&y| y < overlap)];
            let tried = landmarks.iter().step_by(landmarks.len() / MAX_LANDMARKS + 1);
            let allowed = (tried.len() as f32 * MAX_MISFITS) as usize;
            let mut misfits =
                tried.filter(|&&y| ![y - 1, y].iter().all(|&y| is_same(&(&shared[y], &below[y]))));
            landmarks.len() >= MIN_LANDMARKS && misfits.nth(allowed).is_none()
        };
        let overlap = (1..=above.len().min(below.len())).rev().find(fits)?;
        Some(Self {
            end_above: (header + above.len() - overlap + overlap / 2) as u32,
            start_below: (header + overlap / 2) as u32,
        })
    }
}
