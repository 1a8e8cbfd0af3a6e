//! Colour glyphs that a font stores as PNG files, in a CBDT or sbix table.

use skrifa::bitmap::{BitmapData, Origin};
use skrifa::instance::Size;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{ColorU8, FilterQuality, Paint, Pattern, Pixmap, Rect, SpreadMode, Transform};

use crate::pixels::{Picture, Shape, resample};

pub struct Bitmap<'a> {
    png: &'a [u8],
    /// Where it lies, in the font's units with y upwards.
    pub edges: Rect,
}

impl<'a> Bitmap<'a> {
    /// The largest picture of a glyph. `em` is in the font's units.
    pub fn of(font: &FontRef<'a>, id: GlyphId, em: f32) -> Option<Self> {
        let glyph = font.bitmap_strikes().glyph_for_size(Size::unscaled(), id)?;
        let BitmapData::Png(png) = glyph.data else { return None };
        let unit = em / glyph.ppem_y;
        let width = glyph.width as f32 * unit;
        let height = glyph.height as f32 * unit;
        let left = glyph.bearing_x + glyph.inner_bearing_x * unit;
        let origin = glyph.bearing_y + glyph.inner_bearing_y * unit;
        let bottom = if glyph.placement_origin == Origin::TopLeft { origin - height } else { origin };
        Some(Self { png, edges: Rect::from_xywh(left, bottom, width, height)? })
    }

    /// `place` leads from the font's units to the pixels of `target`.
    pub fn draw(&self, place: Transform, mut target: Pixmap) -> Option<Pixmap> {
        let stored =
            image::load_from_memory_with_format(self.png, image::ImageFormat::Png).ok()?.into_rgba8();
        let stored = Picture::from_samples(Shape::rgba8(stored.width(), stored.height()), stored.into_raw());
        // A pattern is sampled without averaging, so it must not be much larger than it is drawn.
        let drawn_side = self.edges.width().max(self.edges.height()) * place.sx.hypot(place.ky);
        let picture = resample::shrink_to(&stored, (drawn_side.ceil() as u32).max(1)).ok()?;
        let mut pattern = Pixmap::new(picture.width(), picture.height())?;
        for (pixel, &[red, green, blue, alpha]) in
            pattern.pixels_mut().iter_mut().zip(picture.pixels::<u8, 4>())
        {
            *pixel = ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        }
        let across = self.edges.width() / pattern.width() as f32;
        let down = -self.edges.height() / pattern.height() as f32;
        let to_units = Transform::from_row(across, 0.0, 0.0, down, self.edges.left(), self.edges.bottom());
        let shader = Pattern::new(pattern.as_ref(), SpreadMode::Pad, FilterQuality::Bicubic, 1.0, to_units);
        target.fill_rect(self.edges, &Paint { shader, ..Paint::default() }, place, None);
        Some(target)
    }
}
