//! `close`: removes a session and everything in it.

use crate::base::code::Code;
use crate::base::disk::{bytes_under, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::shell;
use crate::commands::{Command, Context, Group, Report, Request};

pub const COMMAND: Command = Command {
    name: "close",
    group: Group::Finish,
    usage: "[NAME]",
    summary: "Remove a session, with its history and its copy of the original",
    details: "The source and any saved files stay as they are.",
    examples: &["image save -o done.jpg && image close", "image close photo --confirm"],
    on_session: true,
    consent: "closing a session that has unsaved steps",
    arguments: <Arguments as clap::Args>::augment_args,
    run,
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The session; the current one if left out
    name: Option<String>,
}

/// The session is not loaded, so that one too damaged to load can still be closed.
fn run(context: &Context, request: &Request) -> Result<Report> {
    let (Arguments { name }, home) = (request.arguments()?, &context.home);
    let (name, note) = name
        .or_else(|| context.named_session())
        .map_or_else(|| home.current(&context.here), |name| Ok((name, None)))?;
    let turn = home.lock_existing(&name)?;
    let loss = match home.record(&name) {
        Ok(record) => record.unsaved(),
        Err(error) if error.code == Code::SessionDamaged => Some("whatever its damaged history held".into()),
        Err(error) => return Err(error),
    };
    if let Some(loss) = loss.as_ref().filter(|_| !context.globals.confirm) {
        let flag = if context.globals.session.is_some() {
            String::new()
        } else {
            format!(" --session {}", shell::quote(&name))
        };
        let save = format!("image save -o {}{flag}", shell::quote(&format!("{name}-edited.png")));
        return Err(Error::consent(format!("Closing {name} would discard {loss}."))
            .hint(format!("To keep the picture first: {save}")));
    }
    let bytes = bytes_under(&home.session_folder(&name));
    home.close(&name, &turn)?;
    let discarded = loss.map(|loss| format!(", discarding {loss}")).unwrap_or_default();
    let mut report = Report::done(format!("Closed {name}{discarded}; freed {}", describe_bytes(bytes)));
    report.set("session", name);
    report.set("freed_bytes", bytes);
    report.notices.extend(note);
    report.next = vec!["image sessions".into()];
    Ok(report)
}
