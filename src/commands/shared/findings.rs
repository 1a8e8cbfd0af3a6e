//! Findings as an answer gives them, each with a whole command.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::lookup::NamedPicture;
use super::report::Presentation;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::codecs::Format;
use crate::export::usual_format;
use crate::ops::Finding;
use crate::pixels::Rect;
use crate::region::Region;
use crate::step::StepSpec;

#[derive(Serialize, JsonSchema)]
pub struct Findings {
    /// The worst first.
    findings: Vec<Fault>,
    /// Each fix starts from the file and takes in those before it.
    #[serde(skip)]
    cumulative: bool,
    #[serde(skip)]
    next: Option<Suggestion>,
}

#[derive(Serialize, JsonSchema)]
struct Fault {
    code: String,
    message: String,
    fix: Suggestion,
    /// The operations of this fix alone.
    operations: String,
}

impl Findings {
    pub fn of(
        context: &Context,
        subject: &NamedPicture,
        findings: &[Finding],
        region: Option<(&Region, Rect)>,
    ) -> Self {
        let step = |findings: &[Finding]| StepSpec {
            region: region.map(|(region, _)| region.clone()),
            // A hard edge would show as a patch.
            feather: region
                .map(|(_, bounds)| f64::from((bounds.width.min(bounds.height) / 10).clamp(1, 100))),
            ..StepSpec::of(findings.iter().flat_map(|finding| finding.calls.clone()).collect())
        };
        let mut unused = unused_names(context, subject);
        let path = subject.file.as_ref().map(|(input, _)| input.path.as_deref().unwrap_or("-".as_ref()));
        let fault = |(index, finding): (usize, &Finding)| {
            let own = step(&findings[index..=index]);
            let fix = match path {
                None => Suggestion::edit(own.words()),
                Some(path) => {
                    let apply =
                        Suggestion::command("apply").path(path).args(step(&findings[..=index]).words());
                    apply.arg("-o").path(unused.next().unwrap_or_default())
                }
            };
            Fault {
                code: finding.code.to_string(),
                message: finding.message.clone(),
                fix: context.place(fix),
                operations: own.to_string(),
            }
        };
        let next = match &subject.file {
            Some((input, _)) => input.path.as_ref().map(|path| Suggestion::command("open").path(path)),
            None if findings.is_empty() => Some(Suggestion::command("view")),
            None => Some(Suggestion::command("try").args(step(findings).words())),
        };
        Self { findings: findings.iter().enumerate().map(fault).collect(), cumulative: path.is_some(), next }
    }

    /// Passes on what the diagnosis was unsure of. Its suggestions need a session, so a file is opened first.
    pub fn notify_doubts(context: &Context, subject: &NamedPicture, doubts: Vec<Notice>) {
        let placed = |fix: Suggestion| match &subject.file {
            Some((input, _)) => {
                input.path.as_ref().map(|path| Suggestion::command("open").path(path).then(fix))
            }
            None => Some(fix),
        };
        context
            .notify_all(doubts.into_iter().map(|doubt| Notice { fix: doubt.fix.and_then(placed), ..doubt }));
    }

    /// Starts the text of an analysis of the picture called `name`.
    pub fn present(&self, name: &str) -> Presentation {
        let count = self.findings.len();
        let verdict = if count == 0 { "no faults found".into() } else { values::count(count, "finding") };
        let mut text = Presentation::done(format!("Analyzed {name}: {verdict}"));
        for (number, Fault { message, fix, .. }) in (1..).zip(&self.findings) {
            text.line(format!("{number}. {message} Fix: {fix}"));
        }
        if self.cumulative && count > 1 {
            text.line("Each fix includes those above it, so the last one does them all.");
        }
        text.next.extend(self.next.clone());
        text
    }
}

/// Names in the working folder that need no consent and lose no transparency.
fn unused_names<'a>(context: &'a Context, subject: &NamedPicture) -> impl Iterator<Item = PathBuf> + use<'a> {
    let (stem, format) = subject
        .file
        .as_ref()
        .map_or((String::new(), Format::Png), |(input, info)| (input.stem(), info.format));
    let format = usual_format(format, subject.pixels.shape().alpha);
    let name = move |count: u32| {
        let number = if count == 1 { String::new() } else { format!("-{count}") };
        context.here.join(format!("{stem}-fixed{number}.{}", format.extensions()[0]))
    };
    (1..).map(name).filter(|path| !Path::exists(path))
}
