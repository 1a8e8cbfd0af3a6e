//! Turns a list of operations into a stream of strips, in as few passes as the contract allows.

mod blend;
mod canvas;
mod clipping;
mod plan;
mod run;

pub use canvas::{Canvas, Performed, Selection};
pub use clipping::{clipping_warnings, still_clipped};
pub use plan::{Plan, first_scaling, only_turn};
