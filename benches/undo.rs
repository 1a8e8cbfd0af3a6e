//! Times walking back through a history, one `undo` at a time, beside making it.
//!
//! `cargo bench --bench undo [-- WIDTH]` makes its own 3:2 picture, 3000 pixels wide by default.
//! `IMAGE_BENCH_BINARY` names another build to time.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};

const STEPS: usize = 30;

/// Each history repeats its steps. `{x}` moves along the picture, so that no step is like an earlier one.
const HISTORIES: [(&str, &[&str]); 3] = [
    ("local", &["--exposure 0.05 --in ellipse:50%x50% --feather 40", "--clarity 5", "--heal {x}%,50%,10"]),
    ("mixed", &["--brightness 1", "--sharpen 0.1", "--flip h", "--gamma 1.01", "--saturation 2"]),
    ("flips", &["--flip h", "--flip v"]),
];

fn main() {
    let width: u32 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(3000);
    let folder = tempfile::tempdir().expect("a scratch folder");
    let folder = folder.path();
    let mut random = fastrand::Rng::with_seed(1);
    let picture = RgbImage::from_fn(width, width * 2 / 3, |x, y| {
        Rgb([x, y, x + y].map(|place| (30 + place * 100 / width) as u8 + random.u8(..20)))
    });
    picture.save(folder.join("photo.bmp")).expect("the picture is written");

    println!(
        "| {STEPS} steps at {width}x{} | making | walking back | ratio | slowest undo |",
        picture.height()
    );
    println!("|---|--:|--:|--:|--:|");
    for (name, steps) in HISTORIES {
        time(folder, &format!("open photo.bmp --session {name}"));
        let edit = |(index, step): (usize, &&str)| {
            time(folder, &format!("edit {}", step.replace("{x}", &(5 + 3 * index).to_string())))
        };
        let making: Duration = steps.iter().cycle().take(STEPS).enumerate().map(edit).sum();
        let undos: Vec<Duration> = (0..STEPS).map(|_| time(folder, "undo")).collect();
        let walking: Duration = undos.iter().sum();
        let slowest = undos.iter().max().expect("there is a step");
        println!(
            "| {name} | {making:.2?} | {walking:.2?} | {:.2} | {slowest:.0?} |",
            walking.div_duration_f64(making)
        );
    }
}

fn time(folder: &Path, line: &str) -> Duration {
    let binary = std::env::var_os("IMAGE_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_image").into());
    let mut command = Command::new(binary);
    command.args(line.split(' ')).current_dir(folder).env("IMAGE_HOME", folder.join("home"));
    let start = Instant::now();
    let status = command.env_remove("IMAGE_SESSION").stdout(Stdio::null()).status().expect("image runs");
    assert!(status.success(), "image {line}");
    start.elapsed()
}
