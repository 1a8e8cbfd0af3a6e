//! `view` and `try`.

use image::{Rgb, RgbImage, imageops};

use super::{blocks, output};
use crate::harness::{Studio, installed};

#[test]
fn every_view_fits_a_vision_model_whatever_the_shape() {
    for (width, height) in [(1, 1), (2000, 3), (40, 1700)] {
        let studio = Studio::with(RgbImage::from_pixel(width, height, Rgb([90; 3])));
        let all = "--grid --histogram --clipping --in midtones";
        for line in
            [format!("view {all}"), format!("view --compare {all}"), "try --invert --vs --rotate 90".into()]
        {
            let view = output(&studio.ok(&line));
            assert!(view.width().max(view.height()) <= 1568, "{line} on {width}x{height}");
        }
    }
}

#[test]
fn zoom_is_pixel_for_pixel_and_the_grid_keeps_full_coordinates() {
    let studio = Studio::with(blocks());
    assert!(
        output(&studio.ok("view --zoom 50x40+100+70"))
            == imageops::crop_imm(&blocks(), 100, 70, 50, 40).to_image()
    );
    let studio = Studio::with(RgbImage::from_pixel(3136, 120, Rgb([90; 3])));
    let answer = studio.ok("view --grid");
    assert_eq!((answer["scale"].as_f64(), answer["grid"].as_u64()), (Some(2.0), Some(200)));
    let view = output(&answer);
    assert!(view[(300, 50)][0] > 180 && view[(350, 50)][0] == 90);
}

#[test]
fn masks_clipping_and_comparisons_show_in_the_right_places() {
    let studio =
        Studio::with(RgbImage::from_fn(400, 300, |x, _| Rgb([[0, 120, 120, 255][x as usize / 100]; 3])));
    let view = output(&studio.ok("view --clipping"));
    assert_eq!((view[(50, 9)][2], view[(150, 9)].0, view[(350, 9)].0), (255, [120; 3], [255, 0, 0]));
    let view = output(&studio.ok("view --in 100x300+100+0"));
    assert!(view[(150, 9)][0] > 160 && view[(250, 9)].0 == [60; 3]);
    studio.ok("edit --invert");
    let view = output(&studio.ok("view --compare"));
    assert_eq!([view[(50, 50)].0, view[(view.width() / 2 + 50, 50)].0], [[0; 3], [255; 3]]);
    assert_eq!(output(&studio.ok("view --compare 1,0"))[(50, 50)].0, [255; 3]);
    studio.fails("view --compare 0 7", 2);
    studio.fails("view -o photo.png", 3);
}

#[test]
fn try_changes_nothing_and_predicts_each_edit() {
    let studio = Studio::with(blocks());
    studio.ok("edit --exposure 1");
    let record = || std::fs::read(studio.session_file("session.json")).unwrap();
    let before = record();
    let answer = studio.ok("try --exposure -1 --vs --blur 3 --in shadows --vs --target brightness=40");
    assert_eq!(record(), before);
    for candidate in answer["candidates"].as_array().unwrap() {
        studio.shell_ok(candidate["command"].as_str().unwrap());
        assert_eq!(studio.ok("show")["stats"], candidate["stats"]);
        studio.ok("undo");
    }
    for words in
        ["", "--invert --vs", "--invert --vs --blur -1", "photo.png --invert", "--prompt 'add a hat'"]
    {
        studio.fails(&format!("try {words}"), 2);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_picture_is_drawn_only_on_a_terminal_with_colour() {
    if !installed("script") {
        return;
    }
    let studio = Studio::with(blocks());
    let drawn = |line: &str| {
        studio.shell_ok(&format!("TERM=xterm-256color script -qec '{line}' /dev/null")).contains("\x1b[48;2;")
    };
    assert!(drawn("image show") && drawn("image view"));
    assert!(!drawn("NO_COLOR=1 image show") && !drawn("image view --json") && !drawn("image show | cat"));
}
