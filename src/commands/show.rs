//! `show`: all that an agent that has forgotten everything needs in order to carry on.

use super::shared::context::Context;
use super::shared::site::Scope;
use super::shared::spec::{Command, Group, Handler, NoArguments};
use super::shared::standing::Standing;
use crate::base::error::Result;

pub const COMMAND: Command = Command {
    name: "show",
    aliases: &["info", "status"],
    group: Group::Look,
    summary: "Say where the session stands",
    details: "Gives the source, the step, the stats beside the original's, the preview, the warnings that still \
              stand, and what was saved. On a terminal it also draws the picture.",
    examples: &["image show"],
    featured: true,
    scope: Scope::Session,
    handler: &Handler(run),
    ..Command::BASE
};

fn run(context: &Context, _: NoArguments) -> Result<Standing> {
    Ok(Standing::of(context, &context.session()?.stored))
}
