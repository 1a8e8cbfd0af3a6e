//! One picture of a view, with the marks that were asked for and the words that explain them.

use schemars::JsonSchema;
use serde::Serialize;

use super::lookup::{NamedPicture, PictureLookup};
use super::region_flags::{self, RegionFlags};
use super::report::Bounds;
use crate::analysis::sample::Sample;
use crate::analysis::stats::Stats;
use crate::analysis::views::{self, chart, grid, marks};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values::{self, rounded};
use crate::pixels::{Colour, Picture, Rect, Space, crop, gather, read_rect};
use crate::region::{Region, Selection};

/// The pixels that a histogram is counted on.
const HISTOGRAM_SAMPLE: u32 = 400_000;

#[derive(clap::Args)]
pub struct ViewFlags {
    /// Draw lines labelled in the full picture's pixels
    #[arg(long)]
    grid: bool,
    /// Show only this part, pixel for pixel
    #[arg(long, value_name = "REGION", value_parser = str::parse::<Region>)]
    pub zoom: Option<Region>,
    /// Enlarge up to this many times, as far as fits, without smoothing
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    pub magnify: Option<u32>,
    #[command(flatten)]
    region: RegionFlags,
    /// Soften the edge of --in, as an edit would
    #[arg(long, value_name = "PX", requires = RegionFlags::ID, value_parser = region_flags::feather)]
    feather: Option<f64>,
    /// Show what is clear on this colour, not on a checkerboard
    #[arg(long, value_name = "COLOR", value_parser = str::parse::<Colour>)]
    background: Option<Colour>,
    /// Paint pure white red and pure black blue
    #[arg(long)]
    clipping: bool,
    /// Draw the histogram underneath
    #[arg(long)]
    histogram: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Panel {
    #[serde(skip)]
    pub picture: Picture,
    /// What its marks mean.
    #[serde(skip)]
    pub lines: Vec<String>,
    /// Pixels of the full picture to one of the panel.
    scale: f64,
    shown: Bounds,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Tinted>,
    /// The pixels between two lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
struct Tinted {
    #[serde(flatten)]
    bounds: Bounds,
    /// In percent of the picture.
    coverage: f64,
}

impl Panel {
    /// The part `shown` of `subject`, drawn within `room`.
    pub fn draw(
        lookup: &PictureLookup,
        subject: &NamedPicture,
        shown: Rect,
        flags: &ViewFlags,
        room: (u32, u32),
    ) -> Result<Self> {
        let margins = if flags.grid { grid::MARGINS } else { (0, 0) };
        let below = margins.1 + if flags.histogram { chart::HEIGHT } else { 0 };
        let room = (room.0 - margins.0, room.1 - below);
        let part = crop(&subject.pixels, shown);
        let space = &subject.space;
        let mut picture = if flags.clipping {
            views::thumbnail(marks::clipping(&part, space).as_ref(), &Space::SRGB, room)?
        } else if let Some(Colour([red, green, blue, _])) =
            flags.background.filter(|colour| colour.is_opaque())
        {
            let shown = read_rect(space.srgb_source(&subject.pixels).as_ref(), shown)?;
            views::thumbnail(&shown.flatten([red, green, blue]), &Space::SRGB, room)?
        } else {
            views::thumbnail(part.as_ref(), space, room)?
        };
        if let Some(times) = flags.magnify {
            let wanted = (room.0.min(picture.width() * times), room.1.min(picture.height() * times));
            let width = picture.width();
            picture = views::enlarged(picture, wanted);
            if picture.width() < width * times {
                let message =
                    format!("{times} times does not fit in one view; zoom on a smaller part for that.");
                lookup.context.notify(Notice::note(NoticeCode::ZoomReduced, message));
            }
        } else if flags.grid {
            picture = grid::enlarged(picture, room);
        }
        let scale = f64::from(shown.width.max(shown.height)) / f64::from(picture.shape().long_side());
        let mut panel = Self {
            picture,
            lines: Vec::new(),
            scale: rounded(scale, 4),
            shown: shown.into(),
            region: None,
            grid: None,
        };
        if flags.zoom.is_some() && scale > 1.0 {
            let message =
                format!("{shown} is too large to show at 100%; zoom on a smaller part to see single pixels.");
            lookup.context.notify(Notice::note(NoticeCode::ZoomReduced, message));
        }
        if flags.clipping {
            let stats =
                if flags.zoom.is_some() { Stats::measure(part.as_ref(), space)? } else { subject.stats()? };
            let (white, black) = (stats.clipped_highlights, stats.clipped_shadows);
            panel
                .lines
                .push(format!("Clipping: red marks pure white ({white}%), blue marks pure black ({black}%)"));
        }
        if let Some(selection) = lookup.select(subject, flags.region.region()?.as_ref(), flags.feather)? {
            panel.add_region(&selection, shown);
        }
        if flags.grid {
            panel.add_grid(shown);
        }
        if flags.histogram {
            let sample = Sample::of_region(&*gather(&part)?, None, HISTOGRAM_SAMPLE).in_srgb(space);
            panel.picture = chart::under(&panel.picture, &sample);
            panel.lines.push("Histogram: red, green and blue filled, luma as a white line".into());
        }
        Ok(panel)
    }

    /// How to get from a point of the view to the full picture's pixels; `place` is the panel's on a sheet.
    pub fn scale_line(&self, place: Option<&Bounds>) -> String {
        let Self { shown, scale, .. } = self;
        let percent = 100.0 / scale;
        let from_corner =
            place.map_or(String::new(), |place| format!("subtract {},{}, then ", place.x, place.y));
        let to_corner = if (shown.x, shown.y) == (0, 0) {
            String::new()
        } else {
            format!(", then add {},{}", shown.x, shown.y)
        };

        format!(
            "Shows {} at {percent:.0}%: {from_corner}multiply its coordinates by {scale}{to_corner}",
            shown.typed
        )
    }

    fn add_region(&mut self, selection: &Selection, shown: Rect) {
        let coverage = rounded(selection.mask.coverage() * 100.0, 2);
        let tint = marks::Tint::for_view(&self.picture);
        self.picture = marks::selection(&self.picture, shown, &selection.mask, tint);
        self.lines
            .push(format!("Region {}: tinted {}, {coverage}% of the picture", selection.bounds, tint.name));
        self.region = Some(Tinted { bounds: selection.bounds.into(), coverage });
    }

    fn add_grid(&mut self, shown: Rect) {
        let spacing = grid::draw(&mut self.picture, shown);
        let every = values::count(spacing as usize, "pixel");
        self.lines.push(format!(
            "Grid: every {every}, labelled in the full picture's coordinates; name a part as WxH+X+Y"
        ));
        self.grid = Some(spacing);
    }
}
