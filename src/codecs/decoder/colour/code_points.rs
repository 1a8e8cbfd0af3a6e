//! Colour given as H.273 code points: a matrix profile for ordinary pictures, tone mapping for HDR.

use std::sync::OnceLock;

use moxcms::{CicpProfile, ColorProfile, MatrixCoefficients};

use super::profiles;
use super::scale::{tabulate, widen};
use crate::pixels::{Sample, luma, srgb_from_linear};

const DISPLAY_P3: u16 = 12;
const BT_2020: u16 = 9;
const PQ: u16 = 16;
const HLG: u16 = 18;
/// The brightness of paper white in an HDR picture, in nits (ITU-R BT.2408).
const WHITE: f32 = 203.0;

/// A profile with these primaries and sRGB's curve. Video's 709 and 601 primaries count as sRGB's,
/// since encoders write them by default.
fn with_primaries(primaries: u16) -> Option<ColorProfile> {
    let mut profile = match primaries {
        0..=2 | 5 | 6 => return None,
        DISPLAY_P3 => ColorProfile::new_display_p3(),
        BT_2020 => ColorProfile::new_bt2020(),
        _ => ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: u8::try_from(primaries).ok()?.try_into().ok()?,
            transfer_characteristics: moxcms::TransferCharacteristics::Srgb,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        }),
    };
    let curve = ColorProfile::new_srgb().red_trc;
    (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
    Some(profile)
}

/// The ICC profile for these code points; none if they mean sRGB. Video's curves are shown with
/// sRGB's, as browsers show them.
pub fn profile(primaries: u16, transfer: u16) -> Option<Vec<u8>> {
    let gamma = match transfer {
        4 => Some(2.2),
        5 => Some(2.8),
        8 => Some(1.0),
        17 => Some(2.6),
        _ => None,
    };
    let mut profile = with_primaries(primaries).or_else(|| gamma.map(|_| ColorProfile::new_srgb()))?;
    if let Some(gamma) = gamma {
        profiles::set_gamma(&mut profile, gamma);
    }
    if gamma.is_some() || profile.description.is_none() {
        profile = profiles::named(profile, format!("RGB (primaries {primaries}, transfer {transfer})"));
    }
    profiles::encode(profile)
}

pub struct Hdr {
    transfer: u16,
    to_srgb: [[f32; 3]; 3],
    /// Light for each value, and sRGB's value for each square root of light.
    tables: OnceLock<[Vec<f32>; 2]>,
}

impl Hdr {
    pub fn new(primaries: u16, transfer: u16) -> Option<Self> {
        if !matches!(transfer, PQ | HLG) {
            return None;
        }
        let srgb = ColorProfile::new_srgb();
        let matrix = with_primaries(primaries).as_ref().unwrap_or(&srgb).transform_matrix(&srgb);
        let to_srgb = matrix.v.map(|row| row.map(|cell| cell as f32));
        Some(Self { transfer, to_srgb, tables: OnceLock::new() })
    }

    pub fn convert<T: Sample, const N: usize>(&self, pixels: &mut [[T; N]]) {
        let [linear, encoded] = self.tables.get_or_init(|| {
            let curve = if self.transfer == PQ { pq_light } else { hlg_scene_light };
            [tabulate(curve), tabulate(|root| srgb_from_linear(root * root))]
        });
        for pixel in pixels {
            let stored = [0, 1, 2].map(|c| linear[usize::from(widen(pixel[c]))]);
            let mut light = self.to_srgb.map(|row| (0..3).map(|c| row[c] * stored[c]).sum::<f32>().max(0.0));
            if self.transfer == HLG {
                // As a 1000-nit display shows it.
                let gain = luma(light[0], light[1], light[2]).powf(0.2) * 1000.0 / WHITE;
                light = light.map(|value| value * gain);
            }
            let gain = roll_off(light[0].max(light[1]).max(light[2]));
            for (sample, value) in pixel.iter_mut().zip(light) {
                *sample = T::from_unit(encoded[usize::from(u16::from_unit((value * gain).sqrt()))]);
            }
        }
    }
}

/// The gain that leaves shadows and midtones alone and bends anything brighter towards white.
fn roll_off(peak: f32) -> f32 {
    const KNEE: f32 = 0.6;
    let over = peak - KNEE;
    if over <= 0.0 { 1.0 } else { (KNEE + over / (1.0 + over / (1.0 - KNEE))) / peak }
}

/// SMPTE ST 2084, with paper white at 1.
fn pq_light(value: f32) -> f32 {
    let root = value.powf(32.0 / 2523.0);
    let ratio = (root - 107.0 / 128.0).max(0.0) / (2413.0 / 128.0 - 2392.0 / 128.0 * root);
    ratio.powf(8192.0 / 1305.0) * 10_000.0 / WHITE
}

/// The inverse of ITU-R BT.2100's hybrid log-gamma camera curve.
fn hlg_scene_light(value: f32) -> f32 {
    if value <= 0.5 {
        value * value / 3.0
    } else {
        (((value - 0.559_910_7) / 0.178_832_77).exp() + 0.284_668_92) / 12.0
    }
}
