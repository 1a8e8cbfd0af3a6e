//! Tells the ink of a level line from its background, to give each character a tight box.

use std::ops::Range;

use super::quantile::{median_colour, quantile};
use crate::external::models::Grid;
use crate::pixels::Rect;

/// The background and the ink's contrast are measured for each span of this many columns.
const SPAN: usize = 16;
/// Spans on each side that count towards those measures.
const REACH: usize = 2;
/// A pixel is ink from this share of the contrast.
const MIN_INK: f32 = 0.3;
/// Empty rows that may part a dot, an accent or an underscore from the rest of its line.
const MAX_ROW_GAP: usize = 3;
/// How far the network may place a character from its ink, in columns.
const DRIFT: usize = 4;

pub struct Ink {
    width: usize,
    is_ink: Vec<bool>,
    /// The rows of the line, without what reaches in from the lines above and below.
    pub rows: Range<usize>,
    /// The ink of each column within those rows.
    columns: Vec<usize>,
}

impl Ink {
    /// The line is known to fill the columns `written`.
    pub fn of(strip: &Grid<3>, written: Range<usize>) -> Self {
        let is_ink = threshold(strip);
        let width = strip.width;
        let row_ink = |row: &[bool]| row[written.clone()].iter().filter(|&&is_ink| is_ink).count();
        let rows = line_rows(&is_ink.chunks(width).map(row_ink).collect::<Vec<_>>());
        let columns = (0..width).map(|x| rows.clone().filter(|y| is_ink[y * width + x]).count()).collect();
        Self { width, is_ink, rows, columns }
    }

    /// How many columns are blank at both ends; none if all are.
    pub fn blank_ends(&self) -> usize {
        let left = self.columns.iter().position(|&ink| ink > 0);
        left.min(self.columns.iter().rev().position(|&ink| ink > 0)).unwrap_or(0)
    }

    /// A box for each of `centres`, the columns at which characters were read; there is at least one.
    /// `starts_word` says, by index, which may have a space before them.
    pub fn glyph_boxes(&self, centres: &[usize], starts_word: impl Fn(usize) -> bool) -> Vec<Rect> {
        let has_ink = |x: usize| self.columns[x] > 0;
        let reach = self.rows.len();
        // The first and last letters may be wide, or in several pieces like a quotation mark.
        let first = centres[0];
        let start = last_joined((first.saturating_sub(reach)..first).rev(), first, reach / 4, has_ink);
        let last = centres[centres.len() - 1];
        let end = last_joined(last..self.width.min(last + reach), last, reach / 4, has_ink) + 1;
        let mut cuts = vec![start];
        for (index, pair) in centres.windows(2).enumerate() {
            let drift = if starts_word(index + 1) { DRIFT } else { 0 };
            let from = pair[0].saturating_sub(drift).max(cuts[index] + 1).min(pair[1]);
            cuts.push(self.cut(from..(pair[1] + drift).min(self.width)));
        }
        cuts.push(end);
        let inked: Vec<_> = cuts.windows(2).map(|pair| self.tight(pair[0]..pair[1])).collect();
        // A character that was placed beside its ink shares the box of the neighbour that has it.
        let own_or_shared = |index: usize| {
            let before = inked[..index].iter().rev().flatten().next();
            let after = inked[index..].iter().flatten().next();
            let shared = if starts_word(index) { after.or(before) } else { before.or(after) };
            let column = Rect::between(
                centres[index] as u32 - 2,
                self.rows.start as u32,
                centres[index] as u32 + 2,
                self.rows.end as u32,
            );
            inked[index].or(shared.copied()).unwrap_or(column)
        };
        (0..centres.len()).map(own_or_shared).collect()
    }

    /// The middle of the widest run of the emptiest of `columns`.
    fn cut(&self, columns: Range<usize>) -> usize {
        let counts = &self.columns[columns.clone()];
        let least = counts.iter().min();
        let runs = counts.chunk_by(|a, b| a == b).scan(columns.start, |next, run| {
            *next += run.len();
            Some((*next - run.len().div_ceil(2), run))
        });
        let widest = runs.filter(|(_, run)| run.first() == least).max_by_key(|(_, run)| run.len());
        widest.map_or(columns.start, |(middle, _)| middle)
    }

    /// The box around the ink in `columns`, if they have any.
    fn tight(&self, columns: Range<usize>) -> Option<Rect> {
        let pixels = self.rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let ink = pixels.filter(|&(x, y)| self.is_ink[y * self.width + x]);
        let pixel = |(x, y): (usize, usize)| Rect { x: x as u32, y: y as u32, width: 1, height: 1 };
        ink.map(pixel).reduce(Rect::union)
    }
}

/// The rows of the line that runs through the middle, given the ink in each row.
fn line_rows(profile: &[usize]) -> Range<usize> {
    let height = profile.len();
    let has_ink = |y: usize| profile[y] > 0;
    let Some(start) = (0..height).filter(|&y| has_ink(y)).min_by_key(|y| y.abs_diff(height / 2)) else {
        return 0..height;
    };
    let mut top = last_joined((0..start).rev(), start, MAX_ROW_GAP, has_ink);
    let mut bottom = last_joined(start..height, start, MAX_ROW_GAP, has_ink);
    // Ink that reaches the edge has run into another line, which begins where there is least of it.
    let outer = height * 3 / 10;
    if top <= MAX_ROW_GAP {
        top = (0..outer).rev().min_by_key(|&y| profile[y]).unwrap_or(top).min(start);
    }
    if bottom + 1 + MAX_ROW_GAP >= height {
        bottom = (height - outer..height).min_by_key(|&y| profile[y]).unwrap_or(bottom).max(start);
    }
    top..bottom + 1
}

/// The last of `places` that has ink and is joined to `start` by gaps of at most `max_gap`.
fn last_joined(
    places: impl Iterator<Item = usize>,
    start: usize,
    max_gap: usize,
    has_ink: impl Fn(usize) -> bool,
) -> usize {
    let inked = places.filter(|&place| has_ink(place));
    inked.fold(start, |last, place| if place.abs_diff(last) <= max_gap + 1 { place } else { last })
}

/// Whether each pixel is far from the median colour around it, which follows uneven light.
fn threshold(strip: &Grid<3>) -> Vec<bool> {
    let distance =
        |a: [f32; 3], b: [f32; 3]| (0..3).map(|channel| (a[channel] - b[channel]).abs()).fold(0.0, f32::max);
    let measure = |left: usize| {
        let around = left.saturating_sub(REACH * SPAN)..strip.width.min(left + (REACH + 1) * SPAN);
        let rows = (0..strip.height).step_by(2);
        let sample: Vec<_> =
            rows.flat_map(|y| around.clone().step_by(2).map(move |x| strip.at(x, y))).collect();
        let background = median_colour(&sample);
        let contrast = quantile(sample.iter().map(|&pixel| distance(pixel, background)), 0.99);
        (background, contrast)
    };
    let spans: Vec<_> = (0..strip.width).step_by(SPAN).map(measure).collect();
    // A span with no ink has only the contrast of its noise.
    let floor = quantile(spans.iter().map(|&(_, contrast)| contrast), 0.75) / 2.0;
    let is_ink = |(x, &pixel): (usize, &[f32; 3])| {
        let (background, contrast) = spans[x / SPAN];
        distance(pixel, background) > MIN_INK * contrast.max(floor)
    };
    strip.values.chunks(strip.width).flat_map(|row| row.iter().enumerate().map(is_ink)).collect()
}
