//! `manual`: the whole reference, as Markdown or as a man page.

use super::shared::context::Context;
use super::shared::reference;
use super::shared::report::Page;
use super::shared::spec::{Command, Group, Handler};
use crate::base::error::Result;

pub const COMMAND: Command = Command {
    name: "manual",
    aliases: &["reference"],
    group: Group::Connect,
    usage: "[--man]",
    summary: "Print the whole reference, as Markdown or as a man page",
    examples: &["image manual --man > image.1"],
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Print roff, for `man`, instead of Markdown
    #[arg(long)]
    man: bool,
}

fn run(_: &Context, Arguments { man }: Arguments) -> Result<Page> {
    Ok(Page { text: if man { reference::roff() } else { reference::markdown() } })
}
