//! PNG of every depth and type, and APNG.

mod chunks;

use std::io::Cursor;
use std::ops::Range;
use std::time::Duration;

use png::{BitDepth, BlendOp, DisposeOp, InterlaceInfo, Transformations};

use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::codecs::decoder::{
    Bands, Bytes, Compositor, Disposal, Frames, Header, Opened, Options, Patch, SharedBytes, StoredPixels,
    check_size, cursor, cut_short, damaged, require_most, samples, share_found,
};
use crate::pixels::{Picture, Shape, zeroed};

type Reader = png::Reader<Cursor<SharedBytes>>;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let header = chunks::header(bytes, options.revision)?;
    let bytes = bytes.clone();
    if header.plays.is_some() {
        return Ok(Opened::moving(header, move || frames(start(&bytes)?)));
    }
    let Header { width, height, .. } = header;
    check_size(Format::Png, width, height, options)?;
    // A file that is cut short is read whole, so that it is judged before any work is done on it.
    let is_complete = memchr::memmem::rfind(&bytes, b"IEND").is_some();
    let Some(reader) = start(&bytes).ok().filter(|reader| is_complete && !reader.info().interlaced) else {
        return Ok(Opened::still(header, move || scan(&mut start(&bytes)?, width, height)));
    };
    let alpha = reader.output_color_type().0.samples().is_multiple_of(2);
    let shape = Shape { width, height, alpha, is_16_bit: is_16_bit(&reader) };
    let bands = Bands::sequential(shape, move || {
        let mut reader = start(&bytes)?;
        let mut found = 0;
        Ok(move |rows| band(&mut reader, [width, height], rows, &mut found))
    });
    Ok(Opened::banded(header, bands))
}

fn failure(cause: png::DecodingError) -> Error {
    match cause {
        png::DecodingError::IoError(_) => cut_short(Format::Png),
        cause => damaged(Format::Png, cause),
    }
}

fn start(bytes: &Bytes) -> Result<Reader> {
    // The size has been checked, and the chunks that could inflate without bound are skipped.
    let mut decoder = png::Decoder::new_with_limits(cursor(bytes), png::Limits { bytes: usize::MAX });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.read_info().map_err(failure)
}

fn is_16_bit(reader: &Reader) -> bool {
    reader.output_color_type().1 == BitDepth::Sixteen
}

/// A whole picture, or frame.
fn scan(reader: &mut Reader, width: u32, height: u32) -> Result<StoredPixels> {
    if !reader.info().interlaced {
        return band(reader, [width, height], 0..height, &mut 0);
    }
    let mut decoded = 0.0;
    let picture = filled(reader, width, height, |reader, target| {
        let row_bytes = target.len() / height as usize;
        decoded =
            read_passes(reader, target, row_bytes, row_bytes / width as usize) as f64 / target.len() as f64;
        require_most(Format::Png, decoded)
    })?;
    if decoded == 1.0 {
        check_end(reader)?;
    }
    Ok(StoredPixels { picture, decoded })
}

/// The next `rows` of a picture that is not interlaced. `found` counts the rows that the file has held.
fn band(
    reader: &mut Reader,
    [width, height]: [u32; 2],
    rows: Range<u32>,
    found: &mut u32,
) -> Result<StoredPixels> {
    let mut decoded = 1.0;
    let mut picture = filled(reader, width, rows.len() as u32, |reader, target| {
        if *found == rows.start {
            let targets = target.chunks_mut(target.len() / rows.len());
            *found += targets.map_while(|row| reader.read_row(row).ok().flatten()).count() as u32;
        }
        if *found < rows.end {
            decoded = share_found(Format::Png, *found, height)?;
        }
        Ok(())
    })?;
    if *found == height {
        check_end(reader)?;
    }
    samples::blank_from(&mut picture, found.saturating_sub(rows.start));
    Ok(StoredPixels { picture, decoded })
}

/// Reading past the last row checks the last chunk's checksum.
fn check_end(reader: &mut Reader) -> Result<()> {
    match reader.next_row() {
        Err(cause @ png::DecodingError::Format(_)) => Err(failure(cause)),
        _ => Ok(()),
    }
}

/// A picture from the stored samples that `fill` reads.
fn filled(
    reader: &mut Reader,
    width: u32,
    height: u32,
    fill: impl FnOnce(&mut Reader, &mut [u8]) -> Result<()>,
) -> Result<Picture> {
    let channels = reader.output_color_type().0.samples();
    let count = width as usize * height as usize * channels;
    if !is_16_bit(reader) {
        let mut values = zeroed::<u8>(count);
        fill(reader, &mut values)?;
        return Ok(samples::picture(width, height, channels, values));
    }
    let mut values = zeroed::<u16>(count);
    fill(reader, bytemuck::cast_slice_mut(&mut values))?;
    values.iter_mut().for_each(|value| *value = u16::from_be(*value));
    Ok(samples::picture(width, height, channels, values))
}

/// Returns how many bytes the file held. Each pass also covers the pixels of later ones, so that a
/// truncated picture is coarse instead of striped.
fn read_passes(reader: &mut Reader, target: &mut [u8], row_bytes: usize, pixel_bytes: usize) -> usize {
    let mut filled = 0;
    while filled < target.len()
        && let Ok(Some(row)) = reader.next_interlaced_row()
        && let InterlaceInfo::Adam7(pass) = row.interlace()
    {
        png::splat_interlaced_row(target, row_bytes, row.data(), pass, pixel_bytes as u8 * 8);
        filled += row.data().len();
    }
    filled
}

fn frames(mut reader: Reader) -> Result<Frames> {
    let (width, height) = reader.info().size();
    let is_16_bit = is_16_bit(&reader);
    let mut compositor = Compositor::new(width, height, is_16_bit);
    // With no control chunk before it, the first picture is a stand-in and not part of the animation.
    let mut first = reader.info().frame_control;
    Ok(Box::new(std::iter::repeat_with(move || {
        let control = match first.take() {
            Some(control) => control,
            None => *reader.next_frame_info().map_err(failure)?,
        };
        let StoredPixels { picture, decoded } = scan(&mut reader, control.width, control.height)?;
        let picture = compositor.show(&Patch {
            picture: picture.convert(true, is_16_bit),
            x: control.x_offset,
            y: control.y_offset,
            blend: control.blend_op == BlendOp::Over,
            disposal: match control.dispose_op {
                DisposeOp::None => Disposal::Keep,
                DisposeOp::Background => Disposal::Clear,
                DisposeOp::Previous => Disposal::Restore,
            },
        });
        let per_second = if control.delay_den == 0 { 100 } else { control.delay_den.into() };
        Ok((StoredPixels { picture, decoded }, Duration::from_secs(control.delay_num.into()) / per_second))
    })))
}
