//! `--move`, `--copy`, `--outline` and `--keep`, and marks that aim at a region.

use image::{DynamicImage, Rgba, RgbaImage};

use super::{Area, BLUE, RED, boxes, contains, layouts};
use crate::harness::{TestEnv, codes, distance, logo};

/// An L, whose box is 12x12+10+10.
const UPRIGHT: Area = [10, 10, 4, 12];
const FOOT: Area = [10, 18, 12, 4];
const OTHER: Area = [40, 8, 10, 30];

fn art(red: &[Area]) -> image::RgbImage {
    boxes(&[(OTHER, BLUE)].into_iter().chain(red.iter().map(|&area| (area, RED))).collect::<Vec<_>>())
}

#[test]
fn a_hard_shape_is_placed_exactly() {
    let env = TestEnv::new();
    let cases: [(&str, &[Area]); 10] = [
        ("--move 5,-3", &[[15, 7, 4, 12], [15, 15, 12, 4]]),
        ("--copy 0,20", &[UPRIGHT, FOOT, [10, 30, 4, 12], [10, 38, 12, 4]]),
        ("--move 0,0 --rotate 90", &[UPRIGHT, [10, 10, 12, 4]]),
        ("--move 0,0 --mirror", &[[18, 10, 4, 12], FOOT]),
        ("--move 0,0 --flip h", &[[18, 10, 4, 12], FOOT]),
        ("--move 0,0 --flip v --about 0,24", &[[10, 26, 4, 12], [10, 26, 12, 4]]),
        ("--move 0,0 --scale 2 --about top-left", &[[10, 10, 8, 24], [10, 26, 24, 8]]),
        ("--move 0,0 --scale 50%", &[[13, 13, 2, 6], [13, 17, 6, 2]]),
        ("--move 24,0", &[[34, 10, 4, 12], [34, 18, 12, 4]]),
        ("--move 24,0 --under shapes", &[[34, 10, 4, 12], [34, 18, 6, 4]]),
    ];
    for (operation, wanted) in cases {
        let got = env.apply(art(&[UPRIGHT, FOOT]), &format!("{operation} --in wand:11,11 --hard"));
        assert_eq!(distance(&got, &art(wanted).into()), 0, "{operation}");
    }
    for picture in layouts(art(&[UPRIGHT, FOOT])) {
        let got = env.apply(picture, "--move 3,20 --rotate 30 --shear 10 --in wand:11,11 --hard").to_rgb8();
        let red = got.pixels().filter(|pixel| pixel.0 == RED).count();
        assert!(red.abs_diff(80) < 6 && got.pixels().all(|pixel| [RED, BLUE, [255; 3]].contains(&pixel.0)));
    }
}

#[test]
fn the_hole_takes_a_fill_and_earlier_operations_travel_with_the_shape() {
    let env = TestEnv::new();
    let got =
        env.apply(art(&[FOOT]), "--paint 143cc8 --move 0,20 --fill transparent --in 12x4+10+18").to_rgba8();
    assert_eq!([(12, 20), (12, 40), (30, 30)].map(|at| got[at].0), [[0; 4], [20, 60, 200, 255], [255; 4]]);
}

#[test]
fn a_move_off_the_picture_is_refused_or_named() {
    let env = TestEnv::with(art(&[FOOT]));
    for edit in [
        "--move 5,5",
        "--move 500,0 --in 9x9+0+0",
        "--copy 1,1 --scale 0 --in 9x9+0+0",
        "--copy 1 --in 9x9+0+0",
    ] {
        env.fails(&format!("edit {edit}"), 2);
    }
    assert!(codes(&env.ok("edit --move -15,0 --in wand:11,19"), "warnings").contains(&"OUTSIDE_PICTURE"));
}

#[test]
fn an_outline_has_its_width_on_the_side_asked_for() {
    let env = TestEnv::new();
    let inside = env.apply(art(&[]), "--outline 2 --side inside --color dc1e28 --in wand:45,20 --hard");
    assert_eq!(distance(&inside, &boxes(&[(OTHER, RED), ([42, 10, 6, 26], BLUE)]).into()), 0);
    let outside = env.apply(art(&[]), "--outline 1 --color dc1e28 --in wand:45,20 --hard");
    assert_eq!(
        distance(&outside, &boxes(&[([39, 8, 12, 30], RED), ([40, 7, 10, 32], RED), (OTHER, BLUE)]).into()),
        0
    );
    let sticker = env.apply(logo(40), "--outline 3 --color white").to_rgba8();
    let within = |x: u32, y: u32| (x as f32 - 19.5).hypot(y as f32 - 19.5) < 17.0;
    assert!(sticker.enumerate_pixels().all(|(x, y, pixel)| !within(x, y) || pixel[3] == 255));
    assert_eq!([(20, 2), (0, 0)].map(|at| sticker[at][3]), [255, 0]);
}

#[test]
fn a_cut_out_loses_its_stray_part_and_keeps_its_soft_edge() {
    let env = TestEnv::new();
    let clean = logo(40);
    let stray =
        RgbaImage::from_fn(40, 40, |x, y| if x < 3 && y < 3 { Rgba([9, 9, 9, 255]) } else { clean[(x, y)] });
    let alphas =
        |picture: DynamicImage| picture.to_rgba8().pixels().map(|pixel| pixel[3]).collect::<Vec<_>>();
    assert_eq!(alphas(env.apply(stray, "--keep --in opaque --pick largest")), alphas(clean.clone().into()));
    let choked = env.apply(clean, "--keep --in opaque --shrink 2").to_rgba8();
    assert_eq!([(20, 5), (20, 8)].map(|at| choked[at][3]), [0, 255]);
    let named = env.apply(art(&[FOOT]), "--keep --in wand:45,20 --hard").to_rgba8();
    assert!(named.enumerate_pixels().all(|(x, y, pixel)| (pixel[3] == 255) == contains(OTHER, x, y)));
}

#[test]
fn boxes_arrows_and_crops_aim_at_regions() {
    let env = TestEnv::with(art(&[FOOT]));
    let same = |aimed: &str, placed: &str| {
        assert_eq!(distance(&env.apply(art(&[FOOT]), aimed), &env.apply(art(&[FOOT]), placed)), 0, "{aimed}");
    };
    same("--crop wand:45,20 --margin 2", "--crop 14x34+38+6");
    same("--box shapes --margin 3", "--box 16x36+37+5 --box 18x10+7+15");
    same("--box --margin 3 --in shapes --pick largest", "--box 16x36+37+5");
    same("--arrow wand:11,19 --from 16,46", "--arrow 16,46,16,25");
    // A replay draws outside the region too.
    env.ok("edit --arrow --color black --in shapes --pick smallest");
    let drawn = env.current();
    assert!(drawn.to_rgb8().pixels().any(|pixel| pixel.0 == [0; 3]));
    env.ok("clean");
    env.ok("show");
    assert_eq!(distance(&env.current(), &drawn), 0);
    for edit in ["--box", "--crop color:lime,1", "--arrow wand:900,900", "--crop 9x9 --margin 2"] {
        env.fails(&format!("edit {edit}"), 2);
    }
}

#[test]
fn a_transparent_box_draws_no_line_and_points_to_erase() {
    let env = TestEnv::with(art(&[]));
    let answer = env.ok("edit --box 20x20+5+5 --fill transparent");
    assert_eq!(distance(&env.current(), &art(&[]).into()), 0);
    let warning =
        answer["warnings"].as_array().unwrap().iter().find(|warning| warning["code"] == "NOTHING_DRAWN");
    env.shell_ok(warning.unwrap()["fix"].as_str().unwrap());
    assert_eq!(env.current().to_rgba8()[(9, 9)][3], 0);
}

#[test]
fn a_smooth_shape_takes_its_anti_aliasing_along() {
    let disc = |centre: f32| {
        image::RgbImage::from_fn(64, 40, |x, y| {
            let cover = (10.5 - (x as f32 - centre).hypot(y as f32 - 20.0)).clamp(0.0, 1.0);
            image::Rgb(RED.map(|level| (255.0 + (f32::from(level) - 255.0) * cover).round() as u8))
        })
    };
    let got = TestEnv::new().apply(disc(16.0), "--move 30,0 --in wand:16,20,1");
    assert!(distance(&got, &disc(46.0).into()) <= 12);
}
