//! Turns Unicode text into glyphs: direction, script, font fallback, ligatures and kerning.
//!
//! Built on harfrust and not on parley, since a step stores its list of fonts and replays with just those.

use std::collections::{BTreeSet, HashMap, HashSet};

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

use super::{Font, emoji};

/// Lengths are in ems.
pub(super) struct Glyph {
    pub font: usize,
    pub id: u32,
    pub advance: f32,
    pub offset: (f32, f32),
    pub level: Level,
    pub is_space: bool,
    /// Whether it is the first glyph of a letter with its accents, or of a ligature.
    pub starts_cluster: bool,
    /// Whether a line may begin with it.
    pub starts_word: bool,
}

/// The glyphs between two line breaks, in reading order.
pub(super) struct Paragraph {
    pub glyphs: Vec<Glyph>,
    pub right_to_left: bool,
}

/// Shaped text that has no size or lines yet.
pub struct ShapedText {
    pub(super) fonts: Vec<Font>,
    pub(super) paragraphs: Vec<Paragraph>,
    /// The characters that none of the fonts has.
    pub missing: BTreeSet<char>,
}

/// Characters that one call of the shaper can take.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    end: usize,
    font: usize,
    level: Level,
    script: Option<Script>,
}

impl ShapedText {
    /// Each character is set in the first of `fonts` that has it. There is at least one font.
    pub fn new(text: &str, fonts: Vec<Font>) -> Self {
        let mut shaped = Self { fonts, paragraphs: Vec::new(), missing: BTreeSet::new() };
        let text = text.replace("\r\n", "\n").replace('\t', "    ");
        for line in text.split(['\n', '\r', '\u{2028}', '\u{2029}']) {
            let line: String = line.nfc().filter(|character| !character.is_control()).collect();
            let paragraph = shaped.paragraph(&line);
            shaped.paragraphs.push(paragraph);
        }
        shaped
    }

    fn paragraph(&mut self, text: &str) -> Paragraph {
        let bidi = ParagraphBidiInfo::new(text, None);
        let breaks: HashSet<usize> = unicode_linebreak::linebreaks(text).map(|(at, _)| at).collect();
        let runs = self.runs(text, &bidi.levels);
        let glyphs = runs.into_iter().flat_map(|run| self.shape(text, run, &breaks)).collect();
        Paragraph { glyphs, right_to_left: bidi.paragraph_level.is_rtl() }
    }

    fn runs(&self, text: &str, levels: &[Level]) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        let emoji_fonts = self.emoji_fonts(text);
        for (start, character) in text.char_indices() {
            let end = start + character.len_utf8();
            let level = levels[start];
            let script = character.script();
            // Accents and joiners have to be shaped with the letter before them.
            let follows = script == Script::Inherited;
            let before = runs.last().map(|run| run.font);
            let font = emoji_fonts
                .get(&start)
                .copied()
                .or(before.filter(|&font| follows && self.fonts[font].has(character)))
                .or_else(|| self.fonts.iter().position(|font| font.has(character)))
                .or(before)
                .unwrap_or(0);
            let script = Some(script).filter(|_| !follows && script != Script::Common);
            match runs.last_mut() {
                Some(run)
                    if (run.font, run.level) == (font, level)
                        && run.script.zip(script).is_none_or(|(old, new)| old == new) =>
                {
                    (run.end, run.script) = (end, run.script.or(script));
                }
                _ => runs.push(Run { start, end, font, level, script }),
            }
        }
        runs
    }

    /// The colour font for each byte of an emoji, where there is one. It outranks fonts that come before it.
    fn emoji_fonts(&self, text: &str) -> HashMap<usize, usize> {
        let mut fonts = HashMap::new();
        if self.fonts.iter().any(|font| font.in_colour) {
            for (bytes, first) in emoji::sequences(text) {
                let font = self.fonts.iter().position(|font| font.in_colour && font.has(first));
                fonts.extend(bytes.filter_map(|at| Some((at, font?))));
            }
        }
        fonts
    }

    fn shape(&mut self, text: &str, run: Run, breaks: &HashSet<usize>) -> Vec<Glyph> {
        let font = &self.fonts[run.font];
        let mut buffer = Buffer::new();
        buffer.push_str(&text[run.start..run.end]);
        buffer.set_direction(if run.level.is_rtl() {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&font.face), &mut buffer, ShapeOptions::new()).is_err() {
            self.missing.extend(text[run.start..run.end].chars());
            return Vec::new();
        }
        if run.level.is_rtl() {
            buffer.reverse();
        }
        let mut glyphs = Vec::new();
        let mut previous = None;
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let at = run.start + info.cluster as usize;
            if info.glyph_id == 0 {
                self.missing.extend(text[at..run.end].chars().find(|&character| !font.has(character)));
            }
            let starts_cluster = previous.replace(at) != Some(at);
            glyphs.push(Glyph {
                font: run.font,
                id: info.glyph_id,
                advance: position.x_advance as f32 * font.unit(),
                offset: (position.x_offset as f32 * font.unit(), position.y_offset as f32 * font.unit()),
                level: run.level,
                is_space: starts_cluster && text[at..].starts_with(char::is_whitespace),
                starts_cluster,
                starts_word: starts_cluster && breaks.contains(&at),
            });
        }
        glyphs
    }
}
