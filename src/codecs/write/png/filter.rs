//! PNG's row filters, which store each byte as its difference from a prediction.

use crate::pixels::simd::vectorised;

const NONE: u8 = 0;
const LEFT: u8 = 1;
const UP: u8 = 2;
const AVERAGE: u8 = 3;
const PAETH: u8 = 4;

pub fn none(samples: &[u8], row_bytes: usize) -> Vec<u8> {
    let mut filtered = Vec::with_capacity(samples.len() + samples.len() / row_bytes);
    for row in samples.chunks(row_bytes) {
        filtered.push(NONE);
        filtered.extend_from_slice(row);
    }
    filtered
}

/// Each row under the filter that leaves the smallest differences. The first has no row above it
/// in this band, so it is predicted from the left.
pub fn adaptive(samples: &[u8], row_bytes: usize, pixel_bytes: usize) -> Vec<u8> {
    let mut filtered = Vec::with_capacity(samples.len() + samples.len() / row_bytes);
    let mut best = vec![0; row_bytes];
    let mut trial = vec![0; row_bytes];
    let mut above = None;
    for row in samples.chunks(row_bytes) {
        let kinds: &[u8] = if above.is_some() { &[UP, LEFT, AVERAGE, PAETH] } else { &[LEFT] };
        let mut chosen = NONE;
        let mut least = u32::MAX;
        for &kind in kinds {
            let cost = apply(kind, row, above.unwrap_or(row), pixel_bytes, &mut trial);
            if cost < least {
                (chosen, least) = (kind, cost);
                std::mem::swap(&mut best, &mut trial);
            }
        }
        filtered.push(chosen);
        filtered.extend_from_slice(&best);
        above = Some(row);
    }
    filtered
}

/// Fills `out` with the differences, and returns the sum of their sizes, which the longest row cannot overflow.
fn apply(kind: u8, row: &[u8], above: &[u8], step: usize, out: &mut [u8]) -> u32 {
    vectorised(
        #[inline(always)]
        || {
            match kind {
                LEFT => subtract(row, above, step, out, |left, _, _| left),
                UP => subtract(row, above, step, out, |_, up, _| up),
                AVERAGE => subtract(row, above, step, out, |left, up, _| left.midpoint(up)),
                _ => subtract(row, above, step, out, paeth),
            }
            out.iter().map(|&byte| u32::from((byte as i8).unsigned_abs())).sum()
        },
    )
}

#[inline(always)]
fn subtract(row: &[u8], above: &[u8], step: usize, out: &mut [u8], predict: impl Fn(u8, u8, u8) -> u8) {
    for index in 0..step {
        out[index] = row[index].wrapping_sub(predict(0, above[index], 0));
    }
    let neighbours = row.iter().zip(&above[step..]).zip(above);
    for ((out, byte), ((&left, &up), &corner)) in out[step..].iter_mut().zip(&row[step..]).zip(neighbours) {
        *out = byte.wrapping_sub(predict(left, up, corner));
    }
}

#[inline(always)]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let (across, down) = (i16::from(up) - i16::from(corner), i16::from(left) - i16::from(corner));
    let (to_left, to_up, to_corner) = (across.abs(), down.abs(), (across + down).abs());
    if to_left <= to_up.min(to_corner) {
        left
    } else if to_up <= to_corner {
        up
    } else {
        corner
    }
}
