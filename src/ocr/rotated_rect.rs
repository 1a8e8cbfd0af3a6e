//! A box that may be tilted, as lines of text are.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use serde::{Deserialize, Serialize};

use crate::pixels::Rect;

/// In pixels, with 0, 0 at the picture's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RotatedRect {
    pub centre: [f32; 2],
    /// In the direction of reading.
    pub width: f32,
    pub height: f32,
    /// Clockwise, in radians.
    pub angle: f32,
}

impl RotatedRect {
    /// The smallest box at `angle` around `points`.
    pub fn around(points: impl Iterator<Item = [f32; 2]>, angle: f32) -> Self {
        let axes = Self { centre: [0.0; 2], width: 0.0, height: 0.0, angle };
        let mut low = [f32::MAX; 2];
        let mut high = [f32::MIN; 2];
        for [along, across] in points.map(|point| axes.to_local(point)) {
            low = [low[0].min(along), low[1].min(across)];
            high = [high[0].max(along), high[1].max(across)];
        }
        axes.part(low, high)
    }

    /// The same around the pixels whose centres are `hull`.
    pub fn around_pixels(hull: &[[f32; 2]], angle: f32) -> Self {
        Self::around(hull.iter().copied(), angle).grown(0.5, 0.5)
    }

    /// Rotating calipers, in floats: imageproc's `min_area_rect` rounds its corners, and so the angle.
    pub fn smallest_around_pixels(hull: &[[f32; 2]]) -> Self {
        let edges = hull.iter().zip(hull.iter().cycle().skip(1));
        let angles = edges.map(|(from, to)| (to[1] - from[1]).atan2(to[0] - from[0]));
        let boxes = angles
            .map(|angle| Self::around_pixels(hull, (angle + FRAC_PI_4).rem_euclid(FRAC_PI_2) - FRAC_PI_4));
        boxes.fold(Self::around_pixels(hull, 0.0), |a, b| {
            if b.width * b.height < a.width * a.height { b } else { a }
        })
    }

    /// The box between two corners that are given in this box's own coordinates.
    #[must_use]
    pub fn part(self, [left, top]: [f32; 2], [right, bottom]: [f32; 2]) -> Self {
        let centre = self.to_picture([left.midpoint(right), top.midpoint(bottom)]);
        Self { centre, width: right - left, height: bottom - top, ..self }
    }

    /// A point of the picture, as distances along and across the box from its centre.
    pub fn to_local(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = self.angle.sin_cos();
        let [x, y] = [x - self.centre[0], y - self.centre[1]];
        [x * cos + y * sin, y * cos - x * sin]
    }

    pub fn to_picture(self, [along, across]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = self.angle.sin_cos();
        [self.centre[0] + along * cos - across * sin, self.centre[1] + along * sin + across * cos]
    }

    /// Clockwise from the top left of the text.
    pub fn corners(self) -> [[f32; 2]; 4] {
        [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
            .map(|[along, across]| self.to_picture([along * self.width, across * self.height]))
    }

    pub fn contains(self, point: [f32; 2]) -> bool {
        let [along, across] = self.to_local(point);
        along.abs() <= self.width / 2.0 && across.abs() <= self.height / 2.0
    }

    /// The upright box around it, within `limits`; empty if it lies outside them.
    pub fn bounds(self, limits: Rect) -> Rect {
        let upright = Self::around(self.corners().into_iter(), 0.0);
        let [[left, top], _, [right, bottom], _] = upright.corners();
        let column = |x: f32| (x.round() as u32).clamp(limits.x, limits.right());
        let row = |y: f32| (y.round() as u32).clamp(limits.y, limits.bottom());
        Rect::between(column(left), row(top), column(right), row(bottom))
    }

    /// The pixels within `limits` whose centres it contains.
    pub fn pixels(self, limits: Rect) -> impl Iterator<Item = (u32, u32)> {
        let bounds = self.bounds(limits);
        let all = bounds.rows().flat_map(move |y| bounds.columns().map(move |x| (x, y)));
        all.filter(move |&(x, y)| self.contains([x as f32 + 0.5, y as f32 + 0.5]))
    }

    #[must_use]
    pub fn grown(self, along: f32, across: f32) -> Self {
        Self { width: self.width + 2.0 * along, height: self.height + 2.0 * across, ..self }
    }

    /// The same box on a picture that is `factor` times as large.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        let centre = self.centre.map(|place| place * factor);
        Self { centre, width: self.width * factor, height: self.height * factor, ..self }
    }

    /// The same area, read in a direction that is `quarters` right angles further clockwise.
    #[must_use]
    pub fn turned(self, quarters: i8) -> Self {
        let angle = self.angle + f32::from(quarters) * FRAC_PI_2;
        if quarters % 2 == 0 {
            Self { angle, ..self }
        } else {
            Self { angle, width: self.height, height: self.width, ..self }
        }
    }
}

/// The direction in which most of the length of `boxes` runs: the median angle, weighted by width.
pub fn prevailing_angle(boxes: impl Iterator<Item = RotatedRect>) -> f32 {
    let mut boxes: Vec<_> = boxes.collect();
    boxes.sort_by(|a, b| a.angle.total_cmp(&b.angle));
    let mut remaining = boxes.iter().map(|rect| rect.width).sum::<f32>() / 2.0;
    let median = boxes.iter().find(|rect| {
        remaining -= rect.width;
        remaining <= 0.0
    });
    median.map_or(0.0, |rect| rect.angle)
}
