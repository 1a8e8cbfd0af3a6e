//! The parts of a selection: each thing that was found, or else each connected area.

use std::fmt;

use super::runs::{self, Connectivity, Forest, Run};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::pixels::{Mask, Rect};

/// Weights below this are hardly seen, and lie outside a part's outline.
pub(super) const FAINT: u8 = Mask::HALF / 2;

/// How much each of its pixels is selected is in the selection's mask.
#[derive(Clone, Debug)]
pub struct Part {
    pub bounds: Rect,
    /// In reading order.
    pub runs: Vec<Run>,
    /// What was read there. It is never stored, so a replay has none.
    pub text: Option<String>,
}

impl Part {
    /// None if there are no `runs`.
    pub(super) fn new(runs: Vec<Run>, text: Option<String>) -> Option<Self> {
        let boxes = runs.iter().map(|run| Rect::between(run.left, run.y, run.right, run.y + 1));
        Some(Self { bounds: boxes.reduce(Rect::union)?, runs, text })
    }

    /// The part that `patch` selects.
    pub(super) fn of(patch: &Patch, text: Option<String>) -> Option<Self> {
        let Patch { bounds, mask } = patch;
        let row = |y| runs::in_row(mask.row(y - bounds.y), bounds.x, y, |&weight| weight > 0);
        Self::new(bounds.rows().flat_map(row).collect(), text)
    }

    /// What `mask` still selects of this part.
    pub(super) fn within(self, mask: &Mask) -> Option<Self> {
        let selected = |&run: &Run| runs::in_row(run.of(mask), run.left, run.y, |&weight| weight > 0);
        Self::new(self.runs.iter().flat_map(selected).collect(), self.text)
    }

    /// This part of `mask` alone, within `bounds`, which must hold it.
    pub fn patch(&self, mask: &Mask, bounds: Rect) -> Patch {
        let mut own = Mask::empty(bounds.width, bounds.height);
        for &run in &self.runs {
            let moved = Run { y: run.y - bounds.y, left: run.left - bounds.x, right: run.right - bounds.x };
            moved.of_mut(&mut own).copy_from_slice(run.of(mask));
        }
        Patch { bounds, mask: own }
    }

    /// Whether any of its pixels has at least this weight in `mask`.
    pub fn reaches(&self, weight: u8, mask: &Mask) -> bool {
        self.runs.iter().flat_map(|run| run.of(mask)).any(|&own| own >= weight)
    }

    /// Its size in pixels, where one that `mask` half selects counts as half.
    pub fn area(&self, mask: &Mask) -> u64 {
        let weights = self.runs.iter().flat_map(|run| run.of(mask));
        ((weights.map(|&weight| u64::from(weight)).sum::<u64>() + 127) / 255).max(1)
    }
}

/// A mask that covers only `bounds` of the picture.
pub struct Patch {
    pub bounds: Rect,
    pub mask: Mask,
}

impl Patch {
    /// Adds it to the mask of the whole picture.
    pub fn add_to(&self, whole: &mut Mask) {
        for y in self.bounds.rows() {
            let row = &mut whole.row_mut(y)[self.bounds.x as usize..];
            for (weight, &added) in row.iter_mut().zip(self.mask.row(y - self.bounds.y)) {
                *weight = added.max(*weight);
            }
        }
    }
}

/// Puts parts in the order of their numbers: by top edge, then by left edge.
pub(super) fn sort(parts: &mut [Part]) {
    parts.sort_by_key(|part| (part.bounds.y, part.bounds.x));
}

/// Each area of `mask` whose pixels touch by a side or a corner, in the order of their numbers.
pub fn connected_parts(mask: &Mask) -> Result<Vec<Part>> {
    let runs = runs::in_mask(mask, |&weight| weight > 0);
    let roots = Forest::connected(&runs, Connectivity::Eight).roots();
    group(runs.len(), runs.into_iter().zip(roots))
}

/// The connected areas that get a number. Beside plainer ones, an area too faint to see gets none.
pub(super) fn numbered_areas(mask: &Mask) -> Result<Vec<Part>> {
    let mut parts = connected_parts(mask)?;
    if parts.iter().any(|part| part.reaches(FAINT, mask)) {
        parts.retain(|part| part.reaches(FAINT, mask));
    }
    Ok(parts)
}

/// One part for each label, which is below `labels`.
pub(super) fn group(labels: usize, runs: impl Iterator<Item = (Run, usize)>) -> Result<Vec<Part>> {
    let mut places = vec![u32::MAX; labels];
    let mut groups: Vec<Vec<Run>> = Vec::new();
    for (run, label) in runs {
        if places[label] == u32::MAX {
            if groups.len() == limits::PARTS {
                return Err(Error::limit(format!("The region has more than {} parts.", limits::PARTS))
                    .hint("Narrow it with --and WxH+X+Y, or drop its specks with --shrink 1."));
            }
            places[label] = groups.len() as u32;
            groups.push(Vec::new());
        }
        groups[places[label] as usize].push(run);
    }
    let mut parts: Vec<Part> = groups.into_iter().filter_map(|runs| Part::new(runs, None)).collect();
    sort(&mut parts);
    Ok(parts)
}

/// A number of parts, as a message says it.
pub struct Count(pub usize);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, if self.0 == 1 { "part" } else { "parts" })
    }
}
