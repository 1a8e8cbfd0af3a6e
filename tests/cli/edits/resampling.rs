//! `--filter nearest` and `--shear`.

use std::collections::HashSet;

use image::DynamicImage;

use super::{BLUE, RED, boxes, layouts};
use crate::harness::{TestEnv, scene};

fn colours(picture: &DynamicImage) -> HashSet<[u16; 4]> {
    picture.to_rgba16().pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn nearest_makes_no_new_colour_in_any_operation() {
    let env = TestEnv::new();
    let art = DynamicImage::from(boxes(&[([5, 6, 20, 11], RED), ([30, 20, 9, 17], BLUE)]));
    env.put("art.png", art.clone());
    for operation in [
        "--resize 137%",
        "--fit 41x41",
        "--cover 50x50",
        "--cover 50x50 --at content",
        "--stretch 100x30",
        "--rotate 17 --color white",
        "--straighten 5",
        "--shear 20,5 --color white",
        "--perspective '2,2 60,5 58,44 4,40' --size 40x30",
        "--overlay art.png --size 70% --angle 20",
    ] {
        assert_eq!(
            colours(&env.apply(art.clone(), &format!("{operation} --filter nearest"))),
            colours(&art),
            "{operation}"
        );
        assert_ne!(colours(&env.apply(art.clone(), operation)), colours(&art), "{operation}");
    }
    env.fails("apply art.png --resize 9 --filter blurry -o other.png", 2);
}

#[test]
fn nearest_repeats_each_pixel_exactly() {
    let env = TestEnv::new();
    for picture in layouts(scene(9, 7)) {
        let small = picture.to_rgba16();
        let large = env.apply(picture, "--resize 300% --filter nearest").to_rgba16();
        assert!(large.enumerate_pixels().all(|(x, y, pixel)| *pixel == small[(x / 3, y / 3)]));
    }
}

#[test]
fn a_shear_of_45_degrees_slides_each_row_by_one_pixel() {
    let source = scene(12, 8);
    let got = TestEnv::new().apply(source.clone(), "--shear 45,0 --filter nearest").to_rgba8();
    assert_eq!(got.dimensions(), (20, 8));
    assert!(source.enumerate_pixels().all(|(x, y, pixel)| got[(x + y, y)].0[..3] == pixel.0));
    assert_eq!(got[(0, 7)][3], 0);
}
