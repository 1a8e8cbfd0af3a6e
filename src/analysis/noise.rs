//! Measures noise in a picture's plainest parts.
//!
//! Noise is about as strong at half size as at full size, while real texture grows stronger, so
//! comparing the two tells grain from gravel.

use super::quantile;
use crate::pixels::{Picture, Rect};

const BLOCK: usize = 16;
/// Blocks along each side of the picture, at most.
const BLOCKS: u32 = 40;

/// The standard deviation of a channel's noise, on 0 to 255; none if texture hides it.
pub fn measure(picture: &Picture, bounds: Rect) -> Option<f32> {
    let starts = |from: u32, length: u32| {
        let last = length.saturating_sub(BLOCK as u32 - 1);
        (from..from + last).step_by(BLOCK.max((length / BLOCKS) as usize))
    };
    let corners =
        starts(bounds.y, bounds.height).flat_map(|y| starts(bounds.x, bounds.width).map(move |x| (x, y)));
    let mut blocks: Vec<[f32; 2]> = corners.filter_map(|(x, y)| detail(picture, x, y)).collect();
    blocks.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let plainest = &blocks[..blocks.len() * 3 / 10];
    let median =
        |scale: usize| quantile(&mut plainest.iter().map(|block| block[scale]).collect::<Vec<_>>(), 0.5);
    let fine = median(0)? * 255.0;
    let coarse = median(1)? * 255.0;
    (fine < 2.0 || coarse < 1.6 * fine).then_some(fine)
}

/// The detail of one block at full and at half size; none if it is partly clear.
fn detail(picture: &Picture, left: u32, top: u32) -> Option<[f32; 2]> {
    let pixels =
        (0..BLOCK * BLOCK).map(|at| picture.get(left + (at % BLOCK) as u32, top + (at / BLOCK) as u32));
    let colours: Option<Vec<_>> = pixels.map(|[r, g, b, alpha]| (alpha > 0.0).then_some([r, g, b])).collect();
    let (fine, halved) = diagonal_detail(&colours?, BLOCK);
    let (coarse, _) = diagonal_detail(&halved, BLOCK / 2);
    Some(
        [fine, coarse].map(|channels| (channels.iter().map(|value| value * value).sum::<f32>() / 3.0).sqrt()),
    )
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
