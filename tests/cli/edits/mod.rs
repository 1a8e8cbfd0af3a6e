//! The operations that change one thing in a picture, and resampling without new colours.

mod color_key;
mod paint;
mod recolor;
mod remove;
mod resampling;
mod shapes;

use image::{DynamicImage, Rgb, RgbImage};

const WHITE: [u8; 3] = [255; 3];
const RED: [u8; 3] = [220, 30, 40];
const BLUE: [u8; 3] = [20, 60, 200];

/// Left, top, width and height.
type Area = [u32; 4];

fn contains([left, top, width, height]: Area, x: u32, y: u32) -> bool {
    (left..left + width).contains(&x) && (top..top + height).contains(&y)
}

/// A 64x48 white picture with these boxes on it, the last on top.
fn boxes(boxes: &[(Area, [u8; 3])]) -> RgbImage {
    RgbImage::from_fn(64, 48, |x, y| {
        Rgb(boxes.iter().rfind(|(area, _)| contains(*area, x, y)).map_or(WHITE, |&(_, colour)| colour))
    })
}

/// `picture` at 8 and 16 bits, with and without alpha.
fn layouts(picture: RgbImage) -> [DynamicImage; 4] {
    let picture = DynamicImage::from(picture);
    [picture.to_rgba8().into(), picture.to_rgb16().into(), picture.to_rgba16().into(), picture]
}

#[track_caller]
fn assert_same_outside(before: &DynamicImage, after: &DynamicImage, area: Area) {
    let after = after.to_rgba16();
    for (x, y, pixel) in before.to_rgba16().enumerate_pixels().filter(|&(x, y, _)| !contains(area, x, y)) {
        assert_eq!(after[(x, y)], *pixel, "at {x},{y}");
    }
}
