//! Notices when a step has clipped tones, and finds how much gentler it has to be.

use super::Canvas;
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping};
use crate::pixels::{Picture, Rows};
use crate::step::StepSpec;

struct Kind {
    code: NoticeCode,
    state: &'static str,
    share: fn(&Stats) -> f64,
    /// The rise, in percent of the picture, that earns a warning.
    allowed: f64,
}

const KINDS: [Kind; 3] = [
    Kind {
        code: NoticeCode::ClippedHighlights,
        state: "is now pure white",
        share: |stats| stats.clipped_highlights,
        allowed: 1.0,
    },
    Kind {
        code: NoticeCode::ClippedShadows,
        state: "is now pure black",
        share: |stats| stats.clipped_shadows,
        allowed: 1.0,
    },
    Kind {
        code: NoticeCode::ClippedChannels,
        state: "now has a colour channel at its maximum",
        share: |stats| stats.clipped_channels,
        allowed: 8.0,
    },
];

/// The warnings that `step` earns by taking the stats from `before` to `after`. `start` is the canvas
/// that it was performed on. `command` makes the fix from a gentler step; without it none is sought.
pub fn clipping_warnings(
    step: &StepSpec,
    [before, after]: [&Stats; 2],
    start: &Canvas,
    context: &OpContext,
    command: Option<&dyn Fn(&StepSpec) -> Suggestion>,
) -> Vec<Notice> {
    let clippings: Vec<Clipping> =
        step.calls.iter().filter_map(|call| Some(call.operation().ok()?.clipping)).collect();
    let intended = clippings.iter().any(|clipping| matches!(clipping, Clipping::Intended));
    let mut kinds: Vec<&Kind> =
        KINDS.iter().filter(|kind| (kind.share)(after) - (kind.share)(before) >= kind.allowed).collect();
    if intended || kinds.is_empty() || clippings.iter().all(|clipping| matches!(clipping, Clipping::Ignored))
    {
        return Vec::new();
    }
    // White pixels have every channel at its maximum, so that needs no second warning.
    if kinds[0].code == KINDS[0].code {
        kinds.retain(|kind| kind.code != KINDS[2].code);
    }
    let fix = command.and_then(|command| Some(command(&reduced_step(step, start, &context.quiet()).ok()??)));
    let warning = |kind: &Kind| {
        let [was, now] = [before, after].map(|stats| rounded((kind.share)(stats), 1));
        Notice {
            fix: fix.clone(),
            ..Notice::warning(kind.code, format!("{now}% of the picture {} (was {was}%).", kind.state))
        }
    };
    kinds.into_iter().map(warning).collect()
}

/// The strongest version of `step`, at most half of it, that clips too little for a warning.
fn reduced_step(step: &StepSpec, start: &Canvas, context: &OpContext) -> Result<Option<StepSpec>> {
    // Only colour operations act on a sample of the pixels as they do on the picture.
    let is_colour = |call: &Call| matches!(call.action(), Ok(Action::Affine(_) | Action::Colour(_)));
    if step.region.is_some() || !step.calls.iter().any(is_colour) {
        return Ok(softened(step, 0.5));
    }
    let mut sample = start.clone();
    sample.set_base(sampled(start.base().as_ref())?.into_source());
    let before = Stats::measure(sample.picture().as_ref(), &context.space)?;
    for candidate in [0.5, 0.33, 0.2, 0.1, 0.05].into_iter().filter_map(|share| softened(step, share)) {
        let mut trial = sample.clone();
        let colours = StepSpec {
            calls: candidate.calls.iter().filter(|call| is_colour(call)).cloned().collect(),
            ..candidate.clone()
        };
        if trial.perform(&colours, context)?.resolved.calls.is_empty() {
            break;
        }
        let after = Stats::measure(trial.picture().as_ref(), &context.space)?;
        // The margin covers the sample's error.
        if KINDS.iter().all(|kind| (kind.share)(&after) - (kind.share)(&before) < kind.allowed * 0.8) {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}

/// `step` with each adjustable operation at `share` of its effect; none if that changes no value.
fn softened(step: &StepSpec, share: f64) -> Option<StepSpec> {
    let soften = |call: &Call| match call.operation().map(|op| op.clipping) {
        Ok(Clipping::Scalable(gentler)) => {
            Call { value: gentler(call, share).or(call.value.clone()), ..call.clone() }
        }
        _ => call.clone(),
    };
    let calls: Vec<Call> = step.calls.iter().map(soften).collect();
    (calls != step.calls).then(|| StepSpec { calls, ..step.clone() })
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

/// Whether the clipping that a warning with `code` told of is still there; none for other warnings.
pub fn still_clipped(code: NoticeCode, original: &Stats, now: &Stats) -> Option<bool> {
    KINDS
        .iter()
        .find(|kind| kind.code == code)
        .map(|kind| (kind.share)(now) - (kind.share)(original) >= kind.allowed)
}
