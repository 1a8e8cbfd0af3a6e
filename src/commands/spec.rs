//! How a command describes itself. Help, completions, the reference page and the packages follow from it.

use super::{Context, Report, Request};
use crate::base::error::{Error, Result};

/// One table entry. Write it as `Command { name: …, ..Command::BASE }`.
pub struct Command {
    pub name: &'static str,
    /// Other names with the same meaning, which are accepted.
    pub aliases: &'static [&'static str],
    pub group: Group,
    /// What follows the name, such as `PATH [--fresh]`.
    pub usage: &'static str,
    /// One short line, with no full stop.
    pub summary: &'static str,
    /// Sentences for `help`.
    pub details: &'static str,
    /// Whole commands that run while photo.jpg is open with one edit made. Tests run them.
    pub examples: &'static [&'static str],
    /// Whether the first example is among those that `open` prints; that list has little room.
    pub featured: bool,
    /// Whether it takes operations. If so, every word that is not one of its flags, bare words
    /// too, reaches it through [`Request::operations`].
    pub takes_operations: bool,
    /// Whether it works on the current session.
    pub on_session: bool,
    /// What it may overwrite or discard with `--confirm`; empty if nothing.
    pub consent: &'static str,
    /// Adds its own arguments: `<Args as clap::Args>::augment_args`.
    pub arguments: fn(clap::Command) -> clap::Command,
    pub run: fn(&Context, &Request) -> Result<Report>,
}

impl Command {
    pub const BASE: Self = Self {
        name: "",
        aliases: &[],
        group: Group::Learn,
        usage: "",
        summary: "",
        details: "",
        examples: &[],
        featured: false,
        takes_operations: false,
        on_session: false,
        consent: "",
        arguments: |command| command,
        run: |_, _| Err(Error::internal("a command has no body")),
    };

    /// The parser of the command's own arguments.
    pub fn parser(&self) -> clap::Command {
        let bare = clap::Command::new(self.name)
            .no_binary_name(true)
            .disable_help_flag(true)
            .args_override_self(true);
        (self.arguments)(bare).about(self.summary).long_about(None)
    }

    /// Such as `open PATH [--fresh]`.
    pub fn syntax(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Start,
    Change,
    Look,
    Finish,
    OneShot,
    Learn,
    Connect,
}

impl Group {
    pub const ALL: [Self; 7] =
        [Self::Start, Self::Change, Self::Look, Self::Finish, Self::OneShot, Self::Learn, Self::Connect];

    pub fn title(self) -> &'static str {
        match self {
            Self::Start => "Start",
            Self::Change => "Change",
            Self::Look => "Look",
            Self::Finish => "Finish",
            Self::OneShot => "Without a session",
            Self::Learn => "Learn",
            Self::Connect => "Connect",
        }
    }
}
