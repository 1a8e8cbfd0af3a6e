//! Turns a step's region into the selection that its operations work through.

use super::spec::StepSpec;
use crate::base::error::Result;
use crate::host::OpContext;
use crate::ops::{Call, Group};
use crate::pixels::Source;
use crate::region::Selection;

/// The feather that hides the oval around a face, as a share of the head's width. The middle of the face
/// still gets the whole change.
const FACE_FEATHER: f64 = 0.3;
/// The narrowest head's feather serves for heads up to this many times as wide.
const LIKE_SIZES: f64 = 1.5;

impl StepSpec {
    /// What the step's region selects in `picture`; none if it has no region. The step records what a replay
    /// needs to select the same again, and `context` is told of the selection.
    pub fn select(&mut self, picture: &Source, context: &mut OpContext) -> Result<Option<Selection>> {
        let Some(region) = &self.region else { return Ok(None) };
        let wants_strokes = |call: &Call| call.operation().is_ok_and(|op| op.wants_strokes);
        context.wants_strokes = !self.calls.is_empty() && self.calls.iter().all(wants_strokes);
        // A stored step has its feather already, or was made with none.
        let needs_feather = self.stored_region.is_empty() && self.feathers_faces();
        // A service redraws all that it is sent, and is promised to leave the rest exactly as it is.
        let selection = if self.paid_calls().next().is_some() {
            region.select_confined(&mut self.stored_region, picture, context)?
        } else {
            region.select(&mut self.stored_region, picture, context)?
        };
        let selection = selection.ok_or_else(Selection::empty)?;
        if needs_feather {
            let widths = selection.things().iter().map(|head| f64::from(head.bounds.width));
            let narrowest = widths.clone().reduce(f64::min);
            self.feathers_each =
                narrowest.is_some_and(|least| widths.clone().any(|width| width > LIKE_SIZES * least));
            self.feather =
                narrowest.filter(|_| !self.feathers_each).map(|width| (width * FACE_FEATHER).ceil());
        }
        let selection = if self.calls.iter().any(|call| call.operation().is_ok_and(|op| op.solid)) {
            selection.solid()
        } else if self.feathers_each {
            selection.each_feathered(FACE_FEATHER).ok_or_else(Selection::empty)?
        } else {
            selection.feathered(self.feather.unwrap_or(0.0)).ok_or_else(Selection::empty)?
        };
        context.region = Some(selection.mask.clone());
        context.hard = region.is_hard();
        context.things = selection.things().iter().map(|thing| thing.bounds).collect();
        Ok(Some(selection))
    }

    /// Whether it changes only the tone of faces and names no feather, so that one is chosen for it.
    pub(super) fn feathers_faces(&self) -> bool {
        let is_tonal = |call: &Call| {
            call.operation().is_ok_and(|op| {
                matches!(op.group, Group::Basic | Group::Advanced)
                    || ["clarity", "denoise", "dehaze"].contains(&op.name)
            })
        };
        self.feather.is_none()
            && self.region.as_ref().is_some_and(|region| region.is_faces())
            && !self.calls.is_empty()
            && self.calls.iter().all(is_tonal)
    }
}
