//! Tells what a region selects: its parts in numbers, and a picture that outlines them.

mod facts;
mod outline;
mod survey;

pub use facts::Facts;
pub use outline::{Outlined, draw_outlines};
pub use survey::{Found, find, survey};
