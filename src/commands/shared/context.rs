//! What every command is given: the workspace, and the command line that it is answering.

use std::ffi::OsString;
use std::ops::Deref;
use std::sync::Mutex;

use super::globals::Globals;
use super::site::Site;
use crate::api;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::sync::locked;
use crate::host::Host;
use crate::session::Workspace;

pub struct Context {
    pub globals: Globals,
    workspace: Workspace,
    site: Mutex<Site>,
    /// The command's first example.
    example: Option<&'static str>,
}

impl Deref for Context {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workspace
    }
}

impl Context {
    pub fn new(site: Site, example: Option<&'static str>) -> Result<Self> {
        let globals = site.globals.clone();
        let mut workspace = Workspace::create(globals.root.as_deref(), globals.max_pixels.as_deref())?;
        workspace.confirm = globals.confirm;
        workspace.standard_input = globals.standard_input;
        workspace.monitor = globals.monitor.clone();
        Ok(Self { globals, workspace, site: Mutex::new(site), example })
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The session that `--session` or the environment names.
    pub fn named_session(&self) -> Option<String> {
        self.globals.session.clone().or_else(|| self.variable("IMAGE_SESSION"))
    }

    /// The name of the session to work on.
    pub fn session_name(&self) -> Result<String> {
        if let Some(name) = self.named_session() {
            return Ok(name);
        }
        let (name, note) = self.home.current(&self.here)?;
        self.notify_all(note);
        Ok(name)
    }

    /// The session to work on, locked and repaired.
    pub fn session(&self) -> Result<api::Session<'_>> {
        api::Session::load(&self.workspace, &self.session_name()?)
    }

    pub fn site(&self) -> Site {
        let site = locked(&self.site).clone();
        Site { is_one_shot: site.is_one_shot && !self.has_used_session(), ..site }
    }

    /// Has corrections start from these words, the usual spelling of the operations that were typed.
    pub fn respell(&self, operations: Vec<OsString>) {
        locked(&self.site).operations = operations;
    }

    /// A command for a report's own fields or lines. Hints, fixes and next commands are placed for it.
    pub fn place(&self, suggestion: Suggestion) -> Suggestion {
        self.site().place(suggestion.clone()).unwrap_or(suggestion)
    }

    /// A usage error that ends with the command's first example.
    pub fn misuse(&self, message: impl Into<String>) -> Error {
        self.with_example(Error::usage(message), "Example")
    }

    /// Sets the error's next step to the command's first example, after `lead`.
    pub fn with_example(&self, error: Error, lead: &str) -> Error {
        match self.example.map(|example| (example, Suggestion::parse(example))) {
            Some((_, Some(command))) => error.suggest(lead, command),
            Some((example, None)) => error.hint(format!("{lead}: {example}")),
            None => error.suggest("See", Suggestion::help(self.site().command)),
        }
    }
}
