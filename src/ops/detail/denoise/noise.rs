//! Measures a picture's noise in its plainer parts.

use super::split;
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

/// One level of a Haar transform of a square: the root mean square of its diagonal detail, to which
/// slopes and upright edges add nothing, and the square at half size. White noise keeps its deviation.
fn diagonal_detail(values: &[[f32; 3]], side: usize) -> ([f32; 3], Vec<[f32; 3]>) {
    let (half, mut squares) = (side / 2, [0.0; 3]);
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
