//! Judges many pictures at once: the faults and sharpness of each, and which are duplicates.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::inputs::inspect;
use crate::analysis::duplicates::{self, Fingerprint};
use crate::analysis::focus;
use crate::base::error::{Result, caught};
use crate::batch::{DEFAULT_MEMORY, pool};
use crate::host::{Host, MemoryStore, OpContext};
use crate::ops::{self, Finding, FindingCode};
use crate::pixels::{Shape, Source, gather};
use crate::session::Workspace;

/// What judging a picture may need for each of its pixels, in bytes.
const BYTES_A_PIXEL: u64 = 8;
/// Pictures of a group whose blur differs by less than this factor are as sharp as each other.
const ALIKE_BLUR: f32 = 1.15;
/// The findings that make a frame worse than one without them. Blur is measured, and the rest can be mended.
const EXPOSURE_FAULTS: [FindingCode; 3] =
    [FindingCode::Underexposed, FindingCode::Overexposed, FindingCode::ClippedHighlights];

pub struct Judged {
    pub findings: Vec<Finding>,
    /// About 100 for a crisp photo, and 0 for one with no edges to judge.
    pub sharpness: f32,
    /// The width of its sharpest edges as a share of its long side, so that a smaller copy has more.
    blur: f32,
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

/// A file that cannot be read is a failed result, and does not stop the rest.
pub fn cull(workspace: &Workspace, paths: &[PathBuf]) -> Result<Culled> {
    let monitor = workspace.monitor();
    let results = pool::run(paths, None, DEFAULT_MEMORY, &monitor, |path, memory| {
        caught(|| judge(workspace, path, memory))
    })?;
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
    let findings = ops::diagnose(&picture, &OpContext::new(info.space.clone(), workspace, &store))?;
    let softness = focus::measure(picture.as_ref())?;
    let shape = picture.shape();
    Ok(Judged {
        findings,
        sharpness: softness.map_or(0.0, |softness| 40.0 / softness.on_screen),
        blur: softness.map_or(1.0, |softness| softness.pixels / shape.long_side() as f32),
        shape,
        quality: info.jpeg_quality.unwrap_or(u8::MAX),
        bytes: input.bytes.len(),
        fingerprint: Fingerprint::of(info.space.srgb_source(&(picture as Source)).as_ref())?,
    })
}

/// Well exposed before badly, then the sharpest. Among those as sharp, the largest and least compressed.
fn best_first(mut group: Vec<(usize, &Judged)>) -> Vec<usize> {
    let least_blur = group.iter().map(|(_, judged)| judged.blur).fold(f32::MAX, f32::min);
    group.sort_by_key(|(_, judged)| {
        let is_misexposed = judged.findings.iter().any(|finding| EXPOSURE_FAULTS.contains(&finding.code));
        let blur_class = (judged.blur / least_blur).log(ALIKE_BLUR) as u32;
        (is_misexposed, blur_class, Reverse((judged.shape.pixels(), judged.quality, judged.bytes)))
    });
    group.into_iter().map(|(index, _)| index).collect()
}
