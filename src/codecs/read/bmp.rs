//! Windows bitmaps.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::{ImageDecoder, ImageError};

use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{
    Bytes, Header, Opened, Options, StoredPixels, blocks, check_size, cursor, cut_short, damaged,
    require_most, samples, unsupported,
};
use crate::codecs::fields::Fields;
use crate::pixels::{Picture, zeroed};

/// Offsets of fields in a file with the usual 40-byte header, or a longer one.
const PIXELS_START: usize = 10;
const HEADER_LENGTH: usize = 14;
const WIDTH: usize = 18;
const HEIGHT: usize = 22;
const BITS: usize = 28;
const COMPRESSION: usize = 30;
const RESOLUTION: usize = 38;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let fields = Fields::little(bytes);
    let modern = fields.at(HEADER_LENGTH).u32() >= Some(40);
    let side = |offset| fields.at(offset).u32().map(|side| side.cast_signed().unsigned_abs());
    if let (true, Some(width), Some(height)) = (modern, side(WIDTH), side(HEIGHT)) {
        check_size(Format::Bmp, width, height, options)?;
    }
    let mut decoder = BmpDecoder::new(cursor(bytes)).map_err(|cause| failure(Format::Bmp, cause))?;
    let (width, height) = decoder.dimensions();
    let mut header = Header::plain(Format::Bmp, width, height);
    header.indexed = decoder.get_palette().is_some();
    header.colours = Colours::new(decoder.icc_profile().ok().flatten().as_deref(), Model::Rgb);
    header.metadata.dpi = blocks::dpi_from_metres(fields.at(RESOLUTION)).filter(|_| modern);
    let promised = promised_length(fields, width, height).filter(|&length| modern && length > bytes.len());
    let bytes = bytes.clone();
    Ok(Opened::still(header, move || match promised {
        Some(length) => padded(&bytes, length),
        None => picture(Format::Bmp, decoder).map(StoredPixels::from),
    }))
}

/// The length of the whole file, if its rows are stored uncompressed.
fn promised_length(fields: Fields, width: u32, height: u32) -> Option<usize> {
    let row_bytes = (width as usize * usize::from(fields.at(BITS).u16()?)).div_ceil(32) * 4;
    let length = fields.at(PIXELS_START).u32()? as usize + row_bytes * height as usize;
    matches!(fields.at(COMPRESSION).u32()?, 0 | 3).then_some(length)
}

fn padded(file: &[u8], length: usize) -> Result<StoredPixels> {
    let decoded = file.len() as f64 / length as f64;
    require_most(Format::Bmp, decoded)?;
    let mut whole = file.to_vec();
    whole.resize(length, 0x80);
    let decoder = BmpDecoder::new(Cursor::new(whole)).map_err(|cause| failure(Format::Bmp, cause))?;
    Ok(StoredPixels { picture: picture(Format::Bmp, decoder)?, decoded })
}

pub fn failure(format: Format, cause: ImageError) -> Error {
    match cause {
        ImageError::IoError(_) => cut_short(format),
        ImageError::Unsupported(feature) => unsupported(format, format_args!("a rare layout ({feature})")),
        cause => damaged(format, cause),
    }
}

/// The pixels of a bitmap, alone or in an icon, which always come as eight bits a sample.
pub fn picture(format: Format, decoder: impl ImageDecoder) -> Result<Picture> {
    let ((width, height), channels) = (decoder.dimensions(), decoder.color_type().channel_count());
    let mut values = zeroed(decoder.total_bytes() as usize);
    decoder.read_image(&mut values).map_err(|cause| failure(format, cause))?;
    Ok(samples::picture(width, height, channels.into(), values))
}
