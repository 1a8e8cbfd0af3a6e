//! Matches the rows of two pictures of one width, as a patience diff matches lines of text.
//!
//! A text diff will not do as it is: it splits an insertion wherever blank rows happen to match, and
//! has no answer for rows that are alike but not equal.

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use crate::pixels::{Mask, Picture, Rect};

/// A row is summed up in this many spans, to judge how alike two rows are.
const SPANS: usize = 64;

struct Row {
    hash: blake3::Hash,
    sums: [u32; SPANS],
}

#[derive(Default)]
pub struct Alignment {
    /// For each row of the second picture, the row of the first that it is compared with.
    sources: Vec<Option<u32>>,
    /// For each column, whether it is the same in both pictures as it stands, like a side bar that stays put.
    fixed: Vec<bool>,
    /// Rows that only the second picture has.
    pub inserted: Vec<Range<u32>>,
    /// Rows that only the first has, each with the row of the second that follows their place.
    pub removed: Vec<(Range<u32>, u32)>,
}

impl Alignment {
    /// The pictures have one layout.
    pub fn between(first: &Picture, second: &Picture, ignored: Option<&Mask>) -> Self {
        let fixed = fixed_columns(first, second);
        let is_ignored = |x: usize| ignored.is_some_and(|mask| (0..mask.height).all(|y| mask.row(y)[x] > 0));
        let counted: Vec<bool> = (0..fixed.len()).map(|x| !fixed[x] && !is_ignored(x)).collect();
        let [old, new] = [first, second].map(|picture| summarise(picture, &counted));
        let mut alignment = Self { fixed, ..Self::default() };
        let mut next = [0; 2];
        for [old_end, new_end] in anchors(&old, &new) {
            alignment.match_gap(&old[next[0]..old_end], &new[next[1]..new_end], next[0] as u32);
            alignment.sources.push(Some(old_end as u32));
            next = [old_end + 1, new_end + 1];
        }
        let [old_rest, new_rest] = [&old[next[0]..], &new[next[1]..]];
        if old.len() == new.len() {
            // In a window of fixed height, what an insertion pushes out of sight is no change of its own.
            let visible = old_rest.len().min(new_rest.len());
            alignment.match_gap(&old_rest[..visible], &new_rest[..visible], next[0] as u32);
            alignment.sources.resize(new.len(), None);
        } else {
            alignment.match_gap(old_rest, new_rest, next[0] as u32);
        }
        alignment
    }

    /// `first` with each row where `second` has it, and with the rows that only `second` has.
    pub fn moved(&self, first: &Picture, second: &Picture) -> Picture {
        let size = second.shape().pixel_bytes();
        let mut moved = second.clone();
        for (y, source) in (0..).zip(&self.sources) {
            let Some(source) = *source else { continue };
            let rows = [first.row(source), first.row(y.min(first.height() - 1))];
            for (x, (pixel, &is_fixed)) in moved.row_mut(y).chunks_mut(size).zip(&self.fixed).enumerate() {
                let [shifted, in_place] = rows.map(|row| &row[x * size..][..size]);
                // Below the end of the first picture, such a column may also go on as it ended.
                let stays = is_fixed && pixel == in_place;
                if !stays {
                    pixel.copy_from_slice(shifted);
                }
            }
        }
        moved
    }

    /// Pairs rows from the top and from the bottom, with the surplus of either at the one place that
    /// leaves the pairs most alike. `old` begins at row `old_start` of the first picture.
    fn match_gap(&mut self, old: &[Row], new: &[Row], old_start: u32) {
        let pairs = old.len().min(new.len());
        let [old_surplus, new_surplus] = [old.len() - pairs, new.len() - pairs];
        let gains = (0..pairs).scan(0, |gain, index| {
            *gain += distance(&old[index + old_surplus], &new[index + new_surplus])
                - distance(&old[index], &new[index]);
            Some(*gain)
        });
        let above = [0].into_iter().chain(gains).zip(0..).max().map_or(0, |(_, above)| above);
        self.sources.extend((old_start..old_start + above).map(Some));
        let place = self.sources.len() as u32;
        let below = old_start + above + old_surplus as u32;
        if old_surplus > 0 {
            self.removed.push((old_start + above..below, place));
        }
        if new_surplus > 0 {
            self.inserted.push(place..place + new_surplus as u32);
        }
        self.sources.extend(std::iter::repeat_n(None, new_surplus));
        self.sources.extend((below..old_start + old.len() as u32).map(Some));
    }
}

fn fixed_columns(first: &Picture, second: &Picture) -> Vec<bool> {
    let mut differences = vec![0; first.shape().row_bytes()];
    for y in 0..first.height().min(second.height()) {
        for (difference, (old, new)) in differences.iter_mut().zip(first.row(y).iter().zip(second.row(y))) {
            *difference |= old ^ new;
        }
    }
    differences.chunks(first.shape().pixel_bytes()).map(|pixel| pixel.iter().all(|&bits| bits == 0)).collect()
}

fn summarise(picture: &Picture, counted: &[bool]) -> Vec<Row> {
    let row = |y: u32| {
        let mut row = picture.crop(Rect { x: 0, y, width: picture.width(), height: 1 }).convert(true, false);
        let pixels = row.pixels_mut::<u8, 4>();
        for (pixel, &is_counted) in pixels.iter_mut().zip(counted) {
            if !is_counted || pixel[3] == 0 {
                *pixel = [0; 4];
            }
        }
        let mut sums = [0; SPANS];
        for (sum, span) in sums.iter_mut().zip(pixels.chunks(counted.len().div_ceil(SPANS))) {
            *sum = span.as_flattened().iter().map(|&sample| u32::from(sample)).sum();
        }
        Row { hash: blake3::hash(row.bytes()), sums }
    };
    (0..picture.height()).into_par_iter().map(row).collect()
}

fn distance(a: &Row, b: &Row) -> i64 {
    let apart: i64 = a.sums.iter().zip(b.sums).map(|(a, b)| i64::from(a.abs_diff(b))).sum();
    apart + i64::from(a.hash != b.hash)
}

/// The longest series, in order in both pictures, of rows that each has exactly once.
fn anchors(old: &[Row], new: &[Row]) -> Vec<[usize; 2]> {
    let mut places: HashMap<blake3::Hash, [Vec<usize>; 2]> = HashMap::new();
    for (side, rows) in [old, new].into_iter().enumerate() {
        rows.iter().enumerate().for_each(|(y, row)| places.entry(row.hash).or_default()[side].push(y));
    }
    let unique = new.iter().filter_map(|row| match &places[&row.hash] {
        [old, new] if old.len() == 1 && new.len() == 1 => Some([old[0], new[0]]),
        _ => None,
    });
    let pairs: Vec<[usize; 2]> = unique.collect();
    // Patience sorting: the pair that ends the best series of each length, and the pair before each pair.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end][0] < pair[0]);
        before.push(ends[..length].last().copied());
        ends.splice(length..ends.len().min(length + 1), [index]);
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut series: Vec<_> = backwards.map(|index| pairs[index]).collect();
    series.reverse();
    series
}
