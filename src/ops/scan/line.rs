//! Points, straight lines and quadrilaterals, in pixels of a picture.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
}

impl Vector {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn at_angle(radians: f32) -> Self {
        Self::new(radians.cos(), radians.sin())
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * self.length().recip()
    }

    /// A quarter turn clockwise, as the picture is seen.
    pub fn turned(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The points whose dot product with the unit `normal` is `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub normal: Vector,
    pub offset: f32,
}

impl Line {
    /// Its normal points to the right of the way from `from` to `to`: into a clockwise quadrilateral.
    pub fn through(from: Vector, to: Vector) -> Self {
        let normal = (to - from).unit().turned();
        Self { normal, offset: normal.dot(from) }
    }

    /// The total least squares fit, facing the same way as this line; this line if there are too few points.
    pub fn fitted_to(self, points: &[Vector]) -> Self {
        if points.len() < 3 {
            return self;
        }
        let centre =
            points.iter().fold(Vector::default(), |sum, &point| sum + point) * (points.len() as f32).recip();
        let moment = |of: fn(Vector) -> f32| points.iter().map(|&point| of(point - centre)).sum::<f32>();
        let angle = moment(|p| 2.0 * p.x * p.y).atan2(moment(|p| p.x * p.x - p.y * p.y)) / 2.0;
        let normal = Vector::at_angle(angle).turned();
        let normal = normal * normal.dot(self.normal).signum();
        Self { normal, offset: normal.dot(centre) }
    }

    /// Positive on the side that the normal points to.
    pub fn distance(self, point: Vector) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// How far along the line `point` lies; the inverse of [`Self::point`].
    pub fn position(self, point: Vector) -> f32 {
        self.normal.turned().dot(point)
    }

    pub fn point(self, position: f32) -> Vector {
        self.normal * self.offset + self.normal.turned() * position
    }

    /// Not finite for parallel lines.
    pub fn crossing(self, other: Self) -> Vector {
        (self.normal.turned() * other.offset - other.normal.turned() * self.offset)
            * self.normal.cross(other.normal).recip()
    }
}

/// Four corners, clockwise.
#[derive(Clone, Copy, Debug)]
pub struct Quad(pub [Vector; 4]);

impl Quad {
    /// Side N of the result lies on line N.
    pub fn between(lines: [Line; 4]) -> Self {
        Self(std::array::from_fn(|side| lines[(side + 3) % 4].crossing(lines[side])))
    }

    /// The start and the end of each side.
    pub fn sides(self) -> [[Vector; 2]; 4] {
        std::array::from_fn(|side| [self.0[side], self.0[(side + 1) % 4]])
    }

    /// Negative if the corners run anticlockwise.
    pub fn area(self) -> f32 {
        (self.0[2] - self.0[0]).cross(self.0[3] - self.0[1]) / 2.0
    }

    /// The sine of the corner furthest from a right angle; negative unless it is convex and clockwise.
    pub fn squareness(self) -> f32 {
        let ways = self.sides().map(|[from, to]| (to - from).unit());
        (0..4).map(|side| ways[side].cross(ways[(side + 1) % 4])).fold(1.0, f32::min)
    }

    /// The point at these shares of the way across and down.
    pub fn point(self, across: f32, down: f32) -> Vector {
        let [top_left, top_right, bottom_right, bottom_left] = self.0;
        let top = top_left + (top_right - top_left) * across;
        let bottom = bottom_left + (bottom_right - bottom_left) * across;
        top + (bottom - top) * down
    }

    /// Starting with the side that is nearest to being the top.
    pub fn upright(mut self) -> Self {
        let rightward = self.sides().map(|[from, to]| (to - from).unit().x);
        let level = |side: usize| rightward[side] - rightward[(side + 2) % 4];
        self.0.rotate_left((0..4).max_by(|&a, &b| level(a).total_cmp(&level(b))).unwrap_or(0));
        self
    }
}
