//! `view` and `try`.

use image::{Rgb, RgbImage, imageops};

use super::{blocks, output};
#[cfg(target_os = "linux")]
use crate::harness::installed;
use crate::harness::{TestEnv, codes};

#[test]
fn every_view_fits_a_vision_model_whatever_the_shape() {
    for (width, height) in [(1, 1), (2000, 3), (40, 1700)] {
        let env = TestEnv::with(RgbImage::from_pixel(width, height, Rgb([90; 3])));
        let all = "--grid --histogram --clipping --in midtones";
        for line in
            [format!("view {all}"), format!("view --compare {all}"), "try --invert --vs --rotate 90".into()]
        {
            let view = output(&env.ok(&line));
            assert!(view.width().max(view.height()) <= 1568, "{line} on {width}x{height}");
        }
    }
}

#[test]
fn zoom_is_pixel_for_pixel_and_the_grid_keeps_full_coordinates() {
    let env = TestEnv::with(blocks());
    assert!(
        output(&env.ok("view --zoom 50x40+100+70"))
            == imageops::crop_imm(&blocks(), 100, 70, 50, 40).to_image()
    );
    let env = TestEnv::with(RgbImage::from_pixel(2968, 120, Rgb([90; 3])));
    let answer = env.ok("view --grid");
    assert_eq!((answer["scale"].as_f64(), answer["grid"].as_u64()), (Some(2.0), Some(200)));
    let view = output(&answer);
    assert!(view[(300, 50)][0] > 180 && view[(350, 50)][0] == 90);
}

#[test]
fn masks_clipping_and_comparisons_show_in_the_right_places() {
    let env =
        TestEnv::with(RgbImage::from_fn(400, 300, |x, _| Rgb([[0, 120, 120, 255][x as usize / 100]; 3])));
    let view = output(&env.ok("view --clipping"));
    assert_eq!((view[(50, 9)][2], view[(150, 9)].0, view[(350, 9)].0), (255, [120; 3], [255, 0, 0]));
    let view = output(&env.ok("view --in 100x300+100+0"));
    assert!(view[(150, 9)][0] > 160 && view[(250, 9)].0 == [60; 3]);
    env.ok("edit --invert");
    let view = output(&env.ok("view --compare"));
    assert_eq!([view[(50, 50)].0, view[(view.width() / 2 + 50, 50)].0], [[0; 3], [255; 3]]);
    assert_eq!(output(&env.ok("view --compare 1,0"))[(50, 50)].0, [255; 3]);
    env.fails("view --compare 0 7", 2);
    env.fails("view -o photo.png", 3);
}

#[test]
fn try_changes_nothing_and_predicts_each_edit() {
    let env = TestEnv::with(blocks());
    env.ok("edit --exposure 1");
    let record = || std::fs::read(env.session_file("session.json")).unwrap();
    let before = record();
    let answer = env.ok("try --exposure -1 --vs --blur 3 --in shadows --vs --target brightness=40");
    assert_eq!(record(), before);
    for candidate in answer["candidates"].as_array().unwrap() {
        env.shell_ok(candidate["command"].as_str().unwrap());
        assert_eq!(env.ok("show")["stats"], candidate["stats"]);
        env.ok("undo");
    }
    for words in
        ["", "--invert --vs", "--invert --vs --blur -1", "photo.png --invert", "--prompt 'add a hat'"]
    {
        env.fails(&format!("try {words}"), 2);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_picture_is_drawn_only_on_a_terminal_with_colour() {
    if !installed("script") {
        return;
    }
    let env = TestEnv::with(blocks());
    let drawn = |line: &str| {
        env.shell_ok(&format!("TERM=xterm-256color COLORTERM=truecolor script -qec '{line}' /dev/null"))
            .contains("\x1b[48;2;")
    };
    assert!(drawn("image show") && drawn("image view"));
    assert!(!drawn("NO_COLOR=1 image show") && !drawn("image view --json") && !drawn("image show | cat"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_that_announces_pictures_gets_them() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    if !installed("script") {
        return;
    }
    let env = TestEnv::with(blocks());
    let shown = |settings: &str| env.shell_ok(&format!("{settings} script -qec 'image show' /dev/null"));
    let kitty = shown("TERM=xterm-kitty");
    assert!(kitty.starts_with("\x1b_Ga=T,f=100,q=2,c=32,r=12,m="));
    let chunks = kitty.split("\x1b_G").skip(1).map(|code| code.split([';', '\x1b']).nth(1).unwrap());
    let png = image::load_from_memory(&BASE64_STANDARD.decode(chunks.collect::<String>()).unwrap()).unwrap();
    assert_eq!((png.width(), png.height()), (360, 270));
    let iterm = shown("TERM=xterm-256color TERM_PROGRAM=iTerm.app");
    let file = iterm.split_once(";width=32;height=12:").unwrap().1.split_once('\x07').unwrap().0;
    env.write("sent.jpg", BASE64_STANDARD.decode(file).unwrap());
    assert!(super::number(&env.ok("diff sent.jpg photo.png")["psnr"]) > 30.0);
    let inside_tmux = shown("TERM=tmux-256color TERM_PROGRAM=iTerm.app TMUX=1");
    assert!(inside_tmux.contains("\x1b[48;5;") && !inside_tmux.contains("1337;File"));
    assert!(!shown("TERM=xterm-kitty NO_COLOR=1").contains('\x1b'));
}

#[test]
fn a_comparison_zooms_on_one_detail_and_says_where_each_side_lies() {
    let env = TestEnv::with(blocks());
    env.ok("edit --resize 50%");
    let answer = env.ok("view --compare --zoom 30x20+60+45");
    let view = output(&answer);
    let before = &answer["panels"][0];
    assert_eq!(before["shown"]["box"], "60x40+120+90");
    let [x, y] = ["x", "y"].map(|name| before["place"][name].as_u64().unwrap() as u32);
    let part = |picture: &RgbImage, x, y| imageops::crop_imm(picture, x, y, 60, 40).to_image();
    assert!(part(&view, x, y) == part(&blocks(), 120, 90));
    env.ok("edit --crop 1:1");
    assert_eq!(codes(&env.ok("view --compare --zoom 30x20+60+45"), "warnings"), ["SIZE_MISMATCH"]);
    assert!(output(&env.ok("view 0")) == blocks());
    assert_eq!(env.ok("view photo.png --compare 1")["stats"]["width"], 180);
    env.fails("view --compare 0 1 2", 2);
}

#[test]
fn a_thin_strip_has_labels_and_a_tiny_picture_can_be_seen() {
    let is_label = |pixel: &&Rgb<u8>| pixel[0] > 200 && pixel[2] < 60;
    for (width, height) in [(3000, 8), (8, 3000)] {
        let env = TestEnv::with(RgbImage::from_pixel(width, height, Rgb([90; 3])));
        assert!(output(&env.ok("view --grid")).pixels().filter(is_label).count() > 500);
    }
    let env = TestEnv::with(RgbImage::from_pixel(8, 8, Rgb([0, 0, 255])));
    assert!(output(&env.ok("try --invert")).pixels().filter(is_label).count() > 300 * 300);
    env.ok("edit --invert --in 4x4+0+0");
    assert_eq!(output(&env.ok("diff"))[(0, 0)].0, [255, 255, 230]);
}

#[test]
fn try_warns_of_clipping_as_the_edit_would() {
    let answer = TestEnv::with(blocks()).ok("try --brightness 90 --vs --blur 1");
    assert_eq!(codes(&answer["candidates"][0], "warnings"), ["CLIPPED_HIGHLIGHTS"]);
    assert_eq!(codes(&answer["candidates"][1], "warnings"), [""; 0]);
}

#[test]
#[cfg(unix)]
fn views_and_pages_go_where_a_saved_file_could() {
    let env = TestEnv::with(blocks());
    env.shell_ok("mkfifo pipe.png");
    for command in ["view -o", "history --html"] {
        env.fails(&format!("{command} pipe.png --confirm"), 2);
        assert_eq!(codes(&env.ok(&format!("{command} '{command}/new.png'")), "notes"), ["FOLDER_CREATED"]);
    }
    assert!(env.text("history --html -").starts_with("<!doctype html>"));
}

#[test]
fn a_small_change_leads_to_a_close_up_and_then_to_a_larger_one() {
    let env = TestEnv::with(blocks());
    env.ok("edit --invert --in 20x10+100+100");
    let follow = |answer: &serde_json::Value| {
        env.ok(answer["next"][0].as_str().unwrap().strip_prefix("image ").unwrap())
    };
    let close_up = follow(&env.ok("diff"));
    assert_eq!(close_up["panels"][1]["shown"]["box"], "80x70+70+70");
    assert_eq!(follow(&close_up)["panels"][1]["place"]["width"], 320);
    assert_eq!(output(&env.ok("view --magnify 64")).dimensions(), (1440, 1080));
}

#[test]
fn a_long_picture_comes_with_the_commands_that_page_through_all_of_it() {
    for (width, height) in [(60, 4000), (4000, 60)] {
        let picture = RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, ((x + y) / 16) as u8]));
        let env = TestEnv::with(picture.clone());
        assert!(!env.text("show").contains("look at this"));
        let mut command = env.ok("show")["notes"][0]["fix"].clone();
        assert_eq!(env.ok("view")["next"][0], command);
        let mut seen = RgbImage::new(width, height);
        while let Some(line) = command.as_str() {
            let page = env.ok(line.strip_prefix("image ").unwrap());
            let [x, y] = ["x", "y"].map(|side| page["shown"][side].as_i64().unwrap());
            imageops::replace(&mut seen, &output(&page), x, y);
            command = page["next"][0].clone();
        }
        assert!(seen == picture);
    }
}

#[test]
fn grid_labels_hide_nothing() {
    let env = TestEnv::with(RgbImage::from_pixel(800, 300, Rgb([90; 3])));
    let view = output(&env.ok("view --grid"));
    let is_label = |pixel: &Rgb<u8>| pixel[0] > pixel[2].saturating_add(100);
    assert!(view.pixels().any(is_label));
    assert!(!imageops::crop_imm(&view, 0, 0, 800, 300).to_image().pixels().any(is_label));
}

#[test]
fn a_session_may_replace_its_own_view_and_no_other_file() {
    let env = TestEnv::with(blocks());
    env.ok("try --invert -o sheet.jpg");
    env.ok("try --flip h -o sheet.jpg");
    env.write("sheet.jpg", "someone else's");
    env.fails("try --invert -o sheet.jpg", 3);
}

#[test]
fn flat_art_is_given_its_exact_colours() {
    let colour = |x, y| match (x, y) {
        (10..50, 10..50) => [250, 0, 0],
        (50..90, 10..50) => [238, 17, 0],
        (10..90, 60..90) => [246, 246, 246],
        (95..100, 95..100) => [0, 0, 255],
        _ => [255; 3],
    };
    let answer = TestEnv::with(RgbImage::from_fn(120, 120, |x, y| Rgb(colour(x, y)))).ok("analyze --verbose");
    let listed: Vec<_> =
        answer["dominant_colors"].as_array().unwrap().iter().map(|share| &share["color"]).collect();
    assert_eq!(listed, ["#ffffff", "#f6f6f6", "#ee1100", "#fa0000", "#0000ff"]);
    let pale = RgbImage::from_fn(60, 60, |x, y| Rgb([if (x / 20, y / 20) == (1, 1) { 250 } else { 255 }; 3]));
    assert_eq!(TestEnv::with(pale).ok("analyze --verbose")["content"]["box"], "20x20+20+20");
}

#[test]
fn a_selection_is_not_tinted_in_the_pictures_own_colour() {
    let env = TestEnv::with(RgbImage::from_pixel(40, 30, Rgb([216, 136, 176])));
    assert!(env.text("view --in 9x9+0+0").contains("tinted cyan"));
    let [red, green, _] = output(&env.ok("view --in 9x9+0+0"))[(4, 4)].0;
    assert!(green > red);
}

#[test]
fn what_is_clear_can_be_shown_on_a_colour() {
    let env = TestEnv::with(crate::harness::logo(40));
    let view = output(&env.ok("view --background navy"));
    assert_eq!([view[(0, 0)], view[(20, 20)]], [Rgb([0, 0, 128]), Rgb([20, 70, 200])]);
}
