//! Pixel buffers, colour, geometry, and the kernels that operations share.

pub mod blur;
mod colour;
mod ease;
mod fill;
pub mod gaussian;
pub mod inpaint;
pub mod kelvin;
mod mask;
mod patched;
mod picture;
mod places;
mod plane;
mod rect;
pub mod resample;
mod rows;
mod sample;
mod shape;
pub mod simd;
mod space;
mod transpose;
pub mod turn;
pub mod unsharp;

pub use colour::{Colour, LUMA, luma, srgb_from_linear, srgb_to_linear};
pub use ease::ease;
pub use fill::Fill;
pub use mask::Mask;
pub use patched::patched;
pub use picture::{Picture, zeroed};
pub use places::{Area, Length, Placement, Point, split_size};
pub use plane::{Plane, WideBlur};
pub use rect::Rect;
pub use rows::{Rows, Source, crop, gather, map_rows, map_strips, read_padded, read_rect, strip_rows};
pub use sample::Sample;
pub(crate) use sample::by_layout;
pub use shape::Shape;
pub use space::Space;
