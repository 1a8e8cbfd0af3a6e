//! One typeface: which characters it has, and their outlines.

use harfrust::font::Blob;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

type Data = fn() -> &'static [u8];

/// The fonts inside the program, which look the same on every machine.
const BUILT_IN: &[(&str, Data)] = &[
    ("sans", dejavu::sans::regular),
    ("sansbold", dejavu::sans::bold),
    ("serif", dejavu::serif::regular),
    ("serifbold", dejavu::serif::bold),
    ("mono", dejavu::sans_mono::regular),
    ("monobold", dejavu::sans_mono::bold),
    ("geist", || include_bytes!("../../assets/fonts/Geist-Regular.ttf")),
    ("geistbold", || include_bytes!("../../assets/fonts/Geist-Bold.ttf")),
];

#[derive(Clone)]
pub struct Font {
    pub(super) face: harfrust::Font,
    bytes: Blob,
    /// Which font of a collection this is.
    pub index: u32,
    pub built_in_name: Option<&'static str>,
    /// Whether its colour glyphs are drawn, and not their plain outlines.
    pub in_colour: bool,
}

impl Font {
    /// None unless `bytes` is a TrueType or OpenType font with outlines or colour glyphs.
    pub fn new(bytes: impl Into<Blob>, index: u32) -> Option<Self> {
        let bytes = bytes.into();
        let tables = FontRef::from_index(&bytes, index).ok()?;
        let in_colour = has_colour(&tables);
        if !in_colour {
            tables.outline_glyphs().format()?;
        }
        let face = harfrust::Font::new(bytes.clone(), index)?;
        Some(Self { face, bytes, index, built_in_name: None, in_colour })
    }

    pub fn sans() -> Self {
        Self::built_in("sans").expect("the built-in font is sound")
    }

    /// Takes the names of CSS and DejaVu's own as well.
    pub fn built_in(name: &str) -> Option<Self> {
        let aliases = [
            ("dejavu", ""),
            ("sansserif", "sans"),
            ("sansmono", "mono"),
            ("monospace", "mono"),
            ("modern", "geist"),
            ("geistsans", "geist"),
            ("regular", ""),
        ];
        let name =
            aliases.iter().fold(normalised_name(name), |name, (alias, usual)| name.replace(alias, usual));
        let name = if name == "bold" { "sansbold" } else { &name };
        let &(name, data) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        Some(Self { built_in_name: Some(name), ..Self::new(data(), 0)? })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn has(&self, character: char) -> bool {
        self.face.charmap().map_unicode(character).is_some_and(|glyph| glyph != GlyphId::NOTDEF)
    }

    /// The size of one of the font's own units, in ems.
    pub(super) fn unit(&self) -> f32 {
        1.0 / f32::from(self.face.units_per_em())
    }

    /// A glyph in the font's own units, with y upwards; none for a blank one.
    pub(super) fn outline(&self, glyph: u32) -> Option<Path> {
        outline(&self.tables()?, GlyphId::new(glyph))
    }

    pub(super) fn tables(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(&self.bytes, self.index).ok()
    }
}

/// A font's name without the case and spacing in which people differ.
pub(super) fn normalised_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

/// Whether a font file has an outline for `character`. Colour emoji fonts list many without one.
pub(super) fn can_draw(bytes: &[u8], index: u32, character: char) -> bool {
    let drawn = |font: FontRef| outline(&font, font.charmap().map(character)?);
    FontRef::from_index(bytes, index).ok().and_then(drawn).is_some()
}

/// Whether a font file has colour glyphs, and lists `character`.
pub(super) fn has_emoji(bytes: &[u8], index: u32, character: char) -> bool {
    FontRef::from_index(bytes, index)
        .is_ok_and(|font| has_colour(&font) && font.charmap().map(character).is_some())
}

fn has_colour(font: &FontRef) -> bool {
    font.colr().is_ok() || font.cbdt().is_ok() || font.sbix().is_ok()
}

pub(super) fn outline(font: &FontRef, glyph: GlyphId) -> Option<Path> {
    let mut pen = Pen(PathBuilder::new());
    let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
    font.outline_glyphs().get(glyph)?.draw(settings, &mut pen).ok()?;
    pen.0.finish()
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
