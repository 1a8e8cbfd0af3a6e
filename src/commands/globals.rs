//! The flags that work before or after any command.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Command;
use crate::base::error::{Error, Result};
use crate::base::shell;
use crate::ops::Setting;

pub const GLOBAL_FLAGS: &[Setting] = &[
    Setting::switch("json", "answer with one JSON object (or IMAGE_JSON=1)"),
    Setting::new("session", "NAME", "the session to work on; for open, its name (or IMAGE_SESSION)"),
    Setting::switch("confirm", "allow overwriting a file or discarding unsaved steps"),
    Setting::new(
        "root",
        "DIR",
        "for serving to others: stay inside DIR, with no network, programs or environment",
    ),
    Setting::new(
        "max-pixels",
        "N",
        "the largest picture allowed, such as 800MP; default 500MP (or IMAGE_MAX_PIXELS)",
    ),
];

#[derive(Clone, Default)]
pub struct Globals {
    pub json: bool,
    /// As typed; the environment's is not here.
    pub session: Option<String>,
    pub confirm: bool,
    pub root: Option<PathBuf>,
    pub max_pixels: Option<String>,
    /// The command came over MCP, whose protocol owns standard input and output.
    pub served: bool,
    /// Reading standard input would wait for someone to type.
    pub nothing_piped: bool,
}

impl Globals {
    /// Adds the global flags of `words` and returns the other words. They are all read even after a
    /// mistake, so that the error is still given as JSON when that was asked for.
    pub fn take(self, words: &[OsString]) -> (Self, Result<Vec<OsString>>) {
        let mut globals = self;
        let mut rest = Vec::new();
        let mut outcome = Ok(());
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let (name, attached) =
                text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
            match GLOBAL_FLAGS.iter().find(|flag| name.strip_prefix("--") == Some(flag.name)) {
                Some(flag) => {
                    let is_value = |next: &&OsString| {
                        !flag.value.is_empty() && !next.to_string_lossy().starts_with("--")
                    };
                    let value = attached.map(OsString::from).or_else(|| words.next_if(is_value).cloned());
                    outcome = outcome.and(globals.set(flag, value));
                }
                None if text == "--" => rest.extend([word].into_iter().chain(words.by_ref()).cloned()),
                None if ["--force", "--yes", "--overwrite", "-y", "-f"].contains(&name) => {
                    outcome = outcome.and(Err(Error::usage(format!("There is no option {name}."))
                        .hint("To allow overwriting or discarding, use --confirm")));
                }
                None => rest.push(word.clone()),
            }
        }
        let asked = |value: String| !["0", "false", "no", "off"].contains(&value.to_lowercase().as_str());
        globals.json |= globals.variable("IMAGE_JSON").is_some_and(asked);
        (globals, outcome.map(|()| rest))
    }

    fn set(&mut self, flag: &Setting, value: Option<OsString>) -> Result<()> {
        let text = value.as_ref().map(|value| value.to_string_lossy().into_owned());
        match (flag.name, value) {
            ("json", None) => self.json = true,
            ("confirm", None) => self.confirm = true,
            ("root", _) if self.root.is_some() => {
                return Err(Error::usage("--root cannot be given twice.").hint("Leave the second one out."));
            }
            ("root", Some(folder)) => self.root = Some(folder.into()),
            ("session", Some(_)) => self.session = text,
            ("max-pixels", Some(_)) => self.max_pixels = text,
            (name, _) => {
                let problem = if flag.value.is_empty() { "takes no value" } else { "needs a value" };
                return Err(Error::usage(format!("--{name} {problem}."))
                    .hint(format!("Write it as: --{name} {}", flag.value).trim_end()));
            }
        }
        Ok(())
    }

    /// An environment variable that is set and not empty. Under `--root` there are none.
    pub fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty() && self.root.is_none())
    }

    /// `text` with each command in it aimed at the same session and root as this one, so that it runs as printed.
    pub fn scoped(&self, text: &str) -> String {
        // A server supplies its own root, and refuses a second.
        let root = self.root.as_ref().filter(|_| !self.served);
        if root.is_none() && self.session.is_none() {
            return text.into();
        }
        let root = root.map(|root| format!("--root {} ", shell::quote_path(root))).unwrap_or_default();
        let session = self.session.as_ref().map(|name| format!(" --session {}", shell::quote(name)));
        let mut result = String::new();
        let mut done = 0;
        for (at, command) in commands_in(text) {
            let session = session.as_deref().filter(|_| command.on_session).unwrap_or_default();
            result += &format!("{}image {root}{}{session}", &text[done..at], command.name);
            done = at + "image ".len() + command.name.len();
        }
        result + &text[done..]
    }
}

/// Each `image COMMAND` in `text`, with where it starts.
fn commands_in(text: &str) -> Vec<(usize, &'static Command)> {
    let mut found = Vec::new();
    let mut join_os = false;
    for (at, c) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        // Once a command has begun, quotes hold the user's own text; before that they are apostrophes.
        join_os ^= c == '\'' && !found.is_empty() && !before.ends_with('\\');
        if !join_os && (before.is_empty() || before.ends_with([' ', '\n'])) {
            let name = rest.strip_prefix("image ").and_then(|rest| rest.split([' ', '\n']).next());
            found
                .extend(super::all().find(|command| Some(command.name) == name).map(|command| (at, command)));
        }
    }
    found
}
