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
        let indices =
            if shape.alpha { index::<4>(&strip, &seen, limit) } else { index::<3>(&strip, &seen, limit) };
        Ok(Some(indices.map_or(Strip::Pixels(strip), Strip::Indices)))
    })?;

    // The order in which the cores met the colours must not show in the file.
    let met = &locked(&seen).palette;
    let sorted = ExactPalette::sorted(met.colours().to_vec());
    let places: Vec<u8> = met.colours().iter().map(|&colour| sorted.index(colour).unwrap_or(0)).collect();
    let mut indices = Vec::new();
    // What was read after the palette overflowed is kept too, as a stream would have to start again for it.
    let mut later = Vec::new();
    for strip in strips.into_iter().map_while(|strip| strip) {
        match strip {
            Strip::Indices(own) if later.is_empty() => {
                indices.extend(own.iter().map(|&index| places[usize::from(index)]))
            }
            Strip::Indices(own) => later.push(expanded(&own, met.colours(), shape)),
            Strip::Pixels(picture) => later.push(picture),
        }
    }
    let width = shape.width as usize;
    let known = (indices.len() / width) as u32;
    let top = Arc::new(Indexed { colours: sorted.colours().to_vec(), indices, exact: true });
    let indexed = (known == shape.height).then(|| top.clone());
    let read_rows = known + later.iter().map(Picture::height).sum::<u32>();
    let rest = pixels.clone();
    let read = move |rows: Range<u32>| {
        if rows.start >= read_rows {
            return rest.read(rows);
        }
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        for y in rows.start..rows.end.min(known) {
            let row = expanded(&top.indices[y as usize * width..][..width], &top.colours, shape);
            strip.row_mut(y - rows.start).copy_from_slice(row.bytes());
        }
        let later_rows = later.iter().flat_map(|picture| picture.bytes().chunks(shape.row_bytes()));
        for (y, row) in (known..).zip(later_rows).filter(|(y, _)| rows.contains(y)) {
            strip.row_mut(y - rows.start).copy_from_slice(row);
        }
        if rows.end > read_rows {
            strip.paste(&rest.read(read_rows..rows.end)?, 0, read_rows - rows.start);
        }
        Ok(strip)
    };
    Ok(Survey { pixels: map_rows(shape, pixels.reach(), read), indexed })
}

enum Strip {
    /// Into the colours in the order that they were met.
    Indices(Vec<u8>),
    Pixels(Picture),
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

/// Whole rows of a picture of `shape`, from their indices.
fn expanded(indices: &[u8], colours: &[Rgba], shape: Shape) -> Picture {
    fn fill<const N: usize>(strip: &mut Picture, indices: &[u8], colours: &[Rgba]) {
        for (pixel, &index) in strip.pixels_mut::<u8, N>().iter_mut().zip(indices) {
            pixel.copy_from_slice(&colours[usize::from(index)][..N]);
        }
    }
    let mut strip = Picture::new(shape.sized(shape.width, (indices.len() / shape.width as usize) as u32));
    let fill = if shape.alpha { fill::<4> } else { fill::<3> };
    fill(&mut strip, indices, colours);
    strip
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::pixels::gather;

    #[test]
    fn no_row_is_read_twice_when_the_palette_overflows_midway() {
        let shape = Shape::rgb8(4000, 200);
        let colour = |x: u32, y: u32| {
            if y == 70 { [(x % 256) as f32 / 255.0, (x / 256) as f32 / 255.0, 0.0, 1.0] } else { [1.0; 4] }
        };
        let picture = Arc::new(Picture::from_fn(shape, colour));
        let count = Arc::new(AtomicUsize::new(0));
        let (source, counted) = (picture.clone() as Source, count.clone());
        let counting = map_rows(shape, 0, move |rows| {
            counted.fetch_add(rows.len(), Ordering::Relaxed);
            source.read(rows)
        });
        let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let Survey { pixels, indexed } = one_core.install(|| survey(&counting, 256)).unwrap();
        assert!(indexed.is_none() && gather(&pixels).unwrap() == picture);
        assert_eq!(count.load(Ordering::Relaxed), 200);
    }
}
