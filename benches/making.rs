//! Times `join` and `animate` beside ImageMagick and `pdf` beside img2pdf, with the peak memory of each, and
//! sets our GIFs beside gifsicle's.
//!
//! `cargo bench --bench making [join|animate|pdf]`. It needs `convert` (or the program in `MAGICK`), `img2pdf`,
//! `gifsicle` and GNU `time`. `IMAGE_BENCH_BINARY` names another build to time.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sample.jpg");

struct Bench {
    folder: tempfile::TempDir,
}

struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl Bench {
    /// Runs a line of shell in the folder, where `$IMAGE` and `$MAGICK` are the programs. Gives what it printed.
    fn shell(&self, line: &str) -> String {
        let variable = |name: &str, usual: &str| std::env::var(name).unwrap_or(usual.into());
        let mut command = Command::new("bash");
        command.args(["-ec", line]).current_dir(self.folder.path()).env("SAMPLE", SAMPLE);
        command.env("IMAGE", variable("IMAGE_BENCH_BINARY", env!("CARGO_BIN_EXE_image")));
        command
            .env("MAGICK", variable("MAGICK", "convert"))
            .env("IMAGE_HOME", self.folder.path().join("home"));
        let output = command.output().expect("bash runs");
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn cost(&self, line: &str) -> Cost {
        let start = Instant::now();
        let kilobytes = self.shell(&format!("env time -f %M -o memory {line} >/dev/null; cat memory"));
        Cost {
            seconds: start.elapsed().as_secs_f64(),
            megabytes: kilobytes.trim().parse::<f64>().unwrap() / 1e3,
        }
    }

    fn bytes(&self, name: &str) -> u64 {
        self.folder.path().join(name).metadata().unwrap().len()
    }

    /// One row of the table. Ours writes `ours.ENDING`, and the peer `theirs.ENDING`.
    fn race(&self, job: &str, ending: &str, ours: &str, theirs: &str) {
        let ours = self.cost(&format!("$IMAGE {ours} -o ours.{ending} --confirm"));
        let theirs = self.cost(theirs);
        let [our_size, their_size] =
            ["ours", "theirs"].map(|name| self.bytes(&format!("{name}.{ending}")) as f64 / 1e6);
        println!(
            "| {job} | {:.2} s, {:.0} MB | {:.2} s, {:.0} MB | {:.1} | {our_size:.2} MB, {their_size:.2} MB |",
            ours.seconds,
            ours.megabytes,
            theirs.seconds,
            theirs.megabytes,
            theirs.seconds / ours.seconds
        );
    }

    fn copies(&self, folder: &str, count: u32) {
        self.shell(&format!(
            "test -f photo.jpg || $IMAGE apply $SAMPLE --cover 4000x3000 --grain 20 -o photo.jpg
             mkdir {folder}; for n in $(seq -w {count}); do ln photo.jpg {folder}/$n.jpg; done"
        ));
    }

    fn join(&self) {
        self.copies("twelve", 12);
        let rows = |each: &str| {
            let row = |range: &str| format!("\\( twelve/{{{range}}}.jpg {each} +append \\)");
            format!(
                "$MAGICK {} -append -quality 90 theirs.jpg",
                ["01..04", "05..08", "09..12"].map(row).join(" ")
            )
        };
        let join = "join twelve --columns 4 --chroma 420";
        self.race(
            "`join` of twelve 12 MP photos into 800x600 cells",
            "jpg",
            &format!("{join} --cell 800x600"),
            &rows("-resize 800x600"),
        );
        self.race("the same at full size", "jpg", join, &rows(""));
    }

    fn animate(&self) {
        self.shell(
            "$IMAGE apply $SAMPLE --cover 900x600 -o wide.png; mkdir pan ball
             for n in $(seq 100 199); do
               $IMAGE apply wide.png --crop 480x270+$((n*3-300))+$n -o pan/$n.png
               $IMAGE apply wide.png --crop 480x270 --then --paint orange --in ellipse:60x60+$((n*4-400))+100 -o ball/$n.png
             done",
        );
        // Neither side dithers.
        let magick = |folder: &str| format!("$MAGICK -delay 4 {folder}/*.png +dither theirs.gif");
        for folder in ["pan", "ball"] {
            self.race(
                &format!("`animate` of 100 frames of 480x270, {folder}"),
                "gif",
                &format!("animate {folder} --delay 40"),
                &magick(folder),
            );
            self.shell("gifsicle -w -O3 theirs.gif -o optimised.gif; gifsicle -w -O3 ours.gif -o again.gif");
            let [ours, optimised, again] =
                ["ours.gif", "optimised.gif", "again.gif"].map(|name| self.bytes(name) as f64);
            println!(
                "| its bytes over gifsicle -O3's: {:.2} of ImageMagick's file ({:.1} dB against {:.1}), {:.2} of ours | | | | |",
                ours / optimised,
                self.psnr("ours.gif", folder),
                self.psnr("optimised.gif", folder),
                ours / again
            );
        }
    }

    /// Of a GIF's frames against the pictures in `folder`.
    fn psnr(&self, gif: &str, folder: &str) -> f64 {
        self.shell(&format!(
            "$MAGICK {gif} -coalesce -depth 8 rgb:shown; $MAGICK {folder}/*.png -depth 8 rgb:wanted"
        ));
        let [shown, wanted] =
            ["shown", "wanted"].map(|name| std::fs::read(Path::join(self.folder.path(), name)).unwrap());
        assert_eq!(shown.len(), wanted.len());
        let squares: f64 = shown.iter().zip(&wanted).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
        10.0 * (255.0 * 255.0 * shown.len() as f64 / squares).log10()
    }

    fn pdf(&self) {
        self.copies("hundred", 100);
        self.race("`pdf` of 100 12 MP JPEGs", "pdf", "pdf hundred", "img2pdf hundred/*.jpg -o theirs.pdf");
    }
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = Bench { folder: tempfile::tempdir().unwrap() };
    println!("| job | image | peer | times as quick | files |\n|---|--:|--:|--:|--:|");
    for (name, job) in [("join", Bench::join as fn(&Bench)), ("animate", Bench::animate), ("pdf", Bench::pdf)]
    {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            job(&bench);
        }
    }
}
