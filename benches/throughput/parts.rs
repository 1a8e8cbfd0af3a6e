//! Measurements of `image` alone, each printed as a table.

use std::time::Duration;

use crate::COLOUR;
use crate::stage::{Stage, Timing};

const EDITS: [&str; 6] = [COLOUR, "--exposure 0.5", "--sharpen", "--blur 8", "--resize 1600", "--rotate 90"];

type Part = (&'static str, fn(&Stage));

/// `kernels` comes last, since a child process starts with the peak memory of this one.
pub const ALL: [Part; 6] = [
    ("layouts", layouts),
    ("quick", quick),
    ("scale", scale),
    ("session", session),
    ("registry", registry),
    ("kernels", kernels),
];

fn rates(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    format!("{:.1} | {:.0} | {:.0}", seconds * 1e3, 1.0 / seconds, 12.0 / seconds)
}

/// Each edit's kernel alone, on pixels in memory, and then the whole command.
fn kernels(stage: &Stage) {
    // The first command also gives this process the program's allocator settings.
    image_app::run(["--version".into()]);
    let samples = image::open(stage.path("frame.png")).expect("the frame is a PNG").into_rgb8().into_raw();
    println!(
        "| edit | kernel: ms | edits/s | MP/s | command: ms | edits/s | MP/s |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for edit in EDITS {
        let words: Vec<_> = edit.split(' ').map(Into::into).collect();
        let kernel =
            image_app::time_kernel(&words, 4000, samples.clone(), stage.rounds).expect("the edit is valid");
        println!("| `{edit}` | {} | {} |", rates(kernel), rates(stage.edit("photo.jpg", edit).time));
    }
}

/// The same edits on a wide gamut, with alpha and at 16 bits.
fn layouts(stage: &Stage) {
    let files = ["p3.png", "alpha.png", "deep.png"];
    println!("| edit | 8-bit sRGB | Display P3 | alpha | 16 bits |\n|---|--:|--:|--:|--:|");
    for edit in EDITS {
        let plain = stage.edit("photo.jpg", edit);
        println!(
            "| `{edit}` | {plain} | {} |",
            files.map(|file| stage.edit(file, edit).beside(plain)).join(" | ")
        );
    }
}

/// The commands that should cost little more than starting a process.
fn quick(stage: &Stage) {
    let empty = stage.least(|| stage.time("true"));
    println!("| command | time, beside an empty process's {empty} |\n|---|--:|");
    for line in ["show", "history", "search too dark", "undo"] {
        let timing = stage.least(|| {
            stage.fresh("photo.jpg", &[COLOUR]);
            stage.time(&format!("image {line}"))
        });
        println!("| `{line}` | {} |", timing.beside(empty));
    }
}

/// How time and memory grow from 12 megapixels to 120, beside a plain copy of the frame.
fn scale(stage: &Stage) {
    stage.time("image apply photo.jpg --stretch 12649x9487 -o large.jpg");
    let both = |file| {
        let edit = stage.edit(file, COLOUR);
        let copy = stage
            .least(|| stage.time_fresh("cp --reflink=never home/sessions/bench/0.png copy.png", "copy.png"));
        [edit, copy]
    };
    let ([edit, copy], [large_edit, large_copy]) = (both("photo.jpg"), both("large.jpg"));
    println!("| | 12 MP | 120 MP |\n|---|--:|--:|");
    println!(
        "| colour edit | {edit}, {} MB | {}, {} MB |",
        edit.megabytes,
        large_edit.beside(edit),
        large_edit.megabytes
    );
    println!("| copy of the frame | {copy} | {} |", large_copy.beside(copy));
}

/// Whether late steps of a long session cost more than early ones, and what the longest colour run costs.
fn session(stage: &Stage) {
    let cycles: [&[&str]; 3] = [
        &["--brightness 3", "--contrast -2", "--saturation 2", "--brightness -3"],
        &["--brightness 3", "--sharpen 0.1", "--exposure -0.05", "--flip h"],
        &["--exposure 0.05", "--saturation 2", "--sigmoidal 0.5", "--saturation -2"],
    ];
    println!(
        "| 200 steps repeating | mean of the first 8 | of the last 8 | slowest of the last 8 |\n|---|--:|--:|--:|"
    );
    for cycle in cycles {
        stage.fresh("photo.jpg", &[]);
        let times: Vec<Timing> =
            cycle.iter().cycle().take(200).map(|edit| stage.time(&format!("image edit {edit}"))).collect();
        let mean = |times: &[Timing]| Timing {
            time: times.iter().map(|timing| timing.time).sum::<Duration>() / 8,
            megabytes: 0,
        };
        let first = mean(&times[..8]);
        let last = mean(&times[192..]);
        let slowest = times[192..].iter().max().expect("there are steps");
        println!("| `{}` | {first} | {} | {slowest} |", cycle.join(" "), last.beside(first));
    }
}

/// Every operation's own example, the slowest first. Models, services and ImageMagick are left out.
fn registry(stage: &Stage) {
    let listed = stage.answer("help ops");
    let examples = listed["operations"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|op| op["example"].as_str()?.strip_prefix("image edit "));
    let local = examples.filter(|edit| {
        !["--prompt", "--remove-background", "--raw"].iter().any(|name| edit.starts_with(name))
    });
    let once = |edit: &str| {
        // Flattening and a drop shadow have nothing to do on an opaque picture.
        stage.fresh(
            "photo.jpg",
            if edit.starts_with("--flatten") || edit.starts_with("--drop-shadow") {
                &["--round 20%"]
            } else {
                &[]
            },
        );
        stage.time(&format!("image edit {edit}"))
    };
    let mut timings: Vec<(Timing, &str)> = local.map(|edit| (once(edit).min(once(edit)), edit)).collect();
    timings.sort_by_key(|&(timing, _)| std::cmp::Reverse(timing));
    println!("| edit | time | MB |\n|---|--:|--:|");
    timings.iter().for_each(|(timing, edit)| println!("| `{edit}` | {timing} | {} |", timing.megabytes));
}
