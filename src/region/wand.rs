//! `wand:`: the connected pixels of about one colour.

use super::runs::{self, Connectivity, Forest, Run};
use crate::base::error::Result;
use crate::pixels::blur::premultiplied;
use crate::pixels::{Mask, Picture, Point, Sample, Source, by_layout, map_strips, strip_rows};

/// `tolerance` is measured as for `color:`, with 1 the distance from black to white, or from clear to opaque.
pub fn select(point: Point, tolerance: f32, picture: &Source) -> Result<Mask> {
    let shape = picture.shape();
    let (x, y) = point.pixel(shape)?;
    let seed_row = picture.read(y..y + 1)?;
    let strips = map_strips(shape.height, strip_rows(picture.as_ref(), 1), |rows| {
        let strip = picture.read(rows.clone())?;
        Ok(by_layout!(shape, similar(&strip, rows.start, &seed_row, x, tolerance)))
    })?;
    let runs = strips.concat();
    let roots = Forest::connected(&runs, Connectivity::Four).roots();
    let seed = roots[runs.partition_point(|run| (run.y, run.right) <= (y, x))];
    let mut mask = Mask::empty(shape.width, shape.height);
    for (run, _) in runs.iter().zip(roots).filter(|&(_, root)| root == seed) {
        run.of_mut(&mut mask).fill(u8::MAX);
    }
    Ok(mask)
}

/// The runs of `strip`, which starts at row `top`, whose colours are near that of pixel `x` of `seed_row`.
fn similar<T: Sample, const N: usize>(
    strip: &Picture,
    top: u32,
    seed_row: &Picture,
    x: u32,
    tolerance: f32,
) -> Vec<Run> {
    let seed = premultiplied(&seed_row.pixels::<T, N>()[x as usize]);
    let limit = (tolerance * T::FULL).powi(2);
    let is_near = |pixel: &[T; N]| {
        let levels = premultiplied(pixel);
        let square = |channel: usize| (levels[channel] - seed[channel]).powi(2);
        square(0) + square(1) + square(2) <= 3.0 * limit && (N == 3 || square(N - 1) <= limit)
    };
    let rows = strip.pixels::<T, N>().chunks(strip.width() as usize).zip(top..);
    rows.flat_map(|(row, y)| runs::in_row(row, 0, y, is_near)).collect()
}
