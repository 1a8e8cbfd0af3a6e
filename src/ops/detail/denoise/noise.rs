//! Measures a picture's noise in its plainer parts.

use super::split;
use crate::analysis::noise::diagonal_detail;
use crate::pixels::Picture;

/// The side of a measured block.
const BLOCK: u32 = 16;
/// Blocks along each side of the picture, at most.
const BLOCKS: u32 = 32;
/// Anything stronger than this is taken for a pattern.
const MAX_NOISE: f32 = 0.15;
const TONES: usize = 6;

/// Standard deviations, on the scale 0 to 1.
#[derive(Clone, Copy)]
pub struct Noise {
    pub luma: f32,
    pub chroma: f32,
}

/// A square of the picture: its mean luma, and its detail taken for noise.
#[derive(Clone, Copy)]
pub struct Block {
    tone: f32,
    noise: Noise,
}

pub fn measure_blocks(picture: &Picture) -> Vec<Block> {
    let side = BLOCK.min(picture.width()).min(picture.height());
    let starts = |length: u32| (0..=length - side).step_by(side.max(length / BLOCKS) as usize);
    let corners = starts(picture.height()).flat_map(|y| starts(picture.width()).map(move |x| (x, y)));
    corners.filter_map(|(x, y)| Block::of(picture, x, y, side)).collect()
}

impl Noise {
    pub fn of(blocks: &[Block]) -> Self {
        // Most blocks hold detail as well, so a low rank is nearer the truth than the median.
        let plain = |part: fn(&Block) -> f32| {
            let mut values: Vec<f32> = blocks.iter().map(part).collect();
            values.sort_by(f32::total_cmp);
            values.get(values.len() * 3 / 10).map_or(0.0, |value| value.min(MAX_NOISE))
        };
        Self { luma: plain(|block| block.noise.luma), chroma: plain(|block| block.noise.chroma) }
    }
}

/// The noise at evenly spaced tones from black to white, as a multiple of the whole picture's.
pub struct NoiseByTone([f32; TONES]);

impl NoiseByTone {
    pub fn of(blocks: &[Block]) -> Self {
        let overall = Noise::of(blocks).luma.max(1e-4);
        Self(std::array::from_fn(|index| {
            let is_near = |block: &Block| (block.tone * (TONES - 1) as f32 - index as f32).abs() < 0.75;
            let near: Vec<Block> = blocks.iter().copied().filter(is_near).collect();
            // Beyond these bounds it is more likely texture that differs than noise.
            if near.len() < 8 { 1.0 } else { (Noise::of(&near).luma / overall).clamp(0.5, 1.8) }
        }))
    }

    #[inline(always)]
    pub fn at(&self, tone: f32) -> f32 {
        let place = tone.clamp(0.0, 0.999) * (TONES - 1) as f32;
        let below = place as usize;
        self.0[below] + (self.0[below + 1] - self.0[below]) * (place - below as f32)
    }
}

impl Block {
    /// None for a block whose noise is hidden: partly clear, or clipped to black or white.
    fn of(picture: &Picture, left: u32, top: u32, side: u32) -> Option<Self> {
        let pixels = (0..side * side).map(|index| picture.get(left + index % side, top + index / side));
        let values: Vec<[f32; 3]> = pixels
            .map(|[red, green, blue, alpha]| (alpha > 0.0).then(|| split([red, green, blue])))
            .collect::<Option<_>>()?;
        let tone = values.iter().map(|value| value[0]).sum::<f32>() / values.len() as f32;
        // Cameras and JPEG smear noise over several pixels, colour most, so coarser scales count too.
        let (fine, halved) = diagonal_detail(&values, side as usize);
        let (middle, quartered) = diagonal_detail(&halved, side as usize / 2);
        let (coarse, _) = diagonal_detail(&quartered, side as usize / 4);
        let chroma = (1..3).map(|c| fine[c] + middle[c] + coarse[c]).sum::<f32>() / 6.0;
        let noise = Noise { luma: (fine[0] + middle[0]) / 2.0, chroma };
        (0.01..=0.99).contains(&tone).then_some(Self { tone, noise })
    }
}
