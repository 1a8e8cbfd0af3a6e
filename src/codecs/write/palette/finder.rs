//! Finds the palette entries nearest to a colour.

use std::sync::OnceLock;

use super::Rgba;
use crate::pixels::Sample;

/// Alpha counts for more than a colour channel, so that solid pixels stay solid.
const ALPHA_WEIGHT: f32 = 2.0;
const SOLID: f32 = 255.0 * ALPHA_WEIGHT;
/// The levels along each side of a cell of the RGB cube.
const CELL_LEVELS: usize = 8;
const CELLS_ACROSS: usize = 256 / CELL_LEVELS;

/// Premultiplied colour and weighted alpha, between which distance is what the eye would see.
pub(super) type Point = [f32; 4];

#[inline(always)]
pub(super) fn point([red, green, blue, alpha]: Rgba) -> Point {
    let seen = |sample: u8| sample.level() * (alpha.level() / 255.0);
    [seen(red), seen(green), seen(blue), alpha.level() * ALPHA_WEIGHT]
}

pub(super) fn colour([red, green, blue, alpha]: Point) -> Rgba {
    /// A cluster of solid pixels with a few edge ones among them is still solid.
    const NEARLY_SOLID: u8 = 250;
    let alpha = alpha / ALPHA_WEIGHT;
    let [red, green, blue] = [red, green, blue].map(|seen| u8::from_unit(seen / alpha));
    [red, green, blue, Some(u8::nearest(alpha)).filter(|&alpha| alpha < NEARLY_SOLID).unwrap_or(255)]
}

/// The squared distance.
#[inline(always)]
fn distance(a: &Point, b: &Point) -> f32 {
    let squares: Point = std::array::from_fn(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis]));
    (squares[0] + squares[2]) + (squares[1] + squares[3])
}

/// A palette entry and its squared distance from a colour, packed so that the nearer compares less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match(u32);

impl Match {
    const NONE: Self = Self(f32::MAX.to_bits());

    #[inline(always)]
    fn new(index: u8, error: f32) -> Self {
        Self(error.to_bits() & !0xff | u32::from(index))
    }

    #[inline(always)]
    pub fn index(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub fn error(self) -> f32 {
        f32::from_bits(self.0 & !0xff)
    }
}

pub struct Finder {
    points: Vec<Point>,
    /// The indices in order of green, so that a search can stop early.
    by_green: Vec<u8>,
    /// For each cell that a solid colour has fallen in, the entries that can be nearest within it.
    cells: Vec<OnceLock<Box<[u8]>>>,
}

impl Finder {
    /// For one to 256 colours, and many searches.
    pub fn new(colours: &[Rgba]) -> Self {
        let points = colours.iter().copied().map(point).collect();
        Self { cells: vec![OnceLock::new(); CELLS_ACROSS.pow(3)], ..Self::without_cells(points) }
    }

    /// For too few searches to repay the listing of cells.
    pub(super) fn without_cells(points: Vec<Point>) -> Self {
        let mut by_green: Vec<u8> = (0..=u8::MAX).take(points.len()).collect();
        by_green.sort_by(|&a, &b| points[usize::from(a)][1].total_cmp(&points[usize::from(b)][1]));
        Self { points, by_green, cells: Vec::new() }
    }

    pub(super) fn count(&self) -> usize {
        self.points.len()
    }

    #[inline(always)]
    pub(super) fn entry(&self, index: u8) -> &Point {
        &self.points[usize::from(index)]
    }

    #[inline]
    pub(super) fn nearest(&self, wanted: &Point) -> Match {
        if wanted[3] < SOLID || self.cells.is_empty() {
            return self.search(wanted);
        }
        self.candidates(wanted).iter().fold(Match::NONE, |best, &index| best.min(self.compare(index, wanted)))
    }

    /// The entry nearest to a solid colour, and the runner-up. That is very far if none is near.
    #[inline]
    pub fn two_nearest(&self, colour: Rgba) -> [Match; 2] {
        let wanted = [colour[0].level(), colour[1].level(), colour[2].level(), SOLID];
        self.candidates(&wanted).iter().fold([Match::NONE; 2], |[best, second], &index| {
            let found = self.compare(index, &wanted);
            [best.min(found), second.min(best.max(found))]
        })
    }

    #[inline(always)]
    fn compare(&self, index: u8, wanted: &Point) -> Match {
        Match::new(index, distance(self.entry(index), wanted))
    }

    #[inline(always)]
    fn candidates(&self, wanted: &Point) -> &[u8] {
        let cell = [0, 1, 2].map(|axis| usize::from(u8::nearest(wanted[axis])) / CELL_LEVELS);
        self.cells[(cell[0] * CELLS_ACROSS + cell[1]) * CELLS_ACROSS + cell[2]]
            .get_or_init(|| self.list(cell))
    }

    /// The entries whose bisector with the one nearest to the cell's centre passes through the cell.
    #[cold]
    fn list(&self, cell: [usize; 3]) -> Box<[u8]> {
        let side = CELL_LEVELS as f32;
        let [red, green, blue] = cell.map(|place| (place as f32 + 0.5) * side - 0.5);
        let centre = [red, green, blue, SOLID];
        let nearest = self.entry(self.search(&centre).index());
        let least = distance(nearest, &centre);
        let can_win = |entry: &Point| {
            let apart: f32 = (0..3).map(|axis| (entry[axis] - nearest[axis]).abs()).sum();
            distance(entry, &centre) - least <= side * apart
        };
        self.points
            .iter()
            .zip(0..=u8::MAX)
            .filter(|(entry, _)| can_win(entry))
            .map(|(_, index)| index)
            .collect()
    }

    fn search(&self, wanted: &Point) -> Match {
        let middle = self.by_green.partition_point(|&index| self.entry(index)[1] < wanted[1]);
        let (below, above) = self.by_green.split_at(middle);
        let mut best = Match::NONE;
        let mut consider = |&index: &u8| {
            best = best.min(self.compare(index, wanted));
            (self.entry(index)[1] - wanted[1]).powi(2) <= best.error()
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
