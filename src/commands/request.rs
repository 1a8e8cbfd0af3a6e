//! Sorts a command line into the command, its own flags and its operations, forgiving near misses.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, FromArgMatches};

use super::Command;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::{Notice, Notices};
use crate::base::{shell, values};
use crate::codecs::Format;
use crate::ops;
use crate::step::{self, Parsed};

pub struct Line {
    pub before: String,
    pub after: String,
}
impl Line {
    pub fn around(&self, middle: impl std::fmt::Display) -> String {
        let parts = [self.before.clone(), middle.to_string(), self.after.clone()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

pub struct Request {
    pub command: &'static Command,
    matches: ArgMatches,
    /// For a command that takes operations: every word that is not one of its own flags.
    pub words: Vec<OsString>,
    /// The rest of the line, for errors that print it corrected.
    pub line: Line,
    /// Notes on how the words were read. They lead the answer's own.
    pub notices: Notices,
}

/// The name to give in the answer, even if the words cannot be read.
pub fn command_name(words: &[OsString]) -> String {
    let first = words.first().map_or("help".into(), |word| word.to_string_lossy());
    super::find(&first).map_or(first.chars().take(40).collect(), |command| command.name.into())
}

impl Request {
    pub fn read(words: &[OsString]) -> Result<Self> {
        let notices = Notices::default();
        let (command, words) = choose(words, &notices)?;
        let parser = command.parser();
        let (own, words) =
            if command.takes_operations { divide(&parser, &words) } else { (words, Vec::new()) };
        let line = Line { before: format!("image {}", command.name), after: join_os(&own) };
        let matches = parser.try_get_matches_from(own).map_err(|error| usage_error(command, &error))?;
        Ok(Self { command, matches, words, line, notices })
    }

    /// The command's own arguments.
    pub fn arguments<T: FromArgMatches>(&self) -> Result<T> {
        T::from_arg_matches(&self.matches).map_err(|error| usage_error(self.command, &error))
    }

    /// The checked operations and the bare words.
    pub fn operations(&self) -> Result<Parsed> {
        self.operations_in(&self.words)
    }

    /// The same for some of [`Self::words`].
    pub fn operations_in(&self, words: &[OsString]) -> Result<Parsed> {
        let mut parsed = step::parse(words)?;
        parsed.notices.drain(..).for_each(|notice| self.notices.notify(notice));
        Ok(parsed)
    }

    /// A usage error that ends with the command's first example.
    pub fn misuse(&self, message: impl Into<String>) -> Error {
        Error::usage(message).hint(example_of(self.command))
    }
}

pub fn join_os(words: &[OsString]) -> String {
    shell::join(words.iter().map(|word| word.to_string_lossy()))
}

/// Whether a bare word is meant as a picture's path: it is named like one.
pub fn is_picture_path(word: &OsString) -> bool {
    word == "-" || Format::from_path(Path::new(word)).is_some()
}

/// The command that the words ask for, and the words that are left for it.
fn choose(words: &[OsString], notices: &Notices) -> Result<(&'static Command, Vec<OsString>)> {
    let table =
        |name| super::find(name).ok_or_else(|| Error::internal("a command is missing from the table"));
    let Some((first, rest)) = words.split_first() else { return Ok((table("help")?, Vec::new())) };
    let typed = first.to_string_lossy();
    let flags = || words.iter().take_while(|word| *word != "--");
    if flags().any(|word| word == "--help" || word == "-h") {
        let operation = flags().find(|word| {
            word.to_string_lossy().strip_prefix("--").is_some_and(|name| ops::find(name).is_some())
        });
        return Ok((
            table("help")?,
            operation.or(Some(first).filter(|_| !step::is_flag(&typed))).into_iter().cloned().collect(),
        ));
    }
    if ["--version", "-V", "version"].contains(&&*typed) {
        return Ok((table("help")?, vec!["version".into()]));
    }
    let (mut command, rest) =
        match (super::find(&typed.to_lowercase()), ops::find(typed.trim_start_matches('-'))) {
            (Some(command), _) => (command, rest.to_vec()),
            (None, Some(op)) => (table("edit")?, as_edit(op.name, rest)),
            (None, None) => return Err(unknown_command(first, rest)),
        };
    let has_output =
        flags().any(|word| word == "-o" || word.to_string_lossy().split('=').next() == Some("--output"));
    // A picture's name straight after a flag is that flag's value.
    let is_input = |at: usize| {
        is_picture_path(&rest[at]) && (at == 0 || !step::is_flag(&rest[at - 1].to_string_lossy()))
    };
    if command.name == "edit" && has_output && (0..rest.len()).any(is_input) {
        command = table("apply")?;
    } else if command.name == "show" && rest.first().is_some_and(is_picture_path) {
        command = table("analyze")?;
    }
    if typed != command.name {
        notices.notify(Notice::note(
            NoticeCode::Respelled,
            format!("Read as: image {} {}", command.name, join_os(&rest)).trim_end(),
        ));
    }
    Ok((command, rest))
}

/// `resize 800` as the words of an edit. A picture's path in front of the value stays in front.
fn as_edit(operation: &str, rest: &[OsString]) -> Vec<OsString> {
    let takes_file = ops::find(operation).is_some_and(|op| op.kind.may_be_file());
    let mut words = rest.to_vec();
    words.insert(
        usize::from(!takes_file && rest.first().is_some_and(is_picture_path)),
        format!("--{operation}").into(),
    );
    words
}

fn unknown_command(first: &OsString, rest: &[OsString]) -> Error {
    let typed = first.to_string_lossy();
    let names = super::all().map(|command| command.name).chain(ops::all().map(|op| op.name));
    let hint = match values::nearest(typed.trim_start_matches('-'), names) {
        _ if is_picture_path(first) => {
            format!("To edit that picture: image open {}", shell::quote_path(first.as_ref()))
        }
        Some(name) if super::find(name).is_some() => format!("Did you mean: image {name} {}", join_os(rest)),
        Some(name) => format!("Did you mean: image edit --{name} {}", join_os(rest)),
        None => "Start with image open <path>, or list the commands: image help".into(),
    };
    Error::new(Code::UnknownCommand, format!("There is no command {}.", values::quoted(&typed)))
        .hint(hint.trim_end())
}

/// Separates the command's own flags, with their values, from the other words.
fn divide(parser: &clap::Command, words: &[OsString]) -> (Vec<OsString>, Vec<OsString>) {
    let mut own = Vec::new();
    let mut rest = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let name = text.split('=').next().unwrap_or_default();
        let is_named = |argument: &&clap::Arg| {
            let mut long =
                argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
            long.any(|long| name.strip_prefix("--") == Some(long))
                || argument.get_short().is_some_and(|short| name == format!("-{short}"))
        };
        match parser.get_arguments().find(is_named) {
            _ if text == "--" => rest.extend([word].into_iter().chain(words.by_ref()).cloned()),
            Some(argument) => {
                let optional = argument.get_num_args().is_some_and(|count| count.min_values() == 0);
                let names_file = argument.get_value_names().is_some_and(|names| names[0] == "FILE");
                let is_value = |next: &&OsString| {
                    !next.to_string_lossy().starts_with("--")
                        && !(optional
                            && (step::is_flag(&next.to_string_lossy())
                                || is_picture_path(next) != names_file))
                };
                let wants = argument.get_action().takes_values() && name.len() == text.len();
                own.extend([word].into_iter().chain(words.next_if(|next| wants && is_value(next))).cloned());
            }
            None => rest.push(word.clone()),
        }
    }
    (own, rest)
}

fn example_of(command: &Command) -> String {
    command
        .examples
        .first()
        .map_or(format!("See: image help {}", command.name), |example| format!("Example: {example}"))
}

/// One of clap's complaints, in this program's voice.
fn usage_error(command: &Command, error: &clap::Error) -> Error {
    if let Some(ours) = std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<Error>()) {
        return if ours.hint.is_empty() { ours.clone().hint(example_of(command)) } else { ours.clone() };
    }
    let rendered = error.render().to_string();
    let complaint: Vec<&str> = rendered
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .trim_start_matches("error: ")
        .split_whitespace()
        .collect();
    let message = format!("image {}: {}.", command.syntax(), complaint.join(" ").trim_end_matches('.'));
    let stray = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let hint = match (stray.strip_prefix("--").and_then(ops::find), error.get(ContextKind::SuggestedArg)) {
        (Some(op), _) if error.kind() == ErrorKind::UnknownArgument => {
            format!("--{} is an edit: {}", op.name, op.example_command())
        }
        (_, Some(meant)) => format!("Did you mean {meant}? {}", example_of(command)),
        _ => example_of(command),
    };
    let wrong_value = matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::ValueValidation);
    if wrong_value { Error::invalid(message) } else { Error::usage(message) }.hint(hint)
}
