//! `mcp`: asks the front end to serve the other commands over standard input and output.

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::commands::{Command, Context, Group, Report, Request};

pub const COMMAND: Command = Command {
    name: "mcp",
    group: Group::Connect,
    summary: "Serve these commands to an agent host over MCP, on standard input and output",
    details: "Previews come back as images, and the guides are resources. --root, --session and --max-pixels given \
              here hold for every call.",
    run,
    ..Command::BASE
};

fn run(context: &Context, _: &Request) -> Result<Report> {
    if !cfg!(feature = "mcp") {
        return Err(Error::new(Code::NotBuiltIn, "This build has no MCP server.")
            .hint("Install a build with the default features."));
    }
    if context.globals.served {
        return Err(Error::usage("This is the MCP server already.")
            .suggest("List the other commands", Suggestion::command("help")));
    }
    Ok(Report { serve: Some(context.globals.clone()), ..Report::default() })
}
