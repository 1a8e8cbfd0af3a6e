//! The tone curve that turns a sensor's light into a picture's.
//!
//! Light is counted so that the sensor's most sensitive channel clips at 1. Every curve reaches white only
//! where the last channel clips, so all that the sensor held is still in the picture.

use crate::pixels::{ease, srgb_from_linear};

/// A tone of the camera's JPEG outside this range may be clipped, and says nothing of its curve.
const UNCLIPPED: std::ops::Range<f32> = 0.04..0.95;
const MIN_TONES: usize = 8;
/// A JPEG that no curve follows more closely than this, as a root mean square, shows something else.
const MAX_ERROR: f32 = 0.07;
/// Settles the contrast of a scene with too narrow a range of tones to show it.
const PULL_TO_USUAL: f32 = 2e-4;
/// Under this share of the midpoint a curve straightens, so that the deepest shadows can still be lifted.
const TOE: f32 = 0.05;

/// One rank of brightness, as the sensor's light and as the encoded value in the camera's JPEG.
pub struct Tone {
    pub light: f32,
    pub shown: f32,
}

/// An S-curve on a logarithmic scale of light (Naka and Rushton), which cameras' own are much like.
#[derive(Clone, Copy, Debug)]
pub struct Sigmoid {
    /// The power of light in the shadows.
    contrast: f32,
    /// The light at which the curve is about half way up.
    midpoint: f32,
}

impl Sigmoid {
    /// The median of what [`Self::fitted`] finds for the Canon PowerShot files in docs/tone.md.
    pub const USUAL: Self = Self { contrast: 1.64, midpoint: 0.41 };

    /// The light to show for `light`, where the last channel clips at `white`.
    pub fn at(self, light: f32, white: f32) -> f32 {
        let response = |light: f32| {
            let relative = light / self.midpoint;
            let odds = relative * (relative + TOE).powf(self.contrast - 1.0);
            odds / (1.0 + odds)
        };
        response(light.min(white)) / response(white)
    }

    /// The curve that the camera used, if `tones` show it.
    pub fn fitted(mut tones: Vec<Tone>, white: f32) -> Option<Self> {
        tones.retain(|tone| UNCLIPPED.contains(&tone.shown));
        if tones.len() < MIN_TONES {
            return None;
        }
        let error = |curve: Self| {
            let miss = |tone: &Tone| (srgb_from_linear(curve.at(tone.light, white)) - tone.shown).powi(2);
            tones.iter().map(miss).sum::<f32>() / tones.len() as f32
                + PULL_TO_USUAL * (curve.contrast - Self::USUAL.contrast).powi(2)
        };
        let contrasts = (20..=55).map(|step| step as f32 * 0.04);
        let midpoints = (-144..=48).map(|step| (step as f32 / 32.0).exp2());
        let curves =
            contrasts.flat_map(|contrast| midpoints.clone().map(move |midpoint| Self { contrast, midpoint }));
        let (least, best) = curves.map(|curve| (error(curve), curve)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (least.sqrt() < MAX_ERROR).then_some(best)
    }
}

/// The one curve that the second revision of the reader gave every camera.
pub fn fixed(light: f32, white: f32) -> f32 {
    const KNEE: f32 = 0.25;
    const SHADOW_GAIN: f32 = 0.9;
    const MIDTONE_GAIN: f32 = 1.45;
    if light <= KNEE {
        return light * (SHADOW_GAIN + (MIDTONE_GAIN - SHADOW_GAIN) * ease(light, 0.0, 0.2));
    }
    // A hyperbola that leaves the knee at the same slope, and reaches 1 at `white`.
    let at_knee = MIDTONE_GAIN * KNEE;
    let rise = MIDTONE_GAIN * (light.min(white) - KNEE);
    let bend = (1.0 - at_knee).recip() - (MIDTONE_GAIN * (white - KNEE)).recip();
    at_knee + rise / (1.0 + bend * rise)
}
