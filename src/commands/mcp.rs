//! `mcp`: asks the front end to serve the other commands over standard input and output.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler, NoArguments};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;

pub const COMMAND: Command = Command {
    name: "mcp",
    group: Group::Connect,
    summary: "Serve these commands to an agent host over MCP, on standard input and output",
    details: "Previews come back as images, and the guides are resources. --root, --session and --max-pixels given \
              here hold for every call.",
    handler: &Handler(run),
    ..Command::BASE
};

/// The server answers for itself, so this is never shown.
#[derive(Serialize, JsonSchema)]
struct Serving {}

fn run(context: &Context, _: NoArguments) -> Result<Serving> {
    if !cfg!(feature = "mcp") {
        return Err(Error::new(Code::NotBuiltIn, "This build has no MCP server.")
            .hint("Install a build with the default features."));
    }
    if context.globals.served {
        return Err(Error::usage("This is the MCP server already.")
            .suggest("List the other commands", Suggestion::command("help")));
    }
    Ok(Serving {})
}

impl Report for Serving {
    fn present(&self) -> Presentation {
        Presentation { serve: true, ..Presentation::default() }
    }
}
