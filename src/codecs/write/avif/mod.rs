//! AVIF. maroontree compresses the planes; its container has no place for XMP or a grid, so they
//! are moved into one that is put together here.

mod container;

use maroontree::{BitDepth, ChromaFormat, EncodeConfig, PlanarImage, Speed};

use self::container::Layer;
use super::plan::EmbeddedMetadata;
use super::{Chroma, Options, samples};
use crate::base::error::{Error, Result};
use crate::codecs::fields::Fields;
use crate::codecs::{Format, Info};
use crate::pixels::{Picture, Rect, Shape, Source, read_rect};

/// `--quality` beside the encoder's own scale, on which the same look has a lower number.
const QUALITIES: [(u8, u8); 8] =
    [(1, 1), (20, 8), (40, 26), (60, 38), (80, 49), (90, 72), (95, 85), (100, 100)];
/// From this quality up, colour is stored in full whatever the source.
const FULL_CHROMA_QUALITY: u8 = 80;
/// A larger picture takes the next quicker setting, which is three times as quick and a sixth larger.
const LARGE_PIXELS: usize = 16_000_000;
/// The encoder's limit. A longer picture is stored as a grid of cells.
const MAX_CELL_SIDE: u32 = 16_383;
/// The standard's least, for a cell of a grid.
const MIN_CELL_SIDE: u32 = 64;

/// `whole` is the picture's shape, of which `pixels` may be a sample.
pub fn encode(
    pixels: &Source,
    whole: Shape,
    quality: Option<u8>,
    origin: &Info,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    let shape = pixels.shape();
    let quality = quality.unwrap_or(100);
    let had_half_chroma = origin.format == Format::Jpeg && !origin.jpeg_full_chroma;
    let may_halve = had_half_chroma && quality < FULL_CHROMA_QUALITY && !shape.alpha;
    let cell = cell_shape(shape);
    let chroma = match options.chroma {
        // Halved colour would need a grid, and each of its cells, to have even sides.
        _ if cell != shape => Chroma::Full,
        Some(chroma) => chroma,
        None if may_halve => Chroma::Half,
        None => Chroma::Full,
    };
    let speed = match (options.optimize, whole.pixels() > LARGE_PIXELS) {
        (true, false) => Speed::Slow,
        (false, true) => Speed::Fast,
        _ => Speed::Medium,
    };
    let config = EncodeConfig::new()
        .with_quality(own_quality(quality))
        .with_chroma(if chroma == Chroma::Half { ChromaFormat::Yuv420 } else { ChromaFormat::Yuv444 })
        // It removes ringing, of which a higher quality has too little to repay the time.
        .with_cdef(quality < FULL_CHROMA_QUALITY && speed != Speed::Fast)
        .with_speed(speed)
        .with_threads(rayon::current_num_threads());

    let mut colour = Layer { cell, chroma: Some(chroma), cells: Vec::new() };
    let mut alpha = Layer { cell, chroma: None, cells: Vec::new() };
    for y in (0..shape.height).step_by(cell.height as usize) {
        for x in (0..shape.width).step_by(cell.width as usize) {
            let (right, bottom) = ((x + cell.width).min(shape.width), (y + cell.height).min(shape.height));
            let part = padded(read_rect(pixels.as_ref(), Rect::between(x, y, right, bottom))?, cell);
            // Blocks with a palette suit a drawing, but give a photo's edges steps.
            let config = config
                .clone()
                .with_screen_content(samples::is_drawn(part.bytes(), part.shape().pixel_bytes()));
            let (planes, opacity) = planes(part).map_err(Error::internal)?;
            colour
                .cells
                .push(coded_data(&maroontree::encode_rgb8(&planes, &config).map_err(Error::internal)?)?);
            if let Some(opacity) = opacity {
                let coded = maroontree::encode_lossless_gray_obu(&opacity, true, config.threads);
                alpha.cells.push(coded.map_err(Error::internal)?);
            }
        }
    }
    Ok(container::file(shape, colour, shape.alpha.then_some(alpha), embedded))
}

fn own_quality(quality: u8) -> u8 {
    let above = QUALITIES.partition_point(|&(ours, _)| ours < quality).clamp(1, QUALITIES.len() - 1);
    let ((low, own_low), (high, own_high)) = (QUALITIES[above - 1], QUALITIES[above]);
    let share = f32::from(quality.saturating_sub(low)) / f32::from(high - low);
    own_low + (share * f32::from(own_high - own_low)).round() as u8
}

/// The picture itself if the encoder takes it; else the fewest equal parts that cover it.
fn cell_shape(shape: Shape) -> Shape {
    if shape.long_side() <= MAX_CELL_SIDE {
        return shape;
    }
    let side = |side: u32| side.div_ceil(side.div_ceil(MAX_CELL_SIDE)).max(MIN_CELL_SIDE);
    shape.sized(side(shape.width), side(shape.height))
}

/// `part` with its last column and row repeated to fill `cell`.
fn padded(part: Picture, cell: Shape) -> Picture {
    if part.shape() == cell {
        return part;
    }
    Picture::from_fn(cell, |x, y| part.get(x.min(part.width() - 1), y.min(part.height() - 1)))
}

/// The colour, and the alpha if there is any.
fn planes(
    mut picture: Picture,
) -> Result<(PlanarImage<u8>, Option<PlanarImage<u8>>), maroontree::EncodeError> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let mut opacity = None;
    if picture.shape().alpha {
        let alphas: Vec<u8> = picture.pixels::<u8, 4>().iter().map(|pixel| pixel[3]).collect();
        opacity = Some(PlanarImage::from_luma(width, height, BitDepth::Eight, &alphas)?);
        colour_clear_pixels(picture.pixels_mut(), width);
        picture = picture.convert(false, false);
    }
    Ok((PlanarImage::from_interleaved_rgb(width, height, BitDepth::Eight, picture.bytes())?, opacity))
}

/// Gives clear pixels the mean colour of the visible ones in their block, or else in the last block that
/// had any. Black would make an edge that costs bytes and bleeds into the picture.
fn colour_clear_pixels(pixels: &mut [[u8; 4]], width: usize) {
    const BLOCK: usize = 16;
    let mut mean = [0; 3];
    for band in pixels.chunks_mut(BLOCK * width) {
        for left in (0..width).step_by(BLOCK) {
            let columns = left..(left + BLOCK).min(width);
            let block = || band.chunks(width).flat_map(|row| &row[columns.clone()]);
            let weight: u32 = block().map(|pixel| u32::from(pixel[3])).sum();
            let total = |channel: usize| -> u32 {
                block().map(|pixel| u32::from(pixel[channel]) * u32::from(pixel[3])).sum()
            };
            if let Some(weight) = std::num::NonZero::new(weight) {
                mean = [0, 1, 2].map(|channel| (total(channel) / weight) as u8);
            }
            let block = band.chunks_mut(width).flat_map(|row| &mut row[columns.clone()]);
            block.filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel[..3].copy_from_slice(&mean));
        }
    }
}

/// The AV1 data of a file that holds one picture and nothing else.
fn coded_data(file: &[u8]) -> Result<Vec<u8>> {
    let mut fields = Fields::big(file);
    let mut boxes = std::iter::from_fn(|| {
        let length = fields.u32()? as usize;
        fields.take(length.checked_sub(4)?)
    });
    let data = boxes.find_map(|named| named.strip_prefix(b"mdat"));
    data.map(<[u8]>::to_vec).ok_or_else(|| Error::internal("the AVIF encoder wrote no data"))
}
