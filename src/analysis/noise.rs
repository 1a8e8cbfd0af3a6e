//! Measures noise in a picture's plainest parts.
//!
//! Noise is about as strong at half size as at full size, while real texture grows stronger, so
//! comparing the two tells grain from gravel. Demosaicing and compression smear noise over a few pixels, so
//! colour noise is also looked for one scale up, where little real texture has any colour.

use super::quantile;
use crate::pixels::{Picture, Rect};

const BLOCK: usize = 16;
/// Blocks along each side of the picture, at most.
const BLOCKS: u32 = 40;
/// A picture with fewer is small: under about 550 pixels square.
const FEW_BLOCKS: usize = 1200;
/// With fewer it is a thumbnail, in which grain cannot be told from texture at all.
const THUMBNAIL_BLOCKS: usize = 250;
/// Demosaiced noise is about this many times its colour detail at half size.
const SMEARED_GAIN: f32 = 1.5;

/// The standard deviation of a channel's noise, on 0 to 255; none if texture hides it.
pub fn measure(picture: &Picture, bounds: Rect) -> Option<f32> {
    let starts = |from: u32, length: u32| {
        let last = length.saturating_sub(BLOCK as u32 - 1);
        (from..from + last).step_by(BLOCK.max((length / BLOCKS) as usize))
    };
    let corners =
        starts(bounds.y, bounds.height).flat_map(|y| starts(bounds.x, bounds.width).map(move |x| (x, y)));
    let blocks: Vec<Block> = corners.filter_map(|(x, y)| Block::at(picture, x, y)).collect();
    // In a small picture, fur and gravel are as fine as noise, but they are not everywhere alike.
    let is_trusted = |detail: fn(&Block) -> f32| blocks.len() >= FEW_BLOCKS || is_even(&blocks, detail);
    let [fine, middle, coarse] = plainest(&blocks, |block| block.channels)?;
    let is_white = middle < 1.4 * fine && coarse < 2.2 * fine && is_trusted(|block| block.channels[0]);
    let white = (fine < 2.0 || (is_white && blocks.len() >= THUMBNAIL_BLOCKS)).then_some(fine);
    let [fine, coarse] = plainest(&blocks, |block| block.colour)?;
    let smeared = (coarse < 2.2 * fine && is_trusted(|block| block.colour[0])).then_some(SMEARED_GAIN * fine);
    white.into_iter().chain(smeared).reduce(f32::max)
}

/// The median detail at each scale, on 0 to 255, of the blocks that have least at the finest.
fn plainest<const N: usize>(blocks: &[Block], detail: fn(&Block) -> [f32; N]) -> Option<[f32; N]> {
    let mut details: Vec<[f32; N]> = blocks.iter().map(detail).collect();
    details.sort_by(|a, b| a[0].total_cmp(&b[0]));
    details.truncate(details.len() * 3 / 10);
    let mut medians = [0.0; N];
    for (scale, median) in medians.iter_mut().enumerate() {
        *median = 255.0 * quantile(&mut details.iter().map(|detail| detail[scale]).collect::<Vec<_>>(), 0.5)?;
    }
    Some(medians)
}

/// Whether the very plainest blocks have nearly as much detail as the fairly plain ones.
fn is_even(blocks: &[Block], detail: fn(&Block) -> f32) -> bool {
    let mut details: Vec<f32> = blocks.iter().filter(|block| !block.is_clipped).map(detail).collect();
    quantile(&mut details, 0.03)
        .zip(quantile(&mut details, 0.3))
        .is_some_and(|(least, low)| least > 0.65 * low)
}

struct Block {
    /// The detail of the channels at full, half and quarter size.
    channels: [f32; 3],
    /// The detail of their distance from grey, at half and at quarter size.
    colour: [f32; 2],
    /// It is so near to black or white that some of its noise is cut off.
    is_clipped: bool,
}

impl Block {
    /// None if it is partly clear.
    fn at(picture: &Picture, left: u32, top: u32) -> Option<Self> {
        let pixels =
            (0..BLOCK * BLOCK).map(|at| picture.get(left + (at % BLOCK) as u32, top + (at / BLOCK) as u32));
        let colours: Option<Vec<_>> =
            pixels.map(|[r, g, b, alpha]| (alpha > 0.0).then_some([r, g, b])).collect();
        let (fine, halved) = diagonal_detail(&colours?, BLOCK);
        let (middle, quartered) = diagonal_detail(&halved, BLOCK / 2);
        let (coarse, _) = diagonal_detail(&quartered, BLOCK / 4);
        // Each level of the transform doubles the values.
        let level = quartered.as_flattened().iter().sum::<f32>() / (4 * 3 * quartered.len()) as f32;
        let less_grey = |colour: &[f32; 3]| colour.map(|value| value - colour.iter().sum::<f32>() / 3.0);
        let (middle_colour, quartered) =
            diagonal_detail(&halved.iter().map(less_grey).collect::<Vec<_>>(), BLOCK / 2);
        let (coarse_colour, _) = diagonal_detail(&quartered, BLOCK / 4);
        let rms = |channels: [f32; 3]| (channels.iter().map(|value| value * value).sum::<f32>() / 3.0).sqrt();
        Some(Self {
            channels: [fine, middle, coarse].map(rms),
            colour: [middle_colour, coarse_colour].map(rms),
            is_clipped: !(0.06..0.94).contains(&level),
        })
    }
}

/// One level of a Haar transform of a square: the root mean square of its diagonal detail, to which
/// slopes and upright edges add nothing, and the square at half size. White noise keeps its deviation.
pub fn diagonal_detail(values: &[[f32; 3]], side: usize) -> ([f32; 3], Vec<[f32; 3]>) {
    let half = side / 2;
    let mut squares = [0.0; 3];
    let reduce = |index: usize| {
        let at = index / half * 2 * side + index % half * 2;
        std::array::from_fn(|channel| {
            let [a, b, c, d] = [0, 1, side, side + 1].map(|step| values[at + step][channel]);
            squares[channel] += ((a - b - c + d) / 2.0).powi(2);
            (a + b + c + d) / 2.0
        })
    };
    let halved: Vec<[f32; 3]> = (0..half * half).map(reduce).collect();
    (squares.map(|sum: f32| (sum / halved.len().max(1) as f32).sqrt()), halved)
}
