//! Too little light, too little contrast, and a subject that the light is behind.
//!
//! Darkness alone is no fault: a night scene is dark, but something in it is bright. What gives
//! these faults away is a part of the range that nothing in the picture uses.

use super::{Finding, FindingCode, Measurements, levels, percent};
use crate::analysis::sample::{Sample, Spot};
use crate::analysis::tones::{Histogram, Span};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::Call;
use crate::ops::auto::trial;

/// A picture whose brightest tones are below this has three quarters of a stop to spare.
const DIM_WHITE: f32 = 0.78;
/// Stars and far lamps are single pixels, but compression seldom lifts any to this from a dim white.
const BRIGHT_POINTS: f32 = 0.845;
/// The natural logarithm of the odds for too little light, below which a dim picture was meant so.
const MIN_ODDS: f32 = 0.3;
/// No scene is meant to have its brightest tones below this.
const MURKY_WHITE: f32 = 0.45;
/// More lifts than this would show little but noise.
const MAX_LIFTS: usize = 2;

pub fn range(measurements: &Measurements) -> Result<Option<Finding>> {
    let span = Span::of(&measurements.sample);
    let reading = &measurements.reading;
    let is_too_dark = reading.under_odds > MIN_ODDS || span.white < MURKY_WHITE;
    Ok(flat(&span, measurements.tones.mean)
        .filter(|_| !reading.is_sunset())
        .or_else(|| underexposed(&span, measurements).filter(|_| is_too_dark)))
}

/// Most parts of a good picture hold no white, so one has to be dark as well.
pub fn clearly_dark(measurements: &Measurements) -> Result<Option<Finding>> {
    Ok(underexposed(&Span::of(&measurements.sample), measurements)
        .filter(|finding| finding.severity >= 1.0 && measurements.tones.luma.median() < 0.3))
}

fn flat(span: &Span, mean: f32) -> Option<Finding> {
    let Span { black, white, floor, peak } = *span;
    // Lost contrast draws both ends towards the middle; lost light lowers the white end alone.
    let balance = mean.min(0.5) / (1.0 - mean.min(0.5));
    if white - black > 0.68 || black < 0.06 || black < 0.6 * balance * (1.0 - white) {
        return None;
    }
    let message = format!(
        "Flat, low contrast: the tones span only {}% to {}% of the range.",
        percent(black),
        percent(white)
    );
    // A stretch of more than six times would show little but noise.
    let margin = ((0.16 - (white - black)) / 2.0).max(0.0);
    let low = (floor.max(black - 0.02) - margin).max(0.0);
    let high = (peak.min(white + 0.03) + margin).min(1.0);
    // Where both ends are about as far in, the one further in is stretched less, which keeps the brightness.
    let imbalance = low - (1.0 - high);
    let slack = 0.7 * imbalance.abs().min(0.2 - imbalance.abs()).max(0.0);
    let fix = if imbalance > 0.0 { levels(low - slack, high) } else { levels(low, high + slack) };
    Some(Finding::new(FindingCode::LowContrast, 2.5 * (1.0 - (white - black)), message, fix))
}

fn underexposed(span: &Span, measurements: &Measurements) -> Option<Finding> {
    let Span { white, peak, .. } = *span;
    let luma = &measurements.tones.luma;
    let light = |level: f32| measurements.context.space.decode_light(1, level).max(1e-4);
    let stops_between = |from: f32, to: f32| (light(to) / light(from)).log2();
    // Paper or a backdrop belongs near white; any other picture is bright enough before then.
    let pale_ground = luma.percentile(60.0) > 0.8 * white;
    let enough = stops_between(luma.median(), if pale_ground { 0.99 } else { 0.7 });
    let stops = stops_between(peak, 1.0).max(stops_between(white, 0.92)).min(enough).min(6.0);
    let lights = measurements.sample.histogram(Spot::strongest).percentile(99.9);
    if white >= DIM_WHITE || lights >= BRIGHT_POINTS || stops < 0.6 {
        return None;
    }
    let shown = rounded(f64::from(stops), 1);
    let message = format!(
        "Underexposed (too dark) by about {shown} stops: the brightest tones reach only {}%.",
        percent(white)
    );
    Some(Finding::new(FindingCode::Underexposed, 0.3 + 0.7 * stops, message, Call::new("exposure", shown)))
}

pub fn backlight(measurements: &Measurements) -> Result<Option<Finding>> {
    let Some((what, zone)) = shaded_zone(&measurements.sample) else { return Ok(None) };
    let level = |sample: &Sample| Histogram::of(sample.part(zone), Spot::luma).median();
    let dark = level(&measurements.sample);
    // Pure black holds nothing to bring out: it is a silhouette, or artwork.
    let is_silhouette = measurements.reading.is_sunset() && (what == Shaded::Subject || dark < 0.16);
    if dark < 0.03 || is_silhouette {
        return Ok(None);
    }
    // A dark foreground may be dusk, so it is lifted less than a subject is.
    let wanted = if what == Shaded::Subject { 0.24 + 0.4 * dark } else { (1.35 * dark).max(0.235) };
    let mut calls = Vec::new();
    let mut reached = dark;
    while calls.len() < MAX_LIFTS && reached < wanted {
        // The lift is in proportion to the amount, so one trial at the full amount finds it.
        calls.push(Call::new("fill-light", 100));
        let full = level(&trial::after(&measurements.sample, &calls, measurements.context)?);
        let share = (wanted - reached) / (full - reached).max(1e-3);
        calls.pop();
        calls.push(Call::new("fill-light", (share.min(1.0) * 20.0).ceil() * 5.0));
        reached = full;
    }
    let what = if what == Shaded::Subject { "subject" } else { "foreground" };
    let message = format!(
        "Backlit: the {what} is underexposed, at {}% brightness against a bright background.",
        percent(dark)
    );
    Ok(Some(Finding { code: FindingCode::Backlit, message, calls, caveat: None, severity: 1.2 - 3.0 * dark }))
}

#[derive(Clone, Copy, PartialEq)]
enum Shaded {
    Subject,
    Foreground,
}

type Zone = fn(f32, f32) -> bool;

/// The middle, if it is dark within bright surroundings, or the ground, if dark under a bright sky.
fn shaded_zone(sample: &Sample) -> Option<(Shaded, Zone)> {
    let middle: Zone = |x, y| (0.33..0.67).contains(&x) && (0.3..0.8).contains(&y);
    let around: Zone = |x, y| y < 0.25 || (y < 0.8 && !(0.2..0.8).contains(&x));
    let ground: Zone = |_, y| y > 0.5;
    let sky: Zone = |_, y| y < 0.33;
    let luma = |zone: Zone| Histogram::of(sample.part(zone), Spot::luma);
    // A deep red or blue has little luma though it is well lit.
    let dark = |zone: Zone| {
        luma(zone).median() < 0.22 && Histogram::of(sample.part(zone), Spot::strongest).median() < 0.33
    };
    // Dark clothes, fur or skin in good light still show some lit tones, and need no bright surroundings.
    let unlit = |zone: Zone, rank: f64, level: f32| dark(zone) && luma(zone).percentile(rank) < level;
    if unlit(middle, 70.0, 0.36) && unlit(middle, 90.0, 0.5) && luma(around).median() > 0.67 {
        Some((Shaded::Subject, middle))
    } else {
        (unlit(ground, 98.0, 0.62) && luma(sky).median() > 0.66).then_some((Shaded::Foreground, ground))
    }
}
