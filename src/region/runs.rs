//! Areas as runs of pixels along rows, and which runs are connected.
//!
//! imageproc's `connected_components` takes 28 bytes for each pixel of the picture, where runs cost only as
//! much as an area's outline. `benches/regions.rs` times both.

use std::ops::Range;

use rayon::prelude::*;

use crate::pixels::Mask;

/// The pixels of row `y` from `left` up to, but not including, `right`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub y: u32,
    pub left: u32,
    pub right: u32,
}

impl Run {
    #[inline]
    pub fn columns(self) -> Range<usize> {
        self.left as usize..self.right as usize
    }

    #[inline]
    pub fn length(self) -> u32 {
        self.right - self.left
    }

    /// Its weights in `mask`.
    #[inline]
    pub fn of(self, mask: &Mask) -> &[u8] {
        &mask.row(self.y)[self.columns()]
    }

    #[inline]
    pub fn of_mut(self, mask: &mut Mask) -> &mut [u8] {
        &mut mask.row_mut(self.y)[self.columns()]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connectivity {
    /// Pixels that share a side.
    Four,
    /// Pixels that share a side or a corner.
    Eight,
}

/// The runs of the values in `row` that pass `test`. The row starts at `left`, `y`.
pub fn in_row<T>(row: &[T], left: u32, y: u32, test: impl Fn(&T) -> bool) -> impl Iterator<Item = Run> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + row[next..].iter().position(&test)?;
        next = row[start..].iter().position(|value| !test(value)).map_or(row.len(), |length| start + length);
        Some(Run { y, left: left + start as u32, right: left + next as u32 })
    })
}

/// The runs of the weights that pass `test`, in reading order.
pub fn in_mask(mask: &Mask, test: impl Fn(&u8) -> bool + Sync) -> Vec<Run> {
    (0..mask.height).into_par_iter().flat_map_iter(|y| in_row(mask.row(y), 0, y, &test)).collect()
}

/// Calls `visit` with the indices of every two runs that touch. `runs` are in reading order.
pub fn for_each_touching(runs: &[Run], connectivity: Connectivity, mut visit: impl FnMut(usize, usize)) {
    let reach = u32::from(connectivity == Connectivity::Eight);
    let mut first_above = 0;
    for (index, run) in runs.iter().enumerate() {
        if index > 0 && runs[index - 1].y == run.y && runs[index - 1].right == run.left {
            visit(index - 1, index);
        }
        let is_passed = |other: Run| (other.y + 1, other.right + reach) <= (run.y, run.left);
        while is_passed(runs[first_above]) {
            first_above += 1;
        }
        let touches = |&above: &usize| runs[above].y < run.y && runs[above].left < run.right + reach;
        (first_above..index).take_while(touches).for_each(|above| visit(above, index));
    }
}

/// Disjoint sets of runs. A set is named by its first run.
pub struct Forest(Vec<u32>);

impl Forest {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The sets of runs that are connected.
    pub fn connected(runs: &[Run], connectivity: Connectivity) -> Self {
        let mut forest = Self::new(runs.len());
        for_each_touching(runs, connectivity, |first, second| forest.join(first, second));
        forest
    }

    #[inline]
    pub fn root(&mut self, mut index: usize) -> usize {
        while self.0[index] as usize != index {
            self.0[index] = self.0[self.0[index] as usize];
            index = self.0[index] as usize;
        }
        index
    }

    #[inline]
    pub fn join(&mut self, first: usize, second: usize) {
        let first = self.root(first);
        let second = self.root(second);
        self.0[first.max(second)] = first.min(second) as u32;
    }

    /// The name of each run's set.
    pub fn roots(&mut self) -> Vec<usize> {
        (0..self.0.len()).map(|index| self.root(index)).collect()
    }
}

#[cfg(test)]
mod tests {
    use image::{GrayImage, Luma};
    use imageproc::region_labelling;

    use super::*;

    #[test]
    fn runs_are_connected_as_imageproc_connects_pixels() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let (ours, theirs) = match round % 2 {
                0 => (Connectivity::Four, region_labelling::Connectivity::Four),
                _ => (Connectivity::Eight, region_labelling::Connectivity::Eight),
            };
            let density = random.f32();
            let picture = GrayImage::from_fn(13, 11, |_, _| Luma([u8::from(random.f32() < density)]));
            let labels = region_labelling::connected_components(&picture, theirs, Luma([0]));
            let runs =
                in_mask(&Mask { width: 13, height: 11, weights: picture.to_vec() }, |&weight| weight > 0);
            let label = |run: &Run| labels[(run.left, run.y)];
            for (run, root) in runs.iter().zip(Forest::connected(&runs, ours).roots()) {
                assert_eq!(runs.iter().position(|other| label(other) == label(run)), Some(root));
            }
        }
    }
}
