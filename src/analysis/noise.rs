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
    let [fine, coarse] = plainest(&blocks, |block| block.channels)?;
    let white = (fine < 2.0 || coarse < 1.6 * fine).then_some(fine);
    let [fine, coarse] = plainest(&blocks, |block| block.colour)?;
    let smeared = (coarse < 2.2 * fine).then_some(SMEARED_GAIN * fine);
    white.into_iter().chain(smeared).reduce(f32::max)
}

/// The median detail at two scales, on 0 to 255, of the blocks that have least at the finer one.
fn plainest(blocks: &[Block], detail: fn(&Block) -> [f32; 2]) -> Option<[f32; 2]> {
    let mut details: Vec<[f32; 2]> = blocks.iter().map(detail).collect();
    details.sort_by(|a, b| a[0].total_cmp(&b[0]));
    details.truncate(details.len() * 3 / 10);
    let median =
        |scale: usize| quantile(&mut details.iter().map(|detail| detail[scale]).collect::<Vec<_>>(), 0.5);
    Some([median(0)? * 255.0, median(1)? * 255.0])
}

struct Block {
    /// The detail of the channels at full and at half size.
    channels: [f32; 2],
    /// The detail of their distance from grey, at half and at quarter size.
    colour: [f32; 2],
}

impl Block {
    /// None if it is partly clear.
    fn at(picture: &Picture, left: u32, top: u32) -> Option<Self> {
        let pixels =
            (0..BLOCK * BLOCK).map(|at| picture.get(left + (at % BLOCK) as u32, top + (at / BLOCK) as u32));
        let colours: Option<Vec<_>> =
            pixels.map(|[r, g, b, alpha]| (alpha > 0.0).then_some([r, g, b])).collect();
        let (fine, halved) = diagonal_detail(&colours?, BLOCK);
        let (middle, _) = diagonal_detail(&halved, BLOCK / 2);
        let less_grey = |colour: &[f32; 3]| colour.map(|value| value - colour.iter().sum::<f32>() / 3.0);
        let (middle_colour, quartered) =
            diagonal_detail(&halved.iter().map(less_grey).collect::<Vec<_>>(), BLOCK / 2);
        let (coarse_colour, _) = diagonal_detail(&quartered, BLOCK / 4);
        let rms = |channels: [f32; 3]| (channels.iter().map(|value| value * value).sum::<f32>() / 3.0).sqrt();
        Some(Self { channels: [fine, middle].map(rms), colour: [middle_colour, coarse_colour].map(rms) })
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
