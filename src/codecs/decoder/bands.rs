//! A still that is decoded a band of rows at a time, so that it need not be held whole.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::stored::StoredPixels;
use crate::base::error::{Error, Result};
use crate::base::sync::locked;
use crate::pixels::{Picture, Shape};

/// Gives the rows of one band, and the share of the whole picture that has not been found missing.
/// It is called with a lock held, so it must not wait for the thread pool.
pub type BandDecoder = Box<dyn Fn(Range<u32>) -> Result<StoredPixels> + Send + Sync>;

pub struct Bands {
    pub shape: Shape,
    pub rows_each: u32,
    /// Each band can be decoded only after the one above it.
    pub sequential: bool,
    /// Begins at the top again.
    pub start: Arc<dyn Fn() -> Result<BandDecoder> + Send + Sync>,
}

impl Bands {
    /// For a format that is one compressed stream, which `start` begins to read.
    pub fn sequential<R: FnMut(Range<u32>) -> Result<StoredPixels> + Send + 'static>(
        shape: Shape,
        start: impl Fn() -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        /// Small enough to stay in a core's cache.
        const BAND_BYTES: usize = 200_000;
        let start = move || {
            let reader = Mutex::new(start()?);
            Ok(Box::new(move |rows| locked(&reader)(rows)) as BandDecoder)
        };
        let rows_each = (BAND_BYTES / shape.row_bytes().max(1)).max(1) as u32;
        Self { shape, rows_each, sequential: true, start: Arc::new(start) }
    }

    pub fn count(&self) -> usize {
        self.shape.height.div_ceil(self.rows_each) as usize
    }

    pub fn rows(&self, band: usize) -> Range<u32> {
        let top = band as u32 * self.rows_each;
        top..top.saturating_add(self.rows_each).min(self.shape.height)
    }

    /// Too few for working band by band to save anything.
    pub fn are_few(&self) -> bool {
        self.count() < 8
    }

    pub fn whole(&self) -> Result<StoredPixels> {
        self.gathered(self.shape, Ok)
    }

    /// The whole picture without its alpha channel, in less memory than with it. None if it has none,
    /// if some pixel needs it, or if the bands are few.
    pub fn opaque(&self) -> Result<Option<StoredPixels>> {
        if !self.shape.alpha || self.are_few() {
            return Ok(None);
        }
        let is_clear = AtomicBool::new(false);
        let gathered = self.gathered(Shape { alpha: false, ..self.shape }, |band| {
            if band.is_opaque() {
                return Ok(band.convert(false, self.shape.is_16_bit));
            }
            is_clear.store(true, Ordering::Relaxed);
            Err(Error::internal("the picture is not opaque"))
        });
        if is_clear.into_inner() { Ok(None) } else { gathered.map(Some) }
    }

    /// A picture of `shape` from what `change` makes of each band.
    fn gathered(
        &self,
        shape: Shape,
        change: impl Fn(Picture) -> Result<Picture> + Sync,
    ) -> Result<StoredPixels> {
        let decoder = (self.start)()?;
        let least = Mutex::new(1.0_f64);
        let fill = |rows, target: &mut [u8]| {
            let StoredPixels { picture, decoded } = decoder(rows)?;
            target.copy_from_slice(change(picture)?.bytes());
            let mut least = locked(&least);
            *least = least.min(decoded);
            Ok(())
        };
        let picture = if self.sequential {
            let mut picture = Picture::new(shape);
            let targets = picture.bytes_mut().chunks_mut(self.rows_each as usize * shape.row_bytes());
            targets.enumerate().try_for_each(|(band, target)| fill(self.rows(band), target))?;
            picture
        } else {
            Picture::from_strips(shape, self.rows_each, fill)?
        };
        Ok(StoredPixels { picture, decoded: *locked(&least) })
    }
}
