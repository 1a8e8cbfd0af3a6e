//! Makes everything outside a mask transparent, and takes the old background's colour out of the edge.
//!
//! An edge pixel is a mix of subject and background. Both are estimated from the pixels nearby,
//! and what the estimates leave unexplained goes to the subject (Forte's blur fusion).

use std::sync::Arc;

use super::grid::Grid;
use crate::base::error::Result;
use crate::pixels::resample::resize;
use crate::pixels::{Mask, Picture, Sample, Shape, Source, by_layout, map_rows};

const WORKING_SIDE: u32 = 768;

/// `source` with its alpha multiplied by `mask`. Nothing of a wholly removed pixel is left.
pub fn cut_out(source: &Source, mask: Arc<Mask>) -> Result<Source> {
    let sides = sides(source, &mask)?;
    let source = source.clone();
    let shape = Shape { alpha: true, ..source.shape() };
    Ok(map_rows(shape, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?.convert(true, shape.is_16_bit);
        by_layout!(shape, cut(&mut strip, rows.start, &mask, &sides));
        Ok(strip)
    }))
}

/// The colour of the subject, then of the background, near each place.
fn sides(source: &Source, mask: &Mask) -> Result<Grid<6>> {
    let small = source.shape().within(WORKING_SIDE);
    let picture = resize(source.as_ref(), small.width, small.height)?;
    let weighted = Grid::from_fn(small.width as usize, small.height as usize, |x, y| {
        let [r, g, b, alpha] = picture.get(x as u32, y as u32);
        let (least, most) = extremes(mask, small, x as u32, y as u32);
        // Only pixels that are nearly all one side speak for it.
        let front = alpha * least.powi(24);
        let back = alpha * (1.0 - most).powi(24);
        [r * front, g * front, b * front, front, r * back, g * back, b * back, back]
    });
    let (near, far) = (weighted.averaged(2).averaged(2), weighted.averaged(8).averaged(8));
    Ok(near.map(|near, x, y| {
        let far = far.at(x, y);
        let own = picture.get(x as u32, y as u32);
        let sum = |index: usize, own: f32| near[index] + 0.02 * far[index] + 1e-6 * own;
        std::array::from_fn(|index| {
            let side = index / 3 * 4;
            let channel = index % 3;
            sum(side + channel, own[channel]) / sum(side + 3, 1.0)
        })
    }))
}

/// The least and the most of `mask` under one pixel of a copy of size `small`.
fn extremes(mask: &Mask, small: Shape, x: u32, y: u32) -> (f32, f32) {
    let span = |place: u32, count: u32, length: u32| {
        let scaled = |place: u32| (u64::from(place) * u64::from(length) / u64::from(count)) as usize;
        scaled(place)..scaled(place + 1)
    };
    let columns = span(x, small.width, mask.width);
    let weights = span(y, small.height, mask.height).flat_map(|y| &mask.row(y as u32)[columns.clone()]);
    let (least, most) =
        weights.fold((u8::MAX, 0), |(least, most), &weight| (least.min(weight), most.max(weight)));
    (least.unit(), most.unit())
}

fn cut<T: Sample, const N: usize>(strip: &mut Picture, top: u32, mask: &Mask, sides: &Grid<6>) {
    let size = (mask.width as usize, mask.height as usize);
    for (y, row) in (top..).zip(strip.pixels_mut::<T, N>().chunks_mut(size.0)) {
        for (x, (pixel, &weight)) in row.iter_mut().zip(mask.row(y)).enumerate() {
            if weight == 0 {
                *pixel = [T::nearest(0.0); N];
            } else if weight < u8::MAX {
                let share = weight.unit();
                let sides = sides.stretched_at((x, y as usize), size);
                for (channel, sample) in pixel[..3].iter_mut().enumerate() {
                    let front = sides[channel];
                    let back = sides[channel + 3];
                    let unexplained = sample.unit() - share * front - (1.0 - share) * back;
                    *sample = T::from_unit(front + share * unexplained);
                }
                pixel[N - 1] = T::from_unit(pixel[N - 1].unit() * share);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::external::models::grid::ramp;
    use crate::pixels::gather;

    #[test]
    fn a_soft_edge_keeps_none_of_the_background_colour() {
        let share = |x: u32, _| ramp(x as f32, 34.0, 28.0);
        let red_on_green = |x, y| [share(x, y), 1.0 - share(x, y), 0.0, 1.0];
        let source =
            Picture::from_fn(Shape { is_16_bit: true, ..Shape::rgb8(64, 8) }, red_on_green).into_source();
        let cut = gather(&cut_out(&source, Mask::from_fn(64, 8, share).into()).unwrap()).unwrap();
        assert_eq!((cut.get(5, 4), cut.get(60, 4)), ([1.0, 0.0, 0.0, 1.0], [0.0; 4]));
        for x in 29..34 {
            let [red, green, _, alpha] = cut.get(x, 4);
            assert!(red > 0.95 && green < 0.05 && (alpha - share(x, 4)).abs() < 0.01, "{:?}", cut.get(x, 4));
        }
    }
}
