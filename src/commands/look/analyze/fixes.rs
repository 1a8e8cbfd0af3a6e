//! Findings as an answer gives them, each with a whole command.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::base::shell;
use crate::codecs::Format;
use crate::commands::export::usual_format;
use crate::commands::look::subject::Subject;
use crate::commands::{Context, Report};
use crate::ops::Finding;
use crate::pixels::Rect;
use crate::step::StepSpec;

pub fn add(
    report: &mut Report,
    context: &Context,
    subject: &Subject,
    findings: &[Finding],
    region: Option<(&str, Rect)>,
) {
    let step = |findings: &[Finding]| StepSpec {
        region: region.map(|(text, _)| text.into()),
        // A hard edge would show as a patch.
        feather: region.map(|(_, bounds)| f64::from((bounds.width.min(bounds.height) / 10).clamp(1, 100))),
        ..StepSpec::of(findings.iter().flat_map(|finding| finding.calls.clone()).collect())
    };
    let mut unused = unused_names(context, subject);
    let mut listed = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        let fix = match &subject.file {
            None => format!("image edit {}", step(&findings[index..=index])),
            // A file keeps no steps, so each fix starts from it and takes in those before.
            Some((input, _)) => {
                let from = input.path.as_deref().map_or("-".into(), shell::quote_path);
                let to = shell::quote_path(&unused.next().unwrap_or_default());
                format!("image apply {from} {} -o {to}", step(&findings[..=index]))
            }
        };
        let fix = context.globals.scoped(&fix);
        report.line(format!("{}. {} Fix: {fix}", index + 1, finding.message));
        let operations = step(&findings[index..=index]).to_string();
        listed.push(
            json!({ "code": finding.code, "message": finding.message, "fix": fix, "operations": operations }),
        );
    }
    report.set("findings", listed);
    match &subject.file {
        Some((input, _)) => {
            if findings.len() > 1 {
                report.line("Each fix includes those above it, so the last one does them all.");
            }
            report
                .next
                .extend(input.path.as_deref().map(|path| format!("image open {}", shell::quote_path(path))));
        }
        None if findings.is_empty() => report.next.push("image view".into()),
        None => report.next.push(format!("image try {}", step(findings))),
    }
}

/// Names in the working folder that need no consent and lose no transparency.
fn unused_names<'a>(context: &'a Context, subject: &Subject) -> impl Iterator<Item = PathBuf> + use<'a> {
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
