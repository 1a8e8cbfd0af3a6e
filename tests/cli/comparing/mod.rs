//! `diff` on screenshots: areas, what is ignored, alignment, and the exit status.

use image::{Rgb, RgbImage, imageops};
use serde_json::Value;

use crate::harness::{TestEnv, files_under};

const WIDTH: u32 = 300;
const ROW: u32 = 20;

/// A white page with a row of dark specks, like a line of text, for each of `rows`.
fn page(rows: &[u64]) -> RgbImage {
    RgbImage::from_fn(WIDTH, ROW * rows.len() as u32, |x, y| {
        let seed = rows[(y / ROW) as usize] << 32 | u64::from(y % ROW * WIDTH + x);
        let is_ink =
            (5..15).contains(&(y % ROW)) && (40..250).contains(&x) && fastrand::Rng::with_seed(seed).bool();
        Rgb([if is_ink { 30 } else { 255 }; 3])
    })
}

fn patched(mut picture: RgbImage, patches: &[[u32; 4]]) -> RgbImage {
    for &[width, height, x, y] in patches {
        imageops::replace(
            &mut picture,
            &RgbImage::from_pixel(width, height, Rgb([200, 0, 0])),
            x.into(),
            y.into(),
        );
    }
    picture
}

fn env_with(first: RgbImage, second: RgbImage) -> TestEnv {
    let env = TestEnv::new();
    env.put("a.png", first);
    env.put("b.png", second);
    env
}

/// Each area as `KIND BOX PIXELS`.
fn areas(answer: &Value) -> Vec<String> {
    let line = |area: &Value| {
        format!("{} {} {}", area["kind"], area["box"], area["changed_pixels"]).replace('"', "")
    };
    answer["areas"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_change_is_an_area_and_any_can_be_ignored() {
    let before = page(&[1, 2, 3, 4, 5]);
    let env = env_with(
        before.clone(),
        patched(before, &[[20, 10, 250, 5], [1, 1, 0, 99], [6, 8, 10, 60], [6, 8, 19, 60]]),
    );
    let all = ["changed 20x10+250+5 200", "changed 15x8+10+60 96", "changed 1x1+0+99 1"];
    assert_eq!(areas(&env.ok("diff a.png b.png")), all);
    assert!(env.text("diff a.png b.png").contains("15x8+10+60: 96 pixels changed"));
    let answer = env.ok("diff a.png b.png --ignore 50x20+250+0 --ignore 5x5+0+95");
    assert_eq!(areas(&answer), all[1..2]);
    assert_eq!(answer["changed_pixels"], 96);
    env.ok("apply a.png --resize 50% -o half.png");
    assert_eq!(env.ok("diff half.png b.png --ignore 300x100+0+0")["changed_pixels"], 0);
}

#[test]
fn max_changed_decides_the_exit_status_and_keeps_the_results() {
    let before = page(&[1, 2, 3, 4, 5]);
    let env = env_with(before.clone(), patched(before, &[[30, 10, 0, 0]]));
    env.ok("diff a.png b.png --max-changed 1%");
    env.ok("diff a.png a.png --max-changed 0");
    let (status, answer) = env.json("diff a.png b.png --max-changed 0.99 -o heat.png");
    assert!(status == 4 && areas(&answer).len() == 1 && env.path("heat.png").exists(), "{answer:#}");
    env.fails("diff a.png b.png --max-changed 101", 2);
    env.put("taller.png", page(&[1, 2, 3, 4, 5, 6]));
    assert!(env.fails("diff a.png taller.png --max-changed 50", 4)["hint"].to_string().contains("--align"));
}

#[test]
fn anti_aliasing_is_ignored_on_request_but_a_move_or_a_speck_is_not() {
    let disc = |centre: f32, softness: f32| {
        RgbImage::from_fn(80, 80, |x, y| {
            let outside = ((x as f32 - centre).hypot(y as f32 - 40.0) - 25.0) / softness + 0.5;
            Rgb([(255.0 * outside.clamp(0.0, 1.0)) as u8; 3])
        })
    };
    let changed = |second| env_with(disc(40.0, 1.0), second).ok("diff a.png b.png --ignore-antialiasing");
    for same in [disc(40.0, 0.001), disc(40.4, 1.0)] {
        let answer = changed(same);
        assert!(
            answer["changed_pixels"] == 0 && answer["antialiased_pixels"].as_u64() > Some(50),
            "{answer:#}"
        );
    }
    assert!(changed(disc(41.0, 1.0))["changed_pixels"].as_u64() > Some(20));
    assert_eq!(areas(&changed(patched(disc(40.4, 1.0), &[[1, 1, 5, 5]]))), ["changed 1x1+5+5 1"]);
}

#[test]
fn an_inserted_or_removed_row_is_one_change() {
    let aligned = |first, second| areas(&env_with(first, second).ok("diff a.png b.png --align"));
    let is_one_row = |area: &str, kind: &str, near: u32| {
        let top = area.strip_prefix(&format!("{kind} 300x20+0+")).and_then(|rest| rest.strip_suffix(" 6000"));
        // The blank margins of the rows leave the exact place open.
        top.is_some_and(|top| top.parse::<u32>().unwrap().abs_diff(near) <= 5)
    };
    let short = || page(&[1, 2, 3, 4, 5]);
    let long = || page(&[1, 2, 9, 3, 4, 5]);
    assert!(matches!(&aligned(short(), long())[..], [one] if is_one_row(one, "inserted", 40)));
    assert!(matches!(&aligned(long(), short())[..], [one] if is_one_row(one, "removed", 40)));
    let in_a_window = aligned(short(), page(&[1, 2, 9, 3, 4]));
    assert!(matches!(&in_a_window[..], [one] if is_one_row(one, "inserted", 40)), "{in_a_window:?}");
    let repeated = aligned(page(&[1, 1, 1, 1]), page(&[1, 1, 9, 1, 1]));
    assert!(matches!(&repeated[..], [one] if is_one_row(one, "inserted", 40)), "{repeated:?}");

    let side_bar = [[20, 6, 5, 8], [14, 6, 5, 58], [25, 6, 5, 78]];
    let beside = aligned(patched(short(), &side_bar), patched(long(), &side_bar));
    assert!(matches!(&beside[..], [one] if is_one_row(one, "inserted", 40)), "{beside:?}");

    let both = aligned(short(), patched(long(), &[[10, 4, 260, 106]]));
    assert!(is_one_row(&both[0], "inserted", 40) && both[1..] == ["changed 10x4+260+106 40"], "{both:?}");
    let narrow = imageops::crop_imm(&short(), 0, 0, 290, 100).to_image();
    assert_eq!(aligned(narrow, short()), ["inserted 10x100+290+0 1000"]);
}

#[test]
fn rows_are_aligned_through_noise() {
    let mut noisy = page(&[1, 2, 9, 3, 4, 5]);
    let mut random = fastrand::Rng::with_seed(1);
    noisy.iter_mut().for_each(|sample| *sample -= random.u8(0..3));
    let env = env_with(page(&[1, 2, 3, 4, 5]), noisy);
    assert_eq!(env.ok("diff a.png b.png --align --tolerance 2")["changed_pixels"], WIDTH * ROW);
}

#[test]
fn two_files_leave_the_session_alone() {
    let env = env_with(page(&[1]), page(&[2]));
    env.ok("open a.png");
    let before = files_under(&env.home().join("sessions"));
    assert_eq!(env.ok("diff a.png b.png").get("session"), None);
    assert_eq!(files_under(&env.home().join("sessions")), before);
}

#[test]
fn the_heat_map_of_a_long_page_shows_the_change_at_a_readable_size() {
    let blank = RgbImage::from_pixel(40, 4000, Rgb([255; 3]));
    let answer = env_with(blank.clone(), patched(blank, &[[10, 10, 5, 2000]])).ok("diff a.png b.png");
    assert_eq!(answer["shown"]["box"], "40x1568+0+1804");
}

#[test]
fn many_changed_areas_lead_to_aligning() {
    let spots = [[6, 4, 20, 10], [6, 4, 140, 50], [6, 4, 260, 90]];
    let env = env_with(page(&[1, 2, 3, 4, 5]), patched(page(&[1, 2, 3, 4, 5]), &spots));
    assert!(env.text("diff a.png b.png").contains("· image diff a.png b.png --align"));
    assert!(!env.text("diff a.png b.png --align").contains("--align"));
}

#[test]
fn a_change_is_told_from_the_noise_of_a_jpeg_and_outlined() {
    let env = TestEnv::new();
    let smooth = RgbImage::from_fn(160, 120, |x, y| Rgb([60 + x as u8, 60 + y as u8, 128]));
    env.put("before.png", smooth.clone());
    let mut changed = smooth;
    image::imageops::replace(&mut changed, &RgbImage::from_pixel(16, 16, Rgb([128; 3])), 16, 16);
    env.put_jpeg("after.jpg", &changed);
    let answer = env.ok("diff before.png after.jpg --outline --color lime -o marked.png");
    assert!(answer["changed_percent"].as_f64().unwrap() > 50.0);
    let [area] = &answer["areas_over_noise"].as_array().unwrap()[..] else { panic!("{answer}") };
    let near = |name: &str| area[name].as_i64().unwrap().abs_diff(16) <= 2;
    assert!(["x", "y", "width", "height"].into_iter().all(near), "{area}");

    let marked = env.get("marked.png").into_rgb8();
    let line: Vec<_> = marked.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [0, 255, 0]).collect();
    assert_eq!(marked.dimensions(), (160, 120));
    assert!(line.len() > 100 && line.iter().all(|&(x, y, _)| x.max(y) < 40));
    env.fails("diff before.png after.jpg --outline", 2);

    env.ok("apply after.jpg --brightness 2 --in 60x40+0+0 -o slight.png");
    assert!(env.ok("diff after.jpg slight.png")["areas_over_noise"].is_null());
}

#[test]
fn an_outline_shows_at_the_picture_s_edge_and_keeps_transparency() {
    let env = TestEnv::new();
    env.put("solid.png", RgbImage::new(40, 40));
    env.put("logo.png", crate::harness::logo(40));
    env.ok("diff --outline solid.png logo.png -o marked.png");
    let marked = env.get("marked.png").into_rgba8();
    assert_eq!((marked[(0, 20)].0, marked[(3, 3)][3]), ([255, 0, 0, 255], 0));
}
