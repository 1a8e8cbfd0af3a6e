//! The same convolution for RGB rows under a wide kernel, whose rows no longer fit the first-level cache.
//!
//! Four rows of results share their taps, which slide through the registers. So few are loaded that they
//! can come from the second-level cache, and no row is prepared twice.

use super::{BLOCK, Kernel, Lane, repeat_edges};
use crate::base::error::Result;
use crate::pixels::simd::{Bytes, Level, SimdBase, Vectors, dispatch};
use crate::pixels::zeroed;

/// The rows that are made together.
const BAND: usize = 4;

/// A cache line of lanes. A vector that straddled two would take twice as long to load.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u16; Line::LANES]);

impl Line {
    const LANES: usize = 32;
}

pub struct Wide {
    pub down: Kernel<u16>,
    pub across: Kernel<u16>,
}

impl Wide {
    /// Like [`Kernel::blur`], except that `load` fills whole rows, each once and in order.
    pub fn blur(
        &self,
        level: Level,
        (width, rows): (usize, usize),
        mut load: impl FnMut(usize, &mut [u16]) -> Result<()>,
        mut emit: impl FnMut(usize, &[u16]),
    ) -> Result<()> {
        let lanes = 3 * width;
        let padded = lanes.next_multiple_of(BLOCK);
        let reach = 2 * self.down.radius() as usize;
        let margin = 3 * self.across.radius() as usize;
        let stride = padded + 2 * margin;
        let mut under = Vec::from_iter((0..reach + BAND).map(|_| zeroed::<Line>(padded / Line::LANES)));
        let mut band = zeroed(stride * BAND);
        let mut line = vec![0; padded];
        let mut loaded = 0;
        for top in (0..rows).step_by(BAND) {
            while loaded < rows.min(top + BAND) + reach {
                load(loaded, &mut bytemuck::cast_slice_mut(&mut under[loaded - top])[..lanes])?;
                loaded += 1;
            }
            dispatch!(level, simd => self.down_vector(simd, &under, &mut band[margin..], stride))
                .unwrap_or_else(|| self.down_scalar(&under, &mut band[margin..], stride));
            for (y, row) in (top..rows).zip(band.chunks_exact_mut(stride)) {
                repeat_edges(row, margin..margin + lanes, 3);
                self.across.convolve(level, row, 3, &mut line);
                emit(y, &line[..lanes]);
            }
            under.rotate_left(BAND);
        }
        Ok(())
    }

    /// Makes the rows of a band, `stride` apart.
    fn down_scalar(&self, under: &[Vec<Line>], band: &mut [u16], stride: usize) {
        let weights = &self.down.weights;
        let row = |y: usize| bytemuck::cast_slice::<_, u16>(&under[y]);
        for y in 0..BAND {
            let centre = y + weights.len() - 1;
            let sums = &mut band[y * stride..][..row(0).len()];
            sums.fill(u16::start(weights.len()));
            for (k, &weight) in weights.iter().enumerate() {
                for ((sum, &before), &after) in sums.iter_mut().zip(row(centre - k)).zip(row(centre + k)) {
                    *sum = sum.add_pair(before, after, weight);
                }
            }
        }
    }

    #[inline(always)]
    fn down_vector<S: Vectors>(&self, simd: S, under: &[Vec<Line>], band: &mut [u16], stride: usize) {
        let weights = &self.down.weights;
        let (above, rest) = under.split_at(weights.len() - 1);
        let (own, below) = rest.split_at(BAND);
        for x in (0..under[0].len() * Line::LANES).step_by(S::u16s::LEN) {
            let mut sums = [S::u16s::splat(simd, u16::start(weights.len())).to_bytes(); BAND];
            let mut before = sums;
            for y in 0..BAND {
                before[y] = vector(simd, &own[y], x);
                sums[y] = u16::add_pairs(simd, sums[y], before[y], before[y], weights[0]);
            }
            let mut after = before;
            for ((&weight, above), below) in weights[1..].iter().zip(above.iter().rev()).zip(below) {
                before = [vector(simd, above, x), before[0], before[1], before[2]];
                after = [after[1], after[2], after[3], vector(simd, below, x)];
                for y in 0..BAND {
                    sums[y] = u16::add_pairs(simd, sums[y], before[y], after[y], weight);
                }
            }
            for (y, &sum) in sums.iter().enumerate() {
                S::u16s::from_bytes(sum).store_slice(&mut band[y * stride + x..][..S::u16s::LEN]);
            }
        }
    }
}

/// The lanes of `row` from `x` on.
#[inline(always)]
fn vector<S: Vectors>(simd: S, row: &[Line], x: usize) -> S::u8s {
    simd.load(bytemuck::cast_slice(&row[x / Line::LANES].0[x % Line::LANES..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_kernel_matches_the_scalar_one() {
        for (width, rows, sigma) in [(1, 1, 5.0), (32, 8, 8.0), (150, 21, 12.0)] {
            let wide = Wide { down: Kernel::new(sigma / 2.0), across: Kernel::new(sigma) };
            let blurred = |level| {
                let mut random = fastrand::Rng::with_seed(4);
                let mut all = Vec::new();
                let load = |_, row: &mut [u16]| {
                    row.fill_with(|| random.u16(..=255 << 7));
                    Ok(())
                };
                wide.blur(level, (width, rows), load, |_, row| all.extend_from_slice(row)).unwrap();
                all
            };
            for level in Level::supported() {
                assert_eq!(blurred(level), blurred(Level::Scalar), "{level:?}, {width}x{rows}");
            }
        }
    }
}
