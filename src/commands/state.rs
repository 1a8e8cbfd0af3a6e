//! The part of an answer that says where a session stands: its files, and its stats beside earlier ones.

use std::path::Path;

use super::export::usual_format;
use super::{Context, Report};
use crate::analysis::preview::Reduction;
use crate::analysis::stats::Stats;
use crate::base::{shell, values};
use crate::pixels::Shape;
use crate::session::Session;

/// Starts the answer of a command that leaves `session` in a state worth describing.
pub fn report(headline: String, session: &Session, before: Option<&Stats>) -> Report {
    let mut report = Report::done(headline);
    let stats = session.stats();
    let output = session.output_path();
    let preview = session.preview_path();
    let scale = Reduction::scale(Shape::rgb8(stats.width, stats.height));
    identify(&mut report, session);
    report.set_path("output", &output);
    report.set_path("preview", &preview);
    report.set("preview_scale", scale);
    report.line(format!("Output: {} (full size)", output.display()));
    let scaling = if scale == 1.0 { String::new() } else { format!("; multiply its coordinates by {scale}") };
    report.line(format!("Preview: {} (look at this{scaling})", preview.display()));
    add_stats(&mut report, &stats, before);
    report.picture = Some(preview);
    report
}

/// Names the session and its step in the JSON, and takes over what the session has had to say.
pub fn identify(report: &mut Report, session: &Session) {
    report.set("session", session.name());
    report.set("step", session.record().history.number());
    report.notices.extend(session.take_notices());
}

/// Adds `stats`, and `before` if there is one, as JSON and as text.
pub fn add_stats(report: &mut Report, stats: &Stats, before: Option<&Stats>) {
    report.set("stats", stats);
    before.into_iter().for_each(|before| report.set("before", before));
    report.line("Stats:");
    report.lines.extend(stats_lines(stats, before).into_iter().map(|line| format!("  {line}")));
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

/// The main stats on one line, for lists.
pub fn stats_summary(stats: &Stats) -> String {
    let Stats { width, height, brightness, contrast, saturation, .. } = stats;
    format!(
        "{width}x{height}, brightness {brightness:.0}%, contrast {contrast:.0}, saturation {saturation:.0}%"
    )
}

/// A `save` that needs no consent and loses no transparency.
pub fn suggested_save(context: &Context, session: &Session) -> String {
    let format = usual_format(session.record().origin.format, session.stats().transparency > 0.0);
    let numbered = |count| if count == 1 { String::new() } else { format!("-{count}") };
    let name = |count| format!("{}-edited{}.{}", session.name(), numbered(count), format.extensions()[0]);
    let is_ours = |path: &Path| session.record().saves.iter().any(|save| Path::new(&save.path) == path);
    let is_free =
        |name: &String| context.input_path(name.as_ref()).is_ok_and(|path| !path.exists() || is_ours(&path));
    let name = (1..100).map(name).find(is_free).unwrap_or_else(|| name(100));
    format!("image save -o {}", shell::quote_path(name.as_ref()))
}

/// `text`, cut short so that one long value cannot swell an answer.
pub fn brief(text: impl ToString) -> String {
    values::shortened(&text.to_string(), 120)
}

/// Such as `1 step` or `3 steps`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
