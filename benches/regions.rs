//! Times selections at 12 megapixels, beside the library calls that would do their central step.
//!
//! `cargo bench --bench regions` makes its own pictures. Our times are of whole commands in a session: they read
//! the frame, select, measure the parts and write the picture of them. imageproc's and OpenCV's are of one call on
//! pixels in memory. `PYTHON` names an interpreter that has OpenCV, and `IMAGE_BENCH_BINARY` another build to time.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use image::{GrayImage, Luma, Rgb, RgbImage};
use imageproc::distance_transform::euclidean_squared_distance_transform;
use imageproc::region_labelling::{Connectivity, connected_components};

const WIDTH: u32 = 4000;
const HEIGHT: u32 = 3000;

/// Prints the seconds that the expression in its first argument takes.
const OPENCV: &str = "
import sys, time, cv2, numpy as np
art, photo = cv2.imread('art.bmp'), cv2.imread('photo.bmp')
ground = (art.min(2) == 255).astype('u1')
start = time.perf_counter()
eval(sys.argv[1])
print(time.perf_counter() - start)";

struct Case {
    session: &'static str,
    region: &'static str,
    imageproc: Option<fn(&RgbImage, &GrayImage)>,
    opencv: Option<&'static str>,
}

const CASES: [Case; 8] = [
    Case { session: "art", region: "9x9", imageproc: None, opencv: None },
    Case {
        session: "photo",
        region: "wand:100,100,20",
        imageproc: None,
        opencv: Some(
            "cv2.floodFill(photo, None, (100, 100), 0, (51,) * 3, (51,) * 3, cv2.FLOODFILL_FIXED_RANGE)",
        ),
    },
    Case { session: "art", region: "ellipse:50%x50% --grow 50", imageproc: None, opencv: None },
    Case {
        session: "art",
        region: "not:wand:0,0 --grow 50",
        imageproc: Some(|_, mask| drop(black_box(euclidean_squared_distance_transform(mask)))),
        opencv: Some("cv2.distanceTransform(ground, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) <= 50"),
    },
    Case {
        session: "art",
        region: "shapes",
        imageproc: Some(|art, _| {
            drop(black_box(connected_components(art, Connectivity::Eight, Rgb([255; 3]))))
        }),
        opencv: Some("cv2.connectedComponentsWithStats(1 - ground)"),
    },
    Case {
        session: "photo",
        region: "object:1300x1300+1350+1250",
        imageproc: None,
        opencv: Some(
            "cv2.grabCut(photo[1055:2745, 1155:2845].copy(), None, (195, 195, 1300, 1300), None, None, 1, cv2.GC_INIT_WITH_RECT)",
        ),
    },
    Case { session: "photo", region: "object:2000,1900", imageproc: None, opencv: None },
    Case { session: "photo", region: "sky", imageproc: None, opencv: None },
];

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let folder = folder.path();
    let art = art();
    let mask = GrayImage::from_fn(WIDTH, HEIGHT, |x, y| Luma([u8::from(art[(x, y)].0 != [255; 3])]));
    for (name, picture) in [("art", &art), ("photo", &photo())] {
        picture.save(folder.join(format!("{name}.bmp"))).expect("the picture is written");
        run(folder, &format!("open {name}.bmp"));
    }
    println!("| `locate --in` | picture | whole command | imageproc's call | OpenCV's call |");
    println!("|---|---|--:|--:|--:|");
    for Case { session, region, imageproc, opencv } in CASES {
        let line = format!("locate --session {session} --in {region}");
        let ours = (0..3).map(|_| timed(|| run(folder, &line))).min();
        let imageproc = imageproc.map(|call| timed(|| call(&art, &mask)));
        let times = [ours, imageproc, opencv.and_then(|call| time_opencv(folder, call))];
        let cells = times.map(|time| time.map_or(String::new(), |time| format!("{} ms", time.as_millis())));
        println!("| `{region}` | {session} | {} |", cells.join(" | "));
    }
}

/// Twelve discs and squares on white.
fn art() -> RgbImage {
    RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let cell = x / 1000 + y / 1000 * 4;
        let [across, down] = [x, y].map(|at| (f64::from(at % 1000) - 500.0).abs());
        let distance = if cell % 3 == 0 { across.max(down) } else { across.hypot(down) };
        Rgb(if distance < 300.0 { [cell as u8 * 20, 90, 220 - cell as u8 * 15] } else { [255; 3] })
    })
}

/// A ball on grass under a sky.
fn photo() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let shade = (y / 60) as u8;
        let (colour, noise) = match y {
            _ if (f64::from(x) - 2000.0).hypot(f64::from(y) - 1900.0) < 550.0 => ([230 - shade, 60, 40], 8),
            0..1200 => ([110 + shade, 160 + shade, 235], 3),
            _ => ([50, 90 + ((x / 23) ^ (y / 17)) as u8 % 32, 40], 30),
        };
        Rgb(colour.map(|level| level + random.u8(..noise)))
    })
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn run(folder: &Path, line: &str) {
    let binary = std::env::var_os("IMAGE_BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_image").into());
    let mut command = Command::new(binary);
    command.args(line.split(' ')).current_dir(folder).env("IMAGE_HOME", folder.join("home"));
    let status = command.env_remove("IMAGE_SESSION").stdout(Stdio::null()).status().expect("image runs");
    assert!(status.success(), "image {line}");
}

/// None if `PYTHON` is not set.
fn time_opencv(folder: &Path, call: &str) -> Option<Duration> {
    let output =
        Command::new(std::env::var_os("PYTHON")?).args(["-c", OPENCV, call]).current_dir(folder).output();
    let output = output.expect("Python runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(Duration::from_secs_f64(String::from_utf8_lossy(&output.stdout).trim().parse().expect("a time")))
}
