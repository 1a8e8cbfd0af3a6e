//! Single values, as they are typed after a flag.

use super::{SMALL, accepted};
use crate::base::values;
use crate::codecs::read::{RawReport, RenderSize};
use crate::external::magick;
use crate::make::join::CellSize;
use crate::make::pdf::Paper;
use crate::pixels::{Area, Colour, Fill, Length, Point, Space};

/// A value prints as text that reads back, and what it names lies on the picture.
pub fn values(text: &str) {
    if let Some(length) = Length::parse(text) {
        assert_eq!(Length::parse(&length.to_string()), Some(length));
    }
    if let Some(point) = Point::parse(text) {
        assert_eq!(Point::parse(&point.to_string()), Some(point));
        assert!(accepted(point.pixel(SMALL)).is_none_or(|(x, y)| x < SMALL.width && y < SMALL.height));
    }
    if let Some(area) = Area::parse(text) {
        assert_eq!(Area::parse(&area.to_string()), Some(area));
        assert!(area.clipped(SMALL).is_none_or(|rect| rect.intersect(SMALL.bounds()) == Some(rect)));
    }
    if let Some(Colour(channels)) = accepted(text.parse()) {
        assert!(channels.iter().all(|value| (0.0..=1.0).contains(value)), "{channels:?}");
    }
    assert!(values::bytes(text).is_none_or(f64::is_finite));
    if let Some(fill) = accepted(text.parse::<Fill>()) {
        let again: Fill = fill.to_string().parse().unwrap();
        assert_eq!(again.to_string(), fill.to_string());
        let painter = fill.across(SMALL.bounds(), &Space::SRGB);
        let mut colours = (0..SMALL.width).flat_map(|x| painter.exact(x, x % SMALL.height));
        assert!(colours.all(|value| (-0.001..=1.001).contains(&value)));
    }
    if let Some(size) = accepted(text.parse::<RenderSize>()) {
        assert_eq!(size.to_string().parse::<RenderSize>().unwrap(), size);
    }
    if let Some(paper) = accepted(text.parse::<Paper>()) {
        assert_eq!(paper.allowed().0, paper.0);
    }
    accepted(text.parse::<CellSize>());
    assert!(RawReport::parse(text).and_then(|report| report.kelvins()).is_none_or(f64::is_finite));
}

pub fn raw(text: &str) {
    if let Some(options) = accepted(magick::Options::parse(text)) {
        options.notices();
        options.name_a_place();
    }
}
