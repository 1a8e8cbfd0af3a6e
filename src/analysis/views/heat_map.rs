//! Shows where two pictures differ.

use std::ops::Range;

use super::{LONG_SIDE, paint};
use crate::analysis::preview::on_checkerboard;
use crate::base::error::Result;
use crate::pixels::{Colour, LUMA, Mask, Picture, Rect, Shape, Source, crop, resample};

/// Blue, which no amount of heat is.
const OUTLINE: Colour = Colour([0.2, 0.6, 1.0, 1.0]);
/// How much of its brightness the picture keeps.
const DIMMED: f32 = 0.3;
/// A picture that is longer than this many times its breadth could not be made out as a whole.
const MAX_ELONGATION: u32 = 4;
/// A multiple of the period of the checkerboard.
const STRIP_ROWS: u32 = 48;
/// More outlines than this would hide the changes.
const MAX_OUTLINES: usize = 50;

/// All of a picture with the bounds `whole`, or of a very long one the stretch that begins near `first_change`.
pub fn shown_part(whole: Rect, first_change: Option<Rect>) -> Rect {
    let longest = (whole.width.min(whole.height) * MAX_ELONGATION).max(LONG_SIDE);
    let width = whole.width.min(longest);
    let height = whole.height.min(longest);
    let change = first_change.unwrap_or(whole);
    let x = change.x.saturating_sub(width / 8).min(whole.width - width);
    let y = change.y.saturating_sub(height / 8).min(whole.height - height);
    Rect { x, y, width, height }
}

/// The part `shown` of `picture` in dim grey, with changes glowing from red (slight) through yellow to
/// white (the largest). Each pixel shows the largest change behind it, so that even a single one is seen.
pub fn draw(picture: &Source, shown: Rect, changes: &Mask, areas: &[Rect]) -> Result<Picture> {
    let part = crop(picture, shown);
    let Shape { width, height, .. } = part.shape().within(LONG_SIDE);
    let small = resample::resize_roughly(&part, width, height)?;
    let columns: Vec<_> = (0..width).map(|x| behind(x, width, shown.x, shown.width)).collect();
    let unchanged = vec![0; changes.width as usize];
    let changed_rows =
        |rows: Range<usize>| rows.map(|y| changes.row(y as u32)).filter(|row| **row != unchanged);
    let largest = changed_rows(0..changes.height as usize)
        .filter_map(|row| row.iter().copied().max())
        .fold(16, u8::max);
    let mut map = Picture::from_strips(Shape::rgb8(width, height), STRIP_ROWS, |rows, target| {
        let strip = on_checkerboard(small.read(rows.clone())?.convert(small.shape().alpha, false));
        let pixels = target.as_chunks_mut::<3>().0;
        for (to, from) in pixels.iter_mut().zip(strip.pixels::<u8, 3>()) {
            let luma: f32 = from.iter().zip(LUMA).map(|(&level, weight)| f32::from(level) * weight).sum();
            *to = [(DIMMED * luma) as u8; 3];
        }
        for (y, row) in rows.zip(pixels.chunks_mut(width as usize)) {
            let lines: Vec<&[u8]> = changed_rows(behind(y, height, shown.y, shown.height)).collect();
            for (pixel, columns) in row.iter_mut().zip(&columns).filter(|_| !lines.is_empty()) {
                let levels = lines.iter().flat_map(|line| &line[columns.clone()]);
                if let Some(&level @ 1..) = levels.max() {
                    *pixel = glow(f32::from(level) / f32::from(largest));
                }
            }
        }
        Ok(())
    })?;
    let visible = areas.iter().filter_map(|area| area.intersect(shown)).filter(|&area| area != shown);
    for area in visible.take(if areas.len() <= MAX_OUTLINES { MAX_OUTLINES } else { 0 }) {
        let scale = f64::from(width.max(height)) / f64::from(shown.width.max(shown.height));
        let edges = [area.x - shown.x, area.y - shown.y, area.right() - shown.x, area.bottom() - shown.y];
        let [left, top, right, bottom] = edges.map(|edge| (f64::from(edge) * scale) as u32);
        paint::outline(&mut map, Rect::between(left, top, right, bottom), OUTLINE);
    }
    Ok(map)
}

fn glow(heat: f32) -> [u8; 3] {
    [0.45 + 1.6 * heat, 2.0 * heat - 0.6, 4.0 * heat - 3.1].map(|level| (level * 255.0).round() as u8)
}

/// The places, among `length` from `start`, that place `at` of `count` stands for; at least one.
fn behind(at: u32, count: u32, start: u32, length: u32) -> Range<usize> {
    let edge = |at: u32| start as usize + at as usize * length as usize / count as usize;
    edge(at)..edge(at + 1).max(edge(at) + 1)
}
