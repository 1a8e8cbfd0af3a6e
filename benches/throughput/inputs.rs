//! Makes the benchmark's files from one photo and one screenshot.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageEncoder, RgbImage, imageops};

use crate::stage::Stage;

/// The files in `many`.
pub const BATCH: usize = 12;

pub fn make(stage: &Stage, photo: &Path, screenshot: Option<&Path>) {
    fs::copy(photo, stage.path("source")).expect("the photo can be read");
    stage.time(
        "image apply source --cover 4000x3000 --profile srgb --metadata strip --quality 92 --chroma 420 -o photo.jpg",
    );
    frames(stage);
    copies(stage);
    screens(stage, screenshot);
    // The examples of operations name these.
    stage.time("image apply photo.jpg --resize 600 --round 60 -o logo.png");
    stage.time("image apply photo.jpg --resize 800 --sepia -o reference.jpg");
    let table = "LUT_3D_SIZE 2\n0 0 .1\n1 0 .1\n0 1 .1\n1 1 .1\n0 0 .8\n1 0 .8\n0 1 .8\n1 1 .8\n";
    fs::write(stage.path("look.cube"), table).expect("a table");
}

/// The photo as uncompressed PNGs: plain, as Display P3, fading from clear to solid, and at 16 bits.
fn frames(stage: &Stage) {
    stage.time("image apply photo.jpg -o photo.bmp");
    let photo = image::open(stage.path("photo.bmp")).expect("a BMP");
    let write = |name: &str, picture: &DynamicImage, profile: Option<Vec<u8>>| {
        let file = BufWriter::new(File::create(stage.path(name)).expect("a file"));
        let mut encoder =
            PngEncoder::new_with_quality(file, CompressionType::Uncompressed, FilterType::NoFilter);
        if let Some(profile) = profile {
            encoder.set_icc_profile(profile).expect("PNG takes a profile");
        }
        picture.write_with_encoder(encoder).expect("a frame is written");
    };
    write("frame.png", &photo, None);
    write("p3.png", &photo, moxcms::ColorProfile::new_display_p3().encode().ok());
    write("deep.png", &photo.to_rgb16().into(), None);
    let mut fading = photo.into_rgba8();
    for (x, _, pixel) in fading.enumerate_pixels_mut() {
        pixel[3] = (x.saturating_sub(1000) / 4).min(255) as u8;
    }
    write("alpha.png", &fading.into(), None);
}

fn copies(stage: &Stage) {
    stage.empty_folder("many");
    let photo = fs::read(stage.path("photo.jpg")).expect("the photo can be read");
    for index in 0..BATCH {
        // Padding makes each copy another file to anything that compares contents.
        let padded = [&photo[..], &vec![0; index]].concat();
        fs::write(stage.path(&format!("many/{index}.jpg")), padded).expect("a copy");
    }
}

/// A 4K screen that is tiled with `screenshot`, or with a page of text, and the same with two changes.
fn screens(stage: &Stage, screenshot: Option<&Path>) {
    if let Some(screenshot) = screenshot {
        fs::copy(screenshot, stage.path("window")).expect("the screenshot can be read");
    } else {
        let lines = include_str!("../../LICENSE-APACHE").lines().filter(|line| !line.is_empty()).take(40);
        let page = lines.collect::<Vec<_>>().join("\n");
        let page = shlex::try_quote(&page).expect("it is text");
        stage.time(&format!(
            "image new 1400x1080 --text {page} --size 20 --color black --format png -o window"
        ));
    }
    stage.time("image apply window --background white --profile srgb -o window.bmp");
    let mut screen = RgbImage::new(3840, 2160);
    imageops::tile(&mut screen, &image::open(stage.path("window.bmp")).expect("a BMP").into_rgb8());
    screen.save(stage.path("screen.bmp")).expect("the screen is written");
    stage.time("image apply screen.bmp -o screen.png");
    stage.time("image apply screen.bmp --redact 200x40+300+200 --redact 100x30+3000+1500 -o changed.png");
}
