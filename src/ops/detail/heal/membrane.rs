//! Harmonic interpolation: fills the gaps among known colours as smoothly as possible.

use rayon::prelude::*;

use crate::pixels::Rect;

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
        let row = |y: u32| window.columns().map(|x| known(x, y)).collect::<Vec<_>>();
        let cells = window.rows().into_par_iter().flat_map_iter(row);
        let (mut colours, fixed): (Vec<_>, Vec<_>) =
            cells.map(|cell| (cell.unwrap_or_default(), cell.is_some())).unzip();
        if fixed.contains(&true) {
            span(&mut colours, &fixed, window.width as usize);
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

/// Solves at half size first, which leaves only fine errors for a few sweeps to smooth away.
fn span(colours: &mut [Premultiplied], fixed: &[bool], width: usize) {
    if !fixed.contains(&false) {
        return;
    }
    let height = colours.len() / width;
    let half = width.div_ceil(2);
    let reduce = |index: usize| {
        let (left, top) = (index % half * 2, index / half * 2);
        let four = (top..(top + 2).min(height))
            .flat_map(|y| (left..(left + 2).min(width)).map(move |x| y * width + x));
        let (sum, count) = four.filter(|&at| fixed[at]).fold(([0.0; 4], 0.0_f32), |(sum, count), at| {
            (std::array::from_fn(|channel| sum[channel] + colours[at][channel]), count + 1.0)
        });
        (sum.map(|sum| sum / count.max(1.0)), count > 0.0)
    };
    let (mut coarse, coarse_fixed): (Vec<_>, Vec<_>) =
        (0..half * height.div_ceil(2)).into_par_iter().map(reduce).unzip();
    span(&mut coarse, &coarse_fixed, half);
    for (y, (row, fixed)) in colours.chunks_mut(width).zip(fixed.chunks(width)).enumerate() {
        (0..width).filter(|&x| !fixed[x]).for_each(|x| row[x] = coarse[y / 2 * half + x / 2]);
    }
    // Sweeps are nearly free at the small sizes, which decide the overall shape.
    for _ in 0..(2_000_000 / colours.len()).clamp(3, 40) {
        sweep(colours, fixed, width);
    }
}

/// Moves each free cell to the mean of its four neighbours, in a chequered order that favours no side.
fn sweep(colours: &mut [Premultiplied], fixed: &[bool], width: usize) {
    let height = colours.len() / width;
    for (parity, y) in (0..2).flat_map(|parity| (0..height).map(move |y| (parity, y))) {
        let [above, own, below] = [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| y * width);
        for x in ((y + parity) % 2..width).step_by(2).filter(|x| !fixed[own + x]) {
            let near = [above + x, below + x, own + x.saturating_sub(1), own + (x + 1).min(width - 1)];
            let [a, b, c, d] = near.map(|at| colours[at]);
            colours[own + x] =
                std::array::from_fn(|channel| (a[channel] + b[channel] + c[channel] + d[channel]) / 4.0);
        }
    }
}
