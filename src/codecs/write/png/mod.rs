//! PNG, with bands of rows filtered and deflated on all cores and joined into one stream.

mod bands;
mod filter;

use std::fmt::Write;

use self::bands::Band;
use super::deflate::{Effort, zlib};
use super::palette::Indexed;
use super::plan::EmbeddedMetadata;
use super::{Options, samples};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::png::{SIGNATURE, put_chunk};
use crate::pixels::{Rows, Shape, Source, gather, map_strips};

const GREY: u8 = 0;
const COLOUR: u8 = 2;
const INDEXED: u8 = 3;
const WITH_ALPHA: u8 = 4;

pub fn encode(pixels: &dyn Rows, grey: bool, labels: &EmbeddedMetadata, effort: Effort) -> Result<Vec<u8>> {
    let shape = pixels.shape();
    let bits = if shape.is_16_bit { 16 } else { 8 };
    let pixel_bytes = samples::channels(shape, grey) * usize::from(bits / 8);
    let row_bytes = shape.width as usize * pixel_bytes;
    let rows_each = bands::rows_each(row_bytes).max(pixels.reach().saturating_mul(8));
    let bands = map_strips(shape.height, rows_each, |rows| {
        let mut stored = samples::stored(&pixels.read(rows)?, grey);
        if shape.is_16_bit {
            samples::reorder(&mut stored, true);
        }
        Band::of_samples(&stored, row_bytes, pixel_bytes, effort)
    })?;
    let kind = if grey { GREY } else { COLOUR } | if shape.alpha { WITH_ALPHA } else { 0 };
    Ok(finish(begin(shape, bits, kind, labels)?, bands))
}

/// A PNG with a palette, and as few bits a pixel as that allows.
pub fn indexed(
    pixels: &Source,
    options: &Options,
    labels: &EmbeddedMetadata,
    notices: &mut Vec<Notice>,
) -> Result<Vec<u8>> {
    let shape = pixels.shape();
    let indexed = Indexed::new(gather(pixels)?.as_ref(), options.palette);
    notices.extend(indexed.notice());
    let bits = [1, 2, 4].into_iter().find(|bits| indexed.colours.len() <= 1 << bits).unwrap_or(8);
    let width = shape.width as usize;
    let per_byte = usize::from(8 / bits);
    let pack = |group: &[u8]| {
        group.iter().zip(1..).fold(0, |byte, (index, place): (_, u8)| byte | index << (8 - bits * place))
    };
    let bands = map_strips(shape.height, bands::rows_each(width), |rows| {
        let indices = &indexed.indices[rows.start as usize * width..rows.end as usize * width];
        let packed: Vec<u8> = indices.chunks(width).flat_map(|row| row.chunks(per_byte).map(pack)).collect();
        Band::new(&filter::none(&packed, width.div_ceil(per_byte)), Effort::Small)
    })?;
    let mut file = begin(shape, bits, INDEXED, labels)?;
    let colours: Vec<u8> = indexed.colours.iter().flat_map(|colour| &colour[..3]).copied().collect();
    put_chunk(&mut file, b"PLTE", &[&colours]);
    let alphas: Vec<u8> = indexed.colours.iter().map(|colour| colour[3]).take_while(|&a| a < 255).collect();
    if !alphas.is_empty() {
        put_chunk(&mut file, b"tRNS", &[&alphas]);
    }
    Ok(finish(file, bands))
}

/// The signature, the header and every label.
fn begin(shape: Shape, bits: u8, kind: u8, labels: &EmbeddedMetadata) -> Result<Vec<u8>> {
    let mut file = SIGNATURE.to_vec();
    let size = [shape.width, shape.height].map(u32::to_be_bytes);
    put_chunk(&mut file, b"IHDR", &[size.as_flattened(), &[bits, kind, 0, 0, 0]]);
    if let Some(icc) = labels.icc {
        put_chunk(&mut file, b"iCCP", &[b"ICC profile\0\0", &zlib(icc)?]);
    }
    let metadata = &labels.metadata;
    if let Some(dpi) = metadata.dpi {
        const METRES: u8 = 1;
        let density = dpi.map(|dots| samples::dots_a_metre(dots).to_be_bytes());
        put_chunk(&mut file, b"pHYs", &[density.as_flattened(), &[METRES]]);
    }
    if let Some(exif) = &metadata.exif {
        put_chunk(&mut file, b"eXIf", &[exif]);
    }
    if let Some(xmp) = &metadata.xmp {
        put_chunk(&mut file, b"iTXt", &[b"XML:com.adobe.xmp\0\0\0\0\0", xmp]);
    }
    if let Some(iptc) = &metadata.iptc {
        put_chunk(&mut file, b"zTXt", &[b"Raw profile type iptc\0\0", &zlib(raw_profile(iptc).as_bytes())?]);
    }
    Ok(file)
}

/// PNG has no chunk for IPTC; this hex dump is what ImageMagick and ExifTool read and write.
fn raw_profile(iptc: &[u8]) -> String {
    let mut text = format!("\niptc\n{:8}\n", iptc.len());
    for line in iptc.chunks(36) {
        for byte in line {
            let _ = write!(text, "{byte:02x}");
        }
        text.push('\n');
    }
    text
}

fn finish(mut file: Vec<u8>, bands: Vec<Band>) -> Vec<u8> {
    bands::join(bands, |parts| put_chunk(&mut file, b"IDAT", parts));
    put_chunk(&mut file, b"IEND", &[]);
    file
}
