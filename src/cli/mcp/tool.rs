//! How an MCP tool describes itself, and the command line that a call of it stands for.

use rmcp::model::{self, ToolAnnotations};
use serde_json::{Map, Value, json};

use crate::base::error::{Error, Result};
use crate::base::{shell, values};

pub struct Tool {
    /// A command's name, or `run` for any command.
    pub name: &'static str,
    pub title: &'static str,
    pub describe: fn() -> String,
    pub effect: Effect,
    /// Whether it can call a service.
    pub online: bool,
    /// The parameter that has to be given, if there is one.
    pub required: Option<Parameter>,
    pub optional: &'static [Parameter],
}

/// The most that a tool can do to the user's files and sessions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Adds,
    Overwrites,
}

pub struct Parameter {
    pub name: &'static str,
    pub kind: Kind,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Text that is split as a shell would, though no shell runs. A list of words is taken too.
    Words,
    /// The value of this flag.
    Flag(&'static str),
    Path,
    /// One word that names something; any dashes before it are dropped.
    Name,
    Switch,
}

impl Tool {
    fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.required.iter().chain(self.optional)
    }

    pub fn listing(&self) -> model::Tool {
        let property = |parameter: &Parameter| {
            let kind = if matches!(parameter.kind, Kind::Switch) { "boolean" } else { "string" };
            (parameter.name.into(), json!({ "type": kind, "description": parameter.help }))
        };
        let schema = Map::from_iter([
            ("type".into(), json!("object")),
            ("properties".into(), Value::Object(self.parameters().map(property).collect())),
            ("required".into(), self.required.iter().map(|parameter| parameter.name).collect()),
        ]);
        let annotations = ToolAnnotations::with_title(self.title)
            .read_only(self.effect == Effect::Reads)
            .destructive(self.effect == Effect::Overwrites)
            .open_world(self.online);
        model::Tool::new(self.name, (self.describe)(), schema)
            .with_title(self.title)
            .with_annotations(annotations)
    }

    /// The command line for a call.
    pub fn words(&self, arguments: &Map<String, Value>) -> Result<Vec<String>> {
        let names: Vec<&str> = self.parameters().map(|parameter| parameter.name).collect();
        let misuse = |message: String| {
            Error::usage(message).hint(format!("The {} tool takes: {}", self.name, names.join(", ")))
        };
        if let Some(unknown) = arguments.keys().find(|key| !names.contains(&key.as_str())) {
            return Err(misuse(format!("There is no argument {}.", values::quoted(unknown))));
        }
        let given = |parameter: &Parameter| arguments.get(parameter.name).filter(|value| !value.is_null());
        if let Some(missing) = self.required.as_ref().filter(|parameter| given(parameter).is_none()) {
            return Err(misuse(format!("{} is missing.", missing.name)));
        }
        let mut words = Vec::new();
        for parameter in self.parameters() {
            let Some(value) = given(parameter) else { continue };
            words.extend(parameter.words(value).ok_or_else(|| {
                misuse(format!("{} is of the wrong type, or has an open quote.", parameter.name))
            })?);
        }
        // Suggested commands start with the program's name, and may be passed on whole.
        if self.required.as_ref().is_some_and(|parameter| matches!(parameter.kind, Kind::Words)) {
            for implied in ["image", self.name] {
                if words.first().is_some_and(|word| word == implied) {
                    words.remove(0);
                }
            }
        }
        Ok(Some(self.name.into()).filter(|_| self.name != "run").into_iter().chain(words).collect())
    }
}

impl Parameter {
    fn words(&self, value: &Value) -> Option<Vec<String>> {
        match (self.kind, value) {
            (Kind::Words, Value::String(text)) => shell::split_command(text),
            (Kind::Words, Value::Array(words)) => {
                words.iter().map(|word| word.as_str().map(Into::into)).collect()
            }
            (Kind::Flag(flag), Value::String(text)) => Some(vec![format!("{flag}={text}")]),
            (Kind::Path, Value::String(path)) => {
                Some(vec![if path.starts_with('-') { format!("./{path}") } else { path.clone() }])
            }
            (Kind::Name, Value::String(name)) => Some(vec![name.trim_start_matches('-').into()]),
            (Kind::Switch, Value::Bool(on)) => {
                Some(on.then(|| format!("--{}", self.name)).into_iter().collect())
            }
            _ => None,
        }
    }
}
