//! Groups pictures that show the same thing: re-saved copies, and the frames of a burst.
//!
//! A perceptual hash names each picture's few likeliest matches, and a correlation of their detail decides.

use std::f32::consts::PI;

use rayon::prelude::*;

use crate::base::error::Result;
use crate::pixels::{Plane, Rows, luma, resample};

/// The side of the thumbnail that is compared.
const SIDE: usize = 48;
/// How far the frames of a burst may be apart, in the thumbnail's pixels.
const MAX_SHIFT: usize = 4;
/// The frequencies along each side that make the hash.
const FREQUENCIES: usize = 8;
const MAX_HASH_DISTANCE: u32 = 22;
/// Each picture is correlated with no more than this many others, so the time grows with their number.
const CANDIDATES: usize = 6;
const MIN_CORRELATION: f32 = 0.8;
const MAX_ASPECT_RATIO: f32 = 1.12;
/// The mean difference in the shares of red and blue, over the quarters of the picture.
const MAX_COLOUR_DISTANCE: f32 = 0.05;
/// A picture with less detail than this, on the scale 0 to 1, is flat, and matches by colour alone.
const FLAT_DETAIL: f32 = 0.001;

pub struct Fingerprint {
    hash: u64,
    /// The thumbnail less its shading, scaled to fill the type. Empty if the picture is flat.
    detail: Vec<i8>,
    /// The mean colour of each quarter.
    quarters: [[f32; 3]; 4],
    aspect: f32,
}

impl Fingerprint {
    /// `picture` is in sRGB.
    pub fn of(picture: &dyn Rows) -> Result<Self> {
        let side = SIDE as u32;
        let small = resample::resize(picture, side, side)?.flatten([0.5; 3]);
        let grey = Plane::luma(&small);
        let mut quarters = [[0.0; 3]; 4];
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let sums = &mut quarters[(y * 2 / side * 2 + x * 2 / side) as usize];
            sums.iter_mut()
                .zip(small.get(x, y))
                .for_each(|(sum, value)| *sum += value * 4.0 / (SIDE * SIDE) as f32);
        }
        let fine = grey.blurred(0.8).values;
        let detail: Vec<f32> =
            fine.iter().zip(grey.blurred(3.0).values).map(|(fine, coarse)| fine - coarse).collect();
        let strongest = detail.iter().fold(0.0, |most: f32, value| most.max(value.abs()));
        let is_flat = strongest < FLAT_DETAIL;
        Ok(Self {
            hash: if is_flat { 0 } else { hash(&grey.values) },
            detail: detail
                .iter()
                .filter(|_| !is_flat)
                .map(|value| (value / strongest * 127.0).round() as i8)
                .collect(),
            quarters,
            aspect: picture.shape().width as f32 / picture.shape().height as f32,
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        let colours = || self.quarters.iter().zip(&other.quarters);
        if (self.aspect / other.aspect).max(other.aspect / self.aspect) > MAX_ASPECT_RATIO {
            return false;
        }
        if self.detail.is_empty() || other.detail.is_empty() {
            let same = colours().all(|(a, b)| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.02));
            return same && self.detail.len() == other.detail.len();
        }
        // Shares ignore exposure, which a bracket changes.
        let shares = |&[red, green, blue]: &[f32; 3]| {
            [red, blue].map(|value| (value + 0.02) / (3.0 * luma(red, green, blue) + 0.06))
        };
        let apart = |(a, b)| shares(a).iter().zip(shares(b)).map(|(a, b)| (a - b).abs()).sum::<f32>() / 8.0;
        let mut shifts =
            (0..=2 * MAX_SHIFT).flat_map(|down| (0..=2 * MAX_SHIFT).map(move |across| (across, down)));
        colours().map(apart).sum::<f32>() <= MAX_COLOUR_DISTANCE
            && shifts.any(|(across, down)| self.correlation(other, across, down) >= MIN_CORRELATION)
    }

    /// Of the middle of this picture with the part of `other` that starts at `across`, `down`.
    fn correlation(&self, other: &Self, across: usize, down: usize) -> f32 {
        const SPAN: usize = SIDE - 2 * MAX_SHIFT;
        let mut sums = [0_i32; 3];
        for y in 0..SPAN {
            let own = &self.detail[(y + MAX_SHIFT) * SIDE + MAX_SHIFT..][..SPAN];
            for (&a, &b) in own.iter().zip(&other.detail[(y + down) * SIDE + across..][..SPAN]) {
                let [a, b] = [i32::from(a), i32::from(b)];
                sums = [sums[0] + a * b, sums[1] + a * a, sums[2] + b * b];
            }
        }
        sums[0] as f32 / (sums[1] as f32 * sums[2] as f32).sqrt().max(1.0)
    }
}

/// One bit for each of the lowest frequencies of the cosine transform: whether it is above their median.
fn hash(grey: &[f32]) -> u64 {
    let waves: Vec<Vec<f32>> = (0..FREQUENCIES)
        .map(|frequency| {
            (0..SIDE).map(|at| (PI * frequency as f32 * (at as f32 + 0.5) / SIDE as f32).cos()).collect()
        })
        .collect();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let across: Vec<Vec<f32>> =
        waves.iter().map(|wave| grey.chunks(SIDE).map(|row| dot(row, wave)).collect()).collect();
    let coefficients: Vec<f32> =
        across.iter().flat_map(|column| waves.iter().map(|wave| dot(column, wave))).collect();
    let mut sorted = coefficients.clone();
    sorted.sort_by(f32::total_cmp);
    coefficients.iter().fold(0, |hash, &value| hash << 1 | u64::from(value > sorted[sorted.len() / 2]))
}

/// The indices of each group of two or more like pictures, in order.
pub fn groups(prints: &[&Fingerprint]) -> Vec<Vec<usize>> {
    let hashes: Vec<u64> = prints.iter().map(|print| print.hash).collect();
    let earlier_matches = |index: usize| {
        let distances = hashes[..index].iter().map(|hash| (hash ^ hashes[index]).count_ones());
        // Among equals, the nearer in order are tried first.
        let mut near: Vec<(u32, usize)> =
            distances.zip((1..=index).rev()).filter(|&(distance, _)| distance <= MAX_HASH_DISTANCE).collect();
        if near.len() > CANDIDATES {
            near.select_nth_unstable(CANDIDATES);
        }
        let candidates = near.into_iter().take(CANDIDATES).map(|(_, back)| index - back);
        candidates.filter(|&other| prints[index].is_like(prints[other])).collect::<Vec<_>>()
    };
    let matches: Vec<Vec<usize>> = (0..prints.len()).into_par_iter().map(earlier_matches).collect();

    // A union-find in which each picture points to an earlier one of its group, or to itself.
    let mut parents: Vec<usize> = (0..prints.len()).collect();
    let root = |parents: &[usize], mut index: usize| {
        while parents[index] != index {
            index = parents[index];
        }
        index
    };
    for (index, others) in matches.into_iter().enumerate() {
        for other in others {
            let roots = [index, other].map(|member| root(&parents, member));
            parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
        }
    }
    let mut groups = vec![Vec::new(); prints.len()];
    (0..prints.len()).for_each(|index| groups[root(&parents, index)].push(index));
    groups.retain(|group| group.len() > 1);
    groups
}
