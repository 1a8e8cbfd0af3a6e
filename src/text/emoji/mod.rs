//! Colour glyphs: which characters ask for them, and how they are put on a picture.

mod bitmap;
mod colr;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use skrifa::instance::{LocationRef, Size};
use skrifa::{GlyphId, MetadataProvider};
use tiny_skia::{Path, PathBuilder, Pixmap, Transform};

use super::drawing::{Drawing, lay_over};
use super::font::Font;
use crate::base::error::Result;
use crate::pixels::{Colour, Patch, Picture, Rect, Sample, Shape, Source, Space, by_layout, marked};

/// How far below and above the baseline a colour glyph with no box of its own may reach, in ems.
const REACH: [f32; 2] = [-0.3, 1.0];

/// The bytes and the first character of each emoji in `text` that Unicode shows in colour.
pub(super) fn sequences(text: &str) -> Vec<(Range<usize>, char)> {
    const AS_TEXT: char = '\u{fe0e}';
    static SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
        let start =
            r"\p{Emoji_Presentation}|\p{Emoji}[\x{FE0F}\x{20E3}]|\p{Emoji_Modifier_Base}\p{Emoji_Modifier}";
        let rest = r"[\x{FE0F}\x{20E3}\x{E0020}-\x{E007F}\p{Emoji_Modifier}]|\x{200D}\p{Emoji}";
        Regex::new(&format!("(?:{start})(?:{rest})*")).expect("the pattern is sound")
    });
    // Every emoji holds a character from General Punctuation or later.
    if text.chars().all(|character| character < '\u{2000}') {
        return Vec::new();
    }
    let found = SEQUENCE.find_iter(text).filter(|found| !text[found.end()..].starts_with(AS_TEXT));
    found.filter_map(|found| Some((found.range(), found.as_str().chars().next()?))).collect()
}

/// A glyph with colours of its own, in its place on a picture.
pub struct ColourGlyph {
    font: Font,
    id: GlyphId,
    /// From the font's units to the picture's pixels.
    place: Transform,
    /// Its box on the picture.
    pub(super) extent: Path,
}

impl ColourGlyph {
    /// None unless the font has this glyph in colour. `advance` is in ems.
    pub(super) fn new(font: &Font, id: u32, advance: f32, place: Transform) -> Option<Self> {
        let tables = font.tables().filter(|_| font.in_colour)?;
        let id = GlyphId::new(id);
        let em = font.unit().recip();
        let edges = match tables.color_glyphs().get(id) {
            Some(glyph) => match glyph.bounding_box(LocationRef::default(), Size::unscaled()) {
                Some(edges) => tiny_skia::Rect::from_ltrb(edges.x_min, edges.y_min, edges.x_max, edges.y_max),
                None => tiny_skia::Rect::from_ltrb(0.0, REACH[0] * em, advance * em, REACH[1] * em),
            },
            None => bitmap::Bitmap::of(&tables, id, em).map(|bitmap| bitmap.edges),
        };
        let extent = PathBuilder::from_rect(edges?).transform(place)?;
        Some(Self { font: font.clone(), id, place, extent })
    }

    /// The part of it within `bounds` of the picture, in sRGB. Some glyphs take the text's `colour` in places.
    fn draw(&self, bounds: Rect, colour: Colour) -> Option<Picture> {
        let tables = self.font.tables()?;
        let place = self.place.post_translate(-(bounds.x as f32), -(bounds.y as f32));
        let blank = Pixmap::new(bounds.width, bounds.height)?;
        let drawn = match tables.color_glyphs().get(self.id) {
            Some(glyph) => colr::draw(&tables, &glyph, colour, place, blank),
            None => bitmap::Bitmap::of(&tables, self.id, self.font.unit().recip())?.draw(place, blank),
        };
        Some(Picture::from_samples(Shape::rgba8(bounds.width, bounds.height), drawn?.take_demultiplied()))
    }
}

/// Colour glyphs, drawn and ready to paint.
pub struct Sprites {
    drawn: Vec<(Rect, Picture)>,
    opacity: f32,
}

impl Sprites {
    /// For a picture of `shape` in `space`. `opacity` is 0 to 1.
    pub fn new(glyphs: &[ColourGlyph], colour: Colour, opacity: f32, shape: Shape, space: &Space) -> Self {
        let sprite = |glyph: &ColourGlyph| {
            let bounds = Drawing::touched(&glyph.extent, shape)?;
            let mut picture = glyph.draw(bounds, colour)?;
            Space::SRGB.convert(&mut picture, space);
            Some((bounds, picture))
        };
        Self { drawn: glyphs.iter().filter_map(sprite).collect(), opacity }
    }

    /// `source` with these painted on it.
    pub fn over(self, source: &Source) -> Result<Source> {
        let Some(bounds) = self.drawn.iter().map(|(bounds, _)| *bounds).reduce(Rect::union) else {
            return Ok(source.clone());
        };
        let bytes = self.drawn.iter().map(|(_, sprite)| sprite.bytes().len()).sum();
        let paint = move |picture: &mut Picture, view, _| self.paint(picture, view);
        marked(source, Patch { bounds, bytes, paint: Arc::new(paint) })
    }

    /// Paints `picture`, which is the box `view` of the whole.
    pub fn paint(&self, picture: &mut Picture, view: Rect) {
        by_layout!(picture.shape(), self.paint_pixels(picture, view));
    }

    fn paint_pixels<T: Sample, const N: usize>(&self, picture: &mut Picture, view: Rect) {
        for (bounds, sprite) in &self.drawn {
            let Some(part) = bounds.intersect(view) else { continue };
            for (y, row) in picture.rows_within::<T, N>(view, part) {
                let inks = sprite.row(y - bounds.y).chunks(4).skip((part.x - bounds.x) as usize);
                for (pixel, ink) in row.iter_mut().zip(inks) {
                    let alpha = ink[3].unit() * self.opacity;
                    lay_over(
                        pixel,
                        [ink[0].unit() * alpha, ink[1].unit() * alpha, ink[2].unit() * alpha, alpha],
                    );
                }
            }
        }
    }
}
