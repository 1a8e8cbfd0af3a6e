//! The whole reference, written from the two registries, as Markdown and as a man page.

use clap_mangen::roff::{Roff, bold, roman};

use super::pages::{self, Row};
use super::spec::Group;
use crate::step::STEP_OPTIONS;
use crate::{commands, guides, ops};

/// The reference is a list of these, which either format then spells.
enum Block {
    Chapter(String),
    Entry(String),
    Text(String),
    Table(Vec<Row>),
    Examples(Vec<String>),
}

fn blocks() -> Vec<Block> {
    let mut blocks = vec![Block::Chapter("With any command".into()), Block::Table(pages::global_rows())];
    for group in Group::ALL {
        blocks.push(Block::Chapter(format!("Commands: {}", group.title().to_lowercase())));
        blocks.extend(commands::all().filter(|command| command.group == group).flat_map(|command| {
            [
                Block::Entry(format!("image {}", command.syntax())),
                Block::Text(format!("{}. {} {}", command.summary, command.details, pages::consent(command))),
                Block::Table(pages::argument_rows(command)),
                Block::Examples(command.examples.iter().map(ToString::to_string).collect()),
            ]
        }));
    }
    for group in ops::Group::ALL {
        blocks.push(Block::Chapter(group.title().into()));
        blocks.extend(ops::all().filter(|op| op.group == group).flat_map(|op| {
            [
                Block::Entry(op.syntax()),
                Block::Text(format!("{}. {} {}", op.summary, op.details, pages::range(op))),
                Block::Table(pages::setting_rows(op.settings)),
                Block::Examples(vec![op.example_command().to_string()]),
            ]
        }));
    }
    let guides = guides::ALL
        .iter()
        .map(|guide| (format!("image read {}", guide.name), guide.description().into()))
        .collect();
    let tables = [
        ("For a whole step", pages::setting_rows(STEP_OPTIONS)),
        ("Regions", pages::region_rows()),
        ("After --in", pages::region_flag_rows()),
        ("Guides", guides),
    ];
    blocks.extend(
        tables.into_iter().flat_map(|(title, rows)| [Block::Chapter(title.into()), Block::Table(rows)]),
    );
    blocks
}

fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn markdown() -> String {
    let cell = |text: &str| text.replace('|', r"\|");
    let parts = blocks().into_iter().filter_map(|block| match block {
        Block::Chapter(title) => Some(format!("## {title}")),
        Block::Entry(name) => Some(format!("### `{name}`")),
        Block::Text(text) => Some(tidy(&text).replace('<', r"\<").replace('*', r"\*")),
        Block::Table(rows) => {
            let lines: String = rows
                .iter()
                .map(|(name, meaning)| format!("\n| `{}` | {} |", cell(name), cell(meaning)))
                .collect();
            (!rows.is_empty()).then(|| format!("| | |\n|---|---|{lines}"))
        }
        Block::Examples(lines) => (!lines.is_empty()).then(|| format!("```text\n{}\n```", lines.join("\n"))),
    });
    let opening = "# Reference\n\nEvery command, operation and region. `image manual` prints this page from the program's own tables.";
    [opening.into()].into_iter().chain(parts).collect::<Vec<_>>().join("\n\n") + "\n"
}

pub fn roff() -> String {
    let mut page = Roff::new();
    page.control("TH", ["IMAGE", "1", "\"\"", concat!("image ", env!("CARGO_PKG_VERSION"))]);
    page.control("SH", ["NAME"]).text([roman(concat!("image - ", env!("CARGO_PKG_DESCRIPTION")))]);
    page.control("SH", ["SYNOPSIS"]).text([bold("image"), roman(" COMMAND [ARGUMENTS]")]);
    for block in blocks() {
        match block {
            Block::Chapter(title) => page.control("SH", [title.to_uppercase().as_str()]),
            Block::Entry(name) => page.control("SS", []).text([roman(name)]),
            Block::Text(text) => page.text([roman(tidy(&text))]),
            Block::Table(rows) => rows.into_iter().fold(&mut page, |page, (name, meaning)| {
                page.control("TP", []).text([bold(name)]).text([roman(meaning)])
            }),
            Block::Examples(lines) => lines
                .into_iter()
                .fold(&mut page, |page, line| page.control("PP", []).text([roman("Example: "), bold(line)])),
        };
    }
    page.render()
}
