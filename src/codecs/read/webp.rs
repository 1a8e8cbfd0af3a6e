//! WebP, still or animated. libwebp decodes each picture; the container is read here,
//! in safe code, since its demuxer would be more bindings.

#![allow(unsafe_code, reason = "calls into a decoder or encoder with a C interface")]

use std::time::Duration;

use libwebp_sys::{self as webp, VP8StatusCode, WEBP_CSP_MODE};

use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{
    Bytes, Compositor, Disposal, Frames, Header, Opened, Patch, StoredPixels, blocks, cut_short, damaged,
    samples, share_found,
};
use crate::codecs::fields::Fields;
use crate::codecs::metadata::Metadata;
use crate::pixels::{Picture, Shape};

const FILE_HEADER_BYTES: usize = 12;

struct Chunk<'a> {
    name: &'a [u8],
    data: &'a [u8],
    whole: bool,
}

fn next_chunk<'a>(fields: &mut Fields<'a>) -> Option<Chunk<'a>> {
    let name = fields.take(4)?;
    let length = fields.u32()? as usize;
    let data = fields.take_up_to(length);
    fields.take_up_to(length % 2);
    Some(Chunk { name, data, whole: data.len() == length })
}

fn chunks(file: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut fields = Fields::little(file).at(FILE_HEADER_BYTES);
    std::iter::from_fn(move || next_chunk(&mut fields))
}

pub fn open(bytes: &Bytes) -> Result<Opened> {
    let shape = shape_of(bytes)?;
    let find = |name: &[u8]| chunks(bytes).find(|chunk| chunk.name == name).map(|chunk| chunk.data);
    let exif = find(b"EXIF").and_then(blocks::exif);
    let metadata = Metadata { exif, xmp: find(b"XMP ").map(<[u8]>::to_vec), ..Metadata::default() };
    let mut header = Header::plain(Format::Webp, shape.width, shape.height).oriented_by(metadata);
    header.lossless = is_lossless(bytes);
    header.colours = Colours::new(find(b"ICCP"), Model::Rgb);
    let Some(control) = find(b"ANIM") else {
        let bytes = bytes.clone();
        return Ok(Opened::still(header, move || scan(&bytes, shape)));
    };
    let whole = chunks(bytes).filter(|chunk| chunk.name == b"ANMF" && chunk.whole).count();
    let promised = Fields::little(bytes).at(4).u32().unwrap_or(0) as usize + 8;
    let plays = Fields::little(control).at(4).u16().unwrap_or(0);
    let header = header.animated(whole as u32, plays.into(), bytes.len() < promised);
    let bytes = bytes.clone();
    Ok(Opened::moving(header, move || Ok(frames(bytes, shape))))
}

/// Whether the still, or every frame, is coded as VP8L.
fn is_lossless(file: &[u8]) -> bool {
    const FRAME_HEADER_BYTES: usize = 16;
    let is_lossy = |chunk: Chunk| match chunk.name {
        b"ANMF" => {
            let mut fields = Fields::little(chunk.data).at(FRAME_HEADER_BYTES);
            std::iter::from_fn(|| next_chunk(&mut fields)).any(|inner| inner.name == b"VP8 ")
        }
        name => name == b"VP8 ",
    };
    !chunks(file).any(is_lossy)
}

pub fn shape_of(data: &[u8]) -> Result<Shape> {
    // SAFETY: the struct is plain numbers, for which zero is valid, and libwebp reads only `data`.
    let (status, features) = unsafe {
        let mut features = std::mem::zeroed();
        (webp::WebPGetFeatures(data.as_ptr(), data.len(), &raw mut features), features)
    };
    match status {
        VP8StatusCode::VP8_STATUS_OK => Ok(Shape {
            alpha: features.has_alpha != 0,
            ..Shape::rgb8(features.width as u32, features.height as u32)
        }),
        VP8StatusCode::VP8_STATUS_NOT_ENOUGH_DATA => Err(cut_short(Format::Webp)),
        _ => Err(damaged(Format::Webp, "its header cannot be read")),
    }
}

/// Decodes incrementally, which yields the top of a truncated picture.
pub fn scan(data: &[u8], shape: Shape) -> Result<StoredPixels> {
    let mut picture = Picture::new(shape);
    let mode = if shape.alpha { WEBP_CSP_MODE::MODE_RGBA } else { WEBP_CSP_MODE::MODE_RGB };
    let target = picture.bytes_mut();
    let mut rows = 0;
    let unused = std::ptr::null_mut();
    // SAFETY: libwebp checks the picture against the buffer's length and stride, both buffers outlive
    // the decoder, and each call accepts a null decoder and null outputs.
    unsafe {
        let decoder = webp::WebPINewRGB(mode, target.as_mut_ptr(), target.len(), shape.row_bytes() as i32);
        webp::WebPIUpdate(decoder, data.as_ptr(), data.len());
        webp::WebPIDecGetRGB(decoder, &raw mut rows, unused, unused, unused);
        webp::WebPIDelete(decoder);
    }
    let decoded = share_found(Format::Webp, rows as u32, shape.height)?;
    samples::blank_from(&mut picture, rows as u32);
    Ok(StoredPixels { picture, decoded })
}

fn frames(bytes: Bytes, shape: Shape) -> Frames {
    let mut compositor = Compositor::new(shape.width, shape.height, false);
    let mut left = bytes.len() - FILE_HEADER_BYTES;
    Box::new(std::iter::from_fn(move || {
        let mut fields = Fields::little(&bytes[bytes.len() - left..]);
        let chunk = std::iter::from_fn(|| next_chunk(&mut fields)).find(|chunk| chunk.name == b"ANMF")?;
        left = fields.rest.len();
        Some(frame(Fields::little(chunk.data), shape, &mut compositor))
    }))
}

fn frame(mut fields: Fields, bounds: Shape, compositor: &mut Compositor) -> Result<(StoredPixels, Duration)> {
    let [x, y, _width, _height, delay] = [(); 5].map(|()| fields.number(3).unwrap_or(0));
    let flags = fields.u8().unwrap_or(0);
    let shape = Shape { alpha: true, ..shape_of(fields.rest)? };
    if shape.width > bounds.width || shape.height > bounds.height {
        return Err(damaged(Format::Webp, "a frame is larger than the picture"));
    }
    let StoredPixels { picture, decoded } = scan(fields.rest, shape)?;
    let disposal = if flags & 1 == 0 { Disposal::Keep } else { Disposal::Clear };
    let patch = Patch { picture, x: x as u32 * 2, y: y as u32 * 2, blend: flags & 2 == 0, disposal };
    Ok((StoredPixels { picture: compositor.show(&patch), decoded }, Duration::from_millis(delay)))
}
