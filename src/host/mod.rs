//! The machine as steps see it: files, variables, permissions and stored assets.

mod context;
mod store;

use std::path::PathBuf;

pub use context::{AiChoice, OpContext};
pub use store::{MemoryStore, Store};

use crate::base::error::Result;
use crate::base::limits::PixelLimit;
use crate::base::progress::Monitor;
use crate::codecs::read;

/// The ways in which a step can reach outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// One paid call to an image service.
    Service,
    /// Fetching a model.
    Download,
    /// Running another program.
    Program,
}

/// The machine, as far as the command allows it to be used.
pub trait Host: Sync {
    /// Reads a file that the user named.
    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>>;
    /// An environment variable that is set and not empty.
    fn variable(&self, name: &str) -> Option<String>;
    /// Ask before each use; the error says why it is not allowed.
    fn permit(&self, permission: Permission) -> Result<()>;
    /// Where downloaded models are kept.
    fn models_folder(&self) -> PathBuf;
    fn pixel_limit(&self) -> PixelLimit;

    /// Where results may be kept that are slow to make but can be made again, if anywhere.
    fn cache_folder(&self) -> Option<PathBuf> {
        None
    }

    /// How the caller follows the work and cancels it.
    fn monitor(&self) -> Monitor {
        Monitor::default()
    }

    /// The options for decoding a file within this host's limits.
    fn read_options(&self) -> read::Options {
        let programs = self.permit(Permission::Program).is_ok();
        read::Options { limit: self.pixel_limit(), programs, ..Default::default() }
    }
}
