//! The answer to a change: the new state, what automatic values came to, and the region's own stats.

use serde_json::json;

use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::commands::look::box_json;
use crate::commands::{Context, Report, state};
use crate::session::{Outcome, Session};
use crate::step::StepSpec;

/// The most characters that the answer to an edit should cost its reader.
const BUDGET: usize = 700;

pub fn report(
    context: &Context,
    headline: String,
    session: &Session,
    before: &Stats,
    outcome: &Outcome,
) -> Report {
    let mut report = state::report(headline, session, Some(before));
    if let Some(region) = &outcome.region {
        let bounds = region.bounds;
        let stats = state::stats_lines(&region.after, Some(&region.before));
        report.line(format!("Region {bounds}: {}", stats[1..4].join(", ")));
        let mut field = box_json(bounds);
        (field["stats"], field["before"]) = (json!(region.after), json!(region.before));
        report.set("region", field);
    }
    if let [step] = &outcome.steps[..] {
        report.set("operations", step.typed.to_string());
        report.set("resolved", step.resolved.to_string());
    }
    report.notices.extend(outcome.steps.iter().filter_map(|step| resolution(&step.typed, &step.resolved)));
    report.budget = Some(BUDGET);
    report.next = vec!["image undo".into(), state::suggested_save(context, session)];
    report
}

/// The note that says which ordinary operations an automatic one chose.
pub fn resolution(typed: &StepSpec, resolved: &StepSpec) -> Option<Notice> {
    let chose =
        resolved.calls.iter().any(|call| typed.calls.iter().all(|other| other.words() != call.words()));
    chose.then(|| {
        Notice::note(NoticeCode::Resolved, format!("Resolved to: {}", StepSpec::of(resolved.calls.clone())))
    })
}
