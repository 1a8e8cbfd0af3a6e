//! `--paint` and `--erase`.

use super::{BLUE, RED, assert_same_outside, boxes, layouts};
use crate::harness::{TestEnv, distance, logo, scene};

#[test]
fn paint_and_erase_change_their_region_alone_in_every_layout() {
    let env = TestEnv::new();
    for picture in layouts(scene(40, 30)) {
        for (operation, inside) in
            [("--paint 143cc8", [20, 60, 200, 255]), ("--erase", [0; 4]), ("--paint transparent", [0; 4])]
        {
            let got = env.apply(picture.clone(), &format!("{operation} --in 10x8+5+6"));
            assert_same_outside(&picture, &got, [5, 6, 10, 8]);
            assert_eq!([(5, 6), (14, 13)].map(|at| got.to_rgba8()[at].0), [inside; 2], "{operation}");
        }
    }
}

#[test]
fn a_gradient_spans_the_region_at_the_angles_of_css() {
    let env = TestEnv::new();
    for (angle, dark, light) in [
        ("", (20, 10), (20, 39)),
        (",0", (20, 39), (20, 10)),
        (",90", (10, 20), (49, 20)),
        (",45deg", (10, 39), (49, 10)),
    ] {
        let got = env
            .apply(scene(64, 48), &format!("--paint 'black..rgb(255,255,255){angle}' --in 40x30+10+10"))
            .to_luma8();
        assert!(got[dark][0] <= 5 && got[light][0] >= 250, "{angle}: {:?} to {:?}", got[dark], got[light]);
    }
    let three = env.apply(scene(33, 9), "--paint red..lime..blue,90").to_rgb8();
    assert_eq!(three[(16, 4)].0, [0, 255, 0]);
}

#[test]
fn a_shallow_gradient_has_no_bands() {
    let got = TestEnv::new().apply(scene(256, 8), "--paint 404040..444444,90").to_luma8();
    for block in 0..32 {
        let sum: u32 = (0..64).map(|at| u32::from(got[(block * 8 + at % 8, at / 8)][0])).sum();
        let wanted = 64.0 + 4.0 * (block as f32 + 0.5) / 32.0;
        assert!((sum as f32 / 64.0 - wanted).abs() < 0.08, "block {block}");
    }
}

#[test]
fn paint_tints_blends_and_goes_behind() {
    let env = TestEnv::new();
    let art = boxes(&[([0, 0, 9, 9], RED)]);
    assert_eq!(env.apply(art.clone(), "--paint black --opacity 20").to_rgb8()[(30, 30)].0, [204; 3]);
    assert_eq!(env.apply(art.clone(), "--paint yellow --blend multiply").to_rgb8()[(3, 3)].0, [220, 30, 0]);
    // A fade to transparent keeps its colour all the way.
    let blank = boxes(&[]);
    assert_eq!(distance(&env.apply(blank.clone(), "--paint white..transparent"), &blank.into()), 0);
    let behind = env.apply(logo(32), "--paint 143cc8 --behind").to_rgb8();
    assert_eq!([behind[(0, 0)].0, behind[(16, 16)].0], [BLUE, [20, 70, 200]]);
}

#[test]
fn a_bad_fill_or_a_missing_region_is_refused() {
    let env = TestEnv::with(scene(16, 12));
    let many = format!("--paint {}red", "red..".repeat(16));
    for edit in [
        "--paint red..",
        "--paint red..blue,left",
        "--paint red..blue,361",
        "--paint reddish",
        &many,
        "--erase",
    ] {
        env.fails(&format!("edit {edit}"), 2);
    }
    assert_eq!(env.ok("show")["step"], 0);
}
