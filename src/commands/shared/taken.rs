//! What the regions of an edit took: their parts, and a preview that outlines them.

use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::destination;
use super::report::Bounds;
use super::state;
use crate::analysis::stats::Stats;
use crate::analysis::views;
use crate::base::error::Result;
use crate::base::shown_path::ShownPath;
use crate::base::{disk, limits, values};
use crate::codecs::read;
use crate::ops::Motion;
use crate::pixels::gather;
use crate::region::locate::{Outlined, draw_outlines};
use crate::region::{Region, Selection};
use crate::session::{RegionOutcome, Session};

/// The parts that JSON lists, and those that the text does.
const MAX_LISTED: usize = 100;
const MAX_NAMED: usize = 4;

/// Where a region lies.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Extent {
    #[serde(flatten)]
    bounds: Bounds,
    /// Absent where they are too many to number.
    #[serde(skip_serializing_if = "Option::is_none")]
    part_count: Option<usize>,
    /// The first hundred.
    parts: Vec<NumberedBox>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct NumberedBox {
    number: usize,
    #[serde(flatten)]
    bounds: Bounds,
}

impl Extent {
    pub fn of(selection: &Selection) -> Self {
        let parts = selection.parts().ok();
        let listed = parts.into_iter().flatten().zip(1..=MAX_LISTED);
        Self {
            bounds: selection.bounds.into(),
            part_count: parts.map(<[_]>::len),
            parts: listed.map(|(part, number)| NumberedBox { number, bounds: part.bounds.into() }).collect(),
        }
    }

    /// Such as `Region 30x9+0+0: 2 parts (9x9+0+0, 5x5+25+0)`.
    pub fn describe(&self) -> String {
        let boxes: Vec<&str> =
            self.parts.iter().take(MAX_NAMED).map(|part| part.bounds.typed.as_str()).collect();
        let parts = match self.part_count {
            Some(1) => "1 part".into(),
            Some(count) if count <= MAX_NAMED => format!("{count} parts ({})", boxes.join(", ")),
            Some(count) => format!("{count} parts ({}, …)", boxes[..2].join(", ")),
            None => format!("over {}", values::count(limits::PARTS, "part")),
        };
        format!("Region {}: {parts}", self.bounds.typed)
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct TakenRegion {
    step: u32,
    #[serde(flatten)]
    extent: Extent,
    stats: Stats,
    before: Stats,
    /// The preview with the parts outlined. Absent where a later step has moved the pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<ShownPath>,
}

/// The regions of the steps that a command made.
#[derive(Default, Serialize, JsonSchema)]
pub struct Taken {
    /// Of the last step that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<TakenRegion>,
    /// Those of the steps before that one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_regions: Vec<TakenRegion>,
    /// The outlined preview and its colour, if a region was searched for and so may be wrong.
    #[serde(skip)]
    outlined: Option<(PathBuf, &'static str)>,
}

impl Taken {
    pub fn of(session: &Session, outcomes: &[RegionOutcome]) -> Self {
        let steps = session.steps();
        let from = |outcome: &RegionOutcome| {
            let number = outcome.step;
            steps.iter().skip_while(move |step| step.number != number)
        };
        let is_in_place = |outcome: &&RegionOutcome| {
            from(outcome).skip(1).all(|step| step.resolved.moving(Motion::Moves).next().is_none())
        };
        let region_of =
            |outcome: &RegionOutcome| from(outcome).next().and_then(|step| step.typed.region.as_ref());
        let is_searched = |outcome: &&RegionOutcome| region_of(outcome).is_some_and(Region::is_searched);
        let in_place: Vec<&RegionOutcome> = outcomes.iter().filter(is_in_place).collect();
        // After --pick or --skip the parts are numbered afresh, which would mislead whoever revises the step.
        let is_numbered =
            matches!(in_place[..], [only] if region_of(only).is_some_and(|region| !region.chooses_parts()));
        // The edit is made by now, so a preview that cannot be written does not fail it.
        let outlined =
            (!in_place.is_empty()).then(|| outline(session, &in_place, is_numbered).ok()).flatten();
        let describe = |outcome: &RegionOutcome| TakenRegion {
            step: outcome.step,
            extent: Extent::of(&outcome.selection),
            stats: outcome.after,
            before: outcome.before,
            preview: outlined.as_ref().filter(|_| is_in_place(&outcome)).map(|(path, _)| path.clone().into()),
        };
        let mut regions: Vec<TakenRegion> = outcomes.iter().map(describe).collect();
        Self {
            region: regions.pop(),
            earlier_regions: regions,
            outlined: outlined.filter(|_| in_place.iter().any(is_searched)),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let lines = match (&self.region, &self.earlier_regions[..]) {
            // The boxes and the path of their outlines leave no room for more.
            (Some(TakenRegion { extent, .. }), []) if self.outlined.is_some() && extent.parts.len() > 1 => {
                vec![extent.describe()]
            }
            (Some(TakenRegion { extent, stats, before, .. }), []) => {
                vec![format!(
                    "{}; {}",
                    extent.describe(),
                    state::stats_lines(stats, Some(before))[1..4].join(", ")
                )]
            }
            (last, earlier) => {
                let line =
                    |region: &TakenRegion| format!("Step {}, {}", region.step, region.extent.describe());
                let all: Vec<&TakenRegion> = earlier.iter().chain(last).collect();
                all[all.len().saturating_sub(MAX_NAMED)..].iter().copied().map(line).collect()
            }
        };
        let outlined =
            self.outlined.iter().map(|(path, colour)| format!("Outlined in {colour}: {}", path.display()));
        lines.into_iter().chain(outlined).collect()
    }

    /// The picture to show in place of the plain preview, if there is one.
    pub fn picture(&self) -> Option<PathBuf> {
        self.outlined.as_ref().map(|(path, _)| path.clone())
    }
}

/// Drawing on the preview costs a few milliseconds, where reducing the picture again would cost as much as the edit.
fn outline(
    session: &Session,
    outcomes: &[&RegionOutcome],
    is_numbered: bool,
) -> Result<(PathBuf, &'static str)> {
    let bytes = Arc::new(disk::read(&session.preview_path(), limits::FILE_BYTES)?);
    let mut view = Arc::unwrap_or_clone(gather(&read::decode(&bytes, &read::Options::default())?.pixels)?);
    let has_numbers =
        |outcome: &RegionOutcome| is_numbered && outcome.selection.parts().is_ok_and(|parts| parts.len() > 1);
    let outlined: Vec<Outlined> = outcomes
        .iter()
        .map(|outcome| Outlined {
            selection: &outcome.selection,
            prefix: has_numbers(outcome).then(String::new),
        })
        .collect();
    let colour = draw_outlines(&mut view, &outlined);
    Ok((destination::write_for_session(session, "region", &views::jpeg(&view)?, "jpg")?, colour))
}
