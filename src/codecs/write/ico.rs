//! Icons: the picture at several sizes, each stored as a PNG.

use image::ExtendedColorType;
use image::codecs::ico::{IcoEncoder, IcoFrame};

use super::deflate::Effort;
use super::plan::EmbeddedMetadata;
use super::png;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::decoder::samples::blacken_clear;
use crate::pixels::resample::resize;
use crate::pixels::{Picture, Shape, Source, gather};

const USUAL_SIZES: [u32; 4] = [16, 32, 48, 256];

/// One square for each of `sizes`; with none given, the usual sizes in the picture's own proportions.
pub fn encode(pixels: &Source, sizes: &[u32], notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
    let picture = gather(pixels)?;
    let squares = !sizes.is_empty();
    let side = picture.shape().long_side();
    let mut sizes = if squares { sizes.to_vec() } else { USUAL_SIZES.map(|size| size.min(side)).to_vec() };
    // Readers that take only one picture take the first.
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes.dedup();
    let entries: Vec<Picture> =
        sizes.iter().map(|&size| entry(&picture, size, squares)).collect::<Result<_>>()?;
    notices.extend(remarks(picture.shape(), &sizes, squares));
    ico_of(&entries)
}

/// An icon of these RGBA pictures, which are at most 256 pixels a side, the largest first.
pub fn ico_of(entries: &[Picture]) -> Result<Vec<u8>> {
    let frames = entries.iter().map(|entry| {
        let file = png::encode(entry, false, &EmbeddedMetadata::default(), Effort::Small)?;
        IcoFrame::with_encoded(file, entry.width(), entry.height(), ExtendedColorType::Rgba8)
            .map_err(Error::internal)
    });
    let mut file = Vec::new();
    IcoEncoder::new(&mut file)
        .encode_images(&frames.collect::<Result<Vec<_>>>()?)
        .map_err(Error::internal)?;
    Ok(file)
}

/// The size of each picture in an icon that [`encode`] wrote, smallest first.
pub fn icon_sizes(file: &[u8]) -> Vec<(u32, u32)> {
    let [_, _, _, _, count, _, entries @ ..] = file else { return Vec::new() };
    // An entry of the directory starts with its width and height, where 0 means 256.
    let side = |byte: u8| u32::from(byte.wrapping_sub(1)) + 1;
    let entries = entries.chunks_exact(16).take(usize::from(*count));
    entries.rev().map(|entry| (side(entry[0]), side(entry[1]))).collect()
}

fn entry(picture: &Picture, size: u32, square: bool) -> Result<Picture> {
    let shape = picture.shape().scaled(f64::from(size) / f64::from(picture.shape().long_side()));
    let scaled =
        if shape == picture.shape() { picture.clone() } else { resize(picture, shape.width, shape.height)? };
    let mut scaled = scaled.convert(true, false);
    blacken_clear(&mut scaled);
    if !square {
        return Ok(scaled);
    }
    let mut canvas = Picture::new(Shape::rgba8(size, size));
    canvas.paste(&scaled, (size - shape.width) / 2, (size - shape.height) / 2);
    Ok(canvas)
}

fn remarks(shape: Shape, sizes: &[u32], squares: bool) -> Vec<Notice> {
    let mut notices = Vec::new();
    if squares && shape.width != shape.height {
        notices.push(Notice::note(NoticeCode::IconSizes, "Each size was padded to a square."));
    }
    if !squares && shape.width != shape.height {
        let message = "The icon is not square, so it may be shown stretched. To pad it, add --sizes 16,32,48";
        notices.push(Notice::warning(NoticeCode::IconNotSquare, message));
    }
    if let Some(size) = sizes.first().filter(|&&size| size > shape.long_side()) {
        let message =
            format!("Size {size} enlarges the {}x{} picture and adds no detail.", shape.width, shape.height);
        notices.push(Notice::warning(NoticeCode::Enlarged, message));
    }
    notices
}
