//! `--quality auto`: the lowest quality that looks the same, by the SSIMULACRA2 metric.

use std::sync::Arc;

use ssimulacra2::{LinearRgb, compute_frame_ssimulacra2};

use super::options::LOWEST_AUTOMATIC_QUALITY;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::read;
use crate::pixels::{Picture, Rect, Source, Space, gather};

/// The metric's "very high quality": a loss that an average observer does not notice side by side.
const SAME_SCORE: f64 = 80.0;
const HIGHEST_QUALITY: u8 = 95;
/// The metric needs a picture at least this wide and high.
const MIN_SIDE: u32 = 8;
/// A larger picture is judged by a mosaic of tiles from all over it, which bounds the time.
const SAMPLE_TILES: u32 = 16;
const TILE: u32 = 256;
/// Tiles start on a codec's largest block, so that they are compressed as they are in the whole.
const BLOCK: u32 = 16;

/// `compress` makes a file of a picture at a quality. None if the picture is too small to judge.
pub fn lowest_quality(
    pixels: &Source,
    compress: impl Fn(&Source, u8) -> Result<Vec<u8>>,
    notices: &mut Vec<Notice>,
) -> Result<Option<u8>> {
    if pixels.shape().width.min(pixels.shape().height) < MIN_SIDE {
        return Ok(None);
    }
    let sample = sample(gather(pixels)?);
    let reference = linear(&sample)?;
    let sample: Source = sample;
    let score = |quality| {
        let decoded = read::decode(&compress(&sample, quality)?.into(), &read::Options::default())?;
        let compressed = linear(gather(&decoded.pixels)?.as_ref())?;
        compute_frame_ssimulacra2(reference.clone(), compressed).map_err(Error::internal)
    };
    let mut candidates = LOWEST_AUTOMATIC_QUALITY..HIGHEST_QUALITY + 1;
    let mut chosen = None;
    while !candidates.is_empty() {
        let quality = candidates.start.midpoint(candidates.end);
        let score = score(quality)?;
        if score >= SAME_SCORE {
            chosen = Some((quality, score));
            candidates.end = quality;
        } else {
            candidates.start = quality + 1;
        }
    }
    notices.push(match chosen {
        Some((quality, score)) => Notice::note(
            NoticeCode::QualityChosen,
            format!("Quality {quality} is the lowest that looks the same (SSIMULACRA2 {score:.0})."),
        ),
        None => Notice::warning(
            NoticeCode::QualityChosen,
            format!("Even quality {HIGHEST_QUALITY} may show a loss in this picture. PNG and lossless WebP have none."),
        ),
    });
    Ok(Some(chosen.map_or(HIGHEST_QUALITY, |(quality, _)| quality)))
}

fn sample(picture: Arc<Picture>) -> Arc<Picture> {
    let shape = picture.shape();
    if shape.pixels() <= (SAMPLE_TILES * TILE * TILE) as usize {
        return picture;
    }
    let [width, height] = [shape.width, shape.height].map(|side| side.min(TILE));
    let rows = (shape.height / height).min(SAMPLE_TILES / (shape.width / width).min(SAMPLE_TILES.isqrt()));
    let columns = (shape.width / width).min(SAMPLE_TILES / rows);
    // The start of the tile in the middle of one of `count` equal parts of a side.
    let start = |index: u32, count: u32, side: u32, tile: u32| {
        let part = side / count;
        (index * part + (part - tile) / 2) / BLOCK * BLOCK
    };
    let mut mosaic = Picture::new(shape.sized(columns * width, rows * height));
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let x = start(column, columns, shape.width, width);
        let y = start(row, rows, shape.height, height);
        mosaic.paste(&picture.crop(Rect { x, y, width, height }), column * width, row * height);
    }
    Arc::new(mosaic)
}

/// The picture on middle grey, in linear light.
fn linear(picture: &Picture) -> Result<LinearRgb> {
    let light: [f32; 256] = std::array::from_fn(|level| Space::SRGB.decode_light(0, level as f32 / 255.0));
    let flat = picture.clone().convert(true, false).flatten([0.5; 3]);
    let pixels = flat.pixels::<u8, 3>().iter().map(|pixel| pixel.map(|level| light[usize::from(level)]));
    LinearRgb::new(pixels.collect(), flat.width() as usize, flat.height() as usize).map_err(Error::internal)
}
