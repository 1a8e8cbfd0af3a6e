//! The report of `analyze` on many pictures. Its text stays short whatever their number.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::report::{Presentation, Report};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::make::cull::{self, Judged};
use crate::ops::Finding;
use crate::step::StepSpec;

/// The names on a line, and the lines of groups and of failures.
const NAMES: usize = 12;
const LINES: usize = 8;

#[derive(Serialize, JsonSchema)]
pub struct Culling {
    /// In the order of the inputs.
    results: Vec<Verdict>,
    /// Groups of pictures that show the same thing, with the best first.
    duplicates: Vec<Vec<ShownPath>>,
    /// Those that are sharp and well exposed, and have no better duplicate.
    keepers: Vec<ShownPath>,
}

#[derive(Serialize, JsonSchema)]
struct Verdict {
    input: ShownPath,
    /// The worst first.
    findings: Vec<BriefFault>,
    /// What may be a fault, and may be meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    doubts: Vec<NoticeCode>,
    /// About 100 for a crisp photo, and under 40 for a blurry one. Null if the file could not be read.
    sharpness: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
struct BriefFault {
    code: String,
    message: String,
    /// The operations that fix it.
    operations: String,
}

impl Culling {
    pub fn of(context: &Context, paths: &[PathBuf]) -> Result<Self> {
        let culled = cull::cull(context, paths)?;
        let fault = |finding: Finding| BriefFault {
            code: finding.code.to_string(),
            message: finding.message,
            operations: StepSpec::of(finding.calls).to_string(),
        };
        let verdict = |(path, result): (&PathBuf, Result<Judged>)| match result {
            Ok(judged) => Verdict {
                input: path.into(),
                findings: judged.findings.into_iter().map(fault).collect(),
                doubts: judged.doubts.iter().map(|doubt| doubt.code).collect(),
                sharpness: Some(values::rounded(judged.sharpness.into(), 1)),
                error: None,
            },
            Err(error) => Verdict {
                input: path.into(),
                findings: Vec::new(),
                doubts: Vec::new(),
                sharpness: None,
                error: Some(error),
            },
        };
        let group = |members: &Vec<usize>| members.iter().map(|&member| (&paths[member]).into()).collect();
        Ok(Self {
            keepers: culled.keepers().into_iter().map(|index| (&paths[index]).into()).collect(),
            duplicates: culled.duplicates.iter().map(group).collect(),
            results: paths.iter().zip(culled.results).map(verdict).collect(),
        })
    }

    /// The deepest folder that holds every input.
    fn folder(&self) -> &Path {
        let holds_all = |folder: &&Path| self.results.iter().all(|result| result.input.0.starts_with(folder));
        self.results[0].input.0.ancestors().skip(1).find(holds_all).unwrap_or("".as_ref())
    }
}

impl Report for Culling {
    fn present(&self) -> Presentation {
        let folder = self.folder();
        let listed = |paths: &[&ShownPath]| {
            let name =
                |path: &&ShownPath| values::brief(path.0.strip_prefix(folder).unwrap_or(&path.0).display());
            let more = if paths.len() > NAMES {
                format!(" and {} more", paths.len() - NAMES)
            } else {
                String::new()
            };
            paths.iter().take(NAMES).map(name).collect::<Vec<_>>().join(", ") + &more
        };
        let mut by_code: BTreeMap<String, Vec<&ShownPath>> = BTreeMap::new();
        for result in &self.results {
            let faults = result.findings.iter().map(|fault| fault.code.clone());
            for code in faults.chain(result.doubts.iter().map(ToString::to_string)) {
                by_code.entry(code).or_default().push(&result.input);
            }
        }
        let faulty: Vec<&Verdict> =
            self.results.iter().filter(|result| !result.findings.is_empty()).collect();
        let failures: Vec<&Error> = self.results.iter().filter_map(|result| result.error.as_ref()).collect();
        let total = values::count(self.results.len(), "picture");
        let groups = values::count(self.duplicates.len(), "group");
        let headline = format!(
            "Analyzed {total} in {}: {} with faults, {groups} of duplicates",
            folder.display(),
            faulty.len()
        );

        let mut text = match failures.first() {
            None => Presentation::done(headline),
            Some(first) => {
                let error = Error::new(
                    Code::BatchFailed,
                    format!("{} of {total} could not be read.", failures.len()),
                );
                Presentation {
                    lines: vec![headline],
                    error: Some(Error { hint: first.hint.clone(), ..error }),
                    ..Presentation::default()
                }
            }
        };
        text.lines.extend(
            by_code.iter().map(|(code, paths)| format!("{code} ({}): {}", paths.len(), listed(paths))),
        );
        if !self.duplicates.is_empty() {
            text.line("Duplicates, the best first:");
        }
        text.lines.extend(
            self.duplicates.iter().take(LINES).map(|group| format!("  {}", listed(&Vec::from_iter(group)))),
        );
        if self.duplicates.len() > LINES {
            text.line(format!("  … and {} more", self.duplicates.len() - LINES));
        }
        if !self.keepers.is_empty() {
            text.line(format!(
                "Keepers ({}): {}",
                self.keepers.len(),
                listed(&Vec::from_iter(&self.keepers))
            ));
        }
        text.lines.extend(failures.iter().take(LINES).map(|error| format!("Unreadable: {}", error.message)));
        text.line("No file was changed. --json lists every picture, with its sharpness.");
        text.next.extend(faulty.first().map(|result| Suggestion::command("analyze").path(&result.input.0)));
        text
    }
}
