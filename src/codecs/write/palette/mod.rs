//! Reduces a picture to a palette, alpha included: exactly if it has few colours, else by
//! variance splitting, k-means and dithering.
//!
//! Hand-written because `quantette` has no alpha and `color_quant` offers only NeuQuant.

mod choose;
mod dither;
mod exact;
mod finder;
mod survey;

use rayon::prelude::*;

pub use self::choose::Histogram;
pub use self::exact::ExactPalette;
pub use self::finder::Finder;
pub use self::survey::Survey;
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::pixels::Picture;

pub type Rgba = [u8; 4];

pub const MAX_COLOURS: u16 = 256;
pub const CLEAR: Rgba = [0; 4];
pub const BLACK: Rgba = [0, 0, 0, 255];
pub const WHITE: Rgba = [255; 4];
/// Runs of pixels from which a still picture's palette is chosen.
const SAMPLES: usize = 200_000;
/// Pixels among which those runs are picked.
const SCANNED_PIXELS: usize = 4_000_000;

pub struct Indexed {
    /// RGBA, the clearest first.
    pub colours: Vec<Rgba>,
    pub indices: Vec<u8>,
    pub exact: bool,
}

impl Indexed {
    /// `picture` has eight bits a sample, and its wholly clear pixels are [`CLEAR`].
    pub fn new(picture: &Picture, limit: Option<u16>) -> Self {
        let limit = usize::from(limit.unwrap_or(MAX_COLOURS));
        let width = picture.width() as usize;
        if picture.shape().alpha {
            Self::of(picture.pixels::<u8, 4>(), width, limit)
        } else {
            Self::of(picture.pixels::<u8, 3>(), width, limit)
        }
    }

    fn of<const N: usize>(pixels: &[[u8; N]], width: usize, limit: usize) -> Self {
        if let Some(palette) = ExactPalette::of(pixels.iter().map(rgba), limit) {
            let indices = pixels.par_iter().map(|pixel| palette.index(rgba(pixel)).unwrap_or(0)).collect();
            return Self { indices, colours: palette.colours().to_vec(), exact: true };
        }
        let has_clear = N == 4 && pixels.par_iter().any(|pixel| rgba(pixel) == CLEAR);
        // Where much may be clear, skipped rows could hold all that is visible.
        let row_step = if has_clear { 1 } else { (pixels.len() / SCANNED_PIXELS) | 1 };
        let histogram =
            Histogram::sampled(|| pixels.chunks(width).step_by(row_step).flatten().map(rgba), SAMPLES);
        let mut colours = histogram.palette(limit - usize::from(has_clear));
        if has_clear {
            colours.insert(0, CLEAR);
        }
        let indices = dither::floyd_steinberg(pixels, width, &Finder::new(&colours));
        Self { colours, indices, exact: false }
    }

    /// 1 for each pixel of `colour` and 0 for the others, if there is nothing but solid black and white.
    pub fn bilevel(&self, colour: Rgba) -> Option<Vec<u8>> {
        let is_colour = |&index: &u8| u8::from(self.colours[usize::from(index)] == colour);
        let is_bilevel = self.colours.iter().all(|own| [BLACK, WHITE].contains(own));
        is_bilevel.then(|| self.indices.iter().map(is_colour).collect())
    }

    pub fn notice(&self) -> Option<Notice> {
        let message = format!("Reduced to a palette of {} colours, with dithering.", self.colours.len());
        (!self.exact).then(|| Notice::note(NoticeCode::ColoursReduced, message))
    }
}

#[inline(always)]
fn rgba<const N: usize>(pixel: &[u8; N]) -> Rgba {
    std::array::from_fn(|channel| pixel.get(channel).copied().unwrap_or(u8::MAX))
}

/// Whether an RGBA picture's own colours make a palette.
pub fn fits(picture: &Picture, limit: Option<u16>) -> bool {
    ExactPalette::of(picture.pixels::<u8, 4>().iter().copied(), limit.unwrap_or(MAX_COLOURS).into()).is_some()
}
