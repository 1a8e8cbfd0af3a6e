//! Whole commands beside the same job in whichever peers are installed: `vips`, `magick`, sharp
//! for `node`, and OpenCV and Pillow for `python3`. In the edits the peers write uncompressed
//! frames, their quickest, and compute no stats and no preview.

use std::fs;

use crate::COLOUR;
use crate::stage::{ROUNDS, Stage, Timing};

const BATCH: usize = 12;

struct Peer {
    name: &'static str,
    /// The whole command for one of this peer's scripts.
    command: fn(&str) -> String,
    /// A script that succeeds if it is installed.
    probe: &'static str,
}

const PEERS: [Peer; 5] = [
    Peer { name: "libvips", command: |script| script.into(), probe: "vips --version" },
    Peer {
        name: "sharp",
        command: |script| program("node -e", "const sharp = require('sharp');", script),
        probe: "",
    },
    Peer { name: "OpenCV", command: |script| program("python3 -c", "import cv2", script), probe: "" },
    Peer {
        name: "Pillow",
        command: |script| program("python3 -c", "from PIL import Image, ImageFilter", script),
        probe: "",
    },
    Peer { name: "ImageMagick", command: |script| format!("magick {script}"), probe: "--version" },
];

fn program(interpreter: &str, import: &str, script: &str) -> String {
    format!("{interpreter} {}", shlex::try_quote(&format!("{import}\n{script}")).expect("a script is text"))
}

struct Race {
    ours: String,
    /// One for each of [`PEERS`].
    scripts: [String; 5],
}

/// Reads `from` and writes a frame. Each peer's part is what it does in between; OpenCV calls the picture `a`.
fn to_frame(ours: &str, from: &str, [vips, sharp, opencv, pillow, magick]: [&str; 5]) -> Race {
    let (operation, arguments) = vips.split_once(' ').unwrap_or((vips, ""));
    let unfiltered = "cv2.IMWRITE_PNG_COMPRESSION, 0, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE";
    let stored = "-define png:compression-level=0 -define png:compression-filter=1";
    let scripts = [
        format!("vips {operation} {from} out/out.png[compression=0,filter=none] {arguments}"),
        format!("sharp('{from}'){sharp}.png({{compressionLevel: 0}}).toFile('out/out.png')"),
        format!("a = cv2.imread('{from}')\ncv2.imwrite('out/out.png', {opencv}, [{unfiltered}])"),
        format!("Image.open('{from}'){pillow}.save('out/out.png', compress_level=0)"),
        format!("{from} {magick} {stored} out/out.png"),
    ];
    Race { ours: ours.into(), scripts }
}

fn edit(operations: &str, parts: [&str; 5]) -> Race {
    to_frame(&format!("edit {operations}"), "frame.png", parts)
}

fn save() -> Race {
    let scripts = [
        "vips copy frame.png out/out.jpg[Q=85,optimize_coding]",
        "sharp('frame.png').jpeg({quality: 85}).toFile('out/out.jpg')",
        "cv2.imwrite('out/out.jpg', cv2.imread('frame.png'), [cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_OPTIMIZE, 1])",
        "Image.open('frame.png').save('out/out.jpg', quality=85, optimize=True)",
        "frame.png -quality 85 out/out.jpg",
    ];
    Race { ours: "save -o out/out.jpg --quality 85".into(), scripts: scripts.map(String::from) }
}

/// Shrinks the first `count` copies of the photo. Every peer may decode at half size, and use all cores.
fn shrink(ours: &str, count: usize) -> Race {
    let names: Vec<String> = (0..count).map(|index| format!("{index}.jpg")).collect();
    let paths = names.iter().map(|name| format!("many/{name}")).collect::<Vec<_>>().join(" ");
    let each = |work: &str| {
        let pool = "from concurrent.futures import ThreadPoolExecutor as Pool";
        format!("{pool}\ndef shrink(name): {work}\nlist(Pool().map(shrink, {names:?}))")
    };
    let scripts = [
        format!("vipsthumbnail {paths} --size 1600 -o ../out/%s.jpg[Q=85,optimize_coding]"),
        format!(
            "{names:?}.map(name => sharp('many/' + name).resize(1600).jpeg({{quality: 85}}).toFile('out/' + name))"
        ),
        each(
            "a = cv2.imread('many/' + name, cv2.IMREAD_REDUCED_COLOR_2); \
             a = cv2.resize(a, (1600, 1200), interpolation=cv2.INTER_AREA); \
             cv2.imwrite('out/' + name, a, [cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_OPTIMIZE, 1])",
        ),
        each(
            "a = Image.open('many/' + name); a.draft('RGB', (1600, 1200)); \
             a.resize((1600, 1200), Image.LANCZOS).save('out/' + name, quality=85, optimize=True)",
        ),
        format!("mogrify -path out -define jpeg:size=1600x1200 -resize 1600 -quality 85 {paths}"),
    ];
    Race { ours: ours.into(), scripts }
}

#[rustfmt::skip]
fn races() -> [Race; 9] {
    [
        edit(COLOUR, ["linear 1.035 12 --uchar", ".linear(1.035, 12)", "cv2.convertScaleAbs(a, None, 1.035, 12)",
            ".point(lambda v: v * 1.035 + 12)", "-level -4.5%,92%"]),
        edit("--resize 1600", ["resize 0.4", ".resize(1600)", "cv2.resize(a, (1600, 1200), interpolation=cv2.INTER_AREA)",
            ".resize((1600, 1200), Image.LANCZOS)", "-resize 1600"]),
        edit("--rotate 90", ["rot d90", ".rotate(90)", "cv2.rotate(a, cv2.ROTATE_90_CLOCKWISE)",
            ".transpose(Image.ROTATE_270)", "-rotate 90"]),
        edit("--sharpen", ["sharpen", ".sharpen()", "cv2.addWeighted(a, 2, cv2.GaussianBlur(a, (0, 0), 1), -1, 0)",
            ".filter(ImageFilter.UnsharpMask(1, 100, 0))", "-unsharp 0x1"]),
        edit("--blur 8", ["gaussblur 8", ".blur(8)", "cv2.GaussianBlur(a, (0, 0), 8)",
            ".filter(ImageFilter.GaussianBlur(8))", "-blur 0x8"]),
        to_frame("open photo.jpg --session second", "photo.jpg", ["copy", "", "a", "", ""]),
        save(),
        shrink("apply photo.jpg --resize 1600 --quality 85 -o out/out.jpg", 1),
        shrink("batch many --resize 1600 --quality 85 -o out", BATCH),
    ]
}

pub fn race(stage: &Stage) {
    stage.empty_folder("many");
    let photo = fs::read(stage.path("photo.jpg")).expect("the photo can be read");
    for index in 0..BATCH {
        // Padding makes each copy another file to anything that compares contents.
        fs::write(stage.path(&format!("many/{index}.jpg")), [&photo[..], &vec![0; index]].concat())
            .expect("a copy");
    }
    let present: Vec<usize> =
        (0..PEERS.len()).filter(|&at| stage.runs(&(PEERS[at].command)(PEERS[at].probe))).collect();
    let names: Vec<&str> = present.iter().map(|&at| PEERS[at].name).collect();
    println!("| command | image | {} |\n|---|--:|{}", names.join(" | "), "--:|".repeat(names.len()));
    for Race { ours, scripts } in races() {
        let peers = present.iter().map(|&at| (PEERS[at].command)(&scripts[at]));
        let timings = contest(stage, &[format!("image {ours}")].into_iter().chain(peers).collect::<Vec<_>>());
        let cells =
            timings.iter().map(|timing| format!("{}, {} MB", timing.beside(timings[0]), timing.megabytes));
        println!("| `{ours}` | {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}

/// The best time of each line, of which ours is the first. They take turns, so that drift hits all alike.
fn contest(stage: &Stage, lines: &[String]) -> Vec<Timing> {
    let once = |line: &String| {
        stage.empty_folder("out");
        if line.starts_with("image ") {
            // An edit first, so that `save` has to encode.
            stage.fresh("photo.jpg", if line.starts_with("image save") { &["--brightness 1"] } else { &[] });
        }
        stage.time(line)
    };
    let mut best: Vec<Timing> = lines.iter().map(once).collect();
    // A peer that is far behind the others cannot turn out to be the quickest.
    let hopeless = best[1..].iter().min().map(|quickest| 3 * quickest.time);
    for _ in 1..ROUNDS {
        for (index, line) in lines.iter().enumerate() {
            if index == 0 || Some(best[index].time) < hopeless {
                best[index] = best[index].min(once(line));
            }
        }
    }
    best
}
