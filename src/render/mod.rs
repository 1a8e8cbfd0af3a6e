//! Turns a list of operations into a stream of strips, in as few passes as the contract allows.

mod blend;
mod canvas;
mod cells;
mod clipping;
mod edit;
mod frames;
mod plan;
mod proxy;
mod run;
mod scaling;
mod softening;
mod watch;

pub use crate::region::Selection;
pub use canvas::{Canvas, Performed};
pub use clipping::still_clipped;
pub use edit::{Edit, Fix};
pub use frames::{FrameReplay, fitted_to_animation, fitted_to_frames};
pub use plan::{Plan, first_scaling, only_turn};
pub use proxy::{Trials, Tried};
