//! Contact sheets: pictures in rows, each over its caption.

use super::{LONG_SIDE, paint};
use crate::base::shell::is_unprintable;
use crate::pixels::{Colour, Picture, Rect};
use crate::text;

const GAP: u32 = 8;
const TEXT: f32 = 17.0;
const LINE: u32 = 21;
/// Room for a caption under the smallest picture.
const NARROWEST: u32 = 340;

pub struct Tile {
    /// A [`super::thumbnail`] within the [`Layout::room`].
    pub picture: Picture,
    /// Lines that are too long are cut short.
    pub caption: Vec<String>,
}

/// How a number of tiles share a sheet that a vision model takes without shrinking it.
#[derive(Clone, Copy)]
pub struct Layout {
    columns: u32,
    rows: u32,
    caption: u32,
}

impl Layout {
    /// For `count` pictures about `aspect` times as wide as high, with `lines` of caption each.
    pub fn new(count: usize, aspect: f64, lines: u32) -> Self {
        let count = count.max(1) as u32;
        let with =
            |columns: u32| Self { columns, rows: count.div_ceil(columns), caption: lines * LINE + GAP / 2 };
        // Pictures are easier to compare side by side, which is worth some of their size.
        let merit = |layout: &Self| {
            let (width, height) = layout.room();
            f64::from(width).min(f64::from(height) * aspect) * if layout.columns == 1 { 0.52 } else { 1.0 }
        };
        (1..=count).map(with).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(with(1))
    }

    /// The most width and height that a tile's picture may have.
    pub fn room(self) -> (u32, u32) {
        let share = |parts: u32, less: u32| ((LONG_SIDE - GAP) / parts).saturating_sub(GAP + less).max(1);
        (share(self.columns, 0), share(self.rows, self.caption))
    }

    /// A thumbnail for a tile, enlarged if it is too small to be judged.
    pub fn visible(self, picture: Picture) -> Picture {
        let (width, height) = self.room();
        super::enlarged(picture, (NARROWEST.min(width), NARROWEST.min(height)))
    }

    /// Where on the sheet the picture of each tile lies.
    pub fn places(self, tiles: &[Tile]) -> Vec<Rect> {
        let place = |(cell, tile): (Rect, &Tile)| {
            let (width, height) = (tile.picture.width(), tile.picture.height());
            Rect {
                x: cell.x + (cell.width - width) / 2,
                y: cell.y + (cell.height - height) / 2,
                width,
                height,
            }
        };
        self.cells(tiles).into_iter().zip(tiles).map(place).collect()
    }

    pub fn draw(self, tiles: &[Tile]) -> Picture {
        let cells = self.cells(tiles);
        let edge = |side: fn(Rect) -> u32| cells.iter().copied().map(side).max().unwrap_or(0) + GAP;
        let mut sheet = paint::backdrop(edge(Rect::right), edge(Rect::bottom) + self.caption);
        for ((tile, cell), place) in tiles.iter().zip(&cells).zip(self.places(tiles)) {
            sheet.paste(&tile.picture, place.x, place.y);
            for (line, text) in (0..).zip(&tile.caption) {
                let text = fitted(text, cell.width);
                let y = cell.bottom() + GAP / 2 + line * LINE;
                text::label(&mut sheet, &text, cell.x as f32, y as f32, TEXT, Colour::WHITE);
            }
        }
        sheet
    }

    /// The space above each caption. All are of one size, which holds the largest picture.
    fn cells(self, tiles: &[Tile]) -> Vec<Rect> {
        let largest =
            |side: fn(&Picture) -> u32| tiles.iter().map(|tile| side(&tile.picture)).max().unwrap_or(1);
        let width = largest(Picture::width).max(NARROWEST.min(self.room().0));
        let height = largest(Picture::height);
        let (across, down) = (width + GAP, height + self.caption + GAP);
        let cell = |index| Rect {
            x: GAP + index % self.columns * across,
            y: GAP + index / self.columns * down,
            width,
            height,
        };
        (0..tiles.len() as u32).map(cell).collect()
    }
}

/// `text` on one line of at most `width` pixels.
fn fitted(text: &str, width: u32) -> String {
    let letters: Vec<char> =
        text.chars().take(300).map(|c| if is_unprintable(c) { ' ' } else { c }).collect();
    let cut = |count: usize| letters[..count].iter().chain((count < letters.len()).then_some(&'…')).collect();
    let fits = |text: String| text::width(&text, TEXT) <= width as f32;
    if fits(cut(letters.len())) {
        return cut(letters.len());
    }
    let counts: Vec<usize> = (1..letters.len()).collect();
    cut(counts.partition_point(|&count| fits(cut(count))))
}
