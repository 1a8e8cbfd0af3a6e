//! Edits by prompt, `generate`, the local models and regions.

mod contracts;
mod downloads;
mod failures;
mod generate;
mod live;
mod mock;
mod offline;
mod paying;
mod prompts;
mod proxies;
mod regions;
mod requests;
pub mod server;

use crate::harness::files_under;
pub use mock::Mock;

/// Whether the real models are at hand. No weights are in the project, so a test may have to do without.
pub fn has_models() -> bool {
    let present = std::env::var_os("IMAGE_MODELS").is_some() && cfg!(feature = "models");
    if !present {
        crate::harness::skipped("it needs the models feature, and IMAGE_MODELS naming a folder of models");
    }
    present
}

fn holds(bytes: &[u8], text: &str) -> bool {
    memchr::memmem::find(bytes, text.as_bytes()).is_some()
}
