//! The sandbox: limits on what ImageMagick may reach and use, whatever its options say.

#![allow(unsafe_code, reason = "system calls")]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::base::error::{AtPath, Result};
use crate::base::limits;

/// What a program needs in order to start and find its own libraries.
const INHERITED: [&str; 6] =
    ["PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "MAGICK_HOME", "SystemRoot", "WINDIR"];

/// Read in addition to the machine's own policy.
const POLICY: &str = r#"<policymap>
  <policy domain="delegate" rights="none" pattern="*"/>
  <policy domain="filter" rights="none" pattern="*"/>
  <policy domain="path" rights="none" pattern="@*"/>
  <policy domain="coder" rights="none" pattern="*"/>
  <policy domain="coder" rights="read|write" pattern="PAM"/>
</policymap>
"#;

/// Pictures held at once, as after `-crop` into tiles.
const MAX_PICTURES: u32 = 4096;

/// `program` with almost no environment, so that it sees no key and no user's configuration.
pub fn bare_command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command
}

/// A temporary home for one run, removed when dropped.
pub struct SandboxDir(TempDir);

impl SandboxDir {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("image-magick-").tempdir();
        let sandbox = Self(folder.at("make a folder in", &env::temp_dir())?);
        sandbox.add("policy.xml", POLICY.as_bytes())?;
        let work = sandbox.0.path().join("work");
        fs::create_dir(&work).at("make", &work)?;
        Ok(sandbox)
    }

    /// Writes a file beside the empty working folder, and returns its path from there.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).at("write", &path)?;
        Ok(format!("../{name}"))
    }

    pub fn command(&self, program: &Path) -> Command {
        let mut command = bare_command(program);
        let home = self.0.path();
        // Past its share of memory ImageMagick moves pixels to files; the rest is for kernels and threads.
        let limits = [
            ("MAGICK_MEMORY_LIMIT", limits::PROGRAM_MEMORY_BYTES / 2),
            ("MAGICK_MAP_LIMIT", limits::PROGRAM_MEMORY_BYTES / 2),
            ("MAGICK_DISK_LIMIT", limits::PROGRAM_MEMORY_BYTES),
            ("MAGICK_WIDTH_LIMIT", limits::SIDE.into()),
            ("MAGICK_HEIGHT_LIMIT", limits::SIDE.into()),
            ("MAGICK_LIST_LENGTH_LIMIT", MAX_PICTURES.into()),
            // It is stopped from outside before this; the limit is for when this program is killed first.
            ("MAGICK_TIME_LIMIT", limits::PROGRAM_TIME.as_secs() + 10),
        ];
        command
            .current_dir(home.join("work"))
            .envs(
                ["HOME", "TMPDIR", "MAGICK_TEMPORARY_PATH", "MAGICK_CONFIGURE_PATH"].map(|name| (name, home)),
            )
            .envs(limits.map(|(name, limit)| (name, limit.to_string())));
        #[cfg(target_os = "linux")]
        limit_heap(&mut command);
        command
    }
}

/// ImageMagick's own limits cover only its pixels, not a kernel of a billion weights.
#[cfg(target_os = "linux")]
fn limit_heap(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    let bytes = limits::PROGRAM_MEMORY_BYTES as libc::rlim_t;
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    // SAFETY: between fork and exec this makes one system call, which neither allocates nor locks.
    // It fails only where the limit is already lower.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_DATA, &limit);
            Ok(())
        });
    }
}
