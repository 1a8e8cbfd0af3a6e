//! A scratch folder with the benchmark's inputs, and the timing of whole processes in it.

#![allow(unsafe_code, reason = "system calls")]

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use image::ImageEncoder;

/// Each figure is the quickest of this many runs, which a busy machine disturbs least.
pub const ROUNDS: u32 = 7;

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

pub fn least(mut run: impl FnMut() -> Timing) -> Timing {
    (0..ROUNDS).map(|_| run()).min().expect("there is a round")
}

pub struct Stage(tempfile::TempDir);

impl Stage {
    pub fn new(photo: &str) -> Self {
        let stage = Self(tempfile::tempdir().expect("a scratch folder"));
        fs::copy(photo, stage.path("source")).expect("the photo can be read");
        stage.time("image apply source --cover 4000x3000 --profile srgb --metadata strip --quality 92 --chroma 420 -o photo.jpg");
        stage.time("image apply photo.jpg --resize 600 --round 60 -o logo.png");
        stage.time("image apply photo.jpg --resize 800 --sepia -o reference.jpg");
        fs::write(
            stage.path("look.cube"),
            "LUT_3D_SIZE 2\n0 0 .1\n1 0 .1\n0 1 .1\n1 1 .1\n0 0 .8\n1 0 .8\n0 1 .8\n1 1 .8\n",
        )
        .expect("a table");
        stage.fresh("photo.jpg", &[]);
        fs::copy(stage.path("home/sessions/bench/0.png"), stage.path("frame.png")).expect("a frame");
        stage
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The photo as Display P3, with alpha, and at 16 bits.
    pub fn variants(&self) -> [&'static str; 3] {
        let photo = image::open(self.path("frame.png")).expect("the frame is a PNG");
        let mut encoder = image::codecs::png::PngEncoder::new(
            fs::File::create(self.path("p3.png")).map(std::io::BufWriter::new).expect("a file"),
        );
        encoder
            .set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().expect("a profile"))
            .expect("PNG takes a profile");
        photo
            .write_with_encoder(encoder)
            .and_then(|()| photo.to_rgb16().save(self.path("deep.png")))
            .expect("the variants are written");
        self.time("image apply photo.jpg --round 30% -o alpha.png");
        ["p3.png", "alpha.png", "deep.png"]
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
        least(|| {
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

    pub fn runs(&self, line: &str) -> bool {
        self.command(line).output().is_ok_and(|output| output.status.success())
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
        let mut command = self.command(line);
        let start = Instant::now();
        let (succeeded, megabytes) = finish(command.stdout(Stdio::null()));
        assert!(succeeded, "{line} failed");
        Timing { time: start.elapsed(), megabytes }
    }

    fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).expect("the quotes are closed");
        let mut command = Command::new(Path::new(if words[0] == "image" {
            env!("CARGO_BIN_EXE_image")
        } else {
            &words[0]
        }));
        command
            .args(&words[1..])
            .current_dir(self.0.path())
            .env("IMAGE_HOME", self.path("home"))
            .env("IMAGE_SESSION", "bench");
        command
    }
}

/// Runs `command` to its end; whether it succeeded, and its peak memory in megabytes.
#[cfg(target_os = "linux")]
fn finish(command: &mut Command) -> (bool, u64) {
    // A child's peak starts from its parent's, so ours is put back to what we use now.
    let _ = fs::write("/proc/self/clear_refs", "5");
    let child = command.spawn().map(|child| child.id()).expect("the program starts");
    let mut status = 0;
    let mut usage = std::mem::MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: both pointers are to live values of the right types, and all zeros is a valid `rusage`.
    let usage = unsafe {
        libc::wait4(child as libc::pid_t, &mut status, 0, usage.as_mut_ptr());
        usage.assume_init()
    };
    (status == 0, usage.ru_maxrss as u64 / 1024)
}

#[cfg(not(target_os = "linux"))]
fn finish(command: &mut Command) -> (bool, u64) {
    (command.status().expect("the program starts").success(), 0)
}
