//! One knob for each stat. A knob is neutral at 0, and its stat rises with it.

use super::{Goal, trial};
use crate::analysis::sample::{Sample, Spot};
use crate::analysis::tones::Tones;
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::Call;

const BRIGHTNESS: usize = 0;
const CONTRAST: usize = 1;
const SATURATION: usize = 2;
/// How far each knob turns down, and up.
const TRAVEL: [(f64, f64); 3] = [(-2.0, 2.0), (-1.0, 2.0), (-1.0, RICHER.len() as f64)];
/// What each whole turn of the saturation knob adds. Vibrance comes first, since it never clips.
const RICHER: [&str; 5] = ["vibrance", "vibrance", "saturation", "saturation", "saturation"];

type Positions = [f64; 3];

pub struct Knobs<'a> {
    sample: &'a Sample,
    context: &'a OpContext<'a>,
    /// The range that the picture uses, which can be stretched without clipping, and its mean.
    black: f64,
    white: f64,
    mean: f64,
    /// Whether the colour operations before may be carrying values past black or white.
    clipped: bool,
}

impl<'a> Knobs<'a> {
    /// Knobs that are tried on `sample`; the range comes from a `larger` one of the same picture.
    pub fn new(sample: &'a Sample, larger: &Sample, context: &'a OpContext<'a>) -> Self {
        let tones = Tones::of(larger);
        let margin = if tones.white - tones.black < 0.02 { 1.0 } else { 0.02 };
        Self {
            sample,
            context,
            black: f64::from(tones.black - margin).max(0.0),
            white: f64::from(tones.white + margin).min(1.0),
            mean: tones.mean.into(),
            clipped: larger.share(|spot| spot.strongest() >= 1.0 || spot.weakest() <= 0.0) > 0.01,
        }
    }

    /// The calls that come nearest to `goal`.
    pub fn reach(&self, goal: Goal) -> Result<Vec<Call>> {
        let mut at = Positions::default();
        // Tone moves saturation a lot and saturation moves tone a little, so two rounds settle both.
        for _ in 0..if goal[SATURATION].is_some() { 2 } else { 1 } {
            // Brightness is set afresh for each trial of contrast, since the two pull on each other.
            at = self.turn(CONTRAST, at, goal, &|at| self.turn(BRIGHTNESS, at, goal, &Ok))?;
            at = self.turn(SATURATION, at, goal, &Ok)?;
        }
        Ok(self.calls(at, goal))
    }

    /// Turns one knob until its stat meets the goal, letting `settle` set others after each move.
    fn turn(
        &self,
        knob: usize,
        from: Positions,
        goal: Goal,
        settle: &dyn Fn(Positions) -> Result<Positions>,
    ) -> Result<Positions> {
        let Some(wanted) = goal[knob] else { return settle(from) };
        let attempt = |position: f64| -> Result<(Positions, f64)> {
            let mut at = from;
            at[knob] = position;
            let at = settle(at)?;
            Ok((at, self.stat(knob, at, goal)? - wanted))
        };
        let mut best = attempt(0.0)?;
        let rising = best.1 < 0.0;
        let (mut near, mut far) = (0.0, if rising { TRAVEL[knob].1 } else { TRAVEL[knob].0 });
        for _ in 0..12 {
            if best.1.abs() < 0.08 {
                break;
            }
            let middle = f64::midpoint(near, far);
            let tried = attempt(middle)?;
            (near, far) = if (tried.1 < 0.0) == rising { (middle, far) } else { (near, middle) };
            if tried.1.abs() < best.1.abs() - 0.01 {
                best = tried;
            }
        }
        Ok(best.0)
    }

    fn stat(&self, knob: usize, at: Positions, goal: Goal) -> Result<f64> {
        let sample = trial::after(self.sample, &self.calls(at, goal), self.context)?;
        Ok(f64::from(match knob {
            BRIGHTNESS => 100.0 * sample.mean(Spot::luma),
            CONTRAST => 255.0 * sample.spread(Spot::luma)[1],
            _ => 100.0 * sample.mean(|spot| spot.strongest() - spot.weakest()),
        }))
    }

    fn calls(&self, [brightness, contrast, saturation]: Positions, goal: Goal) -> Vec<Call> {
        let percent = |share: f64| rounded(100.0 * share, 1);
        let pivot = goal[BRIGHTNESS].map_or(self.mean, |wanted| wanted / 100.0).clamp(0.0, 1.0);
        let mut calls = Vec::new();
        // The first half of each knob's way up spends unused range; curves do the rest.
        let stretch = contrast.clamp(0.0, 1.0);
        let black = percent(self.black * stretch);
        let white = percent(1.0 - (1.0 - self.white) * stretch.max(brightness.clamp(0.0, 1.0)));
        let gamma = rounded(
            if brightness > 0.0 { 10_f64.powf((brightness - 1.0).max(0.0)) } else { brightness.exp2() },
            3,
        );
        if black > 0.0 || white < 100.0 {
            let gamma = if gamma == 1.0 { String::new() } else { format!(",{gamma}") };
            calls.push(Call::new("levels", format!("{black}%,{white}%{gamma}")));
        } else if gamma != 1.0 {
            calls.push(Call::new("gamma", gamma));
        }
        // A gamma alone would crush the shadows, and cannot move pure white.
        let stops = rounded(brightness.powi(3) + 2.0 * brightness, 2).max(-10.0);
        calls.extend((stops < 0.0).then(|| Call::new("exposure", stops)));
        if contrast > 1.0 {
            let strength = rounded(10.0 * (contrast - 1.0) + 40.0 * (contrast - 1.0).powi(4), 2);
            calls.push(Call::new("sigmoidal", format!("{strength},{}%", percent(pivot))));
        } else if contrast < 0.0 {
            let (low, high) = (percent(-contrast * pivot), percent(1.0 + contrast * (1.0 - pivot)));
            calls.push(Call::new("curves", format!("0%,{low}% 100%,{high}%")));
        }
        // The search saw clipped values, so the first operation has to clip its input as well.
        if calls.is_empty() && self.clipped && saturation < 0.0 {
            calls.push(Call::new("levels", "0%,99.9%"));
        }
        let amount = |done: usize| (100.0 * (saturation - done as f64)).min(100.0).round();
        calls.extend((amount(0) < 0.0).then(|| Call::new("saturation", amount(0))));
        let richer = RICHER.into_iter().enumerate().filter(|&(done, _)| amount(done) > 0.0);
        calls.extend(richer.map(|(done, name)| Call::new(name, amount(done))));
        calls
    }
}
