//! Tells a colour cast from a colourful subject.
//!
//! A cast is reported only when coloured light explains the picture much better than white light does.
//! The evidence places the light roughly; the surfaces that are nearly its colour then refine it.

mod evidence;
mod surfaces;
mod tint;

use super::sample::{Sample, Spot};
use crate::pixels::{Space, ease};
use evidence::Model;
pub use evidence::{Evidence, lights};
use surfaces::Surfaces;
pub use tint::Tint;

/// A channel at this level no longer tells how much light there was.
const CLIPPED: f32 = 0.99;
/// The natural logarithms of the odds for a cast at which it is offered as a doubt, reported, and
/// taken out in full.
const DOUBTFUL_LOG_ODDS: f32 = 0.7;
const MIN_LOG_ODDS: f32 = 1.9;
const CERTAIN_LOG_ODDS: f32 = 4.0;
/// The odds at which the evidence of single pixels is preferred to that of areas.
const MIN_PIXEL_LOG_ODDS: f32 = 2.0;
/// Some of a light's colour is usually meant, so only this share of an estimate is taken for the cast.
const CAST_SHARE: f32 = 0.86;
/// The share of a cast that is taken out when it is only just reported.
const MIN_CORRECTION: f32 = 0.9;
/// A light nearer to white than this is no fault.
const SLIGHT: f32 = 0.195;
/// Nor is a colour that is weaker than this, however well it is known.
const FAINT: f32 = 0.12;
/// Above this mean saturation, a picture's colours say nothing of the light.
const MAX_SATURATION: f32 = 0.7;
/// How far grey surfaces may move the estimate.
const MAX_REFINEMENT: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// The likeliest colour of the light; white if nothing shows it.
    pub light: Tint,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Verdict {
    #[default]
    Neutral,
    /// It may be a cast of this colour, or the scene's own.
    Doubtful(Tint),
    /// A cast, reduced to as much as it is safe to take out.
    Likely(Tint),
    Certain(Tint),
}

impl Verdict {
    /// The colour to take out, if any.
    pub fn cast(self) -> Option<Tint> {
        match self {
            Self::Neutral | Self::Doubtful(_) => None,
            Self::Likely(cast) | Self::Certain(cast) => Some(cast),
        }
    }
}

pub fn measure(sample: &Sample, space: &Space) -> Estimate {
    let Some(evidence) = Evidence::of(sample, space) else { return Estimate::default() };
    if let Some(light) = surfaces::paper(sample, space) {
        let verdict = if light.strength() > FAINT { Verdict::Certain(light) } else { Verdict::Neutral };
        return Estimate { light, verdict };
    }
    let lamplight = evidence.lamplight();
    // Lamps clip to white whatever their colour. A close-up of a flower has no such white.
    if let Some(light) = lamplight.filter(|_| evidence.white > 0.002) {
        return Estimate { light, verdict: Verdict::Certain(light) };
    }
    let Posterior { mean, if_coloured, log_odds } = Some(Posterior::of(&evidence, Model::Pixels))
        .filter(|by_pixels| by_pixels.log_odds > MIN_PIXEL_LOG_ODDS)
        .unwrap_or_else(|| Posterior::of(&evidence, Model::Areas));
    if evidence.saturation >= MAX_SATURATION {
        return Estimate { light: lamplight.unwrap_or(mean), verdict: Verdict::Neutral };
    }
    let surfaces = Surfaces::of(sample, space);
    let light = mean.towards(surfaces.grey_near(surfaces.grey_near(mean, 0.15), 0.1), MAX_REFINEMENT);
    if surfaces.may_be_skin(light) {
        return Estimate::default();
    }
    // A mostly grey picture shows the light's colour more exactly than the rest of the evidence does.
    let greyness = ((surfaces.grey_share(light) - 0.3) / 0.4).clamp(0.0, 1.0);
    let cast = if_coloured.scaled(CAST_SHARE * (1.0 - greyness)).plus(light.scaled(greyness));
    let certainty = ease(log_odds, MIN_LOG_ODDS, CERTAIN_LOG_ODDS).max(greyness);
    let verdict = if light.strength() <= FAINT || log_odds < DOUBTFUL_LOG_ODDS {
        Verdict::Neutral
    } else if log_odds < MIN_LOG_ODDS || (certainty < 1.0 && surfaces.skin_turns_sallow(cast)) {
        Verdict::Doubtful(cast)
    } else if certainty < 0.9 {
        // Too much correction harms more than too little.
        Verdict::Likely(cast.scaled(MIN_CORRECTION + (1.0 - MIN_CORRECTION) * certainty))
    } else {
        Verdict::Certain(cast)
    };
    Estimate { light, verdict }
}

struct Posterior {
    /// The mean of all lights by their likelihood, and that of the clearly coloured ones.
    mean: Tint,
    if_coloured: Tint,
    /// The natural logarithm of the odds that the light is clearly coloured.
    log_odds: f32,
}

impl Posterior {
    fn of(evidence: &Evidence, model: Model) -> Self {
        let white = evidence.score(Tint::default(), model);
        let chance = |light: Tint| (evidence.score(light, model) - white).clamp(-60.0, 60.0).exp();
        let (coloured, neutral): (Vec<_>, Vec<_>) =
            lights().map(|light| (light, chance(light))).partition(|(light, _)| light.strength() >= SLIGHT);
        let total = |chances: &[(Tint, f32)]| chances.iter().map(|(_, chance)| chance).sum::<f32>();
        let mean = |chances: &[(Tint, f32)]| {
            let sum =
                chances.iter().fold(Tint::default(), |sum, &(light, chance)| sum.plus(light.scaled(chance)));
            sum.scaled(total(chances).recip())
        };
        Self {
            if_coloured: mean(&coloured),
            log_odds: total(&coloured).ln() - total(&neutral).ln(),
            mean: mean(&[coloured, neutral].concat()),
        }
    }
}

/// Clipped spots count only where there is nothing else.
fn trust(spot: Spot) -> f32 {
    if spot.strongest() < CLIPPED { 1.0 } else { 0.01 }
}
