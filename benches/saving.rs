//! Measures how small saved files are, beside peers, and prints Markdown tables.
//!
//!     cargo bench --bench saving -- [PICTURE]…
//!
//! Each picture is first fitted into 1200x1200; without one, the sample in `docs` is used. The peers are
//! oxipng's library, `jpegtran`, `vips`, `magick`, and the mozjpeg in sharp for `node`. A missing one is
//! left out.

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use ssimulacra2::{LinearRgb, compute_frame_ssimulacra2};

const QUALITY: &str = "80";

struct Stage(tempfile::TempDir);

impl Stage {
    /// Whether the program ran and succeeded.
    fn run(&self, program: impl Into<PathBuf>, arguments: &str) -> bool {
        let mut command = Command::new(program.into());
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("IMAGE_HOME", self.path("home"));
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
    }

    fn apply(&self, arguments: &str) {
        assert!(
            self.run(env!("CARGO_BIN_EXE_image"), &format!("apply {arguments} --confirm")),
            "{arguments}"
        );
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn bytes(&self, name: &str) -> f64 {
        fs::metadata(self.path(name)).expect("the file was written").len() as f64
    }

    /// Our file's size over the peer's, if the peer `ran`.
    fn ratio(&self, ours: &str, peers: &str, ran: bool) -> String {
        if ran { format!("{:.3}", self.bytes(ours) / self.bytes(peers)) } else { "not run".into() }
    }

    /// Our file's score, and the peer's if it `ran`.
    fn scores(&self, ours: &str, peers: &str, ran: bool) -> String {
        let beside = if ran { format!(" ({:.1})", self.score(peers)) } else { String::new() };
        format!("{:.1}{beside}", self.score(ours))
    }

    /// The SSIMULACRA2 score of a file against `source.png`.
    fn score(&self, name: &str) -> f64 {
        self.apply(&format!("{name} -o decoded.png"));
        let [source, decoded] = ["source.png", "decoded.png"].map(|name| {
            let picture = image::open(self.path(name)).expect("a PNG").into_rgb32f();
            let light = |value: f32| {
                if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
            };
            let pixels = picture.pixels().map(|pixel| pixel.0.map(light)).collect();
            LinearRgb::new(pixels, picture.width() as usize, picture.height() as usize).expect("a picture")
        });
        compute_frame_ssimulacra2(source, decoded).expect("a score")
    }
}

fn main() {
    let mut pictures: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if pictures.is_empty() {
        pictures.push(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sample.jpg").into());
    }
    for picture in pictures {
        let stage = Stage(tempfile::tempdir().expect("a scratch folder"));
        fs::copy(&picture, stage.path("input")).expect("the picture can be read");
        stage.apply("input --fit 1200x1200 --profile srgb --background white --metadata strip -o source.png");
        println!(
            "\n## {picture}\n\n| job | bytes | over the default | over the peer | SSIMULACRA2 (peer's) |"
        );
        println!("|---|--:|--:|--:|--:|");
        png(&stage);
        jpeg(&stage);
        few_colours(&stage);
        avif(&stage);
        deflate(&stage);
    }
}

fn row(stage: &Stage, job: &str, [ours, default]: [&str; 2], peer: String, score: String) {
    println!("| {job} | {} | {} | {peer} | {score} |", stage.bytes(ours), stage.ratio(ours, default, true));
}

fn png(stage: &Stage) {
    stage.apply("source.png --optimize -o ours.png");
    let source = fs::read(stage.path("source.png")).expect("a PNG");
    let optimized = oxipng::optimize_from_memory(&source, &oxipng::Options::default()).expect("a PNG");
    let peer = stage.ratio("ours.png", "peer.png", fs::write(stage.path("peer.png"), optimized).is_ok());
    row(stage, "PNG `--optimize`, beside oxipng", ["ours.png", "source.png"], peer, String::new());
}

fn jpeg(stage: &Stage) {
    stage.apply(&format!("source.png --quality {QUALITY} -o plain.jpg"));
    stage.apply("plain.jpg --optimize -o ours.jpg");
    let peer = stage.ratio(
        "ours.jpg",
        "peer.jpg",
        stage.run("jpegtran", "-progressive -optimize -outfile peer.jpg plain.jpg"),
    );
    let score = format!("{:.1}", stage.score("ours.jpg"));
    row(stage, "unedited JPEG `--optimize`, beside jpegtran", ["ours.jpg", "plain.jpg"], peer, score);

    stage.apply(&format!("source.png --quality {QUALITY} --optimize -o ours.jpg"));
    let ran = stage.run(
        "node",
        &format!(
            "-e require('sharp')('source.png').jpeg({{quality:{QUALITY},mozjpeg:true}}).toFile('peer.jpg')"
        ),
    );
    let score = stage.scores("ours.jpg", "peer.jpg", ran);
    let peer = stage.ratio("ours.jpg", "peer.jpg", ran);
    row(stage, "new JPEG `--optimize`, beside mozjpeg", ["ours.jpg", "plain.jpg"], peer, score);

    stage.apply("source.png -o plain.jpg");
    stage.apply("source.png --quality auto --optimize -o ours.jpg");
    let score = format!("{:.1}", stage.score("ours.jpg"));
    row(stage, "JPEG `--quality auto --optimize`", ["ours.jpg", "plain.jpg"], String::new(), score);
}

fn few_colours(stage: &Stage) {
    stage.apply("source.png --palette 200 -o palette.png");
    stage.apply("palette.png --crop 80%x80%+0+0 -o ours.png");
    let ran = stage.run("magick", "palette.png -crop 80%x80%+0+0 +repage peer.png");
    let peer = stage.ratio("ours.png", "peer.png", ran);
    row(stage, "a cropped palette PNG, beside ImageMagick", ["ours.png"; 2], peer, String::new());

    stage.apply("source.png --threshold -o ours.tif");
    let ran = stage.run("vips", "copy ours.tif peer.tif[compression=ccittfax4,bitdepth=1]");
    let peer = stage.ratio("ours.tif", "peer.tif", ran);
    row(stage, "a black and white TIFF, beside libvips's Group 4", ["ours.tif"; 2], peer, String::new());
}

/// The two scales of quality differ, and these give files of about one score.
fn avif(stage: &Stage) {
    stage.apply("source.png --quality 60 -o ours.avif");
    let ran = stage.run("vips", "copy source.png peer.avif[Q=50,keep=none]");
    let peer = stage.ratio("ours.avif", "peer.avif", ran);
    row(stage, "AVIF, beside libvips", ["ours.avif"; 2], peer, stage.scores("ours.avif", "peer.avif", ran));
}

/// The whole command on one core, beside flate2 alone on the rows that the command filtered.
fn deflate(stage: &Stage) {
    stage.apply("source.png -o source.bmp");
    let start = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_image"));
    command.args(["apply", "source.bmp", "-o", "timed.png"]).current_dir(stage.0.path());
    command.env("RAYON_NUM_THREADS", "1").env("IMAGE_HOME", stage.path("home")).output().expect("it runs");
    let ours = start.elapsed();

    let file = fs::read(stage.path("timed.png")).expect("a PNG");
    let mut rest = &file[8..];
    let mut stream = Vec::new();
    while let Some((length, chunk)) = rest.split_first_chunk() {
        let length = u32::from_be_bytes(*length) as usize;
        if chunk.starts_with(b"IDAT") {
            stream.extend(&chunk[4..][..length]);
        }
        rest = &chunk[length + 8..];
    }
    let mut rows = Vec::new();
    flate2::read::ZlibDecoder::new(stream.as_slice()).read_to_end(&mut rows).expect("a zlib stream");
    println!("\n| flate2's level | its bytes over ours | its time over our whole command's |\n|--:|--:|--:|");
    for level in [6, 8] {
        let start = Instant::now();
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(level));
        let bytes = encoder.write_all(&rows).and_then(|()| encoder.finish()).expect("it compresses").len();
        let time = start.elapsed().as_secs_f64() / ours.as_secs_f64();
        println!("| {level} | {:.3} | {time:.1} |", bytes as f64 / stream.len() as f64);
    }
}
