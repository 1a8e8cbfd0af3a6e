//! Tones that were pushed past white or black.

use super::{Finding, Measurements, percent};
use crate::analysis::cast;
use crate::analysis::sample::{Sample, Spot};
use crate::analysis::tones::is_ground;
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::Call;

/// More of the picture than lamps, glints and a patch of sky account for.
const TOO_MUCH_WHITE: f32 = 0.08;
/// Less than this is no sign of too much light, however pale the rest.
const SOME_WHITE: f32 = 0.02;
/// This much is a fault however gently the camera eased into it.
const MOSTLY_WHITE: f32 = 0.3;
const TOO_MUCH_BLACK: f32 = 0.16;
/// A channel above this level is full, as far as compression lets one tell.
const FULL: f32 = 0.983;
/// The natural logarithm of the odds for too much light at which it is reported.
const SURE: f32 = 1.35;

/// A vivid colour fills one channel at any exposure, so only light tones count.
fn is_above(level: f32, spot: Spot) -> bool {
    spot.strongest() > level && spot.luma() > 0.66 && spot.weakest() > 0.3
}

fn is_blown(spot: Spot) -> bool {
    is_above(FULL, spot)
}

pub fn highlights(measurements: &Measurements) -> Result<Option<Finding>> {
    let Measurements { sample, tones, .. } = measurements;
    let blown = sample.share(is_blown);
    if blown < SOME_WHITE || is_ground(sample, is_blown, 0.6..1.0) {
        return Ok(None);
    }
    // A cast fills one channel of whatever is pale, and is the better name for that.
    let full_channels = |spot: Spot| spot.colour.iter().filter(|&&level| level > FULL).count();
    let in_one = sample.share(|spot| is_blown(spot) && full_channels(spot) == 1);
    if in_one > 0.8 * blown && cast::measure(sample, &measurements.context.space).cast.is_some() {
        return Ok(None);
    }
    // Where only one channel is full, the others still hold detail.
    let lost = f32::midpoint(blown, sample.share(|spot| is_blown(spot) && spot.luma() > 0.92));
    let dark = tones.mean < 0.36;
    if !dark && (lost > MOSTLY_WHITE || odds_of_too_much_light(sample) > SURE) {
        // What was clipped is unknown, so the excess is judged from how much was.
        let stops = 1.55 + 0.19 * blown.ln() + 3.0 * (blown - 0.5).max(0.0);
        let message = format!(
            "Overexposed (too bright) by about {} stops: {}% of the picture has highlights clipped in \
             at least one channel. Darkening restores the rest, but cannot bring back their detail.",
            rounded(f64::from(stops), 1),
            percent(blown)
        );
        return Ok(Some(Finding::new(
            "OVEREXPOSED",
            0.5 + 0.7 * stops,
            message,
            darken(stops, measurements),
        )));
    }
    let piled_up = blown > 1.3 * (sample.share(|spot| is_above(0.92, spot)) - blown);
    Ok((dark && piled_up && lost >= TOO_MUCH_WHITE).then(|| {
        let message =
            format!("Clipped highlights: {}% of the picture is blown out to white.", percent(blown));
        Finding::new("CLIPPED_HIGHLIGHTS", 3.0 * blown, message, Call::new("highlights", -30))
    }))
}

/// The natural logarithm of the odds. `docs/checking.md` tells how the weights were fitted.
fn odds_of_too_much_light(sample: &Sample) -> f32 {
    let log = |share: f32| (share + 0.003).ln();
    let strongest = sample.histogram(Spot::strongest);
    // A camera eases its highlights into white; too much light piles them up at the very top.
    let [top, full] = [0.994, FULL].map(|level| log(sample.share(|spot| spot.strongest() > level)));
    let spared = sample.share(|spot| (0.8..FULL).contains(&spot.luma()));
    let pile = 6.13 * (top - full) - 2.22 * spared.powi(2);
    // A window or a sky clips around the subject; too much light clips the subject too.
    let middle = sample.zone(|x, y| (0.25..0.75).contains(&x) && (0.25..0.83).contains(&y));
    let place = 0.77 * log(middle.share(is_blown)) - 3.17 * sample.rim().share(is_blown).powi(2);
    // Skin, flowers and sky fill red or blue when well exposed, but hardly anything fills green.
    let green = sample.share(|spot| spot.colour[1] > FULL && spot.weakest() < 0.92);
    let colour = 0.57 * log(green) + 0.41 * log(sample.share(|spot| spot.weakest() > FULL));
    let paleness = 2.43 * (strongest.median() + strongest.percentile(1.0));
    5.97 + pile + place + colour + paleness
}

/// Less exposure, except that white stays light: `--exposure` would turn it a dull grey.
fn darken(stops: f32, measurements: &Measurements) -> Call {
    let space = &measurements.context.space;
    let lowered = |level: f32| space.encode_light(1, space.decode_light(1, level) / stops.exp2());
    let white = f32::midpoint(lowered(1.0), 1.0).max(0.85);
    let middle = percent(lowered(0.4));
    let light = percent(lowered(0.8));
    Call::new("curves", format!("40%,{middle}% 80%,{light}% 100%,{}%", percent(white)))
}

pub fn shadows(measurements: &Measurements) -> Result<Option<Finding>> {
    let Measurements { sample, tones, .. } = measurements;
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
