//! Decodes at reduced size on the way to a smaller picture, where that leaves the result within
//! 40 dB PSNR of decoding in full.
//!
//! No ratio of sizes can promise that by itself: small text, thin lines and saturated edges fall far
//! below it. So the fine detail is measured on the way, and a picture with too much is decoded again.

use std::sync::Arc;

use super::stream::{Coded, Stream};
use crate::base::error::Error;
use crate::codecs::jpeg::header::Model;
use crate::pixels::simd::vectorised;
use crate::pixels::{Picture, Rows, map_rows, resample};

/// The mean squared error of 40 dB, less what rounding alone causes.
const ALLOWED_ERROR: f64 = 6.2;
/// What roughness counts for beside the risk in the coefficients.
const ROUGHNESS_WEIGHT: f64 = 1.0 / 30.0;
/// Past this much resizing after the reduction, the error stops falling.
const AMPLE_RATIO: f64 = 4.0;
/// A smaller result is too few pixels to judge.
const SMALLEST_SIDE: u32 = 16;

struct Reduction {
    factor: u32,
    /// How much resizing must be left to do.
    least_ratio: f64,
    /// The error for each unit of detail, times that ratio: above the worst that was found among
    /// grids, checks, waves, noise and text, in black on white and in opposite colours.
    harm: f64,
}

const REDUCTIONS: [Reduction; 3] = [
    Reduction { factor: 8, least_ratio: 2.5, harm: 0.025 },
    Reduction { factor: 4, least_ratio: 2.5, harm: 0.055 },
    Reduction { factor: 2, least_ratio: 1.15, harm: 0.14 },
];

/// The picture at `width` by `height`; none if it has to be decoded in full.
pub fn shrunk(coded: &Arc<Coded>, width: u32, height: u32) -> Option<Picture> {
    // Converting colours after shrinking is not the same as converting them before.
    let converted = coded.colours.converts() || matches!(coded.model, Model::Cmyk | Model::Ycck);
    if converted || width.min(height) < SMALLEST_SIDE {
        return None;
    }
    let frame = &coded.frame;
    let shrinking =
        (f64::from(frame.width) / f64::from(width)).min(f64::from(frame.height) / f64::from(height));
    let (reduction, ratio) = REDUCTIONS.iter().find_map(|reduction| {
        let ratio = shrinking / f64::from(reduction.factor);
        // A side that is rounded would stretch the picture by part of a pixel.
        let divides = (frame.width | frame.height).is_multiple_of(reduction.factor);
        (divides && ratio >= reduction.least_ratio).then_some((reduction, ratio))
    })?;
    let allowed = ALLOWED_ERROR * ratio.min(AMPLE_RATIO) / reduction.harm;

    let stream = Arc::new(Stream::new(coded, reduction.factor)?);
    let watched = stream.clone();
    let until_hopeless = map_rows(stream.shape(), 0, move |rows| {
        if watched.risk() > allowed {
            Err(Error::internal("too much detail to reduce"))
        } else {
            watched.read(rows)
        }
    });
    let picture = resample::resize(until_hopeless.as_ref(), width, height).ok()?;
    (stream.risk() + ROUGHNESS_WEIGHT * roughness(&picture) <= allowed).then_some(picture)
}

/// The mean square of how far samples stand out from their neighbours, across plus down. It sees
/// the edges between blocks, which no block's coefficients show.
fn roughness(picture: &Picture) -> f64 {
    let mut total = 0;
    let width = picture.width() as usize;
    for three in picture.pixels::<u8, 3>().chunks_exact(3 * width) {
        let (own, below) = three[width..].split_at(width);
        total += vectorised(
            #[inline(always)]
            || bends(own, &own[1..], &own[2..]) + bends(three, own, below),
        );
    }
    total as f64 / (3 * width * (picture.height() as usize / 3)) as f64
}

/// A bend in colour counts again, as the two paths interpolate chroma differently.
#[inline(always)]
fn bends(before: &[[u8; 3]], own: &[[u8; 3]], after: &[[u8; 3]]) -> u64 {
    // This many pixels cannot overflow a sum.
    const RUN: usize = 512;
    let mut total = 0;
    for ((before, own), after) in before.chunks(RUN).zip(own.chunks(RUN)).zip(after.chunks(RUN)) {
        let mut sum = 0;
        for ((before, own), after) in before.iter().zip(own).zip(after) {
            let bend =
                |c: usize| i32::from(i16::from(before[c]) + i16::from(after[c]) - 2 * i16::from(own[c]));
            let (red, green, blue) = (bend(0), bend(1), bend(2));
            sum += red * red + green * green + blue * blue + (red - green).pow(2) + (blue - green).pow(2);
        }
        total += u64::from(sum.cast_unsigned());
    }
    total
}
