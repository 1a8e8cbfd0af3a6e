//! TIFF's rarer samples and compressions, in files built here tag by tag.

use image::{GenericImageView, RgbImage};
use libjpeg_turbo_rs::{PixelFormat, Subsampling, compress};

use super::{CARD, CONVERT, assert_quarters, card, open, with_card};
use crate::harness::{TestEnv, codes, distance};

const DATA_OFFSET: u32 = 8;

/// A file of `data`, then a directory whose values are all LONG.
fn tiff(data: &[u8], tags: &[(u16, &[u32])]) -> Vec<u8> {
    let mut file = [b"II*\0\0\0\0\0", data].concat();
    let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
    for (tag, values) in tags {
        let value = if let [only] = values { *only } else { file.len() as u32 };
        file.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        directory.extend([tag.to_le_bytes(), 4_u16.to_le_bytes()].concat());
        directory.extend([(values.len() as u32).to_le_bytes(), value.to_le_bytes()].concat());
    }
    let offset = file.len() as u32;
    file[4..8].copy_from_slice(&offset.to_le_bytes());
    [file, directory, vec![0; 4]].concat()
}

#[test]
fn signed_zero_is_black() {
    let env = TestEnv::new();
    let samples = [-5_i16, 0, 16_384, i16::MAX].map(i16::to_le_bytes).concat();
    env.write(
        "a.tif",
        tiff(&samples, &[(256, &[4]), (257, &[1]), (258, &[16]), (273, &[DATA_OFFSET]), (339, &[2])]),
    );
    let (answer, picture) = open(&env, "a.tif --session photo");
    assert_eq!(codes(&answer, "notes"), ["SIGNED_CONVERTED"]);
    assert_eq!(picture.to_luma8().into_raw(), [0, 0, 128, 255]);
    super::as_first_release(&env);
    assert_eq!(env.current().to_luma8().into_raw(), [127, 128, 191, 255]);
}

#[test]
fn a_channel_that_is_not_marked_as_alpha_is_named() {
    let env = TestEnv::new();
    let tags: [(u16, &[u32]); 6] =
        [(256, &[1]), (257, &[1]), (258, &[8; 4]), (273, &[DATA_OFFSET]), (277, &[4]), (338, &[0])];
    env.write("a.tif", tiff(&[10, 20, 30, 0], &tags));
    let (answer, picture) = open(&env, "a.tif");
    assert_eq!(codes(&answer, "warnings"), ["CHANNELS_DROPPED"]);
    assert_eq!(picture.get_pixel(0, 0).0, [10, 20, 30, 255]);
}

#[test]
fn lzma_and_webp_strips_are_read() {
    let Some(env) = with_card() else { return };
    env.shell_ok(&format!(
        "{CONVERT} card.png -type truecolor -depth 8 -compress lzma -define tiff:predictor=2 a.tif"
    ));
    assert_eq!(distance(&open(&env, "a.tif").1, &card().into()), 0);

    env.ok("apply card.png --lossless -o strip.webp");
    let tags: [(u16, &[u32]); 6] =
        [(256, &[64]), (257, &[48]), (258, &[8; 3]), (259, &[50_001]), (273, &[DATA_OFFSET]), (277, &[3])];
    env.write("b.tif", tiff(&env.read("strip.webp"), &tags));
    assert_eq!(distance(&open(&env, "b.tif").1, &card().into()), 0);
}

/// Where the body of each segment with this marker starts.
fn bodies(jpeg: &[u8], marker: u8) -> Vec<u32> {
    (0..jpeg.len() - 1).filter(|&at| jpeg[at..at + 2] == [0xff, marker]).map(|at| at as u32 + 4).collect()
}

#[test]
fn old_style_jpeg_is_read_with_a_header_or_with_tables_in_tags() {
    let env = TestEnv::new();
    // The encoder uses the standard tables, one to a segment, and does not subsample.
    let halves = [0, 24].map(|top| {
        let half: RgbImage = card().view(0, top, 64, 24).to_image();
        compress(&half, 64, 24, PixelFormat::Rgb, 95, Subsampling::S444).unwrap()
    });
    let data = halves.concat();
    let strips: Vec<u32> = bodies(&data, 0xda).iter().map(|body| DATA_OFFSET + body + 10).collect();
    let common: [(u16, &[u32]); 8] = [
        (256, &[64]),
        (257, &[48]),
        (258, &[8; 3]),
        (259, &[6]),
        (262, &[6]),
        (273, &strips),
        (278, &[24]),
        (530, &[1, 1]),
    ];
    let tables =
        |marker| bodies(&halves[0], marker).iter().map(|body| DATA_OFFSET + body + 1).collect::<Vec<_>>();
    let huffman = tables(0xc4);
    let by_tags: [(u16, &[u32]); 3] =
        [(519, &tables(0xdb)), (520, &[huffman[0], huffman[2]]), (521, &[huffman[1], huffman[3]])];
    for (name, own) in [("header.tif", &[(513, &[DATA_OFFSET][..])][..]), ("tags.tif", &by_tags)] {
        env.write(name, tiff(&data, &[&common, own].concat()));
        assert_quarters(name, &open(&env, name).1, CARD, 3);
    }
    let early = [strips[0] - 3, strips[1]];
    let tags = [&common[..5], &[(273, &early[..])], &common[6..], &[(513, &[DATA_OFFSET][..])]].concat();
    env.write("early.tif", tiff(&data, &tags));
    assert_quarters("a strip that starts in the header", &open(&env, "early.tif").1, CARD, 3);
    let lone: [(u16, &[u32]); 6] =
        [(256, &[64]), (257, &[24]), (258, &[8; 3]), (259, &[6]), (273, &[DATA_OFFSET]), (279, &[9])];
    env.write("short.tif", tiff(&data, &lone));
    assert_quarters("a wrong length", &open(&env, "short.tif").1, [CARD[0], CARD[1], CARD[0], CARD[1]], 3);
}

#[test]
fn a_fax_with_tall_pixels_is_offered_its_true_shape() {
    let Some(env) = with_card() else { return };
    env.shell_ok(&format!(
        "{CONVERT} card.png -monochrome -units PixelsPerInch -density 204x98 -compress fax a.tif"
    ));
    assert_eq!(open(&env, "a.tif").0["notes"][0]["fix"], "image edit --stretch 64x100");
}

#[test]
fn ycbcr_at_video_levels_reaches_black_and_white() {
    let env = TestEnv::new();
    let tags: [(u16, &[u32]); 8] = [
        (256, &[2]),
        (257, &[1]),
        (258, &[8; 3]),
        (262, &[6]),
        (273, &[DATA_OFFSET]),
        (277, &[3]),
        (530, &[1, 1]),
        (532, &[16, 235, 128, 240, 128, 240]),
    ];
    env.write("a.tif", tiff(&[16, 128, 128, 235, 128, 128], &tags));
    assert_eq!(open(&env, "a.tif").1.to_luma8().into_raw(), [0, 255]);
}

#[test]
fn an_unused_alpha_channel_is_dropped_however_the_strips_are_cut() {
    if !crate::harness::installed("convert") {
        return;
    }
    let env = TestEnv::new();
    for rows in [16, 1000] {
        env.shell_ok(&format!(
            "convert -size 1200x1000 xc:teal -alpha set -define tiff:rows-per-strip={rows} in.tif"
        ));
        env.ok("apply in.tif --resize 60 --pad 1:1 -o out.png --confirm");
        assert_eq!(env.get("out.png").into_rgba8()[(0, 0)].0, [255; 4], "{rows}");
    }
}
