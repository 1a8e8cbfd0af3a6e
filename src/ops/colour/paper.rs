//! The colour that bare paper has at each place in a scan or a photo of a page.

use crate::base::error::Result;
use crate::pixels::resample::shrink_to;
use crate::pixels::{Mask, Picture, Plane, Rows, Shape, ease, luma};

/// The long side of the copy that is measured. Gaps between lines of text still show at this size.
const SIDE: u32 = 640;
/// The blur that cancels the overshoot of shrinking.
const RINGING: f32 = 0.7;
/// Marks up to about twice these shares of the long side across: strokes of type, and figures.
const STROKE: f32 = 0.012;
const FIGURE: f32 = 0.16;
/// Paper is never taken to be darker than this share of its brightest, so a dark table stays dark.
const DEEPEST_SHADE: f32 = 0.25;

/// Bare paper is at least this share of the estimate in every channel.
const BARE: f32 = 0.9;
/// Light on a page changes smoothly: by less than `ROUGH` from its mean over `SMOOTH_OVER` of the long side.
const ROUGH: f32 = 0.01;
const SMOOTH_OVER: f32 = 1.0 / 64.0;
/// How far a channel's share of the paper's colour may stray from the usual one.
const OFF_TINT: f32 = 0.03;

pub struct Paper {
    channels: [Plane; 3],
    /// The copy that was measured.
    seen: [Plane; 3],
    /// The picture that it describes.
    shape: Shape,
}

impl Paper {
    pub fn of(picture: &dyn Rows) -> Result<Self> {
        // What is clear counts as ink, so that the paper around it stands in for it.
        let small = shrink_to(picture, SIDE)?;
        let side = small.shape().long_side() as f32;
        // Shrinking leaves a bright ring round ink, which would pass for lighter paper.
        let shrunk = small.width() < picture.shape().width;
        let planes = [0, 1, 2]
            .map(|c| visible_channel(&small, c))
            .map(|plane| if shrunk { plane.blurred(RINGING) } else { plane });
        let near = planes.each_ref().map(|plane| closed(plane, (side * STROKE).max(4.0) as usize));
        let far = near.each_ref().map(|plane| closed(plane, (side * FIGURE).max(4.0) as usize));
        let figure = Plane::from_fn(small.width(), small.height(), |x, y| {
            figure_share([&near, &far].map(|planes| planes.each_ref().map(|plane| plane.get(x, y))))
        });
        let brightest = far.iter().flat_map(|plane| &plane.values).copied().fold(0.1, f32::max);
        let channels = [0, 1, 2].map(|c| {
            let paper = |x, y| near[c].get(x, y) + (far[c].get(x, y) - near[c].get(x, y)) * figure.get(x, y);
            Plane::from_fn(small.width(), small.height(), |x, y| paper(x, y).max(brightest * DEEPEST_SHADE))
                .blurred(1.0)
        });
        Ok(Self { channels, seen: planes, shape: picture.shape() })
    }

    /// The share of what is visible in `region` that is bare, smoothly lit and of one tint, as much of a
    /// page is and little of a photo. None if nothing is visible.
    pub fn bare_share(&self, region: Option<&Mask>) -> Option<f32> {
        let (width, height) = (self.channels[0].width, self.channels[0].height);
        let at = |planes: &[Plane; 3], x, y| planes.each_ref().map(|plane| plane.get(x, y));
        let light = Plane::from_fn(width, height, |x, y| {
            let [red, green, blue] = at(&self.channels, x, y);
            luma(red, green, blue)
        });
        let smooth = light.blurred((width.max(height) as f32 * SMOOTH_OVER).max(1.0));
        let scaled = |at: u32, from: u32, to: u32| (u64::from(at) * u64::from(to) / u64::from(from)) as u32;
        let selected = |x, y| {
            region.is_none_or(|mask| {
                mask.get(scaled(x, width, mask.width), scaled(y, height, mask.height)) > 0.0
            })
        };
        let mut visible = 0_u32;
        let mut tints = Vec::new();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let seen = at(&self.seen, x, y);
            let paper = at(&self.channels, x, y);
            if seen == [0.0; 3] || !selected(x, y) {
                continue;
            }
            visible += 1;
            let is_smooth = (light.get(x, y) / smooth.get(x, y) - 1.0).abs() < ROUGH;
            if is_smooth && (0..3).all(|c| seen[c] > paper[c] * BARE) {
                tints.push(paper.map(|value| value / paper.iter().sum::<f32>()));
            }
        }
        (visible > 0).then(|| count_usual(&tints) as f32 / visible as f32)
    }

    /// The paper's colour under each pixel of the picture's row `y`.
    pub fn row(&self, y: u32) -> Vec<[f32; 3]> {
        let (width, height) = (self.channels[0].width, self.channels[0].height);
        let down = (y as f32 + 0.5) * height as f32 / self.shape.height as f32 - 0.5;
        // One more column repeats the last, so that each pixel has a column on both sides.
        let columns: Vec<[f32; 3]> =
            (0..=width).map(|x| self.channels.each_ref().map(|plane| plane.sample(x as f32, down))).collect();
        let scale = width as f32 / self.shape.width as f32;
        let between = |x: u32| {
            let across = ((x as f32 + 0.5) * scale - 0.5).max(0.0);
            let column = across as u32;
            let (left, right) = (columns[column as usize], columns[column as usize + 1]);
            let part = across - column as f32;
            [0, 1, 2].map(|c| left[c] + (right[c] - left[c]) * part)
        };
        (0..self.shape.width).map(between).collect()
    }
}

/// How many of `tints` are near their median.
fn count_usual(tints: &[[f32; 3]]) -> usize {
    if tints.is_empty() {
        return 0;
    }
    let usual = [0, 1, 2].map(|c| {
        let mut values: Vec<f32> = tints.iter().map(|tint| tint[c]).collect();
        *values.select_nth_unstable_by(tints.len() / 2, f32::total_cmp).1
    });
    tints.iter().filter(|tint| (0..3).all(|c| (tint[c] - usual[c]).abs() < OFF_TINT)).count()
}

/// One channel, with what is clear as black.
pub fn visible_channel(picture: &Picture, channel: usize) -> Plane {
    Plane::from_fn(picture.width(), picture.height(), |x, y| {
        let pixel = picture.get(x, y);
        pixel[channel] * ease(pixel[3], 0.0, 0.1)
    })
}

/// How surely a place is printed on, and not shaded: it is much darker than the paper around it,
/// or of another colour.
fn figure_share([near, far]: [[f32; 3]; 2]) -> f32 {
    let [red, green, blue] = [0, 1, 2].map(|c| near[c] / far[c].max(1e-3));
    let colour = red.max(green).max(blue) - red.min(green).min(blue);
    (1.0 - ease(luma(red, green, blue), 0.38, 0.52)).max(ease(colour, 0.17, 0.3))
}

/// A morphological closing: dark marks narrower than twice `radius` are filled in from around
/// them, while slopes and the edges of wider shadows stay where they are. `imageproc`'s works on
/// eight bits, which would band the estimate.
pub fn closed(plane: &Plane, radius: usize) -> Plane {
    let width = plane.width as usize;
    let height = plane.height as usize;
    let margin = 2 * radius;
    let stride = width + 2 * margin;
    let inside = |at: u32, side: u32| at.saturating_sub(margin as u32).min(side - 1);
    let padded = |x, y| plane.get(inside(x, plane.width), inside(y, plane.height));
    let mut values = Plane::from_fn(stride as u32, (height + 2 * margin) as u32, padded).values;
    for step in [1, stride] {
        slide(&mut values, step, margin + 1, |a, b| if a > b { a } else { b });
    }
    for step in [1, stride] {
        slide(&mut values, step, margin + 1, |a, b| if a < b { a } else { b });
    }
    // Each pass has moved the picture up and to the left by `radius`, out of its margin.
    Plane::from_fn(plane.width, plane.height, |x, y| values[y as usize * stride + x as usize])
}

/// Replaces each value by the `pick` of `length` values from it on, `step` apart. The window
/// doubles with each pass, so a long one costs little more than a short one.
fn slide(values: &mut Vec<f32>, step: usize, length: usize, pick: impl Fn(f32, f32) -> f32) {
    let mut covered = 1;
    while covered < length {
        let growth = covered.min(length - covered);
        *values =
            values.iter().zip(&values[growth * step..]).map(|(&here, &there)| pick(here, there)).collect();
        covered += growth;
    }
}
