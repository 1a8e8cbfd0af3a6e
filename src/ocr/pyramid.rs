//! A picture at its own size, and at each half of that.

use std::ops::Range;
use std::sync::Arc;

use super::band::Band;
use super::quantile::median_colour;
use crate::base::error::Result;
use crate::external::models::Grid;
use crate::pixels::{Picture, Shape};

/// The detector finds lines of any height in a picture whose shorter side is at most this.
const COARSEST_SIDE: u32 = 1024;

pub struct Pyramid {
    /// Opaque and 8-bit, from the finest. A pixel of level `n` is 2ⁿ pixels wide.
    pub levels: Vec<Arc<Picture>>,
}

impl Pyramid {
    pub fn of(picture: Arc<Picture>) -> Result<Self> {
        let mut levels = vec![plain(picture)];
        while let Some(last) = levels.last().filter(|last| last.width().min(last.height()) > COARSEST_SIDE) {
            levels.push(Arc::new(halved(last)?));
        }
        Ok(Self { levels })
    }

    /// What lies in `frame`, made level and `width` by `height` pixels, from 0 to 255.
    pub fn rectified(&self, frame: Band, width: usize, height: usize) -> Grid<3> {
        let level = ((frame.rect.height / height as f32).log2() as usize).min(self.levels.len() - 1);
        let picture = &self.levels[level];
        let frame = frame.scaled(0.5_f32.powi(level as i32));
        // Where the coarsest level is still too fine, several samples are averaged.
        let samples = (frame.rect.height / height as f32).round().max(1.0) as usize;
        let share = |index: usize, count: usize| (index as f32 + 0.5) / (count * samples) as f32;
        let column = |x: usize| {
            let along = (share(x, width) - 0.5) * frame.rect.width;
            [-0.5, 0.5].map(|across| frame.to_picture([along, across * frame.rect.height]))
        };
        let columns: Vec<_> = (0..width * samples).map(column).collect();
        let mut values = vec![[0.0; 3]; width * height];
        let mut outside = Vec::new();
        let is_within = |place: f32, length: u32| (0.0..=length as f32).contains(&place);
        for y in 0..height * samples {
            for (x, [top, bottom]) in columns.iter().enumerate() {
                let place = |axis: usize| top[axis] + share(y, height) * (bottom[axis] - top[axis]);
                let colour = bilinear(picture, place(0), place(1));
                let index = y / samples * width + x / samples;
                if !is_within(place(0), picture.width()) || !is_within(place(1), picture.height()) {
                    outside.push(index);
                }
                let mean = &mut values[index];
                *mean = [0, 1, 2].map(|channel| mean[channel] + colour[channel] / (samples * samples) as f32);
            }
        }
        // Repeating the edge would draw out the letters that touch it.
        if !outside.is_empty() {
            let background = median_colour(&values);
            outside.into_iter().for_each(|index| values[index] = background);
        }
        Grid { width, height, values }
    }
}

/// Without transparency: over black if what shows is light, and over white if it is dark.
fn plain(picture: Arc<Picture>) -> Arc<Picture> {
    let shape = picture.shape();
    if !shape.alpha && !shape.is_16_bit {
        return picture;
    }
    let picture = Arc::unwrap_or_clone(picture).convert(shape.alpha, false);
    let pixels = if shape.alpha { picture.pixels::<u8, 4>() } else { &[] };
    let lightness = |alphas: Range<u16>| -> i64 {
        let counted = pixels.iter().filter(|pixel| alphas.contains(&pixel[3].into()));
        counted.map(|&[_, green, _, alpha]| (i64::from(green) - 128) * i64::from(alpha)).sum()
    };
    // The soft edges are those of what stands on the clear ground, not on a panel of its own.
    let is_light = match lightness(1..255) {
        0 => lightness(255..256) > 0,
        edges => edges > 0,
    };
    Arc::new(picture.flatten([if is_light { 0.0 } else { 1.0 }; 3]))
}

/// The mean of each two by two pixels, so that places double exactly, which `resample` does not promise.
fn halved(picture: &Picture) -> Result<Picture> {
    let shape = Shape::rgb8(picture.width() / 2, picture.height() / 2);
    Picture::from_strips(shape, 64, |rows, target| {
        for (y, row) in rows.zip(target.chunks_mut(shape.row_bytes())) {
            let [upper, lower] = [0, 1].map(|below| picture.row(2 * y + below).as_chunks::<6>().0);
            for (pixel, (upper, lower)) in row.as_chunks_mut::<3>().0.iter_mut().zip(upper.iter().zip(lower))
            {
                let sum = |c: usize| [upper[c], upper[c + 3], lower[c], lower[c + 3]].map(u16::from);
                *pixel = [0, 1, 2].map(|channel| ((sum(channel).iter().sum::<u16>() + 2) / 4) as u8);
            }
        }
        Ok(())
    })
}

/// The edge is repeated beyond the picture.
fn bilinear(picture: &Picture, x: f32, y: f32) -> [f32; 3] {
    let neighbours = |place: f32, length: u32| {
        let place = (place - 0.5).clamp(0.0, (length - 1) as f32);
        let before = place as u32;
        (before, (before + 1).min(length - 1), place - before as f32)
    };
    let (left, right, across) = neighbours(x, picture.width());
    let (top, bottom, down) = neighbours(y, picture.height());
    let [upper, lower] = [top, bottom].map(|row| picture.row(row).as_chunks::<3>().0);
    let mix = |from: f32, to: f32, way: f32| from + (to - from) * way;
    let along =
        |row: &[[u8; 3]], c: usize| mix(row[left as usize][c].into(), row[right as usize][c].into(), across);
    [0, 1, 2].map(|channel| mix(along(upper, channel), along(lower, channel), down))
}
