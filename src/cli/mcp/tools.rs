//! The few MCP tools: one for each of the commonest commands, and `run` for the rest.

use super::tool::{Effect, Kind, Parameter, Tool};
use crate::commands::{self, Group, pages};
use crate::ops;

/// Some hosts cut a description after this many characters.
const MAX_DESCRIPTION: usize = 2048;

const fn parameter(name: &'static str, kind: Kind, help: &'static str) -> Parameter {
    Parameter { name, kind, help }
}

const SESSION: Parameter =
    parameter("session", Kind::Flag("--session"), "The session; by default the last one opened");
const CONFIRM: Parameter =
    parameter("confirm", Kind::Switch, "Allow overwriting a file or discarding unsaved steps");

pub const ALL: &[Tool] = &[
    Tool {
        name: "open",
        title: "Open a picture",
        describe: || {
            "Start editing a picture file. Returns its stats and a preview. The file itself is never changed."
                .into()
        },
        effect: Effect::Adds,
        online: false,
        required: Some(parameter("path", Kind::Path, "The picture's file")),
        optional: &[
            parameter("fresh", Kind::Switch, "Start again even if this file is already open"),
            SESSION,
        ],
    },
    Tool {
        name: "edit",
        title: "Edit the open picture",
        describe: describe_edit,
        effect: Effect::Adds,
        online: true,
        required: Some(parameter("operations", Kind::Words, "Such as: --crop 16:9 --brightness 10")),
        optional: &[SESSION],
    },
    Tool {
        name: "save",
        title: "Save the open picture",
        describe: describe_save,
        effect: Effect::Overwrites,
        online: false,
        required: Some(parameter("path", Kind::Flag("--output"), "The file to write")),
        optional: &[parameter("options", Kind::Words, "Such as: --max-bytes 200KB"), CONFIRM, SESSION],
    },
    Tool {
        name: "view",
        title: "Look at a picture",
        describe: || "Look at the open picture or a file: whole, close up, or before and after.".into(),
        effect: Effect::Reads,
        online: false,
        required: None,
        optional: &[
            parameter("path", Kind::Path, "A file, in place of the open picture"),
            parameter("zoom", Kind::Flag("--zoom"), "Show only this part, such as 400x300+100+50"),
            parameter("grid", Kind::Switch, "Draw lines labelled in the full picture's pixels"),
            parameter("compare", Kind::Switch, "Show the original beside the current picture"),
            SESSION,
        ],
    },
    Tool {
        name: "help",
        title: "Read the help",
        describe: || "The ranges, settings and examples of an operation or a command.".into(),
        effect: Effect::Reads,
        online: false,
        required: None,
        optional: &[parameter(
            "topic",
            Kind::Name,
            "Such as crop or batch; ops lists the operations, in the regions",
        )],
    },
    Tool {
        name: "run",
        title: "Run any command",
        describe: describe_run,
        effect: Effect::Overwrites,
        online: true,
        required: Some(parameter("command", Kind::Words, "Such as: analyze, undo 2, or search 'too dark'")),
        optional: &[CONFIRM, SESSION],
    },
];

pub fn find(name: &str) -> Option<&'static Tool> {
    ALL.iter().find(|tool| tool.name == name)
}

fn describe_edit() -> String {
    let names: Vec<String> = ops::all().map(|op| format!("--{}", op.name)).collect();
    let head = format!(
        "Change the open picture by one step, which can be undone. Returns the stats before and after, warnings \
         and a preview. Add --in REGION to change a part; --then starts another step. The help tool gives each \
         operation's values.\nOperations: {}",
        names.join(" ")
    );
    with_lines(head, ops::all().filter(|op| op.featured).map(|op| format!("{}: {}", op.syntax(), op.summary)))
}

fn describe_save() -> String {
    let rows = commands::find("save").map(pages::argument_rows).unwrap_or_default();
    let flags: Vec<String> =
        rows.into_iter().map(|(flag, _)| flag).filter(|flag| flag.starts_with("--")).collect();
    format!("Write the open picture to a file, in the format of its ending. Options: {}", flags.join(", "))
}

fn describe_run() -> String {
    let others =
        || commands::all().filter(|command| command.group != Group::Connect && find(command.name).is_none());
    let names: Vec<&str> = others().map(|command| command.name).collect();
    let head = format!("Run any image command, such as one that an answer suggests: {}.", names.join(", "));
    with_lines(head, others().map(|command| format!("{}: {}", command.name, command.summary)))
}

/// `head`, and as many of `lines` as a host will show.
fn with_lines(head: String, lines: impl Iterator<Item = String>) -> String {
    let mut text = head;
    for line in lines {
        if text.len() + line.len() >= MAX_DESCRIPTION {
            break;
        }
        text = text + "\n" + &line;
    }
    text
}
