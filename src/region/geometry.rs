//! Regions that geometry alone decides: boxes, ellipses and gradients.

use super::parts::Patch;
use crate::base::error::{Error, Result};
use crate::external::services::Edges;
use crate::pixels::{Area, Length, Mask, Rect, Shape, ease};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    Box,
    Ellipse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub fn named(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "top" => Some(Self::Top),
            "bottom" => Some(Self::Bottom),
            "left" => Some(Self::Left),
            "right" => Some(Self::Right),
            _ => None,
        }
    }
}

pub fn area(outline: Outline, area: Area, shape: Shape) -> Result<Mask> {
    if area.clipped(shape).is_none() {
        let message = format!(
            "The region {area} is empty: it lies outside the {}x{} picture.",
            shape.width, shape.height
        );
        return Err(Error::invalid(message).hint("Give WxH+X+Y from the top left, such as 50%x50%+25%+25%."));
    }
    let mut mask = Mask::empty(shape.width, shape.height);
    draw(outline, area.edges(shape), shape).iter().for_each(|patch| patch.add_to(&mut mask));
    Ok(mask)
}

/// A box given as shares of the picture, grown to whole pixels. None if it lies off the picture.
pub fn share_of(outline: Outline, [left, top, right, bottom]: Edges, shape: Shape) -> Option<Patch> {
    // A share such as 0.3 is not exact in binary, and must not claim the next pixel.
    const SLACK: f64 = 1e-6;
    let width = f64::from(shape.width);
    let height = f64::from(shape.height);
    let [left, top] = [left * width, top * height].map(|edge| (edge + SLACK).floor());
    let [right, bottom] = [right * width, bottom * height].map(|edge| (edge - SLACK).ceil());
    draw(outline, [left, top, right, bottom], shape)
}

/// `edges` are in whole pixels, and may reach outside the picture.
fn draw(outline: Outline, edges: [f64; 4], shape: Shape) -> Option<Patch> {
    let [left, top, right, bottom] = edges.map(|edge| edge as u32);
    let bounds = Rect::between(left, top, right, bottom).intersect(shape.bounds())?;
    let mask = match outline {
        Outline::Box => Mask::empty(bounds.width, bounds.height).inverted(),
        Outline::Ellipse => Mask::from_fn(bounds.width, bounds.height, |x, y| {
            in_ellipse(edges, f64::from(bounds.x + x) + 0.5, f64::from(bounds.y + y) + 0.5)
        }),
    };
    Some(Patch { bounds, mask })
}

/// How much of the pixel centred on `x`, `y` the ellipse covers, from its distance to the outline.
#[inline]
fn in_ellipse([left, top, right, bottom]: [f64; 4], x: f64, y: f64) -> f32 {
    let (across, down) = ((right - left) / 2.0, (bottom - top) / 2.0);
    let (u, v) = ((x - left) / across - 1.0, (y - top) / down - 1.0);
    let radius = (u * u + v * v).sqrt();
    let slope = ((u / across).powi(2) + (v / down).powi(2)).sqrt();
    if slope == 0.0 { 1.0 } else { (0.5 + (1.0 - radius) * radius / slope) as f32 }
}

pub fn gradient(side: Side, length: Length, shape: Shape) -> Mask {
    let vertical = matches!(side, Side::Top | Side::Bottom);
    let extent = if vertical { shape.height } else { shape.width };
    let last = (length.of(extent) as f32 - 1.0).max(0.5);
    Mask::from_fn(shape.width, shape.height, |x, y| {
        let along = if vertical { y } else { x };
        let distance = if matches!(side, Side::Top | Side::Left) { along } else { extent - 1 - along };
        1.0 - ease(distance as f32, 0.0, last)
    })
}
