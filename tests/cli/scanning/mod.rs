//! `--scan` and `--perspective auto`.

mod desk;

use image::{DynamicImage, GenericImageView, RgbImage};

use crate::harness::{TestEnv, codes, distance, scene};
use desk::{Desk, Shot};

const A4: f32 = 210.0 / 297.0;

fn at(picture: &DynamicImage, across: f32, down: f32) -> [u8; 4] {
    picture.get_pixel((picture.width() as f32 * across) as u32, (picture.height() as f32 * down) as u32).0
}

#[test]
fn a_page_on_any_desk_comes_out_white_in_its_true_proportions_with_its_colours() {
    for (desk, ratio, seed) in
        [(Desk::Wood, A4, 1), (Desk::Pale, 8.5 / 11.0, 2), (Desk::Cluttered, 0.5, 3), (Desk::White, A4, 5)]
    {
        let env = TestEnv::with(Shot::new(desk, ratio, 300, seed).photo());
        assert_eq!(codes(&env.ok("edit --scan"), "warnings"), [""; 0], "{desk:?}");
        let page = env.current();
        let got = page.width() as f32 / page.height() as f32;
        assert!((got / ratio - 1.0).abs() < 0.03, "{desk:?}: {got}");
        for (across, down) in [(0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99), (0.5, 0.76)] {
            assert!(
                at(&page, across, down).iter().all(|&level| level >= 245),
                "{desk:?} at {across}, {down}"
            );
        }
        let [stamp, signature] = [0.25, 0.7].map(|across| at(&page, across, 0.855).map(i32::from));
        assert!(stamp[0] > stamp[2] + 120 && signature[2] > signature[0] + 80, "{stamp:?} {signature:?}");
    }
}

#[test]
fn perspective_auto_only_flattens_and_a_session_stores_the_corners() {
    let shot = Shot::new(Desk::Cluttered, A4, 300, 4);
    let env = TestEnv::with(shot.photo());
    let answer = env.ok("edit --perspective auto --size 105x148");
    assert_eq!(env.current().dimensions(), (105, 148));
    assert!(at(&env.current(), 0.5, 0.95)[2] < 215, "the lamp's colour stays");
    let resolved = answer["notes"][0]["message"].as_str().unwrap().split('\'').nth(1).unwrap();
    for (found, truth) in resolved.split([' ', ',']).zip(shot.corners().as_flattened()) {
        assert!((found.parse::<f32>().unwrap() - truth).abs() <= 4.0, "{resolved} for {:?}", shot.corners());
    }
}

#[test]
fn a_page_that_runs_off_the_picture_is_flattened_with_a_warning() {
    let photo = RgbImage::from_fn(240, 300, |x, y| {
        let across = (x as f32 - 30.0 - y as f32 * 0.05) / 170.0;
        let is_page = (0.0..1.0).contains(&across) && y >= 70;
        let colour = if is_page { desk::print(across, (y - 70) as f32 / 260.0) } else { [0.3; 3] };
        colour.map(|level| (level * 230.0) as u8).into()
    });
    let env = TestEnv::with(photo);
    assert_eq!(codes(&env.ok("edit --scan"), "warnings"), ["PAGE_CUT_OFF"]);
    assert!(env.current().width().abs_diff(170) < 8);
}

#[test]
fn a_page_that_fills_the_picture_is_only_cleaned() {
    let flatbed = RgbImage::from_fn(210, 297, |x, y| {
        desk::print(x as f32 / 210.0, y as f32 / 297.0).map(|level| (level * 220.0) as u8).into()
    });
    let env = TestEnv::with(flatbed);
    assert!(codes(&env.ok("edit --scan"), "notes").contains(&"PAGE_FILLS_PICTURE"));
    assert_eq!((env.current().dimensions(), at(&env.current(), 0.5, 0.95)), ((210, 297), [255; 4]));
}

#[test]
fn with_no_page_it_says_so_and_changes_nothing() {
    let blank = RgbImage::from_pixel(90, 60, [200; 3].into());
    for (photo, operation) in
        [(scene(200, 150), "--scan"), (blank, "--scan"), (scene(9, 1), "--perspective auto")]
    {
        let env = TestEnv::with(photo.clone());
        let answer = env.ok(&format!("edit {operation}"));
        assert_eq!(
            (codes(&answer, "warnings"), answer["step"].as_u64()),
            (vec!["NO_PAGE_FOUND", "NO_CHANGE"], Some(0))
        );
        assert_eq!(distance(&env.current(), &photo.into()), 0);
    }
}

#[test]
fn a_page_that_lay_askew_on_a_scanner_is_levelled_at_its_own_size() {
    let env = TestEnv::new();
    let flatbed = RgbImage::from_fn(630, 891, |x, y| {
        desk::print(x as f32 / 630.0, y as f32 / 891.0).map(|level| (level * 220.0) as u8).into()
    });
    env.put("level.png", flatbed);
    env.ok("apply level.png --straighten 2 -o askew.png");
    env.ok("apply askew.png --scan -o scan.png");
    assert_eq!(env.get("scan.png").dimensions(), env.get("askew.png").dimensions());
    assert!(
        codes(&env.ok("apply scan.png --straighten auto -o again.png"), "notes").contains(&"ALREADY_LEVEL")
    );
}
