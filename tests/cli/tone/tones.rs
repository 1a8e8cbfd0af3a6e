//! Operations on lightness.

use super::{after, assert_near, greys_after, lab, levels_after, row, warm_hue};
use crate::harness::TestEnv;

#[test]
fn each_slider_moves_its_own_tones_in_order_and_no_others() {
    for (slider, moved, untouched) in
        [("shadows", 50, 220), ("highlights", 210, 60), ("blacks", 30, 220), ("whites", 225, 35)]
    {
        let [darker, lighter] = [-100, 100].map(|amount| levels_after(&format!("--{slider} {amount}")));
        assert!(darker.is_sorted() && lighter.is_sorted(), "{slider}");
        let changes = [&darker, &lighter].map(|levels| i32::from(levels[moved]) - moved as i32);
        assert!(changes[0] <= -15 && changes[1] >= 15, "{slider}: {changes:?}");
        assert_eq!([darker[untouched], lighter[untouched]], [untouched as u8; 2], "{slider}");
    }
}

#[test]
fn shadows_and_highlights_keep_hue_and_clip_nothing() {
    let colours = [[70, 40, 20], [240, 190, 150], [120, 10, 60], [250, 120, 8]];
    for operation in ["--shadows 100", "--shadows -100", "--highlights 100", "--highlights -100"] {
        for (got, source) in after(&colours, operation).into_iter().zip(colours) {
            assert!((warm_hue(got) - warm_hue(source)).abs() < 2.0, "{operation}: {got:?}");
            assert!(got.iter().all(|level| (1..255).contains(level)), "{operation}: {got:?}");
        }
    }
    assert_eq!(levels_after("--shadows 100")[0], 0);
}

#[test]
fn highlights_recover_what_an_earlier_command_blew_out() {
    let env = TestEnv::with(row(&[195, 210, 225, 240, 255].map(|level| [level; 3])));
    assert_eq!(env.ok("edit --exposure 1")["stats"]["clipped_highlights"], 100.0);
    assert_eq!(env.ok("edit --highlights -100")["stats"]["clipped_highlights"], 0.0);
    let levels: Vec<u8> = env.current().to_rgb8().pixels().map(|pixel| pixel[0]).collect();
    assert!(levels.windows(2).all(|pair| pair[1] >= pair[0] + 3), "{levels:?}");
}

#[test]
fn only_the_named_operations_carry_values_past_white() {
    let through = |operation: &str| after(&[[230; 3]], &format!("--exposure 2 {operation} --exposure -2"))[0];
    for carrying in ["--shadows 50", "--white-balance 2,1,0.5 --white-balance 0.5,1,2"] {
        assert_near(through(carrying), [230; 3], 0);
    }
    // A quarter of white's light is level 137.
    for clipping in
        ["--gamma 2", "--blacks 9", "--curves soft", "--vibrance 9", "--hue 9", "--grayscale", "--sepia"]
    {
        assert_eq!(through(clipping), [137; 3], "{clipping}");
    }
}

#[test]
fn gamma_is_a_power() {
    let wanted: Vec<u8> =
        (0..=255).map(|level| ((f64::from(level) / 255.0).powf(1.0 / 2.2) * 255.0).round() as u8).collect();
    assert_eq!(levels_after("--gamma 2.2"), wanted);
}

#[test]
fn a_curve_passes_through_its_points_on_any_scale() {
    let levels = levels_after("--curves '51,102 204,217'");
    assert_eq!([0, 51, 204, 255].map(|level| levels[level]), [0, 102, 217, 255]);
    assert!(levels.is_sorted());
    for same in ["'20%,40% 80%,85.098%'", "0.8,0.85098,0.2,0.4", "'0/0 51/102 204/217 255/255'"] {
        assert_eq!(levels_after(&format!("--curves {same}")), levels, "{same}");
    }
    assert_eq!(levels_after("--curves '0,255 255,0'"), levels_after("--invert"));
}

#[test]
fn a_channel_s_curve_follows_the_common_one() {
    assert_eq!(greys_after("--curves 'red:150,200 b:150,120 rgb:100,150'")[100], [200, 150, 120]);
}

#[test]
fn lab_levels_stretch_lightness_and_keep_a_and_b() {
    let colours = [[150, 110, 90], [70, 90, 130], [160, 170, 150], [100; 3]];
    for (got, source) in after(&colours, "--lab-levels 10%,90%,1.2").into_iter().zip(colours) {
        let [lightness, a, b] = lab(source);
        let wanted = [100.0 * ((lightness - 10.0) / 80.0).powf(1.0 / 1.2), a, b];
        assert!((0..3).all(|c| (lab(got)[c] - wanted[c]).abs() < 0.6), "{:?} is not {wanted:?}", lab(got));
    }
}
