//! GIF, still or animated.

use std::io::Cursor;
use std::ops::Range;
use std::time::Duration;

use gif::{ColorOutput, DecodeOptions, DecodingError, DisposalMethod, MemoryLimit, Repeat};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::codecs::Format;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{
    Bands, Bytes, Compositor, Disposal, Frames, Header, Opened, Options, Patch, SharedBytes, StoredPixels,
    cursor, cut_short, damaged, samples, share_found,
};
use crate::pixels::{Picture, Shape};

type Decoder = gif::Decoder<Cursor<SharedBytes>>;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let mut decoder = start(bytes, true)?;
    let (mut width, mut height) = (u32::from(decoder.width()), u32::from(decoder.height()));
    let mut whole = 0;
    let mut cut = false;
    let mut is_plain = false;
    while !cut && let Some(frame) = decoder.read_next_frame().transpose() {
        let Ok(frame) = frame else {
            cut = true;
            continue;
        };
        options.limit.check(frame.width, frame.height)?;
        if whole == 0 {
            // Some writers give too small a screen; browsers enlarge it to hold the first frame.
            width = width.max(u32::from(frame.left) + u32::from(frame.width));
            height = height.max(u32::from(frame.top) + u32::from(frame.height));
            is_plain = !frame.interlaced && (frame.width.into(), frame.height.into()) == (width, height);
        }
        whole += 1;
    }
    // The file counts repeats after the first showing.
    let plays = match decoder.repeat() {
        Repeat::Infinite => 0,
        Repeat::Finite(repeats) => u32::from(repeats) + 1,
    };
    let mut header = Header::plain(Format::Gif, width, height).animated(whole, plays, cut);
    header.indexed = true;
    header.colours = Colours::new(decoder.icc_profile(), Model::Rgb);
    header.metadata.xmp = decoder.xmp_metadata().map(<[u8]>::to_vec);
    let bytes = bytes.clone();
    if whole == 1 && is_plain {
        return Ok(Opened::banded(header, bands(bytes, Shape::rgba8(width, height))));
    }
    let options = *options;
    Ok(Opened::moving(header, move || {
        let mut decoder = start(&bytes, false)?;
        if whole == 1 {
            let (patch, decoded, delay) = patch(&mut decoder, &options)?;
            let picture = Compositor::show_alone(patch, width, height);
            return Ok(Box::new(std::iter::once(Ok((StoredPixels { picture, decoded }, delay)))) as Frames);
        }
        let mut compositor = Compositor::new(width, height, false);
        Ok(Box::new(std::iter::repeat_with(move || frame(&mut decoder, &mut compositor, &options))) as Frames)
    }))
}

/// A still that fills its screen, from the top down.
fn bands(bytes: Bytes, shape: Shape) -> Bands {
    Bands::sequential(shape, move || {
        let mut decoder = start(&bytes, false)?;
        decoder.next_frame_info().map_err(failure)?;
        let mut found = 0;
        Ok(move |rows: Range<u32>| {
            let mut picture = Picture::new(shape.sized(shape.width, rows.len() as u32));
            if found == rows.start {
                found += read_rows(&mut decoder, &mut picture, 0..rows.len() as u32);
            }
            let decoded = if found < rows.end { share_found(Format::Gif, found, shape.height)? } else { 1.0 };
            samples::blacken_clear(&mut picture);
            Ok(StoredPixels { picture, decoded })
        })
    })
}

/// Fills the rows of `picture` in the order given, and returns how many the file held.
fn read_rows(decoder: &mut Decoder, picture: &mut Picture, order: impl Iterator<Item = u32>) -> u32 {
    order.take_while(|&y| decoder.fill_buffer(picture.row_mut(y)).unwrap_or(false)).count() as u32
}

fn failure(cause: DecodingError) -> Error {
    match cause {
        DecodingError::UnexpectedEof | DecodingError::Io(_) => cut_short(Format::Gif),
        cause => damaged(Format::Gif, cause),
    }
}

fn start(bytes: &Bytes, skim: bool) -> Result<Decoder> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    options
        .set_memory_limit(limits::FILE_BYTES.try_into().map_or(MemoryLimit::Unlimited, MemoryLimit::Bytes));
    options.skip_frame_decoding(skim);
    options.allow_unknown_blocks(true);
    options.read_info(cursor(bytes)).map_err(failure)
}

fn frame(
    decoder: &mut Decoder,
    compositor: &mut Compositor,
    options: &Options,
) -> Result<(StoredPixels, Duration)> {
    let (patch, decoded, delay) = patch(decoder, options)?;
    Ok((StoredPixels { picture: compositor.show(&patch), decoded }, delay))
}

/// The next frame as it is stored, the share of it that the file holds, and its delay.
fn patch(decoder: &mut Decoder, options: &Options) -> Result<(Patch, f64, Duration)> {
    let frame = decoder.next_frame_info().map_err(failure)?.ok_or_else(|| cut_short(Format::Gif))?.clone();
    options.limit.check(frame.width, frame.height)?;
    let mut picture = Picture::new(Shape::rgba8(frame.width.into(), frame.height.into()));
    let height = picture.height();
    let passes: &[_] = if frame.interlaced { &[(0, 8), (4, 8), (2, 4), (1, 2)] } else { &[(0, 1)] };
    let order = passes.iter().flat_map(|&(first, step)| (first..height).step_by(step));
    let rows = read_rows(decoder, &mut picture, order);
    let decoded = if picture.bytes().is_empty() { 1.0 } else { share_found(Format::Gif, rows, height)? };
    let disposal = match frame.dispose {
        DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
        DisposalMethod::Background => Disposal::Clear,
        DisposalMethod::Previous => Disposal::Restore,
    };
    let patch = Patch { picture, x: frame.left.into(), y: frame.top.into(), blend: true, disposal };
    Ok((patch, decoded, Duration::from_millis(u64::from(frame.delay) * 10)))
}
