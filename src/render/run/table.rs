//! A curve in the middle of a run, where its input is a float: tabulated and interpolated.

use std::sync::Arc;

use crate::ops::Curve;
use crate::pixels::simd::vectorised;

/// The table spans these values. The few that a run carries further are computed directly.
const LOW: f32 = -1.0;
const HIGH: f32 = 5.0;

pub struct Table {
    curve: Arc<Curve>,
    knots_per_unit: f32,
    /// For each channel and knot, the value and the rise to the next knot.
    knots: [Vec<[f32; 2]>; 3],
}

impl Table {
    pub fn new(curve: Arc<Curve>, is_16_bit: bool) -> Self {
        // Multiples of 255 put a knot on every 8-bit level.
        let knots_per_unit = if is_16_bit { 255.0 * 32.0 } else { 255.0 * 4.0 };
        let count = ((HIGH - LOW) * knots_per_unit) as u32;
        let knots = std::array::from_fn(|channel| {
            let values: Vec<f32> =
                (0..=count + 1).map(|knot| curve(channel, knot as f32 / knots_per_unit + LOW)).collect();
            values.windows(2).map(|pair| [pair[0], pair[1] - pair[0]]).collect()
        });
        Self { curve, knots_per_unit, knots }
    }

    pub fn apply(&self, planes: [&mut [f32]; 3]) {
        for (channel, plane) in planes.into_iter().enumerate() {
            vectorised(
                #[inline(always)]
                || {
                    let (blocks, rest) = plane.as_chunks_mut::<16>();
                    blocks.iter_mut().for_each(|block| self.interpolate(channel, block));
                    rest.iter_mut().for_each(|value| self.interpolate(channel, std::array::from_mut(value)));
                },
            );
        }
    }

    #[inline(always)]
    fn interpolate<const N: usize>(&self, channel: usize, values: &mut [f32; N]) {
        let knots = &self.knots[channel];
        let inside = |value: f32| (LOW..HIGH).contains(&value);
        let place = |value: f32| (value - LOW) * self.knots_per_unit;
        if values.iter().fold(true, |all, &value| all & inside(value)) {
            let mut indices = [0; N];
            let mut parts = [0.0; N];
            let mut pairs = [[0.0; 2]; N];
            for lane in 0..N {
                let whole = place(values[lane]).floor();
                // Adding 2^23 leaves a whole number in the low bits, which vectorises.
                (indices[lane], parts[lane]) =
                    ((whole + 8_388_608.0).to_bits() & 0x7f_ffff, place(values[lane]) - whole);
            }
            (0..N).for_each(|lane| pairs[lane] = knots[indices[lane] as usize]);
            (0..N).for_each(|lane| values[lane] = pairs[lane][0] + pairs[lane][1] * parts[lane]);
            return;
        }
        for value in values {
            *value = if inside(*value) {
                let [start, rise] = knots[place(*value) as usize];
                start + rise * place(*value).fract()
            } else {
                (self.curve)(channel, *value)
            };
        }
    }
}
