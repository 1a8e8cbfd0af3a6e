//! Tells a fault of the light from a scene that is dark, pale or colourful in itself.
//!
//! The judge is a network that was fitted to thousands of photos, spoilt by known amounts.

pub mod features;

use super::fitted::network::{Input, OUTPUTS};
use super::fitted::weights::SCENE;
use super::sample::Sample;
use crate::pixels::Space;
use features::Features;

/// Odds are given as their natural logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The odds that the light is clearly coloured.
    pub cast_odds: f32,
    /// Its colour in sRGB if it is not white, as in a `Tint`.
    pub warm: Estimate,
    pub green: Estimate,
    /// The odds of too little light.
    pub under_odds: f32,
    /// The odds of too much, and how many stops if so.
    pub over_odds: f32,
    pub stops_over: Estimate,
    /// The odds of a sunset.
    sunset_odds: f32,
}

/// A value, with the error to expect of it.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The median.
    pub value: f32,
    /// The mean error.
    pub spread: f32,
}

/// Where an [`Estimate`] is among the network's outputs, which are all scaled to about -2 to 2.
/// The logarithm of its spread comes next.
#[derive(Clone, Copy)]
pub struct Scale {
    /// The index of its output.
    pub at: usize,
    /// The value for which that output is 0.
    pub centre: f32,
    /// How much the value grows when the output grows by 1.
    pub unit: f32,
}

/// The output that gives the odds of a cast.
pub const CAST_ODDS: usize = 0;
/// That of too little light.
pub const UNDER_ODDS: usize = 1;
/// That of too much.
pub const OVER_ODDS: usize = 2;
/// That of a sunset.
pub const SUNSET_ODDS: usize = 3;
/// The light's red against its blue.
pub const WARM: Scale = Scale { at: 4, centre: 0.0, unit: 0.25 };
/// Its green against both.
pub const GREEN: Scale = Scale { at: 6, centre: 0.0, unit: 0.125 };
/// How much too dark the picture is, if it is. It only guides the fitting, since the unused range tells better.
pub const STOPS_UNDER: Scale = Scale { at: 8, centre: 1.25, unit: 0.5 };
/// How much too bright.
pub const STOPS_OVER: Scale = Scale { at: 10, centre: 1.25, unit: 0.5 };

impl Scale {
    /// The estimate that the network's `outputs` hold.
    pub fn read(self, outputs: &[f32; OUTPUTS]) -> Estimate {
        Estimate {
            value: self.centre + self.unit * outputs[self.at],
            spread: self.unit * outputs[self.at + 1].clamp(-3.0, 3.0).exp(),
        }
    }
}

impl Reading {
    pub fn of(sample: &Sample, space: &Space) -> Self {
        let Input { patches, whole } = Features::of(&sample.clone().in_srgb(space)).values();
        let outputs = SCENE.run(&patches, &whole).output;
        Self {
            cast_odds: outputs[CAST_ODDS],
            warm: WARM.read(&outputs),
            green: GREEN.read(&outputs),
            under_odds: outputs[UNDER_ODDS],
            over_odds: outputs[OVER_ODDS],
            stops_over: STOPS_OVER.read(&outputs),
            sunset_odds: outputs[SUNSET_ODDS],
        }
    }

    /// A sunset's colour, its silhouettes and its haze are all meant.
    pub fn is_sunset(&self) -> bool {
        self.sunset_odds > -0.5
    }
}
