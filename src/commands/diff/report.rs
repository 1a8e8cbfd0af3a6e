//! The answer of `diff`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::analysis::difference::{Area, Change, JPEG_NOISE, largest};
use crate::base::code::Code;
use crate::base::error::Error;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::commands::shared::destination::ViewFile;
use crate::commands::shared::report::{Bounds, Presentation, Report};
use crate::commands::shared::state::Position;

const MAX_AREAS_IN_TEXT: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Compared {
    #[serde(flatten)]
    pub position: Option<Position>,
    pub identical: bool,
    pub changed_percent: f64,
    pub changed_pixels: u64,
    pub changed_box: Option<Bounds>,
    /// The 200 largest, by their top edge and then their left.
    pub areas: Vec<ChangedArea>,
    pub area_count: usize,
    /// In levels out of 255.
    pub max_difference: f64,
    /// Null if no pixel differs.
    pub psnr: Option<f64>,
    pub ssim: f64,
    pub sizes: [String; 2],
    #[serde(flatten)]
    pub heat_map: ViewFile,
    /// The part of the second picture that the heat map shows, if not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown: Option<Bounds>,
    /// The pixels that `--ignore-antialiasing` left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub antialiased_pixels: Option<u64>,
    /// If much of the change may be a JPEG's noise, the 200 largest areas that changed by over 8 levels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub areas_over_noise: Option<Vec<ChangedArea>>,
    /// The areas over the noise if there is any, or else all.
    #[serde(skip)]
    pub clear_areas: Vec<Area>,
    #[serde(skip)]
    pub is_outlined: bool,
    #[serde(skip)]
    pub names: [String; 2],
    #[serde(skip)]
    pub closer: Suggestion,
    /// The same comparison with `--align`, if one moved row could be behind the changes.
    #[serde(skip)]
    pub aligned: Option<Suggestion>,
    /// The value of `--max-changed`, if it was exceeded.
    #[serde(skip)]
    pub exceeded: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangedArea {
    #[serde(flatten)]
    bounds: Bounds,
    changed_pixels: u64,
    kind: Change,
}

impl From<Area> for ChangedArea {
    fn from(area: Area) -> Self {
        Self { bounds: area.bounds.into(), changed_pixels: area.pixels, kind: area.change }
    }
}

impl Report for Compared {
    fn present(&self) -> Presentation {
        let [first, second] = &self.names;
        let changed = format!("{}% of pixels changed", self.changed_percent);
        let verdict = if self.identical { "identical" } else { &changed };
        let mut text = self.heat_map.present(format!("Compared {first} with {second}: {verdict}"));
        text.line(format!(
            "  changed pixels: {}, by at most {} of 255 levels",
            self.changed_pixels, self.max_difference
        ));
        text.lines.extend(
            self.antialiased_pixels.map(|count| format!("  anti-aliasing, not counted: {count} pixels")),
        );
        text.line(format!("  box: {}", self.changed_box.as_ref().map_or("none", |bounds| &bounds.typed)));
        text.line(format!("  PSNR: {}", self.psnr.map_or("infinite".into(), |psnr| format!("{psnr} dB"))));
        text.line(format!("  SSIM: {}", self.ssim));
        if self.areas.iter().any(|area| area.kind != Change::Changed) {
            text.line("  (levels, PSNR and SSIM cover only the rows that both pictures have)");
        }
        if self.areas_over_noise.is_some() {
            text.line(format!("Much of that is slight, as from saving a JPEG. By over {JPEG_NOISE} levels:"));
        }
        if !self.areas.is_empty() {
            let count = self.clear_areas.len();
            let ending = match count {
                0 => ".",
                1..=MAX_AREAS_IN_TEXT => ":",
                _ => ", of which the largest:",
            };
            text.line(format!("{}{ending}", values::count(count, "changed area")));
            text.lines.extend(largest(&self.clear_areas, MAX_AREAS_IN_TEXT).iter().map(describe));
        }
        if !self.areas.is_empty() && !self.is_outlined {
            text.line("In the heat map, changes glow from dark red (slight) to white (the largest).");
        }
        text.lines.extend(self.shown.iter().map(|part| format!("The heat map shows only {}.", part.typed)));
        let Some(limit) = self.exceeded else {
            text.next = [self.closer.clone()].into_iter().chain(self.aligned.clone()).collect();
            return text;
        };
        let error =
            Error::new(Code::CheckFailed, format!("{changed} from {first} to {second}: more than {limit}%."));
        let mut error = error.suggest("Look closer", self.closer.clone());
        if let Some(aligned) = self.aligned.clone() {
            error = error.or_suggest("If a row was inserted or removed", aligned);
        }
        Presentation { headline: String::new(), error: Some(error), ..text }
    }
}

fn describe(area: &Area) -> String {
    let what = match area.change {
        Change::Changed => "changed",
        Change::Inserted => "inserted",
        Change::Removed => "removed (its place in the first picture)",
    };
    format!("  {}: {} {what}", area.bounds, values::count(area.pixels as usize, "pixel"))
}
