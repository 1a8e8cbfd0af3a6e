//! `--fill-light` beside `--shadows`, each at the amount that lifts the shadows 1.4 times.

use image::{DynamicImage, ImageBuffer, Luma, Rgb, RgbImage, imageops};

use crate::Bench;

const LIFT: f32 = 1.4;
const OPERATIONS: [&str; 2] = ["fill-light", "shadows"];
/// Shadows are where the local mean is under this.
const SHADOW: f32 = 0.25;
/// The sigma of the local mean, on a picture 800 pixels long.
const SIGMA: f32 = 6.0;

struct Tones {
    luma: ImageBuffer<Luma<f32>, Vec<f32>>,
    local: ImageBuffer<Luma<f32>, Vec<f32>>,
}

impl Tones {
    fn of(picture: &DynamicImage) -> Self {
        let luma = picture.to_luma32f();
        Self { local: imageops::blur(&luma, SIGMA), luma }
    }

    /// The mean, over the shadows of `original`, of a function of luma and its local mean.
    fn in_shadows(&self, original: &Self, value: fn(f32, f32) -> f32) -> f32 {
        let places = original.local.iter().enumerate().filter(|(_, local)| **local < SHADOW);
        let values =
            places.map(|(index, _)| f64::from(value(self.luma.as_raw()[index], self.local.as_raw()[index])));
        (values.clone().sum::<f64>() / values.count() as f64) as f32
    }

    fn ratio(&self, original: &Self, value: fn(f32, f32) -> f32) -> f32 {
        self.in_shadows(original, value) / original.in_shadows(original, value)
    }
}

pub fn run(bench: &Bench, photos: &[String]) {
    let sample = [concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sample.jpg").to_string()];
    let photos = if photos.is_empty() { &sample } else { photos };
    let photos: Vec<_> = photos.iter().map(|photo| std::path::absolute(photo).unwrap()).collect();
    println!("| photo | operation | lift | local contrast kept |\n|---|---|--:|--:|");
    for photo in &photos {
        bench.image(&format!("apply '{}' --fit 800x800 -o in.png --confirm", photo.display()));
        let original = Tones::of(&bench.load("in.png"));
        for operation in OPERATIONS {
            let after = |amount: f32| Tones::of(&bench.apply(&format!("--{operation} {amount}")));
            // Both lift nearly in proportion to their amount.
            let amount = (50.0 * (LIFT - 1.0) / (after(50.0).ratio(&original, |luma, _| luma) - 1.0))
                .round()
                .min(100.0);
            let result = after(amount);
            let lift = result.ratio(&original, |luma, _| luma);
            let kept = result.ratio(&original, |luma, local| (luma - local).abs() / (local + 0.01));
            println!(
                "| {} | --{operation} {amount} | {lift:.2} | {kept:.2} |",
                photo.file_name().unwrap().display()
            );
        }
    }
    println!("\n| sky | land | halo of --fill-light 40 | of --recovery 50 |\n|--:|--:|--:|--:|");
    for [sky, land] in [[215, 40], [150, 50], [130, 65], [220, 160]] {
        let skyline = RgbImage::from_fn(640, 480, |_, y| Rgb([if y < 240 { sky } else { land }; 3]));
        skyline.save(bench.path("in.png")).unwrap();
        let [lifted, lowered] =
            ["--fill-light 40", "--recovery 50"].map(|operation| halo(&bench.apply(operation)));
        println!("| {sky} | {land} | {lifted} levels | {lowered} levels |");
    }
    bench.image(&format!("open '{}'", photos[0].display()));
    bench.image("edit --stretch 4000x3000");
    println!("\n| edit at 12 megapixels | seconds, best of 3 |\n|---|--:|");
    for operation in ["--fill-light", "--recovery", "--shadows"] {
        let timed = |round: u32| {
            // A new value each time, so that no stored frame is used again.
            let seconds = bench.image(&format!("edit {operation} {}", 40 + round));
            bench.image("undo");
            seconds
        };
        println!("| {operation} | {:.2} |", (0..3).map(timed).fold(f64::MAX, f64::min));
    }
}

/// How far any row strays from the far end of its own side.
fn halo(skyline: &DynamicImage) -> u8 {
    let picture = skyline.to_luma8();
    let level = |y: u32| picture[(320, y)][0];
    (0..480).map(|y| level(y).abs_diff(level(if y < 240 { 0 } else { 479 }))).max().unwrap()
}
