//! Tries an edit on a small stand-in for a large picture, so that its cost follows the size that is shown.
//!
//! The stand-in is two pictures of one size. A resized copy is looked at, and a sample of the picture's
//! own pixels, which keeps its clipping and contrast, is measured.

use std::sync::Arc;

use super::canvas::Canvas;
use super::cells::Cells;
use super::edit::Edit;
use crate::analysis::stats::Stats;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Call, Motion, Proxying};
use crate::pixels::{Mask, Picture, Shape, Source, gather, resample};
use crate::region::Selection;
use crate::step::StepSpec;

/// A picture of no more pixels than this is quick enough to edit whole.
const SMALL: usize = 4_000_000;
/// How much larger than what is shown the stand-in is, so that a turned picture still fills its place.
const SPARE: f64 = 1.5;

/// What an edit would give.
pub struct Tried {
    /// At full size, or at no less than what is shown.
    pub picture: Source,
    pub resolved: Vec<StepSpec>,
    pub stats: Stats,
    /// Whether the stats, other than the size, come from a sample.
    pub estimated: bool,
    pub notices: Vec<Notice>,
}

/// A picture to try edits on.
pub struct Trials {
    full: Canvas,
    before: Stats,
    proxy: Option<Proxy>,
}

impl Trials {
    /// For results that are shown within `room`. `earlier` is the calls that made the picture.
    pub fn new<'c>(
        full: Canvas,
        before: Stats,
        mut earlier: impl Iterator<Item = &'c Call>,
        (width, height): (u32, u32),
    ) -> Result<Self> {
        let shape = full.base().shape();
        let fitting =
            (f64::from(width) / f64::from(shape.width)).min(f64::from(height) / f64::from(shape.height));
        // The stand-in is made from where the open colour run began, so all of that run must suit it.
        let suits = shape.pixels() > SMALL
            && fitting * SPARE < 1.0
            && earlier.all(|call| !call.is_colour() || on_proxy(call, 1.0).is_some());
        let proxy = suits.then(|| Proxy::new(&full, fitting * SPARE)).transpose()?;
        Ok(Self { full, before, proxy })
    }

    /// The picture as it is.
    pub fn picture(&self) -> Source {
        self.proxy.as_ref().map_or(&self.full, |proxy| &proxy.shown).clone().picture()
    }

    /// Regions, and operations that measure the picture, always see it at full size.
    pub fn run(&self, specs: &[StepSpec], context: &OpContext) -> Result<Tried> {
        if let (Some(proxy), [spec]) = (&self.proxy, specs)
            && let Some(small) = proxy.step(spec)
        {
            let mut resolved = spec.clone();
            let selection = resolved.select(&self.full.clone().picture(), &mut context.clone())?;
            resolved.calls.retain(|call| !matches!(call.action(), Ok(Action::Nothing)));
            let shape = rehearse(&resolved.calls, proxy.cells.full, context)?;
            return proxy.run(&small, selection, shape, self.before, resolved, context);
        }
        let edit = Edit::perform(self.full.clone(), Some(self.before), specs, context)?;
        if let (Some(proxy), [step]) = (&self.proxy, edit.steps())
            && let Some(small) = proxy.step(&step.resolved)
        {
            let shape = edit.picture().shape();
            return proxy.run(
                &small,
                step.selection.clone(),
                shape,
                self.before,
                step.resolved.clone(),
                context,
            );
        }
        Ok(Tried {
            picture: gather(&edit.picture())?,
            resolved: edit.resolved(),
            stats: edit.after()?,
            estimated: false,
            notices: edit.notices(None)?,
        })
    }
}

struct Proxy {
    factor: f64,
    shown: Canvas,
    sample: Canvas,
    cells: Cells,
}

impl Proxy {
    fn new(canvas: &Canvas, factor: f64) -> Result<Self> {
        let base = canvas.base().as_ref();
        let cells = Cells { full: base.shape(), small: base.shape().scaled(factor) };
        let on = |picture: Picture| {
            let mut canvas = canvas.clone();
            canvas.set_base(picture.into_source());
            canvas
        };
        let shown = on(resample::resize(base, cells.small.width, cells.small.height)?);
        Ok(Self { factor, shown, sample: on(cells.sample(base)?), cells })
    }

    /// The step that does here what `spec` does at full size, if there is one.
    fn step(&self, spec: &StepSpec) -> Option<StepSpec> {
        let calls = spec.calls.iter().map(|call| on_proxy(call, self.factor)).collect::<Option<_>>()?;
        (spec.strength != Some(0.0)).then(|| StepSpec { calls, ..spec.clone() })
    }

    /// `selection` and `shape` are the step's at full size.
    fn run(
        &self,
        step: &StepSpec,
        selection: Option<Selection>,
        shape: Shape,
        before: Stats,
        resolved: StepSpec,
        context: &OpContext,
    ) -> Result<Tried> {
        // What the operations say here would give the stand-in's sizes.
        let quiet = context.quiet();
        let edit = |canvas: &Canvas, reduce: fn(&Cells, &Mask) -> Mask| {
            let small = selection.clone().map(|mut selection| {
                selection.mask = Arc::new(reduce(&self.cells, &selection.mask));
                selection.bounds = selection.mask.bounds();
                selection
            });
            Edit::perform(canvas.clone().selecting(small), Some(before), std::slice::from_ref(step), &quiet)
        };
        let picture = edit(&self.shown, Cells::mean_mask)?.picture();
        let measured = edit(&self.sample, Cells::sample_mask)?;
        let stats = Stats { width: shape.width, height: shape.height, ..measured.after()? };
        quiet.take_notices();
        let notices = [context.take_notices(), measured.notices(None)?].concat();
        let resolved = Vec::from_iter(Some(resolved).filter(|spec| !spec.calls.is_empty()));
        Ok(Tried { picture, resolved, stats, estimated: true, notices })
    }
}

/// The call that looks on a copy, `factor` times the size, as `call` does on the picture.
fn on_proxy(call: &Call, factor: f64) -> Option<Call> {
    let op = call.operation().ok()?;
    match (op.proxying, call.action().ok()?) {
        (Proxying::Never, _) | (_, Action::Resolve(_)) => None,
        (_, Action::Nothing | Action::Affine(_) | Action::Colour(_) | Action::Turn(_)) => Some(call.clone()),
        (Proxying::Scaled(scaled), _) => scaled(call, factor),
        (Proxying::IfColour, _) => None,
    }
}

/// The shape that `calls` give a picture. They say what they would say at that size, but touch no pixel.
fn rehearse(calls: &[Call], mut shape: Shape, context: &OpContext) -> Result<Shape> {
    for call in calls {
        match call.action()? {
            Action::Colour(tones) => drop(tones(context)?),
            Action::Turn(turn) => shape = turn.shape(shape),
            Action::Filter(filter) if call.operation()?.motion != Motion::Still => {
                shape = filter(&Picture::new(shape).into_source(), context)?.shape();
            }
            _ => {}
        }
    }
    Ok(shape)
}
