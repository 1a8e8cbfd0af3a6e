//! Tones that were pushed past white or black.

use super::{Finding, Patient, percent};
use crate::analysis::sample::Spot;
use crate::analysis::tones::is_ground;
use crate::error::Result;
use crate::ops::Call;
use crate::values::rounded;

/// More of the picture than lamps, glints and a patch of sky account for.
const TOO_MUCH_WHITE: f32 = 0.08;
/// Less than this is no sign of too much light, however pale the rest.
const SOME_WHITE: f32 = 0.03;
const TOO_MUCH_BLACK: f32 = 0.16;

pub fn highlights(patient: &Patient) -> Result<Option<Finding>> {
    let Patient { sample, tones, .. } = patient;
    // A vivid colour fills one channel at any exposure, so only light tones count.
    let is_above =
        |level: f32, spot: Spot| spot.strongest() > level && spot.luma() > 0.66 && spot.weakest() > 0.3;
    let [blown, bright] = [0.985, 0.92].map(|level| sample.share(|spot| is_above(level, spot)));
    // A camera eases its highlights into white; too much light piles them up there.
    let pile = (blown + 0.003) / (bright - blown + 0.003);
    // Where only one channel is full, the others still hold detail.
    let lost = f32::midpoint(blown, sample.share(|spot| is_above(0.985, spot) && spot.luma() > 0.92));
    let dark = tones.mean < 0.36;
    let faulty = if dark {
        lost >= TOO_MUCH_WHITE && pile > 1.3
    } else {
        is_washed_out(lost, pile, tones.luma.percentile(25.0))
    };
    if !faulty || is_ground(sample, |spot| is_above(0.985, spot), 0.6..1.0) {
        return Ok(None);
    }
    if dark {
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
    let stops = (0.6 + blown + 0.3 * by_brightness).clamp(0.5, 2.5);
    let message = format!(
        "Overexposed (too bright) by about {} stops: {}% of the picture has clipped highlights.",
        rounded(f64::from(stops), 1),
        percent(blown)
    );
    Ok(Some(Finding::new("OVEREXPOSED", 0.5 + 0.7 * stops, message, darken(stops, patient))))
}

/// Too much light lifts the `shadows` too, so the paler they are, the less clipping it takes.
/// The weights are a logistic fit to photos with and without added exposure.
fn is_washed_out(lost: f32, pile: f32, shadows: f32) -> bool {
    lost > SOME_WHITE && 0.6 * (lost + 0.01).ln() + 1.2 * pile.ln().min(1.2) + 3.3 * shadows > 0.5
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
    let is_black = |spot: Spot| spot.luma() < 0.01;
    let black = sample.share(is_black);
    let low_key = tones.mean < 0.28;
    if black < TOO_MUCH_BLACK || low_key || is_ground(sample, is_black, 0.0..0.3) {
        return Ok(None);
    }
    let message = format!("Clipped shadows: {}% of the picture is crushed to black.", percent(black));
    let calls = vec![Call::new("shadows", (percent(black) * 1.5).min(60.0).round()), Call::new("blacks", 15)];
    Ok(Some(Finding { code: "CLIPPED_SHADOWS", message, calls, severity: 2.0 * black }))
}
