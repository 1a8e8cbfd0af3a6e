//! Measures reading: the JPEG codec beside the crate that it is built on, PDF pages beside poppler, and how
//! well `--perspective auto` finds a page.
//!
//!     cargo bench --bench reading -- [jpeg|pdf|pages]… [FILE.pdf]…
//!
//! `IMAGE_BENCH_BINARY` names another build to measure.

#[path = "../tests/cli/scanning/desk.rs"]
mod desk;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use desk::{Desk, Shot};
use image::{RgbImage, imageops};
use libjpeg_turbo_rs::{PixelFormat, Subsampling, compress, decompress_to};
use serde_json::Value;

const ROUNDS: usize = 5;
/// The word with which this program runs itself as the plain crate's side of a race.
const PLAIN: &str = "plain-crate";

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if words.first().is_some_and(|word| word == PLAIN) {
        return with_plain_crate();
    }
    let (files, parts): (Vec<_>, Vec<_>) = words.into_iter().partition(|word| word.ends_with(".pdf"));
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|word| word == part);
    let folder = tempfile::tempdir().expect("a scratch folder");
    if wants("jpeg") {
        jpeg(folder.path());
    }
    if wants("pdf") && !files.is_empty() {
        pdf(folder.path(), files.iter().map(|file| fs::canonicalize(file).expect("the PDF exists")));
    }
    if wants("pages") {
        pages(folder.path());
    }
}

fn image(folder: &Path, line: &str) -> Command {
    let binary = std::env::var_os("IMAGE_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_image").into());
    let mut command = Command::new(binary);
    command
        .args(line.split(' '))
        .args(["--confirm", "--json"])
        .current_dir(folder)
        .env("IMAGE_HOME", folder.join("home"));
    command
}

fn answer(folder: &Path, line: &str) -> Value {
    let output = image(folder, line).output().expect("image runs");
    serde_json::from_slice(&output.stdout).expect("the answer is JSON")
}

/// The least time of several runs.
fn time(command: &mut Command) -> Duration {
    let run = |_| {
        let start = Instant::now();
        assert!(command.stdout(Stdio::null()).status().expect("it runs").success(), "{command:?}");
        start.elapsed()
    };
    (0..ROUNDS).map(run).min().expect("there is a round")
}

/// Decodes and encodes again, with no edit between.
fn with_plain_crate() {
    let picture =
        decompress_to(&fs::read("photo.jpg").expect("the photo"), PixelFormat::Rgb).expect("a JPEG");
    let file =
        compress(&picture.data, picture.width, picture.height, PixelFormat::Rgb, 85, Subsampling::S420);
    fs::write("plain.jpg", file.expect("it encodes")).expect("it is written");
}

fn jpeg(folder: &Path) {
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sample.jpg"), folder.join("sample.jpg"))
        .expect("the sample");
    answer(folder, "apply sample.jpg --stretch 4000x3000 --grain 20 -q 90 --chroma 420 -o photo.jpg");
    let ours = time(&mut image(folder, "apply photo.jpg -q 85 --chroma 420 -o ours.jpg"));
    let plain =
        time(Command::new(std::env::current_exe().expect("this program")).arg(PLAIN).current_dir(folder));
    let kilobytes = |name| fs::metadata(folder.join(name)).expect("it was written").len() / 1000;
    println!("\n| 12 MP JPEG to JPEG at quality 85 | time | KB |\n|---|--:|--:|");
    println!("| `image apply` | {ours:.0?} | {} |", kilobytes("ours.jpg"));
    println!("| libjpeg-turbo-rs, `decompress` and `compress` | {plain:.0?} | {} |", kilobytes("plain.jpg"));
    println!("| ratio | {:.2} | |", plain.div_duration_f64(ours));
}

fn pdf(folder: &Path, files: impl Iterator<Item = PathBuf>) {
    println!(
        "\n| first page, 150 dpi, to PNG | image | pdftoppm | ratio | mean difference at 50 dpi, of 255 |\n|---|--:|--:|--:|--:|"
    );
    for file in files {
        fs::copy(&file, folder.join("a.pdf")).expect("the PDF is copied");
        let ours = time(&mut image(folder, "apply a.pdf --frame 1 -o ours.png"));
        let arguments = ["-png", "-cropbox", "-singlefile", "a.pdf", "theirs"];
        let theirs = time(Command::new("pdftoppm").args(arguments).current_dir(folder));
        let load = |name| image::open(folder.join(name)).expect("a PNG").into_rgb8();
        let pages: [RgbImage; 2] = ["ours.png", "theirs.png"].map(load);
        let [a, b] = pages
            .each_ref()
            .map(|page| imageops::thumbnail(page, pages[0].width() / 3, pages[0].height() / 3));
        let difference =
            a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64;
        let name = file.file_name().unwrap_or_default().display();
        println!(
            "| {name} | {ours:.0?} | {theirs:.0?} | {:.2} | {difference:.1} |",
            theirs.div_duration_f64(ours)
        );
    }
}

fn pages(folder: &Path) {
    const SHOTS: u64 = 20;
    const WIDTH: u32 = 600;
    const RATIOS: [f32; 5] = [210.0 / 297.0, 8.5 / 11.0, 0.45, 0.62, 297.0 / 210.0];
    println!(
        "\n| desk | found, of {SHOTS} | wrong outline | error of proportions: median | worst |\n|---|--:|--:|--:|--:|"
    );
    for (desk, first_seed) in
        [(Desk::Wood, 100), (Desk::Pale, 200), (Desk::Cluttered, 300), (Desk::White, 400)]
    {
        let mut errors = Vec::new();
        let mut wrong = 0;
        for (seed, ratio) in (first_seed..first_seed + SHOTS).zip(RATIOS.into_iter().cycle()) {
            let shot = Shot::new(desk, ratio, WIDTH, seed);
            shot.photo().save(folder.join("desk.bmp")).expect("the photo is written");
            let answer = answer(folder, "apply desk.bmp --perspective auto -o page.bmp");
            let Some(corners) = resolved_corners(&answer) else { continue };
            let is_near = |(found, truth): (&f32, &f32)| (found - truth).abs() <= WIDTH as f32 / 100.0;
            if corners.iter().zip(shot.corners().as_flattened()).all(is_near) {
                let (width, height) = image::image_dimensions(folder.join("page.bmp")).expect("the page");
                errors.push((width as f32 / height as f32 / ratio - 1.0).abs() * 100.0);
            } else {
                wrong += 1;
            }
        }
        errors.sort_by(f32::total_cmp);
        let [median, worst] =
            [errors.get(errors.len() / 2), errors.last()].map(|error| error.unwrap_or(&f32::NAN));
        println!("| {desk:?} | {} | {wrong} | {median:.1}% | {worst:.1}% |", errors.len());
    }
}

fn resolved_corners(answer: &Value) -> Option<Vec<f32>> {
    let note = answer["notes"].as_array()?.iter().find(|note| note["code"] == "RESOLVED")?;
    note["message"]
        .as_str()?
        .split('\'')
        .nth(1)?
        .split([' ', ','])
        .map(|number| number.parse().ok())
        .collect()
}
