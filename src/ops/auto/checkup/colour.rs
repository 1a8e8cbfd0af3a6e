//! A colour cast.

use super::{Finding, Patient};
use crate::analysis::cast::{self, Estimate, Tint};
use crate::error::Result;
use crate::ops::Call;
use crate::pixels::luma;
use crate::values::rounded;

pub fn cast(patient: &Patient) -> Result<Option<Finding>> {
    let Estimate { light, is_cast } = cast::measure(&patient.sample, &patient.scene.space);
    if !is_cast {
        return Ok(None);
    }
    let degree = if light.strength() > 0.6 { "strong " } else { "" };
    let message = format!("Colour cast: the white balance is off, with a {degree}{} tint.", light.name());
    Ok(Some(Finding::new("COLOR_CAST", 1.6 * light.strength().min(0.6), message, balance(light, patient))))
}

/// A part with no darks or no lights, such as sky or a wall, may simply be that colour.
pub fn clear_cast(patient: &Patient) -> Result<Option<Finding>> {
    let [dark, light] = [2.0, 98.0].map(|rank| patient.tones.luma.percentile(rank));
    if dark < 0.25 && light - dark > 0.5 { cast(patient) } else { Ok(None) }
}

/// The call that takes out `light`, and gives back any brightness that it had filtered out.
fn balance(light: Tint, patient: &Patient) -> Call {
    let gains = light.gains();
    let gains = gains.map(|gain| gain / luma(gains[0], gains[1], gains[2]));
    let ceilings = cast::ceilings(&patient.sample);
    let tops = [0, 1, 2].map(|c| patient.scene.space.decode_light(c, ceilings[c]));
    // White that was clipped would take on the opposite colour if any channel were lowered.
    let room = if ceilings.iter().all(|&level| level > 0.99) {
        gains.iter().copied().fold(1.0, f32::min).recip().min(2.0)
    } else if ceilings.iter().any(|&level| level > 0.97) {
        (0..3).map(|c| tops[c] * gains[c]).fold(0.1, f32::max).recip().clamp(1.0, 1.35)
    } else {
        1.0
    };
    let [red, green, blue] = gains.map(|gain| rounded(f64::from(gain * room).clamp(0.1, 10.0), 2));
    Call::new("white-balance", format!("{red},{green},{blue}"))
}
