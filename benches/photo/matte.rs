//! `--remove-background` on drawn figures with loose hair, or on photos, whose true alpha is known.
//!
//! `IMAGE_MODELS` holds u2netp.onnx. `REMBG_PYTHON` names a Python with rembg, to be run on the same file.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use image::{Rgb, RgbImage, Rgba, RgbaImage, imageops};
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use crate::Bench;

const WIDTH: u32 = 1000;
const HEIGHT: u32 = 1250;
const HAIR: [[u8; 3]; 3] = [[45, 32, 25], [205, 170, 110], [140, 65, 35]];
const REMBG: &str = "import sys, rembg; from PIL import Image; \
    rembg.remove(Image.open('in.png'), session=rembg.new_session('u2netp'), alpha_matting=sys.argv[1] == 'matting')\
    .save('out.png')";

/// A head and shoulders under a few thousand strands.
fn figure(hair: [u8; 3], random: &mut Rng) -> RgbaImage {
    let mut pixmap = Pixmap::new(WIDTH, HEIGHT).unwrap();
    let paint = |[red, green, blue]: [u8; 3]| {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, 255);
        paint
    };
    let oval = |pixmap: &mut Pixmap, [x, y, width, height]: [f32; 4], colour| {
        let path = PathBuilder::from_oval(Rect::from_xywh(x, y, width, height).unwrap()).unwrap();
        pixmap.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    };
    oval(&mut pixmap, [420.0, 650.0, 160.0, 350.0], [200, 150, 125]);
    oval(&mut pixmap, [130.0, 860.0, 740.0, 900.0], [150, 40, 60]);
    oval(&mut pixmap, [290.0, 230.0, 420.0, 470.0], hair);
    for _ in 0..220 {
        let angle = -3.7 + 4.3 * random.f32();
        let length = 30.0 + 130.0 * random.f32().powi(2);
        let curl = 0.6 * (random.f32() - 0.5);
        for _ in 0..12 {
            let angle = angle + 0.05 * random.f32();
            let point = |radius: f32, turn: f32| {
                [500.0 + radius * (angle + turn).cos(), 465.0 + 1.1 * radius * (angle + turn).sin()]
            };
            let reach = 190.0 + length * (0.4 + 0.6 * random.f32());
            let [root, bend, tip] = [point(120.0, 0.0), point(reach, 0.0), point(reach, curl)];
            let mut path = PathBuilder::new();
            path.move_to(root[0], root[1]);
            path.quad_to(bend[0], bend[1], tip[0], tip[1]);
            let shade = 0.75 + 0.45 * random.f32();
            let stroke = Stroke { width: 0.6 + random.f32(), ..Stroke::default() };
            let colour = paint(hair.map(|level| (f32::from(level) * shade) as u8));
            pixmap.stroke_path(&path.finish().unwrap(), &colour, &stroke, Transform::identity(), None);
        }
    }
    oval(&mut pixmap, [350.0, 360.0, 300.0, 410.0], [222, 172, 145]);
    for feature in [[405.0, 510.0, 55.0, 24.0], [540.0, 510.0, 55.0, 24.0], [450.0, 660.0, 100.0, 26.0]] {
        oval(&mut pixmap, feature, [90, 50, 45]);
    }
    RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let colour = pixmap.pixel(x, y).unwrap().demultiply();
        Rgba([colour.red(), colour.green(), colour.blue(), colour.alpha()])
    })
}

/// A lit wall, foliage out of focus, and a sharp photo.
fn backdrops(bench: &Bench, random: &mut Rng) -> [RgbImage; 3] {
    let wall = RgbImage::from_fn(WIDTH, HEIGHT, |x, y| {
        Rgb([215, 220, 230].map(|level| level - (x / 40 + y / 30) as u8))
    });
    let leaves = RgbImage::from_fn(16, 20, |_, _| {
        let light = 0.5 + random.f32();
        Rgb([60.0 + 30.0 * random.f32(), 130.0, 70.0].map(|level| (level * light) as u8))
    });
    bench.image(&format!(
        "apply {}/docs/sample.jpg --cover {WIDTH}x{HEIGHT} --exposure 1 -o ground.png",
        env!("CARGO_MANIFEST_DIR")
    ));
    [wall, imageops::resize(&leaves, WIDTH, HEIGHT, imageops::CatmullRom), bench.load("ground.png").to_rgb8()]
}

fn over(pixel: Rgba<u8>, ground: [u8; 3]) -> [f32; 3] {
    let alpha = f32::from(pixel[3]) / 255.0;
    [0, 1, 2].map(|c| alpha * f32::from(pixel[c]) + (1.0 - alpha) * f32::from(ground[c]))
}

/// The mean error, on 0 to 255 over the whole picture, of alpha and of the cut-out laid on white.
fn errors(got: &RgbaImage, truth: &RgbaImage) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for (&got, &truth) in got.pixels().zip(truth.pixels()) {
        let [shown, wanted] = [got, truth].map(|pixel| over(pixel, [255; 3]));
        sums[0] += f64::from(got[3].abs_diff(truth[3]));
        sums[1] += f64::from((0..3).map(|c| (shown[c] - wanted[c]).abs()).sum::<f32>()) / 3.0;
    }
    sums.map(|sum| sum / f64::from(WIDTH * HEIGHT))
}

/// Cuts out in.png with each program, and gives `measure` its name, its result and its seconds.
fn cut_out(bench: &Bench, mut measure: impl FnMut(&'static str, RgbaImage, f64)) {
    let seconds = bench.image("apply in.png --remove-background -o out.png --confirm");
    measure("image", bench.load("out.png").to_rgba8(), seconds);
    let Ok(python) = std::env::var("REMBG_PYTHON") else { return };
    for (program, mode) in [("rembg", "plain"), ("rembg with alpha matting", "matting")] {
        let seconds = bench.run(&python, &format!("-c \"{REMBG}\" {mode}"));
        measure(program, bench.load("out.png").to_rgba8(), seconds);
    }
}

pub fn run(bench: &Bench, folders: &[String]) {
    match folders {
        [photos, alphas] => photographed(bench, Path::new(photos), Path::new(alphas)),
        _ => drawn(bench),
    }
}

fn drawn(bench: &Bench) {
    let mut random = Rng::with_seed(19);
    let backdrops = backdrops(bench, &mut random);
    println!("| composite | program | alpha error | error on white | seconds |\n|---|---|--:|--:|--:|");
    for ((name, backdrop), hair) in ["wall", "foliage", "photo"].into_iter().zip(backdrops).zip(HAIR) {
        let truth = figure(hair, &mut random);
        let noisy = |x, y| {
            Rgb(over(truth[(x, y)], backdrop[(x, y)].0).map(|level| (level + 5.0 * random.f32() - 2.0) as u8))
        };
        RgbImage::from_fn(WIDTH, HEIGHT, noisy).save(bench.path("in.png")).unwrap();
        cut_out(bench, |program, result, seconds| {
            let [alpha, on_white] = errors(&result, &truth);
            println!("| {name} | {program} | {alpha:.2} | {on_white:.2} | {seconds:.1} |");
        });
    }
}

/// Each PNG in `photos` has its true alpha under the same name in `alphas`.
fn photographed(bench: &Bench, photos: &Path, alphas: &Path) {
    let mut names: Vec<_> = photos.read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    let mut means: BTreeMap<&str, [f64; 2]> = BTreeMap::new();
    println!("| photo | program | alpha error | seconds |\n|---|---|--:|--:|");
    for name in &names {
        std::fs::copy(photos.join(name), bench.path("in.png")).unwrap();
        let truth = image::open(alphas.join(name)).unwrap().to_luma8();
        cut_out(bench, |program, result, seconds| {
            let misses =
                result.pixels().zip(truth.iter()).map(|(got, &truth)| f64::from(got[3].abs_diff(truth)));
            let error = misses.sum::<f64>() / truth.len() as f64;
            println!("| {} | {program} | {error:.2} | {seconds:.1} |", name.display());
            for (mean, value) in means.entry(program).or_default().iter_mut().zip([error, seconds]) {
                *mean += value / names.len() as f64;
            }
        });
    }
    for (program, [error, seconds]) in means {
        println!("| mean | {program} | {error:.2} | {seconds:.1} |");
    }
}
