//! Judges many pictures at once: the faults and sharpness of each, and which are duplicates.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::inputs::{inspect, without_most_missing};
use crate::analysis::duplicates::{self, Fingerprint};
use crate::analysis::focus;
use crate::base::error::{Result, caught};
use crate::base::notice::Notice;
use crate::batch::{DEFAULT_MEMORY, pool};
use crate::host::{Host, MemoryStore, OpContext};
use crate::ops::{self, Finding, FindingCode};
use crate::pixels::{Picture, Plane, Sample, Shape, gather, resample};
use crate::session::Workspace;

/// What judging a picture may need for each of its pixels, in bytes.
const BYTES_A_PIXEL: u64 = 8;
/// Two like pictures are as good as each other until one is this many times as blurred, or has this many
/// fewer bits of tonal range.
const ALIKE_BLUR: f32 = 1.15;
const ALIKE_RANGE: f32 = 0.25;
/// The long side of the copy that is compared with other pictures.
const THUMBNAIL: u32 = 192;

pub struct Judged {
    pub findings: Vec<Finding>,
    /// What may be a fault, and may be meant.
    pub doubts: Vec<Notice>,
    /// About 100 for a crisp photo, and 0 for one with no edges to judge.
    pub sharpness: f32,
    /// The width of its sharpest edges as a share of its long side, so that a smaller copy has more.
    blur: f32,
    tonal_range: f32,
    shape: Shape,
    /// A JPEG's quality; a file of another format counts as the best.
    quality: u8,
    bytes: usize,
    fingerprint: Fingerprint,
}

pub struct Culled {
    /// For each input, in order.
    pub results: Vec<Result<Judged>>,
    /// Indices of like pictures, the best of each group first.
    pub duplicates: Vec<Vec<usize>>,
}

impl Culled {
    /// The indices of the pictures that are sharp and well exposed, and have no better duplicate.
    pub fn keepers(&self) -> Vec<usize> {
        let outdone: HashSet<usize> = self.duplicates.iter().flat_map(|group| &group[1..]).copied().collect();
        let spoils = |finding: &Finding| {
            matches!(finding.code, FindingCode::Blurry | FindingCode::Underexposed | FindingCode::Overexposed)
        };
        let is_sound = |index: usize| {
            self.results[index].as_ref().is_ok_and(|judged| !judged.findings.iter().any(spoils))
        };
        (0..self.results.len()).filter(|&index| is_sound(index) && !outdone.contains(&index)).collect()
    }
}

/// A file that cannot be read is a failed result, and does not stop the rest.
pub fn cull(workspace: &Workspace, paths: &[PathBuf]) -> Result<Culled> {
    let monitor = workspace.monitor();
    let results = pool::run(
        &without_most_missing(workspace, paths),
        None,
        DEFAULT_MEMORY,
        &monitor,
        |path, memory| caught(|| judge(workspace, path.clone()?, memory)),
    )?;
    monitor.check()?;
    let judged: Vec<(usize, &Judged)> = results
        .iter()
        .enumerate()
        .filter_map(|(index, result)| Some((index, result.as_ref().ok()?)))
        .collect();
    let prints: Vec<&Fingerprint> = judged.iter().map(|(_, judged)| &judged.fingerprint).collect();
    let ranked = |group: Vec<usize>| best_first(group.into_iter().map(|member| judged[member]).collect());
    let duplicates = duplicates::groups(&prints).into_iter().map(ranked).collect();
    Ok(Culled { results, duplicates })
}

fn judge(workspace: &Workspace, path: &Path, memory: &pool::Memory) -> Result<Judged> {
    let options = workspace.read_options();
    let (input, info) = inspect(workspace, path, &options)?;
    let _claim = memory.claim(u64::from(info.width) * u64::from(info.height) * BYTES_A_PIXEL);
    let picture = gather(&input.decode(&options)?.pixels).map_err(|error| error.within(input.describe()))?;
    let store = MemoryStore::default();
    let context = OpContext::new(info.space.clone(), workspace, &store);
    let findings = ops::diagnose(&picture, &context)?;
    let softness = focus::measure(picture.as_ref())?;
    let shape = picture.shape();
    let mut thumbnail = resample::shrink_to(picture.as_ref(), THUMBNAIL)?;
    info.space.convert_to_srgb(&mut thumbnail);
    Ok(Judged {
        findings,
        doubts: context.take_notices(),
        sharpness: softness.map_or(0.0, |softness| 40.0 / softness.on_screen),
        blur: softness.map_or(1.0, |softness| softness.pixels / shape.long_side() as f32),
        shape,
        quality: info.jpeg_quality.unwrap_or(u8::MAX),
        bytes: input.bytes.len(),
        fingerprint: Fingerprint::of(&thumbnail)?,
        tonal_range: tonal_range(&thumbnail.flatten([0.5; 3])),
    })
}

/// The entropy of a picture's luma, in bits. A dark frame and a blown one both have less than a good one.
fn tonal_range(picture: &Picture) -> f32 {
    let mut counts = [0.0_f32; 32];
    let luma = Plane::luma(picture).values;
    luma.iter().for_each(|&value| counts[usize::from(u8::from_unit(value)) / 8] += 1.0);
    let shares = counts.iter().filter(|&&count| count > 0.0).map(|count| count / luma.len() as f32);
    shares.map(|share| -share * share.log2()).sum()
}

/// By sharpness and tonal range together. Among equals, the largest and least compressed come first.
fn best_first(mut group: Vec<(usize, &Judged)>) -> Vec<usize> {
    let least_blur = group.iter().map(|(_, judged)| judged.blur).fold(f32::MAX, f32::min);
    let widest_range = group.iter().map(|(_, judged)| judged.tonal_range).fold(0.0, f32::max);
    group.sort_by_key(|(_, judged)| {
        let blur_marks = (judged.blur / least_blur).log(ALIKE_BLUR) as u32;
        let range_marks = ((widest_range - judged.tonal_range) / ALIKE_RANGE) as u32;
        (blur_marks + range_marks, Reverse((judged.shape.pixels(), judged.quality, judged.bytes)))
    });
    group.into_iter().map(|(index, _)| index).collect()
}
