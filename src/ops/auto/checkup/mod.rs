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
use crate::error::Result;
use crate::ops::Call;
use crate::pixels::{Picture, Source, crop};
use crate::scene::Scene;
use crate::values::rounded;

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
pub fn diagnose(picture: &Arc<Picture>, scene: &Scene) -> Result<Vec<Finding>> {
    if let Some(region) = scene.region.as_deref() {
        let sample = Sample::of_region(picture, Some(region), SPOTS);
        return examine(&sample, exposure::clearly_dark, vec![colour::clear_cast], scene);
    }
    let whole: Source = picture.clone();
    let borders = framing::borders(picture)?;
    let bounds = borders.as_ref().map_or(picture.shape().bounds(), |borders| borders.0);
    let content = crop(&whole, bounds);
    let tilt = framing::tilt(content.as_ref(), bounds)?;
    let inner = tilt.as_ref().map_or(bounds, |tilt| tilt.0);
    let mut findings = of_tones(&Sample::of(picture, inner, None, SPOTS), scene)?;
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
struct Patient<'a> {
    sample: Sample,
    tones: Tones,
    scene: &'a Scene<'a>,
}

impl<'a> Patient<'a> {
    fn new(sample: Sample, scene: &'a Scene<'a>) -> Self {
        Self { tones: Tones::of(&sample), sample, scene }
    }

    fn after(&self, calls: &[Call]) -> Result<Self> {
        Ok(Self::new(trial::after(&self.sample, calls, self.scene)?, self.scene))
    }
}

type Test = fn(&Patient) -> Result<Option<Finding>>;

/// The faults of tone and colour. The worst is corrected on the sample before the rest are looked
/// for again, so one cause is never reported, or corrected, twice.
pub fn of_tones(sample: &Sample, scene: &Scene) -> Result<Vec<Finding>> {
    examine(sample, exposure::range, vec![exposure::backlight, clipping::shadows, colour::cast], scene)
}

fn examine(sample: &Sample, too_dull: Test, mut tests: Vec<Test>, scene: &Scene) -> Result<Vec<Finding>> {
    let (mut patient, mut findings) = (Patient::new(sample.clone(), scene), Vec::new());
    if !patient.tones.is_continuous() {
        return Ok(findings);
    }
    // A picture is too bright or too dull, and the fix for one must not be taken for the other.
    tests.push(if clipping::highlights(&patient)?.is_some() { clipping::highlights } else { too_dull });
    loop {
        let mut found = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            found.extend(test(&patient)?.map(|finding| (index, finding)));
        }
        let Some((index, worst)) = found.into_iter().max_by(|a, b| a.1.severity.total_cmp(&b.1.severity))
        else {
            return Ok(findings);
        };
        tests.remove(index);
        patient = patient.after(&worst.calls)?;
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
