//! Steps on every frame of an animation, and operations that measure all frames rather than the first.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;

use super::Canvas;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::read;
use crate::host::OpContext;
use crate::ops::{Action, Call, Group};
use crate::pixels::{Area, Picture, Rect, Source, gather};
use crate::step::StepSpec;

/// Tones and content are judged on this many frames, evenly spaced, or fewer if they are large.
const SAMPLE_FRAMES: usize = 8;
const SAMPLE_PIXELS: usize = 16_000_000;

/// Resolved steps, to be replayed on one frame after another from the first.
pub struct FrameReplay<'a> {
    steps: &'a [StepSpec],
    context: OpContext<'a>,
    began_opaque: OnceCell<bool>,
}

impl<'a> FrameReplay<'a> {
    pub fn new(steps: &'a [StepSpec], context: &OpContext<'a>) -> Self {
        Self { steps, context: context.quiet(), began_opaque: OnceCell::new() }
    }

    pub fn edit(&self, frame: Picture) -> Result<Source> {
        // The steps met an opaque first frame without alpha, and some fill new areas according to that.
        let opaque = frame.is_opaque();
        let alpha = !(*self.began_opaque.get_or_init(|| opaque) && opaque);
        let is_16_bit = frame.shape().is_16_bit;
        let mut canvas = Canvas::new(frame.convert(alpha, is_16_bit).into_source());
        self.steps.iter().try_for_each(|step| canvas.replay_on_frame(step, &self.context))?;
        Ok(canvas.picture())
    }
}

/// What an operation looks at to choose its values.
#[derive(Clone, Copy)]
enum Measure {
    /// The box around the content, which must hold that of every frame.
    Bounds,
    /// Where the content lies, or how it leans, which the average of the frames shows.
    Layout,
    /// The tones and colours, which a sheet of the frames has.
    Tones,
}

impl Measure {
    fn of(call: &Call) -> Option<Self> {
        let Ok(Action::Resolve(_)) = call.action() else { return None };
        match call.operation().ok()?.group {
            Group::Geometry if call.op == "trim" => Some(Self::Bounds),
            Group::Geometry => Some(Self::Layout),
            Group::Basic | Group::Advanced => Some(Self::Tones),
            _ => None,
        }
    }
}

/// `specs`, with the values that suit all frames in place of each operation that measures the picture.
/// `earlier` are the resolved steps before them. `source` gives the file, unless one frame of it was opened.
pub fn fitted_to_frames(
    specs: &[StepSpec],
    earlier: &[StepSpec],
    source: impl FnOnce() -> Result<Option<read::Bytes>>,
    context: &OpContext,
) -> Result<Vec<StepSpec>> {
    let is_replayable = !earlier.iter().chain(specs).any(StepSpec::is_tied_to_picture);
    let file = (is_replayable && specs.iter().any(measures)).then(source).transpose()?.flatten();
    let Some(file) = file else { return Ok(specs.to_vec()) };
    let info = read::inspect(&file, &context.read_options())?;
    let start = || read::animation(&file, &context.read_options());
    let frames = Frames { start: &start, count: info.frames as usize, context };
    let mut steps = earlier.to_vec();
    for spec in specs {
        steps.push(if info.animated && measures(spec) {
            frames.fit(spec, steps.clone())?
        } else {
            spec.clone()
        });
    }
    Ok(steps.split_off(earlier.len()))
}

/// The same for the `count` frames that `start` gives.
pub fn fitted_to_animation(
    specs: &[StepSpec],
    count: usize,
    start: &dyn Fn() -> Result<read::Animation>,
    context: &OpContext,
) -> Result<Vec<StepSpec>> {
    let frames = Frames { start, count, context };
    let mut steps = Vec::new();
    for spec in specs {
        steps.push(if measures(spec) { frames.fit(spec, steps.clone())? } else { spec.clone() });
    }
    Ok(steps)
}

fn measures(spec: &StepSpec) -> bool {
    spec.region.is_none() && spec.calls.iter().any(|call| Measure::of(call).is_some())
}

struct Frames<'a> {
    start: &'a dyn Fn() -> Result<read::Animation>,
    count: usize,
    context: &'a OpContext<'a>,
}

impl Frames<'_> {
    fn fit(&self, spec: &StepSpec, mut steps: Vec<StepSpec>) -> Result<StepSpec> {
        let mut pending = VecDeque::from(spec.calls.clone());
        let mut calls = Vec::new();
        while let Some(call) = pending.pop_front() {
            if let Some(chosen) = self.resolve(&call, &steps)? {
                chosen.into_iter().rev().for_each(|call| pending.push_front(call));
            } else {
                steps.push(StepSpec::of(vec![call.clone()]));
                calls.push(call);
            }
        }
        let fitted = StepSpec::of(calls);
        if !fitted.calls.is_empty() && fitted.words() != StepSpec::of(spec.calls.clone()).words() {
            let message = format!("Resolved, for all {} frames, to: {fitted}", self.count);
            self.context.notify(Notice::note(NoticeCode::Resolved, message));
        }
        Ok(StepSpec { calls: fitted.calls, ..spec.clone() })
    }

    /// What `call` comes to after `steps`; none if the first frame alone is to decide.
    fn resolve(&self, call: &Call, steps: &[StepSpec]) -> Result<Option<Vec<Call>>> {
        let (Some(measure), Action::Resolve(resolve)) = (Measure::of(call), call.action()?) else {
            return Ok(None);
        };
        let replay = FrameReplay::new(steps, self.context);
        match measure {
            Measure::Bounds => self.common_crop(&replay, |frame| resolve(frame, &self.context.quiet())),
            // A face that moves is lost in the average.
            Measure::Layout => Ok(resolve(&average(&self.sample(&replay)?), self.context).ok()),
            Measure::Tones => resolve(&sheet(&self.sample(&replay)?), self.context).map(Some),
        }
    }

    fn decoded(&self) -> Result<impl Iterator<Item = Result<Picture>>> {
        Ok((self.start)()?.frames.map(|frame| Ok(frame?.picture)))
    }

    /// The smallest crop that holds the one that `crop_of` gives for each frame. A blank frame gives none.
    fn common_crop(
        &self,
        replay: &FrameReplay,
        crop_of: impl Fn(&Source) -> Result<Vec<Call>>,
    ) -> Result<Option<Vec<Call>>> {
        let mut union: Option<Rect> = None;
        for frame in self.decoded()? {
            let frame = replay.edit(frame?)?;
            let own =
                crop_of(&frame)?.first().and_then(|crop| Area::parse(crop.text())?.inside(frame.shape()));
            union = union.into_iter().chain(own).reduce(Rect::union);
            if union == Some(frame.shape().bounds()) {
                let message = "No edge is plain in every frame; a higher tolerance may find a border.";
                self.context.notify(Notice::note(NoticeCode::NothingToTrim, message));
                break;
            }
        }
        Ok(union.map(|rect| vec![Call::new("crop", rect)]))
    }

    /// Edited frames from all through the animation, in one layout. Never empty.
    fn sample(&self, replay: &FrameReplay) -> Result<Vec<Picture>> {
        let mut sample: Vec<Picture> = Vec::new();
        let mut stride = 1;
        for (index, frame) in self.decoded()?.enumerate() {
            let frame = frame?;
            if index % stride == 0 {
                let edited = Arc::unwrap_or_clone(gather(&replay.edit(frame)?)?);
                stride =
                    self.count.div_ceil((SAMPLE_PIXELS / edited.shape().pixels()).clamp(2, SAMPLE_FRAMES));
                sample.push(edited);
            }
        }
        let shape = sample[0].shape();
        let alpha = sample.iter().any(|frame| frame.shape().alpha);
        let alike = sample.into_iter().filter(|frame| frame.shape().bounds() == shape.bounds());
        Ok(alike.map(|frame| frame.convert(alpha, shape.is_16_bit)).collect())
    }
}

fn average(frames: &[Picture]) -> Source {
    let mean = |x, y| {
        let add =
            |sum: [f32; 4], pixel: [f32; 4]| std::array::from_fn(|channel| sum[channel] + pixel[channel]);
        frames.iter().map(|frame| frame.get(x, y)).fold([0.0; 4], add).map(|sum| sum / frames.len() as f32)
    };
    Picture::from_fn(frames[0].shape(), mean).into_source()
}

/// The frames one below another.
fn sheet(frames: &[Picture]) -> Source {
    let shape = frames[0].shape();
    let mut sheet = Picture::new(shape.sized(shape.width, shape.height * frames.len() as u32));
    for (frame, index) in frames.iter().zip(0..) {
        sheet.paste(frame, 0, index * shape.height);
    }
    sheet.into_source()
}
