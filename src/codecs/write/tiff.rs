//! TIFF in deflated strips, compressed on all cores. Its directory is the EXIF one, extended.

use super::deflate::zlib;
use super::plan::Labels;
use super::samples;
use crate::codecs::metadata::directory::{BYTE, Directory, Field, HEADER_BYTES, LONG, SHORT, UNDEFINED};
use crate::error::{Error, Result};
use crate::pixels::{Picture, Rows, Sample, Shape, by_layout, map_strips, strip_rows};

const WIDTH: u16 = 256;
const HEIGHT: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const STRIP_OFFSETS: u16 = 273;
const SAMPLES_PER_PIXEL: u16 = 277;
const ROWS_PER_STRIP: u16 = 278;
const STRIP_LENGTHS: u16 = 279;
const PLANAR_CONFIGURATION: u16 = 284;
const PREDICTOR: u16 = 317;
const EXTRA_SAMPLES: u16 = 338;
const XMP: u16 = 700;
const IPTC: u16 = 33723;
const PROFILE: u16 = 34675;

pub fn encode(pixels: &dyn Rows, grey: bool, labels: &Labels) -> Result<Vec<u8>> {
    let (shape, rows_each) = (pixels.shape(), strip_rows(pixels, 1));
    let mut directory = describe(shape, grey, labels);
    let strips = map_strips(shape.height, rows_each, |rows| {
        let mut strip = pixels.read(rows)?;
        by_layout!(shape, subtract_left(&mut strip));
        let mut stored = samples::stored(&strip, grey);
        if shape.deep {
            samples::reorder(&mut stored, directory.big_endian);
        }
        zlib(&stored)
    })?;
    let (mut file, mut offsets, mut lengths) = (vec![0; HEADER_BYTES], Vec::new(), Vec::new());
    for strip in strips {
        offsets.push(file.len() as u32);
        lengths.push(strip.len() as u32);
        file.extend(strip);
    }
    directory.set(ROWS_PER_STRIP, LONG, &[rows_each.min(shape.height)]);
    directory.set(STRIP_OFFSETS, LONG, &offsets);
    directory.set(STRIP_LENGTHS, LONG, &lengths);
    let file = directory.finish(file);
    if u32::try_from(file.len()).is_err() {
        return Err(Error::limit("The file would be over TIFF's limit of 4 GB.").hint("Save as PNG."));
    }
    Ok(file)
}

fn describe(shape: Shape, grey: bool, labels: &Labels) -> Directory {
    const DEFLATE: u32 = 8;
    const BLACK_IS_ZERO: u32 = 1;
    const RGB: u32 = 2;
    const INTERLEAVED: u32 = 1;
    const FROM_THE_LEFT: u32 = 2;
    const STRAIGHT_ALPHA: u32 = 2;
    let (metadata, channels) = (&labels.metadata, samples::channels(shape, grey));
    let mut directory = metadata.directory().unwrap_or_default();
    directory.set(WIDTH, LONG, &[shape.width]);
    directory.set(HEIGHT, LONG, &[shape.height]);
    directory.set(BITS_PER_SAMPLE, SHORT, &vec![if shape.deep { 16 } else { 8 }; channels]);
    directory.set(COMPRESSION, SHORT, &[DEFLATE]);
    directory.set(PHOTOMETRIC, SHORT, &[if grey { BLACK_IS_ZERO } else { RGB }]);
    directory.set(SAMPLES_PER_PIXEL, SHORT, &[channels as u32]);
    directory.set(PLANAR_CONFIGURATION, SHORT, &[INTERLEAVED]);
    directory.set(PREDICTOR, SHORT, &[FROM_THE_LEFT]);
    if shape.alpha {
        directory.set(EXTRA_SAMPLES, SHORT, &[STRAIGHT_ALPHA]);
    }
    if let Some(dpi) = metadata.dpi {
        directory.set_dpi(dpi);
    }
    let blocks = [
        (XMP, BYTE, metadata.xmp.as_deref()),
        (IPTC, UNDEFINED, metadata.iptc.as_deref()),
        (PROFILE, UNDEFINED, labels.icc),
    ];
    for (tag, kind, block) in blocks {
        directory.fields.extend(block.map(|bytes| (tag, Field { kind, bytes: bytes.to_vec() })));
    }
    directory
}

/// Replaces each sample by its difference from the pixel before, which deflates far better.
fn subtract_left<T: Sample + TryFrom<u32>, const N: usize>(strip: &mut Picture) {
    let width = strip.width() as usize;
    let minus = |sample: T, left: T| {
        let difference = Into::<u32>::into(sample).wrapping_sub(left.into()) & Into::<u32>::into(T::MAX);
        T::try_from(difference).unwrap_or(sample)
    };
    for row in strip.pixels_mut::<T, N>().chunks_mut(width) {
        for x in (1..width).rev() {
            row[x] = std::array::from_fn(|channel| minus(row[x][channel], row[x - 1][channel]));
        }
    }
}
