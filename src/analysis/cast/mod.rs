//! Tells a colour cast from a colourful subject.
//!
//! A cast is reported only when coloured light explains the picture much better than white light does.
//! The clues place the light only roughly; the surfaces that are nearly its colour then fix it.

mod features;
mod surfaces;
mod tint;

use super::sample::{Sample, Spot};
use crate::pixels::Space;
use features::Features;
use surfaces::Surfaces;
pub use tint::Tint;

/// A channel at this level no longer tells how much light there was.
const CLIPPED: f32 = 0.99;
/// The natural logarithm of how much commoner white light is than any one of the colours that are tried.
const WHITE_LOG_PRIOR: f32 = 4.9;
/// The natural logarithm of the odds for a cast at which it is reported.
const SURE: f32 = 0.9;
/// A light nearer to white than this is no fault.
const SLIGHT: f32 = 0.201;
/// Nor is a colour that is weaker than this, however well it is known.
const FAINT: f32 = 0.12;
/// The share of an uncertain cast that is taken out.
const CAUTION: f32 = 0.87;
/// Above this mean saturation, a picture's colours say nothing of the light.
const VIVID: f32 = 0.7;
/// How far grey surfaces may move the estimate from where the clues put it.
const REACH: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub light: Tint,
    /// If the light clearly is not white, as much of its colour as it is safe to take out.
    pub cast: Option<Tint>,
}

/// The likeliest colour of the light; white if nothing shows it.
pub fn measure(sample: &Sample, space: &Space) -> Estimate {
    let Some(features) = Features::of(sample, space) else { return Estimate::default() };
    if let Some(light) = surfaces::paper(sample, space) {
        return Estimate { light, cast: (light.strength() > FAINT).then_some(light) };
    }
    let lamplight = features.lamplight();
    // Lamps clip to white whatever their colour. A close-up of a flower has no such white.
    if let Some(light) = lamplight.filter(|_| features.white > 0.002) {
        return Estimate { light, cast: Some(light) };
    }
    let Verdict { rough, if_coloured, odds } = weigh(&features);
    if features.vividness >= VIVID {
        return Estimate { light: lamplight.unwrap_or(rough), cast: None };
    }
    let surfaces = Surfaces::of(sample, space);
    let light = rough.towards(surfaces.grey_near(surfaces.grey_near(rough, 0.15), 0.1), REACH);
    if surfaces.may_be_skin(light) {
        return Estimate::default();
    }
    // Too much correction harms more than too little. Only a mostly grey picture leaves no doubt.
    let trusted = ((surfaces.grey_share(light) - 0.3) / 0.4).clamp(0.0, 1.0);
    let cast = if_coloured.scaled(CAUTION * (1.0 - trusted)).plus(light.scaled(trusted));
    Estimate { light, cast: (odds > SURE && light.strength() > FAINT).then_some(cast) }
}

struct Verdict {
    /// The mean of all lights by their likelihood, and that of the clearly coloured ones.
    rough: Tint,
    if_coloured: Tint,
    /// The logarithm of the odds that the light is clearly coloured rather than white.
    odds: f32,
}

fn weigh(features: &Features) -> Verdict {
    let chances: Vec<(Tint, f32)> =
        features::lights().map(|light| (light, features.score(light).exp())).collect();
    let mean_from = |least: f32| {
        let kept = chances.iter().filter(|(light, _)| light.distance(0.0, 0.0) >= least * least);
        let total: f32 = kept.clone().map(|(_, chance)| chance).sum();
        (kept.fold(Tint::default(), |mean, (light, chance)| mean.plus(light.scaled(chance / total))), total)
    };
    let (if_coloured, coloured) = mean_from(SLIGHT);
    let white = features.score(Tint::default()) + WHITE_LOG_PRIOR;
    Verdict { rough: mean_from(0.0).0, if_coloured, odds: coloured.ln() - white }
}

/// Clipped spots count only where there is nothing else.
fn trust(spot: Spot) -> f32 {
    if spot.strongest() < CLIPPED { 1.0 } else { 0.01 }
}
