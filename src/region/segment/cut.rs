//! Divides a small copy of a picture in two along its edges, as GrabCut does (Rother, Kolmogorov and Blake),
//! and carries the result to full size.

use super::max_flow::{NEIGHBOURS, minimum_cut};
use crate::base::error::Result;
use crate::external::models::{Grid, Refinement, refine};
use crate::pixels::{Mask, Rows, Sample, resample};
use crate::region::parts::{Part, connected_parts};
use crate::region::runs::Run;

/// The long side of the copy that is cut.
const CUT_SIDE: u32 = 256;
/// The long side of the copy on which the cut's edge is fitted to the picture's.
const EDGE_SIDE: u32 = 768;
/// Costs are whole numbers of this many to one unit of log odds.
const COST_SCALE: f32 = 256.0;
/// A part no larger than this many pixels of the cut is a speck.
const MIN_CELLS: u64 = 6;
/// Bins along each axis of a colour histogram.
const BINS: usize = 16;
/// The least share that any colour has of either side, which keeps the odds finite.
const MIN_SHARE: f32 = 2e-5;

pub struct Cutter {
    pub colours: Grid<3>,
    links: Vec<[i32; 8]>,
}

/// What it costs to part two neighbours.
pub struct Smoothness {
    /// In log odds, where their colours are equal.
    pub cost: f32,
    /// How quickly that falls as their colours differ; at 1, as in GrabCut.
    pub sensitivity: f32,
}

impl Cutter {
    pub fn new(picture: &dyn Rows, smoothness: &Smoothness) -> Result<Self> {
        let size = picture.shape().scaled(f64::from(CUT_SIDE) / f64::from(picture.shape().long_side()));
        let colours = Grid::resampled(picture, size.width as usize, size.height as usize)?;
        let squares = colours.map(|own, x, y| {
            NEIGHBOURS.map(|[across, down]| {
                let [x, y] = [x.wrapping_add_signed(across), y.wrapping_add_signed(down)];
                if x >= colours.width || y >= colours.height {
                    return f32::INFINITY;
                }
                own.iter().zip(colours.at(x, y)).map(|(own, other)| (own - other).powi(2)).sum()
            })
        });
        let finite = squares.values.as_flattened().iter().filter(|square| square.is_finite());
        let mean = (finite.sum::<f32>() / (8 * squares.values.len()) as f32).max(1e-5);
        let link = |square: f32, [across, down]: [isize; 2]| {
            let likeness = (-smoothness.sensitivity * square / (2.0 * mean)).exp();
            (COST_SCALE * smoothness.cost * likeness / (across as f32).hypot(down as f32)) as i32
        };
        let links = squares
            .values
            .iter()
            .map(|squares| std::array::from_fn(|way| link(squares[way], NEIGHBOURS[way])));
        Ok(Self { links: links.collect(), colours })
    }

    /// For each pixel, the log odds of its colour among those weighted by `inside`, against those by `outside`.
    pub fn colour_odds(&self, inside: &Grid<1>, outside: &Grid<1>) -> Grid<1> {
        let [inside, outside] = [inside, outside].map(|weights| self.histogram(weights));
        self.colours.map(|colour, _, _| [(inside[bin(colour)] / outside[bin(colour)]).ln()])
    }

    /// The same for the two sides of an earlier cut.
    pub fn colour_odds_of(&self, cut: &Mask) -> Grid<1> {
        let inside = to_grid(cut);
        self.colour_odds(&inside, &inside.map(|[weight], _, _| [1.0 - weight]))
    }

    /// Each bin's share of `weights`, a little blurred.
    fn histogram(&self, weights: &Grid<1>) -> Vec<f32> {
        let mut counts = vec![0.0; BINS.pow(3)];
        self.colours
            .values
            .iter()
            .zip(&weights.values)
            .for_each(|(&colour, [weight])| counts[bin(colour)] += weight);
        for stride in [1, BINS, BINS * BINS] {
            let blurred = |index: usize| {
                let place = index / stride % BINS;
                let before = if place > 0 { index - stride } else { index };
                let after = if place + 1 < BINS { index + stride } else { index };
                (counts[before] + 4.0 * counts[index] + counts[after]) / 6.0
            };
            counts = (0..counts.len()).map(blurred).collect();
        }
        let total = counts.iter().sum::<f32>().max(1e-9);
        counts.into_iter().map(|count| count / total + MIN_SHARE).collect()
    }

    /// The most likely inside, given each pixel's log odds of being in it.
    pub fn cut(&self, odds: &Grid<1>) -> Mask {
        let preference =
            odds.values.iter().map(|[odds]| (odds.clamp(-100.0, 100.0) * COST_SCALE) as i32).collect();
        let inside = minimum_cut(odds.width, preference, self.links.clone());
        let weights = inside.into_iter().map(|inside| if inside { u8::MAX } else { 0 }).collect();
        Mask { width: odds.width as u32, height: odds.height as u32, weights }
    }
}

fn bin(colour: [f32; 3]) -> usize {
    colour.iter().fold(0, |index, value| index * BINS + ((value * BINS as f32) as usize).min(BINS - 1))
}

pub fn to_grid(mask: &Mask) -> Grid<1> {
    Grid::from_fn(mask.width as usize, mask.height as usize, |x, y| [mask.get(x as u32, y as u32)])
}

/// Where `matte` is over one half.
pub fn to_mask(matte: &Grid<1>) -> Mask {
    let weights = matte.values.iter().map(|&[value]| u8::from_unit(value)).collect();
    Mask { width: matte.width as u32, height: matte.height as u32, weights }.hardened(Mask::HALF)
}

/// Clears these parts of `mask`.
pub fn clear<'a>(mask: &mut Mask, parts: impl Iterator<Item = &'a Part>) {
    parts.flat_map(|part| &part.runs).for_each(|run| run.of_mut(mask).fill(0));
}

/// What to do with small areas that the cut did not have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Specks {
    Drop,
    /// Keep those that are plainly of the selected colour, as the sky between twigs is.
    KeepPlain,
}

/// `cut`, which was made on a small copy of `picture`, at full size with a soft edge that follows the picture's.
pub fn at_full_size(cut: &Mask, picture: &dyn Rows, specks: Specks) -> Result<Mask> {
    let colours = Grid::of(&resample::shrink_to(picture, EDGE_SIDE)?);
    let matte = to_grid(cut).stretched(colours.width, colours.height);
    let is_enlarged = colours.width > 2 * cut.width as usize;
    let how = Refinement { radii: if is_enlarged { &[4, 2] } else { &[2, 1] }, haze: 0.2 };
    let mut mask = refine(picture, &colours, &matte, &how)?;
    // Fitting the edge also picks out specks of a like colour nearby. Too many to number are left alone.
    let parts = connected_parts(&mask).unwrap_or_default();
    let scaled = |at: u32, side: u32, cells: u32| (u64::from(at) * u64::from(cells) / u64::from(side)) as u32;
    let is_in_cut = |run: &Run| {
        cut.get(
            scaled(run.left.midpoint(run.right), mask.width, cut.width),
            scaled(run.y, mask.height, cut.height),
        ) > 0.0
    };
    let cell = mask.weights.len() as u64 / cut.weights.len() as u64;
    let is_kept = |part: &Part| {
        (part.runs.iter().any(is_in_cut) && part.area(&mask) > MIN_CELLS * cell)
            || (specks == Specks::KeepPlain && part.reaches(u8::MAX, &mask))
    };
    let strays: Vec<&Part> = parts.iter().filter(|part| !is_kept(part)).collect();
    clear(&mut mask, strays.into_iter());
    Ok(mask)
}
