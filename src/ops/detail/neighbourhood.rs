//! How each pixel's tone stands to the tones around it, read from a grid of local histograms.
//!
//! A response that fades for unlike tones does not see across strong edges, so it makes no halo.

use rayon::prelude::*;

use crate::pixels::{Picture, Plane, Sample, by_layout};

/// The tones at which the response is tabulated, evenly from 0 to 1.
const LEVELS: usize = 25;
/// Cells along the picture's long side, so that an effect looks the same at any size.
const CELLS: u32 = 160;
/// The sigmas of the neighbourhood, in cells. A mix of sizes fades with no visible rim.
const SIGMAS: [f32; 3] = [0.8, 2.5, 7.0];

type Histogram = [f32; LEVELS];

pub struct Neighbourhood {
    /// The side of a cell, in pixels.
    cell: u32,
    columns: usize,
    /// For each cell, the mean response of a pixel at each level.
    responses: Vec<Histogram>,
}

impl Neighbourhood {
    /// `tone` is from 0 to 1. `response` is given a pixel's tone less a neighbour's.
    pub fn new(
        picture: &Picture,
        tone: impl Fn([f32; 3]) -> f32 + Sync,
        response: impl Fn(f32) -> f32,
    ) -> Self {
        let cell = picture.shape().long_side().div_ceil(CELLS).max(2);
        let (columns, rows) = (picture.width().div_ceil(cell), picture.height().div_ceil(cell));
        let counts = by_layout!(picture.shape(), histograms(picture, cell, &tone));
        let spread = |level: usize| {
            let plane =
                Plane { width: columns, height: rows, values: counts.iter().map(|c| c[level]).collect() };
            SIGMAS.map(|sigma| plane.blurred(sigma))
        };
        let planes: Vec<_> = (0..LEVELS).into_par_iter().map(spread).collect();
        let table: [Histogram; LEVELS] = std::array::from_fn(|own| {
            std::array::from_fn(|other| response((own as f32 - other as f32) / (LEVELS - 1) as f32))
        });
        let respond = |index: usize| {
            let near: Histogram =
                std::array::from_fn(|level| planes[level].iter().map(|plane| plane.values[index]).sum());
            let total = near.iter().sum::<f32>().max(f32::MIN_POSITIVE);
            table.map(|row| {
                row.iter().zip(&near).map(|(response, count)| response * count).sum::<f32>() / total
            })
        };
        Self {
            cell,
            columns: columns as usize,
            responses: (0..counts.len()).into_par_iter().map(respond).collect(),
        }
    }

    /// The same grid with each cell's responses, from the darkest tone to the lightest, changed.
    #[must_use]
    pub fn mapped(mut self, change: impl Fn(&mut [f32]) + Sync) -> Self {
        self.responses.par_iter_mut().for_each(|responses| change(responses));
        self
    }

    /// For row `y`: the mean response of the pixel at an x, given its tone.
    pub fn row(&self, y: u32) -> impl Fn(usize, f32) -> f32 + use<> {
        let columns = self.columns;
        let scale = 1.0 / self.cell as f32;
        let place = move |at: f32, count: usize| between((at + 0.5) * scale - 0.5, count);
        let (top, bottom, down) = place(y as f32, self.responses.len() / columns);
        let pairs = self.responses[top * columns..].iter().zip(&self.responses[bottom * columns..]);
        let line: Vec<Histogram> = pairs
            .take(columns)
            .map(|(above, below)| std::array::from_fn(|level| mix(above[level], below[level], down)))
            .collect();
        move |x, tone| {
            let (left, right, across) = place(x as i32 as f32, columns);
            let (low, high, up) = between(tone * (LEVELS - 1) as f32, LEVELS);
            mix(
                mix(line[left][low], line[left][high], up),
                mix(line[right][low], line[right][high], up),
                across,
            )
        }
    }
}

/// Near 1 for a difference in tone well under `range`, and near 0 at three times that.
pub fn likeness(difference: f32, range: f32) -> f32 {
    (-0.5 * (difference / range).powi(2)).exp()
}

/// Each cell's tones, counted as far as they are opaque.
fn histograms<T: Sample, const N: usize>(
    picture: &Picture,
    cell: u32,
    tone: impl Fn([f32; 3]) -> f32 + Sync,
) -> Vec<Histogram> {
    let width = picture.width() as usize;
    let cell = cell as usize;
    // Ten or so rows describe a cell well enough.
    let stride = (cell / 10).max(1);
    let band = |pixels: &[[T; N]]| {
        let mut cells = vec![[0.0; LEVELS]; width.div_ceil(cell)];
        for row in pixels.chunks(width).step_by(stride) {
            for (counts, part) in cells.iter_mut().zip(row.chunks(cell)) {
                for pixel in part {
                    let tone = tone([pixel[0].unit(), pixel[1].unit(), pixel[2].unit()]);
                    let (low, high, up) = between(tone * (LEVELS - 1) as f32, LEVELS);
                    let weight = if N == 4 { pixel[N - 1].unit() } else { 1.0 };
                    counts[low] += weight * (1.0 - up);
                    counts[high] += weight * up;
                }
            }
        }
        cells
    };
    picture.pixels::<T, N>().par_chunks(width * cell).flat_map_iter(band).collect()
}

/// The entries either side of `place` in a table of `count`, and how far it is towards the second.
#[inline(always)]
fn between(place: f32, count: usize) -> (usize, usize, f32) {
    let place = place.max(0.0);
    let low = (place as i32).min(count as i32 - 1);
    (low as usize, (low as usize + 1).min(count - 1), place - low as f32)
}

#[inline(always)]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
