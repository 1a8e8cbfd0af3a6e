//! Reads the small values that operations, regions and flags share.

mod numbers;
mod words;

pub use numbers::{bounded, bytes, number, number_in, percent, rounded};
pub use words::{brief, count, nearest, quoted, shortened};
