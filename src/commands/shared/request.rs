//! Reads a command line, once, into a request: the command, its arguments and its operations. Near
//! misses are forgiven.

use std::ffi::OsString;

use clap::FromArgMatches;

use super::answer::Answer;
use super::context::Context;
use super::globals::Globals;
use super::phrase::is_picture_path;
use super::site::{Scope, Site};
use super::spec::Command;
use super::usage;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result, caught};
use crate::base::notice::Notice;
use crate::base::progress::Job;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::{commands, ops, step};

/// What people type for `--confirm` in other programs.
const FORCING: [&str; 5] = ["--force", "--yes", "--overwrite", "-y", "-f"];

struct Request {
    command: &'static Command,
    site: Site,
    /// How a command that was spelt another way was understood.
    note: Option<Notice>,
}

/// Runs one command line, given without the program's name. Its flags add to those `inherited`.
pub fn run(inherited: Globals, typed: &[OsString]) -> Answer {
    let (global_flags, words) = divide(&Globals::parser(), &[], typed);
    // Even a line that cannot be read is answered in JSON if that was asked for.
    let json = inherited.json || global_flags.iter().any(|word| word == "--json");
    let mut site = Site {
        globals: Globals { json, ..inherited },
        typed: typed.to_vec(),
        command: "",
        operations: Vec::new(),
        flags: Vec::new(),
        is_one_shot: false,
        scope_of: |name| commands::find(name).map_or(Scope::Anywhere, |command| command.scope),
    };
    let globals = read_globals(&site.globals, &global_flags, &words);
    site.globals = globals.clone().unwrap_or(site.globals);
    site.globals.json |= site.globals.root.is_none() && json_by_default();
    let answer = globals.and_then(|_| caught(|| Request::read(site.clone(), &words)?.answer()));
    answer.unwrap_or_else(|error| Answer {
        command: command_name(&words),
        ..placed(Answer::failure(error), &site)
    })
}

fn json_by_default() -> bool {
    let off = ["", "0", "false", "no", "off"];
    std::env::var("IMAGE_JSON").is_ok_and(|value| !off.contains(&value.to_lowercase().as_str()))
}

fn read_globals(inherited: &Globals, flags: &[OsString], others: &[OsString]) -> Result<Globals> {
    let mut others = others.iter().take_while(|word| *word != "--").map(|word| word.to_string_lossy());
    if let Some(flag) = others.find(|word| FORCING.contains(&word.split('=').next().unwrap_or_default())) {
        return Err(Error::usage(format!("There is no option {flag}."))
            .hint("To allow overwriting or discarding, use --confirm"));
    }
    let typed =
        Globals::parser().try_get_matches_from(flags).and_then(|matches| Globals::from_arg_matches(&matches));
    let typed = typed.map_err(|cause| {
        Error::usage(format!("image: {}.", usage::complaint(&cause)))
            .suggest("See the flags with", Suggestion::command("help"))
    })?;
    inherited.clone().with(typed)
}

/// The name to give in the answer, even if the words cannot be read.
fn command_name(words: &[OsString]) -> String {
    let first = words.first().map_or("help".into(), |word| word.to_string_lossy());
    commands::find(&first).map_or(first.chars().take(40).collect(), |command| command.name.into())
}

impl Request {
    fn read(site: Site, words: &[OsString]) -> Result<Self> {
        let (command, words, note) = choose(words)?;
        let takes_operations = command.handler.takes_operations();
        let (flags, operations) = if takes_operations {
            divide(&command.parser(), command.leading_flags, &words)
        } else {
            (words, Vec::new())
        };
        let is_one_shot = takes_operations && command.scope == Scope::Anywhere;
        Ok(Self {
            command,
            site: Site { command: command.name, operations, flags, is_one_shot, ..site },
            note,
        })
    }

    fn answer(self) -> Result<Answer> {
        let Self { command, site, note } = self;
        let context = Context::new(site.clone(), command.examples.first().copied())?;
        context.notify_all(note);
        let _working = (!site.globals.json).then(|| site.globals.monitor.start(Job::Command(command.name)));
        let outcome = caught(|| {
            let arguments = command.parser().try_get_matches_from(&site.flags);
            let arguments = arguments.map_err(|cause| usage::error(&context, &command.syntax(), &cause))?;
            command.handler.run(&context, &arguments, &site.operations)
        });
        let answer = Answer {
            command: command.name.into(),
            notices: context.take_notices(),
            ..outcome.unwrap_or_else(Answer::failure)
        };
        Ok(placed(answer, &context.site()))
    }
}

/// The answer with each of its suggestions made a command that runs as printed, or left out.
fn placed(mut answer: Answer, site: &Site) -> Answer {
    let presentation = &mut answer.presentation;
    presentation.next = presentation.next.drain(..).filter_map(|command| site.place(command)).collect();
    presentation.error = presentation.error.take().map(|error| {
        let error = with_consent(error).map_commands(|command| site.place(command));
        if error.hint.is_empty() { error.suggest("See", Suggestion::help(site.command)) } else { error }
    });
    for notice in &mut answer.notices {
        notice.fix = notice.fix.take().and_then(|fix| site.place_fix(fix));
    }
    Answer { globals: site.globals.clone(), ..answer }
}

/// Ends a request for consent with the same command line, confirmed, unless it has a way ahead of its own.
fn with_consent(error: Error) -> Error {
    let has_way_ahead =
        error.hint.0.iter().any(|advice| matches!(advice.command, Some(Suggestion::Again(_))));
    if error.code != Code::ConfirmationRequired || has_way_ahead {
        return error;
    }
    error.or_suggest("To go ahead", Suggestion::again_with(["--confirm"]))
}

/// The command that the words ask for, and the words that are left for it.
fn choose(words: &[OsString]) -> Result<(&'static Command, Vec<OsString>, Option<Notice>)> {
    let table =
        |name| commands::find(name).ok_or_else(|| Error::internal("a command is missing from the table"));
    let Some((first, rest)) = words.split_first() else { return Ok((table("help")?, Vec::new(), None)) };
    let typed = first.to_string_lossy();
    let flags = || words.iter().take_while(|word| *word != "--");
    if flags().any(|word| word == "--help" || word == "-h") {
        let operation = flags().find(|word| {
            word.to_string_lossy().strip_prefix("--").is_some_and(|name| ops::find(name).is_some())
        });
        return Ok((
            table("help")?,
            operation.or(Some(first).filter(|_| !step::is_flag(&typed))).into_iter().cloned().collect(),
            None,
        ));
    }
    if ["--version", "-V", "version"].contains(&&*typed) {
        return Ok((table("help")?, vec!["version".into()], None));
    }
    let (mut command, rest) =
        match (commands::find(&typed.to_lowercase()), ops::find(typed.trim_start_matches('-'))) {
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
    let read_as = Suggestion::command(command.name).args(&rest);
    let note =
        (typed != command.name).then(|| Notice::note(NoticeCode::Respelled, format!("Read as: {read_as}")));
    Ok((command, rest, note))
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
    let names = commands::all().map(|command| command.name).chain(ops::all().map(|op| op.name));
    let error = Error::new(Code::UnknownCommand, format!("There is no command {}.", values::quoted(&typed)));
    match values::nearest(typed.trim_start_matches('-'), names) {
        _ if is_picture_path(first) => {
            error.suggest("To edit that picture", Suggestion::command("open").path(first))
        }
        Some(name) if commands::find(name).is_some() => {
            error.suggest("Did you mean", Suggestion::command(name).args(rest))
        }
        Some(name) => error.suggest("Did you mean", Suggestion::edit([format!("--{name}")]).args(rest)),
        None => {
            error.suggest("Start with image open <path>, or list the commands", Suggestion::command("help"))
        }
    }
}

/// Whether `word`, which follows the flag of `argument`, is its value.
fn is_value_of(argument: &clap::Arg, word: &OsString) -> bool {
    let text = word.to_string_lossy();
    // No flag has a space in its name, so such a word is the user's own text.
    if text.starts_with("--") {
        return argument.is_allow_hyphen_values_set()
            && text.split('=').next().is_some_and(|name| name.contains(' '));
    }
    let is_optional = argument.get_num_args().is_some_and(|count| count.min_values() == 0);
    let names_file = argument.get_value_hint() == clap::ValueHint::AnyPath;
    !is_optional || (!step::is_flag(&text) && is_picture_path(word) == names_file)
}

/// Separates the flags of `parser`, with their values, from the other words. Those that are `leading`
/// are the parser's only before the first operation.
fn divide(parser: &clap::Command, leading: &[&str], words: &[OsString]) -> (Vec<OsString>, Vec<OsString>) {
    let mut own = Vec::new();
    let mut rest = Vec::new();
    let mut in_operations = false;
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
        let long = name.strip_prefix("--").unwrap_or_default();
        let is_left = in_operations && leading.contains(&long);
        match parser.get_arguments().find(is_named).filter(|_| !is_left) {
            _ if text == "--" => rest.extend([word].into_iter().chain(words.by_ref()).cloned()),
            Some(argument) => {
                let wants = argument.get_action().takes_values() && name.len() == text.len();
                own.extend(
                    [word]
                        .into_iter()
                        .chain(words.next_if(|next| wants && is_value_of(argument, next)))
                        .cloned(),
                );
            }
            // The picture that the command makes counts as a first step, which `--then` may follow.
            None if long == "then" && !leading.is_empty() && !in_operations => {}
            None => {
                in_operations |= !leading.is_empty() && ops::find(long).is_some();
                rest.push(word.clone());
            }
        }
    }
    (own, rest)
}
