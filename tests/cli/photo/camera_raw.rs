//! The rendering of camera raw files.

use image::{Rgb, RgbImage};

use crate::dng::{dng, with_jpeg};
use crate::harness::{TestEnv, distance, files_under, installed};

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
        for (got, wanted) in levels.into_iter().zip([16, 126, 225]) {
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
        assert!(darker[0][1] + 8 < darker[1][1] && darker[1][1] + 8 < darker[2][1], "{darker:?}");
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

const NEUTRAL: [f64; 3] = [0.5, 1.0, 0.6];

/// Six stops of light, from left to right.
fn wedge(column: usize) -> f64 {
    0.01 * (column as f64 / 16.0).exp2()
}

fn jpeg(level_at: impl Fn(u32) -> u8) -> Vec<u8> {
    let env = TestEnv::new();
    env.put("in.png", RgbImage::from_fn(96, 64, |x, _| Rgb([level_at(x); 3])));
    env.ok("apply in.png -o out.jpg -q 98");
    env.read("out.jpg")
}

#[test]
fn a_raw_file_opens_as_bright_as_the_cameras_own_jpeg() {
    if installed("dcraw_emu") {
        for gain in [2.0, 6.0] {
            // A film-like curve that is not of the family that is fitted.
            let camera = |x: u32| (255.0 * (1.0 - (-gain * wedge(x as usize)).exp()).powf(0.6)) as u8;
            let result = developed(with_jpeg(dng(NEUTRAL, 1, wedge), &jpeg(camera), [96, 64]), "");
            for x in (12..84).step_by(8) {
                assert!(result[(x, 30)][1].abs_diff(camera(x)) <= 7, "{gain}, {x}: {:?}", result[(x, 30)]);
            }
        }
    }
}

#[test]
fn a_blank_or_damaged_jpeg_is_passed_over() {
    if installed("dcraw_emu") {
        let plain = developed(dng(NEUTRAL, 1, wedge), "");
        for stored in [jpeg(|_| 0), jpeg(|_| 128), jpeg(|x| x as u8)[..200].to_vec()] {
            assert!(developed(with_jpeg(dng(NEUTRAL, 1, wedge), &stored, [96, 64]), "") == plain);
        }
    }
}

#[test]
fn a_session_keeps_the_headroom_in_a_format_that_older_releases_refuse() {
    if installed("dcraw_emu") {
        let env = TestEnv::new();
        env.write("photo.dng", dng(NEUTRAL, 1, |x| 3.0 * wedge(x)));
        env.ok("open photo.dng");
        let opened = env.current();
        env.ok("edit --exposure -1");
        env.ok("apply photo.dng --exposure -1 -o once.png");
        assert_eq!(distance(&env.current(), &env.get("once.png")), 0);
        env.ok("edit --exposure 1");
        assert!(distance(&env.current(), &opened) <= 1);
        assert!(
            std::fs::read_to_string(env.session_file("session.json")).unwrap().starts_with(r#"{"format":3"#)
        );
    }
}

#[test]
fn a_session_of_the_second_reader_keeps_its_curve_and_its_plain_exposure() {
    if installed("dcraw_emu") {
        let env = TestEnv::new();
        env.write("photo.dng", dng(NEUTRAL, 1, |x| [0.01, 0.16, 0.64][x / 32]));
        env.ok("open photo.dng");
        env.ok("edit --exposure -1");
        let record = env.session_file("session.json");
        std::fs::write(&record, std::fs::read_to_string(&record).unwrap().replace("third", "second"))
            .unwrap();
        let frames = files_under(&env.session_file("")).into_iter();
        frames
            .filter(|path| path.extension() == Some("png".as_ref()))
            .for_each(|path| std::fs::remove_file(path).unwrap());
        env.ok("show");
        assert_eq!([16, 48, 80].map(|x| env.current().to_rgb8()[(x, 30)][1]), [14, 94, 162]);
    }
}
