//! Finds where a picture's subject is likely to be, from detail, colour that stands out, and skin.

use crate::base::error::Result;
use crate::pixels::{Picture, Plane, Rows, resample};

/// The long side of the copy that is searched.
const SIDE: u32 = 160;
/// The direction of skin in RGB, which is much the same for light and dark skin.
const SKIN: [f32; 3] = [0.735, 0.537, 0.414];

/// The centre of the most interesting box of `size`, in pixels.
pub fn centre(source: &dyn Rows, size: (u32, u32)) -> Result<(f64, f64)> {
    let shape = source.shape();
    let interest = interest(&resample::shrink_to(source, SIDE)?);
    let cells = |size: u32, side: u32, count: u32| {
        ((f64::from(size) / f64::from(side) * f64::from(count)).round() as u32).clamp(1, count)
    };
    let (wide, high) =
        (cells(size.0, shape.width, interest.width), cells(size.1, shape.height, interest.height));
    let (columns, rows) = (interest.width - wide + 1, interest.height - high + 1);
    let lines = Plane::from_fn(columns, interest.height, |x, y| weighed(wide, |at| interest.get(x + at, y)));
    let scores = Plane::from_fn(columns, rows, |x, y| weighed(high, |at| lines.get(x, y + at)));
    // Places run from 0 to 1, so that the first and last box touch the edges exactly.
    let share = |at: u32, count: u32| if count > 1 { f64::from(at) / f64::from(count - 1) } else { 0.5 };
    let score = |x, y| {
        let off_centre = (share(x, columns) - 0.5).hypot(share(y, rows) - 0.5);
        (f64::from(scores.get(x, y)) + 1e-3) * (1.0 - 0.02 * off_centre)
    };
    let places = (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let (x, y) = places.max_by(|a, b| score(a.0, a.1).total_cmp(&score(b.0, b.1))).unwrap_or_default();
    let pixel = |share: f64, size: u32, side: u32| share * f64::from(side - size) + f64::from(size) / 2.0;
    Ok((pixel(share(x, columns), size.0, shape.width), pixel(share(y, rows), size.1, shape.height)))
}

/// A sum that counts the middle for more than the ends, so that a subject is centred, not just included.
fn weighed(count: u32, value_at: impl Fn(u32) -> f32) -> f32 {
    let weight = |at: u32| 1.0 - 0.6 * ((2 * at + 1) as f32 / count as f32 - 1.0).powi(2);
    (0..count).map(|at| value_at(at) * weight(at)).sum()
}

fn interest(small: &Picture) -> Plane {
    let (width, height) = (small.width(), small.height());
    let seen = |x: u32, y: u32| {
        let [red, green, blue, alpha] = small.get(x.min(width - 1), y.min(height - 1));
        [red * alpha, green * alpha, blue * alpha, alpha]
    };
    let all: Vec<[f32; 4]> = (0..width * height).map(|at| seen(at % width, at / width)).collect();
    let usual: [f32; 4] = std::array::from_fn(|channel| {
        let mut values: Vec<f32> = all.iter().map(|colour| colour[channel]).collect();
        *values.select_nth_unstable_by(all.len() / 2, f32::total_cmp).1
    });
    Plane::from_fn(width, height, |x, y| {
        let here = seen(x, y);
        let detail = apart(seen(x.saturating_sub(1), y), seen(x + 1, y))
            + apart(seen(x, y.saturating_sub(1)), seen(x, y + 1));
        // A blank sky is unlike the rest too, so a difference counts in full only where there is detail.
        let unusual = apart(here, usual);
        detail.min(0.5) + (unusual + 4.0 * skin(here) * unusual.min(0.3)) * (0.1 + detail.min(0.3))
    })
}

fn apart(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

/// How like skin a colour is, from 0 to 1.
fn skin([red, green, blue, _]: [f32; 4]) -> f32 {
    let length = (red * red + green * green + blue * blue).sqrt().max(0.25);
    let off: f32 =
        [red, green, blue].iter().zip(SKIN).map(|(value, skin)| (value / length - skin).powi(2)).sum();
    (1.0 - off.sqrt() / 0.15).max(0.0)
}
