//! The short list of commands that `open` teaches, drawn from the two registries.

use crate::commands::{self, Context, Report, state};
use crate::ops;
use crate::session::Session;

/// The most characters that the whole answer may have.
const BUDGET: usize = 2400;

struct Section {
    title: &'static str,
    lines: Vec<String>,
    /// Whether lines may be left out to make room.
    shrinks: bool,
}

/// Adds the list to `report`, shortened if long paths or many notices leave too little room.
pub fn append(report: &mut Report, context: &Context, session: &Session) {
    let mut sections = sections(context, session);
    let next = ["image analyze".into(), "image help ops".into(), state::save_command(session)];
    loop {
        let body = sections.iter().flat_map(|section| {
            let lines = section.lines.iter().map(|line| format!("  {}", context.globals.scoped(line)));
            [format!("{}:", section.title)].into_iter().chain(lines)
        });
        report.appendix = ["Available commands:".into()].into_iter().chain(body).collect();
        let longest = sections
            .iter_mut()
            .filter(|section| section.shrinks && section.lines.len() > 1)
            .max_by_key(|section| section.lines.len());
        match longest {
            Some(section) if report.to_text().chars().count() > BUDGET - 40 => section.lines.pop(),
            _ => break,
        };
    }
    let commands = sections.iter().flat_map(|section| &section.lines);
    report.set("commands", commands.map(|line| context.globals.scoped(line)).collect::<Vec<_>>());
    // The text has these in its list already.
    if context.globals.json {
        report.next = next.into();
    }
}

fn sections(context: &Context, session: &Session) -> Vec<Section> {
    // An example that names a file would not run as printed.
    let works = |op: &&ops::Op| {
        !(context.is_confined() && op.group == ops::Group::Ai || op.syntax().contains("FILE"))
    };
    let edits = ops::Group::ALL.into_iter().map(|group| {
        let featured = ops::all().filter(|op| op.featured && op.group == group).filter(works);
        let line = |op: &ops::Op| {
            if op.value == ops::Value::None {
                op.example_command()
            } else {
                format!("{}  # {}", op.example_command(), op.range)
            }
        };
        Section { title: group.title(), lines: featured.map(line).collect(), shrinks: true }
    });
    let listed = |learning: bool| {
        let featured = commands::all()
            .filter(|command| command.featured && (command.group == commands::Group::Learn) == learning);
        let line = |command: &commands::Command| {
            if command.name == "save" {
                Some(state::save_command(session))
            } else {
                command.examples.first().map(|&line| line.into())
            }
        };
        featured.filter_map(line).collect()
    };
    let rest = [("Session", false), ("Learn more", true)].map(|(title, learning)| Section {
        title,
        lines: listed(learning),
        shrinks: false,
    });
    edits.chain(rest).filter(|section| !section.lines.is_empty()).collect()
}
