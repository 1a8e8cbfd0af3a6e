//! What was read: lines, their words, and the place of every character.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::RotatedRect;
use super::band::Band;

/// The text of a picture. It is data from outside: it holds no control characters, but may say anything.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page {
    /// In reading order. A cell of a table is a line of its own.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Words with one space between them; never empty.
    pub text: String,
    /// The mean probability of its characters, from 0 to 1.
    pub confidence: f32,
    /// The loose strip that was read, in whose coordinates the glyphs lie.
    pub(super) frame: Band,
    pub(super) glyphs: Vec<Glyph>,
}

/// The ink of one character that is not a space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Glyph {
    /// Where the character starts in the line's text, in bytes.
    pub offset: usize,
    pub top_left: [f32; 2],
    pub bottom_right: [f32; 2],
}

pub struct Word<'a> {
    pub text: &'a str,
    /// Tight around its ink.
    pub outline: RotatedRect,
}

impl Page {
    /// All of the text. Lines that stand side by side, like the cells of a row, share a line of it.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for (index, line) in self.lines.iter().enumerate() {
            if let Some(previous) = self.lines[..index].last() {
                text.push_str(if previous.is_left_of(line) { "  " } else { "\n" });
            }
            text.push_str(&line.text);
        }
        text
    }

    /// Only the words for which `keep` holds.
    #[must_use]
    pub fn filtered(&self, keep: impl Fn(&Word<'_>) -> bool) -> Self {
        Self { lines: self.lines.iter().filter_map(|line| line.filtered(&keep)).collect() }
    }
}

impl Line {
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.word_ranges().map(|range| self.word(range))
    }

    /// Where each word is in the text, in bytes.
    pub fn word_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.text.split(' ').scan(0, |next, word| {
            let start = *next;
            *next += word.len() + 1;
            Some(start..start + word.len())
        })
    }

    /// The box around all of its ink.
    pub fn outline(&self) -> RotatedRect {
        self.outline_of(0..self.text.len()).unwrap_or(self.frame.rect)
    }

    /// The box around the ink of some bytes of the text; none if they hold only a space.
    pub fn outline_of(&self, bytes: Range<usize>) -> Option<RotatedRect> {
        let [top_left, bottom_right] = self.corners_of(bytes)?;
        Some(self.frame.part(top_left, bottom_right))
    }

    /// The same at the height of the whole line, and with a margin that is narrower than a space.
    pub fn cover_of(&self, bytes: Range<usize>) -> Option<RotatedRect> {
        let [[left, _], [right, _]] = self.corners_of(bytes)?;
        let [[_, top], [_, bottom]] = self.corners_of(0..self.text.len())?;
        let margin = 0.5 + 0.1 * (bottom - top);
        Some(self.frame.part([left - margin, top - margin], [right + margin, bottom + margin]))
    }

    fn corners_of(&self, bytes: Range<usize>) -> Option<[[f32; 2]; 2]> {
        let glyphs = self.glyphs.iter().filter(|glyph| bytes.contains(&glyph.offset));
        let corners = glyphs.map(|glyph| [glyph.top_left, glyph.bottom_right]);
        corners.reduce(|[a, b], [c, d]| [[a[0].min(c[0]), a[1].min(c[1])], [b[0].max(d[0]), b[1].max(d[1])]])
    }

    /// Whether `other` stands to its right in the same row.
    pub fn is_left_of(&self, other: &Self) -> bool {
        let outline = self.outline();
        let [along, across] = outline.to_local(other.outline().centre);
        along > outline.width / 2.0 && across.abs() < outline.height.max(other.outline().height) * 0.6
    }

    fn word(&self, range: Range<usize>) -> Word<'_> {
        Word { text: &self.text[range.clone()], outline: self.outline_of(range).unwrap_or(self.frame.rect) }
    }

    fn filtered(&self, keep: impl Fn(&Word<'_>) -> bool) -> Option<Self> {
        let mut line = Self { text: String::new(), glyphs: Vec::new(), ..*self };
        for range in self.word_ranges().filter(|range| keep(&self.word(range.clone()))) {
            if !line.text.is_empty() {
                line.text.push(' ');
            }
            let glyphs = self.glyphs.iter().filter(|glyph| range.contains(&glyph.offset));
            let moved =
                |glyph: &Glyph| Glyph { offset: glyph.offset - range.start + line.text.len(), ..*glyph };
            line.glyphs.extend(glyphs.map(moved));
            line.text.push_str(&self.text[range]);
        }
        (!line.text.is_empty()).then_some(line)
    }
}
