//! Linear maps of the plane with a shift, in double precision: a picture's side may be a million pixels.

/// Takes `x, y, 1` to a new place, with y downwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [[f64; 3]; 2]);

impl Transform {
    pub fn shift(x: f64, y: f64) -> Self {
        Self([[1.0, 0.0, x], [0.0, 1.0, y]])
    }

    pub fn scale(x: f64, y: f64) -> Self {
        Self([[x, 0.0, 0.0], [0.0, y, 0.0]])
    }

    /// Clockwise.
    pub fn turn(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self([[cos, -sin, 0.0], [sin, cos, 0.0]].map(|row| row.map(tidy)))
    }

    /// Positive angles slide the bottom to the right, and then the right side down, as CSS's skews do.
    pub fn shear([x, y]: [f64; 2]) -> Self {
        let [x, y] = [x, y].map(|degrees| tidy(degrees.to_radians().tan()));
        Self([[1.0, x, 0.0], [0.0, 1.0, 0.0]]).then(Self([[1.0, 0.0, 0.0], [y, 1.0, 0.0]]))
    }

    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let [first, second] = self.0;
        Self(next.0.map(|[x, y, shift]| {
            [x * first[0] + y * second[0], x * first[1] + y * second[1], x * first[2] + y * second[2] + shift]
        }))
    }

    #[must_use]
    pub fn inverse(self) -> Self {
        let [[a, b, x], [c, d, y]] = self.0;
        let determinant = a * d - b * c;
        let linear = Self([[d, -b, 0.0], [-c, a, 0.0]].map(|row| row.map(|entry| entry / determinant)));
        Self::shift(-x, -y).then(linear)
    }

    /// The left, top, right and bottom of where a box of this size at the origin lands.
    pub fn edges(self, width: u32, height: u32) -> [f64; 4] {
        let [[left, right], [top, bottom]] = self.0.map(|[x, y, shift]| {
            let [x, y] = [x * f64::from(width), y * f64::from(height)];
            [shift + x.min(0.0) + y.min(0.0), shift + x.max(0.0) + y.max(0.0)]
        });
        [left, top, right, bottom]
    }

    /// As [`super::warp::Warp`] takes it.
    pub fn matrix(self) -> [[f64; 3]; 3] {
        [self.0[0], self.0[1], [0.0, 0.0, 1.0]]
    }
}

/// Makes the sine of 180 degrees 0 and the tangent of 45 degrees 1.
fn tidy(value: f64) -> f64 {
    if (value - value.round()).abs() < 1e-12 { value.round() } else { value }
}
