//! Draws an answer's picture in the terminal. The codes are written here, since each is a few lines and the
//! crates that have them bring a whole toolkit or query the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Color, Reset, Style};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::analysis::views;
use crate::base::{disk, limits};
use crate::codecs::{read, write};
use crate::commands::Answer;
use crate::pixels::{Picture, Space, resample};

/// The commands that are run in order to look.
const LOOKING: [&str; 4] = ["show", "view", "try", "diff"];
/// Rows left for the text that follows.
const TEXT_ROWS: u16 = 14;
const MIN_ROWS: u16 = 12;
/// The pixels that are sent for one character: about what a dense screen shows.
const CELL: (u32, u32) = (16, 32);

/// The most base64 that kitty takes in one escape code.
const KITTY_CHUNK: usize = 4096;

/// A size in characters.
#[derive(Clone, Copy)]
struct Size {
    width: u16,
    height: u16,
}

#[derive(Clone, Copy)]
enum Graphics {
    Kitty,
    Iterm,
    /// Two pixels to a character, which any terminal with colour can show.
    HalfBlocks {
        true_colour: bool,
    },
}

impl Graphics {
    /// What the environment announces. The terminal is never asked, as one that does not answer
    /// would hold up the command.
    fn announced() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        // A multiplexer inherits the variables of the terminal around it, but does not pass on pictures.
        let multiplexed = ["TMUX", "STY", "ZELLIJ"].into_iter().any(|name| !variable(name).is_empty());
        // Windows Terminal has true colour, but does not say so in the usual way.
        let true_colour = matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit")
            || !variable("WT_SESSION").is_empty();
        match (variable("TERM").as_str(), variable("TERM_PROGRAM").as_str()) {
            _ if multiplexed => Self::HalfBlocks { true_colour },
            ("xterm-kitty" | "xterm-ghostty", _) => Self::Kitty,
            (_, "iTerm.app" | "WezTerm") => Self::Iterm,
            _ => Self::HalfBlocks { true_colour },
        }
    }
}

/// Does nothing unless a person is watching in colour. The answer gives the picture's path either
/// way, so failing to draw it is no error.
pub fn draw(answer: &Answer) {
    let stdout = io::stdout();
    let wanted = !answer.globals.json && LOOKING.contains(&answer.command.as_str());
    let watched = stdout.is_terminal() && AutoStream::choice(&stdout) != ColorChoice::Never;
    if let Some(drawing) =
        answer.presentation.picture.as_deref().filter(|_| wanted && watched).and_then(drawing)
    {
        // This also turns on escape codes in the classic Windows console.
        let _ = AutoStream::always(stdout.lock()).write_all(drawing.as_bytes());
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
    match Graphics::announced() {
        Graphics::Iterm => iterm(&picture, size),
        Graphics::Kitty => kitty(&picture, size),
        Graphics::HalfBlocks { true_colour } => half_blocks(&picture, size, true_colour),
    }
}

/// As many characters as the terminal has room for, in the shape of a picture `aspect` times as wide as high.
fn cells_for(aspect: f32) -> Size {
    let (rows, columns) = console::Term::stdout().size();
    let rows = rows.saturating_sub(TEXT_ROWS).max(MIN_ROWS);
    let columns_per_row = aspect * CELL.1 as f32 / CELL.0 as f32;
    let width = ((f32::from(rows) * columns_per_row) as u16).clamp(1, columns.max(1));
    Size { width, height: ((f32::from(width) / columns_per_row).round() as u16).clamp(1, rows) }
}

fn iterm(picture: &Picture, Size { width, height }: Size) -> Option<String> {
    let file = views::jpeg(picture).ok()?;
    let size = file.len();
    let data = BASE64_STANDARD.encode(&file);
    Some(format!("\x1b]1337;File=inline=1;size={size};width={width};height={height}:{data}\x07\n"))
}

fn kitty(picture: &Picture, Size { width, height }: Size) -> Option<String> {
    let data = BASE64_STANDARD.encode(write::plain_png(picture).ok()?);
    let mut codes = String::new();
    for start in (0..data.len()).step_by(KITTY_CHUNK) {
        let end = data.len().min(start + KITTY_CHUNK);
        // Show a PNG over this many cells, and send no reply.
        let keys = if start == 0 { format!("a=T,f=100,q=2,c={width},r={height},") } else { String::new() };
        codes += &format!("\x1b_G{keys}m={};{}\x1b\\", u8::from(end < data.len()), &data[start..end]);
    }
    Some(codes + "\n")
}

fn half_blocks(picture: &Picture, Size { width, height }: Size, true_colour: bool) -> Option<String> {
    let small = resample::resize(picture, width.into(), u32::from(height) * 2).ok()?;
    let colour = |x, y| {
        let [red, green, blue, _] = small.get(x, y).map(|sample| (sample * 255.0).round() as u8);
        Some(if true_colour { (red, green, blue).into() } else { nearest_of_256([red, green, blue]) })
    };
    let cell = |x, y| format!("{}▀", Style::new().fg_color(colour(x, y)).bg_color(colour(x, y + 1)));
    let row = |y| format!("{}{Reset}\n", (0..small.width()).map(|x| cell(x, y)).collect::<String>());
    Some((0..small.height()).step_by(2).map(row).collect())
}

/// The nearest of xterm's cube of 216 colours and ramp of 24 greys.
fn nearest_of_256(colour: [u8; 3]) -> Color {
    let palette = |index: u8| match index.checked_sub(232) {
        Some(grey) => [8 + 10 * grey; 3],
        None => [36, 6, 1].map(|place| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)]),
    };
    let distance = |&index: &u8| -> u32 {
        palette(index).into_iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    Ansi256Color((16..=255).min_by_key(distance).unwrap_or(16)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_without_true_colour_gets_the_nearest_of_its_own() {
        for (colour, index) in [([255, 0, 0], 196), ([90, 140, 210], 68), ([128, 128, 128], 244)] {
            assert_eq!(nearest_of_256(colour), Ansi256Color(index).into());
        }
    }
}
