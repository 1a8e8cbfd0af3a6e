//! The short list of commands that `open` teaches, drawn from the two registries.

use crate::commands::Group::{Learn, Start};
use crate::commands::{self, Command, Context, Report, state};
use crate::ops::{self, Op};
use crate::session::Session;

/// The most characters that the whole answer may have.
const BUDGET: usize = 2400;

struct Section {
    title: &'static str,
    /// Those at the end are left out if there is too little room.
    operations: Vec<&'static Op>,
    commands: Vec<String>,
}

impl Section {
    fn lines(&self, context: &Context) -> Vec<String> {
        let line = |op: &&Op| {
            if op.value == ops::Value::None {
                op.example_command().to_string()
            } else {
                format!("{}  # {}", op.example_command(), op.range)
            }
        };
        self.operations
            .iter()
            .map(line)
            .chain(self.commands.clone())
            .map(|line| context.globals.scoped(&line))
            .collect()
    }
}

/// Adds the list to `report`. Featured operations get a line, and the rest are named. Where long
/// paths or many notices leave too little room, the names go first and then the lines.
pub fn append(report: &mut Report, context: &Context, session: &Session) {
    let mut sections = sections(context, session);
    let mut name_others = true;
    loop {
        report.appendix = text(context, &sections, name_others);
        let most = sections.iter().map(|section| section.operations.len()).max().unwrap_or(0);
        // The margin is for a note that is added later, on how the command was spelt.
        if report.to_text().chars().count() <= BUDGET - 60 || most == 0 {
            break;
        }
        if name_others {
            name_others = false;
        } else if let Some(longest) = sections.iter_mut().rfind(|section| section.operations.len() == most) {
            longest.operations.pop();
        }
    }
    report.set("commands", sections.iter().flat_map(|section| section.lines(context)).collect::<Vec<_>>());
    // The text has these in its list already.
    if context.globals.json {
        report.next =
            vec!["image analyze".into(), "image help ops".into(), state::suggested_save(context, session)];
    }
}

fn text(context: &Context, sections: &[Section], name_others: bool) -> Vec<String> {
    let mut text = vec!["Available commands:".to_string()];
    for section in sections {
        let title = section.title;
        let lines = section.lines(context);
        if lines.is_empty() {
            continue;
        }
        text.push(format!("{title}:"));
        text.extend(lines.iter().map(|line| format!("  {line}")));
    }
    let listed =
        |op: &Op| sections.iter().any(|section| section.operations.iter().any(|other| other.name == op.name));
    let others: Vec<String> = ops::all()
        .filter(|op| !listed(op) && !matches!(op.group, ops::Group::Raw | ops::Group::Ai))
        .map(|op| format!("--{}", op.name))
        .collect();
    text.extend(
        name_others.then(|| format!("More edits (--in WxH+X+Y changes a part): {}", others.join(" "))),
    );
    text
}

fn sections(context: &Context, session: &Session) -> Vec<Section> {
    let featured = |wanted: &dyn Fn(commands::Group) -> bool| -> Vec<String> {
        let line = |command: &Command| match command.name {
            "save" => {
                Some(format!("{}  # --max-bytes, --dpi, --sizes…", state::suggested_save(context, session)))
            }
            _ => command.examples.first().map(|&line| line.into()),
        };
        commands::all().filter(|command| command.featured && wanted(command.group)).filter_map(line).collect()
    };
    let edits = ops::Group::ALL
        .into_iter()
        .filter(|&group| !(context.is_confined() && group == ops::Group::Ai))
        .map(|group| {
            // An example that names a file would not run as printed.
            let operations = ops::all()
                .filter(|op| op.featured && op.group == group && !op.syntax().contains("FILE"))
                .collect();
            Section {
                title: group.title(),
                operations,
                commands: featured(&|other| group == ops::Group::Ai && other == Start),
            }
        });
    let rest = [
        ("Session", featured(&|group| group != Start && group != Learn)),
        ("Learn more", featured(&|group| group == Learn)),
    ];
    edits.chain(rest.map(|(title, commands)| Section { title, operations: Vec::new(), commands })).collect()
}
