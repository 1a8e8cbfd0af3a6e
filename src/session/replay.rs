//! Gets any state of a session from the nearest frame, and keeps the frames in step with the record.

use super::checkpoints::{self, MAX_FRAMES, Wanted};
use super::frames::Frames;
use super::history::History;
use super::{Record, Session, Step};
use crate::analysis::stats::Stats;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::codecs::read;
use crate::pixels::Source;
use crate::render::{Canvas, Plan};

/// When the rows of a frame are checked against their checksums.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verify {
    /// As they are read, by work that is done again if one fails.
    OnRead,
    /// Before the frame is used, so that no later read fails. A damaged frame is passed over.
    First,
}

impl Record {
    pub(super) fn plan<'s>(&self, steps: impl IntoIterator<Item = &'s Step>) -> Result<Plan> {
        Plan::new(
            &origin_key(&self.origin.digest, self.origin.frame),
            steps.into_iter().map(|step| &step.resolved),
        )
    }

    pub(super) fn wanted(&self) -> Result<Wanted> {
        let History { position, changes, .. } = &self.history;
        let at = |position: usize| self.plan(self.history.steps_at(position));
        let now = at(*position)?;
        let before = position.checked_sub(1).map(at).transpose()?;
        let two_back = position.checked_sub(2).map(at).transpose()?;
        let next = (*position < changes.len()).then(|| at(position + 1)).transpose()?;
        let end = |plan: &Plan| plan.key(plan.end()).to_string();
        let base = |plan: &Plan| plan.key(plan.base(plan.end())).to_string();
        // One undo is often taken back at once; further back, the room is better spent on checkpoints.
        let redo = next.as_ref().filter(|_| position + 1 == changes.len());
        Ok(Wanted {
            original: now.key(0).into(),
            previous: before.as_ref().map(end),
            current: end(&now),
            needed: [Some(base(&now)), redo.map(end), two_back.as_ref().map(base)]
                .into_iter()
                .flatten()
                .collect(),
            stops: now.stops().into_iter().map(|point| now.key(point).into()).collect(),
            spare: next
                .iter()
                .flat_map(|plan| [end(plan), base(plan)])
                .chain(before.as_ref().map(base))
                .collect(),
        })
    }
}

pub(super) fn origin_key(digest: &str, frame: Option<u32>) -> String {
    format!("{digest}/{}", frame.unwrap_or(0))
}

impl Session<'_> {
    /// The current picture.
    pub fn picture(&self) -> Result<Source> {
        self.picture_after(&self.steps())
    }

    /// Gives `work` the current picture, and saves the pass that [`Self::picture`] spends on checking it.
    /// If the frame turns out to be damaged, `work` is done again on a replay.
    pub fn read_picture<T>(&self, work: impl Fn(Source) -> Result<T>) -> Result<T> {
        let plan = self.record.plan(self.steps())?;
        match self.picture_at(&plan, plan.end(), Verify::OnRead).and_then(&work) {
            Err(error) if error.code == Code::FrameDamaged => work(self.picture()?),
            result => result,
        }
    }

    /// The picture that `steps` give, such as the first few of those in effect. Nothing is stored.
    pub fn picture_after(&self, steps: &[&Step]) -> Result<Source> {
        let plan = self.record.plan(steps.iter().copied())?;
        self.picture_at(&plan, plan.end(), Verify::First)
    }

    /// The current picture, ready for more steps, which then give exactly what `edit` would.
    pub fn canvas(&self) -> Result<Canvas> {
        let plan = self.record.plan(self.steps())?;
        self.canvas_at(&plan, plan.end(), Verify::First)
    }

    pub(super) fn canvas_at(&self, plan: &Plan, point: usize, verify: Verify) -> Result<Canvas> {
        let base = plan.base(point);
        let mut canvas = self.replay(plan, self.picture_at(plan, base, verify)?, base, point)?;
        if base < point
            && let Some(frame) = self.stored(plan.key(point), verify)
        {
            canvas.set_picture(frame);
        }
        Ok(canvas)
    }

    fn stored(&self, key: &str, verify: Verify) -> Option<Source> {
        let frame = self.frames.get(key).filter(|frame| verify == Verify::OnRead || frame.is_sound())?;
        Some(frame)
    }

    fn picture_at(&self, plan: &Plan, point: usize, verify: Verify) -> Result<Source> {
        let mut stored = [point]
            .into_iter()
            .chain(plan.starts_for(point))
            .filter_map(|at| Some((at, self.stored(plan.key(at), verify)?)));
        let (start, picture) = match stored.next() {
            Some(nearest) => nearest,
            None => (0, read::decode(&self.source()?, &self.read_options())?.pixels),
        };
        let picture = match start {
            0 if self.record.origin.format.is_vector() => {
                read::redrawable(picture, &self.source()?, &self.read_options())
            }
            _ => picture,
        };
        Ok(self.replay(plan, picture, start, point)?.picture())
    }

    fn replay(&self, plan: &Plan, picture: Source, from: usize, to: usize) -> Result<Canvas> {
        let mut canvas = Canvas::new(picture);
        let context = self.op_context();
        for unit in plan.units(from, to) {
            canvas.perform(unit, &context)?;
        }
        // What a step had to say was said when it was made, except that a replay of it differs.
        context
            .take_notices()
            .into_iter()
            .filter(|notice| notice.code == NoticeCode::ReplayChanged)
            .for_each(|notice| self.notify(notice));
        Ok(canvas)
    }

    /// Stores some of the pictures on the way to that of `record`, so that going further back replays little.
    pub(super) fn store_checkpoints(&mut self, record: &Record) -> Result<()> {
        let plan = record.plan(record.history.steps())?;
        if self.frames.get(plan.key(plan.end())).is_some() {
            return Ok(());
        }
        let stops = plan.stops();
        let held: Vec<bool> = stops.iter().map(|&point| self.frames.get(plan.key(point)).is_some()).collect();
        for stop in checkpoints::to_store(&held, plan.base(plan.end()) < plan.end()) {
            let picture = self.picture_at(&plan, stops[stop], Verify::OnRead)?;
            self.frames.add(plan.key(stops[stop]), picture.as_ref(), &self.space)?;
        }
        Ok(())
    }

    /// Does `work`, and if it meets a damaged frame, rebuilds that and does it again.
    pub(super) fn retrying<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let mut result = work(self);
        for _ in 0..MAX_FRAMES {
            if !result.as_ref().is_err_and(|error| error.code == Code::FrameDamaged) {
                break;
            }
            // The failed read has marked the frame, so a scan no longer finds it.
            result = self.rescan().and_then(|()| work(self));
        }
        result
    }

    fn rescan(&mut self) -> Result<()> {
        self.frames = Frames::scan(&self.folder);
        self.frames
            .set_aside_foreign(self.home, &self.name)?
            .into_iter()
            .for_each(|notice| self.notify(notice));
        self.repair()
    }

    /// Renders the frames that `record` cannot do without, and says whether any was missing.
    fn render_missing(&mut self, record: &Record) -> Result<bool> {
        let plan = record.plan(record.history.steps())?;
        let mut rendered = false;
        for point in [0, plan.end()] {
            if self.frames.get(plan.key(point)).is_none() {
                let picture = self.picture_at(&plan, point, Verify::OnRead)?;
                let (_, stats) = self.frames.add(plan.key(point), picture.as_ref(), &self.space)?;
                let recorded = if point == plan.end() { record.stats() } else { record.origin.stats };
                self.check_replay(&recorded, &stats);
                rendered = true;
            }
        }
        Ok(rendered)
    }

    fn check_replay(&self, recorded: &Stats, now: &Stats) {
        let fields = |s: &Stats| {
            [s.width.into(), s.height.into(), s.brightness, s.contrast, s.saturation, s.transparency]
        };
        if fields(recorded).into_iter().zip(fields(now)).any(|(a, b)| (a - b).abs() > 0.025) {
            let message = format!(
                "Replaying the steps gave a different picture than before, probably after an upgrade: brightness is {}% (was {}%), contrast {} (was {}).",
                now.brightness, recorded.brightness, now.contrast, recorded.contrast
            );
            self.notify(
                Notice::warning(NoticeCode::ReplayChanged, message).fix(Suggestion::command("analyze")),
            );
        }
    }

    /// Brings the frames and the preview in line with the record.
    pub(super) fn repair(&mut self) -> Result<()> {
        if self.render_missing(&self.record.clone())? {
            self.notify(Notice::note(
                NoticeCode::Rebuilt,
                "Rebuilt the session's cached frames from its source and steps.",
            ));
            self.evict_others();
        }
        let staged = self.frames.stage(&self.record.wanted()?)?;
        self.frames.publish(staged)
    }

    /// Makes `record` the session's state, all at once. If that fails, the state is as it was.
    pub(super) fn commit(&mut self, record: Record) -> Result<()> {
        let attempt = self.render_missing(&record).and_then(|_| {
            let staged = self.frames.stage(&record.wanted()?)?;
            self.host.monitor().check()?;
            self.frames.withdraw_previous(&staged);
            record.commit(&self.folder).map(|()| staged)
        });
        let staged = attempt.inspect_err(|_| self.tidy())?;
        self.record = record;
        // Whoever took this for an ordinary failure would make the change a second time.
        self.frames.publish(staged).map_err(|error| {
            error.suggest(
                "The change itself is recorded, so do not repeat it. To finish it",
                Suggestion::command("show"),
            )
        })
    }

    /// After a failure: puts back what was withdrawn and frees what was rendered in vain.
    pub(super) fn tidy(&mut self) {
        self.frames = Frames::scan(&self.folder);
        // The next command tries again, so a second failure need not hide the first.
        let _ = self
            .record
            .wanted()
            .and_then(|wanted| self.frames.stage(&wanted))
            .and_then(|staged| self.frames.publish(staged));
    }
}
