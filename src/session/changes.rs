//! The ways in which a session's list of steps changes: edit, revise, reset, undo and redo.

use super::history::{Change, Kind};
use super::recording_host::RecordingHost;
use super::{Session, Step};
use crate::analysis::stats::Stats;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::host::OpContext;
use crate::pixels::Rect;
use crate::render::{Canvas, Performed, Selection, clipping_warnings};
use crate::step::StepSpec;

/// What an edit or a revision did, beyond the new state.
#[derive(Default)]
pub struct Outcome {
    /// The steps that were typed and made; none if all their values were neutral.
    pub steps: Vec<Step>,
    pub region: Option<RegionOutcome>,
}

pub struct RegionOutcome {
    pub bounds: Rect,
    pub before: Stats,
    pub after: Stats,
}

/// A step to be made: one that was just typed, or an old one to replay on what is now under it.
enum Pending {
    Typed(Option<u32>, StepSpec),
    Replayed(Box<Step>),
}

impl Pending {
    /// Draws the step on `canvas`. Its stats and warnings are still to be set.
    fn perform(
        self,
        canvas: &mut Canvas,
        context: &OpContext,
        next_number: u32,
    ) -> Result<(Step, Option<Selection>)> {
        let (performed, step) = match self {
            Self::Typed(number, typed) => (
                canvas.perform(&typed, context)?,
                Step { number: number.unwrap_or(next_number), typed, ..Step::default() },
            ),
            Self::Replayed(step) => {
                let replay = canvas.perform(step.complete.as_ref().unwrap_or(&step.resolved), context);
                (replay.map_err(|error| error.within(format!("Step {} would fail", step.number)))?, *step)
            }
        };
        let Performed { resolved, complete, selection } = performed;
        Ok((
            Step { complete: Some(complete).filter(|complete| *complete != resolved), resolved, ..step },
            selection,
        ))
    }
}

impl Session<'_> {
    /// Adds one step for each script, as one change that one `undo` reverses.
    pub fn edit(&mut self, specs: Vec<StepSpec>) -> Result<Outcome> {
        let pending = specs.into_iter().map(|spec| Pending::Typed(None, spec)).collect();
        self.change(Kind::Edit, self.steps().len(), pending)
    }

    /// Replaces step `number`, or drops it, and replays the later ones.
    pub fn revise(&mut self, number: u32, spec: Option<StepSpec>) -> Result<Outcome> {
        let steps = self.steps();
        let index = self.index_of(number)?;
        self.check_services(index, spec.as_ref())?;
        let replayed = steps[index + 1..].iter().map(|&step| Pending::Replayed(step.clone().into()));
        let pending =
            spec.map(|spec| Pending::Typed(Some(number), spec)).into_iter().chain(replayed).collect();
        self.change(Kind::Revise(number), index, pending)
    }

    /// Goes back to the original, as a change that `undo` reverses.
    pub fn reset(&mut self) -> Result<()> {
        self.push(Change { kind: Kind::Reset, keep: 0, steps: Vec::new() })
    }

    /// Undoes or redoes until the first `position` changes are in effect.
    pub fn go_to(&mut self, position: usize) -> Result<()> {
        let mut record = self.record.clone();
        record.history.position = position.min(record.history.changes.len());
        self.commit(record)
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

    fn change(&mut self, kind: Kind, keep: usize, pending: Vec<Pending>) -> Result<Outcome> {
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

    /// Performs `pending` after the first `keep` steps, and leaves the last picture in the cache.
    fn make_steps(&mut self, kind: Kind, keep: usize, pending: Vec<Pending>) -> Result<(Vec<Step>, Outcome)> {
        if kind != Kind::Edit && !matches!(pending.first(), Some(Pending::Typed(..))) {
            self.check_coordinates(keep, None)?;
        }
        let mut steps: Vec<Step> = self.steps().into_iter().take(keep).cloned().collect();
        let plan = self.record.plan(&steps)?;
        let mut canvas = self.canvas_at(&plan, plan.end())?;
        let kept = self.kept.clone();
        let recording_host = RecordingHost::new(self.host, kept.as_ref());
        let context = OpContext::new(self.space.clone(), &recording_host, kept.as_ref());
        let mut outcome = Outcome::default();
        let count = pending.len();
        for (index, pending) in pending.into_iter().enumerate() {
            let start = canvas.clone();
            let before = steps.last().map_or(self.record.origin.stats, |step| step.stats);
            let typed = matches!(pending, Pending::Typed(..));
            let next_number = self.record.history.last_number + 1 + outcome.steps.len() as u32;
            let (mut step, selection) = pending.perform(&mut canvas, &context, next_number)?;
            step.files.extend(recording_host.take_files());
            let mut notices = context.take_notices();
            if typed && kind != Kind::Edit {
                self.check_coordinates(keep, Some(&step))?;
            } else if typed && step.resolved.calls.is_empty() {
                notices.into_iter().for_each(|notice| self.notify(notice));
                continue;
            }
            step.stats = if index + 1 == count {
                self.store(&mut canvas, &steps, &step, &mut notices)?
            } else {
                Stats::measure(canvas.picture().as_ref(), &self.space)?
            };
            let fix =
                |gentler: &StepSpec| Suggestion::command("revise").arg(step.number).args(gentler.words());
            notices.extend(clipping_warnings(
                &step.typed,
                [&before, &step.stats],
                &start,
                &context,
                Some(&fix),
            ));
            step.warnings = notices.iter().filter(|notice| notice.is_warning()).cloned().collect();
            self.notify_of(&step, typed, notices);
            if typed {
                outcome.region = selection
                    .map(|selection| self.measure_region(&selection, start, &mut canvas))
                    .transpose()?;
                outcome.steps.push(step.clone());
            }
            steps.push(step);
        }
        Ok((steps.split_off(keep), outcome))
    }

    /// Passes on what a step has to say, giving each warning a fix. A replayed step's notes are old news.
    fn notify_of(&self, step: &Step, typed: bool, notices: Vec<Notice>) {
        for mut notice in notices.into_iter().filter(|notice| typed || notice.is_warning()) {
            if notice.is_warning() {
                notice.fix.get_or_insert_with(|| {
                    if typed {
                        Suggestion::command("undo")
                    } else {
                        Suggestion::command("revise").arg(step.number).arg("--drop")
                    }
                });
            }
            if !typed {
                notice.message.insert_str(0, &format!("Step {}: ", step.number));
            }
            self.notify(notice);
        }
    }

    /// Stores the picture after `step`, and first the one where its colour run began if that is new.
    fn store(
        &mut self,
        canvas: &mut Canvas,
        earlier: &[Step],
        step: &Step,
        notices: &mut Vec<Notice>,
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
            notices.push(Notice::warning(
                NoticeCode::NoChange,
                "This step changed nothing: every pixel is as it was.",
            ));
        }
        canvas.set_picture(frame);
        Ok(stats)
    }

    fn measure_region(
        &self,
        selection: &Selection,
        mut before: Canvas,
        after: &mut Canvas,
    ) -> Result<RegionOutcome> {
        let Selection { mask, bounds } = selection;
        let measure = |canvas: &mut Canvas| {
            Stats::measure_within(canvas.picture().as_ref(), &self.space, mask, *bounds)
        };
        Ok(RegionOutcome { bounds: *bounds, before: measure(&mut before)?, after: measure(after)? })
    }
}
