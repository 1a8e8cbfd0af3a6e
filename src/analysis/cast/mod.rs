//! Decides whether a picture has a colour cast, and how much of it is safe to take out.
//!
//! The [`Reading`] proposes a light. It is trusted as far as the picture's surfaces bear it out.

mod surfaces;

use super::sample::{Sample, Spot};
use super::scene::{Estimate, Reading};
use super::tint::Tint;
use crate::pixels::{Space, ease};
use surfaces::Surfaces;

/// The natural logarithms of the odds for a cast at which it is offered as a doubt, reported, and
/// reported with no caveat.
const DOUBTFUL_ODDS: f32 = 0.3;
const MIN_ODDS: f32 = 1.8;
const CERTAIN_ODDS: f32 = 3.0;
/// What the odds lose when nothing in the picture would be grey under the light.
const NO_GREY_PENALTY: f32 = 0.7;
/// A colour that is weaker than this is no fault, however well it is known.
const FAINT: f32 = 0.12;

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Neutral,
    /// It may be a cast of this colour, or the scene's own.
    Doubtful(Tint),
    /// A cast, reduced to as much as it is safe to take out.
    Likely(Tint),
    Certain(Tint),
}

impl Verdict {
    pub fn of(sample: &Sample, space: &Space, reading: &Reading) -> Self {
        let Judgement { light, odds } = Judgement::of(sample, space, reading);
        if light.strength() <= FAINT || odds < DOUBTFUL_ODDS {
            Self::Neutral
        } else if odds < MIN_ODDS {
            Self::Doubtful(light)
        } else if odds < CERTAIN_ODDS {
            Self::Likely(light)
        } else {
            Self::Certain(light)
        }
    }

    /// The colour to take out, if any.
    pub fn cast(self) -> Option<Tint> {
        match self {
            Self::Neutral | Self::Doubtful(_) => None,
            Self::Likely(cast) | Self::Certain(cast) => Some(cast),
        }
    }
}

/// The colour of the light, whether or not it is a fault. It is the nearer to white, the less shows it.
pub fn light(sample: &Sample, space: &Space) -> Tint {
    Judgement::of(sample, space, &Reading::of(sample, space)).light
}

struct Judgement {
    light: Tint,
    /// The natural logarithm of the odds that it is a fault.
    odds: f32,
}

impl Judgement {
    fn of(sample: &Sample, space: &Space, reading: &Reading) -> Self {
        if let Some(light) = surfaces::paper(sample, space) {
            return Self { light, odds: CERTAIN_ODDS };
        }
        let surfaces = Surfaces::of(sample, space);
        if let Some(light) = surfaces.lamplight().filter(|_| is_lit_by_lamps(sample) && !reading.is_sunset())
        {
            return Self { light, odds: MIN_ODDS };
        }
        let likeliest = Tint { warm: reading.warm.value, green: reading.green.value }.in_space(space);
        let reach = 3.0 * reading.warm.spread.hypot(reading.green.spread);
        if let Some(light) =
            surfaces.exact_grey(likeliest).filter(|grey| grey.less(likeliest).strength() < reach)
        {
            return Self { light, odds: reading.cast_odds };
        }
        let light = Tint { warm: shrunk(reading.warm), green: shrunk(reading.green) }.in_space(space);
        let greyness = ease(surfaces.grey_share(likeliest, 0.15), 0.005, 0.04);
        let mut odds = reading.cast_odds - NO_GREY_PENALTY * (1.0 - greyness);
        // A pink shirt passes for magenta light, but then the rest of the picture does not share it.
        let is_magenta = -light.green > light.warm.abs();
        let is_local = is_magenta && greyness < 0.5 && surfaces.overall().opposes(light);
        if is_local || (odds < CERTAIN_ODDS && surfaces.skin_turns_sallow(light)) {
            odds = odds.min(DOUBTFUL_ODDS);
        }
        // With no grey to go by and no clear cast, the colours are most likely the scene's own.
        let trust = greyness.max(ease(odds, DOUBTFUL_ODDS, MIN_ODDS)).max(0.25);
        Self { light: light.scaled(trust), odds }
    }
}

/// Too much correction harms more than too little, so a value shrinks as its likely error grows.
fn shrunk(Estimate { value, spread }: Estimate) -> f32 {
    value.powi(3) / (value.powi(2) + 2.0 * spread.powi(2))
}

/// Lamps clip to white whatever their colour, unlike a flower. A dark scene keeps their glow.
fn is_lit_by_lamps(sample: &Sample) -> bool {
    sample.share(|spot| spot.weakest() > 0.96) > 0.002 && sample.histogram(Spot::strongest).median() > 0.33
}
