//! The cropping, rotation and mirroring that an item's properties ask for.

use super::items::Item;
use crate::codecs::fields::Fields;
use crate::pixels::Rect;
use crate::pixels::turn::Turn;

/// First crop the stored pixels, then turn them.
pub struct Geometry {
    pub crop: Rect,
    pub turn: Turn,
}

impl Geometry {
    pub fn of(item: &Item, width: u32, height: u32) -> Self {
        let mut geometry = Self { crop: Rect { x: 0, y: 0, width, height }, turn: Turn::NONE };
        for &(name, data) in &item.properties {
            match (name, data) {
                (b"irot", [quarters, ..]) => {
                    geometry.turn = geometry.turn.then(Turn::clockwise(4 - u32::from(quarters & 3)))
                }
                (b"imir", [axis, ..]) => {
                    geometry.turn =
                        geometry.turn.then(if axis & 1 == 0 { Turn::FLIP_V } else { Turn::FLIP_H })
                }
                (b"clap", _) => geometry.crop = geometry.aperture(Fields::big(data)).unwrap_or(geometry.crop),
                _ => {}
            }
        }
        geometry
    }

    /// A clean aperture is a size and an offset from the centre, of the picture as turned so far.
    fn aperture(&self, mut fields: Fields) -> Option<Rect> {
        let mut ratio = || Some(f64::from(fields.u32()?.cast_signed()) / f64::from(fields.u32()?));
        let width = ratio()?;
        let height = ratio()?;
        let right = ratio()?;
        let down = ratio()?;
        let across = (width, if self.turn.mirror_x { -right } else { right });
        let along = (height, if self.turn.mirror_y { -down } else { down });
        let (across, along) = if self.turn.transpose { (along, across) } else { (across, along) };
        let span = |(length, offset): (f64, f64), whole: u32| {
            (((f64::from(whole) - length) / 2.0 + offset) as u32, length.round() as u32)
        };
        let ((x, width), (y, height)) = (span(across, self.crop.width), span(along, self.crop.height));
        Rect { x: x.saturating_add(self.crop.x), y: y.saturating_add(self.crop.y), width, height }
            .intersect(self.crop)
    }
}
