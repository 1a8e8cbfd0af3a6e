//! The flags that work before or after any command.

use std::path::PathBuf;

use crate::base::error::{Error, Result};
use crate::base::progress::Monitor;
use crate::session::workspace::StandardInput;

#[derive(Clone, Default, clap::Args)]
pub struct Globals {
    /// answer with one JSON object (or IMAGE_JSON=1)
    #[arg(long, overrides_with = "json")]
    pub json: bool,
    /// the session to work on; for open, its name (or IMAGE_SESSION)
    #[arg(long, value_name = "NAME", overrides_with = "session", allow_hyphen_values = true)]
    pub session: Option<String>,
    /// allow overwriting a file or discarding unsaved steps
    #[arg(long, overrides_with = "confirm")]
    pub confirm: bool,
    /// for serving to others: stay inside DIR, with no network, programs or environment
    #[arg(long, value_name = "DIR", allow_hyphen_values = true)]
    pub root: Option<PathBuf>,
    /// the largest picture allowed, such as 800MP; default 500MP (or IMAGE_MAX_PIXELS)
    #[arg(long, value_name = "N", overrides_with = "max_pixels", allow_hyphen_values = true)]
    pub max_pixels: Option<String>,
    /// The command came over MCP.
    #[arg(skip)]
    pub served: bool,
    #[arg(skip)]
    pub standard_input: StandardInput,
    #[arg(skip)]
    pub monitor: Monitor,
}

impl Globals {
    pub fn parser() -> clap::Command {
        <Self as clap::Args>::augment_args(
            clap::Command::new("image").no_binary_name(true).disable_help_flag(true),
        )
    }

    /// These, with the flags that were `typed` added.
    pub fn with(self, typed: Self) -> Result<Self> {
        if self.root.is_some() && typed.root.is_some() {
            return Err(Error::usage("--root cannot be given twice.").hint("Leave the second one out."));
        }
        Ok(Self {
            json: self.json || typed.json,
            session: typed.session.or(self.session),
            confirm: self.confirm || typed.confirm,
            root: typed.root.or(self.root),
            max_pixels: typed.max_pixels.or(self.max_pixels),
            ..self
        })
    }
}
