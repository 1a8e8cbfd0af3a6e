//! The part of an answer that says where a session stands: its files, and its stats beside earlier ones.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::report::Presentation;
use crate::analysis::preview::Reduction;
use crate::analysis::stats::Stats;
use crate::analysis::views::paging;
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::export::usual_format;
use crate::pixels::{Rect, Shape};
use crate::session::Session;

/// Which session a report is about, and the step that it is at.
#[derive(Serialize, JsonSchema)]
pub struct Position {
    pub session: String,
    pub step: u32,
}

impl Position {
    pub fn of(session: &Session) -> Self {
        Self { session: session.name().into(), step: session.record().history.number() }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct State {
    #[serde(flatten)]
    pub position: Position,
    /// The picture at full size.
    pub output: ShownPath,
    pub preview: ShownPath,
    /// What to multiply the preview's coordinates by.
    pub preview_scale: f64,
    pub stats: Stats,
    /// The command that would save it.
    #[serde(skip)]
    pub save: Suggestion,
    /// The preview is a ribbon.
    #[serde(skip)]
    is_long: bool,
}

impl State {
    pub fn of(context: &Context, session: &Session) -> Self {
        let stats = session.stats();
        let pages = paging::pages(Shape::rgb8(stats.width, stats.height).bounds());
        context.notify_all(paging_note(&pages, Suggestion::command("view")));
        Self {
            is_long: !pages.is_empty(),
            position: Position::of(session),
            output: session.output_path().into(),
            preview: session.preview_path().into(),
            preview_scale: Reduction::scale(Shape::rgb8(stats.width, stats.height)),
            stats,
            save: suggested_save(context, session),
        }
    }

    /// The files, and the stats beside those `before`.
    pub fn present(&self, headline: impl Into<String>, before: Option<&Stats>) -> Presentation {
        let mut text = Presentation::done(headline);
        let scale = self.preview_scale;
        let scaling =
            if scale == 1.0 { String::new() } else { format!("; multiply its coordinates by {scale}") };
        text.line(format!("Output: {} (full size)", self.output));
        let use_of = if self.is_long { "too narrow for detail" } else { "look at this" };
        text.line(format!("Preview: {} ({use_of}{scaling})", self.preview));
        text.lines.extend(stats_section(&self.stats, before));
        text.picture = Some(self.preview.0.clone());
        text
    }
}

/// The note that has `view` show the first of a long picture's `pages`, if it has any.
pub fn paging_note(pages: &[Rect], view: Suggestion) -> Option<Notice> {
    let first = pages.first()?;
    let message = format!("Too long to read in one view. Each of its {} pages gives the next.", pages.len());
    Some(Notice::note(NoticeCode::LongPicture, message).fix(view.arg("--zoom").arg(first)))
}

pub fn stats_section(stats: &Stats, before: Option<&Stats>) -> Vec<String> {
    ["Stats:".into()]
        .into_iter()
        .chain(stats_lines(stats, before).iter().map(|line| format!("  {line}")))
        .collect()
}

/// Such as `brightness: 58% (was 45%)`. Clipping and transparency appear only when there is some.
pub fn stats_lines(stats: &Stats, before: Option<&Stats>) -> Vec<String> {
    let beside = |show: &dyn Fn(&Stats) -> String, alone: &str| match before {
        Some(before) => format!("{} (was {})", show(stats), show(before)),
        None => format!("{}{alone}", show(stats)),
    };
    let size = |stats: &Stats| format!("{}x{}", stats.width, stats.height);
    let resized = before.is_some_and(|before| size(before) != size(stats));
    let mut lines = vec![
        format!("size: {}", if resized { beside(&size, "") } else { size(stats) }),
        format!("brightness: {}", beside(&|stats| format!("{:.0}%", stats.brightness), "")),
        format!("contrast: {}", beside(&|stats| format!("{:.0}", stats.contrast), " (std)")),
        format!("saturation: {}", beside(&|stats| format!("{:.0}%", stats.saturation), "")),
    ];
    if stats.clipped_shadows.max(stats.clipped_highlights) >= 1.0 {
        lines.push(format!(
            "clipped: {:.1}% black, {:.1}% white",
            stats.clipped_shadows, stats.clipped_highlights
        ));
    }
    if stats.transparency > 0.0 {
        lines.push(format!("transparency: {}", beside(&|stats| format!("{:.0}%", stats.transparency), "")));
    }
    lines
}

/// A `save` that needs no consent and loses no transparency.
pub fn suggested_save(context: &Context, session: &Session) -> Suggestion {
    let format = usual_format(session.record().origin.format, session.stats().transparency > 0.0);
    let numbered = |count| if count == 1 { String::new() } else { format!("-{count}") };
    let name = |count| format!("{}-edited{}.{}", session.name(), numbered(count), format.extensions()[0]);
    let is_ours = |path: &Path| session.record().saves.iter().any(|save| Path::new(&save.path) == path);
    let is_free =
        |name: &String| context.input_path(name.as_ref()).is_ok_and(|path| !path.exists() || is_ours(&path));
    let name = (1..100).map(name).find(is_free).unwrap_or_else(|| name(100));
    Suggestion::command("save").arg("-o").path(name)
}
