//! Decoders that the system provides as programs, for what cannot be built in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::base::code::Code;
use crate::base::error::{AtPath, Error, Result};
use crate::base::{limits, program};
use crate::codecs::decoder::Options;

pub struct SystemDecoder {
    pub library: &'static str,
    /// The names that its program has had, the newest first.
    names: &'static [&'static str],
    debian: &'static str,
    homebrew: &'static str,
}

pub const LIBRAW: SystemDecoder =
    SystemDecoder { library: "LibRaw", names: &["dcraw_emu"], debian: "libraw-bin", homebrew: "libraw" };
pub const LIBRAW_IDENTIFY: SystemDecoder = SystemDecoder { names: &["raw-identify"], ..LIBRAW };
pub const LIBRAW_PREVIEW: SystemDecoder = SystemDecoder { names: &["simple_dcraw"], ..LIBRAW };
pub const LIBHEIF: SystemDecoder = SystemDecoder {
    library: "libheif",
    names: &["heif-dec", "heif-convert"],
    debian: "libheif-examples",
    homebrew: "libheif",
};

/// The name under which a program finds the file.
pub const INPUT: &str = "input";

impl SystemDecoder {
    pub fn find(&self) -> Option<PathBuf> {
        self.names.iter().flat_map(|name| program::find(name)).next()
    }

    pub fn how_to_install(&self) -> String {
        if cfg!(windows) {
            return format!("Install {}, and add the folder of {}.exe to PATH.", self.library, self.names[0]);
        }
        let command = if cfg!(target_os = "macos") {
            ["brew install", self.homebrew]
        } else {
            ["apt install", self.debian]
        };
        format!("Install it with your package manager, for instance: {}", command.join(" "))
    }

    /// The program, or an error that starts with `need` and says how to get it.
    pub fn require(&self, need: &str, options: &Options) -> Result<PathBuf> {
        let missing = |why| {
            Error::new(
                Code::DecoderMissing,
                format!("{need} needs {}'s {}, {why}.", self.library, self.names[0]),
            )
        };
        if !options.programs {
            return Err(
                missing("and --root allows no other program").hint("Convert it to TIFF or PNG first.")
            );
        }
        self.find().ok_or_else(|| missing("which is not installed").hint(self.how_to_install()))
    }
}

/// A private folder that holds the file as [`INPUT`], since the programs do not read a stream.
pub struct ScratchDir(TempDir);

impl ScratchDir {
    pub fn new(file: &[u8]) -> Result<Self> {
        let folder = tempfile::tempdir().at("write in", &std::env::temp_dir())?;
        fs::write(folder.path().join(INPUT), file).at("write in", folder.path())?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// What the program printed. The error for a failure holds its last complaint.
    pub fn run(&self, program: &Path, arguments: &[&str], limit: u64) -> Result<Vec<u8>> {
        let mut command = Command::new(program);
        let output =
            program::run(command.args(arguments).current_dir(self.path()), &[], limit, limits::PROGRAM_TIME)?;
        if output.status.success() && !output.stdout.is_empty() {
            return Ok(output.stdout);
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint: String =
            complaint.lines().last().unwrap_or("no reason given").chars().take(200).collect();
        let name = program.file_name().unwrap_or_default().display();
        Err(Error::unreadable(format!("{name} cannot decode the file: {}.", complaint.trim_end_matches('.'))))
    }
}
