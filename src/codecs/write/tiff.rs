//! TIFF in deflated strips, compressed on all cores. Its directory is the EXIF one, extended.

use super::deflate::zlib;
use super::plan::EmbeddedMetadata;
use super::samples;
use crate::base::error::{Error, Result};
use crate::codecs::tags::kind::{BYTE, LONG, SHORT, UNDEFINED};
use crate::codecs::tags::{self, Directory, Field, HEADER_BYTES};
use crate::pixels::{Picture, Rows, Sample, Shape, by_layout, map_strips, strip_rows};

pub fn encode(pixels: &dyn Rows, grey: bool, labels: &EmbeddedMetadata) -> Result<Vec<u8>> {
    let shape = pixels.shape();
    let rows_each = strip_rows(pixels, 1);
    let mut directory = describe(shape, grey, labels);
    let strips = map_strips(shape.height, rows_each, |rows| {
        let mut strip = pixels.read(rows)?;
        by_layout!(shape, subtract_left(&mut strip));
        let mut stored = samples::stored(&strip, grey);
        if shape.is_16_bit {
            samples::reorder(&mut stored, directory.big_endian);
        }
        zlib(&stored)
    })?;
    let mut file = vec![0; HEADER_BYTES];
    let mut offsets = Vec::new();
    let mut lengths = Vec::new();
    for strip in strips {
        offsets.push(file.len() as u32);
        lengths.push(strip.len() as u32);
        file.extend(strip);
    }
    directory.set(tags::STRIP_ROWS, LONG, &[rows_each.min(shape.height)]);
    directory.set(tags::STRIP_OFFSETS, LONG, &offsets);
    directory.set(tags::STRIP_BYTES, LONG, &lengths);
    let file = directory.finish(file);
    if u32::try_from(file.len()).is_err() {
        return Err(Error::limit("The file would be over TIFF's limit of 4 GB.").hint("Save as PNG."));
    }
    Ok(file)
}

fn describe(shape: Shape, grey: bool, labels: &EmbeddedMetadata) -> Directory {
    const DEFLATE: u32 = 8;
    const BLACK_IS_ZERO: u32 = 1;
    const RGB: u32 = 2;
    const INTERLEAVED: u32 = 1;
    const FROM_THE_LEFT: u32 = 2;
    const STRAIGHT_ALPHA: u32 = 2;
    let metadata = &labels.metadata;
    let channels = samples::channels(shape, grey);
    let mut directory = metadata.directory().unwrap_or_default();
    directory.set(tags::WIDTH, LONG, &[shape.width]);
    directory.set(tags::HEIGHT, LONG, &[shape.height]);
    directory.set(tags::BITS, SHORT, &vec![if shape.is_16_bit { 16 } else { 8 }; channels]);
    directory.set(tags::COMPRESSION, SHORT, &[DEFLATE]);
    directory.set(tags::PHOTOMETRIC, SHORT, &[if grey { BLACK_IS_ZERO } else { RGB }]);
    directory.set(tags::SAMPLES, SHORT, &[channels as u32]);
    directory.set(tags::PLANAR, SHORT, &[INTERLEAVED]);
    directory.set(tags::PREDICTOR, SHORT, &[FROM_THE_LEFT]);
    if shape.alpha {
        directory.set(tags::EXTRA_SAMPLES, SHORT, &[STRAIGHT_ALPHA]);
    }
    if let Some(dpi) = metadata.dpi {
        directory.set_dpi(dpi);
    }
    let blocks = [
        (tags::XMP, BYTE, metadata.xmp.as_deref()),
        (tags::IPTC, UNDEFINED, metadata.iptc.as_deref()),
        (tags::PROFILE, UNDEFINED, labels.icc),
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
