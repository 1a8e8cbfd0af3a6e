//! Reads the small values that operations, regions and flags share.

mod numbers;
mod places;
mod words;

pub use numbers::{bounded, bytes, number, number_in, percent, rounded};
pub use places::{Area, Length, Placement, Point, split_size};
pub use words::{cite, nearest, shortened};
