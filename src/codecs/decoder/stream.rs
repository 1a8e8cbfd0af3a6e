//! Bands as rows on demand. A band is decoded when it is first needed, and dropped once it has been read.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::bands::{BandDecoder, Bands};
use super::colour::Colours;
use super::errors::guarded;
use super::stored::{StoredPixels, partial};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::sync::locked;
use crate::codecs::Format;
use crate::pixels::{Picture, Rows, Shape};

enum Slot {
    Waiting,
    Held(Result<Arc<Picture>>),
    Dropped,
}

/// One decoding of the picture.
struct Pass {
    decoder: BandDecoder,
    slots: Vec<Mutex<Slot>>,
    /// So many bands from the top have been decoded, if they are sequential.
    done: AtomicUsize,
}

impl Pass {
    fn new(bands: &Bands) -> Result<Self> {
        let slots = (0..bands.count()).map(|_| Mutex::new(Slot::Waiting)).collect();
        Ok(Self { decoder: (bands.start)()?, slots, done: AtomicUsize::new(0) })
    }
}

/// How far the readers have got.
struct Progress {
    is_read: Vec<bool>,
    first_unread: usize,
    /// The most rows that were read at once. A strip overlaps the one above it by less than that.
    tallest: usize,
    dropped_bands: usize,
}

pub struct Stream {
    format: Format,
    bands: Bands,
    colours: Colours,
    first: Pass,
    /// For a reader that goes back to rows that were dropped. This one keeps all that it decodes.
    second: OnceLock<Result<Pass>>,
    progress: Mutex<Progress>,
    /// The share of the picture that has not been found missing.
    decoded: Mutex<f64>,
}

impl Stream {
    /// Decodes the first band, so that a file with no pixels in it is refused at once.
    pub fn new(format: Format, bands: Bands, colours: Colours) -> Result<Self> {
        let is_read = vec![false; bands.shape.height as usize];
        let stream = Self {
            format,
            first: Pass::new(&bands)?,
            second: OnceLock::new(),
            bands,
            colours,
            progress: Mutex::new(Progress { is_read, first_unread: 0, tallest: 0, dropped_bands: 0 }),
            decoded: Mutex::new(1.0),
        };
        stream.band(0)?;
        Ok(stream)
    }

    fn band(&self, index: usize) -> Result<Arc<Picture>> {
        if self.second.get().is_none()
            && let Some(band) = self.band_from(&self.first, index)
        {
            return band;
        }
        let second = self.second.get_or_init(|| Pass::new(&self.bands)).as_ref().map_err(Clone::clone)?;
        self.band_from(second, index).expect("the second pass drops nothing")
    }

    /// None if the band has been dropped.
    fn band_from(&self, pass: &Pass, index: usize) -> Option<Result<Arc<Picture>>> {
        if self.bands.sequential {
            for above in pass.done.load(Ordering::Acquire)..index {
                self.fill(pass, above, &mut locked(&pass.slots[above]));
            }
        } else if pass.slots[index].try_lock().is_err() {
            // While another core decodes this band, one that will soon be wanted can be decoded here.
            let coming = pass.slots.iter().enumerate().skip(index + 1).take(rayon::current_num_threads());
            let mut free = coming.filter_map(|(next, slot)| Some((next, slot.try_lock().ok()?)));
            if let Some((next, mut slot)) = free.find(|(_, slot)| matches!(**slot, Slot::Waiting)) {
                self.fill(pass, next, &mut slot);
            }
        }
        let mut slot = locked(&pass.slots[index]);
        self.fill(pass, index, &mut slot);
        match &*slot {
            Slot::Held(band) => Some(band.clone()),
            _ => None,
        }
    }

    fn fill(&self, pass: &Pass, index: usize, slot: &mut Slot) {
        if !matches!(slot, Slot::Waiting) {
            return;
        }
        let band = guarded(self.format, || (pass.decoder)(self.bands.rows(index)));
        *slot = Slot::Held(band.map(|StoredPixels { picture, decoded }| {
            let mut least = locked(&self.decoded);
            *least = least.min(decoded);
            Arc::new(picture)
        }));
        pass.done.fetch_max(index + 1, Ordering::Release);
    }

    /// Notes that `rows` were read, and drops the bands that no strip to come should need.
    fn advance(&self, rows: Range<u32>) {
        let mut progress = locked(&self.progress);
        progress.is_read[rows.start as usize..rows.end as usize].fill(true);
        progress.tallest = progress.tallest.max(rows.len());
        let ahead = &progress.is_read[progress.first_unread..];
        progress.first_unread += ahead.iter().take_while(|&&is_read| is_read).count();
        let spent = progress.first_unread.saturating_sub(progress.tallest) / self.bands.rows_each as usize;
        while progress.dropped_bands < spent {
            *locked(&self.first.slots[progress.dropped_bands]) = Slot::Dropped;
            progress.dropped_bands += 1;
        }
    }
}

impl Rows for Stream {
    fn shape(&self) -> Shape {
        self.bands.shape
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        let Bands { shape, rows_each, .. } = self.bands;
        let first = rows.start / rows_each;
        let bands = (first..rows.end.div_ceil(rows_each)).map(|index| self.band(index as usize));
        let bands = bands.collect::<Result<Vec<_>>>()?;
        let row = |y: u32| bands[(y / rows_each - first) as usize].row(y % rows_each);
        let mut strip =
            Picture::from_rows(shape.sized(shape.width, rows.len() as u32), rows.clone().map(row));
        drop(bands);
        self.advance(rows);
        self.colours.apply(&mut strip);
        Ok(strip)
    }

    fn damage(&self) -> Option<Notice> {
        partial(*locked(&self.decoded))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codecs::decoder::colour::Model;

    const SHAPE: Shape = Shape { width: 20_000, height: 200, alpha: false, is_16_bit: false };

    /// A stream in which each row holds its own number, and a count of the times that it was started.
    fn numbered() -> (Stream, Arc<AtomicUsize>) {
        let starts = Arc::new(AtomicUsize::new(0));
        let counted = starts.clone();
        let bands = Bands::sequential(SHAPE, move || {
            counted.fetch_add(1, Ordering::Relaxed);
            let mut numbers = 0..;
            Ok(move |rows: Range<u32>| {
                let mut band = Picture::new(SHAPE.sized(SHAPE.width, rows.len() as u32));
                (0..band.height()).zip(&mut numbers).for_each(|(y, number)| band.row_mut(y).fill(number));
                Ok(band.into())
            })
        });
        (Stream::new(Format::Png, bands, Colours::new(None, Model::Rgb)).unwrap(), starts)
    }

    fn assert_reads(stream: &Stream, rows: Range<u32>) {
        let strip = stream.read(rows.clone()).unwrap();
        assert!(rows.eq((0..strip.height()).map(|y| u32::from(strip.row(y)[0]))));
    }

    #[test]
    fn overlapping_strips_are_decoded_once_and_few_bands_are_held() {
        let (stream, starts) = numbered();
        for top in [0, 30, 15, 45, 75, 60, 90] {
            assert_reads(&stream, top..top + 20);
        }
        let held = stream.first.slots.iter().filter(|slot| matches!(*locked(slot), Slot::Held(_)));
        assert!(held.count() as u32 * stream.bands.rows_each < 30);
        assert_eq!(starts.load(Ordering::Relaxed), 1);
    }

    #[test]
    fn any_order_of_reading_starts_again_at_most_once() {
        let (stream, starts) = numbered();
        let tops = (0..200).step_by(10);
        tops.clone()
            .chain(tops.clone().rev())
            .chain(tops)
            .for_each(|top| assert_reads(&stream, top..top + 10));
        assert_eq!(starts.load(Ordering::Relaxed), 2);
    }
}
