//! Fits a suggested command to the place where it is offered, so that it runs as printed.

use std::ffi::OsString;

use super::globals::Globals;
use crate::base::shell;
use crate::base::suggestion::Suggestion;

/// What a command works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// It needs no session.
    Anywhere,
    /// The current session, unless it is given a file.
    SessionOrFile,
    Session,
}

/// The command line that is being answered.
#[derive(Clone)]
pub struct Site {
    pub globals: Globals,
    /// Every word after `image`, as typed.
    pub typed: Vec<OsString>,
    pub command: &'static str,
    /// The command's operations, and the words among them that belong to no flag.
    pub operations: Vec<OsString>,
    /// The command's own flags.
    pub flags: Vec<OsString>,
    /// It edits files, so no session stands behind what it says.
    pub is_one_shot: bool,
    pub scope_of: fn(&str) -> Scope,
}

impl Site {
    /// The whole command, with this one's session and root. None if it would not run here.
    pub fn place(&self, suggestion: Suggestion) -> Option<Suggestion> {
        match suggestion {
            Suggestion::Command(words) => self.scoped(words),
            Suggestion::Edit(words) if self.is_one_shot => Some(Suggestion::Operations(words)),
            Suggestion::Edit(words) => self.scoped([vec!["edit".into()], words].concat()),
            Suggestion::Correction { wrong, right } => match self.corrected(&wrong, &right) {
                Some(words) => self.scoped(words),
                None => self.place(Suggestion::Edit(right)),
            },
            Suggestion::Again(added) => Some(Suggestion::Command(with_flags(&self.typed, &added))),
            Suggestion::Operations(_) => Some(suggestion),
            Suggestion::Sequence(commands) => self.sequence(commands),
        }
    }

    /// The same for the fix of a command that has succeeded, which is a whole command or nothing.
    pub fn place_fix(&self, fix: Suggestion) -> Option<Suggestion> {
        // Running a one-shot command again replaces what it has just written.
        let rewrites =
            self.is_one_shot && matches!(fix, Suggestion::Correction { .. } | Suggestion::Again(_));
        match self.place(fix)? {
            Suggestion::Operations(_) => None,
            Suggestion::Command(words) if rewrites && !self.globals.confirm => {
                Some(Suggestion::Command(with_flags(&words, &["--confirm".into()])))
            }
            placed => Some(placed),
        }
    }

    fn sequence(&self, commands: Vec<Suggestion>) -> Option<Suggestion> {
        let placed: Vec<Suggestion> =
            commands.into_iter().map(|command| self.place(command)).collect::<Option<_>>()?;
        let operations = |command: &Suggestion| match command {
            Suggestion::Operations(words) => Some(words.clone()),
            _ => None,
        };
        Some(match placed.iter().map(operations).collect::<Option<Vec<_>>>() {
            Some(steps) => Suggestion::Operations(steps.join(&OsString::from("--then"))),
            None => Suggestion::Sequence(placed),
        })
    }

    fn scoped(&self, mut words: Vec<OsString>) -> Option<Suggestion> {
        let scope = (self.scope_of)(words.first()?.to_str()?);
        if scope == Scope::Session && self.is_one_shot {
            return None;
        }
        if let Some(name) = self.globals.session.as_ref().filter(|_| scope != Scope::Anywhere) {
            words.splice(1..1, ["--session".into(), name.into()]);
        }
        // A server supplies its own root, and refuses a second.
        if let Some(root) = self.globals.root.as_ref().filter(|_| !self.globals.served) {
            words.splice(..0, ["--root".into(), shell::path_word(root)]);
        }
        Some(Suggestion::Command(words))
    }

    /// The command's words with `right` in place of `wrong`; none if `wrong` is not among them.
    fn corrected(&self, wrong: &[OsString], right: &[OsString]) -> Option<Vec<OsString>> {
        let mut words = [vec![self.command.into()], with_flags(&self.operations, &self.flags)].concat();
        let start = words.windows(wrong.len().max(1)).position(|window| window == wrong)?;
        words.splice(start..start + wrong.len(), right.iter().cloned());
        let mut kept: Vec<OsString> = self.globals.confirm.then(|| "--confirm".into()).into_iter().collect();
        kept.extend(self.globals.max_pixels.iter().flat_map(|limit| ["--max-pixels".into(), limit.into()]));
        Some(with_flags(&words, &kept))
    }
}

/// `words` with `flags` at the end, or before a `--`, after which nothing is a flag.
fn with_flags(words: &[OsString], flags: &[OsString]) -> Vec<OsString> {
    let (before, after) = words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    [before, flags, after].concat()
}
