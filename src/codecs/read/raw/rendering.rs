//! Turns a raw file's linear light into a picture, with one fixed curve much like a camera's.
//!
//! Nothing depends on the scene, so a bracket keeps its exposures. The curve's shoulder ends where
//! the last of the sensor's channels clips, so all that the sensor held is still in the picture.

use rayon::prelude::*;

use super::report::Report;
use crate::pixels::{Picture, Sample, ease, srgb_from_linear};

/// Light is counted so that the sensor's most sensitive channel clips at 1. The shoulder starts here.
const KNEE: f32 = 0.25;
/// The curve's gain in the deepest shadows, and from the midtones up to the knee.
const SHADOW_GAIN: f32 = 0.9;
const MIDTONE_GAIN: f32 = 1.45;

/// `picture` is LibRaw's linear output, scaled so that no channel clips after white balance.
pub fn render(picture: &mut Picture, report: &Report) {
    let gains = report.gains();
    let exposure = report.baseline_exposure.exp2();
    let full_scale = exposure * gains.into_iter().fold(1.0, f32::max);
    // LibRaw blends a pixel whose channels have all clipped to a grey of their mean.
    let white = (exposure * gains.iter().sum::<f32>() / 3.0).max(3.0 * KNEE);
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

fn curve(light: f32, white: f32) -> f32 {
    if light <= KNEE {
        return light * (SHADOW_GAIN + (MIDTONE_GAIN - SHADOW_GAIN) * ease(light, 0.0, 0.2));
    }
    // A hyperbola that leaves the knee at the same slope, and reaches 1 at `white`.
    let at_knee = MIDTONE_GAIN * KNEE;
    let rise = MIDTONE_GAIN * (light.min(white) - KNEE);
    let bend = (1.0 - at_knee).recip() - (MIDTONE_GAIN * (white - KNEE)).recip();
    at_knee + rise / (1.0 + bend * rise)
}
