//! The line of text under each cell.

use tiny_skia::Transform;

use crate::base::error::{Error, Result};
use crate::base::{limits, values};
use crate::pixels::{Colour, Picture, Rect, Shape, Space, luma};
use crate::text::{Align, Block, Drawing, Font, LINE_HEIGHT, ShapedText, Sprites, system};

/// The height of a label's band, in font sizes.
const BAND: f32 = 1.8;
/// A label that is too wide shrinks to this share of the usual size, and is then cut short.
const MIN_SHRINK: f32 = 0.6;

/// The label of each picture, given their names. One label that holds `{name}` or `{n}` serves them all.
pub fn texts(labels: &[String], names: &[String]) -> Result<Vec<String>> {
    if labels.len() > names.len() {
        let message =
            format!("There are {} labels for {}.", labels.len(), values::count(names.len(), "picture"));
        return Err(Error::usage(message).hint("Give one --label for each, or one that holds {name}."));
    }
    if labels.iter().any(|label| label.chars().count() > limits::TEXT_CHARS) {
        return Err(Error::limit(format!("--label takes at most {} characters.", limits::TEXT_CHARS))
            .hint("Shorten it."));
    }
    let is_template = matches!(labels, [label] if label.contains("{name}") || label.contains("{n}"));
    let labels = labels.iter().cycle().take(if is_template { names.len() } else { labels.len() });
    let text = |((label, name), number): ((&String, &String), u32)| {
        label.replace("{n}", &number.to_string()).replace("{name}", name).replace(['\n', '\r'], " ")
    };
    Ok(labels.zip(names).zip(1..).map(text).collect())
}

pub struct Style {
    fonts: Vec<Font>,
    size: f32,
}

pub struct Label {
    letters: Option<Drawing>,
    emoji: Sprites,
    pub lacks_glyphs: bool,
}

impl Style {
    /// For cells of `shape`. With `may_search`, installed fonts supply the characters that the built-in ones lack.
    pub fn new(texts: &[String], shape: Shape, may_search: bool) -> Self {
        let fonts: Vec<Font> = Font::built_in("modern").into_iter().chain([Font::sans()]).collect();
        let fonts = if may_search { system::with_fallbacks(fonts, &texts.join(" ")) } else { fonts };
        Self { fonts, size: ((shape.pixels() as f32).sqrt() / 18.0).round().max(12.0) }
    }

    pub fn band_height(&self) -> u32 {
        (self.size * BAND).ceil() as u32
    }

    /// `text` under `cell`, in black or white, whichever reads on `ground`.
    pub fn label(&self, text: &str, cell: Rect, ground: [f32; 4], shape: Shape, space: &Space) -> Label {
        let is_dark = ground[3] >= 0.5 && luma(ground[0], ground[1], ground[2]) < 0.47;
        let colour = if is_dark { Colour::WHITE } else { Colour::BLACK };
        let room = cell.width as f32 * 0.96;
        let shaped = self.shortened(text, room / (self.size * MIN_SHRINK));
        let block = Block::new(&shaped, f32::INFINITY, LINE_HEIGHT);
        let size = self.size.min(room / block.width);
        let left = cell.x as f32 + (cell.width as f32 - block.width * size) / 2.0;
        let top = cell.bottom() as f32 + (self.band_height() as f32 - block.height * size) / 2.0;
        let lettering =
            block.lettering(Some(Align::Left), Transform::from_row(size, 0.0, 0.0, size, left, top));
        Label {
            letters: lettering
                .outlines
                .and_then(|path| Drawing::new(&[(path, space.encode(colour))], 1.0, shape)),
            emoji: Sprites::new(&lettering.colour_glyphs, colour, 1.0, shape, space),
            lacks_glyphs: !shaped.missing.is_empty(),
        }
    }

    /// As much of `text` as fits in `ems`.
    fn shortened(&self, text: &str, ems: f32) -> ShapedText {
        let shape = |text: &str| ShapedText::new(text, self.fonts.clone());
        let fits = |shaped: &ShapedText| Block::new(shaped, f32::INFINITY, LINE_HEIGHT).width <= ems;
        let whole = shape(text);
        if fits(&whole) {
            return whole;
        }
        let cut = |end: usize| shape(&format!("{}…", &text[..end]));
        let ends: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
        cut(ends[ends.partition_point(|&end| fits(&cut(end))).saturating_sub(1)])
    }
}

impl Label {
    /// Paints a strip that begins at row `top` of the picture.
    pub fn paint(&self, strip: &mut Picture, top: u32) {
        let view = Rect { y: top, ..strip.shape().bounds() };
        self.letters.iter().for_each(|letters| letters.paint(strip, view));
        self.emoji.paint(strip, view);
    }
}
