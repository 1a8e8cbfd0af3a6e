//! The pages of `help`, written from the command table and the operation registry.

use schemars::JsonSchema;
use serde::Serialize;

use super::globals::Globals;
use super::save_flags::SaveFlags;
use super::spec::{Command, Group};
use crate::base::suggestion::Suggestion;
use crate::guides::Guide;
use crate::ops::{self, Op, Setting};
use crate::step::STEP_OPTIONS;
use crate::{commands, region};

/// The one line for a system prompt.
pub const ONE_LINE: &str =
    "image: Image processing (open, edit, generate, analyze). Start with `image open <path>`";

/// A flag as it is typed, and what it does.
pub type Row = (String, String);

pub fn setting_rows(settings: &[Setting]) -> Vec<Row> {
    settings
        .iter()
        .map(|setting| {
            (format!("--{} {}", setting.name, setting.value).trim_end().into(), setting.help.into())
        })
        .collect()
}

/// A command's own arguments, as its parser declares them. The flags that it shares with `save` get one row.
pub fn argument_rows(command: &Command) -> Vec<Row> {
    let rows = parser_rows(&command.parser());
    if command.name == "save" {
        return rows;
    }
    let saving = parser_rows(&<SaveFlags as clap::Args>::augment_args(clap::Command::new("save")));
    let (shared, mut own): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(|row| saving.contains(row));
    if !shared.is_empty() {
        let flags: Vec<&str> = shared.iter().map(|(flag, _)| flag.trim_start_matches("-q, ")).collect();
        own.push((flags.join(", "), "As for save".into()));
    }
    own
}

pub fn global_rows() -> Vec<Row> {
    parser_rows(&Globals::parser())
}

fn parser_rows(parser: &clap::Command) -> Vec<Row> {
    let row = |argument: &clap::Arg| {
        let value = argument
            .get_value_names()
            .and_then(|names| names.first())
            .filter(|_| argument.get_action().takes_values());
        let optional = argument.get_num_args().is_some_and(|count| count.min_values() == 0);
        let flags = [
            argument.get_short().map(|short| format!("-{short},")),
            argument.get_long().map(|long| format!("--{long}")),
        ];
        let value = value.map(|value| if optional { format!("[{value}]") } else { value.to_string() });
        (
            flags.into_iter().chain([value]).flatten().collect::<Vec<_>>().join(" "),
            argument.get_help().map(ToString::to_string).unwrap_or_default(),
        )
    };
    parser.get_arguments().filter(|argument| !argument.is_hide_set()).map(row).collect()
}

pub fn region_flag_rows() -> Vec<Row> {
    let row = |flag: &region::Flag| {
        (format!("--{} {}", flag.name, flag.value.unwrap_or_default()).trim_end().into(), flag.help.into())
    };
    region::FLAGS.iter().map(row).collect()
}

pub fn region_rows() -> Vec<Row> {
    region::FORMS.iter().map(|&(form, meaning)| (form.into(), meaning.into())).collect()
}

/// A titled list, or nothing if it is empty. Columns are not padded, since spaces cost a model tokens.
pub fn section(title: &str, rows: Vec<Row>) -> Vec<String> {
    let lines = rows.iter().map(|(name, meaning)| format!("  {name}  {meaning}").trim_end().into());
    rows.first().map(|_| format!("{title}:")).into_iter().chain(lines).collect()
}

fn paragraph(text: &str) -> Vec<String> {
    text.lines().map(Into::into).collect()
}

#[derive(Serialize, JsonSchema)]
pub struct CommandEntry {
    pub name: &'static str,
    usage: String,
    pub summary: &'static str,
    pub examples: &'static [&'static str],
}

impl From<&Command> for CommandEntry {
    fn from(command: &Command) -> Self {
        Self {
            name: command.name,
            usage: command.syntax(),
            summary: command.summary,
            examples: command.examples,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct OperationEntry {
    name: &'static str,
    usage: String,
    pub summary: &'static str,
    range: &'static str,
    pub example: Suggestion,
    /// More examples, at the ends of the range.
    extremes: Vec<String>,
}

impl From<&Op> for OperationEntry {
    fn from(op: &Op) -> Self {
        Self {
            name: op.name,
            usage: op.syntax(),
            summary: op.summary,
            range: op.range,
            example: op.example_command(),
            extremes: op.extremes.iter().map(|words| format!("image edit --{} {words}", op.name)).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct GuideEntry {
    pub name: &'static str,
    pub description: String,
}

impl From<&Guide> for GuideEntry {
    fn from(guide: &Guide) -> Self {
        Self { name: guide.name, description: guide.description().into() }
    }
}

pub fn operation_names() -> String {
    ops::all().map(|op| format!("--{}", op.name)).collect::<Vec<_>>().join(" ")
}

/// The sentence on what needs `--confirm`; empty if nothing does.
pub fn consent(command: &Command) -> String {
    if command.consent.is_empty() { String::new() } else { format!("Needs --confirm: {}.", command.consent) }
}

/// The sentence on the valid values; empty if it takes none.
pub fn range(op: &Op) -> String {
    if op.value == ops::Value::None { String::new() } else { format!("Values: {}.", op.range) }
}

pub fn commands() -> Vec<String> {
    let groups = Group::ALL.into_iter().flat_map(|group| {
        let members = commands::all().filter(|command| command.group == group);
        section(group.title(), members.map(|command| (command.syntax(), command.summary.into())).collect())
    });

    let operations =
        ["Operations (OPS), each described by image help NAME:".into(), format!("  {}", operation_names())];
    groups.chain(operations).chain(section("With any command", global_rows())).collect()
}

pub fn operations() -> Vec<String> {
    let row = |op: &Op| {
        let settings: String = op.settings.iter().map(|setting| format!(" [--{}]", setting.name)).collect();
        let range = if op.value == ops::Value::None { String::new() } else { format!(" ({})", op.range) };
        (op.syntax() + &settings, format!("{}{range}", op.summary))
    };
    let groups = ops::Group::ALL.into_iter().flat_map(|group| {
        section(group.title(), ops::all().filter(|op| op.group == group).map(row).collect())
    });
    let intro =
        "Operations for edit, apply and batch. They run in the order typed; image help NAME describes one.";
    [intro.into()]
        .into_iter()
        .chain(groups)
        .chain(section("For the whole step", setting_rows(STEP_OPTIONS)))
        .collect()
}

pub fn regions() -> Vec<String> {
    let intro = "--in REGION limits a step to one part of the picture. The mask comes from the picture before the \
                 step, and the result is blended through it once. A step takes one --in, and no operation that \
                 moves the whole picture; --then starts another step.";
    let example = "Example: image edit --brightness 20 --in 50%x50%+25%+25% --feather 30";
    [
        paragraph(intro),
        section("Regions", region_rows()),
        section("After --in, each acting on what is selected so far", region_flag_rows()),
        section("For the whole step", setting_rows(STEP_OPTIONS)),
        paragraph(example),
    ]
    .concat()
}

pub fn command(command: &Command) -> Vec<String> {
    [
        vec![format!("image {}", command.syntax()), format!("{}.", command.summary)],
        paragraph(command.details),
        section("Arguments", argument_rows(command)),
        paragraph(&consent(command)),
        section(
            "Examples",
            command.examples.iter().map(|&example| (example.into(), String::new())).collect(),
        ),
    ]
    .concat()
}

pub fn operation(op: &Op) -> Vec<String> {
    let regions = if op.motion == ops::Motion::Still {
        "To change only a part, add --in REGION: see image help in"
    } else {
        ""
    };
    [
        vec![op.syntax(), format!("{}.", op.summary)],
        paragraph(op.details),
        paragraph(&range(op)),
        section("Settings, typed after it", setting_rows(op.settings)),
        paragraph(regions),
        vec![format!("Example: {}", op.example_command())],
    ]
    .concat()
}
