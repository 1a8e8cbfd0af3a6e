//! The flags that follow `--in`.

use image::{DynamicImage, RgbImage, Rgba, RgbaImage};

use super::art::{BLUE, HEIGHT, WIDTH, assert_takes, diagram, weights, within};
use crate::harness::TestEnv;

#[test]
fn regions_combine_from_left_to_right() {
    let is_left = |x| x < 30;
    let is_top = |y| y < 20;
    let is_middle = |x, y| within(x, y, [20, 20, 20, 10]);
    assert_takes("30x40+0+0 --and 60x20+0+0 --or 20x20", |x, y| (is_left(x) && is_top(y)) || is_middle(x, y));
    assert_takes("30x40+0+0 --or 20x20 --and 60x20+0+0", |x, y| (is_left(x) || is_middle(x, y)) && is_top(y));
    assert_takes("30x40+0+0 --minus 20x20 --minus not:60x20+0+0", |x, y| {
        is_left(x) && !is_middle(x, y) && is_top(y)
    });
}

#[test]
fn soft_edges_stay_soft() {
    let gradient = weights("gradient:top");
    for region in
        ["gradient:top --and 30x40+0+0", "gradient:top --minus 30x40+30+0", "gradient:top --or 30x40+30+0"]
    {
        let combined = weights(region);
        assert!((0..HEIGHT).all(|y| combined[(9, y)] == gradient[(9, y)]), "{region}");
    }
    assert_eq!(weights("ellipse:20x20+2+2 --or 5x5+50+30 --pick largest"), weights("ellipse:20x20+2+2"));
}

#[test]
fn growing_and_shrinking_go_by_true_distance() {
    let distance = |x: u32, y: u32| (f64::from(x) - 30.0).hypot(f64::from(y) - 20.0);
    assert_takes("1x1+30+20 --grow 13 --hard", |x, y| distance(x, y) <= 13.0);
    assert_takes("1x1+30+20 --grow 25% --hard", |x, y| distance(x, y) <= 10.0);
    // The picture's border is not an edge.
    assert_takes("not:1x1+30+20 --shrink 7.5 --hard", |x, y| distance(x, y) > 7.5);
    assert_takes("20x20 --shrink 3", |x, y| within(x, y, [14, 14, 23, 13]));
    assert!(weights("1x1+30+20 --grow 13").iter().any(|weight| (1..255).contains(weight)));
}

#[test]
fn growing_is_seamless_across_a_large_area() {
    let dots = [[5.0, 5.0], [200.0, 190.0], [395.0, 215.0_f64]];
    let region = "1x1+5+5 --or 1x1+200+190 --or 1x1+395+215 --grow 30 --hard";
    let grown = TestEnv::new().apply(RgbImage::new(400, 220), &format!("--invert --in {region}")).to_luma8();
    for (x, y, weight) in grown.enumerate_pixels() {
        let is_near = dots.iter().any(|[left, top]| (f64::from(x) - left).hypot(f64::from(y) - top) <= 30.0);
        assert_eq!(weight[0] == 255, is_near, "{x},{y}");
    }
}

#[test]
fn a_hard_ellipse_takes_pixels_by_their_centres() {
    assert_takes("ellipse:41x23+7+9 --hard", |x, y| {
        ((f64::from(x) - 27.0) / 20.5).hypot((f64::from(y) - 20.0) / 11.5) <= 1.0
    });
}

#[test]
fn every_layout_selects_the_same_pixels() {
    let env = TestEnv::new();
    let art = DynamicImage::from(diagram());
    for picture in [art.to_rgba8().into(), art.to_rgb16().into(), DynamicImage::from(art.to_rgba16())] {
        for region in ["wand:5,6", "shapes --pick 2"] {
            let after = env.apply(picture.clone(), &format!("--redact --in {region}")).to_rgb8();
            assert!(
                after.enumerate_pixels().all(|(x, y, pixel)| (pixel.0 == [0; 3]) == within(x, y, BLUE)),
                "{region}"
            );
        }
    }
}

#[test]
fn clear_pixels_are_one_colour_whatever_they_hide() {
    let sprite = RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        Rgba(if within(x, y, BLUE) { [0, 0, 0, 255] } else { [x as u8 * 4, 0, y as u8, 0] })
    });
    for region in ["shapes", "opaque", "not:wand:0,0"] {
        let after =
            TestEnv::new().apply(sprite.clone(), &format!("--redact --color red --in {region}")).to_rgba8();
        assert!(
            after.enumerate_pixels().all(|(x, y, pixel)| (pixel.0 == [255, 0, 0, 255]) == within(x, y, BLUE)),
            "{region}"
        );
    }
}

#[test]
fn a_hue_is_selected_in_light_and_shade_but_not_in_white_or_its_neighbours() {
    let stripes = [
        [40, 160, 70],
        [10, 40, 18],
        [150, 230, 170],
        [250, 255, 252],
        [90; 3],
        [160, 170, 40],
        [40, 70, 160],
    ];
    let env = TestEnv::with(image::RgbImage::from_fn(70, 10, |x, _| image::Rgb(stripes[x as usize / 10])));
    assert_eq!(env.ok("locate --in hue:seagreen")["parts"][0]["box"], "30x10+0+0");
    env.ok("edit --recolor red --in hue:seagreen,30");
    env.ok("recipe -o red.json");
    for file in [env.path("red.json"), env.session_file("session.json")] {
        let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        assert_eq!(stored["format"], 3);
    }
    for mistake in ["hue:gray", "hue:red,200", "hue:"] {
        env.fails(&format!("locate --in {mistake}"), 2);
    }
}
