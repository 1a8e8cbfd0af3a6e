//! A colour cast.

use super::{Finding, FindingCode, Measurements};
use crate::analysis::cast::Verdict;
use crate::analysis::tint::Tint;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::rounded;
use crate::ops::Call;
use crate::pixels::luma;

pub fn cast(measurements: &Measurements) -> Result<Option<Finding>> {
    let verdict = measurements.cast();
    Ok(verdict.cast().map(|light| {
        let degree = if light.strength() > 0.6 { "strong " } else { "" };
        let mut message =
            format!("Colour cast: the white balance is off, with a {degree}{} tint.", light.name());
        let caveat = matches!(verdict, Verdict::Likely(_)).then(|| {
            let caveat = format!(
                "Only part of the {} tint is taken out, since some may be the scene's own.",
                light.name()
            );
            message = format!("{message} {caveat}");
            possible_cast(caveat)
        });
        let severity = 1.6 * light.strength().min(0.6);
        Finding {
            caveat,
            ..Finding::new(FindingCode::ColorCast, severity, message, balance(light, measurements))
        }
    }))
}

/// The note for a cast that is too doubtful to correct unseen.
pub fn doubt(measurements: &Measurements) -> Option<Notice> {
    let Verdict::Doubtful(light) = measurements.cast() else { return None };
    let message =
        format!("The {} tint may be a cast or the scene's own colour: choose by eye.", light.name());
    Some(possible_cast(message))
}

fn possible_cast(message: String) -> Notice {
    Notice::note(NoticeCode::PossibleCast, message).fix(Suggestion::command("try").arg("--variations"))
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
    let sample = &measurements.sample;
    let clipped = [0, 1, 2].map(|c| sample.share(|spot| spot.colour[c] > 0.98));
    // Paper or a backdrop that clips one channel is meant to be white, so that channel is not lowered.
    let held = clipped.map(|share| ((share - 0.2) / 0.4).clamp(0.0, 1.0));
    let room = (0..3).map(|c| gains[c].powf(-held[c])).fold(1.0, f32::max).min(2.0);
    let gains = gains.map(|gain| rounded(f64::from(gain * room).clamp(0.1, 10.0), 2));
    let call = Call::new("white-balance", format!("{},{},{}", gains[0], gains[1], gains[2]));
    // A clipped highlight would take on the opposite colour.
    if (0..3).any(|c| gains[c] < 1.0 && clipped[c] > 0.001) { call.with("keep-white", "") } else { call }
}
