//! ICC profiles for files that describe their colour some other way.

use moxcms::{Chromaticity, ColorPrimaries, ColorProfile, LocalizableString, ProfileText, curve_from_gamma};

use crate::codecs::PngColour;

const PNG_UNIT: f32 = 100_000.0;
const SRGB_CHROMATICITIES: [u32; 8] = [31_270, 32_900, 64_000, 33_000, 30_000, 60_000, 15_000, 6_000];
/// Writers round sRGB's chromaticities to two places.
const CHROMATICITY_TOLERANCE: u32 = 1000;
/// Within this share of 2.2, a gamma is a writer's way of saying sRGB.
const GAMMA_TOLERANCE: f32 = 0.05;

pub fn adobe_rgb() -> Option<Vec<u8>> {
    encode(named(ColorProfile::new_adobe_rgb(), "Adobe RGB (1998) compatible".into()))
}

/// None if the chunks mean sRGB, or nothing possible.
pub fn of_png(chunks: PngColour) -> Option<Vec<u8>> {
    let gamma =
        chunks.gamma.map(|gamma| PNG_UNIT / gamma as f32).filter(|gamma| (0.1..=10.0).contains(gamma));
    let is_srgb = |values: &[u32; 8]| {
        values.iter().zip(SRGB_CHROMATICITIES).all(|(a, b)| a.abs_diff(b) <= CHROMATICITY_TOLERANCE)
    };
    let is_possible = |values: &[u32; 8]| {
        let [white, red, green, blue] = [0, 2, 4, 6].map(|at| [values[at], values[at + 1]].map(f64::from));
        let turn =
            |a: [f64; 2], b: [f64; 2]| (b[0] - a[0]) * (white[1] - a[1]) - (b[1] - a[1]) * (white[0] - a[0]);
        let turns = [turn(red, green), turn(green, blue), turn(blue, red)];
        let encloses_white = turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0);
        encloses_white
            && values.as_chunks().0.iter().all(|&[x, y]| y > 0 && x as f32 + y as f32 <= PNG_UNIT * 1.001)
    };
    let chromaticities = chunks.chromaticities.filter(|values| is_possible(values) && !is_srgb(values));
    if chromaticities.is_none() && gamma.is_none_or(|gamma| (gamma / 2.2 - 1.0).abs() <= GAMMA_TOLERANCE) {
        return None;
    }
    let mut profile = ColorProfile::new_srgb();
    if let Some(values) = chromaticities {
        let [white, red, green, blue] = [0, 2, 4, 6]
            .map(|at| Chromaticity::new(values[at] as f32 / PNG_UNIT, values[at + 1] as f32 / PNG_UNIT));
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    }
    if let Some(gamma) = gamma {
        set_gamma(&mut profile, gamma);
    }
    let name = match (gamma, chromaticities) {
        (Some(gamma), None) => format!("RGB (gamma {gamma:.1})"),
        (Some(gamma), Some(_)) => format!("RGB (own primaries, gamma {gamma:.1})"),
        (None, _) => "RGB (own primaries)".into(),
    };
    encode(named(profile, name))
}

pub fn set_gamma(profile: &mut ColorProfile, gamma: f32) {
    for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
        *curve = Some(curve_from_gamma(gamma));
    }
}

pub fn named(mut profile: ColorProfile, name: String) -> ColorProfile {
    let name = LocalizableString::new("en".into(), "US".into(), name);
    profile.description = Some(ProfileText::Localizable(vec![name]));
    profile
}

pub fn encode(mut profile: ColorProfile) -> Option<Vec<u8>> {
    profile.cicp = None;
    let mut icc = profile.encode().ok()?;
    // The encoder stamps the time, but the same file must always give the same profile.
    icc.get_mut(24..36)?.copy_from_slice(&[0x07, 0xd0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0]);
    Some(icc)
}
