//! The separable Gaussian convolution that every blur and unsharp mask is built on.

use super::simd::vectorised;

/// Above this sigma it is cheaper, and as exact, to blur a reduced copy: see [`super::Plane`].
pub const DIRECT_SIGMA: f32 = 12.0;

/// Lanes that are summed at once, in registers.
const BLOCK: usize = 96;

/// A number that the convolution can run on.
pub trait Lane: Copy + Default + Send + Sync {
    /// Takes weights that sum to 1, from the centre outwards; the centre's is halved.
    fn weights(exact: &[f64]) -> Vec<Self>;
    /// What a sum of `taps` products starts from.
    fn start(taps: usize) -> Self;
    /// `self + (a + b) * weight`.
    fn add_pair(self, a: Self, b: Self, weight: Self) -> Self;
}

impl Lane for f32 {
    fn weights(exact: &[f64]) -> Vec<Self> {
        exact.iter().map(|&weight| weight as f32).collect()
    }

    #[inline(always)]
    fn start(_: usize) -> Self {
        0.0
    }

    #[inline(always)]
    fn add_pair(self, a: Self, b: Self, weight: Self) -> Self {
        self + (a + b) * weight
    }
}

/// An 8-bit level times 128, so that a pair still fits. Twice as many fill a vector as floats do.
impl Lane for u16 {
    fn weights(exact: &[f64]) -> Vec<Self> {
        let mut weights: Vec<u16> = exact.iter().map(|weight| (weight * 65_536.0).round() as u16).collect();
        weights[0] = 32_768 - weights[1..].iter().sum::<u16>();
        weights
    }

    /// Each product is truncated, which loses half a unit on average.
    #[inline(always)]
    fn start(taps: usize) -> Self {
        (taps / 2) as u16
    }

    #[inline(always)]
    fn add_pair(self, a: Self, b: Self, weight: Self) -> Self {
        self.wrapping_add(((u32::from(a.wrapping_add(b)) * u32::from(weight)) >> 16) as u16)
    }
}

pub struct Kernel<L> {
    weights: Vec<L>,
}

impl<L: Lane> Kernel<L> {
    pub fn new(sigma: f32) -> Self {
        let sigma = f64::from(sigma).max(0.01);
        let radius = (sigma * 3.0).ceil() as u32;
        let mut exact: Vec<f64> =
            (0..=radius).map(|k| (-0.5 * (f64::from(k) / sigma).powi(2)).exp()).collect();
        exact[0] /= 2.0;
        let total = 2.0 * exact.iter().sum::<f64>();
        exact.iter_mut().for_each(|weight| *weight /= total);
        Self { weights: L::weights(&exact) }
    }

    pub fn radius(&self) -> u32 {
        self.weights.len() as u32 - 1
    }

    /// Blurs `rows` rows of `width` pixels with `channels` interleaved lanes each, repeating the
    /// left and right edges. `load(y, x, lanes)` fills `lanes` from pixel `x` of row `y`, where
    /// row 0 lies one radius above the first result; `emit` is given each finished row.
    #[inline(always)]
    pub fn blur(
        &self,
        (width, rows, channels): (usize, usize, usize),
        load: impl Fn(usize, usize, &mut [L]),
        mut emit: impl FnMut(usize, &[L]),
    ) {
        const BAND: usize = 32;
        const FIRST_LEVEL_CACHE: usize = 20_000;
        let radius = self.radius() as usize;
        let (lanes, margin) = (width * channels, radius * channels);
        // Going down in narrow tiles keeps the rows under the kernel in the first-level cache.
        let tile_lanes =
            (FIRST_LEVEL_CACHE / size_of::<L>() / (2 * radius + 1)).min(lanes).next_multiple_of(BLOCK);
        let stride = lanes.next_multiple_of(BLOCK) + 2 * margin;
        let band_rows = BAND.min(rows);
        let mut tile = vec![L::default(); tile_lanes * (band_rows + 2 * radius)];
        let mut band = vec![L::default(); stride * band_rows];
        let mut line = vec![L::default(); lanes.next_multiple_of(BLOCK)];
        for top in (0..rows).step_by(BAND) {
            let height = BAND.min(rows - top);
            for start in (0..lanes).step_by(tile_lanes) {
                let count = tile_lanes.min(lanes - start);
                for (y, row) in tile.chunks_exact_mut(tile_lanes).take(height + 2 * radius).enumerate() {
                    load(top + y, start / channels, &mut row[..count]);
                }
                for (y, row) in band.chunks_exact_mut(stride).take(height).enumerate() {
                    let target = &mut row[margin + start..][..count.next_multiple_of(BLOCK)];
                    self.convolve(&tile[y * tile_lanes..], tile_lanes, target);
                }
            }
            for (y, row) in band.chunks_exact_mut(stride).take(height).enumerate() {
                for k in 0..margin {
                    row[k] = row[margin + k % channels];
                    row[margin + lanes + k] = row[margin + lanes - channels + k % channels];
                }
                self.convolve(row, channels, &mut line);
                emit(top + y, &line[..lanes]);
            }
        }
    }

    /// One direction: taps lie `step` lanes apart, and the first result is centred one radius in.
    fn convolve(&self, lanes: &[L], step: usize, target: &mut [L]) {
        let centre = self.radius() as usize * step;
        vectorised(
            #[inline(always)]
            || {
                for (index, block) in target.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                    let at = centre + index * BLOCK;
                    let mut sums = [L::start(self.weights.len()); BLOCK];
                    for (k, &weight) in self.weights.iter().enumerate() {
                        let (before, after) =
                            (&lanes[at - k * step..][..BLOCK], &lanes[at + k * step..][..BLOCK]);
                        for lane in 0..BLOCK {
                            sums[lane] = sums[lane].add_pair(before[lane], after[lane], weight);
                        }
                    }
                    *block = sums;
                }
            },
        );
    }
}
