//! One picture of a view, with the marks that were asked for and the words that explain them.

use serde_json::{Map, Value, json};

use super::output::box_json;
use super::subject::{Desk, Subject, typed_region};
use crate::analysis::sample::Sample;
use crate::analysis::stats::Stats;
use crate::analysis::views::{self, chart, grid, marks};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::values::{self, rounded};
use crate::commands::state;
use crate::pixels::{Picture, Rect, Space, crop, gather};
use crate::render::Selection;

/// The pixels that a histogram is counted on.
const HISTOGRAM_SAMPLE: u32 = 400_000;

#[derive(clap::Args)]
pub struct Extras {
    /// Draw lines labelled in the full picture's pixels
    #[arg(long)]
    grid: bool,
    /// Show only this part, pixel for pixel
    #[arg(long, value_name = "REGION", value_parser = typed_region)]
    pub zoom: Option<String>,
    /// Enlarge up to this many times, as far as fits, without smoothing
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    pub magnify: Option<u32>,
    /// Show what this region selects
    #[arg(long = "in", value_name = "REGION", value_parser = typed_region)]
    region: Option<String>,
    /// Soften the edge of --in, as an edit would
    #[arg(long, value_name = "PX", requires = "region", value_parser = feather)]
    feather: Option<f64>,
    /// Paint pure white red and pure black blue
    #[arg(long)]
    clipping: bool,
    /// Draw the histogram underneath
    #[arg(long)]
    histogram: bool,
}

fn feather(text: &str) -> Result<f64> {
    values::bounded("feather", text, &["px"], 0.0..=limits::RADIUS)
}

pub struct Panel {
    pub picture: Picture,
    pub lines: Vec<String>,
    pub fields: Map<String, Value>,
    shown: Rect,
    /// Pixels of the subject to one of the panel.
    scale: f64,
}

impl Panel {
    /// The part `shown` of `subject`, drawn within `room`.
    pub fn draw(
        desk: &Desk,
        subject: &Subject,
        shown: Rect,
        extras: &Extras,
        room: (u32, u32),
    ) -> Result<Self> {
        let room = (room.0, room.1 - if extras.histogram { chart::HEIGHT } else { 0 });
        let part = crop(&subject.pixels, shown);
        let space = &subject.space;
        let mut picture = if extras.clipping {
            views::thumbnail(marks::clipping(&part, space).as_ref(), &Space::SRGB, room)?
        } else {
            views::thumbnail(part.as_ref(), space, room)?
        };
        if let Some(times) = extras.magnify {
            let wanted = (room.0.min(picture.width() * times), room.1.min(picture.height() * times));
            picture = views::enlarged(picture, wanted);
        } else if extras.grid {
            picture = grid::enlarged(picture, room);
        }
        let scale = f64::from(shown.width.max(shown.height)) / f64::from(picture.shape().long_side());
        let mut panel = Self { picture, lines: Vec::new(), fields: Map::new(), shown, scale };
        panel.set("scale", json!(rounded(scale, 4)));
        panel.set("shown", box_json(shown));
        if extras.zoom.is_some() && scale > 1.0 {
            let message =
                format!("{shown} is too large to show at 100%; zoom on a smaller part to see single pixels.");
            desk.notify(Notice::note(NoticeCode::ZoomReduced, message));
        }
        if extras.clipping {
            let stats = if extras.zoom.is_some() {
                Stats::measure(part.as_ref(), space)?
            } else {
                subject.stats()?
            };
            let (white, black) = (stats.clipped_highlights, stats.clipped_shadows);
            panel
                .lines
                .push(format!("Clipping: red marks pure white ({white}%), blue marks pure black ({black}%)"));
        }
        if let Some(selection) = desk.select(subject, extras.region.as_deref(), extras.feather)? {
            panel.add_region(&selection);
        }
        if extras.grid {
            panel.add_grid();
        }
        if extras.histogram {
            let sample = Sample::of_region(&*gather(&part)?, None, HISTOGRAM_SAMPLE).in_srgb(space);
            panel.picture = chart::under(&panel.picture, &sample);
            panel.lines.push("Histogram: red, green and blue filled, luma as a white line".into());
        }
        Ok(panel)
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.fields.insert(name.into(), value);
    }

    /// How to get from a point of the view to the full picture's pixels; `place` is the panel's on a sheet.
    pub fn scale_line(&self, place: Option<Rect>) -> String {
        let (Self { shown, scale, .. }, percent) = (self, 100.0 / self.scale);
        let from_corner =
            place.map_or(String::new(), |place| format!("subtract {},{}, then ", place.x, place.y));
        let to_corner = if (shown.x, shown.y) == (0, 0) {
            String::new()
        } else {
            format!(", then add {},{}", shown.x, shown.y)
        };
        let scale = rounded(*scale, 4);
        format!("Shows {shown} at {percent:.0}%: {from_corner}multiply its coordinates by {scale}{to_corner}")
    }

    fn add_region(&mut self, selection: &Selection) {
        let mut field = box_json(selection.bounds);
        let coverage = rounded(selection.mask.coverage() * 100.0, 2);
        field["coverage"] = json!(coverage);
        self.picture = marks::selection(&self.picture, self.shown, &selection.mask);
        self.lines.push(format!("Region {}: tinted pink, {coverage}% of the picture", selection.bounds));
        self.set("region", field);
    }

    fn add_grid(&mut self) {
        let spacing = grid::draw(&mut self.picture, self.shown);
        let every = state::count(spacing as usize, "pixel");
        self.lines.push(format!(
            "Grid: every {every}, labelled in the full picture's coordinates; name a part as WxH+X+Y"
        ));
        self.set("grid", json!(spacing));
    }
}
