//! A photo editor for the command line that keeps a session, teaches itself and checks its own work.

mod ai;
mod analysis;
mod cli;
mod codecs;
mod commands;
mod disk;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guides;
mod kernels;
#[cfg(test)]
mod layers;
mod lettering;
mod limits;
mod magick;
#[cfg(feature = "mcp")]
mod mcp;
mod models;
mod notice;
mod ops;
mod pixels;
mod plain_text;
mod program;
mod progress;
mod recipe;
mod region;
mod render;
mod scene;
mod session;
mod shell;
mod sync;
mod values;
mod views;

pub use cli::run;
// For the benchmarks alone: it is no part of the released interface.
#[doc(hidden)]
pub use kernels::time_kernel;
