//! The report of a command that starts a session.

use schemars::JsonSchema;
use serde::Serialize;

use super::answer::Answer;
use super::context::Context;
use super::menu::Menu;
use super::report::{Presentation, Report};
use super::state::State;
use crate::analysis::kind::Kind;
use crate::api;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::codecs::Format;
use crate::session::{Opening, Picked, Session};

/// The most characters that the whole answer may have.
const BUDGET: usize = 2400;

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    #[serde(flatten)]
    state: State,
    source: String,
    format: Format,
    /// A session already held this file.
    resumed: bool,
    /// A guess, which chooses the first of the `commands`.
    looks_like: Kind,
    #[serde(flatten)]
    menu: Menu,
    #[serde(skip)]
    profile: String,
    #[serde(skip)]
    next: Vec<Suggestion>,
}

impl Opened {
    /// Opens the session, makes it this folder's, and answers with its state and the commands.
    pub fn start(context: &Context, opening: &Opening) -> Result<Self> {
        let (session, picked) = api::Session::start(context, opening)?;
        let session = session.stored;
        context.home.choose(session.name(), &context.here)?;
        let origin = &session.record().origin;
        if picked == Picked::Resumed {
            context.notify_all(origin.warnings.clone());
            context.notify(resumed(context, &session, opening));
        }
        let mut report = Self {
            state: State::of(context, &session),
            source: origin.source.to_string(),
            format: origin.format,
            resumed: picked == Picked::Resumed,
            looks_like: session.read_picture(|picture| Kind::of(picture.as_ref()))?,
            menu: Menu::default(),
            profile: session.space().name().into(),
            next: Vec::new(),
        };
        let place_fix = |notice: Notice| Notice { fix: notice.fix.map(|fix| context.place(fix)), ..notice };
        let without_menu = Answer {
            notices: context.notices().into_iter().map(place_fix).collect(),
            ..Answer::of(&report)?
        };
        let room = BUDGET.saturating_sub(without_menu.to_text().chars().count());
        report.menu = Menu::within(context, report.looks_like, &report.state.save, room);
        // The text has these in its menu already.
        if context.globals.json {
            report.next =
                vec![Suggestion::command("analyze"), Suggestion::help("ops"), report.state.save.clone()];
        }
        Ok(report)
    }
}

impl Report for Opened {
    fn present(&self) -> Presentation {
        let mut text = self.state.present(format!("Opened {}", self.state.position.session), None);
        text.line(format!("  format: {}, {}", self.format, self.profile));
        Presentation { appendix: self.menu.lines.clone(), next: self.next.clone(), ..text }
    }
}

fn resumed(context: &Context, session: &Session, opening: &Opening) -> Notice {
    let steps = session.steps();
    if steps.is_empty() {
        return Notice::note(NoticeCode::Resumed, "This file was already open, with no steps in effect.");
    }
    let list =
        steps.iter().map(|step| format!("{}: {}", step.number, step.typed)).collect::<Vec<_>>().join("; ");
    let fresh = Suggestion::command("open")
        .path(opening.origin.path().unwrap_or("-".as_ref()))
        .arg("--fresh")
        .args(opening.frame.iter().flat_map(|frame| ["--frame".into(), frame.to_string()]))
        .args(opening.render.iter().flat_map(|size| ["--render".into(), size.to_string()]))
        .args(context.globals.session.iter().flat_map(|name| ["--session", name]));
    let message = format!(
        "Resumed with {} in effect ({}). To start from the file instead, use --fresh.",
        values::count(steps.len(), "step"),
        values::brief(list)
    );
    Notice::warning(NoticeCode::Resumed, message).fix(fresh)
}
