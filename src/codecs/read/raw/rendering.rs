//! Turns a raw file's linear light into a picture, along a tone curve.

use rayon::prelude::*;

use super::report::Report;
use crate::pixels::{Picture, Sample, srgb_from_linear};

/// `picture` is LibRaw's linear output. `curve` is given light, and the light at which all channels have clipped.
pub fn render(picture: &mut Picture, report: &Report, curve: impl Fn(f32, f32) -> f32) {
    let full_scale = report.full_scale();
    let white = report.white();
    let table = |curve: &dyn Fn(f32) -> f32| -> Vec<f32> {
        (0..=u16::MAX).map(|sample| srgb_from_linear(curve(sample.unit() * full_scale))).collect()
    };
    let straight = table(&|light| light);
    let curved = table(&|light| curve(light, white));
    picture.pixels_mut::<u16, 3>().par_iter_mut().with_min_len(10_000).for_each(|pixel| {
        let low = pixel[0].min(pixel[1]).min(pixel[2]).index();
        let high = pixel[0].max(pixel[1]).max(pixel[2]).index();
        // The middle channel keeps its place between the other two, which keeps the hue.
        let slope = (curved[high] - curved[low]) / (straight[high] - straight[low]).max(1e-9);
        *pixel = pixel
            .map(|sample| u16::from_unit(curved[low] + slope * (straight[sample.index()] - straight[low])));
    });
}
