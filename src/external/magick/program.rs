//! Finds the installed ImageMagick.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use super::confine;
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::program;
use crate::base::suggestion::Suggestion;

pub const INSTALL: &str = "Install it with `apt install imagemagick`, `brew install imagemagick` or \
                           `winget install ImageMagick.ImageMagick`.";

pub struct Program {
    pub path: PathBuf,
    /// Such as `7.1.2-24`.
    pub version: String,
}

impl Program {
    /// The program at `path`, if it says that it is ImageMagick 6 or later.
    fn at(path: PathBuf) -> Option<Self> {
        let mut command = confine::bare_command(&path);
        let output = program::run(command.arg("-version"), &[], 10_000, Duration::from_secs(20)).ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let version = text.trim_start().strip_prefix("Version: ImageMagick ")?.split_whitespace().next()?;
        let major: u32 = version.split('.').next()?.parse().ok()?;
        (output.status.success() && major >= 6).then(|| Self { path, version: version.into() })
    }

    pub(super) fn is_six(&self) -> bool {
        self.version.starts_with("6.")
    }
}

/// The first real ImageMagick on the search path, `magick` before `convert`.
pub fn find() -> Option<&'static Program> {
    // Only success is remembered, so that a server notices an installation.
    static FOUND: OnceLock<Program> = OnceLock::new();
    FOUND.get().or_else(|| {
        let program = program::find("magick").chain(program::find("convert")).find_map(Program::at)?;
        Some(FOUND.get_or_init(|| program))
    })
}

pub fn require() -> Result<&'static Program> {
    find().ok_or_else(|| {
        Error::new(
            Code::ImagemagickMissing,
            "--raw needs ImageMagick, and no magick or convert on the PATH is it.",
        )
        .suggest(format!("{INSTALL} Every other operation works without it"), Suggestion::help("ops"))
    })
}
