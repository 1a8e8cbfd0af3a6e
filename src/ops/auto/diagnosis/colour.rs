//! A colour cast.

use super::{Finding, Measurements};
use crate::analysis::cast::{self, Tint};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::Call;
use crate::pixels::luma;

pub fn cast(measurements: &Measurements) -> Result<Option<Finding>> {
    let Some(light) = cast::measure(&measurements.sample, &measurements.context.space).cast else {
        return Ok(None);
    };
    let degree = if light.strength() > 0.6 { "strong " } else { "" };
    let message = format!("Colour cast: the white balance is off, with a {degree}{} tint.", light.name());
    Ok(Some(Finding::new(
        "COLOR_CAST",
        1.6 * light.strength().min(0.6),
        message,
        balance(light, measurements),
    )))
}

/// A part with no darks or no lights, such as sky or a wall, may simply be that colour.
pub fn clear_cast(measurements: &Measurements) -> Result<Option<Finding>> {
    let [dark, light] = [2.0, 98.0].map(|rank| measurements.tones.luma.percentile(rank));
    if dark < 0.25 && light - dark > 0.5 { cast(measurements) } else { Ok(None) }
}

/// The call that takes out `light`, and gives back any brightness that it had filtered out.
fn balance(light: Tint, measurements: &Measurements) -> Call {
    let gains = light.gains();
    let brightness = luma(gains[0].recip(), gains[1].recip(), gains[2].recip());
    let gains = gains.map(|gain| gain * brightness);
    // White that was clipped would take on the opposite colour if any channel were lowered.
    let has_white = measurements.sample.share(|spot| spot.weakest() > 0.98) > 0.002;
    // So would paper or a backdrop that fills just one channel.
    let held = |c: usize| {
        let full = measurements.sample.share(|spot| spot.colour[c] > 0.98);
        if has_white { 1.0 } else { ((full - 0.2) / 0.4).clamp(0.0, 1.0) }
    };
    let room = (0..3).map(|c| gains[c].powf(-held(c))).fold(1.0, f32::max).min(2.0);
    let [red, green, blue] = gains.map(|gain| rounded(f64::from(gain * room).clamp(0.1, 10.0), 2));
    Call::new("white-balance", format!("{red},{green},{blue}"))
}
