//! Harmonic interpolation: fills the gaps among known colours as smoothly as possible.

use rayon::prelude::*;

use crate::pixels::{Rect, zeroed};

/// Red, green and blue scaled by alpha, then alpha, on the scale 0 to 1.
pub type Premultiplied = [f32; 4];

/// Colours over a box of the picture.
pub struct Sheet {
    window: Rect,
    colours: Vec<Premultiplied>,
}

impl Sheet {
    /// The colours that `known` gives, with the rest filled in between them; zero if it gives none.
    pub fn spanning(window: Rect, known: impl Fn(u32, u32) -> Option<Premultiplied> + Sync) -> Self {
        let width = window.width as usize;
        let (mut colours, fixed) =
            cells(width, window.height as usize, |x, y| known(window.x + x as u32, window.y + y as u32));
        if fixed.contains(&true) {
            span(&mut colours, &fixed, width);
        }
        Self { window, colours }
    }

    /// The colour at a place in the picture.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Premultiplied {
        self.colours[(y - self.window.y) as usize * self.window.width as usize + (x - self.window.x) as usize]
    }

    /// The sum with a sheet over the same box.
    pub fn plus(mut self, other: &Self) -> Self {
        for (own, other) in self.colours.iter_mut().zip(&other.colours) {
            *own = std::array::from_fn(|channel| own[channel] + other[channel]);
        }
        self
    }
}

/// Rows enough to be worth a task of their own.
fn band_rows(width: usize) -> usize {
    (100_000 / width).max(16)
}

/// The colours that `known` gives, with zero for the rest, and which it gave.
fn cells(
    width: usize,
    height: usize,
    known: impl Fn(usize, usize) -> Option<Premultiplied> + Sync,
) -> (Vec<Premultiplied>, Vec<bool>) {
    let mut colours = zeroed(width * height);
    let mut fixed = zeroed(width * height);
    let rows = colours.par_chunks_mut(width).zip(fixed.par_chunks_mut(width)).enumerate();
    rows.with_min_len(band_rows(width)).for_each(|(y, (colours, fixed))| {
        for x in 0..width {
            if let Some(colour) = known(x, y) {
                (colours[x], fixed[x]) = (colour, true);
            }
        }
    });
    (colours, fixed)
}

/// Solves at half size first, which leaves only fine errors for a few sweeps to smooth away.
fn span(colours: &mut [Premultiplied], fixed: &[bool], width: usize) {
    if !fixed.contains(&false) {
        return;
    }
    let height = colours.len() / width;
    let half = width.div_ceil(2);
    let (mut coarse, coarse_fixed) = cells(half, height.div_ceil(2), |x, y| {
        let mut sum = [0.0; 4];
        let mut count = 0.0;
        for y in 2 * y..(2 * y + 2).min(height) {
            for at in (y * width + 2 * x..y * width + (2 * x + 2).min(width)).filter(|&at| fixed[at]) {
                (0..4).for_each(|channel| sum[channel] += colours[at][channel]);
                count += 1.0;
            }
        }
        (count > 0.0).then(|| sum.map(|sum| sum / count))
    });
    span(&mut coarse, &coarse_fixed, half);
    let rows = colours.par_chunks_mut(width).zip(fixed.par_chunks(width)).enumerate();
    rows.with_min_len(band_rows(width)).for_each(|(y, (row, fixed))| {
        (0..width).filter(|&x| !fixed[x]).for_each(|x| row[x] = coarse[y / 2 * half + x / 2]);
    });
    // Sweeps are nearly free at the small sizes, which decide the overall shape.
    for parity in (0..2).cycle().take(2 * (2_000_000 / colours.len()).clamp(3, 40)) {
        sweep(colours, fixed, width, parity);
    }
}

/// Moves each free cell on one colour of a chequerboard to the mean of its four neighbours, which favours no side.
fn sweep(colours: &mut [Premultiplied], fixed: &[bool], width: usize, parity: usize) {
    let height = colours.len() / width;
    let rows = band_rows(width);
    // The neighbours do not move, so a band can read copies of the rows above and below it.
    let copy = |y: usize| colours[y.min(height - 1) * width..][..width].to_vec();
    let rims: Vec<_> =
        (0..height).step_by(rows).map(|top| [top.saturating_sub(1), top + rows].map(copy)).collect();
    colours.par_chunks_mut(rows * width).zip(rims).enumerate().for_each(|(index, (band, [first, last]))| {
        for (y, start) in (index * rows..).zip((0..band.len()).step_by(width)) {
            let (before, rest) = band.split_at_mut(start);
            let (own, after) = rest.split_at_mut(width);
            let above = before.rchunks(width).next().unwrap_or(&first);
            let below = after.chunks(width).next().unwrap_or(&last);
            for x in ((y + parity) % 2..width).step_by(2).filter(|x| !fixed[y * width + x]) {
                let (left, right) = (own[x.saturating_sub(1)], own[(x + 1).min(width - 1)]);
                for c in 0..4 {
                    own[x][c] = (above[x][c] + below[x][c] + left[c] + right[c]) / 4.0;
                }
            }
        }
    });
}
