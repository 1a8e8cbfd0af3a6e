//! The package's three pages. Their prose is in the files beside this one; their lists come from the tables.

use serde_json::json;

use crate::commands::shared::pages;
use crate::commands::shared::spec::{Command, Group};
use crate::{commands, guides};

/// The folder that a served app's callers are confined to.
pub const WORK: &str = "work";

pub fn application() -> String {
    let asking = || usable().filter(|command| !command.consent.is_empty());
    fill(
        include_str!("APP.md.in"),
        &[
            ("command-names", lines(usable().map(|command| format!("  - {}", command.name)))),
            ("asking-names", lines(asking().map(|command| format!("  - {}", command.name)))),
            (
                "confirmations",
                lines(asking().map(|command| format!("- `{}`: {}.", command.name, command.consent))),
            ),
        ],
    )
}

pub fn skill() -> String {
    fill(include_str!("SKILL.md.in"), &[("guides", guide_links("references"))])
}

pub fn statespace() -> String {
    // Each tool fixes `--root` before anything that a caller adds, and the program refuses a second one.
    let tools = usable()
        .filter(|command| command.name != "generate")
        .map(|command| format!("  - [image, --root, {WORK}, {}]", command.name));
    fill(include_str!("README.md.in"), &[("tools", lines(tools)), ("guides", guide_links("guides"))])
}

/// The commands that an agent calls, as against those that set the program up.
fn usable() -> impl Iterator<Item = &'static Command> {
    commands::all().filter(|command| command.group != Group::Connect)
}

fn guide_links(folder: &str) -> String {
    lines(
        guides::ALL
            .iter()
            .map(|guide| format!("- [{0}]({folder}/{0}.md): {1}", guide.name, guide.description())),
    )
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}

/// Replaces each `{{name}}` in `template`.
fn fill(template: &str, own: &[(&str, String)]) -> String {
    let shared = [
        ("version", env!("CARGO_PKG_VERSION").into()),
        ("license", env!("CARGO_PKG_LICENSE").into()),
        // A JSON string is also a YAML one, whatever it holds.
        ("description", json!(concat!(env!("CARGO_PKG_DESCRIPTION"), ".")).to_string()),
        ("commands", lines(usable().map(|command| format!("- `{}`: {}", command.syntax(), command.summary)))),
        ("operations", pages::operation_names()),
    ];
    shared
        .iter()
        .chain(own)
        .fold(template.into(), |text: String, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
}
