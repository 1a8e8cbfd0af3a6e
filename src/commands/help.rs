//! `help`: the commands, the operations, or one of either.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::globals::Globals;
use super::shared::overview;
use super::shared::pages::{self, CommandEntry, OperationEntry};
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Handler};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::region::{self, Flag};
use crate::step::STEP_OPTIONS;
use crate::{commands, ops};

pub const COMMAND: Command = Command {
    name: "help",
    usage: "[COMMAND | OP | commands | ops | in]…",
    summary: "Show how each job is done, or describe commands, operations or the regions",
    examples: &[
        "image help  # by job: batch, join, split, pdf…; help ops lists every edit…",
        "image help ops",
        "image help levels",
        "image help save",
        "image help in",
    ],
    featured: true,
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Commands and operations by name, commands or ops (a list of all), or in (the regions)
    #[arg(allow_hyphen_values = true, value_name = "TOPIC")]
    topics: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Help {
    #[serde(skip_serializing_if = "Option::is_none")]
    commands: Option<Vec<CommandEntry>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    operations: Option<Vec<OperationEntry>>,
    text: String,
}

fn run(_: &Context, Arguments { topics }: Arguments) -> Result<Help> {
    // `help edit --blur` asks about the operation; `help blur sharpen` about both.
    let topics = if topics.len() > 1 && topics[0] == "edit" { &topics[1..] } else { &topics[..] };
    let mut lines = if topics.is_empty() { overview::lines() } else { Vec::new() };
    let mut shown = Vec::new();
    let mut unknown = Vec::new();
    for topic in topics {
        match page(&topic.trim_start_matches('-').to_lowercase()) {
            Ok(page) if shown.contains(&page) => {}
            Ok(page) => shown.push(page),
            Err(error) => unknown.push(error),
        }
    }
    if shown.is_empty()
        && let Some(error) = unknown.pop()
    {
        return Err(error);
    }
    lines.extend(shown.concat());
    lines.extend(unknown.into_iter().map(|error| error.message));
    Ok(Help {
        commands: topics
            .iter()
            .all(|topic| topic == "commands")
            .then(|| commands::all().map(Into::into).collect()),
        operations: topics.iter().all(|topic| is_list(topic)).then(|| ops::all().map(Into::into).collect()),
        text: lines.join("\n"),
    })
}

impl Report for Help {
    fn present(&self) -> Presentation {
        Presentation::page(&self.text)
    }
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
        _ if topic.starts_with("region")
            || topic == "then"
            || region::FORMS.iter().any(|(form, _)| form.split([':', '[']).next() == Some(topic))
            || Flag::named(topic).is_some()
            || STEP_OPTIONS.iter().any(|option| option.name == topic) =>
        {
            pages::regions()
        }
        _ if topic == "commands"
            || Globals::parser().get_arguments().any(|flag| flag.get_long() == Some(topic)) =>
        {
            pages::commands()
        }
        _ if !owners.is_empty() => {
            vec![format!("--{topic} is a setting of {}; the help of each describes it.", owners.join(", "))]
        }
        _ => pages::command(commands::all().find(has_flag).ok_or_else(|| unknown(topic))?),
    })
}

fn unknown(topic: &str) -> Error {
    let names = commands::all().map(|command| command.name).chain(ops::all().map(|op| op.name));
    let error = Error::new(
        Code::UnknownTopic,
        format!("There is no command or operation {}.", values::quoted(topic)),
    );
    match values::nearest(topic, names) {
        Some(name) => error.suggest("Did you mean", Suggestion::help(name)),
        None => error.suggest("Try", Suggestion::command("search").arg(topic)),
    }
}
