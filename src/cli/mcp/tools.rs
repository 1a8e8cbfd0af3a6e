//! The few MCP tools, and the command line that a call of each stands for.

use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use crate::base::error::{Error, Result};
use crate::base::{shell, values};
use crate::commands::{self, Group, pages};
use crate::ops;

struct Spec {
    /// A command's name, or `run` for any command.
    name: &'static str,
    describe: fn() -> String,
    /// The first is required.
    parameters: &'static [Parameter],
}

struct Parameter {
    name: &'static str,
    kind: Kind,
    help: &'static str,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Text that is split as a shell would, though no shell runs. A list of words is taken too.
    Words,
    /// One value, for this flag or for none.
    Value(Option<&'static str>),
    Switch,
}

const SESSION: Parameter = Parameter {
    name: "session",
    kind: Kind::Value(Some("--session")),
    help: "The session; by default the last one opened",
};
const CONFIRM: Parameter = Parameter {
    name: "confirm",
    kind: Kind::Switch,
    help: "Allow overwriting a file or discarding unsaved steps",
};

const TOOLS: &[Spec] = &[
    Spec {
        name: "open",
        describe: || {
            "Start editing a picture file. Returns its stats and a preview. The file itself is never changed."
                .into()
        },
        parameters: &[
            Parameter { name: "path", kind: Kind::Value(None), help: "The picture's file" },
            Parameter {
                name: "fresh",
                kind: Kind::Switch,
                help: "Start again even if this file is already open",
            },
            SESSION,
        ],
    },
    Spec {
        name: "edit",
        describe: || {
            let lines: Vec<String> =
                ops::all().map(|op| format!("{}: {}", op.syntax(), op.summary)).collect();
            let opening = "Change the open picture by one step, which can be undone. Returns the stats before and after, warnings and a preview. \
                           Add --in REGION to change a part. Run `help NAME` for ranges and settings.";
            format!("{opening}\n{}", lines.join("\n"))
        },
        parameters: &[
            Parameter { name: "operations", kind: Kind::Words, help: "Such as: --crop 16:9 --brightness 10" },
            SESSION,
        ],
    },
    Spec {
        name: "save",
        describe: || {
            let rows = commands::find("save").map(pages::argument_rows).unwrap_or_default();
            let flags: Vec<String> =
                rows.into_iter().map(|(flag, _)| flag).filter(|flag| flag.starts_with("--")).collect();
            format!(
                "Write the open picture to a file, in the format of its ending. Options: {}",
                flags.join(", ")
            )
        },
        parameters: &[
            Parameter { name: "path", kind: Kind::Value(Some("--output")), help: "The file to write" },
            Parameter { name: "options", kind: Kind::Words, help: "Such as: --max-bytes 200KB" },
            CONFIRM,
            SESSION,
        ],
    },
    Spec {
        name: "run",
        describe: || {
            let others = commands::all().filter(|command| command.group != Group::Connect);
            let lines: Vec<String> =
                others.map(|command| format!("{}: {}", command.syntax(), command.summary)).collect();
            format!("Run any image command, such as one that an answer suggests.\n{}", lines.join("\n"))
        },
        parameters: &[
            Parameter {
                name: "command",
                kind: Kind::Words,
                help: "Such as: analyze, undo 2, or view --compare",
            },
            CONFIRM,
            SESSION,
        ],
    },
];

pub fn list() -> Vec<Tool> {
    let property = |parameter: &Parameter| {
        let kind = if matches!(parameter.kind, Kind::Switch) { "boolean" } else { "string" };
        (parameter.name.into(), json!({ "type": kind, "description": parameter.help }))
    };
    let tool = |spec: &Spec| {
        let properties: Map<String, Value> = spec.parameters.iter().map(property).collect();
        let schema = [
            ("type", json!("object")),
            ("properties", properties.into()),
            ("required", json!([spec.parameters[0].name])),
        ];
        Tool::new(
            spec.name,
            (spec.describe)(),
            schema.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map<_, _>>(),
        )
    };
    TOOLS.iter().map(tool).collect()
}

/// The command line for a call of the tool `name`.
pub fn words(name: &str, arguments: &Map<String, Value>) -> Result<Vec<String>> {
    let spec = TOOLS.iter().find(|spec| spec.name == name);
    let spec = spec.ok_or_else(|| {
        Error::usage(format!("There is no tool {}.", values::quoted(name)))
            .hint("Pass any command to the run tool.")
    })?;
    let misuse = |message: String| {
        let names: Vec<&str> = spec.parameters.iter().map(|parameter| parameter.name).collect();
        Error::usage(message).hint(format!("The {name} tool takes: {}", names.join(", ")))
    };
    if let Some(unknown) =
        arguments.keys().find(|key| spec.parameters.iter().all(|parameter| parameter.name != *key))
    {
        return Err(misuse(format!("There is no argument {}.", values::quoted(unknown))));
    }
    let mut words = Vec::new();
    for (index, parameter) in spec.parameters.iter().enumerate() {
        match arguments.get(parameter.name).filter(|value| !value.is_null()) {
            Some(value) => words.extend(parameter.words(value).ok_or_else(|| {
                misuse(format!("{} is of the wrong type, or has an open quote.", parameter.name))
            })?),
            None if index == 0 => return Err(misuse(format!("{} is missing.", parameter.name))),
            None => {}
        }
    }
    // Suggested commands start with the program's name, and may be passed on whole.
    if matches!(spec.parameters[0].kind, Kind::Words) {
        for implied in ["image", name] {
            if words.first().is_some_and(|word| word == implied) {
                words.remove(0);
            }
        }
    }
    Ok(Some(name.into()).filter(|_| name != "run").into_iter().chain(words).collect())
}

impl Parameter {
    fn words(&self, value: &Value) -> Option<Vec<String>> {
        match (self.kind, value) {
            (Kind::Words, Value::String(text)) => shell::split(text),
            (Kind::Words, Value::Array(words)) => {
                words.iter().map(|word| word.as_str().map(Into::into)).collect()
            }
            (Kind::Value(Some(flag)), Value::String(text)) => Some(vec![format!("{flag}={text}")]),
            (Kind::Value(None), Value::String(path)) => {
                Some(vec![if path.starts_with('-') { format!("./{path}") } else { path.clone() }])
            }
            (Kind::Switch, Value::Bool(on)) => {
                Some(on.then(|| format!("--{}", self.name)).into_iter().collect())
            }
            _ => None,
        }
    }
}
