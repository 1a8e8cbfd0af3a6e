//! `--smooth-skin`, `--red-eye` and `--denoise --detail`.

use image::{Rgb, RgbImage};

use super::spread;
use crate::ai::has_models;
use crate::harness::{TestEnv, codes, distance, scene};

const SKIN: [f32; 3] = [205.0, 155.0, 130.0];

#[test]
fn smooth_skin_takes_out_blotches_and_keeps_pores_and_brows() {
    let face = RgbImage::from_fn(300, 300, |x, y| {
        let blotch = 7.0 * (x as f32 / 2.5).sin() * (y as f32 / 2.5).sin();
        let pore = if (x + y) % 2 == 0 { 3.0 } else { -3.0 };
        let is_brow = (60..72).contains(&y) && (60..240).contains(&x);
        Rgb(if is_brow {
            [50 + (x % 3) as u8 * 12, 35, 30]
        } else {
            SKIN.map(|level| (level + blotch + pore) as u8)
        })
    });
    let result = TestEnv::new().apply(face.clone(), "--smooth-skin 100 --in 300x300+0+0").to_rgb8();
    let blotches =
        |picture: &RgbImage| spread(&image::imageops::thumbnail(picture, 150, 150), [50, 80, 50, 50])[1];
    let pores = |picture: &RgbImage| {
        (100..200).map(|x| u32::from(picture[(x, 200)][1].abs_diff(picture[(x + 1, 200)][1]))).sum::<u32>()
    };
    assert!(blotches(&result) < 0.4 * blotches(&face), "{} of {}", blotches(&result), blotches(&face));
    assert!(pores(&result) * 10 > pores(&face) * 9);
    assert!((70..230).all(|x| result[(x, 66)][0].abs_diff(face[(x, 66)][0]) <= 1));
}

/// Skin with a lit pupil and its glint, a brown eye, and red lips.
fn flash_photo() -> RgbImage {
    RgbImage::from_fn(120, 90, |x, y| {
        let within = |centre: f32, radius: f32| (x as f32 - centre).hypot(y as f32 - 30.0) < radius;
        Rgb(match () {
            () if within(35.0, 1.5) => [250; 3],
            () if within(35.0, 6.0) => [200, 45, 50],
            () if within(85.0, 6.0) => [95, 55, 35],
            () if (35..85).contains(&x) && (65..75).contains(&y) => [190, 50, 70],
            () => SKIN.map(|level| level as u8),
        })
    })
}

#[test]
fn red_eye_darkens_the_pupil_and_nothing_else() {
    let env = TestEnv::with(flash_photo());
    assert_eq!(codes(&env.ok("edit --red-eye --in 120x90+0+0"), "notes"), ["PUPILS_FOUND"]);
    let result = env.current().to_rgb8();
    for (x, y, &before) in flash_photo().enumerate_pixels() {
        let is_right =
            if before.0 == [200, 45, 50] { result[(x, y)][0] < 60 } else { result[(x, y)] == before };
        assert!(is_right, "{x},{y} is {:?}", result[(x, y)]);
    }
    assert!(codes(&env.ok("edit --red-eye --in 120x90+0+0"), "notes").contains(&"NOTHING_TO_CORRECT"));
}

#[test]
fn with_no_face_nothing_changes_and_the_answer_says_so() {
    if has_models() {
        let env = TestEnv::with(scene(64, 48));
        assert!(codes(&env.ok("edit --smooth-skin"), "warnings").contains(&"NO_FACES"));
        assert_eq!(distance(&env.current(), &scene(64, 48).into()), 0);
    }
}

#[test]
fn denoise_with_detail_keeps_fine_texture_and_cleans_the_noisier_darks() {
    let mut random = fastrand::Rng::with_seed(1);
    let noisy = RgbImage::from_fn(192, 96, |x, _| {
        let [level, noise] = if x < 128 { [170.0, 12.0] } else { [50.0, 36.0] };
        Rgb([(level + noise * (random.f32() + random.f32() - 1.0)) as u8; 3])
    });
    let [plain, detailed] = ["", "--detail 40"]
        .map(|setting| TestEnv::new().apply(noisy.clone(), &format!("--denoise 50 {setting}")).to_rgb8());
    let [skin, hair] = [[8, 8, 110, 80], [140, 8, 44, 80]]
        .map(|area| [&noisy, &plain, &detailed].map(|picture| spread(picture, area)[1]));
    assert!(skin[2] > 1.4 * skin[1] && skin[2] < 0.6 * skin[0], "{skin:?}");
    assert!(hair[2] < 0.8 * hair[1], "{hair:?}");
}
