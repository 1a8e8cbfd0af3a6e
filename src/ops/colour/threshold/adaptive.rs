//! A threshold that follows the light across a page.
//!
//! imageproc's `adaptive_threshold` takes neither alpha nor strips.

use crate::base::error::Result;
use crate::base::limits;
use crate::ops::colour::paper::Paper;
use crate::ops::{Action, Call};
use crate::pixels::{Picture, Rows, Sample, Source, WideBlur, by_layout, gather, luma, map_rows};

/// Anything darker than this share of the paper is ink, so that thick strokes do not come out hollow.
const SOLID: f32 = 0.45;

pub fn action(call: &Call) -> Result<Action> {
    let size = call.setting_number("size", &["px"], 3.0..=limits::RADIUS)?;
    let offset = call.setting_number("offset", &["%"], 0.0..=50.0)?.unwrap_or(12.0);
    Ok(Action::filter(move |picture, _| {
        let size = size.unwrap_or((f64::from(picture.shape().long_side()) / 40.0).max(15.0));
        thresholded(picture, size as f32, 1.0 - offset as f32 / 100.0)
    }))
}

struct Surroundings {
    paper: Paper,
    /// The local means of luma times alpha, and of alpha if there is any.
    light: WideBlur,
    cover: Option<WideBlur>,
    /// Ink is at most this share of the local mean.
    share: f32,
}

fn thresholded(picture: &Source, size: f32, share: f32) -> Result<Source> {
    let whole = gather(picture)?;
    let surroundings = by_layout!(whole.shape(), survey(&whole, size, share))?;
    Ok(map_rows(whole.shape(), 0, move |rows| {
        let mut strip = whole.read(rows.clone())?;
        by_layout!(strip.shape(), surroundings.divide(&mut strip, rows.start));
        Ok(strip)
    }))
}

fn survey<T: Sample, const N: usize>(picture: &Picture, size: f32, share: f32) -> Result<Surroundings> {
    let (width, pixels) = (picture.width(), picture.pixels::<T, N>());
    let at = |x: u32, y: u32| &pixels[y as usize * width as usize + x as usize];
    let alpha = |x, y| at(x, y).get(3).map_or(1.0, |alpha| alpha.unit());
    let sigma = size / 3.0;
    Ok(Surroundings {
        paper: Paper::of(picture)?,
        light: WideBlur::new(width, picture.height(), sigma, |x, y| tone(at(x, y)) * alpha(x, y)),
        cover: (N == 4).then(|| WideBlur::new(width, picture.height(), sigma, alpha)),
        share,
    })
}

#[inline(always)]
fn tone<T: Sample, const N: usize>(pixel: &[T; N]) -> f32 {
    luma(pixel[0].unit(), pixel[1].unit(), pixel[2].unit())
}

impl Surroundings {
    fn divide<T: Sample, const N: usize>(&self, strip: &mut Picture, top: u32) {
        let width = strip.width() as usize;
        let mut light = vec![0.0; width];
        let mut cover = vec![1.0; width];
        for (row, y) in strip.pixels_mut::<T, N>().chunks_mut(width).zip(top..) {
            self.light.fill_row(y, &mut light);
            self.cover.iter().for_each(|blur| blur.fill_row(y, &mut cover));
            for (x, (pixel, [red, green, blue])) in row.iter_mut().zip(self.paper.row(y)).enumerate() {
                // The margin keeps a flat area white when the offset is 0.
                let local = light[x] / cover[x].max(1e-6) * self.share - 1e-3;
                let white = tone(pixel) > local.max(luma(red, green, blue) * SOLID);
                pixel[..3].fill(T::from_unit(f32::from(white)));
            }
        }
    }
}
