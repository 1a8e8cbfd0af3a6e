//! Finds out whether a stream of rows fits a palette, without computing any of its rows twice.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{ExactPalette, Indexed, MAX_COLOURS, Rgba, rgba};
use crate::base::error::Result;
use crate::base::sync::locked;
use crate::codecs::Info;
use crate::pixels::{Picture, Shape, Source, map_rows, map_strips, strip_rows};

/// A page scanned at 600 dpi is within this. A larger picture streams, unless its source had a palette.
const MAX_PIXELS: usize = 40_000_000;

pub struct Survey {
    /// The same picture, to be read in place of the one that was surveyed.
    pub pixels: Source,
    /// None if it has too many colours.
    pub indexed: Option<Arc<Indexed>>,
}

impl Survey {
    /// A `grey` picture has a byte a pixel anyway, so it is searched only for two colours.
    pub fn of(pixels: &Source, grey: bool, origin: &Info) -> Result<Self> {
        let shape = pixels.shape();
        if shape.is_16_bit || (shape.pixels() > MAX_PIXELS && !origin.had_palette()) {
            return Ok(Self { pixels: pixels.clone(), indexed: None });
        }
        survey(pixels, if grey { 2 } else { MAX_COLOURS.into() })
    }
}

/// Reads `pixels` from the top for as long as they have at most `limit` colours, and keeps them as indices.
fn survey(pixels: &Source, limit: usize) -> Result<Survey> {
    let shape = pixels.shape();
    let seen = Mutex::new(Seen { palette: ExactPalette::new(&[]), overflowed: false });
    let strips = map_strips(shape.height, strip_rows(pixels.as_ref(), 1), |rows| {
        if locked(&seen).overflowed {
            return Ok(None);
        }
        let strip = pixels.read(rows)?;
        Ok(if shape.alpha { index::<4>(&strip, &seen, limit) } else { index::<3>(&strip, &seen, limit) })
    })?;

    // The order in which the cores met the colours must not show in the file.
    let met = &locked(&seen).palette;
    let sorted = ExactPalette::sorted(met.colours().to_vec());
    let places: Vec<u8> = met.colours().iter().map(|&colour| sorted.index(colour).unwrap_or(0)).collect();
    let mut indices = Vec::new();
    for strip in strips.into_iter().map_while(|strip| strip) {
        indices.extend(strip.iter().map(|&index| places[usize::from(index)]));
    }
    let known = (indices.len() / shape.width as usize) as u32;
    let top = Arc::new(Indexed { colours: sorted.colours().to_vec(), indices, exact: true });
    let indexed = (known == shape.height).then(|| top.clone());
    let rest = pixels.clone();
    let read = move |rows: Range<u32>| {
        if rows.start >= known {
            return rest.read(rows);
        }
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        expand(&top, shape, rows.start, &mut strip);
        if rows.end > known {
            strip.paste(&rest.read(known..rows.end)?, 0, known - rows.start);
        }
        Ok(strip)
    };
    Ok(Survey { pixels: map_rows(shape, pixels.reach(), read), indexed })
}

struct Seen {
    palette: ExactPalette,
    overflowed: bool,
}

/// The strip's indices into the palette, to which its colours are added; none if they do not fit.
fn index<const N: usize>(strip: &Picture, seen: &Mutex<Seen>, limit: usize) -> Option<Vec<u8>> {
    let pixels = strip.pixels::<u8, N>();
    let own = ExactPalette::of(pixels.iter().map(rgba), limit);
    let palette = {
        let mut seen = locked(seen);
        let fits = own.is_some_and(|own| seen.palette.absorb(&own, limit));
        seen.overflowed |= !fits;
        fits.then(|| seen.palette.clone())?
    };
    Some(pixels.iter().map(|pixel| palette.index(rgba(pixel)).unwrap_or(0)).collect())
}

/// Fills `strip` with the rows from `top` on, as far as there are indices.
fn expand(indexed: &Indexed, shape: Shape, top: u32, strip: &mut Picture) {
    fn fill<const N: usize>(strip: &mut Picture, indices: &[u8], colours: &[Rgba]) {
        for (pixel, &index) in strip.pixels_mut::<u8, N>().iter_mut().zip(indices) {
            pixel.copy_from_slice(&colours[usize::from(index)][..N]);
        }
    }
    let fill = if shape.alpha { fill::<4> } else { fill::<3> };
    fill(strip, &indexed.indices[top as usize * shape.width as usize..], &indexed.colours);
}
