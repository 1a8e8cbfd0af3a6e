//! A photo editor for the command line that keeps a session, teaches itself and checks its own work.

mod analysis;
mod base;
mod cli;
mod codecs;
mod commands;
mod external;
#[cfg(fuzzing)]
pub mod fuzzing;
mod guides;
mod host;
mod ops;
mod pixels;
mod region;
mod render;
mod session;
mod step;
mod text;

pub use cli::run;
// For the benchmarks alone: it is no part of the released interface.
#[doc(hidden)]
pub use cli::time_kernel;
