//! How two pictures differ: by how much, and in which areas.

mod align;
mod areas;
mod pixels;

use align::Alignment;
pub use areas::{Area, Change, largest};

use crate::base::error::Result;
use crate::pixels::{Mask, Rect, Source, map_strips, read_rect};

/// The levels by which saving as JPEG again changes a pixel at most, but for a few.
pub const JPEG_NOISE: u8 = 8;
/// Rows that are compared at a time.
const STRIP_ROWS: u32 = 64;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// A pixel that changed by at most this many 8-bit levels is not counted.
    pub tolerance: f32,
    pub ignore_antialiasing: bool,
    /// On the second picture, or a scaled copy of it. Whatever it touches counts as the same in both.
    pub ignored: Option<&'a Mask>,
    /// Whether rows may have been inserted or removed. Without it, the sizes must be equal.
    pub align: bool,
}

pub struct Difference {
    /// For each pixel of the second picture, its largest change in any channel in 8-bit levels, or 0
    /// if it is not counted. Removed rows leave a line of 255 where they were.
    pub changes: Mask,
    /// By their top edge, then their left.
    pub areas: Vec<Area>,
    /// The pixels of the second picture, and those that only the first has.
    pub total_pixels: u64,
    /// Pixels that differ only by anti-aliasing, if that is ignored.
    pub antialiased_pixels: u64,
    /// Of the pixels that both pictures have, the largest change, in 8-bit levels.
    pub largest: f64,
    /// Of the same pixels, in decibels; none if they are all equal.
    pub psnr: Option<f64>,
    /// Of the same pixels, the mean structural similarity of luma, up to 1.
    pub ssim: f64,
}

impl Difference {
    /// Colour counts as far as it is visible, so what lies under clear pixels never differs.
    pub fn between(first: &Source, second: &Source, options: Options<'_>) -> Result<Self> {
        let is_scaled = |mask: &&Mask| mask.bounds() != second.shape().bounds();
        let rescaled = options.ignored.filter(is_scaled).map(|mask| stretched(mask, second.shape().bounds()));
        let options = Options { ignored: rescaled.as_ref().or(options.ignored), ..options };
        if !options.align {
            return Self::pixel_by_pixel(first, second, options);
        }
        let whole = [first, second].map(|source| source.shape().bounds());
        let width = whole[0].width.min(whole[1].width);
        let shared = |source: &Source| read_rect(source.as_ref(), Rect { width, ..source.shape().bounds() });
        let [first, second] = pixels::in_one_layout([shared(first)?, shared(second)?]);
        let alignment = Alignment::between(&first, &second, options.ignored);
        let moved = alignment.moved(&first, &second);
        drop(first);
        let mut difference = Self::pixel_by_pixel(&moved.into_source(), &second.into_source(), options)?;
        difference.add_unmatched(&alignment, whole, options.ignored);
        Ok(difference)
    }

    pub fn changed_pixels(&self) -> u64 {
        self.areas.iter().map(|area| area.pixels).sum()
    }

    /// The areas that changed by more than [`JPEG_NOISE`], if a twentieth of the picture changed by less.
    /// Such noise is all over, unlike a slight edit.
    pub fn areas_over_noise(&self) -> Option<Vec<Area>> {
        let spread = self.areas.iter().map(|area| area.bounds).reduce(Rect::union)?.area();
        let slight =
            || self.changes.weights.iter().filter(|change| (1..=JPEG_NOISE).contains(change)).count();
        (2 * spread > self.total_pixels && slight() as u64 >= self.total_pixels.div_ceil(20)).then(|| {
            let mut clear = self.changes.clone();
            clear.weights.iter_mut().for_each(|change| *change = change.saturating_sub(JPEG_NOISE));
            areas::find(&clear)
        })
    }

    fn pixel_by_pixel(first: &Source, second: &Source, options: Options<'_>) -> Result<Self> {
        let shape = second.shape();
        let strips = map_strips(shape.height, STRIP_ROWS, |rows| {
            pixels::compare([first.as_ref(), second.as_ref()], rows, options)
        })?;
        let mean =
            |part: fn(&pixels::Strip) -> f64| strips.iter().map(part).sum::<f64>() / shape.pixels() as f64;
        let channels = if strips.iter().any(|strip| strip.has_transparency) { 4.0 } else { 3.0 };
        let error = mean(|strip| strip.squares) / channels;
        let mut changes = Mask { width: shape.width, height: shape.height, weights: vec![0; shape.pixels()] };
        for (rows, strip) in changes.weights.chunks_mut((STRIP_ROWS * shape.width) as usize).zip(&strips) {
            rows[..strip.changes.len()].copy_from_slice(&strip.changes);
        }
        Ok(Self {
            areas: areas::find(&changes),
            changes,
            total_pixels: shape.pixels() as u64,
            antialiased_pixels: strips.iter().map(|strip| strip.antialiased).sum(),
            largest: strips.iter().map(|strip| strip.largest).fold(0.0, f32::max).into(),
            psnr: (error > 0.0).then(|| 10.0 * (255.0 * 255.0 / error).log10()),
            ssim: 1.0 - mean(|strip| strip.dissimilarity),
        })
    }

    /// Adds the rows and columns that only one of the pictures, whose bounds are given, has.
    fn add_unmatched(&mut self, alignment: &Alignment, [first, second]: [Rect; 2], ignored: Option<&Mask>) {
        let shared = self.changes.width;
        if second.width > shared {
            let padding = vec![0; (second.width - shared) as usize];
            let rows = second.rows().flat_map(|y| [self.changes.row(y), &padding]);
            self.changes.weights = rows.collect::<Vec<_>>().concat();
            self.changes.width = second.width;
        }
        let inserted = alignment.inserted.iter().map(|rows| Rect::between(0, rows.start, shared, rows.end));
        for bounds in inserted.chain([Rect::between(shared, 0, second.width, second.height)]) {
            let pixels = self.mark(bounds, ignored);
            self.areas.push(Area { change: Change::Inserted, bounds, pixels });
        }
        let mut removed = vec![Rect::between(shared, 0, first.width, first.height)];
        for (rows, place) in &alignment.removed {
            let seam = Rect { x: 0, y: (*place).min(second.height - 1), width: shared, height: 1 };
            if self.mark(seam, ignored) > 0 {
                removed.push(Rect::between(0, rows.start, shared, rows.end));
            }
        }
        for bounds in removed {
            self.total_pixels += bounds.area();
            self.areas.push(Area { change: Change::Removed, bounds, pixels: bounds.area() });
        }
        self.areas.retain(|area| area.pixels > 0);
        self.areas.sort_by_key(|area| (area.bounds.y, area.bounds.x));
    }

    /// Marks what is not ignored of `bounds` as wholly changed, and counts it.
    fn mark(&mut self, bounds: Rect, ignored: Option<&Mask>) -> u64 {
        let width = self.changes.width as usize;
        let indices =
            bounds.rows().flat_map(|y| bounds.columns().map(move |x| y as usize * width + x as usize));
        let counted = indices.filter(|&index| ignored.is_none_or(|mask| mask.weights[index] == 0));
        counted.map(|index| self.changes.weights[index] = u8::MAX).count() as u64
    }
}

fn stretched(mask: &Mask, to: Rect) -> Mask {
    let place =
        |at: u32, from: u32, to: u32| ((f64::from(at) + 0.5) * f64::from(to) / f64::from(from)) as u32;
    let weight = |x, y| mask.get(place(x, to.width, mask.width), place(y, to.height, mask.height));
    Mask::from_fn(to.width, to.height, weight)
}
