//! Measures the picture on both sides of each run of operations that may clip it.
//!
//! The stats before and after a whole step cannot tell who clipped: a white border adds white on purpose,
//! and a crop may hide it. So each colour run, and each run of filters that may clip, is measured alone.

use std::sync::Arc;

use crate::analysis::stats::{Meter, Stats};
use crate::base::error::Result;
use crate::ops::{Call, Clipping};

/// A meter keeps the pictures under it in memory, so past this many the oldest is read at once.
const MAX_PENDING: usize = 3;

/// The stats of a picture, which may still have to be gathered.
#[derive(Clone)]
pub enum Reading {
    Known(Stats),
    Pending(Arc<Meter>),
}

impl Reading {
    pub fn stats(&self) -> Result<Stats> {
        match self {
            Self::Known(stats) => Ok(*stats),
            Self::Pending(meter) => meter.stats(),
        }
    }
}

/// Neighbouring calls of one role make a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Colour,
    /// A filter that may clip, such as a sharpening.
    Filter,
    /// It cannot clip, or it paints white or black on purpose.
    Exempt,
}

impl Role {
    pub fn of(clipping: Clipping, is_colour: bool) -> Self {
        match clipping {
            Clipping::Intended => Self::Exempt,
            _ if is_colour => Self::Colour,
            Clipping::Ignored => Self::Exempt,
            _ => Self::Filter,
        }
    }
}

/// A call that may have clipped.
#[derive(Clone)]
pub struct Suspect {
    /// The index of its step.
    pub step: usize,
    pub op: String,
}

pub struct Run {
    role: Role,
    /// None for the first run, which starts from the input, and where no suspect is on either side.
    start: Option<Reading>,
    suspects: Vec<Suspect>,
}

/// The picture after a run, beside the one before the suspects that led up to it without a break.
pub struct Span {
    pub before: Stats,
    pub after: Stats,
    pub suspects: Vec<Suspect>,
}

/// The runs performed so far. The default one watches nothing, as suits a replay.
#[derive(Default)]
pub struct Watch {
    enabled: bool,
    runs: Vec<Run>,
    step: usize,
    /// Whether the next call starts a run whatever its role.
    ended: bool,
}

impl Watch {
    pub fn enabled() -> Self {
        Self { enabled: true, ..Self::default() }
    }

    pub fn has_runs(&self) -> bool {
        !self.runs.is_empty()
    }

    pub fn next_step(&mut self) {
        self.step += 1;
    }

    pub fn end_run(&mut self) {
        self.ended = true;
    }

    /// The run that a call of `role` would start, if it does not continue the last one. `meter` measures
    /// the picture before the call, and is called only if that is needed.
    pub fn new_run(&self, role: Role, meter: impl FnOnce() -> Result<Arc<Meter>>) -> Result<Option<Run>> {
        let last = self.runs.last();
        if !self.enabled || (!self.ended && last.is_some_and(|run| run.role == role)) {
            return Ok(None);
        }
        let needed = last.is_some_and(|run| role != Role::Exempt || !run.suspects.is_empty());
        let start = needed.then(meter).transpose()?.map(Reading::Pending);
        Ok(Some(Run { role, start, suspects: Vec::new() }))
    }

    /// Records a call that changed the picture, with what [`Self::new_run`] gave for it.
    pub fn record(&mut self, call: &Call, new_run: Option<Run>) -> Result<()> {
        self.runs.extend(new_run);
        self.ended = false;
        let may_clip = !matches!(call.operation()?.clipping, Clipping::Ignored);
        if let Some(run) = self.runs.last_mut().filter(|run| may_clip && run.role != Role::Exempt) {
            run.suspects.push(Suspect { step: self.step, op: call.op.clone() });
        }
        self.release_meters()
    }

    fn release_meters(&mut self) -> Result<()> {
        let mut pending = 0;
        for reading in self.runs.iter_mut().rev().filter_map(|run| run.start.as_mut()) {
            if let Reading::Pending(meter) = reading {
                if meter.is_complete() || pending == MAX_PENDING {
                    *reading = Reading::Known(meter.stats()?);
                } else {
                    pending += 1;
                }
            }
        }
        Ok(())
    }

    /// One span for each run that has a suspect, in order.
    pub fn spans(&self, input: &Reading, output: &Reading) -> Result<Vec<Span>> {
        let mut spans: Vec<Span> = Vec::new();
        let mut continues = false;
        for (index, run) in self.runs.iter().enumerate() {
            if run.suspects.is_empty() {
                continues = false;
                continue;
            }
            // The later picture comes first, since reading it also feeds the meters under it.
            let after =
                self.runs.get(index + 1).and_then(|next| next.start.as_ref()).unwrap_or(output).stats()?;
            spans.push(match spans.last().filter(|_| continues) {
                Some(last) => Span {
                    before: last.before,
                    after,
                    suspects: [last.suspects.as_slice(), &run.suspects].concat(),
                },
                None => Span {
                    before: run.start.as_ref().unwrap_or(input).stats()?,
                    after,
                    suspects: run.suspects.clone(),
                },
            });
            continues = true;
        }
        Ok(spans)
    }
}
