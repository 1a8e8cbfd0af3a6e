//! A scratch folder with the benchmark's inputs, and the timing of whole processes in it.

#![allow(unsafe_code, reason = "system calls")]

use std::fmt;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timing {
    pub time: Duration,
    /// Peak resident memory; 0 where the system does not tell.
    pub megabytes: u64,
}

impl Timing {
    pub fn beside(self, other: Self) -> String {
        format!("{self} ({:.1}x)", self.time.as_secs_f64() / other.time.as_secs_f64())
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} ms", self.time.as_secs_f64() * 1e3)
    }
}

pub struct Stage {
    folder: tempfile::TempDir,
    /// The program that a line means by `image`.
    binary: PathBuf,
    /// Each figure is the quickest of this many runs, which a busy machine disturbs least.
    pub rounds: u32,
    vector_bits: Option<u32>,
}

impl Stage {
    pub fn new(binary: PathBuf, rounds: u32, vector_bits: Option<u32>) -> Self {
        Self { folder: tempfile::tempdir().expect("a scratch folder"), binary, rounds, vector_bits }
    }

    pub fn least(&self, mut run: impl FnMut() -> Timing) -> Timing {
        (0..self.rounds).map(|_| run()).min().expect("there is a round")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A new session on `file`, with `edits` made.
    pub fn fresh(&self, file: &str, edits: &[&str]) {
        let _ = fs::remove_dir_all(self.path("home"));
        self.time(&format!("image open {file}"));
        for edit in edits {
            self.time(&format!("image edit {edit}"));
        }
    }

    /// The first edit of a new session.
    pub fn edit(&self, file: &str, edit: &str) -> Timing {
        self.least(|| {
            self.fresh(file, &[]);
            self.time(&format!("image edit {edit}"))
        })
    }

    pub fn answer(&self, line: &str) -> serde_json::Value {
        serde_json::from_slice(
            &self.command(&format!("image --json {line}")).output().expect("image runs").stdout,
        )
        .expect("an answer")
    }

    /// The bytes of the files in a folder, except for hidden ones.
    pub fn bytes_in(&self, name: &str) -> u64 {
        let files = fs::read_dir(self.path(name)).expect("a folder").flatten();
        let shown = files.filter(|file| !file.file_name().to_string_lossy().starts_with('.'));
        shown.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
    }

    pub fn empty_folder(&self, name: &str) {
        let _ = fs::remove_dir_all(self.path(name));
        fs::create_dir(self.path(name)).expect("a folder");
    }

    /// Times `line` with nothing at `output` for it to replace.
    pub fn time_fresh(&self, line: &str, output: &str) -> Timing {
        let _ = fs::remove_file(self.path(output));
        self.time(line)
    }

    pub fn time(&self, line: &str) -> Timing {
        self.attempt(line, 0).unwrap_or_else(|| panic!("{line} failed"))
    }

    /// None unless the program starts, and exits with `status`.
    pub fn attempt(&self, line: &str, status: i32) -> Option<Timing> {
        let mut command = self.command(line);
        let start = Instant::now();
        let (ended, megabytes) = finish(command.stdout(Stdio::null()))?;
        (ended.code() == Some(status)).then(|| Timing { time: start.elapsed(), megabytes })
    }

    fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).expect("the quotes are closed");
        let mut command =
            Command::new(if words[0] == "image" { self.binary.as_os_str() } else { words[0].as_ref() });
        command
            .args(&words[1..])
            .current_dir(self.folder.path())
            .env("IMAGE_HOME", self.path("home"))
            .env("IMAGE_SESSION", "bench")
            .envs(self.vector_bits.map(|bits| ("IMAGE_VECTOR_BITS", bits.to_string())));
        command
    }
}

/// Runs `command` to its end, and gives its peak memory in megabytes too. None if it does not start.
#[cfg(target_os = "linux")]
fn finish(command: &mut Command) -> Option<(ExitStatus, u64)> {
    // A child's peak starts from its parent's, so ours is put back to what we use now.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let child = command.spawn().map(|child| child.id()).ok()?;
    let mut status = 0;
    let mut usage = std::mem::MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: both pointers are to live values of the right types, and all zeros is a valid `rusage`.
    let usage = unsafe {
        libc::wait4(child as libc::pid_t, &mut status, 0, usage.as_mut_ptr());
        usage.assume_init()
    };
    Some((std::os::unix::process::ExitStatusExt::from_raw(status), usage.ru_maxrss as u64 / 1024))
}

#[cfg(not(target_os = "linux"))]
fn finish(command: &mut Command) -> Option<(ExitStatus, u64)> {
    Some((command.status().ok()?, 0))
}
