//! Flat art with known shapes, and the pixels that regions take of it.

use image::{GrayImage, Luma, Rgb, RgbImage};

use crate::harness::TestEnv;

pub const WIDTH: u32 = 60;
pub const HEIGHT: u32 = 40;

pub fn within(x: u32, y: u32, [width, height, left, top]: [u32; 4]) -> bool {
    (left..left + width).contains(&x) && (top..top + height).contains(&y)
}

/// In the order of their numbers.
pub const RED: [u32; 4] = [10, 8, 30, 2];
pub const BLUE: [u32; 4] = [12, 12, 4, 5];
/// It touches the first blue one.
pub const GREEN: [u32; 4] = [6, 6, 16, 5];
/// A blue frame, two pixels thick, around [`HOLE`].
pub const FRAME: [u32; 4] = [20, 16, 35, 20];
pub const HOLE: [u32; 4] = [16, 12, 37, 22];

pub fn diagram() -> RgbImage {
    RgbImage::from_fn(WIDTH, HEIGHT, |x, y| match () {
        () if within(x, y, RED) => Rgb([220, 30, 30]),
        () if within(x, y, GREEN) => Rgb([30, 160, 60]),
        () if within(x, y, BLUE) || (within(x, y, FRAME) && !within(x, y, HOLE)) => Rgb([20, 60, 200]),
        () => Rgb([250; 3]),
    })
}

/// The weights of a region that does not depend on the picture.
#[track_caller]
pub fn weights(region: &str) -> GrayImage {
    TestEnv::new().apply(RgbImage::new(WIDTH, HEIGHT), &format!("--invert --in {region}")).to_luma8()
}

/// Asserts that an edit in `region` of the diagram wholly changes the pixels that `is_in` names, and no others.
#[track_caller]
pub fn assert_takes(region: &str, is_in: impl Fn(u32, u32) -> bool) {
    let before = diagram();
    let after = TestEnv::new().apply(before.clone(), &format!("--invert --in {region}")).to_rgb8();
    for (x, y, &Rgb(old)) in before.enumerate_pixels() {
        assert_eq!(
            after[(x, y)].0,
            if is_in(x, y) { old.map(|level| !level) } else { old },
            "{region} at {x},{y}"
        );
    }
}

pub fn area(weights: &GrayImage) -> f64 {
    weights.pixels().map(|&Luma([weight])| f64::from(weight) / 255.0).sum()
}

#[test]
fn the_wand_takes_one_connected_colour() {
    assert_takes("wand:5,6", |x, y| within(x, y, BLUE));
    assert_takes("wand:5,6,50", |x, y| within(x, y, BLUE) || within(x, y, GREEN));
    assert_takes("wand:40,25,0", |x, y| within(x, y, HOLE));
}

#[test]
fn inside_takes_what_a_region_encloses() {
    assert_takes("inside:wand:35,20", |x, y| within(x, y, HOLE));
    assert_takes("inside:color:143cc8,0", |x, y| within(x, y, HOLE));
    assert_takes("not:inside:shapes", |x, y| !within(x, y, HOLE));
}

#[test]
fn shapes_that_touch_are_separate_parts_numbered_by_top_then_left() {
    assert_takes("shapes --pick 1", |x, y| within(x, y, RED));
    assert_takes("shapes --pick 3,2", |x, y| within(x, y, BLUE) || within(x, y, GREEN));
    assert_takes("shapes --skip 1,2,4", |x, y| within(x, y, GREEN));
    assert_takes("shapes --pick largest", |x, y| within(x, y, BLUE));
    assert_takes("shapes --pick smallest", |x, y| within(x, y, GREEN));
    assert_takes("30x40+0+0 --and shapes --pick 2", |x, y| within(x, y, GREEN));
    // Without things to count, areas that touch are one part.
    assert_takes("not:color:fafafa,0 --pick 2", |x, y| within(x, y, BLUE) || within(x, y, GREEN));
}

#[test]
fn shapes_keep_their_numbers_when_they_grow_into_each_other() {
    assert_takes("shapes --grow 1 --pick 3 --and 30x6+0+5 --hard", |x, y| within(x, y, [8, 6, 15, 5]));
}
