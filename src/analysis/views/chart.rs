//! A histogram, drawn under the picture that it describes.

use super::paint::{self, BACKDROP};
use crate::analysis::sample::{Sample, Spot};
use crate::pixels::{Colour, Picture, Shape};
use crate::text;

const PLOT: u32 = 170;
const MARGIN: u32 = 8;
const TEXT: f32 = 15.0;
/// What the chart adds to a view's height.
pub const HEIGHT: u32 = MARGIN + PLOT + 22;

/// `view` above the histogram of `sample`: the channels in their colours, and luma as a white line.
pub fn under(view: &Picture, sample: &Sample) -> Picture {
    let width = view.width().max(320);
    let mut result = paint::backdrop(width, view.height() + HEIGHT);
    result.paste(view, 0, 0);
    result.paste(&plot(sample, width), 0, view.height() + MARGIN);
    for (text, share) in [("0 black", 0.0), ("128", 0.5), ("white 255", 1.0)] {
        let x = (width as f32 - text::width(text, TEXT)) * share;
        let y = view.height() + MARGIN + PLOT + 2;
        text::label(&mut result, text, x, y as f32, TEXT, Colour::WHITE);
    }
    result
}

fn plot(sample: &Sample, width: u32) -> Picture {
    const BANDS: usize = 128;
    let measure = |series: usize, spot: Spot| spot.colour.get(series).copied().unwrap_or(spot.luma());
    let series = [0, 1, 2, 3].map(|series| sample.histogram(|spot| measure(series, spot)).bands(BANDS));
    // One spike, such as a white ground, runs off the top and does not flatten everything else.
    let tallest = series.iter().flatten().copied().fold(1e-9, f64::max).min(5.0 / BANDS as f64);
    Picture::from_fn(Shape::rgb8(width, PLOT), |x, y| {
        let top =
            |series: &[f64], x: u32| series[x as usize * BANDS / width as usize] / tallest * f64::from(PLOT);
        let height = f64::from(PLOT - y);
        let here = top(&series[3], x);
        let before = top(&series[3], x.saturating_sub(1));
        if (here.min(before) - 1.0..=here.max(before) + 1.0).contains(&height) {
            return Colour::WHITE.0;
        }
        [0, 1, 2, 3].map(|c| if height <= top(&series[c], x) { 0.62 } else { BACKDROP.0[c] + 0.05 })
    })
}
