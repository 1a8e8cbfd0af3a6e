//! PNG, with bands of rows filtered and deflated on all cores and joined into one stream. The `png`
//! crate compresses on one core.

mod animated;
mod bands;
mod chunks;
mod filter;

pub use self::animated::animate;
use self::bands::Band;
use self::chunks::{COLOUR, GREY, INDEXED, WITH_ALPHA, begin};
use super::deflate::Effort;
use super::palette::{Indexed, Survey, WHITE};
use super::plan::EmbeddedMetadata;
use super::{Options, samples};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::Info;
use crate::codecs::metadata::Metadata;
use crate::codecs::png::{self, SIGNATURE, put_chunk};
use crate::pixels::{Rows, Shape, Source, gather};

/// A picture that fits a palette, or one bit, is stored so, unless its source had none and that is no smaller.
pub fn still(
    pixels: &Source,
    grey: bool,
    origin: &Info,
    options: &Options,
    embedded: &EmbeddedMetadata,
    notices: &mut Vec<Notice>,
) -> Result<Vec<u8>> {
    let file = if options.palette.is_some() {
        let palette = Indexed::new(gather(pixels)?.as_ref(), options.palette);
        notices.extend(palette.notice());
        indexed(pixels.shape(), &palette, embedded)?
    } else {
        let Survey { pixels, indexed: palette } = Survey::of(pixels, grey, origin)?;
        let direct = || encode(pixels.as_ref(), grey, embedded, Effort::Small);
        let packed = match palette {
            Some(palette) if grey => {
                palette.bilevel(WHITE).map(|white| bilevel(pixels.shape(), &white, embedded))
            }
            palette => palette.map(|palette| indexed(pixels.shape(), &palette, embedded)),
        };
        match packed.transpose()? {
            Some(packed) if origin.had_palette() => packed,
            Some(packed) => std::cmp::min_by_key(packed, direct()?, Vec::len),
            None => direct()?,
        }
    };
    if options.optimize { optimized(&file) } else { Ok(file) }
}

pub fn encode(pixels: &dyn Rows, grey: bool, embedded: &EmbeddedMetadata, effort: Effort) -> Result<Vec<u8>> {
    let shape = pixels.shape();
    let kind = if grey { GREY } else { COLOUR } | if shape.alpha { WITH_ALPHA } else { 0 };
    let file = begin(shape, if shape.is_16_bit { 16 } else { 8 }, kind, embedded)?;
    Ok(finish(file, bands::of_pixels(pixels, grey, effort)?))
}

fn indexed(shape: Shape, palette: &Indexed, embedded: &EmbeddedMetadata) -> Result<Vec<u8>> {
    let bits = samples::index_bits(palette.colours.len());
    let mut file = begin(shape, bits, INDEXED, embedded)?;
    chunks::put_palette(&mut file, &palette.colours);
    Ok(finish(file, bands::of_indices(&palette.indices, shape.width, bits)?))
}

fn bilevel(shape: Shape, white: &[u8], embedded: &EmbeddedMetadata) -> Result<Vec<u8>> {
    Ok(finish(begin(shape, 1, GREY, embedded)?, bands::of_indices(white, shape.width, 1)?))
}

fn finish(mut file: Vec<u8>, bands: Vec<Band>) -> Vec<u8> {
    bands::join(bands, |parts| put_chunk(&mut file, b"IDAT", parts));
    put_chunk(&mut file, b"IEND", &[]);
    file
}

/// The same pixels and metadata in as few bytes as oxipng's default settings find.
pub fn optimized(file: &[u8]) -> Result<Vec<u8>> {
    oxipng::optimize_from_memory(file, &oxipng::Options::default()).map_err(Error::internal)
}

/// The PNG `source` with other metadata; none if it is damaged.
pub fn with_metadata(source: &[u8], options: &Options, metadata: &Metadata) -> Result<Option<Vec<u8>>> {
    /// All that decides how the picture looks.
    const KEPT: [&[u8]; 14] = [
        b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP",
        b"mDCV", b"cLLI", b"sBIT",
    ];
    let mut chunks = png::chunks(source);
    let Some((b"IHDR", header)) = chunks.next() else { return Ok(None) };
    let mut file = SIGNATURE.to_vec();
    put_chunk(&mut file, b"IHDR", &[header]);
    chunks::put_metadata(&mut file, metadata)?;
    for (name, data) in chunks.filter(|(name, _)| KEPT.contains(name)) {
        put_chunk(&mut file, name.try_into().map_err(Error::internal)?, &[data]);
    }
    put_chunk(&mut file, b"IEND", &[]);
    Ok(Some(file)
        .filter(|_| png::is_whole(source))
        .and_then(|file| if options.optimize { optimized(&file).ok() } else { Some(file) }))
}
