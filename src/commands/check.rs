//! `check`: turns a brief into an exit status.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::lookup::PictureLookup;
use super::shared::region_flags::RegionFlags;
use super::shared::report::{Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use super::shared::state::Position;
use crate::analysis::rule::{Rule, RuleInput, Verdict};
use crate::analysis::stats::Stats;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::region::Region;

pub const COMMAND: Command = Command {
    name: "check",
    aliases: &["verify", "assert"],
    group: Group::Look,
    usage: "RULE… [--file PATH] [--in REGION]",
    summary: "Test the picture against rules; exit 4 if one does not hold",
    details: "A rule compares a field of the stats (width, height, brightness, contrast, saturation, \
              clipped_shadows, clipped_highlights, clipped_channels, transparency) or size, using =, !=, <, <=, \
              > or >=. Quote a rule with < or >, or write a range, which needs no quotes: brightness=50..60, \
              width=..2000. With --file, bytes, format and dpi can be checked too.",
    keywords: "verify, assert, test, rule",
    examples: &[
        "image check brightness=20..90 'clipped_highlights<50'",
        "image check --file photo.jpg format=jpeg bytes=..2MB width=100..",
    ],
    scope: Scope::SessionOrFile,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Such as 'brightness>=50' or brightness=50..60
    #[arg(required = true, value_name = "RULE", value_parser = str::parse::<Rule>)]
    rules: Vec<Rule>,
    /// Check this file in place of the session's picture
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    #[command(flatten)]
    region: RegionFlags,
}

#[derive(Serialize, JsonSchema)]
struct Checked {
    #[serde(flatten)]
    position: Option<Position>,
    results: Vec<Verdict>,
    stats: Stats,
    #[serde(skip)]
    name: String,
    /// What to do if a rule does not hold, and the words that lead up to it.
    #[serde(skip)]
    advice: (&'static str, Suggestion),
}

impl Report for Checked {
    fn present(&self) -> Presentation {
        let line =
            |verdict: &Verdict| format!("{} {}", if verdict.ok { '✓' } else { '✗' }, verdict.describe());
        let text = Presentation { lines: self.results.iter().map(line).collect(), ..Presentation::default() };
        let broken: Vec<&str> =
            self.results.iter().filter(|verdict| !verdict.ok).map(|verdict| verdict.rule.as_str()).collect();
        if broken.is_empty() {
            return Presentation {
                headline: format!("{} meets {}", self.name, values::count(self.results.len(), "rule")),
                ..text
            };
        }
        let message = format!("{} does not meet {}.", self.name, values::brief(broken.join(", ")));
        let (lead, command) = self.advice.clone();
        Presentation { error: Some(Error::new(Code::CheckFailed, message).suggest(lead, command)), ..text }
    }
}

fn run(context: &Context, Arguments { rules, file, region }: Arguments) -> Result<Checked> {
    if file.is_none() && rules.iter().any(Rule::needs_file) {
        return Err(Error::usage("Only a saved file has bytes, a format and a dpi.")
            .hint("Save the picture, then name the file with --file."));
    }
    let region = region.region()?;
    let lookup = PictureLookup::new(context);
    let subject = lookup.file_or_current(file.as_deref())?;
    let part = lookup.select(&subject, region.as_ref(), None)?;
    let facts = RuleInput {
        stats: subject.stats_of(part.as_ref())?,
        file: subject.file.as_ref().map(|(input, info)| (input.bytes.len() as u64, info.format)),
    };
    let dpi = subject.file.as_ref().and_then(|(_, info)| info.metadata.dpi);
    let verdicts: Vec<Verdict> = rules.iter().map(|rule| rule.judge(&facts, dpi)).collect();
    let advice = match (&file, retargeting(&rules, &verdicts)) {
        (Some(path), _) => ("Look closer", Suggestion::command("analyze").path(path)),
        (None, Some(target)) => {
            let within = region.iter().flat_map(Region::words);
            ("To get there", Suggestion::edit(["--target", &target]).args(within))
        }
        (None, None) => ("List the operations with", Suggestion::help("ops")),
    };
    Ok(Checked {
        position: lookup.position(),
        results: verdicts,
        stats: facts.stats,
        name: subject.name,
        advice,
    })
}

/// The value for `--target` that meets the broken rules on tone and keeps those that hold.
fn retargeting(rules: &[Rule], verdicts: &[Verdict]) -> Option<String> {
    let aimed = rules
        .iter()
        .zip(verdicts)
        .filter_map(|(rule, verdict)| Some((verdict, rule.target(verdict.actual.as_f64()?)?)));
    let mut aimed: Vec<_> = aimed.collect();
    // Of two rules on one stat, the broken one decides.
    aimed.sort_by_key(|(verdict, _)| !verdict.ok);
    aimed.last().filter(|(verdict, _)| !verdict.ok)?;
    let targets: BTreeMap<_, _> =
        aimed.into_iter().map(|(verdict, target)| (&verdict.field, target)).collect();
    Some(targets.into_values().collect::<Vec<_>>().join(","))
}
