//! Draws an answer's picture in the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Reset, Style};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui_image::protocol::{Protocol, halfblocks::Halfblocks};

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
        picture
            .and_then(in_cells)
            .and_then(|cells| stdout.lock().write_all(coloured(&cells).as_bytes()).ok());
    }
}

fn load(path: &Path) -> Option<image::DynamicImage> {
    let bytes = disk::read(path, limits::FILE_BYTES).ok()?;
    let pixels = read::decode(&bytes.into(), &read::Options::default()).ok()?.pixels;
    let picture = gather(&pixels).ok()?.as_ref().clone().convert(false, false);
    image::RgbImage::from_raw(picture.width(), picture.height(), picture.bytes().to_vec()).map(Into::into)
}

/// The picture as half blocks, two pixels to a character, as large as the terminal has room for.
fn in_cells(picture: image::DynamicImage) -> Option<Buffer> {
    let (rows, columns) = console::Term::stdout().size();
    let (rows, aspect) =
        (rows.saturating_sub(TEXT_ROWS).max(12), 2.0 * picture.width() as f32 / picture.height() as f32);
    let width = ((f32::from(rows) * aspect) as u16).clamp(1, columns.max(1));
    let area = Rect::new(0, 0, width, ((f32::from(width) / aspect).round() as u16).clamp(1, rows));
    let (blocks, mut cells) =
        (Protocol::Halfblocks(Halfblocks::new(picture, area.as_size()).ok()?), Buffer::empty(area));
    ratatui_image::Image::new(&blocks).render(area, &mut cells);
    Some(cells)
}

fn coloured(cells: &Buffer) -> String {
    let colour = |colour| {
        if let Color::Rgb(red, green, blue) = colour { Some((red, green, blue).into()) } else { None }
    };
    let cell = |cell: &Cell| {
        format!("{}{}", Style::new().fg_color(colour(cell.fg)).bg_color(colour(cell.bg)), cell.symbol())
    };
    cells
        .content
        .chunks(cells.area.width.into())
        .map(|row| format!("{}{Reset}\n", row.iter().map(cell).collect::<String>()))
        .collect()
}
