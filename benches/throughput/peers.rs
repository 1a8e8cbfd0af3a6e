//! Whole commands beside the same job in whichever of libvips and ImageMagick 7 are on the path.
//! The peers write uncompressed frames, their quickest, and compute no stats and no preview.

use crate::COLOUR;
use crate::stage::{Stage, least};

const STORED: &str = "out.png[compression=0,filter=none]";
const MAGICK_STORED: &str = "-define png:compression-level=0 -define png:compression-filter=1 out.png";

/// Our command, then libvips's and ImageMagick's.
fn races() -> Vec<[String; 3]> {
    let edit = |ours: &str, vips: &str, arguments: &str, magick: &str| {
        [
            format!("edit {ours}"),
            format!("vips {vips} frame.png {STORED} {arguments}"),
            format!("magick frame.png {magick} {MAGICK_STORED}"),
        ]
    };
    let others = [
        [
            "open photo.jpg --session second",
            &format!("vips copy photo.jpg {STORED}"),
            &format!("magick photo.jpg {MAGICK_STORED}"),
        ]
        .map(String::from),
        [
            "save -o out.jpg --quality 85",
            "vips copy frame.png out.jpg[Q=85,optimize_coding]",
            "magick frame.png -quality 85 out.jpg",
        ]
        .map(String::from),
        [
            "apply photo.jpg --resize 1600 --quality 85 -o out.jpg",
            "vips thumbnail photo.jpg out.jpg[Q=85] 1600",
            "magick -define jpeg:size=1600x1200 photo.jpg -resize 1600 -quality 85 out.jpg",
        ]
        .map(String::from),
    ];
    let edits = [
        edit(COLOUR, "linear", "1.035 12 --uchar", "-level -4.5%,92%"),
        edit("--resize 1600", "resize", "0.4", "-resize 1600"),
        edit("--rotate 90", "rot", "d90", "-rotate 90"),
        edit("--sharpen", "sharpen", "", "-unsharp 0x1"),
        edit("--blur 8", "gaussblur", "8", "-blur 0x8"),
    ];
    edits.into_iter().chain(others).collect()
}

pub fn race(stage: &Stage) {
    let present = ["vips", "magick"].map(|peer| stage.has(peer));
    println!("| command | image | libvips | ImageMagick |\n|---|--:|--:|--:|");
    for [line, peers @ ..] in races() {
        let output = if line.contains("out.jpg") { "out.jpg" } else { "out.png" };
        let ours = least(|| {
            // An edit first, so that `save` has to encode.
            stage.fresh("photo.jpg", if line.starts_with("save") { &["--brightness 1"] } else { &[] });
            stage.time_fresh(&format!("image {line}"), output)
        });
        let cell = |(peer, present): (&String, bool)| {
            let timing = present.then(|| least(|| stage.time_fresh(peer, output)));
            timing.map_or("not installed".into(), |timing| {
                format!("{}, {} MB", timing.beside(ours), timing.megabytes)
            })
        };
        println!(
            "| `{line}` | {ours}, {} MB | {} |",
            ours.megabytes,
            peers.iter().zip(present).map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
}
