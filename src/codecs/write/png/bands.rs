//! Deflates bands of rows apart from each other, so that they join into one zlib stream.

use std::ops::Range;

use super::filter;
use crate::base::error::Result;
use crate::codecs::png::join_adler;
use crate::codecs::write::deflate::{self, Effort};
use crate::codecs::write::samples;
use crate::pixels::{Rows, map_strips, strip_rows};

/// A band starts with an empty window, which at this length costs a fraction of a percent.
const BAND_BYTES: usize = 1_000_000;
/// Where unfiltered rows take so many times the bytes of filtered ones in a sample, both ways are tried on
/// the whole band. A sample favours filtered rows, as it has fewer rows to repeat.
const UNDECIDED: Range<f64> = 0.95..1.4;

pub struct Band {
    /// Deflate blocks that end on a byte, none of them final.
    blocks: Vec<u8>,
    adler: u32,
    length: usize,
}

fn rows_each(row_bytes: usize) -> u32 {
    (BAND_BYTES / row_bytes).max(8) as u32
}

impl Band {
    fn new(filtered: &[u8], effort: Effort) -> Result<Self> {
        let blocks = deflate::open_ended(filtered, effort)?;
        Ok(Self { blocks, adler: libdeflater::adler32(filtered), length: filtered.len() })
    }

    fn of_samples(samples: &[u8], row_bytes: usize, pixel_bytes: usize, effort: Effort) -> Result<Self> {
        let predicted = |samples: &[u8]| filter::adaptive(samples, row_bytes, pixel_bytes);
        let plain = |samples: &[u8]| filter::none(samples, row_bytes);
        // A drawing often compresses better unfiltered; a photograph never does.
        if effort == Effort::Quick || !samples::is_drawn(samples, pixel_bytes) {
            return Self::new(&predicted(samples), effort);
        }
        if let Some(sample) = sample(samples, row_bytes) {
            let length =
                |filtered: Vec<u8>| deflate::zlib(&filtered, effort).map(|stream| stream.len() as f64);
            let ratio = length(plain(&sample))? / length(predicted(&sample))?;
            if ratio < UNDECIDED.start {
                return Self::new(&plain(samples), effort);
            } else if ratio > UNDECIDED.end {
                return Self::new(&predicted(samples), effort);
            }
        }
        let predicted = Self::new(&predicted(samples), effort)?;
        let plain = Self::new(&plain(samples), effort)?;
        Ok(if plain.blocks.len() < predicted.blocks.len() { plain } else { predicted })
    }
}

/// An eighth of a band, in runs of rows that repeat each other as the band's do. None if the band is small.
fn sample(samples: &[u8], row_bytes: usize) -> Option<Vec<u8>> {
    /// As far back as deflate looks.
    const WINDOW_BYTES: usize = 32 << 10;
    let run = WINDOW_BYTES.next_multiple_of(row_bytes).max(4 * row_bytes);
    let runs = samples.chunks(run).skip(3).step_by(8);
    (runs.len() >= 3).then(|| runs.collect::<Vec<_>>().concat())
}

pub fn of_pixels(pixels: &dyn Rows, grey: bool, effort: Effort) -> Result<Vec<Band>> {
    let shape = pixels.shape();
    let pixel_bytes = samples::channels(shape, grey) * if shape.is_16_bit { 2 } else { 1 };
    let row_bytes = shape.width as usize * pixel_bytes;
    map_strips(shape.height, rows_each(row_bytes).max(pixels.reach().saturating_mul(8)), |rows| {
        // In strips, since the rows behind a whole band may be many times its size.
        // They are of one height: a streamed source would take a short last one for read, and drop its rows.
        let count = rows.len() as u32;
        let step = count.div_ceil(count.div_ceil(strip_rows(pixels, 1)));
        let mut stored = Vec::with_capacity(rows.len() * row_bytes);
        for top in rows.clone().step_by(step as usize) {
            stored.extend(samples::stored(&pixels.read(top..rows.end.min(top.saturating_add(step)))?, grey));
        }
        if shape.is_16_bit {
            samples::reorder(&mut stored, true);
        }
        Band::of_samples(&stored, row_bytes, pixel_bytes, effort)
    })
}

/// `indices` are a byte each, and are stored in `bits`.
pub fn of_indices(indices: &[u8], width: u32, bits: u8) -> Result<Vec<Band>> {
    let width = width as usize;
    let row_bytes = (width * usize::from(bits)).div_ceil(8);
    map_strips((indices.len() / width) as u32, rows_each(row_bytes), |rows| {
        let packed =
            samples::packed(&indices[rows.start as usize * width..rows.end as usize * width], width, bits);
        Band::new(&filter::none(&packed, row_bytes), Effort::Small)
    })
}

pub fn bytes(bands: &[Band]) -> usize {
    bands.iter().map(|band| band.blocks.len()).sum()
}

/// Gives `put` the stream in pieces, one for each band.
pub fn join(bands: Vec<Band>, mut put: impl FnMut(&[&[u8]])) {
    const HEADER: &[u8] = &[0x78, 0x9c];
    const EMPTY_FINAL_BLOCK: &[u8] = &[0x03, 0x00];
    let count = bands.len();
    let mut adler = 1;
    for (index, band) in bands.into_iter().enumerate() {
        adler = join_adler(adler, band.adler, band.length as u64);
        let header = if index == 0 { HEADER } else { &[] };
        if index + 1 < count {
            put(&[header, &band.blocks]);
        } else {
            put(&[header, &band.blocks, EMPTY_FINAL_BLOCK, &adler.to_be_bytes()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::pixels::{Picture, Shape, map_rows};

    #[test]
    fn a_band_ends_in_no_strip_that_its_neighbours_could_cover() {
        let shape = Shape::rgb8(1920, 2 * rows_each(3 * 1920));
        let heights = Arc::new(Mutex::new(Vec::new()));
        let seen = heights.clone();
        let source = map_rows(shape, 3, move |rows| {
            seen.lock().unwrap().push(rows.len() as u32);
            Ok(Picture::new(shape.sized(shape.width, rows.len() as u32)))
        });
        of_pixels(source.as_ref(), false, Effort::Quick).unwrap();
        let heights = heights.lock().unwrap();
        assert!(heights.iter().all(|&height| height > 2 * source.reach()), "{heights:?}");
    }
}
