//! Chooses each frame's colour table. One table serves for as long as it can, which keeps colours steady.

use super::indexing::{self, Indexing};
use super::screen::Patch;
use crate::codecs::write::palette::{CLEAR, ExactPalette, Finder, Histogram, MAX_COLOURS, Rgba};
use crate::pixels::Picture;

/// Runs of pixels from which a table is chosen, and on which one is judged.
const CHOICE_SAMPLES: usize = 24_000;
const TEST_SAMPLES: usize = 2000;
/// With no more colours than this, a table of a frame's own may pay for itself in shorter codes.
const FEW_COLOURS: usize = 63;
/// Mean squared errors, summed over the channels, that differ by this much look alike.
const NEGLIGIBLE_ERROR: f32 = 3.0;
/// How many times its first error a table may reach when the whole picture changes, and when a small
/// part does. A new table for a part would leave a seam against the rest.
const MAX_ERROR_GROWTH: [f32; 2] = [1.25, 4.0];
/// How many times a frame's least error it may have for the sake of a table that suits the next frames too.
const MAX_SHARING_COST: f32 = 1.5;
/// The mean squared change that is taken for noise: about what 255 colours lose of a photo.
const NOISE: f32 = 40.0;

pub struct Tables {
    /// Every table so far. The first grows with the frames' own colours for as long as they fit.
    all: Vec<Vec<Rgba>>,
    growing: ExactPalette,
    /// The table in use, from the first frame that had too many colours.
    reduced: Option<Reduced>,
    limit: usize,
}

struct Reduced {
    palette: ExactPalette,
    finder: Finder,
    /// Its error on the pixels that it was chosen for.
    error: f32,
}

impl Reduced {
    /// A table for `sample`, with its error on `test`.
    fn new(sample: &Histogram, limit: usize, test: &Histogram) -> Self {
        let colours = sample.palette(limit);
        let finder = Finder::new(&colours);
        Self { palette: ExactPalette::new(&colours), error: test.error(&finder), finder }
    }
}

impl Tables {
    pub fn new(limit: Option<u16>) -> Self {
        let limit = limit.unwrap_or(MAX_COLOURS).into();
        Self { all: vec![Vec::new()], growing: ExactPalette::new(&[]), reduced: None, limit }
    }

    pub fn all(&self) -> &[Vec<Rgba>] {
        &self.all
    }

    /// The most colours in a table, if any frame had to be reduced.
    pub fn reduced_to(&self) -> Option<usize> {
        self.reduced.as_ref().and(self.all.iter().map(Vec::len).max())
    }

    /// The mean squared change that is not worth painting. It is 0 while every frame has been exact.
    pub fn noise(&self) -> f32 {
        if self.reduced.is_some() { NOISE } else { 0.0 }
    }

    /// The number of a table and `patch` in its colours. `pictures` are the patch's frame and the next few.
    pub fn index(&mut self, patch: &Patch, pictures: &[&Picture]) -> Option<(usize, Indexing)> {
        if self.reduced.is_none()
            && let Some(exact) = self.index_exactly(patch)
        {
            return Some(exact);
        }
        let test = Histogram::sampled(|| patch.wanted.iter().copied(), TEST_SAMPLES);
        let changed = patch.wanted.iter().filter(|&&pixel| pixel != CLEAR).count();
        let is_part = changed < pictures[0].shape().pixels() / 2;
        let serves = |table: &Reduced| {
            test.error(&table.finder)
                <= table.error * MAX_ERROR_GROWTH[usize::from(is_part)] + NEGLIGIBLE_ERROR
        };
        let table = self.reduced.take().filter(serves).unwrap_or_else(|| self.choose(patch, pictures, &test));
        let table = self.reduced.insert(table);
        Some((self.all.len() - 1, indexing::nearest(patch, &table.palette, &table.finder)?))
    }

    fn index_exactly(&mut self, patch: &Patch) -> Option<(usize, Indexing)> {
        let own = ExactPalette::of(patch.wanted.iter().copied().filter(|&pixel| pixel != CLEAR), self.limit)?;
        let shared =
            self.growing.absorb(&own, self.limit).then(|| indexing::exact(patch, &self.growing)).flatten();
        self.all[0] = self.growing.colours().to_vec();
        let count = own.colours().len();
        let may_pay = count <= FEW_COLOURS && count < self.all[0].len() / 2;
        let local = (shared.is_none() || may_pay).then(|| indexing::exact(patch, &own)).flatten();
        let table_bytes = 3 * (count + 1).next_power_of_two();
        match (shared, local) {
            (Some(shared), Some(local))
                if shared.compressed.bytes.len() <= local.compressed.bytes.len() + table_bytes =>
            {
                Some((0, shared))
            }
            (_, Some(local)) => {
                self.all.push(own.colours().to_vec());
                Some((self.all.len() - 1, local))
            }
            (shared, None) => shared.map(|shared| (0, shared)),
        }
    }

    /// A table for the patch and for what changes in the next frames, or for the patch alone at a cut.
    fn choose(&mut self, patch: &Patch, pictures: &[&Picture], test: &Histogram) -> Reduced {
        // One index is left for transparency. It counts as a colour where the picture has clear areas.
        let limit = (self.limit - usize::from(!pictures[0].is_opaque())).min(usize::from(MAX_COLOURS) - 1);
        let mut sample = Histogram::sampled(|| patch.wanted.iter().copied(), CHOICE_SAMPLES);
        let mut table = Reduced::new(&sample, limit, test);
        for pair in pictures.windows(2) {
            let pixels = || pair[0].pixels::<u8, 4>().iter().zip(pair[1].pixels::<u8, 4>());
            let changes = || pixels().filter(|(old, new)| old != new).map(|(_, &new)| new);
            sample.extend(Histogram::sampled(changes, CHOICE_SAMPLES / pictures.len()));
        }
        if pictures.len() > 1 {
            let shared = Reduced::new(&sample, limit, test);
            if shared.error <= table.error * MAX_SHARING_COST + NEGLIGIBLE_ERROR {
                table = shared;
            }
        }
        self.all.push(table.palette.colours().to_vec());
        table
    }
}
