//! The hidden text layer.
//!
//! It is set in Courier, which every reader has and whose letters are all of one width. Nothing is drawn, so
//! one copy of the font can stand for each block of 256 characters in any script.

use std::collections::BTreeSet;

use pdf_writer::types::TextRenderingMode;
use pdf_writer::{Chunk, Content, Name, Ref, Str};

use super::Page;

/// Courier's metrics, in ems.
const ADVANCE: f32 = 0.6;
const ASCENT: f32 = 0.629;
const DESCENT: f32 = 0.157;

/// Lengths are in points, from the picture's top left corner.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub bottom_left: [f32; 2],
    pub width: f32,
    pub height: f32,
    /// Clockwise, in radians.
    pub angle: f32,
}

/// Writes the page's words, and gives the blocks whose fonts they use.
pub fn write(content: &mut Content, page: &Page) -> BTreeSet<u8> {
    let mut blocks = BTreeSet::new();
    if page.words.is_empty() {
        return blocks;
    }
    content.begin_text().set_text_rendering_mode(TextRenderingMode::Invisible);
    let mut font = None;
    for word in &page.words {
        // The block and the code of each character. Those beyond the first plane have no block.
        let code = |character: char| u16::try_from(u32::from(character)).unwrap_or(0xfffd).to_be_bytes();
        let codes: Vec<[u8; 2]> = word.text.chars().chain([' ']).map(code).collect();
        let tall = word.height / (ASCENT + DESCENT);
        let wide = word.width / (ADVANCE * (codes.len() - 1).max(1) as f32);
        let (sin, cos) = (-word.angle).sin_cos();
        let [x, y] = page.point(word.bottom_left);
        let rise = DESCENT * tall;
        let matrix = [wide * cos, wide * sin, -tall * sin, tall * cos, x - rise * sin, y + rise * cos];
        content.set_text_matrix(matrix.map(|value| (value * 100.0).round() / 100.0));
        for run in codes.chunk_by(|a, b| a[0] == b[0]) {
            let block = run[0][0];
            if font.replace(block) != Some(block) {
                blocks.insert(block);
                content.set_font(Name(font_name(block).as_bytes()), 1.0);
            }
            content.show(Str(&run.iter().map(|code| code[1]).collect::<Vec<u8>>()));
        }
    }
    content.end_text();
    blocks
}

pub fn font_name(block: u8) -> String {
    format!("F{block}")
}

pub fn write_widths(chunk: &mut Chunk, id: Ref) {
    chunk.indirect(id).array().items([(ADVANCE * 1000.0).round(); 256]);
}

pub fn write_font(chunk: &mut Chunk, id: Ref, unicode_map: Ref, widths: Ref) {
    let mut font = chunk.type1_font(id);
    font.base_font(Name(b"Courier")).encoding_predefined(Name(b"WinAnsiEncoding")).to_unicode(unicode_map);
    font.first_char(0).last_char(u8::MAX).pair(Name(b"Widths"), widths);
}

/// One range maps the block. `pdf-writer` would list its 256 characters, and Chinese needs some 80 blocks.
pub fn write_unicode_map(chunk: &mut Chunk, id: Ref, block: u8) {
    let map = format!(
        "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n\
         /CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n\
         /CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n\
         1 begincodespacerange\n<00> <FF>\nendcodespacerange\n\
         1 beginbfrange\n<00> <FF> <{block:02X}00>\nendbfrange\n\
         endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend"
    );
    chunk.stream(id, map.as_bytes());
}
