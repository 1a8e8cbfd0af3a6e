//! The codec against libjpeg's algorithms, as the crate has them, and against itself.

use std::sync::Arc;

use libjpeg_turbo_rs::{self as turbo, PixelFormat, Subsampling};

use super::*;
use crate::codecs::metadata::Metadata;
use crate::codecs::read::Options;
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Shape, Source, gather, resample};

const USUAL: Settings = Settings { quality: 85, full_chroma: false, grey: false, optimise: true };

/// Gradients under seeded noise.
fn picture(width: u32, height: u32) -> Picture {
    Picture::from_fn(Shape::rgb8(width, height), |x, y| {
        let mut random = fastrand::Rng::with_seed(u64::from(y * width + x));
        let waves = [x, y, x + y].map(|along| 0.4 + 0.4 * (along as f32 / 9.0).sin() + 0.2 * random.f32());
        [waves[0], waves[1], waves[2], 1.0]
    })
}

fn reference(picture: &Picture) -> turbo::Encoder<'_> {
    turbo::Encoder::new(
        picture.bytes(),
        picture.width() as usize,
        picture.height() as usize,
        PixelFormat::Rgb,
    )
}

fn encoded(picture: &Picture, settings: Settings) -> Vec<u8> {
    encode(picture, &settings, None, &Metadata::default()).unwrap()
}

fn source(file: &[u8], options: Options) -> Source {
    decode(&Arc::new(file.to_vec()), &options).unwrap().pixels
}

fn decoded(file: &[u8]) -> Arc<Picture> {
    gather(&source(file, Options::default())).unwrap()
}

fn psnr(a: &Picture, b: &Picture) -> f64 {
    assert_eq!(a.shape(), b.shape());
    let squares: f64 = a.bytes().iter().zip(b.bytes()).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.bytes().len() as f64 / squares).log10()
}

#[test]
fn the_scan_is_libjpegs_however_the_strips_fall() {
    let scan = |file: &[u8]| file[header::Header::parse(file).unwrap().scan().end..].to_vec();
    let variants = [
        USUAL,
        Settings { quality: 100, full_chroma: true, ..USUAL },
        Settings { quality: 1, grey: true, ..USUAL },
        Settings { optimise: false, ..USUAL },
    ];
    for picture in [picture(1, 1), picture(17, 9), picture(40, 56), picture(4201, 50), picture(3, 2100)] {
        for settings in variants {
            let sampling =
                if settings.full_chroma || settings.grey { Subsampling::S444 } else { Subsampling::S420 };
            let theirs =
                reference(&picture).quality(settings.quality).force_baseline(true).subsampling(sampling);
            let theirs = theirs
                .grayscale_from_color(settings.grey)
                .optimize_huffman(settings.optimise)
                .encode()
                .unwrap();
            let ours = encoded(&picture, settings);
            assert!(scan(&ours) == scan(&theirs) && ours.len() <= theirs.len(), "{picture:?} {settings:?}");
        }
    }
}

#[test]
fn strips_read_in_any_order_are_libjpegs_pixels() {
    let picture = picture(45, 333);
    let mut random = fastrand::Rng::with_seed(1);
    for sampling in
        [Subsampling::S444, Subsampling::S422, Subsampling::S420, Subsampling::S440, Subsampling::S411]
    {
        for (restart, progressive) in [(0, false), (2, false), (0, true)] {
            let file =
                reference(&picture).subsampling(sampling).restart_blocks(restart).progressive(progressive);
            let file = file.encode().unwrap();
            let whole = turbo::decompress_to(&file, PixelFormat::Rgb).unwrap().data;
            let stream = source(&file, Options { once: true, ..Options::default() });
            for _ in 0..30 {
                let top = random.u32(0..333);
                let strip = stream.read(top..random.u32(top + 1..=333)).unwrap();
                let wanted = &whole[top as usize * 45 * 3..];
                assert!(
                    wanted.starts_with(strip.bytes()),
                    "{sampling:?} {restart} {progressive} from row {top}"
                );
            }
        }
    }
}

#[test]
fn blocks_that_use_their_last_coefficient_are_libjpegs_pixels() {
    // Fitted tables give the short codes with which a block's last coefficient shares a look-up with the next bits.
    for (quality, optimise) in [(100, true), (100, false), (97, true), (90, true)] {
        let file = encoded(&picture(203, 77), Settings { quality, optimise, ..USUAL });
        let stream = source(&file, Options { once: true, ..Options::default() });
        let wanted = turbo::decompress_to(&file, PixelFormat::Rgb).unwrap().data;
        assert!(gather(&stream).unwrap().bytes() == wanted && stream.damage().is_none(), "quality {quality}");
    }
}

#[test]
fn every_standard_quality_is_recognised() {
    for wanted in 1..=100 {
        assert_eq!(quality::estimate(&quality::standard(wanted)[0]), wanted);
    }
}

#[test]
fn turns_match_turned_pixels_and_refuse_ragged_edges() {
    let turned = |file: &[u8], turn| transform(file, turn, None, &Metadata::default()).unwrap();
    for sampling in [Subsampling::S444, Subsampling::S422, Subsampling::S420] {
        let file = reference(&picture(48, 32)).subsampling(sampling).encode().unwrap();
        for turn in (1..=8).map(Turn::from_exif) {
            let wanted = gather(&turn.apply(decoded(&file)).unwrap()).unwrap();
            assert!(psnr(&decoded(&turned(&file, turn).unwrap()), &wanted) > 48.0, "{sampling:?} {turn:?}");
        }
    }
    let ragged = encoded(&picture(48, 24), USUAL);
    assert!(turned(&ragged, Turn::FLIP_V).is_none());
    let back = turned(&turned(&ragged, Turn::FLIP_H).unwrap(), Turn::FLIP_H).unwrap();
    assert_eq!(decoded(&back), decoded(&ragged));
}

#[test]
fn a_file_with_a_damaged_structure_is_not_copied() {
    let file = encoded(&picture(32, 32), USUAL);
    let is_copied = |file: &[u8]| transform(file, Turn::NONE, None, &Metadata::default()).unwrap().is_some();
    let body = |marker| {
        segments::walk(&file).find(|it| it.marker == marker).map(|it| it.end - it.body.len()).unwrap()
    };
    let damage: [(usize, &[u8]); 4] = [
        (body(segments::QUANT_TABLES) - 1, &[65]),
        (body(segments::HUFFMAN_TABLES) + 1, &[3]),
        (body(segments::SCAN) + 40, &[0xFF, 3]),
        (body(segments::SCAN) + 40, &[0xFF, segments::BASELINE, 0, 2]),
    ];
    assert!(is_copied(&file));
    for (at, bytes) in damage {
        assert!(!is_copied(&[&file[..at], bytes, &file[at + bytes.len()..]].concat()), "{bytes:?} at {at}");
    }
}

#[test]
fn blocks_too_large_for_one_segment_come_back_whole() {
    let block = |start: &[u8]| Some([start, &[b' '; 150_001]].concat());
    let metadata = Metadata {
        exif: block(b"II*\0"),
        xmp: block(b"<x/>"),
        iptc: block(b"\x1c"),
        dpi: Some([300.0, 150.0]),
        ..Metadata::default()
    };
    let icc = block(b"profile");
    let file = encode(&picture(8, 8), &USUAL, icc.as_deref(), &metadata).unwrap();
    let segments = header::Header::parse(&file).unwrap().segments;
    assert!(annotations::metadata(&segments) == metadata && annotations::profile(&segments) == icc);
}

#[test]
fn a_reduced_decode_stays_within_40_db_even_of_sharp_patterns() {
    const SIDE: u32 = 384;
    type Pattern = fn(u32, u32) -> f32;
    let patterns: [Pattern; 6] = [
        |x, y| (x + y) as f32 / (2 * SIDE) as f32,
        |x, y| f32::from(x % 32 > 0 && y % 32 > 0),
        |x, y| f32::from(x % 32 > 1 && y % 32 > 1),
        |x, y| ((x / 16 + y / 16) % 2) as f32,
        |x, _| (x.div_ceil(2) % 2) as f32,
        |x, y| 0.5 + 0.5 * ((x * x + y * y) as f32 / 350.0).cos(),
    ];
    let mut reduced = 0;
    for (index, pattern) in patterns.into_iter().enumerate() {
        for (contrast, opposed) in [(1.0, false), (1.0, true), (0.2, false), (0.1, true)] {
            let picture = Picture::from_fn(Shape::rgb8(SIDE, SIDE), |x, y| {
                let level = 1.0 - contrast * (1.0 - pattern(x, y));
                [level, if opposed { 1.0 - level } else { level }, level, 1.0]
            });
            let file = encoded(&picture, Settings { quality: 92, ..USUAL });
            let full = decoded(&file);
            for side in [166, 153, 96, 38, 19] {
                let pixels =
                    gather(&source(&file, Options { shrink_to: Some((side, side)), ..Options::default() }))
                        .unwrap();
                if pixels.width() == side {
                    let found = psnr(&pixels, &resample::resize(full.as_ref(), side, side).unwrap());
                    assert!(
                        found >= 40.0,
                        "pattern {index}, {contrast}, {opposed}, to {side}: {found:.1} dB"
                    );
                    reduced += 1;
                }
            }
        }
    }
    assert!(reduced >= 20, "only {reduced} took the short cut, fewer than the smooth ones");
}

#[test]
fn damaged_files_never_panic() {
    let picture = picture(64, 48);
    let mut random = fastrand::Rng::with_seed(1);
    let files =
        [reference(&picture), reference(&picture).restart_blocks(2), reference(&picture).progressive(true)];
    let files = files.map(|encoder| encoder.encode().unwrap());
    let mut opened = 0;
    for round in 0..600 {
        let mut file = files[round % 3].clone();
        for _ in 0..3 {
            let at = random.usize(..file.len());
            file[at] = random.u8(..);
        }
        let shrink_to = random.bool().then_some((24, 18));
        let options =
            Options { limit: crate::base::limits::PixelLimit(100_000), shrink_to, ..Options::default() };
        if decode(&Arc::new(file.clone()), &options).is_ok() {
            transform(&file, Turn::from_exif(random.u32(1..=8)), None, &Metadata::default()).unwrap();
            opened += 1;
        }
    }
    assert!((100..600).contains(&opened), "{opened} opened");
}

#[test]
fn a_progressive_file_holds_the_very_same_coefficients() {
    let flat = Picture::new(Shape::rgb8(1500, 1500));
    let variants = [
        USUAL,
        Settings { quality: 100, full_chroma: true, ..USUAL },
        Settings { quality: 5, grey: true, ..USUAL },
    ];
    for picture in [picture(1, 1), picture(17, 9), picture(203, 156), flat] {
        for settings in variants {
            let baseline = encoded(&picture, settings);
            let progressive = lossless::progressive(&baseline).unwrap();
            assert!(header::Header::parse(&progressive).unwrap().is_progressive());
            assert!(decoded(&progressive) == decoded(&baseline), "{picture:?} {settings:?}");
        }
    }
}
