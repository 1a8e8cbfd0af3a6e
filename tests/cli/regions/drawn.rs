//! Polygons and strokes.

use std::f64::consts::PI;

use super::art::{area, assert_takes, weights, within};

fn centre(x: u32, y: u32) -> [f64; 2] {
    [f64::from(x) + 0.5, f64::from(y) + 0.5]
}

#[test]
fn a_polygon_on_the_corners_of_a_box_is_that_box() {
    assert_takes("'polygon:10,5 30,5 30,20 10,20'", |x, y| within(x, y, [20, 15, 10, 5]));
    assert_takes("polygon:-9,-9 50%,-9 50%,100% -9,100%", |x, _| x < 30);
}

#[test]
fn a_hard_polygon_takes_the_pixels_whose_centres_are_inside() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..6 {
        let corners: [[f64; 2]; 3] =
            std::array::from_fn(|_| [random.f64() * 70.0 - 5.0, random.f64() * 40.0]);
        let typed = corners.map(|[x, y]| format!("{x},{y}")).join(" ");
        assert_takes(&format!("'polygon:{typed}' --or 1x1+0+0 --hard"), |x, y| {
            let point = centre(x, y);
            let sides = [0, 1, 2].map(|side| {
                let [from, to] = [corners[side], corners[(side + 1) % 3]];
                (to[0] - from[0]) * (point[1] - from[1]) > (to[1] - from[1]) * (point[0] - from[0])
            });
            sides == [true; 3] || sides == [false; 3] || (x, y) == (0, 0)
        });
    }
}

#[test]
fn a_hard_stroke_takes_the_pixels_within_half_its_width() {
    assert_takes("'brush:7.3 8,30 40,9 55,9' --hard", |x, y| {
        let [x, y] = centre(x, y);
        [[8.0, 30.0, 32.0, -21.0], [40.0, 9.0, 15.0, 0.0]].into_iter().any(
            |[left, top, across, down]: [f64; 4]| {
                let along = (((x - left) * across + (y - top) * down) / (across * across + down * down))
                    .clamp(0.0, 1.0);
                (x - left - along * across).hypot(y - top - along * down) < 3.65
            },
        )
    });
    assert_takes("'brush:1 5,9 20,9' --hard", |x, y| y == 9 && (5..20).contains(&x));
}

#[test]
fn soft_outlines_cover_their_true_area() {
    for (region, expected) in [
        ("'polygon:3,3 50,8 20,35'", 709.5),
        ("'brush:20 30,20'", PI * 100.0),
        ("'brush:10 10,10 40,26'", PI * 25.0 + 340.0),
    ] {
        let weights = weights(region);
        assert!((area(&weights) - expected).abs() < 1.0, "{region} covers {}", area(&weights));
        assert!(weights.iter().any(|weight| (1..255).contains(weight)), "{region} is anti-aliased");
    }
}

#[test]
fn a_negative_offset_may_follow_a_plus() {
    assert_takes("20x10+-5+-2", |x, y| within(x, y, [15, 8, 0, 0]));
}
