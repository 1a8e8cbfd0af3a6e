//! `check`: turns a brief into an exit status.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::rule::{Facts, Rule, Verdict};
use super::subject::{Desk, typed_region};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::shell;
use crate::commands::{Command, Context, Group, Report, Request, state};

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
    examples: &[
        "image check brightness=20..90 'clipped_highlights<50'",
        "image check --file photo.jpg format=jpeg bytes=..2MB width=100..",
    ],
    on_session: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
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
    /// Check only this part of the picture
    #[arg(long = "in", value_name = "REGION", value_parser = typed_region)]
    region: Option<String>,
}

fn run(context: &Context, request: &Request) -> Result<Report> {
    let Arguments { rules, file, region } = request.arguments()?;
    if file.is_none() && rules.iter().any(Rule::needs_file) {
        return Err(Error::usage("Only a saved file has bytes, a format and a dpi.")
            .hint("Save the picture, then name the file with --file."));
    }
    let desk = Desk::new(context);
    let subject = desk.file_or_current(file.as_deref())?;
    let part = desk.select(&subject, region.as_deref(), None)?;
    let facts = Facts {
        stats: subject.stats_of(part.as_ref())?,
        file: subject.file.as_ref().map(|(input, info)| (input.bytes.len() as u64, info.format)),
    };
    let dpi = subject.file.as_ref().and_then(|(_, info)| info.metadata.dpi);
    let verdicts: Vec<Verdict> = rules.iter().map(|rule| rule.judge(&facts, dpi)).collect();
    let mut report = Report::default();
    report.lines.extend(
        verdicts
            .iter()
            .map(|verdict| format!("{} {}", if verdict.ok { '✓' } else { '✗' }, verdict.describe())),
    );
    report.set("results", &verdicts);
    report.set("stats", facts.stats);
    let broken: Vec<&str> =
        verdicts.iter().filter(|verdict| !verdict.ok).map(|verdict| verdict.rule.as_str()).collect();
    if broken.is_empty() {
        report.headline = format!("{} meets {}", subject.name, state::count(rules.len(), "rule"));
    } else {
        let message = format!("{} does not meet {}.", subject.name, state::brief(broken.join(", ")));
        let hint = match (&file, retargeting(&rules, &verdicts)) {
            (Some(path), _) => format!("Look closer: image analyze {}", shell::quote_path(path)),
            (None, Some(target)) => {
                let within =
                    region.map_or(String::new(), |region| format!(" --in {}", shell::quote(&region)));
                format!("To get there: image edit --target {target}{within}")
            }
            (None, None) => "List the operations with: image help ops".into(),
        };
        report.error = Some(Error::new(Code::CheckFailed, message).hint(hint));
    }
    Ok(desk.sign(report))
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
