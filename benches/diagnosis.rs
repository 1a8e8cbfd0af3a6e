//! Spoils photos by known amounts, and reports how well `analyze` names and fixes the faults.
//!
//! `cargo bench --bench diagnosis -- FOLDER [--jpeg] [--no-magick]`; docs/checking.md has the method.
//! `IMAGE_BINARY` names another build to measure.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::{Rgb, RgbImage};
use serde_json::Value;

const SIZE: &str = "800x800";
const RIVALS: [&[&str]; 2] = [&["-auto-level", "-auto-gamma"], &["-normalize"]];

#[derive(Clone, Copy)]
enum Spoil {
    /// Gains on red, green and blue light.
    Light([f32; 3]),
    /// A factor on the distance from middle grey.
    Contrast(f32),
    /// Degrees clockwise.
    Tilt(f32),
}

/// Each fault's name, how it is made, and the code that names it.
const FAULTS: [(&str, Spoil, &str); 9] = [
    ("1 stop under", Spoil::Light([0.5; 3]), "UNDEREXPOSED"),
    ("2 stops under", Spoil::Light([0.25; 3]), "UNDEREXPOSED"),
    ("1 stop over", Spoil::Light([2.0; 3]), "OVEREXPOSED"),
    ("1.5 stops over", Spoil::Light([2.83; 3]), "OVEREXPOSED"),
    ("contrast x0.5", Spoil::Contrast(0.5), "LOW_CONTRAST"),
    ("warm cast", Spoil::Light([1.25, 1.0, 0.7]), "COLOR_CAST"),
    ("cool cast", Spoil::Light([0.7, 1.0, 1.25]), "COLOR_CAST"),
    ("green cast", Spoil::Light([0.8, 1.15, 0.8]), "COLOR_CAST"),
    ("tilt 4 degrees", Spoil::Tilt(4.0), "TILTED"),
];

impl Spoil {
    fn apply(self, photo: &RgbImage) -> RgbImage {
        let each = |change: &dyn Fn(usize, f32) -> f32| {
            let level = |c, level: u8| (change(c, f32::from(level) / 255.0) * 255.0).round() as u8;
            let tables = [0, 1, 2].map(|c| (0..=255).map(|from| level(c, from)).collect::<Vec<_>>());
            let changed = |x, y| Rgb([0, 1, 2].map(|c| tables[c][usize::from(photo[(x, y)][c])]));
            RgbImage::from_fn(photo.width(), photo.height(), changed)
        };
        match self {
            Self::Light(gains) => each(&|c, value| relit(value, gains[c])),
            Self::Contrast(factor) => each(&|_, value| 0.5 + (value - 0.5) * factor),
            Self::Tilt(degrees) => turned(photo, degrees),
        }
    }
}

/// An sRGB value with its light multiplied by `gain`.
fn relit(value: f32, gain: f32) -> f32 {
    let light = gain * if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Turned and cropped, so that no blank corner gives the angle away.
fn turned(photo: &RgbImage, degrees: f32) -> RgbImage {
    let ((sin, cos), width, height) =
        (degrees.to_radians().sin_cos(), photo.width() as f32, photo.height() as f32);
    let kept = 0.99 / (cos + sin.abs() * (width / height).max(height / width));
    RgbImage::from_fn((width * kept) as u32, (height * kept) as u32, |x, y| {
        let (x, y) = (x as f32 - width * kept / 2.0, y as f32 - height * kept / 2.0);
        let (x, y) = (x * cos + y * sin + width / 2.0, y * cos - x * sin + height / 2.0);
        image::imageops::interpolate_bilinear(photo, x, y).unwrap_or(Rgb([0; 3]))
    })
}

struct Bench {
    folder: tempfile::TempDir,
    jpeg: bool,
    magick: Option<&'static str>,
}

/// Whether the fault was named, then the share of the error removed by its fixes and by each rival.
type Score = [f64; 4];

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn image(&self, words: &[&str]) -> Value {
        let binary = std::env::var("IMAGE_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_image").into());
        let mut command = Command::new(binary);
        command.args(words).args(["--json", "--confirm"]).env("IMAGE_HOME", self.path("home"));
        serde_json::from_slice(&command.current_dir(self.path("")).output().unwrap().stdout).unwrap()
    }

    fn load(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().to_rgb8()
    }

    /// None for a file that is not a picture.
    fn prepare(&self, path: &Path) -> Option<RgbImage> {
        let answer = self.image(&["apply", path.to_str()?, "--fit", SIZE, "-o", "original.png"]);
        (answer["ok"] == true).then(|| self.load("original.png"))
    }

    /// Writes `picture` as it would reach a user, and returns its name and its findings.
    fn analyze(&self, picture: &RgbImage) -> (&'static str, Vec<Value>) {
        use libjpeg_turbo_rs::{PixelFormat, Subsampling, compress};
        let name = if self.jpeg { "spoilt.jpg" } else { "spoilt.png" };
        if self.jpeg {
            let (width, height) = (picture.width() as usize, picture.height() as usize);
            let bytes = compress(picture, width, height, PixelFormat::Rgb, 92, Subsampling::S420).unwrap();
            std::fs::write(self.path(name), bytes).unwrap();
        } else {
            picture.save(self.path(name)).unwrap();
        }
        (name, self.image(&["analyze", name])["findings"].as_array().unwrap().clone())
    }

    fn score(&self, photo: &RgbImage, spoil: Spoil, code: &str) -> Score {
        let spoilt = spoil.apply(photo);
        let (name, findings) = self.analyze(&spoilt);
        let named = f64::from(findings.iter().any(|finding| finding["code"] == code));
        let fixes = findings
            .iter()
            .flat_map(|finding| shlex::split(finding["operations"].as_str().unwrap()).unwrap());
        let fixes: Vec<String> = fixes.collect();
        if let Spoil::Tilt(degrees) = spoil {
            let turn = fixes.iter().skip_while(|word| *word != "--straighten").nth(1);
            let left = degrees + turn.map_or(0.0, |turn| turn.parse().unwrap());
            return [named, f64::from(1.0 - left.abs() / degrees.abs()), 0.0, 0.0];
        }
        // A fix that crops or turns the picture leaves nothing to compare, and earns nothing.
        let removed =
            |name: &str| Some(1.0 - error(&self.load(name), photo)? / error(&spoilt, photo)?.max(1e-9));
        let ours = (!fixes.is_empty()).then(|| {
            let fixes: Vec<&str> = fixes.iter().map(String::as_str).collect();
            assert_eq!(
                self.image(&[&["apply", name], &fixes[..], &["-o", "fixed.png"]].concat())["ok"],
                true
            );
            removed("fixed.png")
        });
        let rivals = RIVALS.map(|options| {
            let mut command = Command::new(self.magick?);
            assert!(
                command
                    .arg(self.path(name))
                    .args(options)
                    .arg(self.path("rival.bmp"))
                    .status()
                    .unwrap()
                    .success()
            );
            removed("rival.bmp")
        });
        [named, ours.flatten().unwrap_or(0.0), rivals[0].unwrap_or(f64::NAN), rivals[1].unwrap_or(f64::NAN)]
    }
}

/// The mean absolute difference; none if the sizes differ.
fn error(a: &RgbImage, b: &RgbImage) -> Option<f64> {
    let sum = || a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>();
    (a.dimensions() == b.dimensions()).then(|| sum() / a.len() as f64)
}

fn print_row(name: &str, scores: &[Score]) {
    let mean =
        |column: usize| 100.0 * scores.iter().map(|score| score[column]).sum::<f64>() / scores.len() as f64;
    let cells =
        [0, 1, 2, 3].map(mean).map(|mean| if mean.is_nan() { "-".into() } else { format!("{mean:.0}%") });
    println!("| {name} | {} |", cells.join(" | "));
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let Some(photos) = words.iter().find(|word| !word.starts_with("--")) else {
        return println!("Give a folder of good photos: cargo bench --bench diagnosis -- FOLDER");
    };
    let given = |flag: &str| words.iter().any(|word| word == flag);
    let runs =
        |program: &&str| !given("--no-magick") && Command::new(program).arg("-version").output().is_ok();
    let bench = Bench {
        folder: tempfile::tempdir().unwrap(),
        jpeg: given("--jpeg"),
        magick: ["magick", "convert"].into_iter().find(runs),
    };
    let entries = std::fs::read_dir(std::path::absolute(photos).unwrap()).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut scores = Vec::new();
    let mut alarms = 0;
    for (path, photo) in paths.iter().filter_map(|path| Some((path, bench.prepare(path)?))) {
        let false_alarms: Vec<Value> =
            bench.analyze(&photo).1.iter().map(|finding| finding["code"].clone()).collect();
        alarms += usize::from(!false_alarms.is_empty());
        let row = FAULTS.map(|(_, spoil, code)| bench.score(&photo, spoil, code));
        let missed: Vec<_> =
            FAULTS.iter().zip(row).filter(|(_, score)| score[0] == 0.0).map(|(fault, _)| fault.0).collect();
        eprintln!("{}: false alarms {}, missed {missed:?}", path.display(), Value::from(false_alarms));
        scores.push(row);
    }
    println!(
        "| fault | named | removed by the fixes | by -auto-level -auto-gamma | by -normalize |\n|---|---|---|---|---|"
    );
    for (index, fault) in FAULTS.iter().enumerate() {
        print_row(fault.0, &scores.iter().map(|row| row[index]).collect::<Vec<_>>());
    }
    print_row(
        "all but tilt",
        &scores.iter().flat_map(|row| row[..FAULTS.len() - 1].to_vec()).collect::<Vec<_>>(),
    );
    print_row("all", scores.as_flattened());
    println!("\nFalse alarms: {alarms} of {} unspoilt photos.", scores.len());
}
