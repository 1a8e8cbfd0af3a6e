//! Conversions to sRGB through a grey profile's curve, or a printer's or scanner's lookup tables.

use std::sync::{Arc, OnceLock};

use moxcms::{
    ColorProfile, DataColorSpace, Layout, RenderingIntent, ToneCurveEvaluator, Transform16BitExecutor,
    TransformOptions,
};

use super::scale::{tabulate, widen};
use crate::pixels::{Sample, luma, srgb_from_linear, srgb_to_linear};

pub struct Tone {
    to_linear: Box<dyn ToneCurveEvaluator + Send + Sync>,
    /// The curve gives lightness (L*), not light.
    lightness: bool,
    table: OnceLock<Vec<f32>>,
}

impl Tone {
    pub fn new(profile: &ColorProfile) -> Option<Self> {
        let curve = profile.gray_trc.as_ref().or(profile.green_trc.as_ref())?;
        let lightness = profile.pcs == DataColorSpace::Lab;
        Some(Self { to_linear: curve.make_linear_evaluator().ok()?, lightness, table: OnceLock::new() })
    }

    pub fn convert<T: Sample, const N: usize>(&self, pixels: &mut [[T; N]]) {
        let light = |value| match self.to_linear.evaluate_value(value) {
            light if !self.lightness => light,
            lightness if lightness > 0.08 => ((lightness + 0.16) / 1.16).powi(3),
            lightness => lightness / 9.033,
        };
        let table = self.table.get_or_init(|| tabulate(|value| srgb_from_linear(light(value))));
        for pixel in pixels {
            let grey = T::from_unit(table[usize::from(widen(pixel[0]))]);
            pixel[..3].fill(grey);
        }
    }
}

pub struct Lookup {
    profile: ColorProfile,
    built: OnceLock<Option<Built>>,
}

struct Built {
    transform: Arc<Transform16BitExecutor>,
    /// Takes the device's darkest colour to black, as other programs' perceptual intent does.
    black_point: Vec<f32>,
}

impl Lookup {
    pub fn new(profile: ColorProfile) -> Option<Box<Self>> {
        let usable = profile.lut_a_to_b_perceptual.is_some() || profile.lut_a_to_b_colorimetric.is_some();
        usable.then(|| Box::new(Self { profile, built: OnceLock::new() }))
    }

    fn is_cmyk(&self) -> bool {
        self.profile.color_space == DataColorSpace::Cmyk
    }

    fn build(&self) -> Option<Built> {
        let (layout, darkest) =
            if self.is_cmyk() { (Layout::Rgba, &[u16::MAX; 4][..]) } else { (Layout::Rgb, &[0; 3][..]) };
        let rendering_intent = match self.profile.lut_a_to_b_perceptual {
            Some(_) => RenderingIntent::Perceptual,
            None => RenderingIntent::RelativeColorimetric,
        };
        let options = TransformOptions { rendering_intent, prefer_fixed_point: false, ..Default::default() };
        let srgb = ColorProfile::new_srgb();
        let transform = self.profile.create_transform_16bit(layout, &srgb, Layout::Rgb, options).ok()?;
        let mut black = [0; 3];
        transform.transform(darkest, &mut black).ok()?;
        let [red, green, blue] = black.map(|value| srgb_to_linear(value.unit()));
        let floor = luma(red, green, blue).min(0.18);
        let lifted = |value| srgb_from_linear(((srgb_to_linear(value) - floor) / (1.0 - floor)).max(0.0));
        Some(Built { transform, black_point: tabulate(lifted) })
    }

    /// The sRGB colours of `pixels`; none if the profile's tables turn out to be unusable.
    pub fn convert<T: Sample, const N: usize>(&self, pixels: &[[T; N]]) -> Option<Vec<[T; 3]>> {
        let built = self.built.get_or_init(|| self.build()).as_ref()?;
        let channels = if self.is_cmyk() { 4 } else { 3 };
        let device: Vec<u16> =
            pixels.iter().flat_map(|pixel| &pixel[..channels]).map(|&s| widen(s)).collect();
        let mut colours = vec![[0; 3]; pixels.len()];
        built.transform.transform(&device, colours.as_flattened_mut()).ok()?;
        let narrow = |value: u16| T::from_unit(built.black_point[usize::from(value)]);
        Some(colours.into_iter().map(|colour| colour.map(narrow)).collect())
    }
}
