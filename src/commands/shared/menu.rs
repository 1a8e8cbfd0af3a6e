//! The short list of commands that `open` teaches, drawn from the two registries.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::offers::{self, Offer};
use super::spec::{Command, Group};
use crate::analysis::kind::Kind;
use crate::base::suggestion::Suggestion;
use crate::commands;
use crate::ops::{self, Op};

#[derive(Default, Serialize, JsonSchema)]
pub struct Menu {
    /// Commands that run as they are, some with a comment.
    commands: Vec<String>,
    #[serde(skip)]
    pub lines: Vec<String>,
}

struct Section {
    title: &'static str,
    /// Those at the end are left out if there is too little room.
    operations: Vec<&'static Op>,
    commands: Vec<String>,
}

impl Menu {
    /// What suits a picture of this `kind` comes first. Featured operations get a line each, and the rest are
    /// named, as far as `room` characters allow.
    pub fn within(context: &Context, kind: Kind, save: &Suggestion, room: usize) -> Self {
        let mut sections = vec![offered(context, kind)];
        sections.extend(usual_sections(context, save));
        let mut menu = Self::of(context, &sections);
        while menu.length() > room
            && let Some(longest) = sections.iter_mut().max_by_key(|section| section.operations.len())
            && longest.operations.pop().is_some()
        {
            menu = Self::of(context, &sections);
        }
        menu.lines.extend(menu.other_operations(room.saturating_sub(menu.length())));
        menu
    }

    fn length(&self) -> usize {
        self.lines.iter().map(|line| line.chars().count() + 1).sum()
    }

    /// A line of fewer than `room` characters that names the operations not yet shown. Those of
    /// advanced colour are the first to be left out.
    fn other_operations(&self, room: usize) -> Option<String> {
        let shown = self.lines.join(" ");
        let is_shown = |op: &Op| shown.split([' ', ',']).any(|word| word.strip_prefix("--") == Some(op.name));
        let mut others: Vec<&Op> = ops::all()
            .filter(|op| !is_shown(op) && !matches!(op.group, ops::Group::Raw | ops::Group::Ai))
            .collect();
        others.sort_by_key(|op| op.group == ops::Group::Advanced);
        let line = |count: usize| {
            let names: String = others[..count].iter().map(|op| format!(" --{}", op.name)).collect();
            format!("More edits:{names}{}", if count < others.len() { " …" } else { "" })
        };
        (1..=others.len()).rev().map(line).find(|line| line.chars().count() < room)
    }

    fn of(context: &Context, sections: &[Section]) -> Self {
        let example = |op: &&Op| match (op.value, context.place(op.example_command())) {
            (ops::Value::None, command) => command.to_string(),
            (_, command) => format!("{command}  # {}", op.range),
        };
        let mut menu = Self { commands: Vec::new(), lines: vec!["Available commands:".into()] };
        for section in sections {
            let commands: Vec<String> =
                section.operations.iter().map(example).chain(section.commands.clone()).collect();
            menu.lines.extend(commands.first().map(|_| format!("{}:", section.title)));
            menu.lines.extend(commands.iter().map(|command| format!("  {command}")));
            menu.commands.extend(commands);
        }
        menu
    }
}

fn offered(context: &Context, kind: Kind) -> Section {
    let offers = offers::suited_to(kind);
    let line = |(words, comment): &Offer| {
        let command = Suggestion::Command(words.iter().map(Into::into).collect());
        format!("{}  # {comment}", context.place(command))
    };
    Section { title: offers.title, operations: Vec::new(), commands: offers.lines.iter().map(line).collect() }
}

fn usual_sections(context: &Context, save: &Suggestion) -> Vec<Section> {
    let line = |command: &Command| {
        if command.name == "save" {
            return Some(format!(
                "{}  # --max-bytes, --dpi…; all in one: apply IN OPS… -o OUT",
                context.place(save.clone())
            ));
        }
        let example = command.examples.first()?;
        let (words, comment) = example.split_at(example.find("  #").unwrap_or(example.len()));
        Some(format!("{}{comment}", context.place(Suggestion::parse(words)?)))
    };
    let featured = |wanted: &dyn Fn(Group) -> bool| -> Vec<String> {
        commands::all().filter(|command| command.featured && wanted(command.group)).filter_map(line).collect()
    };
    let edits = |group: ops::Group| Section {
        title: group.title(),
        // An example that names a file would not run as printed.
        operations: ops::all()
            .filter(|op| op.featured && op.group == group && !op.kind.may_be_file())
            .collect(),
        commands: featured(&|other| group == ops::Group::Ai && other == Group::Start),
    };
    let usable =
        ops::Group::ALL.into_iter().filter(|&group| !(context.is_confined() && group == ops::Group::Ai));
    let rest = [
        ("Session", featured(&|group| group != Group::Start && group != Group::Learn)),
        ("Learn more", featured(&|group| group == Group::Learn)),
    ];
    usable
        .map(edits)
        .chain(rest.map(|(title, commands)| Section { title, operations: Vec::new(), commands }))
        .collect()
}
