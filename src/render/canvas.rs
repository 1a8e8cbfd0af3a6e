//! A picture part-way through a list of steps. Sessions, `apply` and `batch` all draw on this one
//! path, which is why they give the same pixels.

use std::sync::Arc;

use super::blend::blend;
use super::run::{RunLength, fuse};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::{Action, Call, Scaling, Tone};
use crate::pixels::{Mask, Rect, Shape, Source, crop, gather, resample};
use crate::step::StepSpec;

/// Streams are chained at most this deep, which bounds the stack and the open strips.
const MAX_STAGES: u32 = 16;

#[derive(Clone)]
pub struct Canvas {
    /// The picture where the open colour run began; the picture itself if no run is open.
    base: Source,
    tones: Vec<Tone>,
    length: RunLength,
    /// The run's result, once something has asked for it or a frame holds it.
    shown: Option<Source>,
    stages: u32,
    /// The size that `base` stands for, when it was decoded smaller for the resize that follows.
    nominal: Option<Shape>,
}

/// A step's region on the picture before it.
#[derive(Clone)]
pub struct Selection {
    pub mask: Arc<Mask>,
    pub bounds: Rect,
}

pub struct Performed {
    /// What to store and replay. It has no calls if every value was neutral.
    pub resolved: StepSpec,
    /// The same with the calls that had nothing to do on this picture, but might on another.
    pub complete: StepSpec,
    pub selection: Option<Selection>,
}

impl Performed {
    fn new(options: StepSpec, calls: Vec<(Call, bool)>, selection: Option<Selection>) -> Self {
        let effective = calls.iter().filter(|(_, changed)| *changed).map(|(call, _)| call.clone()).collect();
        let complete =
            StepSpec { calls: calls.into_iter().map(|(call, _)| call).collect(), ..options.clone() };
        Self { resolved: StepSpec { calls: effective, ..options }, complete, selection }
    }
}

impl Canvas {
    pub fn new(picture: Source) -> Self {
        Self {
            base: picture,
            tones: Vec::new(),
            length: RunLength::default(),
            shown: None,
            stages: 0,
            nominal: None,
        }
    }

    /// A picture of size `full` that was decoded smaller, for steps that begin by shrinking it.
    pub fn reduced(picture: Source, full: Shape) -> Self {
        Self { nominal: Some(full), ..Self::new(picture) }
    }

    /// The picture now. Little or nothing is computed until its rows are read.
    pub fn picture(&mut self) -> Source {
        if self.tones.is_empty() {
            return self.base.clone();
        }
        self.shown.get_or_insert_with(|| fuse(&self.base, &self.tones)).clone()
    }

    /// The picture where the open colour run began.
    pub fn base(&self) -> &Source {
        &self.base
    }

    /// Swaps in a stored copy of [`Self::base`].
    pub fn set_base(&mut self, stored: Source) {
        (self.base, self.shown, self.stages) = (stored, None, 0);
    }

    /// Swaps in a stored copy of [`Self::picture`].
    pub fn set_picture(&mut self, stored: Source) {
        if self.tones.is_empty() { self.set_base(stored) } else { self.shown = Some(stored) }
    }

    /// Performs one step, as typed or as resolved earlier.
    pub fn perform(&mut self, spec: &StepSpec, context: &OpContext) -> Result<Performed> {
        let mut context = context.clone();
        context.ai = spec.ai.clone();
        let mut options = spec.clone();
        let mut calls = Vec::new();
        if spec.strength == Some(0.0) {
            return Ok(Performed::new(options, calls, None));
        }
        if !spec.is_blended() {
            self.run(&spec.calls, &context, &mut calls)?;
            return Ok(Performed::new(options, calls, None));
        }
        let before = self.settled()?;
        let solid = spec.calls.iter().any(|call| call.operation().is_ok_and(|op| op.solid));
        let selection = Selection::of(&mut options, solid, &before, &context)?;
        context.region = selection.as_ref().map(|selection| selection.mask.clone());
        let mut inner = Self::new(before.clone());
        inner.run(&spec.calls, &context, &mut calls)?;
        if calls.iter().any(|(_, changed)| *changed) {
            let strength = spec.strength.unwrap_or(100.0) as f32 / 100.0;
            // The blend reads what lies under it twice, so a chain of blends would double each time.
            self.stages = MAX_STAGES;
            self.replace(blend(before, inner.picture(), selection.clone(), strength)?);
        }
        Ok(Performed::new(options, calls, selection))
    }

    /// [`Self::perform`] for a later frame of an animation, which may lack what the step's region selects.
    pub fn replay_on_frame(&mut self, spec: &StepSpec, context: &OpContext) -> Result<()> {
        match self.perform(spec, context) {
            Err(error) if error == Selection::empty() => Ok(()),
            result => result.map(drop),
        }
    }

    /// Applies `calls` and adds each, once resolved, to `done`, with whether it did anything.
    fn run(&mut self, calls: &[Call], context: &OpContext, done: &mut Vec<(Call, bool)>) -> Result<()> {
        for call in calls {
            let changed = match call.action()? {
                Action::Nothing => continue,
                Action::Affine(map) => self.colour(vec![Tone::Affine(map)], true)?,
                Action::Colour(tones) => self.colour(tones(context)?, false)?,
                Action::Turn(turn) => self.filter(|picture| turn.apply(picture.clone()))?,
                Action::Filter(filter) => self.filter(|picture| filter(picture, context))?,
                Action::Scale(scaling) => {
                    let nominal = self.nominal.take();
                    let shape = nominal.unwrap_or(self.base.shape());
                    let scaling = scaling(shape, context)?;
                    warn_of_enlarging(call, shape, scaling, context);
                    self.filter(|picture| scale(picture, scaling, context))? || nominal.is_some()
                }
                Action::Resolve(resolve) => {
                    let chosen = resolve(&self.settled()?, context)?;
                    self.run(&chosen, context, done)?;
                    continue;
                }
            };
            done.push((call.clone(), changed));
        }
        Ok(())
    }

    fn colour(&mut self, tones: Vec<Tone>, affine: bool) -> Result<bool> {
        if tones.is_empty() {
            return Ok(false);
        }
        let (length, cut) = self.length.extended(affine);
        if cut {
            let picture = self.settled()?;
            self.replace(picture);
        }
        self.length = length;
        self.tones.extend(tones);
        self.shown = None;
        Ok(true)
    }

    fn filter(&mut self, filter: impl FnOnce(&Source) -> Result<Source>) -> Result<bool> {
        let before = self.settled()?;
        let after = filter(&before)?;
        let changed = !Arc::ptr_eq(&before, &after);
        if changed {
            self.replace(after);
        }
        Ok(changed)
    }

    /// The picture now, in memory if reading it again and again would be dear.
    fn settled(&mut self) -> Result<Source> {
        if self.base.reach() > 0 || self.stages >= MAX_STAGES {
            self.set_base(gather(&self.base)?);
        }
        Ok(self.picture())
    }

    fn replace(&mut self, picture: Source) {
        *self = Self { stages: self.stages + 1, ..Self::new(picture) };
    }
}

impl Selection {
    /// Makes the step's mask, and records in `script` what a replay needs to make it again. A `solid`
    /// one takes wholly every pixel that the region touches.
    pub fn of(
        spec: &mut StepSpec,
        solid: bool,
        picture: &Source,
        context: &OpContext,
    ) -> Result<Option<Self>> {
        let Some(region) = spec.parsed_region()? else { return Ok(None) };
        if spec.kept_region.is_none() {
            spec.kept_region = region.keep(picture, context)?;
        }
        let feather = spec.feather.filter(|_| !solid).unwrap_or(0.0);
        let mut mask = region.mask(spec.kept_region.as_deref(), feather, picture, context)?;
        if solid {
            mask.weights.iter_mut().for_each(|weight| *weight = if *weight > 0 { u8::MAX } else { 0 });
        }
        let bounds = mask.bounds_above(0).ok_or_else(Self::empty)?;
        Ok(Some(Self { mask: Arc::new(mask), bounds }))
    }

    fn empty() -> Error {
        Error::invalid("The region selects nothing in this picture.")
            .suggest("See the forms with", Suggestion::help("in"))
    }
}

fn scale(picture: &Source, scaling: Scaling, context: &OpContext) -> Result<Source> {
    let whole = picture.shape().sized(scaling.width, scaling.height);
    let part = scaling.crop.unwrap_or(whole.bounds());
    if whole == picture.shape() {
        return Ok(crop(picture, part));
    }
    context.check_size(part.width.into(), part.height.into())?;
    resample::resize_part(picture, whole.width, whole.height, part)
}

fn warn_of_enlarging(call: &Call, from: Shape, to: Scaling, context: &OpContext) {
    let factor =
        (f64::from(to.width) / f64::from(from.width)).max(f64::from(to.height) / f64::from(from.height));
    if factor > 1.0 {
        let message = format!(
            "--{} enlarges {}x{} by {} times, which adds no detail.",
            call.op,
            from.width,
            from.height,
            rounded(factor, 2)
        );
        context.notify(Notice::warning(NoticeCode::Enlarged, message));
    }
}
