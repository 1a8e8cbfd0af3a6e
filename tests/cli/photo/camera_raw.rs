//! The rendering of camera raw files.

use image::RgbImage;

use crate::dng::dng;
use crate::harness::{TestEnv, installed};

fn developed(file: Vec<u8>, operations: &str) -> RgbImage {
    let env = TestEnv::new();
    env.write("in.dng", file);
    env.ok(&format!("apply in.dng {operations} -o out.png"));
    env.get("out.png").to_rgb8()
}

#[test]
fn a_bracket_keeps_its_exposures() {
    if installed("dcraw_emu") {
        let levels =
            [0.01, 0.16, 0.64].map(|light| developed(dng([0.5, 1.0, 0.6], 1, |_| light), "")[(40, 30)].0);
        for (got, wanted) in levels.into_iter().zip([24, 130, 219]) {
            assert!(got.iter().all(|level| level.abs_diff(wanted) <= 2), "{levels:?}");
        }
    }
}

#[test]
fn a_cloud_that_clipped_green_alone_can_be_brought_back() {
    if installed("dcraw_emu") {
        let clouds = || dng([0.45, 1.0, 0.55], 1, |x| [1.05, 1.45, 3.0][x / 32]);
        let tones = |operations| [16, 48, 80].map(|x| developed(clouds(), operations)[(x, 30)].0);
        let [darker, recovered] = ["--exposure -1", "--recovery 100"].map(tones);
        assert!(darker[0][1] + 3 < darker[1][1] && darker[1][1] + 2 < darker[2][1], "{darker:?}");
        assert!(recovered[1][1] > recovered[0][1] + 10, "{recovered:?}");
        assert!(
            darker.iter().all(|&[red, green, blue]| red.abs_diff(green) <= 2 && blue.abs_diff(green) <= 2)
        );
    }
}

#[test]
fn opening_tells_the_cameras_white_balance_in_kelvins() {
    if installed("dcraw_emu") {
        let env = TestEnv::new();
        // Illuminant A, which is 2856 K.
        env.write("in.dng", dng([1.0, 0.448, 0.1263], 1, |_| 0.2));
        let notes = env.ok("open in.dng")["notes"].to_string();
        assert!(notes.contains("--as-shot 2850K"), "{notes}");
    }
}
