//! Measures what a photographer would judge by eye: local contrast and halos, cut-out hair, and raw files.
//!
//! `cargo bench --bench photo -- [tone [PHOTO…] | matte [PHOTOS ALPHAS] | raw FILE…]`; docs/tone.md has the methods.
//! `IMAGE_BINARY` names another build to measure.

mod matte;
mod raw;
mod tone;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use image::DynamicImage;

pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a program in the scratch folder, and returns the seconds that it took.
    pub fn run(&self, program: &str, words: &str) -> f64 {
        let mut command = Command::new(program);
        command
            .args(shlex::split(words).unwrap())
            .current_dir(self.0.path())
            .env("IMAGE_HOME", self.path("home"));
        let start = Instant::now();
        let output = command.output().unwrap();
        assert!(output.status.success(), "{program} {words}: {}", String::from_utf8_lossy(&output.stderr));
        start.elapsed().as_secs_f64()
    }

    pub fn image(&self, words: &str) -> f64 {
        self.run(&std::env::var("IMAGE_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_image").into()), words)
    }

    pub fn load(&self, name: &str) -> DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    /// in.png after `operations`.
    pub fn apply(&self, operations: &str) -> DynamicImage {
        self.image(&format!("apply in.png {operations} -o out.png --confirm"));
        self.load("out.png")
    }
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let bench = Bench(tempfile::tempdir().unwrap());
    let paths = words.get(1..).unwrap_or_default();
    if words.first().is_none_or(|part| part == "tone") {
        tone::run(&bench, paths);
    }
    if words.first().is_none_or(|part| part == "matte") {
        matte::run(&bench, paths);
    }
    if words.first().is_some_and(|part| part == "raw") {
        raw::run(&bench, paths);
    }
}
