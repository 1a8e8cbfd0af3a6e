//! What steps did to the place and the printed size of a picture's pixels, for its metadata to follow.

use crate::codecs::Info;
use crate::codecs::metadata::Mapping;
use crate::host::OpContext;
use crate::ops::{Action, Group, Motion, PrintSize, crop_window};
use crate::pixels::Shape;
use crate::step::StepSpec;

/// From the upright source to the `result` of `steps`. None if they do more than turn, crop and scale,
/// or if they redact: a tag must not name a face that was hidden.
pub fn mapping(steps: &[StepSpec], source: &Info, result: Shape, context: &OpContext) -> Option<Mapping> {
    let mut shape = Shape::rgb8(source.width, source.height);
    let mut mapping = Mapping::IDENTITY;
    for call in steps.iter().flat_map(|step| &step.calls) {
        let op = call.operation().ok().filter(|op| !op.solid && op.group != Group::Raw)?;
        if op.motion == Motion::Still {
            continue;
        }
        let window = match call.action().ok()? {
            Action::Nothing => continue,
            Action::Turn(turn) => {
                mapping = mapping.then(Mapping::turning(turn));
                shape = turn.shape(shape);
                continue;
            }
            Action::Scale(scaling) => {
                let scaling = scaling(shape, &context.quiet()).ok()?;
                shape = shape.sized(scaling.width, scaling.height);
                scaling.crop.unwrap_or(shape.bounds())
            }
            _ => crop_window(call, shape)?,
        };
        mapping = mapping.then(Mapping::cropping(window, shape));
        shape = shape.sized(window.width, window.height);
    }
    (shape.bounds() == result.bounds()).then_some(mapping)
}

/// The resolution at which the steps sized the picture for paper, unless they scaled it again.
pub fn print_resolution(steps: &[StepSpec]) -> Option<f64> {
    let mut calls = steps.iter().flat_map(|step| &step.calls).rev();
    let last =
        calls.find(|call| PrintSize::of(call).is_some() || matches!(call.action(), Ok(Action::Scale(_))))?;
    PrintSize::of(last).map(|size| size.dpi())
}
