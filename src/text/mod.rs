//! Shapes, wraps and draws text.

mod drawing;
mod emoji;
mod font;
mod layout;
mod shaping;
pub mod system;

use tiny_skia::Transform;

use crate::pixels::{Colour, Picture};
pub use drawing::{Drawing, lay_over};
pub use emoji::Sprites;
pub use font::Font;
pub use layout::{Align, Block, LINE_HEIGHT, Lettering};
pub use shaping::ShapedText;

/// Writes `text` on an sRGB picture in the built-in font. `x`, `y` is the top left of its first
/// line, which is 1.2 times `size_px` high. What falls outside the picture is left out.
pub fn label(picture: &mut Picture, text: &str, x: f32, y: f32, size_px: f32, colour: Colour) {
    let shaped = ShapedText::new(text, vec![Font::sans()]);
    let place = Transform::from_row(size_px, 0.0, 0.0, size_px, x, y);
    let outline =
        Block::new(&shaped, f32::INFINITY, LINE_HEIGHT).lettering(Some(Align::Left), place).outlines;
    if let Some(drawing) = outline.and_then(|path| Drawing::new(&[(path, colour.0)], 1.0, picture.shape())) {
        drawing.paint(picture, picture.shape().bounds());
    }
}

/// How many pixels wide [`label`] draws `text`.
pub fn width(text: &str, size_px: f32) -> f32 {
    Block::new(&ShapedText::new(text, vec![Font::sans()]), f32::INFINITY, LINE_HEIGHT).width * size_px
}
