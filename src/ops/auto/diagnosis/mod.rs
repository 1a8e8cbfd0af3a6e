//! Names what is wrong with a picture, and the operations that put it right.

mod clipping;
mod colour;
mod detail;
mod exposure;
mod framing;

use std::sync::Arc;

use super::trial;
use crate::analysis::sample::{SPOTS, Sample};
use crate::analysis::tones::Tones;
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::Call;
use crate::pixels::{Picture, Source, crop};

pub struct Finding {
    /// Programs match on this, so a released code never changes.
    pub code: &'static str,
    pub message: String,
    /// The fix, for the picture as the findings before this one leave it.
    pub calls: Vec<Call>,
    /// About 1 for a fault that anyone would see at once.
    severity: f32,
}

impl Finding {
    fn new(code: &'static str, severity: f32, message: String, call: Call) -> Self {
        Self { code, message, calls: vec![call], severity }
    }
}

/// The faults of `picture`, worst first. Within the scene's region, only clear ones of exposure and
/// colour, since a part is not meant to span every tone.
pub fn diagnose(picture: &Arc<Picture>, context: &OpContext) -> Result<Vec<Finding>> {
    if let Some(region) = context.region.as_deref() {
        let sample = Sample::of_region(picture, Some(region), SPOTS);
        return run_checks(&sample, exposure::clearly_dark, vec![colour::clear_cast], context);
    }
    let whole: Source = picture.clone();
    let borders = framing::borders(picture)?;
    let bounds = borders.as_ref().map_or(picture.shape().bounds(), |borders| borders.0);
    let content = crop(&whole, bounds);
    let tilt = framing::tilt(content.as_ref(), bounds)?;
    let inner = tilt.as_ref().map_or(bounds, |tilt| tilt.0);
    let mut findings = of_tones(&Sample::of(picture, inner, None, SPOTS), context)?;
    let noise = detail::noise(picture, inner);
    let others = [tilt.map(|tilt| tilt.1), noise, detail::blur(crop(&whole, inner).as_ref())?];
    for finding in others.into_iter().flatten().chain(borders.map(|borders| borders.1)) {
        // A crop's coordinates would not survive a turn.
        let precedes = |other: &Finding| {
            other.severity < finding.severity
                || (finding.code, other.code) == (framing::BORDERS, framing::TILTED)
        };
        findings.insert(findings.iter().position(precedes).unwrap_or(findings.len()), finding);
    }
    Ok(findings)
}

/// What a test of tone or colour looks at.
struct Measurements<'a> {
    sample: Sample,
    tones: Tones,
    context: &'a OpContext<'a>,
}

impl<'a> Measurements<'a> {
    fn new(sample: Sample, context: &'a OpContext<'a>) -> Self {
        Self { tones: Tones::of(&sample), sample, context }
    }

    fn after(&self, calls: &[Call]) -> Result<Self> {
        Ok(Self::new(trial::after(&self.sample, calls, self.context)?, self.context))
    }
}

type Check = fn(&Measurements) -> Result<Option<Finding>>;

/// The faults of tone and colour. The worst is corrected on the sample before the rest are looked
/// for again, so one cause is never reported, or corrected, twice.
pub fn of_tones(sample: &Sample, context: &OpContext) -> Result<Vec<Finding>> {
    run_checks(sample, exposure::range, vec![exposure::backlight, clipping::shadows, colour::cast], context)
}

fn run_checks(
    sample: &Sample,
    too_dull: Check,
    mut tests: Vec<Check>,
    context: &OpContext,
) -> Result<Vec<Finding>> {
    let mut measurements = Measurements::new(sample.clone(), context);
    let mut findings = Vec::new();
    if !measurements.tones.is_continuous() {
        return Ok(findings);
    }
    // A picture is too bright or too dull, and the fix for one must not be taken for the other.
    tests.push(if clipping::highlights(&measurements)?.is_some() { clipping::highlights } else { too_dull });
    loop {
        let mut found = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            found.extend(test(&measurements)?.map(|finding| (index, finding)));
        }
        let Some((index, worst)) = found.into_iter().max_by(|a, b| a.1.severity.total_cmp(&b.1.severity))
        else {
            return Ok(findings);
        };
        tests.remove(index);
        measurements = measurements.after(&worst.calls)?;
        findings.push(worst);
    }
}

/// The call that stretches the levels from `black` to `white` over the whole range.
pub fn levels(black: f32, white: f32) -> Call {
    Call::new("levels", format!("{}%,{}%", percent(black), percent(white)))
}

fn percent(share: f32) -> f64 {
    rounded(f64::from(share) * 100.0, 0)
}
