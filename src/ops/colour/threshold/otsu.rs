//! Otsu's level: the one that leaves the most variance between the dark pixels and the light ones.
//!
//! imageproc's `otsu_level` takes no weights for alpha or a region.

use std::ops::Range;

use crate::base::error::Result;
use crate::ops::colour::grayscale::grey;
use crate::pixels::{Mask, Rows, Sample, map_strips, strip_rows};

/// A larger picture is measured on some of its rows, about this many pixels in all.
const ENOUGH_PIXELS: usize = 1_000_000;

/// From 0 to 1, midway between two 8-bit levels; the middle if the picture has only one tone.
pub fn level(picture: &dyn Rows, region: Option<&Mask>) -> Result<f64> {
    let histogram = histogram(picture, region)?;
    let class = |levels: Range<usize>| {
        let weight: f64 = histogram[levels.clone()].iter().sum();
        (weight, levels.map(|level| level as f64 * histogram[level]).sum::<f64>() / weight.max(1e-9))
    };
    let variances: Vec<f64> = (1..256)
        .map(|split| (class(0..split), class(split..256)))
        .map(|(dark, light)| dark.0 * light.0 * (dark.1 - light.1).powi(2))
        .collect();
    // Every level in an empty stretch does equally well, and its middle is the safest.
    let best = variances.iter().copied().fold(0.0, f64::max);
    let ties: Vec<usize> = (0..255).filter(|&level| variances[level] == best).collect();
    Ok((ties[ties.len() / 2] as f64 + 0.5) / 255.0)
}

/// For each 8-bit level of luma, how much of the visible picture inside the region has it.
fn histogram(picture: &dyn Rows, region: Option<&Mask>) -> Result<[f64; 256]> {
    let shape = picture.shape();
    let every = (shape.pixels() / ENOUGH_PIXELS) as u32 | 1;
    let parts = map_strips(shape.height, strip_rows(picture, every), |rows| {
        let strip = picture.read(rows.clone())?;
        let mut weights = [0.0; 256];
        for y in rows.clone().step_by(every as usize) {
            for x in 0..shape.width {
                let [red, green, blue, alpha] = strip.get(x, y - rows.start);
                let weight = alpha * region.map_or(1.0, |mask| mask.get(x, y));
                weights[u8::from_unit(grey([red, green, blue])).index()] += f64::from(weight);
            }
        }
        Ok(weights)
    })?;
    Ok(std::array::from_fn(|level| parts.iter().map(|part| part[level]).sum()))
}
