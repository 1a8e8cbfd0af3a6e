//! A reduced copy of the picture, as the search for a page reads it.

use super::line::{Quad, Vector};
use crate::pixels::{Plane, luma};

/// Differences of hue count this much more than those of lightness, since shadows make none.
const CHROMA_WEIGHT: f32 = 2.0;

/// Encoded red, green and blue, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Rgb(pub [f32; 3]);

impl Rgb {
    pub fn luma(self) -> f32 {
        luma(self.0[0], self.0[1], self.0[2])
    }

    /// Luma, red against green, and yellow against blue.
    pub fn opponents(self) -> [f32; 3] {
        let [red, green, blue] = self.0;
        [self.luma(), (red - green) * CHROMA_WEIGHT / 2.0, ((red + green) / 2.0 - blue) * CHROMA_WEIGHT / 2.0]
    }

    pub fn distance(self, other: Self) -> f32 {
        self.opponents().into_iter().zip(other.opponents()).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
    }

    /// High for what is both light and neutral.
    pub fn whiteness(self) -> f32 {
        self.0.into_iter().fold(1.0, f32::min)
    }

    pub fn saturation(self) -> f32 {
        1.0 - self.whiteness() / self.0.into_iter().fold(1e-3, f32::max)
    }

    /// The largest difference in a channel's share of the colour, which light and shade leave alone.
    pub fn tint_distance(self, other: Self) -> f32 {
        let shares = |colour: Self| colour.0.map(|value| value / colour.0.iter().sum::<f32>().max(1e-3));
        shares(self).into_iter().zip(shares(other)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }
}

/// Whole numbers are the centres of pixels.
pub struct View(pub [Plane; 3]);

impl View {
    pub fn size(&self) -> Vector {
        Vector::new(self.0[0].width as f32, self.0[0].height as f32)
    }

    /// The picture's own outline.
    pub fn frame(&self) -> Quad {
        let [right, bottom] = [self.size().x - 0.5, self.size().y - 0.5];
        Quad([(-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom)].map(|(x, y)| Vector::new(x, y)))
    }

    pub fn contains(&self, point: Vector) -> bool {
        (0.0..=self.size().x - 1.0).contains(&point.x) && (0.0..=self.size().y - 1.0).contains(&point.y)
    }

    pub fn at(&self, point: Vector) -> Rgb {
        Rgb(self.0.each_ref().map(|plane| plane.sample(point.x, point.y)))
    }
}
