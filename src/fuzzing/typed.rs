//! Single values, as they are typed after a flag.

use super::{SMALL, accepted};
use crate::base::values;
use crate::external::magick;
use crate::pixels::{Area, Colour, Length, Point};
use crate::region::Region;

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
    accepted(text.parse::<Region>());
}

pub fn raw(text: &str) {
    if let Some(options) = accepted(magick::Options::parse(text)) {
        options.notices();
        options.name_a_place();
    }
}
