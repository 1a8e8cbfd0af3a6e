//! Names what is wrong with a picture, and the operations that put it right.

mod clipping;
mod colour;
mod detail;
mod exposure;
mod framing;

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::trial;
use crate::analysis::cast::Verdict;
use crate::analysis::kind::Kind;
use crate::analysis::sample::{SPOTS, Sample};
use crate::analysis::scene::Reading;
use crate::analysis::tones::Tones;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::Call;
use crate::pixels::{Picture, Rows, Source, crop};

/// The slopes and speckles of a cut-out this small are an icon's or a sprite's own.
const ICON_SIDE: u32 = 128;

/// Programs match on these, so a released code never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum FindingCode {
    Underexposed,
    Overexposed,
    ClippedHighlights,
    ClippedShadows,
    LowContrast,
    ColorCast,
    Backlit,
    Blurry,
    Noisy,
    Tilted,
    EmptyBorders,
}

impl fmt::Display for FindingCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub struct Finding {
    pub code: FindingCode,
    pub message: String,
    /// The fix, for the picture as the findings before this one leave it.
    pub calls: Vec<Call>,
    /// Why the fix is weaker than the fault seems to ask for.
    pub(super) caveat: Option<Notice>,
    /// About 1 for a fault that anyone would see at once.
    severity: f32,
}

impl Finding {
    fn new(code: FindingCode, severity: f32, message: String, call: Call) -> Self {
        Self { code, message, calls: vec![call], caveat: None, severity }
    }
}

/// The faults of `picture`, worst first. Within the step's region, only clear ones of exposure and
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
    let is_icon = picture.shape().alpha && picture.shape().long_side() <= ICON_SIDE;
    let tilt = if is_icon { None } else { framing::tilt(content.as_ref(), bounds)? };
    let inner = tilt.as_ref().map_or(bounds, |tilt| tilt.0);
    let sample = Sample::of(picture, inner, None, SPOTS);
    let mut findings =
        if is_screenshot(picture.as_ref(), &sample)? { Vec::new() } else { of_tones(&sample, context)? };
    let noise = detail::noise(picture, inner).filter(|_| !is_icon);
    let others = [tilt.map(|tilt| tilt.1), noise, detail::blur(crop(&whole, inner).as_ref())?];
    for finding in others.into_iter().flatten().chain(borders.map(|borders| borders.1)) {
        // A crop's coordinates would not survive a turn.
        let precedes = |other: &Finding| {
            other.severity < finding.severity
                || (finding.code, other.code) == (FindingCode::EmptyBorders, FindingCode::Tilted)
        };
        findings.insert(findings.iter().position(precedes).unwrap_or(findings.len()), finding);
    }
    Ok(findings)
}

/// A screenshot's colours were chosen. A clean scan is much like one, but may have faded.
pub fn is_screenshot(picture: &dyn Rows, sample: &Sample) -> Result<bool> {
    let is_faded = |tones: Tones| tones.black > 0.2 && tones.white < 0.85;
    Ok(Kind::of(picture)? == Kind::Screenshot && !is_faded(Tones::of(sample)))
}

/// What a check of tone or colour looks at.
struct Measurements<'a> {
    sample: Sample,
    tones: Tones,
    reading: Reading,
    cast: OnceCell<Verdict>,
    context: &'a OpContext<'a>,
}

impl<'a> Measurements<'a> {
    fn new(sample: Sample, context: &'a OpContext<'a>) -> Self {
        let reading = Reading::of(&sample, &context.space);
        Self { tones: Tones::of(&sample), reading, sample, cast: OnceCell::new(), context }
    }

    fn cast(&self) -> Verdict {
        *self.cast.get_or_init(|| Verdict::of(&self.sample, &self.context.space, &self.reading))
    }

    fn after(&self, finding: &Finding) -> Result<Self> {
        let mut after = Self::new(trial::after(&self.sample, &finding.calls, self.context)?, self.context);
        // Clipping bends hues, and once it is darkened nothing shows that it was clipping.
        if finding.code == FindingCode::Overexposed {
            after.cast = self.cast().into();
        }
        Ok(after)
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
    mut checks: Vec<Check>,
    context: &OpContext,
) -> Result<Vec<Finding>> {
    let mut measurements = Measurements::new(sample.clone(), context);
    let mut findings = Vec::new();
    if !measurements.tones.is_continuous() {
        return Ok(findings);
    }
    // A picture is too bright or too dull, and the fix for one must not be taken for the other.
    checks.push(if clipping::highlights(&measurements)?.is_some() { clipping::highlights } else { too_dull });
    loop {
        let mut found = Vec::new();
        for (index, check) in checks.iter().enumerate() {
            found.extend(check(&measurements)?.map(|finding| (index, finding)));
        }
        let Some((index, worst)) = found.into_iter().max_by(|a, b| a.1.severity.total_cmp(&b.1.severity))
        else {
            let has_cast = findings.iter().any(|finding: &Finding| finding.code == FindingCode::ColorCast);
            if let Some(doubt) =
                (!has_cast && context.region.is_none()).then(|| colour::doubt(&measurements)).flatten()
            {
                context.notify(doubt);
            }
            return Ok(findings);
        };
        checks.remove(index);
        measurements = measurements.after(&worst)?;
        findings.push(worst);
    }
}

/// The call that stretches the levels from `black` to `white` over the whole range.
pub fn levels(black: f32, white: f32) -> Call {
    // A strong stretch magnifies any rounding.
    let fine = |share: f32| rounded(f64::from(share) * 200.0, 0) / 2.0;
    Call::new("levels", format!("{}%,{}%", fine(black), fine(white)))
}

fn percent(share: f32) -> f64 {
    rounded(f64::from(share) * 100.0, 0)
}
