//! PNG of every depth and type, and APNG.

mod chunks;

use std::io::Cursor;
use std::time::Duration;

use png::{BitDepth, BlendOp, DisposeOp, InterlaceInfo, Transformations};

use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::codecs::decoder::{
    Bytes, Compositor, Disposal, Frames, Opened, Options, Patch, SharedBytes, StoredPixels, cursor,
    cut_short, damaged, require_most, samples,
};
use crate::pixels::{Sample, zeroed};

type Reader = png::Reader<Cursor<SharedBytes>>;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let header = chunks::header(bytes, options.revision)?;
    let bytes = bytes.clone();
    Ok(match header.plays {
        Some(_) => Opened::moving(header, move || frames(start(&bytes)?)),
        None => Opened::still(header, move || {
            let mut reader = start(&bytes)?;
            let (width, height) = reader.info().size();
            scan(&mut reader, width, height)
        }),
    })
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

fn scan(reader: &mut Reader, width: u32, height: u32) -> Result<StoredPixels> {
    if reader.output_color_type().1 == BitDepth::Sixteen {
        scan_as(reader, width, height, u16::from_be)
    } else {
        scan_as(reader, width, height, u8::from_be)
    }
}

fn scan_as<T: Sample>(
    reader: &mut Reader,
    width: u32,
    height: u32,
    native: impl Fn(T) -> T,
) -> Result<StoredPixels> {
    let channels = reader.output_color_type().0.samples();
    let mut values = zeroed::<T>(width as usize * height as usize * channels);
    let target: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
    let length = target.len();
    let interlaced = reader.info().interlaced;
    let row_bytes = length / height as usize;
    let filled = if interlaced {
        read_passes(reader, target, row_bytes, channels * size_of::<T>())
    } else {
        let rows = target.chunks_mut(row_bytes).map_while(|row| reader.read_row(row).ok().flatten());
        rows.count() * row_bytes
    };
    let decoded = filled as f64 / length as f64;
    require_most(Format::Png, decoded)?;
    // Reading past the last row checks the last chunk's checksum.
    if filled == length
        && let Err(cause @ png::DecodingError::Format(_)) = reader.next_row()
    {
        return Err(failure(cause));
    }
    values.iter_mut().for_each(|value| *value = native(*value));
    let mut picture = samples::picture(width, height, channels, values);
    if !interlaced {
        samples::blank_from(&mut picture, (filled / row_bytes) as u32);
    }
    Ok(StoredPixels { picture, decoded })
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
    let is_16_bit = reader.output_color_type().1 == BitDepth::Sixteen;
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
