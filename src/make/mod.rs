//! Makes one picture or document out of several, or several out of one.

pub mod animate;
pub mod cull;
pub mod icons;
mod inputs;
pub mod join;
pub mod pdf;
mod prints;
pub mod split;

pub use inputs::{expand, without_most_missing};
