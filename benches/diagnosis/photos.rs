//! The public photos, and the faults that are given to them. The benchmark and the fitter share this.

use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};
use libjpeg_turbo_rs::{PixelFormat, Subsampling};

pub const HELD_OUT: &str = include_str!("lists/held-out.txt");
pub const VALIDATION: &str = include_str!("lists/validation.txt");
/// Pictures that a careless diagnosis would take for faulty.
pub const SCENES: [(&str, &str); 5] = [
    ("sunsets", include_str!("lists/sunsets.txt")),
    ("night scenes", include_str!("lists/night.txt")),
    ("snow", include_str!("lists/snow.txt")),
    ("white grounds", include_str!("lists/white-grounds.txt")),
    ("screenshots and charts", include_str!("lists/screenshots.txt")),
];

/// The photos of a list, which has a folder's line (ending in a slash) and then its files' names, or a star.
pub fn listed(root: &Path, list: &str) -> Vec<PathBuf> {
    let mut folder = root.to_path_buf();
    let mut paths = Vec::new();
    for word in list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
        if word.ends_with('/') {
            folder = root.join(word);
        } else if word == "*" {
            paths.extend(photos_in(&folder));
        } else {
            paths.push(folder.join(word));
        }
    }
    paths
}

fn photos_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let is_photo =
        |path: &PathBuf| path.extension().is_some_and(|end| end == "png" || end == "jpg" || end == "JPEG");
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).filter(is_photo).collect();
    paths.sort();
    paths
}

pub fn load(path: &Path) -> RgbImage {
    let bytes = std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    if bytes.starts_with(b"\x89PNG") {
        image::load_from_memory(&bytes).unwrap().to_rgb8()
    } else {
        from_jpeg(&bytes)
    }
}

pub fn from_jpeg(bytes: &[u8]) -> RgbImage {
    let decoded = libjpeg_turbo_rs::decompress_to(bytes, PixelFormat::Rgb).unwrap();
    RgbImage::from_raw(decoded.width as u32, decoded.height as u32, decoded.data).unwrap()
}

pub fn to_jpeg(photo: &RgbImage, quality: u8) -> Vec<u8> {
    let [width, height] = [photo.width(), photo.height()].map(|side| side as usize);
    libjpeg_turbo_rs::compress(photo, width, height, PixelFormat::Rgb, quality, Subsampling::S420).unwrap()
}

/// Reduced to a `factor`th of its width and height.
pub fn reduced(photo: &RgbImage, factor: u32) -> RgbImage {
    RgbImage::from_fn(photo.width() / factor, photo.height() / factor, |x, y| {
        let count = factor * factor;
        let mut sums = [count / 2; 3];
        for down in 0..factor {
            for across in 0..factor {
                let pixel = photo[(x * factor + across, y * factor + down)];
                sums = [0, 1, 2].map(|c| sums[c] + u32::from(pixel[c]));
            }
        }
        Rgb(sums.map(|sum| (sum / count) as u8))
    })
}

/// Each sample changed by a function of its channel and its value from 0 to 1.
pub fn mapped(photo: &RgbImage, change: impl Fn(usize, f32) -> f32) -> RgbImage {
    let level = |c, level: usize| (change(c, level as f32 / 255.0) * 255.0).round() as u8;
    let tables: [[u8; 256]; 3] = [0, 1, 2].map(|c| std::array::from_fn(|from| level(c, from)));
    let mut result = photo.clone();
    result.pixels_mut().for_each(|pixel| pixel.0 = [0, 1, 2].map(|c| tables[c][usize::from(pixel[c])]));
    result
}

/// An sRGB photo with its red, green and blue light multiplied by `gains`.
pub fn relit(photo: &RgbImage, gains: [f32; 3]) -> RgbImage {
    mapped(photo, |c, value| {
        let light =
            gains[c] * if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
    })
}

/// Turned clockwise and cropped, so that no blank corner gives the angle away.
pub fn turned(photo: &RgbImage, degrees: f32) -> RgbImage {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let [width, height] = [photo.width(), photo.height()].map(|side| side as f32);
    let kept = 0.99 / (cos + sin.abs() * (width / height).max(height / width));
    RgbImage::from_fn((width * kept) as u32, (height * kept) as u32, |x, y| {
        let across = x as f32 - width * kept / 2.0;
        let down = y as f32 - height * kept / 2.0;
        let from = [across * cos + down * sin + width / 2.0, down * cos - across * sin + height / 2.0];
        image::imageops::interpolate_bilinear(photo, from[0], from[1]).unwrap_or(Rgb([0; 3]))
    })
}
