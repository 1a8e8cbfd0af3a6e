//! The small sRGB picture that an agent looks at, reduced from the same strips that fill a frame.

mod squares;

use crate::base::error::Result;
use crate::pixels::simd::vectorised;
use crate::pixels::{Picture, Shape, Source, Space, map_rows, resample};

/// Vision models take this size without shrinking it, so its coordinates map back exactly.
pub const LONG_SIDE: u32 = 1024;

/// How a picture of one shape becomes its preview.
#[derive(Clone, Copy)]
pub struct Reduction {
    /// Each square of this side becomes one pixel. Strips must start at multiples of it.
    pub factor: u32,
    reduced: Shape,
    pub shape: Shape,
}

impl Reduction {
    pub fn new(whole: Shape) -> Self {
        // Averaging whole squares is nearly free, so it serves alone if it lands near the full size.
        const NEAR_ENOUGH: u32 = 960;
        let long = whole.long_side();
        let enough = long.div_ceil(LONG_SIDE);
        let factor = if enough == 1 || long / enough >= NEAR_ENOUGH { enough } else { enough - 1 };
        let (width, height) = (whole.width.div_ceil(factor), whole.height.div_ceil(factor));
        let reduced = Shape { width, height, alpha: whole.alpha, is_16_bit: false };
        Self { factor, reduced, shape: reduced.within(LONG_SIDE) }
    }

    /// What to multiply the preview's coordinates by.
    pub fn scale(whole: Shape) -> f64 {
        crate::base::values::rounded(
            f64::from(whole.long_side()) / f64::from(Self::new(whole).shape.long_side()),
            4,
        )
    }

    /// One strip's rows of the reduced picture; none if that is the picture itself.
    pub fn reduce(&self, strip: &Picture, space: &Space) -> Option<Picture> {
        (self.factor > 1).then(|| displayed(squares::means(strip, self.factor), space))
    }

    /// The opaque preview of `whole`, from what [`Self::reduce`] gave for its strips, in order.
    /// Reading an unreduced picture again is quicker than finding the memory to keep it.
    pub fn preview(&self, whole: Source, parts: Vec<Picture>, space: &Space) -> Result<Source> {
        let reduced = self.reduced;
        let space = space.clone();
        let mut source = map_rows(reduced, 0, move |rows| {
            let Some(each) = parts.first().map(Picture::height) else {
                return Ok(displayed(whole.read(rows)?, &space));
            };
            let shape = reduced.sized(reduced.width, rows.len() as u32);
            Ok(Picture::from_rows(shape, rows.map(|y| parts[(y / each) as usize].row(y % each))))
        });
        if self.shape != reduced {
            source = resample::resize_roughly(&source, self.shape.width, self.shape.height)?;
        }
        let opaque = Shape { alpha: false, ..self.shape };
        Ok(map_rows(opaque, source.reach(), move |rows| {
            Ok(checkered(source.read(rows.clone())?, rows.start))
        }))
    }
}

/// `picture` in 8-bit sRGB.
fn displayed(picture: Picture, space: &Space) -> Picture {
    let alpha = picture.shape().alpha;
    let mut picture = picture.convert(alpha, false);
    space.convert_to_srgb(&mut picture);
    picture
}

/// An 8-bit picture with a checkerboard showing wherever it is clear.
pub fn on_checkerboard(picture: Picture) -> Picture {
    checkered(picture, 0)
}

/// The same for a strip whose first row is `top`.
fn checkered(picture: Picture, top: u32) -> Picture {
    const SQUARE: usize = 12;
    if !picture.shape().alpha {
        return picture;
    }
    let width = picture.width() as usize;
    let mut result = Picture::new(Shape::rgb8(picture.width(), picture.height()));
    let rows = result.pixels_mut::<u8, 3>().chunks_mut(width).zip(picture.pixels::<u8, 4>().chunks(width));
    let grounds: Vec<u16> =
        (0..width + SQUARE).map(|x| if (x / SQUARE).is_multiple_of(2) { 255 } else { 204 }).collect();
    vectorised(
        #[inline(always)]
        || {
            for (y, (to, from)) in (top as usize..).zip(rows) {
                for ((to, from), ground) in to.iter_mut().zip(from).zip(&grounds[y / SQUARE % 2 * SQUARE..]) {
                    let alpha = u16::from(from[3]);
                    for c in 0..3 {
                        to[c] = ((u16::from(from[c]) * alpha + ground * (255 - alpha) + 127) / 255) as u8;
                    }
                }
            }
        },
    );
    result
}
