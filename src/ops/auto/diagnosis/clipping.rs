//! Tones that were pushed past white or black.

use super::{Finding, FindingCode, Measurements, percent};
use crate::analysis::sample::{CLIPPED, Spot};
use crate::analysis::tones::is_ground;
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::Call;

/// More of the picture than lamps, glints and a patch of sky account for.
const MAX_WHITE: f32 = 0.08;
const MAX_BLACK: f32 = 0.16;
/// A smaller clipped share is no sign of too much light, however pale the rest.
const MIN_BLOWN: f32 = 0.015;
/// The natural logarithm of the odds for too much light at which it is reported.
const MIN_ODDS: f32 = 2.2;

/// A vivid colour clips one channel at any exposure, so only light tones count.
fn is_above(level: f32, spot: Spot) -> bool {
    spot.strongest() > level && spot.luma() > 0.66 && spot.weakest() > 0.3
}

fn is_blown(spot: Spot) -> bool {
    is_above(CLIPPED, spot)
}

pub fn highlights(measurements: &Measurements) -> Result<Option<Finding>> {
    let Measurements { sample, tones, reading, .. } = measurements;
    let is_dark = tones.mean < 0.36;
    if reading.is_sunset() || (!is_dark && reading.over_odds < MIN_ODDS) {
        return Ok(None);
    }
    let blown = sample.share(is_blown);
    if blown < MIN_BLOWN || is_ground(sample, is_blown, 0.6..1.0) {
        return Ok(None);
    }
    if !is_dark {
        // Too much darkening harms more than too little.
        let stops = (reading.stops_over.value - 0.5 * reading.stops_over.spread).clamp(0.5, 2.5);
        let shown = rounded(f64::from(stops), 1);
        let message = format!(
            "Overexposed (too bright) by about {shown} stops: {}% of the picture has highlights clipped in \
             at least one channel. Darkening restores the rest, but cannot bring back their detail.",
            percent(blown)
        );
        let fix = Call::new("exposure", -shown).with("keep-white", "");
        return Ok(Some(Finding::new(FindingCode::Overexposed, 0.5 + 0.7 * stops, message, fix)));
    }
    // Where only one channel is clipped, the others still hold detail.
    let lost = f32::midpoint(blown, sample.share(|spot| is_blown(spot) && spot.luma() > 0.92));
    let piled_up = blown > 1.3 * (sample.share(|spot| is_above(0.92, spot)) - blown);
    Ok((piled_up && lost >= MAX_WHITE).then(|| {
        let message =
            format!("Clipped highlights: {}% of the picture is blown out to white.", percent(blown));
        Finding::new(FindingCode::ClippedHighlights, 3.0 * blown, message, Call::new("recovery", 40))
    }))
}

pub fn shadows(measurements: &Measurements) -> Result<Option<Finding>> {
    let Measurements { sample, tones, reading, .. } = measurements;
    let is_black = |spot: Spot| spot.luma() < 0.01;
    let black = sample.share(is_black);
    let low_key = tones.mean < 0.28;
    if black < MAX_BLACK || low_key || reading.is_sunset() || is_ground(sample, is_black, 0.0..0.3) {
        return Ok(None);
    }
    let message = format!("Clipped shadows: {}% of the picture is crushed to black.", percent(black));
    let calls =
        vec![Call::new("fill-light", (percent(black) * 1.5).min(60.0).round()), Call::new("blacks", 15)];
    Ok(Some(Finding {
        code: FindingCode::ClippedShadows,
        message,
        calls,
        caveat: None,
        severity: 2.0 * black,
    }))
}
