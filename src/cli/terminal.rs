//! Draws an answer's picture in the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Reset, Style};
use base64::prelude::{BASE64_STANDARD, Engine};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Rect, Size};
use ratatui::style::Color;
use ratatui::widgets::Widget;
use ratatui_image::protocol::{Protocol, halfblocks::Halfblocks, kitty::Kitty};

use crate::codecs::read;
use crate::commands::Answer;
use crate::pixels::{Picture, Space};
use crate::{disk, limits, views};

/// The commands that are run in order to look.
const LOOKING: [&str; 4] = ["show", "view", "try", "diff"];
/// Rows left for the text that follows.
const TEXT_ROWS: u16 = 14;
const FEWEST_ROWS: u16 = 12;
/// The pixels that are sent for one character: about what a dense screen shows.
const CELL: (u32, u32) = (16, 32);

#[derive(Clone, Copy)]
enum Graphics {
    Kitty,
    Iterm,
    /// Two pixels to a character, which any terminal with colour can show.
    HalfBlocks,
}

impl Graphics {
    /// What the environment announces. The terminal is never asked, as one that does not answer
    /// would hold up the command.
    fn announced() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        // A multiplexer inherits the variables of the terminal around it, but does not pass on pictures.
        let multiplexed = ["TMUX", "STY", "ZELLIJ"].into_iter().any(|name| !variable(name).is_empty());
        match (variable("TERM").as_str(), variable("TERM_PROGRAM").as_str()) {
            _ if multiplexed => Self::HalfBlocks,
            ("xterm-kitty" | "xterm-ghostty", _) => Self::Kitty,
            (_, "iTerm.app" | "WezTerm") => Self::Iterm,
            _ => Self::HalfBlocks,
        }
    }
}

/// Does nothing unless a person is watching in colour. The answer gives the picture's path either
/// way, so failing to draw it is no error.
pub fn draw(answer: &Answer) {
    let stdout = io::stdout();
    let wanted = !answer.json && LOOKING.contains(&answer.command.as_str());
    let watched = stdout.is_terminal() && AutoStream::choice(&stdout) != ColorChoice::Never;
    if let Some(drawing) = answer.report.picture.as_deref().filter(|_| wanted && watched).and_then(drawing) {
        let _ = stdout.lock().write_all(drawing.as_bytes());
    }
}

/// The codes that draw the file at `path` and leave the cursor under it.
fn drawing(path: &Path) -> Option<String> {
    let bytes = disk::read(path, limits::FILE_BYTES).ok()?;
    let pixels = read::decode(&bytes.into(), &read::Options::default()).ok()?.pixels;
    let shape = pixels.shape();
    let size = cells_for(shape.width as f32 / shape.height as f32);
    let room = (u32::from(size.width) * CELL.0, u32::from(size.height) * CELL.1);
    let picture = views::thumbnail(pixels.as_ref(), &Space::SRGB, room).ok()?;
    let image = || image::RgbImage::from_raw(picture.width(), picture.height(), picture.bytes().to_vec());
    let protocol = match Graphics::announced() {
        Graphics::Iterm => return inline_file(&picture, size),
        Graphics::Kitty => {
            // A picture replaces an earlier one with its number, even in the scrollback.
            let (number, in_tmux, compressed, shared_memory) = (fastrand::u32(1..), false, true, false);
            Protocol::Kitty(
                Kitty::new(image()?.into(), size, number, in_tmux, compressed, shared_memory).ok()?,
            )
        }
        Graphics::HalfBlocks => Protocol::Halfblocks(Halfblocks::new(image()?.into(), size).ok()?),
    };
    let area = Rect::new(0, 0, size.width, size.height);
    let mut cells = Buffer::empty(area);
    ratatui_image::Image::new(&protocol).render(area, &mut cells);
    Some(coloured(&cells))
}

/// As many characters as the terminal has room for, in the shape of a picture `aspect` times as wide as high.
fn cells_for(aspect: f32) -> Size {
    let (rows, columns) = console::Term::stdout().size();
    let rows = rows.saturating_sub(TEXT_ROWS).max(FEWEST_ROWS);
    let columns_per_row = aspect * CELL.1 as f32 / CELL.0 as f32;
    let width = ((f32::from(rows) * columns_per_row) as u16).clamp(1, columns.max(1));
    Size::new(width, ((f32::from(width) / columns_per_row).round() as u16).clamp(1, rows))
}

/// iTerm's code for a picture. `ratatui_image` sizes it in pixels, which only a query could turn into rows.
fn inline_file(picture: &Picture, Size { width, height }: Size) -> Option<String> {
    let file = views::jpeg(picture).ok()?;
    let (size, data) = (file.len(), BASE64_STANDARD.encode(&file));
    Some(format!("\x1b]1337;File=inline=1;size={size};width={width};height={height}:{data}\x07\n"))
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
