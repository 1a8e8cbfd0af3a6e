//! Reduces a picture to a palette, alpha included: exactly if it has few colours, else by
//! splitting the most varied group of colours, refining with k-means and dithering.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::pixels::{Picture, Sample};

pub const MAX_COLOURS: u16 = 256;
pub const CLEAR: [u8; 4] = [0; 4];
/// Pixels from which the palette is chosen.
const SAMPLES: usize = 200_000;
const REFINEMENTS: usize = 3;
/// Rows dithered together on one core.
const BAND_ROWS: usize = 128;
/// Passing on less than all of the error keeps flat areas calm and the file small.
const DITHER_STRENGTH: f32 = 0.8;
/// Alpha counts for more than a colour channel, so that solid pixels stay solid.
const ALPHA_WEIGHT: f32 = 2.0;

/// Premultiplied colour and weighted alpha, between which distance is what the eye would see.
type Point = [f32; 4];

pub struct Indexed {
    /// RGBA, the clearest first.
    pub colours: Vec<[u8; 4]>,
    pub indices: Vec<u8>,
    pub exact: bool,
}

impl Indexed {
    /// `picture` has eight bits a sample, and its wholly clear pixels are [`CLEAR`].
    pub fn new(picture: &Picture, most: Option<u16>) -> Self {
        let width = picture.width() as usize;
        let most = usize::from(most.unwrap_or(MAX_COLOURS));
        let rgba = picture.clone().convert(true, false);
        let pixels = rgba.pixels::<u8, 4>();
        if let Some(colours) = distinct(pixels, most) {
            let index_of =
                |pixel: &[u8; 4]| colours.partition_point(|colour| rank(colour) < rank(pixel)) as u8;
            return Self { indices: pixels.par_iter().map(index_of).collect(), colours, exact: true };
        }
        let colours = choose(pixels, most);
        let finder = Finder::new(colours.iter().map(point));
        let mut indices = vec![0; pixels.len()];
        let bands = indices.par_chunks_mut(width * BAND_ROWS).zip(pixels.par_chunks(width * BAND_ROWS));
        bands.for_each(|(indices, pixels)| dither(pixels, width, &finder, indices));
        Self { colours, indices, exact: false }
    }

    pub fn notice(&self) -> Option<Notice> {
        let message = format!("Reduced to a palette of {} colours, with dithering.", self.colours.len());
        (!self.exact).then(|| Notice::note(NoticeCode::ColoursReduced, message))
    }
}

fn rank(colour: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*colour)
}

/// Whether an RGBA picture's own colours make a palette.
pub fn fits(picture: &Picture, most: Option<u16>) -> bool {
    distinct(picture.pixels::<u8, 4>(), most.unwrap_or(MAX_COLOURS).into()).is_some()
}

/// Every colour, if there are no more than `most`.
fn distinct(pixels: &[[u8; 4]], most: usize) -> Option<Vec<[u8; 4]>> {
    let mut seen = BTreeSet::new();
    let few = pixels.chunk_by(|a, b| a == b).all(|run| !seen.insert(rank(&run[0])) || seen.len() <= most);
    few.then(|| seen.into_iter().map(u32::to_le_bytes).collect())
}

fn point(&[red, green, blue, alpha]: &[u8; 4]) -> Point {
    let seen = |sample: u8| sample.level() * alpha.unit();
    [seen(red), seen(green), seen(blue), alpha.level() * ALPHA_WEIGHT]
}

fn colour([red, green, blue, alpha]: Point) -> [u8; 4] {
    /// A group of solid pixels with a few edge ones among them is still solid.
    const NEARLY_SOLID: u8 = 250;
    let alpha = alpha / ALPHA_WEIGHT;
    let [red, green, blue] = [red, green, blue].map(|seen| u8::from_unit(seen / alpha));
    [red, green, blue, Some(u8::nearest(alpha)).filter(|&alpha| alpha < NEARLY_SOLID).unwrap_or(255)]
}

/// Weighted sums over a group of points.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sums: [f64; 4],
    squares: [f64; 4],
}

impl Moments {
    fn of(group: &[(Point, f32)]) -> Self {
        let mut moments = Self::default();
        group.iter().for_each(|member| moments.add(member));
        moments
    }

    fn add(&mut self, (point, weight): &(Point, f32)) {
        self.weight += f64::from(*weight);
        for (axis, value) in point.iter().map(|&value| f64::from(value)).enumerate() {
            self.sums[axis] += f64::from(*weight) * value;
            self.squares[axis] += f64::from(*weight) * value * value;
        }
    }

    fn mean(&self) -> Point {
        self.sums.map(|sum| (sum / self.weight) as f32)
    }

    /// The axis with the greatest squared error, and that error.
    fn widest(&self) -> (usize, f64) {
        let error = |axis: usize| (axis, self.squares[axis] - self.sums[axis].powi(2) / self.weight);
        (1..4).map(error).fold(error(0), |most, next| if next.1 > most.1 { next } else { most })
    }
}

fn choose(pixels: &[[u8; 4]], most: usize) -> Vec<[u8; 4]> {
    let has_clear = pixels.contains(&CLEAR);
    let visible = pixels.iter().filter(|&pixel| *pixel != CLEAR);
    let mut counts = BTreeMap::new();
    // An odd step does not fall into line with the usual even widths.
    for pixel in visible.clone().step_by((visible.count() / SAMPLES) | 1) {
        *counts.entry(pixel).or_insert(0.0) += 1.0;
    }
    let members: Vec<(Point, f32)> = counts.into_iter().map(|(pixel, count)| (point(pixel), count)).collect();
    let mut means = split(members.clone(), most - usize::from(has_clear));
    for _ in 0..REFINEMENTS {
        let finder = Finder::new(means.iter().copied());
        let mut groups = vec![Moments::default(); means.len()];
        members.iter().for_each(|member| groups[usize::from(finder.nearest(member.0).1)].add(member));
        means = groups.iter().filter(|group| group.weight > 0.0).map(Moments::mean).collect();
    }
    let mut colours: Vec<_> = means.into_iter().map(colour).chain(has_clear.then_some(CLEAR)).collect();
    colours.sort_by_key(rank);
    colours.dedup();
    colours
}

/// The means of at most `most` groups, made by halving the most varied group again and again.
fn split(members: Vec<(Point, f32)>, most: usize) -> Vec<Point> {
    let measured = |group: Vec<_>| (Moments::of(&group), group);
    let mut groups = vec![measured(members)];
    for _ in 1..most {
        groups.sort_by(|a, b| a.0.widest().1.total_cmp(&b.0.widest().1));
        let Some((moments, group)) = groups.pop() else { break };
        let axis = moments.widest().0;
        let mean = moments.mean();
        let halves: (Vec<_>, Vec<_>) = group.into_iter().partition(|(point, _)| point[axis] < mean[axis]);
        groups.extend([halves.0, halves.1].into_iter().filter(|half| !half.is_empty()).map(measured));
    }
    groups.iter().map(|(moments, _)| moments.mean()).collect()
}

/// A palette's points and their indices, sorted by green so that a search can stop early.
struct Finder(Vec<(Point, u8)>);

impl Finder {
    fn new(points: impl Iterator<Item = Point>) -> Self {
        let mut entries: Vec<_> = points.zip(0..=u8::MAX).collect();
        entries.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
        Self(entries)
    }

    fn nearest(&self, wanted: Point) -> (Point, u8) {
        let (below, above) = self.0.split_at(self.0.partition_point(|entry| entry.0[1] < wanted[1]));
        let mut best = self.0[0];
        let mut least = f32::MAX;
        let mut consider = |entry: &(Point, u8)| {
            let squares: Point = std::array::from_fn(|axis| (entry.0[axis] - wanted[axis]).powi(2));
            let distance = squares.iter().sum();
            if distance < least {
                (best, least) = (*entry, distance);
            }
            squares[1] <= least
        };
        for step in 0.. {
            let up = above.get(step).is_some_and(&mut consider);
            let down = below.iter().nth_back(step).is_some_and(&mut consider);
            if !up && !down {
                break;
            }
        }
        best
    }
}

/// Floyd-Steinberg error diffusion of colour; alpha is not dithered.
fn dither(pixels: &[[u8; 4]], width: usize, finder: &Finder, indices: &mut [u8]) {
    // About half the gap between colours. Where the palette has nothing near, more would build up
    // until it broke out as a blot of some other colour.
    let most = 128.0 / (finder.0.len() as f32).cbrt();
    let mut owed = vec![[0.0_f32; 3]; width + 2];
    for (row, indices) in pixels.chunks(width).zip(indices.chunks_mut(width)) {
        let mut next = vec![[0.0; 3]; width + 2];
        for (x, (pixel, index)) in row.iter().zip(indices).enumerate().filter(|(_, pair)| *pair.0 != CLEAR) {
            let mut wanted = point(pixel);
            (0..3).for_each(|c| wanted[c] = (wanted[c] + owed[x + 1][c]).clamp(0.0, pixel[3].level()));
            let found;
            (found, *index) = finder.nearest(wanted);
            for c in 0..3 {
                let share = (wanted[c] - found[c]).clamp(-most, most) * DITHER_STRENGTH / 16.0;
                owed[x + 2][c] += 7.0 * share;
                next[x][c] += 3.0 * share;
                next[x + 1][c] += 5.0 * share;
                next[x + 2][c] += share;
            }
        }
        owed = next;
    }
}
