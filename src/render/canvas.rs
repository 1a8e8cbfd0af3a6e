//! A picture part-way through a list of steps. Sessions, `apply` and `batch` all draw on this one
//! path, which is why they give the same pixels.

use std::sync::Arc;

use super::blend::Blending;
use super::run::{RunLength, fuse};
use super::scaling::scaled;
use super::watch::{Role, Watch};
use crate::analysis::stats::Meter;
use crate::base::error::Result;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, RegionUse, Tone};
use crate::pixels::{Shape, Source, Space, gather};
use crate::region::Selection;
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
    /// What the next step's region selects, if that is known already.
    selection: Option<Selection>,
}

#[derive(Clone)]
pub struct Performed {
    /// What to store and replay. It has no calls if every value was neutral.
    pub resolved: StepSpec,
    /// The same with the calls that had nothing to do on this picture, but might on another.
    pub complete: StepSpec,
    pub selection: Option<Selection>,
}

/// What the calls of one step share while they are applied.
struct Pass<'a> {
    context: &'a OpContext<'a>,
    watch: &'a mut Watch,
    blending: Option<Blending>,
    /// Each call so far, once resolved, with whether it did anything.
    done: Vec<(Call, bool)>,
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
            selection: None,
        }
    }

    /// A picture of size `full` that was decoded smaller, for steps that begin by shrinking it.
    pub fn reduced(picture: Source, full: Shape) -> Self {
        Self { nominal: Some(full), ..Self::new(picture) }
    }

    /// The same, with `selection` in place of what the next step's region would select here.
    pub(super) fn selecting(self, selection: Option<Selection>) -> Self {
        Self { selection, ..self }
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
        self.base = stored;
        self.shown = None;
        self.stages = 0;
    }

    /// Swaps in a stored copy of [`Self::picture`].
    pub fn set_picture(&mut self, stored: Source) {
        if self.tones.is_empty() { self.set_base(stored) } else { self.shown = Some(stored) }
    }

    /// Puts a meter on the picture, which whatever follows then reads it through.
    pub(super) fn meter(&mut self, space: &Space) -> Arc<Meter> {
        let meter = Meter::new(self.picture(), space);
        if self.tones.is_empty() {
            self.base = meter.clone();
        } else {
            self.shown = Some(meter.clone());
        }
        meter
    }

    /// Performs one step, as typed or as resolved earlier, and measures nothing.
    pub fn perform(&mut self, spec: &StepSpec, context: &OpContext) -> Result<Performed> {
        self.perform_watched(spec, context, &mut Watch::default())
    }

    pub(super) fn perform_watched(
        &mut self,
        spec: &StepSpec,
        context: &OpContext,
        watch: &mut Watch,
    ) -> Result<Performed> {
        let mut context = context.clone();
        context.ai = spec.ai.clone();
        let mut options = spec.clone();
        if spec.strength == Some(0.0) {
            return Ok(Performed::new(options, Vec::new(), None));
        }
        if !spec.is_blended() {
            let mut pass = Pass { context: &context, watch, blending: None, done: Vec::new() };
            self.run(&spec.calls, false, &mut pass)?;
            return Ok(Performed::new(options, pass.done, None));
        }
        let before = self.settled()?;
        let selection = match self.selection.take() {
            Some(known) => Some(known),
            None => options.select(&before, &mut context)?,
        };
        let region_use = |call: &Call| call.operation().map_or(RegionUse::Blend, |op| (op.region_use)(call));
        let strength = spec.strength.unwrap_or(100.0) as f32 / 100.0;
        let mut done = Vec::new();
        for calls in spec.calls.chunk_by(|a, b| region_use(a) == region_use(b)) {
            let through = selection.clone().filter(|_| region_use(&calls[0]) == RegionUse::Blend);
            done.extend(self.run_blended(calls, through, strength, &context, watch)?);
        }
        Ok(Performed::new(options, done, selection))
    }

    /// Applies `calls`, and mixes their result with the picture through `selection`.
    fn run_blended(
        &mut self,
        calls: &[Call],
        selection: Option<Selection>,
        strength: f32,
        context: &OpContext,
        watch: &mut Watch,
    ) -> Result<Vec<(Call, bool)>> {
        self.settled()?;
        let meter = watch.has_runs().then(|| self.meter(&context.space));
        let blending = Blending { under: self.picture(), meter, selection, strength };
        let mut inner = Self::new(self.picture());
        watch.end_run();
        let mut pass = Pass { context, watch, blending: Some(blending.clone()), done: Vec::new() };
        inner.run(calls, false, &mut pass)?;
        pass.watch.end_run();
        if pass.done.iter().any(|(_, changed)| *changed) {
            // The blend reads what lies under it twice, so a chain of blends would double each time.
            self.stages = MAX_STAGES;
            self.replace(blending.apply(inner.picture())?);
        }
        Ok(pass.done)
    }

    /// [`Self::perform`] for a later frame of an animation, which may lack what the step's region selects.
    pub fn replay_on_frame(&mut self, spec: &StepSpec, context: &OpContext) -> Result<()> {
        match self.perform(spec, context) {
            Err(error) if error == Selection::empty() => Ok(()),
            result => result.map(drop),
        }
    }

    /// Applies `calls`. They are `exempt` if they stand for an operation that clips on purpose.
    fn run(&mut self, calls: &[Call], exempt: bool, pass: &mut Pass) -> Result<()> {
        let context = pass.context;
        for call in calls {
            context.host.monitor().check()?;
            let clipping = if exempt { Clipping::Intended } else { call.operation()?.clipping };
            let action = call.action()?;
            let is_colour = matches!(action, Action::Affine(_) | Action::Colour(_));
            let new_run = match action {
                Action::Nothing | Action::Resolve(_) => None,
                _ => pass.watch.new_run(Role::of(clipping, is_colour), || match &pass.blending {
                    Some(blending) => blending.meter(self.picture(), &context.space),
                    None if is_colour => Ok(self.meter(&context.space)),
                    // A filter settles the canvas, which would drop a meter that was put on it earlier.
                    None => self.settled().map(|_| self.meter(&context.space)),
                })?,
            };
            let changed = match action {
                Action::Nothing => continue,
                Action::Affine(map) => self.colour(vec![Tone::Affine(map)], true)?,
                Action::Colour(tones) => self.colour(tones(context)?, false)?,
                Action::Turn(turn) => self.filter(|picture| turn.apply(picture.clone()))?,
                Action::Filter(filter) => self.filter(|picture| filter(picture, context))?,
                Action::Scale(scaling) => {
                    let nominal = self.nominal.take();
                    let shape = nominal.unwrap_or(self.base.shape());
                    let scaling = scaling(shape, context)?;
                    self.filter(|picture| scaled(picture, call, shape, scaling, context))?
                        || nominal.is_some()
                }
                Action::Resolve(resolve) => {
                    let chosen = resolve(&self.settled()?, context)?;
                    self.run(&chosen, matches!(clipping, Clipping::Intended), pass)?;
                    continue;
                }
            };
            if changed {
                pass.watch.record(call, new_run)?;
            }
            pass.done.push((call.clone(), changed));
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
            // One more patch on a patched picture joins its layer.
            let joins = before.patches().is_some() && after.patches().is_some();
            self.replace(after);
            self.stages -= u32::from(joins);
        }
        Ok(changed)
    }

    /// The picture now, in memory if reading it again and again would be expensive.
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
