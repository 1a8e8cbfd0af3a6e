//! Pictures as streams of strips, so that memory stays flat and each strip stays in the cache.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::picture::HUGE_PAGE;
use super::{Picture, Rect, Shape};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::sync::locked;

/// Anything that can produce rows of a picture on demand: a file, a buffer, or an operation on
/// another source. The pixels must not depend on how a reader divides the rows.
pub trait Rows: Send + Sync {
    fn shape(&self) -> Shape;

    /// The given rows, at full width. The range is never empty and lies inside the picture.
    fn read(&self, rows: Range<u32>) -> Result<Picture>;

    /// The pixels within `part`, which lies inside the picture.
    fn read_part(&self, part: Rect) -> Result<Picture> {
        let strip = self.read(part.rows())?;
        Ok(if part.width == strip.width() { strip } else { strip.crop(Rect { y: 0, ..part }) })
    }

    /// How many rows beyond those asked for a read has to compute. Readers take taller strips
    /// from a source with a long reach, so that little is computed twice.
    fn reach(&self) -> u32 {
        0
    }

    /// Damage that a streaming decoder met, known only once its rows have been read.
    fn damage(&self) -> Option<Notice> {
        None
    }

    /// The picture drawn afresh at another size, if it is an SVG or a PDF page that nothing has changed.
    fn redrawn(&self, _width: u32, _height: u32) -> Option<Result<Source>> {
        None
    }

    /// Whether any rows can be read, in any order, for about the cost of copying them.
    fn is_seekable(&self) -> bool {
        false
    }

    /// The picture under some patches and those patches, if that is what this is.
    fn patches(&self) -> Option<(&Source, &[Patch])> {
        None
    }

    /// The whole picture, if it already is in memory.
    fn in_memory(self: Arc<Self>) -> Option<Arc<Picture>> {
        None
    }
}

pub type Source = Arc<dyn Rows>;

/// A change that is confined to a box of a picture.
#[derive(Clone)]
pub struct Patch {
    pub bounds: Rect,
    /// The memory that it holds.
    pub bytes: usize,
    pub paint: Arc<Paint>,
}

/// Takes some pixels, the box of the picture that they are, and the part of that box to change.
type Paint = dyn Fn(&mut Picture, Rect, Rect) + Send + Sync;

impl Rows for Picture {
    fn shape(&self) -> Shape {
        Picture::shape(self)
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        Ok(self.crop(Rect::between(0, rows.start, self.width(), rows.end)))
    }

    fn read_part(&self, part: Rect) -> Result<Picture> {
        Ok(self.crop(part))
    }

    fn is_seekable(&self) -> bool {
        true
    }

    fn in_memory(self: Arc<Self>) -> Option<Arc<Picture>> {
        Some(self)
    }
}

impl Picture {
    pub fn into_source(self) -> Source {
        Arc::new(self)
    }
}

/// A good strip height for `source` that is a multiple of `multiple`.
pub fn strip_rows(source: &dyn Rows, multiple: u32) -> u32 {
    // A strip and its copy on the way to a file should both fit a core's second-level cache.
    const STRIP_BYTES: usize = 200_000;
    let fitting = (STRIP_BYTES / source.shape().row_bytes()).clamp(1, 1024) as u32;
    fitting.max(source.reach().saturating_mul(8)).next_multiple_of(multiple)
}

/// Runs `work` on all cores for each band of `rows_each` rows out of `height`, and returns the
/// results from top to bottom. Bands are started in order, which lets a sequential decoder stream.
pub fn map_strips<T: Send>(
    height: u32,
    rows_each: u32,
    work: impl Fn(Range<u32>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let count = height.div_ceil(rows_each);
    let next = AtomicU32::new(0);
    let worker = |_| {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return Ok(done);
            }
            let top = index * rows_each;
            let result = work(top..top.saturating_add(rows_each).min(height));
            done.push((index, result.inspect_err(|_| next.store(count, Ordering::Relaxed))?));
        }
    };
    let workers = rayon::current_num_threads().min(count as usize);
    let shares: Vec<Vec<(u32, T)>> = (0..workers).into_par_iter().map(worker).collect::<Result<_>>()?;
    let mut all: Vec<_> = shares.into_iter().flatten().collect();
    all.sort_unstable_by_key(|&(index, _)| index);
    Ok(all.into_iter().map(|(_, result)| result).collect())
}

/// The whole of `source` in memory.
pub fn gather(source: &Source) -> Result<Arc<Picture>> {
    match source.clone().in_memory() {
        Some(picture) => Ok(picture),
        None => read_rect(source.as_ref(), source.shape().bounds()).map(Arc::new),
    }
}

/// The part of `source` within `rect`, read on all cores.
pub fn read_rect(source: &dyn Rows, rect: Rect) -> Result<Picture> {
    let shape = source.shape().sized(rect.width, rect.height);
    Picture::from_strips(shape, strip_rows(source, 1), |rows, target| {
        let part = Rect { y: rect.y + rows.start, height: rows.len() as u32, ..rect };
        target.copy_from_slice(source.read_part(part)?.bytes());
        Ok(())
    })
}

impl Picture {
    /// Builds a picture on all cores; `fill` is given each band's rows and its bytes to set.
    pub fn from_strips(
        shape: Shape,
        rows_each: u32,
        fill: impl Fn(Range<u32>, &mut [u8]) -> Result<()> + Sync,
    ) -> Result<Self> {
        let mut picture = Self::new(shape);
        let bands = picture.bytes_mut().chunks_mut(rows_each as usize * shape.row_bytes());
        let bands: Vec<_> = bands.map(|band| Mutex::new(Some(band))).collect();
        let bands_a_page = (HUGE_PAGE / (rows_each as usize * shape.row_bytes()).max(1)).max(1);
        map_strips(shape.height, rows_each, |rows| {
            let index = (rows.start / rows_each) as usize;
            // Two cores that reach a fresh huge page together both clear one. So one touches it two pages early.
            if index.is_multiple_of(bands_a_page)
                && let Some(later) = bands.get(index + 2 * bands_a_page)
                && let Some([untouched, ..]) = locked(later).as_deref_mut()
            {
                *std::hint::black_box(untouched) = 0;
            }
            let band = locked(&bands[index]).take().expect("each band is filled once");
            fill(rows, band)
        })?;
        Ok(picture)
    }
}

/// `rows` with `margin` more above and below, repeating the edge row where the picture ends.
pub fn read_padded(source: &dyn Rows, rows: Range<u32>, margin: u32) -> Result<Picture> {
    let shape = source.shape();
    let real = rows.start.saturating_sub(margin)..(rows.end + margin).min(shape.height);
    let strip = source.read(real.clone())?;
    let height = rows.end - rows.start + 2 * margin;
    if strip.height() == height {
        return Ok(strip);
    }
    let row = |y: u32| strip.row((rows.start + y).saturating_sub(margin).min(real.end - 1) - real.start);
    Ok(Picture::from_rows(shape.sized(shape.width, height), (0..height).map(row)))
}

/// A source of `shape` whose rows `read` computes on demand, with the given [`Rows::reach`].
pub fn map_rows(
    shape: Shape,
    reach: u32,
    read: impl Fn(Range<u32>) -> Result<Picture> + Send + Sync + 'static,
) -> Source {
    struct Computed<F>(Shape, u32, F);
    impl<F: Fn(Range<u32>) -> Result<Picture> + Send + Sync> Rows for Computed<F> {
        fn shape(&self) -> Shape {
            self.0
        }

        fn read(&self, rows: Range<u32>) -> Result<Picture> {
            (self.2)(rows)
        }

        fn reach(&self) -> u32 {
            self.1
        }
    }
    Arc::new(Computed(shape, reach, read))
}

/// The part of `source` within `rect`, as a stream; the source itself if that is all of it.
pub fn crop(source: &Source, rect: Rect) -> Source {
    let shape = source.shape();
    let source = source.clone();
    if rect == shape.bounds() {
        return source;
    }
    map_rows(shape.sized(rect.width, rect.height), source.reach(), move |rows| {
        source.read_part(Rect { y: rect.y + rows.start, height: rows.len() as u32, ..rect })
    })
}
