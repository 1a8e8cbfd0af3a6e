//! Runs ImageMagick on one picture, with no way to reach a file or the network.
//!
//! There are two walls: [`Options`] admits only known picture operators with harmless arguments,
//! and the program runs confined in case one gets past.

mod confine;
mod options;
mod pam;
mod program;
mod run;

pub use options::Options;
pub use program::{INSTALL, Program, find, require};
