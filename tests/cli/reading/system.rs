//! Formats that the system's decoders read.

use image::{ColorType, GenericImageView};

use super::{CARD, assert_quarters, card, open, quarters};
use crate::harness::{TestEnv, installed};

/// A 96x64 DNG, held sideways, of a grey card under light so green that only the camera's white
/// balance makes it grey again.
fn raw_file() -> Vec<u8> {
    let site = |index: usize| {
        [10_000_u16, 20_000, 20_000, 5000][index / 96 % 2 * 2 + index % 2]
            / if index % 96 < 48 { 1 } else { 4 }
    };
    let mut data: Vec<u8> = (0..96 * 64).flat_map(|index| site(index).to_le_bytes()).collect();
    let mosaic_bytes = data.len() as i32;
    let mut ratios = |hundredths: &[i32]| {
        let offset = 8 + data.len() as i32;
        data.extend(hundredths.iter().flat_map(|&value| [value, 100]).flat_map(i32::to_le_bytes));
        offset
    };
    let matrix = ratios(&[324, -154, -50, -97, 188, 4, 6, -20, 106]);
    let neutral = ratios(&[50, 100, 25]);
    let inline = i32::from_le_bytes;
    // Tag, type, count and value.
    let entries: [(u16, u16, i32, i32); 16] = [
        (256, 4, 1, 96),
        (257, 4, 1, 64),
        (258, 3, 1, 16),
        (259, 3, 1, 1),
        (262, 3, 1, 32803),
        (271, 2, 4, inline(*b"Ace\0")),
        (272, 2, 4, inline(*b"One\0")),
        (273, 4, 1, 8),
        (274, 3, 1, 6),
        (277, 3, 1, 1),
        (279, 4, 1, mosaic_bytes),
        (33421, 3, 2, inline([2, 0, 2, 0])),
        (33422, 1, 4, inline([0, 1, 1, 2])),
        (50706, 1, 4, inline([1, 4, 0, 0])),
        (50721, 10, 9, matrix),
        (50728, 5, 3, neutral),
    ];
    let mut file =
        [b"II*\0", &(8 + data.len() as u32).to_le_bytes()[..], &data, &[entries.len() as u8, 0]].concat();
    for (tag, kind, count, value) in entries {
        file.extend([tag, kind].into_iter().flat_map(u16::to_le_bytes));
        file.extend([count, value].into_iter().flat_map(i32::to_le_bytes));
    }
    [file, vec![0; 4]].concat()
}

#[test]
fn a_raw_file_is_developed_at_16_bits_with_the_cameras_white_balance() {
    if !installed("dcraw_emu") {
        return;
    }
    let env = TestEnv::new();
    env.write("named-as.tif", raw_file());
    let (answer, picture) = open(&env, "named-as.tif");
    assert_eq!(
        (&answer["format"], picture.dimensions(), picture.color()),
        (&"raw".into(), (64, 96), ColorType::Rgb16)
    );
    let [red, green, blue, _] = quarters(&picture)[3];
    assert!(
        (60..200).contains(&green) && red.abs_diff(green) <= 2 && blue.abs_diff(green) <= 2,
        "{red} {green} {blue}"
    );
    env.ok("save -o out.tif");
    assert_eq!(env.ok("open out.tif")["format"], "tiff");
}

#[test]
fn without_libraw_the_error_says_how_to_get_it() {
    let mut env = TestEnv::new();
    env.write("a.dng", raw_file());
    assert!(env.fails("--root . open a.dng", 1)["message"].as_str().unwrap().contains("--root"));
    env.set("PATH", "");
    let error = env.fails("open a.dng", 1);
    assert_eq!(error["code"], "DECODER_MISSING");
    assert!(error["hint"].as_str().unwrap().contains("install libraw"), "{error}");
}

#[test]
#[cfg(feature = "heic")]
fn full_colour_heic_goes_to_libheif() {
    if !installed("heif-enc") {
        return;
    }
    let mut env = TestEnv::new();
    env.put("card.png", card());
    env.shell_ok("heif-enc -q 90 -p chroma=422 card.png -o a.heic && cp a.heic b.heic");
    assert_quarters("a.heic", &open(&env, "a.heic").1, CARD, 4);
    env.set("PATH", "");
    assert!(env.fails("open b.heic", 1)["hint"].as_str().unwrap().contains("install libheif"));
}
