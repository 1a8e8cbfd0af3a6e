//! The interface for Rust programs. The commands do their work through it too.

mod batch;
mod picture;
mod saving;
mod session;
mod steps;

pub use batch::{Batch, BatchResult};
pub use picture::{Finding, Picture};
pub use saving::SaveOptions;
pub use session::Session;
pub use steps::Steps;
