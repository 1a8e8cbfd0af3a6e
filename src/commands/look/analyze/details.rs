//! The measurements of `analyze --verbose` and `--at`, all as displayed in sRGB.

use serde_json::{Map, json};

use crate::analysis::sample::{Sample, Spot};
use crate::analysis::tones::Histogram;
use crate::analysis::{content, palette, tilt};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::commands::Report;
use crate::commands::look::output::box_json;
use crate::host::OpContext;
use crate::pixels::{Colour, Picture, Point, Rect, Sample as _, Space, luma};

/// Every pixel of a picture up to this size is counted.
const SPOTS: u32 = 1_000_000;
/// Percent by which a plain ground may vary.
const TOLERANCE: f64 = 5.0;

pub fn add_points(report: &mut Report, picture: &Picture, space: &Space, points: &[Point]) -> Result<()> {
    let mut listed = Vec::new();
    for point in points {
        let (x, y) = point.pixel(picture.shape())?;
        let colour = colour_at(picture, space, x, y);
        let [red, green, blue, alpha] = colour.0.map(u8::from_unit);
        let brightness = percent(luma(colour.0[0], colour.0[1], colour.0[2]));
        let hex = hex(colour);
        report.line(format!(
            "At {x},{y}: {hex} (red {red}, green {green}, blue {blue}), brightness {brightness:.0}%"
        ));
        listed.push(json!({ "x": x, "y": y, "color": hex, "rgb": [red, green, blue], "alpha": alpha, "brightness": brightness }));
    }
    if !listed.is_empty() {
        report.set("points", listed);
    }
    Ok(())
}

pub fn add(report: &mut Report, picture: &Picture, op_context: &OpContext) -> Result<()> {
    let sample = Sample::of_region(picture, op_context.region.as_deref(), SPOTS).in_srgb(&op_context.space);
    add_channels(report, &sample);
    add_tones(report, &sample.histogram(Spot::luma));
    add_colours(report, &sample);
    add_map(report, &sample);
    add_framing(report, picture, &op_context.space)
}

fn add_channels(report: &mut Report, sample: &Sample) {
    report.line("Channels (0-255):");
    let mut channels = Map::new();
    for (c, name) in ["red", "green", "blue"].into_iter().enumerate() {
        let histogram = sample.histogram(|spot| spot.colour[c]);
        let [min, max] = [0.0, 100.0].map(|end| u8::from_unit(histogram.percentile(end)));
        let [mean, std] =
            sample.spread(|spot| spot.colour[c]).map(|value| rounded(f64::from(value) * 255.0, 2));
        report.line(format!("  {name}: mean {mean:.0}, std {std:.0}, min {min}, max {max}"));
        channels.insert(name.into(), json!({ "mean": mean, "std": std, "min": min, "max": max }));
    }
    report.set("channels", channels);
}

fn add_tones(report: &mut Report, luma: &Histogram) {
    let levels = [1, 5, 25, 50, 75, 95, 99]
        .map(|rank| (format!("p{rank}"), u8::from_unit(luma.percentile(rank.into()))));
    let listed = levels.each_ref().map(|(name, level)| format!("{name} {level}"));
    report.line(format!("Percentiles of luma (0-255): {}", listed.join(", ")));
    report.set(
        "percentiles",
        levels.into_iter().map(|(name, level)| (name, json!(level))).collect::<Map<_, _>>(),
    );
    let bands = luma.bands(16);
    let tallest = bands.iter().copied().fold(1e-9, f64::max);
    report.line("Histogram of luma:");
    for (band, share) in bands.iter().enumerate() {
        let bar = "#".repeat((share / tallest * 30.0).round() as usize);
        report.line(
            format!("  {:>3}-{:<3} {:>5.1}% {bar}", band * 16, band * 16 + 15, share * 100.0).trim_end(),
        );
    }
    report.set("histogram", bands.iter().map(|share| rounded(share * 100.0, 2)).collect::<Vec<_>>());
}

fn add_colours(report: &mut Report, sample: &Sample) {
    let colours = palette::dominant(sample, 6);
    let listed: Vec<_> =
        colours.iter().map(|&(colour, share)| format!("{} {:.0}%", hex(colour), share * 100.0)).collect();
    report.line(format!("Dominant colours: {}", listed.join(", ")));
    let fields = colours
        .iter()
        .map(|&(colour, share)| json!({ "color": hex(colour), "percent": rounded(share * 100.0, 2) }));
    report.set("dominant_colors", fields.collect::<Vec<_>>());
}

fn add_map(report: &mut Report, sample: &Sample) {
    let ninth = |column: u8, row: u8| {
        let spots = sample.part(|x, y| (x * 3.0) as u8 == column && (y * 3.0) as u8 == row).collect();
        let part = Sample { width: 1, spots };
        part.spots.iter().any(|spot| spot.weight() > 0.0).then(|| percent(part.mean(Spot::luma)))
    };
    let map = [0, 1, 2].map(|row| [0, 1, 2].map(|column| ninth(column, row)));
    report.line("Brightness map (3x3, %):");
    for row in map {
        report.line(row.map(|cell| cell.map_or("    -".into(), |value| format!("{value:>5.0}"))).concat());
    }
    report.set("brightness_map", map);
}

fn add_framing(report: &mut Report, picture: &Picture, space: &Space) -> Result<()> {
    let whole = picture.shape().bounds();
    let content = content::bounds(picture, TOLERANCE)?;
    let fill = |content: Rect| {
        percent((content.width as f32 / whole.width as f32).max(content.height as f32 / whole.height as f32))
    };
    report.line(content.map_or("Content box: none, the picture is one colour".into(), |content| {
        format!("Content box: {content}, which fills {:.0}% of the frame's width or height", fill(content))
    }));
    report.set("content", content.map(box_json));
    report.set("fill", content.map(fill));
    let (right, bottom) = (whole.width - 1, whole.height - 1);
    let corners = [
        ("top_left", 0, 0),
        ("top_right", right, 0),
        ("bottom_left", 0, bottom),
        ("bottom_right", right, bottom),
    ]
    .map(|(name, x, y)| (name, hex(colour_at(picture, space, x, y))));
    let listed = corners.each_ref().map(|(name, colour)| format!("{} {colour}", name.replace('_', " ")));
    report.line(format!("Corners: {}", listed.join(", ")));
    report.set(
        "corners",
        corners.into_iter().map(|(name, colour)| (name.into(), json!(colour))).collect::<Map<_, _>>(),
    );
    let lean = tilt::measure(picture)?.map(|correction| 0.0 - correction);
    report.line(
        lean.map_or("Tilt: no lines to tell by".into(), |lean| format!("Tilt: {lean} degrees clockwise")),
    );
    report.set("tilt", lean);
    Ok(())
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
