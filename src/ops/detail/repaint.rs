//! Changes each pixel's colour by its place, a row at a time, leaving alpha alone.

use crate::pixels::simd::vectorised;
use crate::pixels::{Picture, Sample, Source, by_layout, map_rows};

/// `source` with each row's colours, on the scale 0 to 1, changed by `paint(y, colours)`.
pub fn repaint(source: &Source, paint: impl Fn(u32, &mut [[f32; 3]]) + Send + Sync + 'static) -> Source {
    let shape = source.shape();
    let source = source.clone();
    map_rows(shape, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?;
        by_layout!(shape, paint_strip(&mut strip, rows.start, &paint));
        Ok(strip)
    })
}

fn paint_strip<T: Sample, const N: usize>(
    strip: &mut Picture,
    top: u32,
    paint: &dyn Fn(u32, &mut [[f32; 3]]),
) {
    let mut colours = vec![[0.0; 3]; strip.width() as usize];
    for (row, y) in strip.pixels_mut::<T, N>().chunks_mut(colours.len()).zip(top..) {
        vectorised(
            #[inline(always)]
            || {
                for (colour, pixel) in colours.iter_mut().zip(&*row) {
                    *colour = [pixel[0].unit(), pixel[1].unit(), pixel[2].unit()];
                }
                paint(y, &mut colours);
                for (colour, pixel) in colours.iter().zip(row) {
                    (0..3).for_each(|channel| pixel[channel] = T::from_unit(colour[channel]));
                }
            },
        );
    }
}

/// Bits that look random and depend only on a place and a seed.
#[inline(always)]
pub fn scatter(x: u32, y: u32, seed: u32) -> u32 {
    #[inline(always)]
    fn mix(bits: u32) -> u32 {
        let bits = (bits ^ (bits >> 16)).wrapping_mul(0x85eb_ca6b);
        let bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
        bits ^ (bits >> 16)
    }
    mix(x.wrapping_mul(0x9e37_79b9) ^ mix(y.wrapping_add(mix(seed ^ 0x5bd1_e995))))
}
