//! Tones that were pushed past white or black.
//!
//! Paper and studio backdrops are pure white, or black, on purpose. They meet the subject at an
//! edge, whereas clipped tones are the end of a slope, so much of the picture lies just short of them.

use super::{Finding, Patient, percent};
use crate::analysis::sample::Spot;
use crate::analysis::tones::shaded_share;
use crate::error::Result;
use crate::ops::Call;
use crate::values::rounded;

/// More of the picture than lamps, glints and a patch of sky account for.
const TOO_MUCH_WHITE: f32 = 0.1;
const TOO_MUCH_BLACK: f32 = 0.16;

pub fn highlights(patient: &Patient) -> Result<Option<Finding>> {
    let Patient { sample, tones, .. } = patient;
    // A vivid colour fills one channel at any exposure, so only light tones count.
    let light_from = |level: f32| sample.share(|spot| spot.strongest() > level && spot.luma() > 0.66);
    let (blown, white) = (light_from(0.985), sample.share(|spot| spot.luma() > 0.985));
    // A camera eases its highlights into white; too much light piles them up there.
    let piled_up = blown > 1.3 * (light_from(0.92) - blown);
    let backdrop = white > 4.0 * shaded_share(sample, 0.78..0.985);
    if blown < TOO_MUCH_WHITE || !piled_up || backdrop {
        return Ok(None);
    }
    if tones.mean < 0.36 {
        let message =
            format!("Clipped highlights: {}% of the picture is blown out to white.", percent(blown));
        return Ok(Some(Finding::new(
            "CLIPPED_HIGHLIGHTS",
            3.0 * blown,
            message,
            Call::new("highlights", -30),
        )));
    }
    // What was clipped is unknown, so the excess is judged from how much was, and from the rest.
    let by_brightness = 2.4 * (tones.mean / 0.42).log2();
    let stops = (0.45 + 1.3 * blown + 0.35 * by_brightness).clamp(0.5, 2.5);
    let message = format!(
        "Overexposed (too bright) by about {} stops: {}% of the picture has clipped highlights.",
        rounded(f64::from(stops), 1),
        percent(blown)
    );
    Ok(Some(Finding::new("OVEREXPOSED", 0.5 + 0.7 * stops, message, darken(stops, patient))))
}

/// Less exposure, except that white stays light: `--exposure` would turn it a dull grey.
fn darken(stops: f32, patient: &Patient) -> Call {
    let space = &patient.scene.space;
    let lowered = |level: f32| space.encode_light(1, space.decode_light(1, level) / stops.exp2());
    let white = (0.55 + 0.4 * lowered(1.0)).max(0.81);
    let (middle, light) = (percent(lowered(0.4)), percent(lowered(0.8)));
    Call::new("curves", format!("40%,{middle}% 80%,{light}% 100%,{}%", percent(white)))
}

pub fn shadows(patient: &Patient) -> Result<Option<Finding>> {
    let Patient { sample, tones, .. } = patient;
    let black = sample.share(|spot: Spot| spot.luma() < 0.01);
    let low_key = tones.mean < 0.28;
    if black < TOO_MUCH_BLACK || low_key || black > 4.0 * shaded_share(sample, 0.01..0.2) {
        return Ok(None);
    }
    let message = format!("Clipped shadows: {}% of the picture is crushed to black.", percent(black));
    let calls = vec![Call::new("shadows", (percent(black) * 1.5).min(60.0).round()), Call::new("blacks", 15)];
    Ok(Some(Finding { code: "CLIPPED_SHADOWS", message, calls, severity: 2.0 * black }))
}
