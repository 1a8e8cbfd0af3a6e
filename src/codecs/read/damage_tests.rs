//! Damaged files of every format give a picture or an error, and never end the process.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::{Bytes, Options, animation, decode};
use crate::base::code::Code;
use crate::base::error::Result;
use crate::base::limits::PixelLimit;
use crate::codecs::tags::{self, Directory, kind};
use crate::pixels::gather;

const ROUNDS: usize = 150;

fn mutated(file: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut file = file.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..file.len());
        match random.u8(..8) {
            0 => file.truncate(at.max(1)),
            1 => file[at] = 0,
            2 => file[at] = 0xff,
            3 | 4 => file[at] = random.u8(..),
            _ => file[at] ^= 1 << random.u8(..8),
        }
    }
    file
}

fn read_everything(bytes: &Bytes) -> Result<()> {
    let options = Options { limit: PixelLimit(200_000), ..Options::default() };
    let decoded = decode(bytes, &options)?;
    let picture = gather(&decoded.pixels)?;
    assert_eq!((picture.width(), picture.height()), (decoded.info.width, decoded.info.height));
    if decoded.info.animated {
        animation(bytes, &options)?.frames.try_for_each(|frame| frame.map(drop))?;
    }
    Ok(())
}

#[test]
fn damaged_files_give_a_picture_or_an_error_with_a_next_step() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/formats");
    let mut refused = 0;
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let file = fs::read(&path).unwrap();
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..ROUNDS {
            let Err(error) = read_everything(&Arc::new(mutated(&file, &mut random))) else { continue };
            let expected =
                matches!(error.code, Code::UnreadableImage | Code::LimitExceeded | Code::DecoderMissing);
            assert!(expected && !error.hint.is_empty(), "{}, round {round}: {error:?}", path.display());
            refused += 1;
        }
    }
    assert!(refused > ROUNDS, "the damage was never noticed");
}

#[test]
fn a_jpeg_compressed_tiff_that_is_not_8_bits_deep_is_refused_by_name() {
    let mut file = include_bytes!("../../../tests/fixtures/formats/ycbcr-jpeg.tif").to_vec();
    let depths = memchr::memmem::rfind(&file, &[8, 0, 8, 0, 8, 0]).unwrap();
    for bits in [3, 5, 12] {
        file[depths..][..6].copy_from_slice(&[bits, 0].repeat(3));
        let error = read_everything(&Arc::new(file.clone())).unwrap_err();
        assert!(error.message.contains(&format!("uses {bits}-bit JPEG compression")), "{error:?}");
    }
}

/// A YCbCr TIFF of 2x2 pixels, by default subsampled, whose samples are all 128.
fn ycbcr_tiff(samples: u32, planar: u32) -> Bytes {
    const DATA_OFFSET: usize = 256;
    let mut page = Directory::default();
    let numbers = [
        (tags::WIDTH, 2),
        (tags::HEIGHT, 2),
        (tags::BITS, 8),
        (tags::PHOTOMETRIC, 6),
        (tags::STRIP_OFFSETS, DATA_OFFSET as u32),
        (tags::SAMPLES, samples),
        (tags::PLANAR, planar),
    ];
    numbers.into_iter().for_each(|(tag, number)| page.set(tag, kind::SHORT, &[number]));
    let mut file = page.to_bytes();
    file.resize(DATA_OFFSET + 16, 128);
    Arc::new(file)
}

#[test]
fn subsampled_tiff_is_read_or_refused_but_never_scrambled() {
    for samples in [1, 3] {
        let pixels = decode(&ycbcr_tiff(samples, 1), &Options::default()).unwrap().pixels;
        assert_eq!(gather(&pixels).unwrap().bytes(), [128; 12]);
    }
    for (samples, planar) in [(3, 2), (4, 1)] {
        let error = read_everything(&ycbcr_tiff(samples, planar)).unwrap_err();
        assert!(error.message.contains("uses subsampled colour"), "{error:?}");
    }
}
