//! Lines that run on into each other, as one string that can be searched.

use std::ops::Range;

use crate::ocr::{Line, Page, RotatedRect};

/// Lines side by side belong together up to this gap, in line heights.
const MAX_WORD_GAP: f32 = 2.0;
/// A line can run on into one whose middle is up to this far below, in line heights.
const MAX_LINE_PITCH: f32 = 3.0;

/// A paragraph, or a column of cells.
pub struct Passage<'a> {
    /// With a line feed where it wraps.
    pub characters: Vec<char>,
    /// Each line, with the index of its first character.
    lines: Vec<(usize, &'a Line)>,
}

/// What a match covers of one line.
pub struct Span {
    pub outline: RotatedRect,
    pub text: String,
}

impl<'a> Passage<'a> {
    pub fn all(page: &'a Page) -> Vec<Self> {
        let mut passages: Vec<Self> = Vec::new();
        // The box around the last row of each passage.
        let mut ends: Vec<RotatedRect> = Vec::new();
        for row in page.lines.chunk_by(is_next_word) {
            let corners = row.iter().flat_map(|line| line.outline().corners());
            let outline = RotatedRect::around(corners, row[0].outline().angle);
            let index = ends.iter().rposition(|&end| wraps_into(end, outline)).unwrap_or_else(|| {
                passages.push(Self { characters: Vec::new(), lines: Vec::new() });
                ends.push(outline);
                ends.len() - 1
            });
            ends[index] = outline;
            for (place, line) in row.iter().enumerate() {
                passages[index].push(if place == 0 { '\n' } else { ' ' }, line);
            }
        }
        passages
    }

    fn push(&mut self, separator: char, line: &'a Line) {
        if !self.characters.is_empty() {
            self.characters.push(separator);
        }
        self.lines.push((self.characters.len(), line));
        self.characters.extend(line.text.chars());
    }

    /// Where `range` of the characters stands in the picture.
    pub fn spans(&self, range: Range<usize>) -> impl Iterator<Item = Span> {
        self.lines.iter().filter_map(move |&(start, line)| {
            let offset = |index: usize| {
                let character = line.text.char_indices().nth(index.saturating_sub(start));
                character.map_or(line.text.len(), |(offset, _)| offset)
            };
            Span::of(line, offset(range.start)..offset(range.end))
        })
    }
}

impl Span {
    /// Some bytes of a line's text; none if they hold no character.
    pub fn of(line: &Line, bytes: Range<usize>) -> Option<Self> {
        Some(Self { outline: line.cover_of(bytes.clone())?, text: line.text[bytes].trim().into() })
    }
}

fn is_next_word(left: &Line, right: &Line) -> bool {
    let [first, second] = [left, right].map(Line::outline);
    let gap = first.to_local(second.centre)[0] - (first.width + second.width) / 2.0;
    left.is_left_of(right) && gap < MAX_WORD_GAP * first.height.max(second.height)
}

fn wraps_into(upper: RotatedRect, lower: RotatedRect) -> bool {
    let [along, down] = upper.to_local(lower.centre);
    let height = upper.height.max(lower.height);
    (0.5 * height..MAX_LINE_PITCH * height).contains(&down) && along.abs() < (upper.width + lower.width) / 2.0
}
