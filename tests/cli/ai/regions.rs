//! The forms of `--in` that need no model, and `--feather`.

use image::{GrayImage, Luma, Rgb, RgbImage};

use crate::harness::{TestEnv, logo, scene};

/// The weights of a region on a white picture of 100x60, read by turning it black.
fn weights(env: &TestEnv, region: &str) -> GrayImage {
    let white = RgbImage::from_pixel(100, 60, Rgb([255; 3]));
    super::mock::negative(env.apply(white, &format!("--brightness -100 --in {region}"))).into_luma8()
}

fn row(weights: &GrayImage, y: u32) -> Vec<u8> {
    (0..weights.width()).map(|x| weights[(x, y)][0]).collect()
}

#[test]
fn a_box_is_exact_in_pixels_or_percent_and_clipped_to_the_picture() {
    let env = TestEnv::new();
    let exact = GrayImage::from_fn(100, 60, |x, y| Luma([255 * u8::from(x >= 50 && (15..45).contains(&y))]));
    for region in ["50x30+50+15", "50%x50%+50%+25%", "900x30+50+15", "not:not:50x30+50+15"] {
        assert_eq!(weights(&env, region), exact, "{region}");
    }
    assert!(weights(&env, "not:50x30+50+15").iter().zip(exact.iter()).all(|(a, b)| *a == !b));
}

#[test]
fn an_ellipse_has_its_true_area_and_a_smooth_outline() {
    let ellipse = weights(&TestEnv::new(), "ellipse:80x40+10+10");
    let area = ellipse.iter().map(|&weight| f64::from(weight) / 255.0).sum::<f64>();
    assert!((area - std::f64::consts::PI * 40.0 * 20.0).abs() < 5.0, "{area}");
    assert_eq!([(50, 30), (12, 12), (9, 30)].map(|place| ellipse[place][0]), [255, 0, 0]);
    assert!(ellipse.iter().filter(|weight| (20..235).contains(*weight)).count() > 100);
}

#[test]
fn a_gradient_falls_from_its_side() {
    let env = TestEnv::new();
    let left = row(&weights(&env, "gradient:left"), 0);
    assert!((left[0], left[99]) == (255, 0) && left[50].abs_diff(127) < 4 && left.iter().rev().is_sorted());
    assert!(row(&weights(&env, "gradient:right"), 0).iter().eq(left.iter().rev()));
    let bottom = weights(&env, "gradient:bottom,50%");
    assert_eq!([59, 30, 0].map(|y| bottom[(0, y)][0]), [255, 0, 0]);
}

#[test]
fn tones_and_colours_select_by_what_each_pixel_shows() {
    let colours = [[25; 3], [128; 3], [235; 3], [200, 40, 40], [215, 55, 40], [40, 40, 200]];
    let strip = RgbImage::from_fn(6, 1, |x, _| Rgb(colours[x as usize]));
    let blackened = |region: &str| {
        let after =
            TestEnv::new().apply(strip.clone(), &format!("--brightness -100 --in '{region}'")).into_rgb8();
        (0..6).filter(|&x| after[(x, 0)].0 == [0; 3]).collect::<Vec<_>>()
    };
    assert_eq!(["shadows", "midtones", "highlights"].map(blackened), [[0], [1], [2]]);
    assert_eq!(["color:c82828", "colour:rgb(200,40,40),10%"].map(blackened), [[3, 4], [3, 4]]);
    assert_eq!(blackened("color:#c82828,0"), [3]);
}

#[test]
fn a_mask_file_is_read_by_its_grey_or_its_alpha_and_kept_with_the_step() {
    let env = TestEnv::with(scene(64, 64));
    let ramp = GrayImage::from_fn(100, 60, |x, _| Luma([x as u8 * 2]));
    env.put("ramp.png", ramp.clone());
    assert_eq!(weights(&env, "mask:ramp.png"), ramp);
    assert!(env.fails("edit --blur 2 --in mask:ramp.png", 2)["message"].to_string().contains("100x60"));
    env.put("disc.png", logo(32));
    env.ok("edit --blur 1");
    env.ok("edit --brightness -100 --in mask:disc.png");
    std::fs::remove_file(env.path("disc.png")).unwrap();
    env.ok("revise 1 --blur 2");
    assert_eq!(env.fails("revise 1 --resize 200%", 2)["code"], "CANNOT_REVISE");
    let picture = env.current().into_rgb8();
    assert!(picture[(32, 32)].0 == [0; 3] && picture[(2, 2)][2] > 200);
}

#[test]
fn a_feather_fades_inside_a_shape_but_not_at_the_border_and_never_swallows_it() {
    let env = TestEnv::new();
    let soft = row(&weights(&env, "60x60+40+0 --feather 20"), 0);
    assert!(
        soft.is_sorted()
            && soft[39] == 0
            && soft[40] < 10
            && (60..200).contains(&soft[46])
            && soft[60] == 255,
        "{soft:?}"
    );
    let outside = weights(&env, "not:20x20+40+20 --feather 10");
    assert!(row(&outside, 30)[40..60].iter().all(|&weight| weight == 0) && outside[(36, 30)][0] < 255);
    assert!(weights(&env, "ellipse:20x20+40+20 --feather 1000")[(50, 30)][0] > 240);
}

#[test]
fn a_wrong_or_empty_region_says_what_to_type() {
    let env = TestEnv::with(scene(64, 48));
    for (region, hint) in [
        ("10,20,30,40", "30x40+10+20"),
        ("backgrond", "--in background"),
        ("car", "find:car"),
        ("gradient:up", "gradient:top"),
        ("ellipse:big", "ellipse:60%"),
        ("color:red,200", "color:"),
        ("find:", "find:the"),
        ("10x10+64+0", "top left"),
        ("not:100%x100%", "help in"),
        ("color:magenta,1", "help in"),
    ] {
        let error = env.fails(&format!("edit --blur 2 --in {region}"), 2);
        assert!(error["hint"].as_str().unwrap().contains(hint), "{region}: {error:#}");
    }
}
