//! Fills a hole in flat art with the exact colours around it.
//!
//! Rays are cast across the hole from its rim. One that runs in the same colour on both sides paints its path,
//! and where rays cross, the rarer colour lies on top: a grid line on a band, and the band on the ground.

use std::collections::{HashMap, VecDeque};
use std::f32::consts::TAU;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::level::{Features, difference, features_at};
use crate::pixels::{Mask, Picture, zeroed};

/// Fewer directions are tried where all of them could take more steps than this.
const MAX_STEPS: u64 = 150_000_000;
/// The shortest run of one colour that leads into a ray.
const MIN_RUN: i32 = 4;
/// The label of a pixel in the hole. Others count up from 1 for the commonest colour.
const HOLE: u32 = 0;
const GROUND: u32 = 1;

/// Gives the premultiplied colour of each pixel of the hole.
pub fn fill(picture: &Picture, hole: &Mask) -> impl Fn(usize, usize) -> Features + use<> {
    let mut art = Art::of(picture, hole);
    let rim = art.rim();
    let coloured = rim.iter().filter(|&&place| art.label(place) != Some(GROUND)).count() as u64;
    let span = (art.labels.iter().filter(|&&label| label == HOLE).count() as u64).isqrt();
    let directions = |starts: u64| (MAX_STEPS / (starts * span + 1)).clamp(16, 720) as usize / 8 * 8;
    let fan =
        Fan { directions: directions(coloured), of_ground: directions(4 * rim.len() as u64), exact: true };
    let painted: Vec<AtomicU32> = art.labels.iter().map(|&label| label.into()).collect();
    rim.par_iter().for_each(|&start| art.cast_rays(start, fan, &painted));
    art.square_corners(&rim, &painted);
    // These depend on what is already painted, so they go in a fixed order.
    for &start in rim.iter().step_by(rim.len() / 20_000 + 1) {
        art.cast_rays(start, Fan { exact: false, ..fan }, &painted);
    }
    art.labels = painted.into_iter().map(AtomicU32::into_inner).collect();
    art.spread();
    move |x, y| art.colours[art.labels[y * art.width as usize + x] as usize]
}

/// The rays from each pixel of the rim.
#[derive(Clone, Copy)]
struct Fan {
    directions: usize,
    of_ground: usize,
    /// Rays that are not exact carry thin slanting lines, whose pixels are only alike.
    exact: bool,
}

type Place = (i32, i32);

/// A picture as the labels of its colours.
struct Art {
    width: i32,
    height: i32,
    labels: Vec<u32>,
    /// By label.
    colours: Vec<Features>,
    /// The first label of the colours that are so rare that they may be anti-aliasing.
    first_rare: u32,
}

impl Art {
    fn of(picture: &Picture, hole: &Mask) -> Self {
        let width = hole.width as usize;
        let size = picture.shape().pixel_bytes();
        let pixel = |index: usize| &picture.bytes()[index * size..][..size];
        // For each colour: how many pixels have it, and the first of them.
        let mut counts: HashMap<&[u8], (usize, usize)> = HashMap::new();
        let known = || (0..hole.weights.len()).filter(|&index| hole.weights[index] == 0);
        known().for_each(|index| counts.entry(pixel(index)).or_insert((0, index)).0 += 1);
        let mut ranked: Vec<_> = counts.into_values().collect();
        ranked.sort_unstable_by(|a, b| b.cmp(a));
        let label_of: HashMap<&[u8], u32> =
            ranked.iter().map(|&(_, index)| pixel(index)).zip(GROUND..).collect();
        let mut labels = zeroed(hole.weights.len());
        known().for_each(|index| labels[index] = label_of[pixel(index)]);
        let colours = ranked.iter().map(|&(_, index)| features_at(picture, index % width, index / width));
        Self {
            width: hole.width as i32,
            height: hole.height as i32,
            first_rare: GROUND
                + ranked.partition_point(|&(count, _)| count * 30 > labels.len()).max(1) as u32,
            labels,
            colours: [[0.0; 8]].into_iter().chain(colours).collect(),
        }
    }

    /// The pixels beside the hole.
    fn rim(&self) -> Vec<Place> {
        let places = (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        places
            .filter(|&place| self.label(place) != Some(HOLE) && self.is_beside(place, |label| label == HOLE))
            .collect()
    }

    #[inline]
    fn index(&self, (x, y): Place) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y))
            .then(|| y as usize * self.width as usize + x as usize)
    }

    #[inline]
    fn label(&self, place: Place) -> Option<u32> {
        self.index(place).map(|index| self.labels[index])
    }

    /// The first label outside the hole on the way from `place`.
    fn beyond_hole(&self, (x, y): Place, way: Place) -> Option<u32> {
        (0..i32::MAX)
            .map(|step| self.label((x + way.0 * step, y + way.1 * step)))
            .find(|&label| label != Some(HOLE))?
    }

    fn is_beside(&self, place: Place, test: impl Fn(u32) -> bool) -> bool {
        sides(place).into_iter().filter_map(|side| self.label(side)).any(test)
    }

    fn cast_rays(&self, start: Place, Fan { directions, of_ground, exact }: Fan, painted: &[AtomicU32]) {
        let Some(label) = self.label(start).filter(|&label| exact || label >= self.first_rare) else {
            return;
        };
        let colour = &self.colours[label as usize];
        let leeway = 0.2 * difference(colour, &self.colours[GROUND as usize]);
        let is_alike = |other: u32| {
            other == label
                || (!exact
                    && other >= self.first_rare
                    && difference(colour, &self.colours[other as usize]) < leeway)
        };
        let directions = if label == GROUND { of_ground } else { directions };
        for direction in 0..directions {
            let (sin, cos) = (direction as f32 * TAU / directions as f32).sin_cos();
            let longer = sin.abs().max(cos.abs());
            let at = |step: i32| {
                let moved = |by: f32| (step as f32 * by / longer).round() as i32;
                (start.0 + moved(cos), start.1 + moved(sin))
            };
            let runs = |from: i32, length: i32| {
                let seen =
                    (from..from + length).map(at).filter_map(|place| Some((place, self.label(place)?)));
                let seen = seen.filter(|&(_, other)| other != HOLE);
                let (count, strays) = seen.fold((0, 0), |(count, strays), (place, other)| {
                    (
                        count + 1,
                        strays + i32::from(!(is_alike(other) || (!exact && self.is_beside(place, is_alike)))),
                    )
                });
                // Something may cross an exact run.
                if exact { strays * 5 <= count } else { strays == 0 && count >= MIN_RUN }
            };
            let runs = |from, length| label == GROUND || runs(from, length);
            if self.label(at(1)) != Some(HOLE) || !runs(-MIN_RUN, MIN_RUN) {
                continue;
            }
            let Some(end) = (2..i32::MAX).find(|&step| self.label(at(step)) != Some(HOLE)) else { continue };
            let length = (end / 3).max(if exact { MIN_RUN } else { 3 * MIN_RUN });
            // Only level and upright rays may end at the picture's border.
            let arrives =
                self.label(at(end)).map_or(exact && (4 * direction).is_multiple_of(directions), is_alike);
            if arrives && runs(-length, length) && runs(end, length) {
                for pixel in (1..end).filter_map(|step| self.index(at(step))).map(|index| &painted[index]) {
                    let under = pixel.load(Ordering::Relaxed);
                    if under < label && (exact || under < self.first_rare || is_alike(under)) {
                        pixel.fetch_max(label, Ordering::Relaxed);
                    }
                }
            }
        }
    }

    /// Completes each corner where a level and an upright edge of one colour would meet in the hole.
    fn square_corners(&self, rim: &[Place], painted: &[AtomicU32]) {
        const MAX_EDGES: usize = 200;
        // Each edge that ends in the hole, running along `way`, with its colour's shape on the side `inner`.
        let edges = |way: Place, inner: Place| -> Vec<Place> {
            let is_edge = |&(x, y): &Place| {
                let own = self.label((x, y));
                let is_straight = |back: i32| {
                    let (x, y) = (x - way.0 * back, y - way.1 * back);
                    let outer = self.label((x - inner.0, y - inner.1));
                    self.label((x, y)) == own && outer != own && (back < MIN_RUN || outer != Some(HOLE))
                };
                self.label((x + way.0, y + way.1)) == Some(HOLE)
                    && (0..3 * MIN_RUN).all(is_straight)
                    && self.beyond_hole((x + way.0, y + way.1), way) != own
            };
            rim.iter().copied().filter(is_edge).take(MAX_EDGES).collect()
        };
        for (right, down) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let uprights = edges((0, down), (-right, 0));
            for level in edges((right, 0), (0, -down)) {
                for &upright in uprights.iter().filter(|&&upright| self.label(upright) == self.label(level)) {
                    let across = (1..=(upright.0 - level.0) * right).map(|step| level.0 + step * right);
                    let along = (1..=(level.1 - upright.1) * down).map(|step| upright.1 + step * down);
                    let is_hole = |place| self.label(place) == Some(HOLE);
                    if across.clone().all(|x| is_hole((x, level.1)))
                        && along.clone().all(|y| is_hole((upright.0, y)))
                    {
                        // Only rows and columns that start in the colour, so that an outline stays an outline.
                        let starts = |place, way| self.beyond_hole(place, way) == self.label(level);
                        let rows = along.clone().filter(|&y| starts((upright.0, y), (-right, 0)));
                        let columns = across.clone().filter(|&x| starts((x, level.1), (0, -down)));
                        let in_rows = rows.flat_map(|y| across.clone().map(move |x| (x, y)));
                        let in_columns = columns.flat_map(|x| along.clone().map(move |y| (x, y)));
                        let inside = in_rows.chain(in_columns).filter(|&place| is_hole(place));
                        for index in inside.filter_map(|place| self.index(place)) {
                            painted[index].fetch_max(self.label(level).unwrap_or(GROUND), Ordering::Relaxed);
                        }
                    }
                }
            }
        }
    }

    /// Gives each pixel that no ray reached the nearest colour.
    fn spread(&mut self) {
        let mut front = self.rim();
        front.sort_by_key(|&place| self.label(place));
        let mut queue = VecDeque::from(front);
        while let Some(place) = queue.pop_front() {
            for side in sides(place) {
                if let Some(index) = self.index(side).filter(|&index| self.labels[index] == HOLE) {
                    self.labels[index] = self.label(place).unwrap_or(GROUND);
                    queue.push_back(side);
                }
            }
        }
    }
}

fn sides((x, y): Place) -> [Place; 4] {
    [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
}
