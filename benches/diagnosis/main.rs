//! Spoils good photos by known amounts, and reports how well `analyze` names and fixes the faults.
//!
//! `cargo bench --bench diagnosis -- PHOTOS [--jpeg] [--every N]`; README.md beside this file has the method.
//! `IMAGE_BINARY` names another build to measure.

mod photos;

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbImage;
use rayon::prelude::*;
use serde_json::Value;

#[derive(Clone, Copy)]
enum Spoil {
    /// Gains on red, green and blue light.
    Light([f32; 3]),
    /// A factor on the distance from middle grey.
    Contrast(f32),
    /// Degrees clockwise.
    Tilt(f32),
}

/// Each fault's name, how it is made, and the code that names it. Tilt comes last.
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
        match self {
            Self::Light(gains) => photos::relit(photo, gains),
            Self::Contrast(factor) => photos::mapped(photo, |_, value| 0.5 + (value - 0.5) * factor),
            Self::Tilt(degrees) => photos::turned(photo, degrees),
        }
    }
}

#[derive(Clone, Copy)]
struct Score {
    is_named: bool,
    /// The share of the error that the fixes removed. It is negative if they did harm.
    removed: f64,
}

struct Outcome {
    /// The codes found in the good photo, at its own size and at half that.
    alarms: [Vec<String>; 2],
    scores: [Score; FAULTS.len()],
}

struct Bench {
    folder: tempfile::TempDir,
    is_jpeg: bool,
}

impl Bench {
    fn image(&self, words: &[&str]) -> Value {
        let binary = std::env::var("IMAGE_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_image").into());
        let mut command = Command::new(binary);
        command.args(words).args(["--json", "--confirm"]).current_dir(self.folder.path());
        command.env("IMAGE_HOME", self.folder.path().join("home")).env("RAYON_NUM_THREADS", "1");
        let answer: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
        assert_eq!(answer["ok"], true, "{answer}");
        answer
    }

    fn input(&self) -> &'static str {
        if self.is_jpeg { "in.jpg" } else { "in.png" }
    }

    fn load(&self, name: &str) -> RgbImage {
        photos::load(&self.folder.path().join(name))
    }

    /// Writes `picture` as it would reach a user, and returns its findings.
    fn analyze(&self, picture: &RgbImage) -> Vec<Value> {
        let path = self.folder.path().join(self.input());
        if self.is_jpeg {
            std::fs::write(path, photos::to_jpeg(picture, 92)).unwrap();
        } else {
            picture.save(path).unwrap();
        }
        self.image(&["analyze", self.input()])["findings"].as_array().unwrap().clone()
    }

    fn score(&self, photo: &RgbImage, spoil: Spoil, code: &str) -> Score {
        let findings = self.analyze(&spoil.apply(photo));
        let is_named = findings.iter().any(|finding| finding["code"] == code);
        // A crop or a turn leaves nothing to compare; among good photos it counts as a false alarm.
        let moves_pixels =
            |finding: &&Value| finding["code"] == "TILTED" || finding["code"] == "EMPTY_BORDERS";
        let words = |finding: &Value| shlex::split(finding["operations"].as_str().unwrap()).unwrap();
        if let Spoil::Tilt(degrees) = spoil {
            let turn = findings
                .iter()
                .find(|finding| finding["code"] == code)
                .map(|finding| words(finding)[1].parse());
            let left = degrees + turn.map_or(0.0, Result::unwrap);
            return Score { is_named, removed: f64::from(1.0 - left.abs() / degrees.abs()) };
        }
        let fixes: Vec<String> =
            findings.iter().filter(|finding| !moves_pixels(finding)).flat_map(words).collect();
        if fixes.is_empty() {
            return Score { is_named, removed: 0.0 };
        }
        let fixes: Vec<&str> = fixes.iter().map(String::as_str).collect();
        self.image(&[&["apply", self.input()], &fixes[..], &["-o", "fixed.bmp"]].concat());
        let fixed = image::open(self.folder.path().join("fixed.bmp")).unwrap().to_rgb8();
        Score { is_named, removed: 1.0 - error(&fixed, photo) / error(&self.load(self.input()), photo) }
    }

    fn outcome(&self, path: &Path) -> Outcome {
        let photo = photos::load(path);
        let half = image::imageops::thumbnail(&photo, photo.width() / 2, photo.height() / 2);
        let alarms = [&photo, &half].map(|picture| {
            let findings = self.analyze(picture);
            let mut codes: Vec<String> =
                findings.iter().map(|finding| finding["code"].as_str().unwrap().into()).collect();
            codes.sort();
            codes
        });
        let scores = FAULTS.map(|(_, spoil, code)| self.score(&photo, spoil, code));
        eprintln!("{}: {alarms:?} {:.2?}", path.display(), scores.map(|score| score.removed));
        Outcome { alarms, scores }
    }
}

/// The mean absolute difference.
fn error(a: &RgbImage, b: &RgbImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

fn percent<T>(items: &[T], value: impl Fn(&T) -> f64) -> String {
    format!("{:.1}%", 100.0 * items.iter().map(value).sum::<f64>() / items.len() as f64)
}

fn print_row(name: &str, scores: &[Score]) {
    let named = percent(scores, |score| f64::from(score.is_named));
    let removed = percent(scores, |score| score.removed);
    let harmed = percent(scores, |score| f64::from(score.removed < 0.0));
    println!("| {name} | {named} | {removed} | {harmed} |");
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let Some(root) = words.first() else {
        return println!("Give the folder of public photos: cargo bench --bench diagnosis -- PHOTOS");
    };
    let given = |flag: &str| words.iter().any(|word| word == flag);
    let every =
        words.iter().skip_while(|word| *word != "--every").nth(1).map_or(1, |count| count.parse().unwrap());
    let list = if given("--fitting") { include_str!("fitting.txt") } else { include_str!("held-out.txt") };
    let paths: Vec<PathBuf> = photos::listed(Path::new(root), list).into_iter().step_by(every).collect();
    let bench = || Bench { folder: tempfile::tempdir().unwrap(), is_jpeg: given("--jpeg") };
    let outcomes: Vec<Outcome> = paths.par_iter().map(|path| bench().outcome(path)).collect();
    println!("| fault | named | error removed | left worse |\n|---|--:|--:|--:|");
    for (index, fault) in FAULTS.iter().enumerate() {
        print_row(fault.0, &outcomes.iter().map(|outcome| outcome.scores[index]).collect::<Vec<_>>());
    }
    let of_tone = outcomes.iter().flat_map(|outcome| outcome.scores[..FAULTS.len() - 1].to_vec());
    print_row("all but tilt", &of_tone.collect::<Vec<_>>());
    let [full, half] =
        [0, 1].map(|size| percent(&outcomes, |outcome| f64::from(!outcome.alarms[size].is_empty())));
    let same = percent(&outcomes, |outcome| f64::from(outcome.alarms[0] == outcome.alarms[1]));
    println!("\nOf {} good photos, {full} have a finding, and {half} at half size.", outcomes.len());
    println!("{same} have the same findings at both sizes.");
}
