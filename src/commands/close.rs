//! `close`: removes a session and everything in it.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::destination::remove_heat_maps;
use super::shared::report::{Presentation, Report};
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler};
use crate::base::code::Code;
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;

pub const COMMAND: Command = Command {
    name: "close",
    group: Group::Finish,
    usage: "[NAME]",
    summary: "Remove a session, with its history and its copy of the original",
    details: "The source and any saved files stay as they are.",
    examples: &["image save -o done.jpg && image close", "image close photo --confirm"],
    scope: Scope::Session,
    consent: "closing a session that has unsaved steps",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The session; the current one if left out
    name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Closed {
    session: String,
    freed_bytes: u64,
    #[serde(skip)]
    discarded: Option<String>,
}

impl Report for Closed {
    fn present(&self) -> Presentation {
        let discarded =
            self.discarded.as_ref().map(|loss| format!(", discarding {loss}")).unwrap_or_default();
        let headline =
            format!("Closed {}{discarded}; freed {}", self.session, describe_bytes(self.freed_bytes));
        Presentation { next: vec![Suggestion::command("sessions")], ..Presentation::done(headline) }
    }
}

/// The session is not loaded, so that one too damaged to load can still be closed.
fn run(context: &Context, Arguments { name }: Arguments) -> Result<Closed> {
    let home = &context.home;
    let name = name.map_or_else(|| context.session_name(), Ok)?;
    let lock = home.lock_existing(&name)?;
    let loss = match home.record(&name) {
        Ok(record) => record.unsaved(),
        Err(error) if error.code == Code::SessionDamaged => Some("whatever its damaged history held".into()),
        Err(error) => return Err(error),
    };
    if let Some(loss) = loss.as_ref().filter(|_| !context.confirm) {
        let mut save = Suggestion::command("save").arg("-o").path(format!("{name}-edited.png"));
        if context.globals.session.as_ref() != Some(&name) {
            save = save.args(["--session", &name]);
        }
        return Err(Error::consent(format!("Closing {name} would discard {loss}."))
            .suggest("To keep the picture first", save));
    }
    let freed_bytes = bytes_under(&home.session_folder(&name));
    home.close(&name, &lock)?;
    remove_heat_maps(context);
    Ok(Closed { session: name, freed_bytes, discarded: loss })
}
