//! WebP, still or animated. libwebp compresses each picture; the container is put together here, in
//! safe code where its muxer would need more bindings.

#![allow(unsafe_code, reason = "calls into a decoder or encoder with a C interface")]

use libwebp_sys as libwebp;

use super::Options;
use super::plan::EmbeddedMetadata;
use super::samples::{changed, is_drawn};
use crate::base::error::{Error, Result};
use crate::codecs::fields::Fields;
use crate::codecs::metadata::Metadata;
use crate::codecs::read::Frame;
use crate::pixels::{Picture, Rect, Shape, Source, gather};

const HAS_ANIMATION: u8 = 0x02;
const HAS_XMP: u8 = 0x04;
const HAS_EXIF: u8 = 0x08;
const HAS_ALPHA: u8 = 0x10;
const HAS_PROFILE: u8 = 0x20;
/// "RIFF", a length and "WEBP".
const HEADER_BYTES: usize = 12;
/// The chunk that says which features a file has, with its name and length.
const FEATURES_BYTES: usize = 18;
/// Without loss, libwebp looks for repeats in the 256 rows above. Past this width they outgrow the cache,
/// and the time grows faster than the pixels.
const WIDE: u32 = 2048;
/// At this effort it looks in 64 rows, which is as good for a photograph.
const NEAR_SEARCH_EFFORT: f32 = 50.0;

/// Without a `quality` the file is lossless.
pub fn encode(
    pixels: &Source,
    quality: Option<u8>,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    let plain = compress(gather(pixels)?.as_ref(), quality, options.optimize)?;
    if embedded.icc.is_none() && embedded.metadata.exif.is_none() && embedded.metadata.xmp.is_none() {
        return Ok(plain);
    }
    let shape = pixels.shape();
    Ok(extended(shape, if shape.alpha { HAS_ALPHA } else { 0 }, picture_chunks(&plain), embedded))
}

/// `frames` are RGBA, and are shown `plays` times, or for ever if that is 0.
pub fn animate(
    shape: Shape,
    plays: u32,
    frames: impl Iterator<Item = Result<Frame>>,
    quality: Option<u8>,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    const REPLACE_WITHOUT_BLENDING: u8 = 0x02;
    const CLEAR_GROUND: [u8; 4] = [0; 4];
    let mut chunks = Vec::new();
    let mut features = HAS_ANIMATION;
    let mut shown = None;
    put_chunk(
        &mut chunks,
        b"ANIM",
        &[&CLEAR_GROUND, &u16::try_from(plays).unwrap_or(u16::MAX).to_le_bytes()],
    );
    for frame in frames {
        let Frame { picture, delay } = frame?;
        let rect = shown.as_ref().map_or(shape.bounds(), |shown| changed(shown, &picture));
        // Offsets are stored halved.
        let rect = Rect::between(rect.x & !1, rect.y & !1, rect.right(), rect.bottom());
        let part = picture.crop(rect);
        features |= if part.is_opaque() { 0 } else { HAS_ALPHA };
        let milliseconds = (delay.as_secs_f64() * 1e3).round().min(f64::from(0xff_ffff)) as u32;
        let place = [rect.x / 2, rect.y / 2, rect.width - 1, rect.height - 1, milliseconds].map(three_bytes);
        let plain = compress(&part, quality, options.optimize)?;
        put_chunk(
            &mut chunks,
            b"ANMF",
            &[place.as_flattened(), &[REPLACE_WITHOUT_BLENDING], picture_chunks(&plain)],
        );
        shown = Some(picture);
    }
    Ok(extended(shape, features, &chunks, embedded))
}

/// The WebP `source`, whose canvas is `shape`, with other metadata; none if it is damaged.
pub fn with_metadata(source: &[u8], shape: Shape, metadata: &Metadata) -> Option<Vec<u8>> {
    /// The byte of a lossless picture's header that has the flag for alpha, which is the same bit.
    const LOSSLESS_FLAGS: usize = 4;
    let length = Fields::little(source).at(4).u32()? as usize;
    let mut fields = Fields::little(source.get(HEADER_BYTES..length.checked_add(8)?)?);
    let mut embedded = EmbeddedMetadata { metadata: metadata.clone(), ..EmbeddedMetadata::default() };
    let mut features = 0;
    let mut picture = Vec::new();
    while let Some(name) = fields.take(4) {
        let length = fields.u32()? as usize;
        let data = fields.take(length)?;
        fields = fields.at(length % 2);
        match name {
            b"VP8X" => features |= data.first()? & (HAS_ANIMATION | HAS_ALPHA),
            b"VP8L" => features |= data.get(LOSSLESS_FLAGS)? & HAS_ALPHA,
            b"ICCP" => embedded.icc = Some(data),
            _ => {}
        }
        if matches!(name, b"VP8 " | b"VP8L" | b"ALPH" | b"ANIM" | b"ANMF") {
            put_chunk(&mut picture, name.try_into().ok()?, &[data]);
        }
    }
    Some(extended(shape, features, &picture, &embedded))
}

/// The compressed picture, and its alpha, out of a file with no metadata.
fn picture_chunks(plain: &[u8]) -> &[u8] {
    let chunks = &plain[HEADER_BYTES..];
    if chunks.starts_with(b"VP8X") { &chunks[FEATURES_BYTES..] } else { chunks }
}

/// A file in the extended format, which has room for animation and metadata.
fn extended(shape: Shape, features: u8, picture: &[u8], embedded: &EmbeddedMetadata) -> Vec<u8> {
    let exif = embedded.metadata.exif.as_deref();
    let xmp = embedded.metadata.xmp.as_deref();
    let present = [(embedded.icc, HAS_PROFILE), (exif, HAS_EXIF), (xmp, HAS_XMP)];
    let features = present.iter().fold(features, |all, (block, flag)| all | block.map_or(0, |_| *flag));
    let size = [shape.width - 1, shape.height - 1].map(three_bytes);
    let mut chunks = Vec::new();
    put_chunk(&mut chunks, b"VP8X", &[&[features, 0, 0, 0], size.as_flattened()]);
    embedded.icc.inspect(|icc| put_chunk(&mut chunks, b"ICCP", &[icc]));
    chunks.extend_from_slice(picture);
    exif.inspect(|exif| put_chunk(&mut chunks, b"EXIF", &[exif]));
    xmp.inspect(|xmp| put_chunk(&mut chunks, b"XMP ", &[xmp]));
    let mut file = Vec::new();
    put_chunk(&mut file, b"RIFF", &[b"WEBP", &chunks]);
    file
}

fn three_bytes(number: u32) -> [u8; 3] {
    let [low, middle, high, _] = number.to_le_bytes();
    [low, middle, high]
}

fn put_chunk(file: &mut Vec<u8>, name: &[u8; 4], parts: &[&[u8]]) {
    let body = parts.concat();
    file.extend(name.iter().chain(&(body.len() as u32).to_le_bytes()));
    file.extend(body);
    file.resize(file.len().next_multiple_of(2), 0);
}

/// An 8-bit picture as a whole file with no metadata.
fn compress(picture: &Picture, quality: Option<u8>, optimize: bool) -> Result<Vec<u8>> {
    let mismatch = |()| Error::internal("libwebp has another version than its bindings");
    let mut config = libwebp::WebPConfig::new().map_err(mismatch)?;
    config.thread_level = 1;
    config.lossless = quality.is_none().into();
    if optimize {
        // Without loss, the quality is the effort; at 100 it takes ten times as long for next to nothing.
        config.method = 6;
        config.quality = 90.0;
    }
    let shape = picture.shape();
    if !optimize && shape.width > WIDE && !is_drawn(picture.bytes(), shape.pixel_bytes()) {
        config.quality = NEAR_SEARCH_EFFORT;
    }
    config.quality = quality.map_or(config.quality, f32::from);
    let mut target = libwebp::WebPPicture::new().map_err(mismatch)?;
    (target.width, target.height, target.use_argb) =
        (shape.width as i32, shape.height as i32, config.lossless);
    let import = if shape.alpha { libwebp::WebPPictureImportRGBA } else { libwebp::WebPPictureImportRGB };
    let mut file = Vec::new();
    target.writer = Some(append);
    target.custom_ptr = (&raw mut file).cast();
    // SAFETY: the picture's bytes are `height` rows of the stated length, and libwebp copies them.
    // `file` outlives the calls, and `target` is freed once, after its last use of the pixels.
    let done = unsafe {
        let done = import(&mut target, picture.bytes().as_ptr(), shape.row_bytes() as i32) != 0
            && libwebp::WebPEncode(&config, &mut target) != 0;
        libwebp::WebPPictureFree(&mut target);
        done
    };
    if done {
        return Ok(file);
    }
    Err(Error::limit(format!("WebP cannot hold this picture ({:?}).", target.error_code))
        .hint("Lower --quality, shrink the picture, or save as JPEG or PNG."))
}

/// libwebp's callback for each piece of the file.
unsafe extern "C" fn append(data: *const u8, length: usize, picture: *const libwebp::WebPPicture) -> i32 {
    if length > 0 {
        // SAFETY: libwebp passes `length` readable bytes and the picture that `compress` set up,
        // whose `custom_ptr` is a vector that nothing else uses meanwhile.
        unsafe {
            (*(*picture).custom_ptr.cast::<Vec<u8>>()).extend(std::slice::from_raw_parts(data, length))
        };
    }
    1
}
