//! What a file says of itself, in one vocabulary whichever block it came from.

use schemars::JsonSchema;
use serde::Serialize;

use super::field::{self, Date};
use super::{Field, Metadata, exif, iptc, png_text, xmp};
use crate::base::values::rounded;
use crate::codecs::tags;

/// A field that the file does not state is null, or an empty list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Summary {
    pub camera: Option<String>,
    pub lens: Option<String>,
    /// In seconds.
    pub exposure_time: Option<f64>,
    pub f_number: Option<f64>,
    pub iso: Option<u32>,
    /// In millimetres.
    pub focal_length: Option<f64>,
    /// When it was taken, in ISO 8601.
    pub date: Option<String>,
    pub modified: Option<String>,
    pub software: Option<String>,
    pub artist: Option<String>,
    pub copyright: Option<String>,
    pub title: Option<String>,
    pub caption: Option<String>,
    pub keywords: Vec<String>,
    /// 0 to 5 stars, or -1 for a reject.
    pub rating: Option<i8>,
    /// The names on face tags.
    pub people: Vec<String>,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Location {
    /// Degrees north.
    pub latitude: Option<f64>,
    /// Degrees east.
    pub longitude: Option<f64>,
    /// Its names, the most exact first.
    pub place: Option<String>,
}

impl Metadata {
    pub fn summary(&self) -> Summary {
        let main = self.directory().unwrap_or_default();
        let details = main.children.get(&tags::EXIF).cloned().unwrap_or_default();
        let text = |field| field::joined(&self.values(field));
        let png_software = self.texts.iter().find(|(keyword, _)| keyword == png_text::SOFTWARE);
        let mut people = self.xmp.as_deref().map(xmp::people).unwrap_or_default();
        people.sort();
        people.dedup();
        Summary {
            camera: exif::camera(&main),
            lens: details.text(tags::LENS),
            exposure_time: details.ratio(tags::EXPOSURE_TIME).filter(|&seconds| seconds > 0.0),
            f_number: details.ratio(tags::F_NUMBER).map(|number| rounded(number, 1)),
            iso: details.number(tags::ISO),
            focal_length: details.ratio(tags::FOCAL_LENGTH).map(|length| rounded(length, 2)),
            date: text(Field::Date),
            modified: main
                .text(tags::DATE_MODIFIED)
                .and_then(|text| Date::parse(&text))
                .map(|date| date.iso()),
            software: main.text(tags::SOFTWARE).or(png_software.map(|(_, text)| text.clone())),
            artist: text(Field::Artist),
            copyright: text(Field::Copyright),
            title: text(Field::Title),
            caption: text(Field::Caption),
            keywords: self.values(Field::Keywords),
            rating: text(Field::Rating).and_then(|stars| stars.parse::<f64>().ok()).map(|stars| stars as i8),
            people,
            location: self.has_location().then(|| self.location(&main)),
        }
    }

    fn location(&self, main: &tags::Directory) -> Location {
        let coordinates = exif::coordinates(main).or_else(|| xmp::coordinates(self.xmp.as_deref()?));
        let names = [self.xmp.as_deref().map(xmp::place), self.iptc.as_deref().map(iptc::place)];
        Location {
            latitude: coordinates.map(|[north, _]| rounded(north, 6)),
            longitude: coordinates.map(|[_, east]| rounded(east, 6)),
            place: names.into_iter().flatten().find(|names| !names.is_empty()).map(|names| names.join(", ")),
        }
    }
}
