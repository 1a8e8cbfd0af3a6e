//! Pairs a raw file's tones with those of the JPEG that the camera stored in it.
//!
//! Tones are paired by rank, not by place, so the JPEG may be turned or corrected for its lens.

use super::curve::Tone;
use crate::base::error::Result;
use crate::codecs::decoder::{Bytes, Options};
use crate::codecs::jpeg;
use crate::pixels::resample::{resize, shrink_to};
use crate::pixels::{Picture, Rect};

/// Both pictures are reduced to this long side, which also averages away the noise that only one has.
const SIDE: u32 = 192;
const RANKS: usize = 32;
/// The share of each side that is compared. Further out, a JPEG has black bars or is corrected for vignetting.
const MIDDLE: f32 = 0.8;

/// `linear` holds light as a share of `full_scale`.
pub fn tones(linear: &Picture, full_scale: f32, preview: &Bytes, options: &Options) -> Result<Vec<Tone>> {
    let options = Options { limit: options.limit, shrink_to: Some((SIDE, SIDE)), ..Options::default() };
    let stored = jpeg::decode(preview, &options)?;
    // A camera that is set to 16:9 or 1:1 crops its JPEG alone.
    let aspect =
        stored.info.width.max(stored.info.height) as f32 / stored.info.width.min(stored.info.height) as f32;
    let shape = stored.pixels.shape().sized(stored.info.width, stored.info.height).within(SIDE);
    let shown = ranked(&resize(stored.pixels.as_ref(), shape.width, shape.height)?, aspect);
    let light = ranked(&shrink_to(linear, SIDE)?, aspect);
    Ok(light.into_iter().zip(shown).map(|(light, shown)| Tone { light: light * full_scale, shown }).collect())
}

/// Evenly spaced ranks of each pixel's strongest channel, in the middle of the largest part whose long side is
/// `aspect` times its short. In strongly coloured light, the others may lie outside sRGB.
fn ranked(picture: &Picture, aspect: f32) -> [f32; RANKS] {
    let [width, height] = [picture.width(), picture.height()].map(|side| side as f32);
    let aspect = if width >= height { aspect } else { aspect.recip() };
    let margin = |side: f32, wanted: f32| ((side - MIDDLE * wanted.min(side)) / 2.0) as u32;
    let left = margin(width, height * aspect);
    let top = margin(height, width / aspect);
    let middle = Rect::between(left, top, picture.width() - left, picture.height() - top);
    let strongest = |x, y| picture.get(x, y)[..3].iter().copied().fold(0.0, f32::max);
    let mut levels: Vec<f32> =
        middle.rows().flat_map(|y| middle.columns().map(move |x| strongest(x, y))).collect();
    levels.sort_by(f32::total_cmp);
    std::array::from_fn(|rank| levels[(2 * rank + 1) * levels.len() / (2 * RANKS)])
}
