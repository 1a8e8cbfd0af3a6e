//! `--recolor`.

use image::{Rgb, RgbImage};

use super::{BLUE, RED, assert_same_outside, boxes, layouts};
use crate::harness::{TestEnv, distance};

/// Upright folds, with a blotch of another hue in the top half.
fn cloth(colour: [f32; 3]) -> RgbImage {
    RgbImage::from_fn(48, 16, |x, y| {
        let shade = 0.88 + 0.12 * (x as f32 * std::f32::consts::PI / 8.0).cos();
        let blotch = if y < 8 { [0.97, 1.01, 1.02] } else { [1.0; 3] };
        Rgb(std::array::from_fn(|channel| (colour[channel] * shade * blotch[channel]) as u8))
    })
}

#[test]
fn cloth_takes_the_colour_and_keeps_its_folds() {
    let env = TestEnv::new();
    for (from, to) in [([235.0, 140.0, 180.0], BLUE), ([245.0; 3], RED), ([70.0; 3], RED)] {
        let [red, green, blue] = to;
        let got = env.apply(cloth(from), &format!("--recolor {red:02x}{green:02x}{blue:02x}"));
        let colours = got.to_rgb8();
        assert!((0..3).all(|c| colours[(4, 12)][c].abs_diff(to[c]) <= 6), "{:?}", colours[(4, 12)]);
        assert!((0..3).all(|c| colours[(8, 3)][c].abs_diff(colours[(8, 12)][c]) <= 3), "a blotch survived");
        let fold = |picture: &image::GrayImage| f32::from(picture[(0, 12)][0] - picture[(8, 12)][0]);
        let kept = fold(&got.to_luma8()) / fold(&image::imageops::grayscale(&cloth(from)));
        assert!((0.5..1.5).contains(&kept), "{from:?} kept {kept} of its folds");
    }
}

#[test]
fn a_flat_shape_gets_exactly_the_colour() {
    let env = TestEnv::new();
    for picture in layouts(boxes(&[([5, 6, 20, 10], RED)])) {
        for colour in [BLUE, [0, 0, 255], [0; 3], [255, 255, 0]] {
            let [red, green, blue] = colour;
            let got = env
                .apply(picture.clone(), &format!("--recolor {red:02x}{green:02x}{blue:02x} --in 20x10+5+6"));
            assert_same_outside(&picture, &got, [5, 6, 20, 10]);
            assert_eq!(distance(&got, &boxes(&[([5, 6, 20, 10], colour)]).into()), 0);
        }
    }
}
