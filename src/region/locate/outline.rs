//! Outlines and numbers parts on a view of their picture.
//!
//! imageproc's `find_contours` follows the edge of one binary picture, and parts may touch.

use std::cmp::Reverse;

use crate::pixels::{Colour, Mask, Picture, Rect};
use crate::region::parts::{FAINT, Part};
use crate::region::runs;
use crate::region::selection::Selection;
use crate::text;

/// The colours that an outline may have, with their names.
const COLOURS: [(&str, [u8; 3]); 5] = [
    ("magenta", [255, 0, 255]),
    ("cyan", [0, 255, 255]),
    ("yellow", [255, 255, 0]),
    ("green", [0, 255, 0]),
    ("red", [255, 40, 0]),
];
/// Only the largest parts get a tag, since more would hide the picture.
const MAX_TAGS: usize = 200;
const TEXT_SIZE: f32 = 14.0;
const TAG_HEIGHT: u32 = 17;

/// A selection to outline.
pub struct Outlined<'a> {
    pub selection: &'a Selection,
    /// What stands before each part's number in its tag; none for no tags.
    pub prefix: Option<String>,
}

/// Draws on `view`, an opaque 8-bit picture that shows all of what was selected from. Returns the name of the
/// colour, which is the one that is least like the picture along the outlines.
pub fn draw_outlines(view: &mut Picture, selections: &[Outlined]) -> &'static str {
    let width = view.width() as usize;
    let mut lines = Vec::new();
    let mut shadows = Vec::new();
    for Outlined { selection, .. } in selections {
        trace(&labels(selection, view), width, &mut lines, &mut shadows);
    }
    let pixels = view.pixels_mut::<u8, 3>();
    let likeness = |colour: [u8; 3]| {
        let near = lines
            .iter()
            .step_by(lines.len() / 2000 + 1)
            .flat_map(|&line| neighbours(line, width, pixels.len()));
        let distance = |place: usize| {
            (0..3).map(|channel| u32::from(colour[channel].abs_diff(pixels[place][channel]))).sum::<u32>()
        };
        near.map(|place| 300_u32.saturating_sub(distance(place)).pow(2)).sum::<u32>()
    };
    let (name, colour) =
        COLOURS.into_iter().min_by_key(|&(_, colour)| likeness(colour)).unwrap_or(COLOURS[0]);
    shadows.into_iter().for_each(|place| pixels[place] = pixels[place].map(|level| level / 4));
    lines.into_iter().for_each(|place| pixels[place] = colour);
    let mut taken = Vec::new();
    selections.iter().for_each(|outlined| draw_tags(view, outlined, colour, &mut taken));
    name
}

/// Where `rect` of the mask lies in `view`; at least one pixel.
fn in_view(rect: Rect, mask: &Mask, view: &Picture) -> Rect {
    let along = |start: u32, end: u32, side: u32, shown: u32| {
        let scaled = |at: u32| u64::from(at) * u64::from(shown);
        [scaled(start) / u64::from(side), scaled(end).div_ceil(side.into())].map(|edge| edge as u32)
    };
    let [left, right] = along(rect.x, rect.right(), mask.width, view.width());
    let [top, bottom] = along(rect.y, rect.bottom(), mask.height, view.height());
    Rect::between(left, top, right, bottom)
}

/// For each pixel of `view`, the number of the part that lies there, or 0.
fn labels(selection: &Selection, view: &Picture) -> Vec<u32> {
    let mask = selection.unfeathered.as_ref();
    let mut labels = vec![0; view.shape().pixels()];
    let mut mark = |run: runs::Run, number: u32| {
        let cells = in_view(Rect::between(run.left, run.y, run.right, run.y + 1), mask, view);
        for y in cells.rows() {
            labels[(y * view.width() + cells.x) as usize..][..cells.width as usize].fill(number);
        }
    };
    let is_inside = |&weight: &u8| weight >= FAINT;
    match selection.parts() {
        Ok(parts) => {
            for (part, number) in parts.iter().zip(1..) {
                let inner =
                    part.runs.iter().flat_map(|run| runs::in_row(run.of(mask), run.left, run.y, is_inside));
                inner.for_each(|run| mark(run, number));
            }
        }
        Err(_) => runs::in_mask(mask, is_inside).into_iter().for_each(|run| mark(run, 1)),
    }
    labels
}

/// The four places beside `place`, or itself at the border, in a picture of `count` pixels.
fn neighbours(place: usize, width: usize, count: usize) -> [usize; 4] {
    [
        if place.is_multiple_of(width) { place } else { place - 1 },
        if (place + 1).is_multiple_of(width) { place } else { place + 1 },
        place.checked_sub(width).unwrap_or(place),
        if place + width < count { place + width } else { place },
    ]
}

/// Adds the pixels of a line just outside each part, and of a dark line outside that.
fn trace(labels: &[u32], width: usize, lines: &mut Vec<usize>, shadows: &mut Vec<usize>) {
    let mut ring = Vec::new();
    for (y, row) in labels.chunks(width).enumerate() {
        let below = labels.get((y + 1) * width..(y + 2) * width).unwrap_or(row);
        for (step, others) in [(1, &row[1..]), (width, below)] {
            for (x, (own, other)) in
                row.iter().zip(others).enumerate().filter(|(_, (own, other))| own != other)
            {
                ring.push(y * width + x + if own < other { 0 } else { step });
            }
        }
    }
    let outwards = |ring: &[usize]| {
        let beside = ring.iter().flat_map(|&place| neighbours(place, width, labels.len()));
        let mut beside: Vec<usize> = beside.filter(|&place| labels[place] == 0).collect();
        beside.sort_unstable();
        beside.dedup();
        beside
    };
    let thick = outwards(&ring);
    shadows.extend(outwards(&thick));
    lines.extend(ring.into_iter().chain(thick));
}

/// `taken` holds the places of the tags so far, which a new one keeps off.
fn draw_tags(view: &mut Picture, outlined: &Outlined, colour: [u8; 3], taken: &mut Vec<Rect>) {
    let Some(prefix) = &outlined.prefix else { return };
    let mut parts: Vec<(&Part, usize)> =
        outlined.selection.parts().unwrap_or_default().iter().zip(1..).collect();
    parts.sort_by_key(|(part, _)| Reverse(part.bounds.area()));
    for (part, number) in parts.into_iter().take(MAX_TAGS) {
        let label = format!("{prefix}{number}");
        let width = text::width(&label, TEXT_SIZE) as u32 + 5;
        let [Some(last_x), Some(last_y)] =
            [view.width().checked_sub(width), view.height().checked_sub(TAG_HEIGHT)]
        else {
            continue;
        };
        // The tag touches the part's top row, which a corner of its box need not.
        let run = part.runs[0];
        let top =
            in_view(Rect::between(run.left, run.y, run.right, run.y + 1), &outlined.selection.mask, view);
        let places =
            [[top.x, top.y.saturating_sub(TAG_HEIGHT)], [top.x.saturating_sub(width), top.y], [top.x, top.y]];
        let tags =
            places.map(|[x, y]| Rect { x: x.min(last_x), y: y.min(last_y), width, height: TAG_HEIGHT });
        let Some(tag) =
            tags.into_iter().find(|&tag| taken.iter().all(|other| other.intersect(tag).is_none()))
        else {
            continue;
        };
        for y in tag.rows() {
            view.row_mut(y).as_chunks_mut::<3>().0[tag.x as usize..tag.right() as usize].fill(colour);
        }
        text::label(view, &label, tag.x as f32 + 2.0, tag.y as f32, TEXT_SIZE, Colour::BLACK);
        taken.push(tag);
    }
}
