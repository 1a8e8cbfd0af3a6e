//! Measures a picture's noise in its plainer parts.

use super::split;
use crate::analysis::noise::diagonal_detail;
use crate::pixels::Picture;

/// The side of a measured block.
const BLOCK: u32 = 16;
/// Blocks along each side of the picture, at most.
const BLOCKS: u32 = 32;
/// Anything stronger than this is taken for a pattern.
const MOST: f32 = 0.15;

/// Standard deviations, on the scale 0 to 1.
#[derive(Clone, Copy)]
pub struct Noise {
    pub luma: f32,
    pub chroma: f32,
}

impl Noise {
    pub fn of(picture: &Picture) -> Self {
        let side = BLOCK.min(picture.width()).min(picture.height());
        let starts = |length: u32| (0..=length - side).step_by(side.max(length / BLOCKS) as usize);
        let corners = starts(picture.height()).flat_map(|y| starts(picture.width()).map(move |x| (x, y)));
        let blocks: Vec<Self> = corners.filter_map(|(x, y)| Self::of_block(picture, x, y, side)).collect();
        // Most blocks hold detail as well, so a low rank is nearer the truth than the median.
        let plain = |part: fn(&Self) -> f32| {
            let mut values: Vec<f32> = blocks.iter().map(part).collect();
            values.sort_by(f32::total_cmp);
            values.get(values.len() * 3 / 10).map_or(0.0, |value| value.min(MOST))
        };
        Self { luma: plain(|block| block.luma), chroma: plain(|block| block.chroma) }
    }

    /// None for a block whose noise is hidden: partly clear, or clipped to black or white.
    fn of_block(picture: &Picture, left: u32, top: u32, side: u32) -> Option<Self> {
        let pixels = (0..side * side).map(|index| picture.get(left + index % side, top + index / side));
        let values: Vec<[f32; 3]> = pixels
            .map(|[red, green, blue, alpha]| (alpha > 0.0).then(|| split([red, green, blue])))
            .collect::<Option<_>>()?;
        let mean = values.iter().map(|value| value[0]).sum::<f32>() / values.len() as f32;
        // Cameras and JPEG smear noise over several pixels, colour most, so coarser scales count too.
        let (fine, halved) = diagonal_detail(&values, side as usize);
        let (middle, quartered) = diagonal_detail(&halved, side as usize / 2);
        let (coarse, _) = diagonal_detail(&quartered, side as usize / 4);
        let chroma = (1..3).map(|c| fine[c] + middle[c] + coarse[c]).sum::<f32>() / 6.0;
        let clipped = !(0.01..=0.99).contains(&mean);
        (!clipped).then_some(Self { luma: (fine[0] + middle[0]) / 2.0, chroma })
    }
}
