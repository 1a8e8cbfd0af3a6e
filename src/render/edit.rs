//! Performs steps, measures the picture before and after, and warns. Sessions, `apply`, `batch` and `try`
//! all do so here.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::canvas::{Canvas, Performed};
use super::clipping::rises;
use super::softening::softened_enough;
use super::watch::{Reading, Watch};
use crate::analysis::stats::{Meter, Stats};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::host::OpContext;
use crate::pixels::Source;
use crate::step::StepSpec;

/// Makes the command that would perform these steps in place of the ones that were given.
pub type Fix<'a> = &'a dyn Fn(&[StepSpec]) -> Suggestion;

/// Steps that have been set up on a picture. Pixels are computed, and measured, as they are read.
pub struct Edit<'a> {
    context: OpContext<'a>,
    specs: Vec<StepSpec>,
    steps: Vec<Performed>,
    start: Canvas,
    canvas: Canvas,
    watch: Watch,
    before: Reading,
    after: Reading,
}

impl<'a> Edit<'a> {
    /// `before` is the stats of `canvas`, if they are known.
    pub fn perform(
        mut canvas: Canvas,
        before: Option<Stats>,
        specs: &[StepSpec],
        context: &OpContext<'a>,
    ) -> Result<Self> {
        let start = canvas.clone();
        let before = before.map_or_else(|| Reading::Pending(canvas.meter(&context.space)), Reading::Known);
        let input = canvas.picture();
        let mut watch = Watch::enabled();
        let mut steps = Vec::new();
        for spec in specs {
            let performed = canvas.perform_watched(spec, context, &mut watch)?;
            spec.resolution(&performed.resolved).into_iter().for_each(|note| context.notify(note));
            steps.push(performed);
            watch.next_step();
        }
        let output = canvas.picture();
        let after = if Arc::ptr_eq(&input, &output) {
            before.clone()
        } else {
            Reading::Pending(Meter::new(output, &context.space))
        };
        Ok(Self {
            context: context.clone(),
            specs: specs.to_vec(),
            steps,
            start,
            canvas,
            watch,
            before,
            after,
        })
    }

    /// What each step came to, in order.
    pub fn steps(&self) -> &[Performed] {
        &self.steps
    }

    /// What would replay the edit: the resolved steps that did anything.
    pub fn resolved(&self) -> Vec<StepSpec> {
        self.steps.iter().map(|step| step.resolved.clone()).filter(|spec| !spec.calls.is_empty()).collect()
    }

    /// The result. Reading it gathers its stats on the way.
    pub fn picture(&self) -> Source {
        match &self.after {
            Reading::Pending(meter) => meter.clone(),
            Reading::Known(_) => self.canvas.clone().picture(),
        }
    }

    /// Has `store` put the result somewhere and measure it, in place of a read of [`Self::picture`].
    pub fn store(&mut self, store: impl FnOnce(&mut Canvas) -> Result<Stats>) -> Result<()> {
        self.after = Reading::Known(store(&mut self.canvas)?);
        Ok(())
    }

    /// The stats of the input. Ask after the result has been read, when they are nearly free.
    pub fn before(&self) -> Result<Stats> {
        self.before.stats()
    }

    pub fn after(&self) -> Result<Stats> {
        self.after.stats()
    }

    /// Takes all that the operations had to say, and adds the warnings of clipping. With `fix`, those
    /// offer gentler steps. Ask after the result has been read.
    pub fn notices(&self, fix: Option<Fix>) -> Result<Vec<Notice>> {
        let after = self.after()?;
        let spans = self.watch.spans(&self.before, &self.after)?;
        let rises = rises(&spans, 1.0);
        let suspects = rises.iter().flat_map(|rise| &rise.span.suspects);
        let at_fault = Vec::from_iter(suspects.map(|suspect| suspect.step).collect::<BTreeSet<_>>());
        let fix = fix.filter(|_| !rises.is_empty()).and_then(|fix| {
            // The warning stands even if no gentler steps can be found.
            let gentler = softened_enough(&self.specs, &at_fault, &self.start, &self.context.quiet());
            Some(fix(&gentler.ok()??))
        });
        let mut notices = self.context.take_notices();
        notices.extend(rises.iter().map(|rise| Notice { fix: fix.clone(), ..rise.warning(&after) }));
        Ok(notices)
    }

    /// The result, ready for more steps.
    pub fn into_canvas(self) -> Canvas {
        self.canvas
    }
}
