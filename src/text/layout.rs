//! Breaks shaped text into lines and sets them under one another. Lengths are in ems.

use std::collections::HashMap;

use tiny_skia::{Path, PathBuilder, Transform};
use unicode_bidi::BidiInfo;

use super::emoji::ColourGlyph;
use super::shaping::{Glyph, ShapedText};

/// The height of one line, and the usual distance between two.
pub const LINE_HEIGHT: f32 = 1.2;
/// How far below the top of a line its letters stand, which centres capitals in it.
const BASELINE: f32 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

impl Align {
    /// How much of the spare width goes to the left of a line.
    pub fn share(self) -> f32 {
        match self {
            Self::Left => 0.0,
            Self::Centre => 0.5,
            Self::Right => 1.0,
        }
    }
}

struct Line<'a> {
    glyphs: &'a [Glyph],
    width: f32,
    right_to_left: bool,
}

pub struct Block<'a> {
    shaped: &'a ShapedText,
    lines: Vec<Line<'a>>,
    spacing: f32,
    pub width: f32,
    pub height: f32,
    /// Whether a word was too long for a line and had to be broken.
    pub splits_a_word: bool,
}

impl<'a> Block<'a> {
    /// Wraps `shaped` into lines that are at most `room` wide and `spacing` apart.
    pub fn new(shaped: &'a ShapedText, room: f32, spacing: f32) -> Self {
        let mut lines = Vec::new();
        let mut splits_a_word = false;
        for paragraph in &shaped.paragraphs {
            let mut rest = &paragraph.glyphs[..];
            loop {
                let taken;
                (taken, rest) = rest.split_at(line_length(rest, room));
                let glyphs = &taken[..taken.iter().rposition(|glyph| !glyph.is_space).map_or(0, |at| at + 1)];
                let width = glyphs.iter().map(|glyph| glyph.advance).sum();
                lines.push(Line { glyphs, width, right_to_left: paragraph.right_to_left });
                let Some(next) = rest.first() else { break };
                splits_a_word |= !next.starts_word;
            }
        }
        let width = lines.iter().map(|line| line.width).fold(0.0, f32::max);
        let height = LINE_HEIGHT + spacing * (lines.len() - 1) as f32;
        Self { shaped, lines, spacing, width, height, splits_a_word }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The same number of lines, as even in length as they can be, so that no word is left alone.
    #[must_use]
    pub fn balanced(self) -> Self {
        let mut too_narrow = self.width / 2.0;
        let mut best = self;
        for _ in 0..8 {
            let room = f32::midpoint(too_narrow, best.width);
            let trial = Self::new(best.shaped, room, best.spacing);
            if trial.lines.len() == best.lines.len() && !trial.splits_a_word {
                best = trial;
            } else {
                too_narrow = room;
            }
        }
        best
    }

    /// Every glyph, with the block's top left at the origin and then moved by `place`. Without
    /// `align`, each line starts on the side that it is read from.
    pub fn lettering(&self, align: Option<Align>, place: Transform) -> Lettering {
        let mut outlines = PathBuilder::new();
        let mut colour_glyphs = Vec::new();
        let mut known = HashMap::new();
        for (number, line) in self.lines.iter().enumerate() {
            let align = align.unwrap_or(if line.right_to_left { Align::Right } else { Align::Left });
            let mut x = (self.width - line.width) * align.share();
            let y = BASELINE + self.spacing * number as f32;
            let levels: Vec<_> = line.glyphs.iter().map(|glyph| glyph.level).collect();
            for glyph in BidiInfo::reorder_visual(&levels).into_iter().map(|at| &line.glyphs[at]) {
                let font = &self.shaped.fonts[glyph.font];
                let unit = font.unit();
                let (right, up) = glyph.offset;
                let placed = place.pre_concat(Transform::from_row(unit, 0.0, 0.0, -unit, x + right, y - up));
                x += glyph.advance;
                if let Some(coloured) = ColourGlyph::new(font, glyph.id, glyph.advance, placed) {
                    colour_glyphs.push(coloured);
                    continue;
                }
                let outline = known.entry((glyph.font, glyph.id)).or_insert_with(|| font.outline(glyph.id));
                if let Some(path) = outline.clone().and_then(|path| path.transform(placed)) {
                    outlines.push_path(&path);
                }
            }
        }
        Lettering { outlines: outlines.finish(), colour_glyphs }
    }
}

/// Glyphs in their places on a picture.
pub struct Lettering {
    /// All that take the text's colour; none if they are blank.
    pub outlines: Option<Path>,
    pub colour_glyphs: Vec<ColourGlyph>,
}

impl Lettering {
    /// The outlines and the box of each colour glyph. None if nothing is visible.
    pub fn extent(&self) -> Option<Path> {
        let mut extent = PathBuilder::new();
        let boxes = self.colour_glyphs.iter().map(|glyph| &glyph.extent);
        self.outlines.iter().chain(boxes).for_each(|path| extent.push_path(path));
        extent.finish()
    }
}

/// How many of `glyphs` go on the next line: whole words if any fits, and at least one letter.
fn line_length(glyphs: &[Glyph], room: f32) -> usize {
    let mut width = 0.0;
    let mut word = None;
    let mut cluster = None;
    for (at, glyph) in glyphs.iter().enumerate() {
        if at > 0 && glyph.starts_cluster && !glyph.is_space {
            cluster = Some(at);
            word = if glyph.starts_word { cluster } else { word };
        }
        width += glyph.advance;
        if let Some(end) = word.or(cluster).filter(|_| width > room && !glyph.is_space) {
            return end;
        }
    }
    glyphs.len()
}
