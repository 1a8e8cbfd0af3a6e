//! The ways in which a session's list of steps changes: edit, revise, reset, undo and redo.

use std::slice;

use super::history::{Change, Kind};
use super::recording_host::RecordingHost;
use super::replay::Verify;
use super::{Session, Step};
use crate::analysis::stats::Stats;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::host::OpContext;
use crate::render::{Canvas, Edit, Performed, Selection, fitted_to_frames};
use crate::step::StepSpec;

/// What an edit or a revision did, beyond the new state.
#[derive(Default)]
pub struct Outcome {
    /// The steps that were typed and made; none if all their values were neutral.
    pub steps: Vec<Step>,
    /// One for each of those steps that has a region.
    pub regions: Vec<RegionOutcome>,
}

pub struct RegionOutcome {
    pub step: u32,
    pub selection: Selection,
    pub before: Stats,
    pub after: Stats,
}

/// A step to be made: one that was just typed, or an old one to replay on what is now under it.
enum Pending {
    Typed(Option<u32>, Box<StepSpec>),
    Replayed(Box<Step>),
}

impl Pending {
    /// Sets the step up on `canvas`. Its stats and warnings are still to be set.
    fn perform<'a>(
        &self,
        canvas: Canvas,
        before: Stats,
        context: &OpContext<'a>,
        next_number: u32,
        fit: impl FnOnce(&StepSpec) -> Result<StepSpec>,
    ) -> Result<(Step, Edit<'a>)> {
        let perform = |spec: &StepSpec| Edit::perform(canvas, Some(before), slice::from_ref(spec), context);
        let (step, edit) = match self {
            Self::Typed(number, typed) => {
                let number = number.unwrap_or(next_number);
                (Step { number, typed: *typed.clone(), ..Step::default() }, perform(&fit(typed)?)?)
            }
            Self::Replayed(step) => {
                let edit = perform(step.complete.as_ref().unwrap_or(&step.resolved));
                (
                    *step.clone(),
                    edit.map_err(|error| error.within(format!("Step {} would fail", step.number)))?,
                )
            }
        };
        let Performed { resolved, complete, .. } = edit.steps()[0].clone();
        let complete = Some(complete).filter(|complete| *complete != resolved);
        Ok((Step { complete, resolved, ..step }, edit))
    }
}

impl Session<'_> {
    /// Adds one step for each spec, all or none, as one change that one `undo` reverses.
    pub fn edit(&mut self, specs: Vec<StepSpec>) -> Result<Outcome> {
        let pending: Vec<_> = specs.into_iter().map(|spec| Pending::Typed(None, spec.into())).collect();
        self.retrying(|session| session.change(Kind::Edit, session.steps().len(), &pending))
    }

    /// Replaces step `number`, or drops it, and replays the later ones.
    pub fn revise(&mut self, number: u32, spec: Option<StepSpec>) -> Result<Outcome> {
        let steps = self.steps();
        let index = self.index_of(number)?;
        self.check_services(index, spec.as_ref())?;
        let replayed = steps[index + 1..].iter().map(|&step| Pending::Replayed(step.clone().into()));
        let pending: Vec<_> =
            spec.map(|spec| Pending::Typed(Some(number), spec.into())).into_iter().chain(replayed).collect();
        self.retrying(|session| session.change(Kind::Revise(number), index, &pending))
    }

    /// Goes back to the original, as a change that `undo` reverses.
    pub fn reset(&mut self) -> Result<()> {
        self.retrying(|session| session.push(Change { kind: Kind::Reset, keep: 0, steps: Vec::new() }))
    }

    /// Undoes or redoes until the first `position` changes are in effect.
    pub fn go_to(&mut self, position: usize) -> Result<()> {
        let mut record = self.record.clone();
        record.history.position = position.min(record.history.changes.len());
        self.retrying(|session| {
            if position < session.record.history.position {
                session.store_checkpoints(&record).inspect_err(|_| session.tidy())?;
            }
            session.commit(record.clone())
        })
    }

    /// Where step `number` stands among the steps in effect.
    pub fn index_of(&self, number: u32) -> Result<usize> {
        self.steps().iter().position(|step| step.number == number).ok_or_else(|| {
            Error::new(
                Code::NoSuchStep,
                format!("Step {number} is not among the edits in effect on {}.", self.name),
            )
            .suggest("List them with", Suggestion::command("history"))
        })
    }

    fn change(&mut self, kind: Kind, keep: usize, pending: &[Pending]) -> Result<Outcome> {
        let (steps, outcome) = self.make_steps(kind, keep, pending).inspect_err(|_| self.tidy())?;
        if kind != Kind::Edit || !steps.is_empty() {
            self.push(Change { kind, keep, steps })?;
            self.evict_others();
        }
        Ok(outcome)
    }

    fn push(&mut self, change: Change) -> Result<()> {
        let mut record = self.record.clone();
        let dropped = self.record.history.redoable().len();
        record.history.push(change);
        self.commit(record)?;
        if dropped > 0 {
            let changes = if dropped == 1 { "change" } else { "changes" };
            self.notify(Notice::note(
                NoticeCode::RedoDropped,
                format!("{dropped} undone {changes} can no longer be redone; step numbers are not reused."),
            ));
        }
        Ok(())
    }

    /// On an animation, an operation that measures the picture must measure every frame.
    pub fn fit_to_frames<'s>(
        &self,
        typed: &[StepSpec],
        earlier: impl IntoIterator<Item = &'s Step>,
        context: &OpContext,
    ) -> Result<Vec<StepSpec>> {
        let origin = &self.record.origin;
        let source =
            || (origin.frame.is_none() && origin.format.may_animate()).then(|| self.source()).transpose();
        let earlier: Vec<_> = earlier.into_iter().map(|step| step.resolved.clone()).collect();
        fitted_to_frames(typed, &earlier, source, context)
    }

    /// Performs `pending` after the first `keep` steps, and leaves the last picture in the cache.
    fn make_steps(&mut self, kind: Kind, keep: usize, pending: &[Pending]) -> Result<(Vec<Step>, Outcome)> {
        if kind != Kind::Edit && !matches!(pending.first(), Some(Pending::Typed(..))) {
            self.check_coordinates(keep, None)?;
        }
        let mut steps: Vec<Step> = self.steps().into_iter().take(keep).cloned().collect();
        let plan = self.record.plan(&steps)?;
        let mut canvas = self.canvas_at(&plan, plan.end(), Verify::OnRead)?;
        let assets = self.assets.clone();
        let host = RecordingHost::new(self.host, assets.as_ref());
        let context =
            OpContext::new(self.space.clone(), &host, assets.as_ref()).read_by(self.record.origin.reader);
        let mut outcome = Outcome::default();
        // Nothing is said of a step until all have been made, since a later one may fail.
        let mut said = Vec::new();
        for (index, next) in pending.iter().enumerate() {
            let start = canvas.clone();
            let before = steps.last().map_or(self.record.origin.stats, |step| step.stats);
            let typed = matches!(next, Pending::Typed(..));
            let next_number = self.record.history.last_number + 1 + outcome.steps.len() as u32;
            let fit = |typed: &StepSpec| {
                Ok(self.fit_to_frames(slice::from_ref(typed), &steps, &context)?.remove(0))
            };
            let (mut step, mut edit) = next.perform(canvas, before, &context, next_number, fit)?;
            step.files.extend(host.take_files());
            if typed && kind != Kind::Edit {
                self.check_coordinates(keep, Some(&step))?;
            } else if typed && step.resolved.calls.is_empty() {
                said.extend(edit.notices(None)?);
                canvas = edit.into_canvas();
                continue;
            }
            if index + 1 == pending.len() {
                edit.store(|canvas| self.store(canvas, &steps, &step, &context))?;
            }
            step.stats = edit.after()?;
            let revise = Suggestion::command("revise").arg(step.number);
            let notices = edit.notices(Some(&|gentler| revise.clone().args(gentler[0].words())))?;
            step.warnings = notices.iter().filter(|notice| notice.is_warning()).cloned().collect();
            let alone = typed && (kind != Kind::Edit || pending.len() == 1);
            // The notes of a replayed step were shown when it was made.
            let fresh = notices.into_iter().filter(|notice| typed || notice.is_warning());
            said.extend(fresh.map(|notice| addressed(notice, step.number, alone)));
            let selection = edit.steps()[0].selection.clone();
            canvas = edit.into_canvas();
            if typed {
                if let Some(selection) = selection {
                    outcome.regions.push(self.measure_region(step.number, selection, start, &mut canvas)?);
                }
                outcome.steps.push(step.clone());
            }
            steps.push(step);
        }
        said.into_iter().for_each(|notice| self.notify(notice));
        Ok((steps.split_off(keep), outcome))
    }

    /// Stores the picture after `step`, and first the one where its colour run began if that is new.
    fn store(
        &mut self,
        canvas: &mut Canvas,
        earlier: &[Step],
        step: &Step,
        context: &OpContext,
    ) -> Result<Stats> {
        let plan = self.record.plan(earlier.iter().chain([step]))?;
        let end = plan.end();
        let base = plan.base(plan.end());
        if base < end && self.frames.get(plan.key(base)).is_none() {
            canvas.set_base(self.frames.add(plan.key(base), canvas.base().as_ref(), &self.space)?.0);
        }
        let before = self.frames.get(plan.key(plan.after(earlier.len())));
        let (frame, stats) = self.frames.add(plan.key(end), canvas.picture().as_ref(), &self.space)?;
        if stats == earlier.last().map_or(self.record.origin.stats, |last| last.stats)
            && before.map(|before| before.trailer()).transpose()? == Some(frame.trailer()?)
        {
            context.notify(Notice::warning(
                NoticeCode::NoChange,
                "This step changed nothing: every pixel is as it was.",
            ));
        }
        canvas.set_picture(frame);
        Ok(stats)
    }

    fn measure_region(
        &self,
        step: u32,
        selection: Selection,
        mut before: Canvas,
        after: &mut Canvas,
    ) -> Result<RegionOutcome> {
        let Selection { mask, bounds, .. } = &selection;
        let measure = |canvas: &mut Canvas| {
            Stats::measure_within(canvas.picture().as_ref(), &self.space, mask, *bounds)
        };
        Ok(RegionOutcome { before: measure(&mut before)?, after: measure(after)?, step, selection })
    }
}

/// `notice` with a fix if it is a warning, and with its step's number unless that step was typed `alone`.
fn addressed(mut notice: Notice, step: u32, alone: bool) -> Notice {
    if notice.is_warning() && notice.fix.is_none() {
        let drop = Suggestion::command("revise").arg(step).arg("--drop");
        notice.fix = Some(if alone { Suggestion::command("undo") } else { drop });
    }
    if !alone {
        notice.message.insert_str(0, &format!("Step {step}: "));
    }
    notice
}
