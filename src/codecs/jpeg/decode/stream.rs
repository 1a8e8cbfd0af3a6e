//! A JPEG as rows on demand. Each row of units is decoded to a band of samples when first needed,
//! and only the latest bands are kept. Only the Huffman decoding is sequential: meanwhile the other
//! readers transform blocks, convert colours and do their own work.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use super::blocks::Blocks;
use super::paint::Risk;
use super::plane::{Plane, Scratch};
use crate::base::error::Result;
use crate::base::sync::locked;
use crate::codecs::decoder::colour::Colours;
use crate::codecs::jpeg::header::{Frame, Model};
use crate::codecs::jpeg::quad::{self, Groups};
use crate::codecs::jpeg::quality::Steps;
use crate::codecs::jpeg::ycbcr;
use crate::codecs::{Format, decoder};
use crate::pixels::simd::Level;
use crate::pixels::{Picture, Rows, Shape};

/// Bands kept for the reader of the next strip, who needs some of the same.
const KEPT_BANDS: usize = 12;
/// A reader comes back for no more bands than this, as earlier ones might no longer be kept.
const PUT_OFF_BANDS: usize = 3;

/// All that is needed to decode the picture at any size.
pub struct Coded {
    pub frame: Frame,
    pub model: Model,
    pub colours: Colours,
    pub blocks: Blocks,
    pub steps: Vec<Steps>,
}

/// Each component's samples for one row of units.
type Band = Vec<Vec<u8>>;

/// Its locks are taken in this order, and before [`Stream::latest`].
#[derive(Default)]
struct Slot {
    /// Held while the row's Huffman codes are read.
    reading: Mutex<()>,
    /// Held from then until its blocks have been painted.
    made: Mutex<Made>,
}

#[derive(Default)]
struct Made {
    band: Weak<Band>,
    /// Whether the band's risk has been counted.
    counted: bool,
}

pub struct Stream {
    coded: Arc<Coded>,
    shape: Shape,
    planes: Vec<Plane>,
    level: Level,
    slots: Vec<Slot>,
    latest: Mutex<VecDeque<Arc<Band>>>,
    /// The first of the bands that have been asked for.
    topmost: AtomicUsize,
    /// The energy of the detail that shrinking may get wrong, summed over pixels.
    risk: AtomicU64,
}

impl Stream {
    /// The picture shrunk by `factor`, which is 1, 2, 4 or 8 and divides both sides.
    pub fn new(coded: &Arc<Coded>, factor: u32) -> Option<Self> {
        let Coded { frame, steps, .. } = coded.as_ref();
        let planes = frame.components.iter().zip(steps);
        let planes = planes.map(|(component, steps)| Plane::new(frame, component, *steps, factor as usize));
        Some(Self {
            coded: coded.clone(),
            shape: Shape::rgb8(frame.width / factor, frame.height / factor),
            planes: planes.collect::<Option<_>>()?,
            level: Level::current(),
            slots: (0..frame.units().1).map(|_| Slot::default()).collect(),
            latest: Mutex::default(),
            topmost: AtomicUsize::new(usize::MAX),
            risk: AtomicU64::new(0),
        })
    }

    /// The detail met so far that shrinking may get wrong, as a mean square over the whole picture.
    pub fn risk(&self) -> f64 {
        self.risk.load(Ordering::Relaxed) as f64 / self.shape.pixels() as f64
    }

    fn bands(&self, rows: Range<usize>) -> Result<Vec<Arc<Band>>> {
        self.topmost.fetch_min(rows.start, Ordering::Relaxed);
        // Reaching the last row comes before waiting for a band, as other readers need to know where the next starts.
        let reach = |row: usize| {
            let is_early = row + PUT_OFF_BANDS < rows.end;
            Ok(self.reach(row)?.or_else(|| is_early.then(|| self.band(row, None))))
        };
        let reached = rows.clone().map(reach).collect::<Result<Vec<_>>>()?;
        let made = |(band, row): (Option<_>, usize)| band.unwrap_or_else(|| self.band(row, None));
        Ok(reached.into_iter().zip(rows).map(made).collect())
    }

    /// Decodes the scan down to the end of `row`. Gives the band if this made it, or found it ready.
    fn reach(&self, row: usize) -> Result<Option<Arc<Band>>> {
        let Some(scan) = self.coded.blocks.scan() else { return Ok(None) };
        let mut passed = None;
        loop {
            let next = scan.reachable(row);
            let reading = locked(&self.slots[next].reading);
            let band = if scan.is_decoded(next) {
                self.slots[next].made.try_lock().ok().and_then(|made| made.band.upgrade())
            } else if next < self.topmost.load(Ordering::Relaxed) {
                // Above a crop, a row is decoded only to find where the next one starts.
                scan.decode_row(next, passed.get_or_insert_with(|| Groups::for_row(&self.coded.frame)));
                None
            } else {
                Some(self.band(next, Some(reading)))
            };
            if !scan.is_whole(next) {
                decoder::require_most(Format::Jpeg, scan.present())?;
            }
            if next == row {
                return Ok(band);
            }
        }
    }

    /// The band of a reachable row. `reading` is let go as soon as the next row is reachable too.
    fn band(&self, row: usize, reading: Option<MutexGuard<()>>) -> Arc<Band> {
        let mut made = locked(&self.slots[row].made);
        if let Some(band) = made.band.upgrade() {
            return band;
        }
        let groups = self.coded.blocks.row(&self.coded.frame, row);
        drop(reading);
        let (band, risk) = self.paint(&groups);
        if !made.counted {
            self.risk.fetch_add(risk as u64, Ordering::Relaxed);
        }
        let band = Arc::new(band);
        *made = Made { band: Arc::downgrade(&band), counted: true };
        let mut latest = locked(&self.latest);
        latest.truncate(KEPT_BANDS - 1);
        latest.push_front(band.clone());
        band
    }

    fn paint(&self, groups: &Groups) -> (Band, f32) {
        let frame = &self.coded.frame;
        let mut band: Band = self.planes.iter().map(|plane| vec![0; plane.stride * plane.rows]).collect();
        let layout = frame.blocks();
        let mut risks = [Risk::default(); 4];
        for (group, quads) in groups.each().enumerate() {
            for (quad, &(index, x, y)) in quads.iter().zip(&layout) {
                let plane = &self.planes[index];
                let column = (group * frame.components[index].across + x) * quad::LANES;
                let samples = &mut band[index][(y * plane.stride + column) * plane.side..];
                plane.painter.paint(self.level, quad, samples, plane.stride, &mut risks[index]);
            }
        }
        (band, self.planes.iter().zip(&risks).map(|(plane, risk)| plane.total(risk)).sum())
    }

    /// The bands that `rows` are made from.
    fn bands_for(&self, rows: &Range<u32>) -> Range<usize> {
        let bands = self.planes.iter().flat_map(|plane| {
            let edges = [rows.start, rows.end - 1].map(|y| plane.rows_for(y as usize));
            edges.into_iter().flatten().map(|row| row / plane.rows)
        });
        let (first, last) =
            bands.fold((usize::MAX, 0), |(first, last), band| (first.min(band), last.max(band)));
        first..last + 1
    }

    /// Turns one value a pixel from each component into RGB.
    fn mix(&self, values: [&[u8]; 4], rgb: &mut [u8]) {
        let ([first, second, third, black], model) = (values, self.coded.model);
        if matches!(model, Model::YCbCr | Model::Ycck) {
            ycbcr::mix(self.level, [first, second, third], rgb.as_chunks_mut().0);
        } else {
            let [red, green, blue] = if model == Model::Grey { [first; 3] } else { [first, second, third] };
            for (((pixel, red), green), blue) in
                rgb.as_chunks_mut().0.iter_mut().zip(red).zip(green).zip(blue)
            {
                *pixel = [*red, *green, *blue];
            }
        }
        if matches!(model, Model::Cmyk | Model::Ycck) {
            // Adobe stores inks inverted, and everyone follows. YCCK inverts the first three once more.
            let flip = if model == Model::Cmyk { u8::MAX } else { 0 };
            let inks = |(&[c, m, y], k): (&[u8; 3], &u8)| [c ^ flip, m ^ flip, y ^ flip, !k];
            let inks: Vec<_> = rgb.as_chunks().0.iter().zip(black).map(inks).collect();
            self.coded.colours.separate(inks.as_flattened(), rgb);
        }
    }
}

impl Rows for Stream {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        let needed = self.bands_for(&rows);
        let bands = self.bands(needed.clone())?;
        let mut strip = Picture::new(self.shape.sized(self.shape.width, rows.len() as u32));
        let mut scratches: [Scratch; 4] = Default::default();
        for (y, rgb) in (rows.start as usize..).zip(strip.bytes_mut().chunks_mut(self.shape.row_bytes())) {
            let mut values: [&[u8]; 4] = Default::default();
            for (index, (plane, scratch)) in self.planes.iter().zip(&mut scratches).enumerate() {
                let samples = |row: usize| {
                    &bands[row / plane.rows - needed.start][index][row % plane.rows * plane.stride..]
                        [..plane.width]
                };
                values[index] = plane.stretch(y, plane.rows_for(y).map(samples), scratch);
            }
            self.mix(values, rgb);
        }
        self.coded.colours.apply(&mut strip);
        Ok(strip)
    }
}
