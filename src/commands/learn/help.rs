//! `help`: the commands, the operations, or one of either.

use super::pages;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::{shell, values};
use crate::commands::{self, Command, Context, GLOBAL_FLAGS, Report, Request};
use crate::ops;
use crate::step::STEP_OPTIONS;

pub const COMMAND: Command = Command {
    name: "help",
    usage: "[COMMAND | OP | ops | in]",
    summary: "List the commands, or describe a command, an operation or the regions",
    examples: &[
        "image help ops  # every edit; plain help adds apply, batch…",
        "image help levels",
        "image help save",
        "image help in",
    ],
    featured: true,
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// A command, an operation, ops (all operations) or in (the regions)
    #[arg(allow_hyphen_values = true, value_name = "TOPIC")]
    topics: Vec<String>,
}

fn run(_: &Context, request: &Request) -> Result<Report> {
    let Arguments { topics } = request.arguments()?;
    let mut report = Report::default();
    // `help edit --blur` asks about the operation; `help blur sharpen` about both.
    let topics = if topics.len() > 1 && topics[0] == "edit" { &topics[1..] } else { &topics[..] };
    for topic in topics {
        report.lines.extend(page(&topic.trim_start_matches('-').to_lowercase())?);
    }
    if topics.is_empty() {
        report.lines = pages::overview();
        report.set("commands", commands::all().map(pages::command_json).collect::<Vec<_>>());
    }
    if topics.iter().all(|topic| is_list(topic)) {
        report.set("operations", ops::all().map(pages::operation_json).collect::<Vec<_>>());
    }
    report.set("text", report.lines.join("\n"));
    Ok(report)
}

fn is_list(topic: &str) -> bool {
    ["ops", "operations", "op", "all"].contains(&topic)
}

fn page(topic: &str) -> Result<Vec<String>> {
    let has_flag = |command: &&Command| {
        command.parser().get_arguments().any(|argument| argument.get_long() == Some(topic))
    };
    let owners: Vec<String> =
        ops::all().filter(|op| op.setting(topic).is_some()).map(|op| format!("--{}", op.name)).collect();
    Ok(match (commands::find(topic), ops::find(topic)) {
        (Some(command), _) if command.name == "edit" => {
            [pages::command(command), pages::operations()].concat()
        }
        (Some(command), _) => pages::command(command),
        (_, Some(op)) => pages::operation(op),
        _ if is_list(topic) => pages::operations(),
        _ if topic == "version" => vec![format!("image {}", env!("CARGO_PKG_VERSION"))],
        _ if topic.starts_with("region") || STEP_OPTIONS.iter().any(|option| option.name == topic) => {
            pages::regions()
        }
        _ if topic == "commands" || GLOBAL_FLAGS.iter().any(|flag| flag.name == topic) => pages::overview(),
        _ if !owners.is_empty() => {
            vec![format!("--{topic} is a setting of {}; the help of each describes it.", owners.join(", "))]
        }
        _ => pages::command(commands::all().find(has_flag).ok_or_else(|| unknown(topic))?),
    })
}

fn unknown(topic: &str) -> Error {
    let names = commands::all().map(|command| command.name).chain(ops::all().map(|op| op.name));
    let hint = values::nearest(topic, names)
        .map_or(format!("Try: image search {}", shell::quote(topic)), |name| {
            format!("Did you mean: image help {name}")
        });
    Error::new(Code::UnknownTopic, format!("There is no command or operation {}.", values::quoted(topic)))
        .hint(hint)
}
