//! The measurements of `analyze --verbose` and `--at`, all as displayed in sRGB.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::report::Bounds;
use crate::analysis::sample::{Sample, Spot};
use crate::analysis::{content, palette, tilt};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::pixels::{Colour, Picture, Point, Rect, Sample as _, Space, luma};

/// Every pixel of a picture up to this size is counted.
const SPOTS: u32 = 1_000_000;
/// Percent by which a plain ground may vary.
const TOLERANCE: f64 = 5.0;

const RANKS: [u8; 7] = [1, 5, 25, 50, 75, 95, 99];

#[derive(Serialize, JsonSchema)]
pub struct PointColour {
    x: u32,
    y: u32,
    color: String,
    rgb: [u8; 3],
    alpha: u8,
    brightness: f64,
}

impl PointColour {
    pub fn at(point: &Point, picture: &Picture, space: &Space) -> Result<Self> {
        let (x, y) = point.pixel(picture.shape())?;
        let colour = colour_at(picture, space, x, y);
        let [red, green, blue, alpha] = colour.0.map(u8::from_unit);
        let brightness = percent(luma(colour.0[0], colour.0[1], colour.0[2]));
        Ok(Self { x, y, color: hex(colour), rgb: [red, green, blue], alpha, brightness })
    }

    pub fn line(&self) -> String {
        let Self { x, y, color, rgb: [red, green, blue], brightness, .. } = self;
        format!("At {x},{y}: {color} (red {red}, green {green}, blue {blue}), brightness {brightness:.0}%")
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Details {
    channels: Channels,
    /// Of luma, on 0 to 255, named `p1` to `p99`.
    percentiles: BTreeMap<String, u8>,
    /// The percent of pixels in each sixteenth of luma.
    histogram: Vec<f64>,
    dominant_colors: Vec<Share>,
    /// The brightness of each ninth, by rows; null where all is transparent.
    brightness_map: [[Option<f64>; 3]; 3],
    /// The box of all that differs from the border; null if the picture is one colour.
    content: Option<Bounds>,
    /// The percent of the frame's width or height that the content fills.
    fill: Option<f64>,
    corners: Corners,
    /// In degrees clockwise; null if there are no lines to tell by.
    tilt: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct Channels {
    red: Channel,
    green: Channel,
    blue: Channel,
}

#[derive(Serialize, JsonSchema)]
struct Channel {
    mean: f64,
    std: f64,
    min: u8,
    max: u8,
}

#[derive(Serialize, JsonSchema)]
struct Share {
    color: String,
    percent: f64,
}

#[derive(Serialize, JsonSchema)]
struct Corners {
    top_left: String,
    top_right: String,
    bottom_left: String,
    bottom_right: String,
}

impl Details {
    pub fn measure(picture: &Picture, op_context: &OpContext) -> Result<Self> {
        let sample =
            Sample::of_region(picture, op_context.region.as_deref(), SPOTS).in_srgb(&op_context.space);
        let luma = sample.histogram(Spot::luma);
        let [red, green, blue] = [0, 1, 2].map(|index| channel(&sample, index));
        let share =
            |(colour, share): (Colour, f64)| Share { color: hex(colour), percent: rounded(share * 100.0, 2) };
        let Rect { width, height, .. } = picture.shape().bounds();
        let mut content = content::bounds(picture, TOLERANCE)?;
        // In flat art a pale shape is content too.
        if content::is_flat_art(picture, content.unwrap_or(picture.shape().bounds())) {
            content = content::bounds(picture, 0.0)?;
        }
        let corner = |x, y| hex(colour_at(picture, &op_context.space, x, y));
        Ok(Self {
            channels: Channels { red, green, blue },
            percentiles: RANKS
                .map(|rank| (format!("p{rank}"), u8::from_unit(luma.percentile(rank.into()))))
                .into(),
            histogram: luma.bands(16).iter().map(|share| rounded(share * 100.0, 2)).collect(),
            dominant_colors: palette::dominant(&sample).into_iter().map(share).collect(),
            brightness_map: [0, 1, 2].map(|row| [0, 1, 2].map(|column| ninth(&sample, column, row))),
            content: content.map(Into::into),
            fill: content.map(|content| {
                percent((content.width as f32 / width as f32).max(content.height as f32 / height as f32))
            }),
            corners: Corners {
                top_left: corner(0, 0),
                top_right: corner(width - 1, 0),
                bottom_left: corner(0, height - 1),
                bottom_right: corner(width - 1, height - 1),
            },
            tilt: tilt::measure(picture)?.map(|correction| 0.0 - correction),
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec!["Channels (0-255):".to_string()];
        let Channels { red, green, blue } = &self.channels;
        for (name, Channel { mean, std, min, max }) in [("red", red), ("green", green), ("blue", blue)] {
            lines.push(format!("  {name}: mean {mean:.0}, std {std:.0}, min {min}, max {max}"));
        }
        let levels = RANKS.map(|rank| format!("p{rank} {}", self.percentiles[&format!("p{rank}")]));
        lines.push(format!("Percentiles of luma (0-255): {}", levels.join(", ")));

        lines.push("Histogram of luma:".into());
        let tallest = self.histogram.iter().copied().fold(1e-9, f64::max);
        for (band, share) in self.histogram.iter().enumerate() {
            let bar = "#".repeat((share / tallest * 30.0).round() as usize);
            lines.push(
                format!("  {:>3}-{:<3} {share:>5.1}% {bar}", band * 16, band * 16 + 15).trim_end().into(),
            );
        }
        let colours: Vec<_> = self
            .dominant_colors
            .iter()
            .map(|share| {
                format!(
                    "{} {}%",
                    share.color,
                    rounded(share.percent, if share.percent < 1.0 { 2 } else { 0 })
                )
            })
            .collect();
        lines.push(format!("Dominant colours: {}", colours.join(", ")));

        lines.push("Brightness map (3x3, %):".into());
        let cell = |cell: Option<f64>| cell.map_or("    -".into(), |value| format!("{value:>5.0}"));
        lines.extend(self.brightness_map.map(|row| row.map(cell).concat()));
        lines.push(match self.content.as_ref().zip(self.fill) {
            Some((content, fill)) => format!(
                "Content box: {}, which fills {fill:.0}% of the frame's width or height",
                content.typed
            ),
            None => "Content box: none, the picture is one colour".into(),
        });
        let Corners { top_left, top_right, bottom_left, bottom_right } = &self.corners;
        lines.push(format!("Corners: top left {top_left}, top right {top_right}, bottom left {bottom_left}, bottom right {bottom_right}"));
        lines
            .push(self.tilt.map_or("Tilt: no lines to tell by".into(), |tilt| {
                format!("Tilt: {tilt} degrees clockwise")
            }));
        lines
    }
}

fn channel(sample: &Sample, index: usize) -> Channel {
    let histogram = sample.histogram(|spot| spot.colour[index]);
    let [min, max] = [0.0, 100.0].map(|end| u8::from_unit(histogram.percentile(end)));
    let [mean, std] =
        sample.spread(|spot| spot.colour[index]).map(|value| rounded(f64::from(value) * 255.0, 2));
    Channel { mean, std, min, max }
}

fn ninth(sample: &Sample, column: u8, row: u8) -> Option<f64> {
    let spots = sample.part(|x, y| (x * 3.0) as u8 == column && (y * 3.0) as u8 == row).collect();
    let part = Sample { width: 1, spots };
    part.spots.iter().any(|spot| spot.weight() > 0.0).then(|| percent(part.mean(Spot::luma)))
}

fn colour_at(picture: &Picture, space: &Space, x: u32, y: u32) -> Colour {
    let mut pixel = picture.crop(Rect { x, y, width: 1, height: 1 });
    space.convert_to_srgb(&mut pixel);
    Colour(pixel.get(0, 0))
}

/// Always digits, where a colour's own form may be a name.
fn hex(colour: Colour) -> String {
    let [red, green, blue, alpha] = colour.0.map(u8::from_unit);
    let alpha = if alpha == u8::MAX { String::new() } else { format!("{alpha:02x}") };
    format!("#{red:02x}{green:02x}{blue:02x}{alpha}")
}

fn percent(share: f32) -> f64 {
    rounded(f64::from(share) * 100.0, 2)
}
