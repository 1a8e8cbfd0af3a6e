//! The real models, on drawn pictures whose right answer is known.

use std::fs;

use image::{GenericImageView, Rgb, RgbImage};

use super::{Mock, has_models};
use crate::harness::{TestEnv, codes, scene};

/// How much of the pixel the ball of [`ball`] covers.
fn in_ball(x: u32, y: u32) -> f32 {
    (180.5 - (x as f32 - 420.0).hypot(y as f32 - 300.0)).clamp(0.0, 1.0)
}

/// A shaded red ball on a green ground.
fn ball() -> RgbImage {
    RgbImage::from_fn(800, 600, |x, y| {
        let (red, green) = ([240.0 - y as f32 / 6.0, 30.0, 30.0], [90.0, 170.0 + (x % 7) as f32, 110.0]);
        Rgb(std::array::from_fn(|c| (green[c] + (red[c] - green[c]) * in_ball(x, y)) as u8))
    })
}

/// A drawn head, 120 wide and 160 high, centred on 160,130.
pub fn portrait() -> RgbImage {
    // Centre, radii and colour, each painted over the ones before.
    const BLOTS: [([f32; 4], [f32; 3]); 14] = [
        ([0.0, 170.0, 120.0, 70.0], [40.0, 60.0, 110.0]),
        ([0.0, 80.0, 28.0, 40.0], [180.0, 130.0, 105.0]),
        ([0.0, -25.0, 68.0, 72.0], [50.0, 35.0, 25.0]),
        ([0.0, 5.0, 58.0, 75.0], [220.0, 170.0, 140.0]),
        ([-24.0, -24.0, 16.0, 3.5], [70.0, 50.0, 40.0]),
        ([24.0, -24.0, 16.0, 3.5], [70.0, 50.0, 40.0]),
        ([-24.0, -10.0, 13.0, 6.0], [225.0, 220.0, 215.0]),
        ([24.0, -10.0, 13.0, 6.0], [225.0, 220.0, 215.0]),
        ([-24.0, -10.0, 6.0, 6.0], [35.0, 25.0, 20.0]),
        ([24.0, -10.0, 6.0, 6.0], [35.0, 25.0, 20.0]),
        ([0.0, 22.0, 13.0, 5.0], [150.0, 100.0, 85.0]),
        ([0.0, 8.0, 6.0, 14.0], [232.0, 185.0, 155.0]),
        ([0.0, 45.0, 22.0, 7.0], [175.0, 90.0, 90.0]),
        ([0.0, 45.0, 21.0, 1.5], [90.0, 40.0, 40.0]),
    ];
    RgbImage::from_fn(320, 300, |x, y| {
        let paint = |under: [f32; 3], ([left, top, across, down], colour): ([f32; 4], [f32; 3])| {
            let radius = ((x as f32 - 160.0 - left) / across).hypot((y as f32 - 130.0 - top) / down);
            let share = ((1.0 - radius) * across.min(down) / 2.0 + 0.5).clamp(0.0, 1.0);
            std::array::from_fn(|c| under[c] + (colour[c] - under[c]) * share)
        };
        Rgb(BLOTS.into_iter().fold([170.0, 185.0, 195.0], paint).map(|level| level as u8))
    })
}

#[test]
fn the_plain_prompt_cuts_out_offline_with_a_true_edge_and_no_fringe() {
    if !has_models() {
        return;
    }
    let mut env = TestEnv::with(ball());
    let mock = Mock::obliging().serve(&mut env);
    assert!(codes(&env.ok("edit 'Remove the background.'"), "notes").contains(&"DONE_OFFLINE"));
    assert!(mock.orders().is_empty());
    let cut = env.current().into_rgba8();
    let wrong = cut
        .enumerate_pixels()
        .filter(|(x, y, pixel)| (f32::from(pixel[3]) / 255.0 - in_ball(*x, *y)).abs() > 0.25);
    assert!(wrong.count() < 100, "the outline is about 1,100 pixels long");
    let soft: Vec<_> = cut.pixels().filter(|pixel| (32..224).contains(&pixel[3])).collect();
    assert!(soft.len() > 200 && soft.iter().all(|pixel| pixel[1] < 60), "the edge is hard, or green");
    assert_eq!((cut[(5, 5)].0, &cut[(420, 300)].0[..3]), ([0; 4], &ball()[(420, 300)].0[..]));
}

#[test]
fn a_prompt_that_asks_for_more_or_names_a_service_goes_to_it() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("edit 'remove the people in the background'");
    env.ok("edit 'remove background' --provider gemini");
    assert_eq!(mock.orders().len(), 2);
    env.fails("edit --remove-background --model unheard-of", 2);
}

#[test]
fn a_mask_is_computed_once_and_kept() {
    if !has_models() {
        return;
    }
    let mut env = TestEnv::with(ball());
    env.ok("edit --brightness -100 --in background");
    env.set("IMAGE_MODELS", "");
    let lit = |env: &TestEnv| [(5, 5), (420, 300)].map(|(x, y)| env.current().get_pixel(x, y)[0] > 0);
    fs::remove_file(env.session_file("current.png")).unwrap();
    env.ok("show");
    assert_eq!(lit(&env), [false, true]);
    env.ok("revise 1 --brightness -100 --in subject");
    assert_eq!(lit(&env), [true, false]);
}

#[test]
fn the_portrait_model_cuts_out_a_person() {
    if !has_models() {
        return;
    }
    let cut = TestEnv::new().apply(portrait(), "--remove-background --model modnet");
    assert_eq!([(10, 10), (160, 130)].map(|(x, y)| cut.get_pixel(x, y)[3]), [0, 255]);
}

#[test]
fn faces_are_found_large_and_small_and_none_is_an_error() {
    if !has_models() {
        return;
    }
    let mut crowd = RgbImage::from_pixel(2000, 500, Rgb([170, 185, 195]));
    image::imageops::replace(&mut crowd, &portrait(), 440, 100);
    image::imageops::replace(&mut crowd, &image::imageops::thumbnail(&portrait(), 64, 60), 1700, 50);
    let env = TestEnv::with(crowd.clone());
    assert_eq!(env.ok("edit --brightness -100 --in faces")["region"]["part_count"], 2);
    let hidden = [(600, 230), (1732, 76), (1200, 250)].map(|(x, y)| env.current().get_pixel(x, y)[0] == 0);
    assert_eq!(hidden, [true, true, false]);
    env.put("field.png", scene(200, 150));
    assert_eq!(env.fails("apply field.png --blur 9 --in faces -o out.png", 1)["code"], "EMPTY_REGION");
}

#[test]
fn a_small_face_does_not_harden_the_oval_around_a_large_one() {
    if !has_models() {
        return;
    }
    let mut pair = RgbImage::from_pixel(900, 500, Rgb([170, 185, 195]));
    image::imageops::replace(&mut pair, &portrait(), 200, 100);
    image::imageops::replace(&mut pair, &image::imageops::thumbnail(&portrait(), 64, 60), 800, 50);
    let env = TestEnv::with(pair.clone());
    env.ok("edit --exposure -2 --in faces");
    let result = env.current().to_rgb8();
    let kept = |x: u32| f32::from(result[(x, 230)][0]) / f32::from(pair[(x, 230)][0]);
    let fading = (100..360).filter(|&x| (0.6..0.95).contains(&kept(x))).count();
    assert!(fading > 25 && kept(360) < 0.55, "{fading} {}", kept(360));
    assert!(f32::from(result[(832, 76)][0]) < 0.6 * f32::from(pair[(832, 76)][0]));

    fs::remove_file(env.session_file("current.png")).unwrap();
    env.ok("show");
    assert!(env.current().to_rgb8() == result);
}

#[test]
fn an_animation_refuses_a_step_that_a_model_worked_out_on_its_first_frame() {
    if !has_models() || !crate::harness::installed("convert") {
        return;
    }
    let env = TestEnv::new();
    env.put("ball.png", ball());
    env.shell_ok("convert ball.png -resize 25% \\( +clone -flop \\) photo.gif && image open photo.gif");
    env.ok("edit --brightness -50 --in background");
    assert_eq!(env.fails("save -o out.gif", 1)["code"], "NOT_REPLAYABLE");
    assert!(!env.path("out.gif").exists());
    env.ok("save -o first.png");
}
