//! The short list of commands that `open` teaches, drawn from the two registries.

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::spec::{Command, Group};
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
    /// Featured operations get a line, and the rest are named. Where there are fewer than `room`
    /// characters for that, the names go first and then the lines.
    pub fn within(context: &Context, save: &Suggestion, room: usize) -> Self {
        let mut sections = sections(context, save);
        let mut name_others = true;
        loop {
            let menu = Self::of(context, &sections, name_others);
            let length: usize = menu.lines.iter().map(|line| line.chars().count() + 1).sum();
            let longest = sections.iter_mut().max_by_key(|section| section.operations.len());
            match longest.filter(|section| length > room && !section.operations.is_empty()) {
                None => return menu,
                Some(_) if name_others => name_others = false,
                Some(section) => drop(section.operations.pop()),
            }
        }
    }

    fn of(context: &Context, sections: &[Section], name_others: bool) -> Self {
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
        let listed = |op: &Op| {
            sections.iter().flat_map(|section| &section.operations).any(|other| other.name == op.name)
        };
        let others =
            ops::all().filter(|op| !listed(op) && !matches!(op.group, ops::Group::Raw | ops::Group::Ai));
        let others: Vec<String> = others.map(|op| format!("--{}", op.name)).collect();
        menu.lines.extend(
            name_others.then(|| format!("More edits (--in WxH+X+Y changes a part): {}", others.join(" "))),
        );
        menu
    }
}

fn sections(context: &Context, save: &Suggestion) -> Vec<Section> {
    let line = |command: &Command| {
        if command.name == "save" {
            return Some(format!("{}  # --max-bytes, --dpi, --sizes…", context.place(save.clone())));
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
