//! Saving: every format, read back by other programs.

mod animation;
mod colour;
mod face_tags;
mod fields;
mod formats;
mod metadata;
mod options;
mod places;
mod replacing;
mod small_files;

use crate::harness::{TestEnv, installed};

const FORMATS: [&str; 8] = ["jpg", "png", "webp", "avif", "gif", "tif", "bmp", "ico"];

/// Those of `endings` that this build writes.
fn writable<'a>(endings: &[&'a str]) -> Vec<&'a str> {
    endings.iter().copied().filter(|&ending| ending != "avif" || cfg!(feature = "avif")).collect()
}

/// An environment, if ImageMagick and ExifTool are there to make and read files.
fn env() -> Option<TestEnv> {
    (installed("convert") && installed("exiftool")).then(TestEnv::new)
}

/// A file's first picture as ImageMagick reads it, after `steps`.
#[track_caller]
fn seen(env: &TestEnv, name: &str, steps: &str) -> image::RgbaImage {
    env.shell_ok(&format!("convert '{name}[0]' {steps} PNG32:seen.png"));
    env.get("seen.png").to_rgba8()
}

/// The values of some tags, one a line, as ExifTool reads them.
#[track_caller]
fn tags(env: &TestEnv, name: &str, tags: &str) -> String {
    env.shell_ok(&format!("exiftool -a -s3 -n {tags} {name}")).trim().into()
}

#[track_caller]
fn assert_near(picture: &image::RgbaImage, x: u32, y: u32, wanted: [u8; 3], tolerance: u8) {
    let got = picture.get_pixel(x, y).0;
    assert!(
        got.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= tolerance),
        "{x},{y}: {got:?}, not {wanted:?}"
    );
}

fn holds(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}
