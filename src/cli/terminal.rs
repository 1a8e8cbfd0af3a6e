//! Draws an answer's picture in the terminal.

use std::io::{self, IsTerminal};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use crate::codecs::read;
use crate::commands::Answer;
use crate::pixels::gather;
use crate::{disk, limits};

/// The commands that are run in order to look.
const LOOKING: [&str; 4] = ["show", "view", "try", "diff"];
/// Rows left for the text that follows.
const TEXT_ROWS: u16 = 14;

/// Does nothing unless a person is watching in colour. The answer gives the picture's path either
/// way, so failing to draw it is no error.
pub fn draw(answer: &Answer) {
    let stdout = io::stdout();
    let wanted = !answer.json && LOOKING.contains(&answer.command.as_str());
    if wanted && stdout.is_terminal() && AutoStream::choice(&stdout) != ColorChoice::Never {
        let picture = answer.report.picture.as_deref().and_then(load);
        picture.and_then(|picture| viuer::print(&picture, &settings(&picture)).ok());
    }
}

fn load(path: &Path) -> Option<image::DynamicImage> {
    let bytes = disk::read(path, limits::FILE_BYTES).ok()?;
    let pixels = read::decode(&bytes.into(), &read::Options::default()).ok()?.pixels;
    let picture = gather(&pixels).ok()?.as_ref().clone().convert(false, false);
    image::RgbImage::from_raw(picture.width(), picture.height(), picture.bytes().to_vec()).map(Into::into)
}

fn settings(picture: &image::DynamicImage) -> viuer::Config {
    let (columns, rows) = viuer::terminal_size();
    let rows = u32::from(rows.saturating_sub(TEXT_ROWS).max(12));
    // A character cell is about twice as tall as it is wide.
    let width = (2 * rows * picture.width() / picture.height()).min(columns.into()).max(1);
    // Asking whether a terminal speaks Kitty's protocol waits for a reply, which a program that
    // only pretends to be a terminal never gives.
    let term = std::env::var("TERM").unwrap_or_default();
    let use_kitty = io::stdin().is_terminal() && ["kitty", "ghostty"].iter().any(|name| term.contains(name));
    viuer::Config { absolute_offset: false, width: Some(width), use_kitty, ..Default::default() }
}
