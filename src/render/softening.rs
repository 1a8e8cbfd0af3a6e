//! Finds how much gentler steps have to be in order not to clip.

use super::canvas::Canvas;
use super::clipping::rises;
use super::watch::{Reading, Watch};
use crate::analysis::stats::{Meter, Stats};
use crate::base::error::Result;
use crate::host::OpContext;
use crate::ops::{Call, Clipping};
use crate::pixels::{Picture, Rows};
use crate::step::StepSpec;

/// The shares of the effect that are tried, strongest first.
const SHARES: [f64; 5] = [0.5, 0.33, 0.2, 0.1, 0.05];
/// A candidate may clip this share of what is allowed; the rest covers the sample's error.
const MARGIN: f64 = 0.8;

/// `steps`, with those whose indexes are `at_fault` made gentle enough to earn no warning on `start`.
pub fn softened_enough(
    steps: &[StepSpec],
    at_fault: &[usize],
    start: &Canvas,
    context: &OpContext,
) -> Result<Option<Vec<StepSpec>>> {
    // Only whole-picture colour operations act on a sample of the pixels as they do on the picture.
    let can_sample = |step: &StepSpec| step.region.is_none() && step.calls.iter().any(Call::is_colour);
    if !at_fault.iter().all(|&index| can_sample(&steps[index])) {
        return Ok(softened(steps, at_fault, SHARES[0]));
    }
    let mut sample = start.clone();
    sample.set_base(sampled(start.base().as_ref())?.into_source());
    let before = Reading::Known(Stats::measure(sample.picture().as_ref(), &context.space)?);
    for candidate in SHARES.into_iter().filter_map(|share| softened(steps, at_fault, share)) {
        let mut canvas = sample.clone();
        let mut watch = Watch::enabled();
        for step in candidate.iter().filter(|step| can_sample(step)) {
            let calls = step.calls.iter().filter(|call| call.is_colour()).cloned().collect();
            canvas.perform_watched(&StepSpec { calls, ..step.clone() }, context, &mut watch)?;
        }
        if !watch.has_runs() {
            break;
        }
        let after = Reading::Pending(Meter::new(canvas.picture(), &context.space));
        if rises(&watch.spans(&before, &after)?, MARGIN).is_empty() {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

/// `steps` with the adjustable operations of those `at_fault` at `share` of their effect; none if that
/// changes no value.
fn softened(steps: &[StepSpec], at_fault: &[usize], share: f64) -> Option<Vec<StepSpec>> {
    let mut gentler = steps.to_vec();
    for &index in at_fault {
        for call in &mut gentler[index].calls {
            if let Ok(Clipping::Scalable(scaled)) = call.operation().map(|op| op.clipping) {
                call.value = scaled(call, share).or(call.value.take());
            }
        }
    }
    (gentler != steps).then_some(gentler)
}

/// An even grid of the picture's own pixels. Averaging would hide the ones that clip.
fn sampled(source: &dyn Rows) -> Result<Picture> {
    let shape = source.shape();
    let mut sample = Picture::new(shape.sized(shape.width.min(256), shape.height.min(64)));
    let place = |index: u32, count: u32, side: u32| {
        ((2 * u64::from(index) + 1) * u64::from(side) / (2 * u64::from(count))) as u32
    };
    for y in 0..sample.height() {
        let top = place(y, sample.height(), shape.height);
        let row = source.read(top..top + 1)?;
        (0..sample.width()).for_each(|x| sample.set(x, y, row.get(place(x, sample.width(), shape.width), 0)));
    }
    Ok(sample)
}
