//! The strip of a picture that a line of text runs in, which bends where a page curls.

use serde::{Deserialize, Serialize};

use super::RotatedRect;

/// Its own coordinates are those of the strip pulled straight: along it and across it, from its middle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Band {
    /// The strip if it did not bend.
    pub rect: RotatedRect,
    /// At `along`, the strip lies `bend * along²` further across.
    pub bend: f32,
}

impl Band {
    /// The parabola that best follows the middle of `outline`, which lies in `rect`, at its usual thickness.
    pub fn following(outline: &[[f32; 2]], rect: RotatedRect) -> Option<Self> {
        const MIN_SLICES: usize = 5;
        let count = (rect.width / 8.0).min(24.0) as usize;
        let mut slices = vec![[f32::MAX, f32::MIN]; count.max(1)];
        for [along, across] in outline.iter().map(|&point| rect.to_local(point)) {
            let index = ((along / rect.width + 0.5) * count as f32) as usize;
            let [top, bottom] = &mut slices[index.min(count.max(1) - 1)];
            [*top, *bottom] = [top.min(across), bottom.max(across)];
        }
        if count < MIN_SLICES || slices.iter().any(|[top, bottom]| top > bottom) {
            return None;
        }
        // The slices lie evenly about the middle, so these three terms are orthogonal and are fitted one by one.
        let along = |index: usize| ((index as f32 + 0.5) / count as f32 - 0.5) * rect.width;
        let mean_square = (0..count).map(|index| along(index).powi(2)).sum::<f32>() / count as f32;
        let terms: [&dyn Fn(f32) -> f32; 3] = [&|_| 1.0, &|x| x, &|x| x * x - mean_square];
        let [mean, slope, bend] = terms.map(|term| {
            let values = (0..count).map(|index| term(along(index)));
            let products =
                values.clone().zip(&slices).map(|(value, &[top, bottom])| value * top.midpoint(bottom));
            products.sum::<f32>() / values.map(|value| value * value).sum::<f32>()
        });
        let mut thicknesses: Vec<f32> = slices.iter().map(|[top, bottom]| bottom - top + 1.0).collect();
        thicknesses.sort_by(f32::total_cmp);
        let centre = rect.to_picture([0.0, mean - bend * mean_square]);
        let rect =
            RotatedRect { centre, height: thicknesses[count / 2], angle: rect.angle + slope.atan(), ..rect };
        Some(Self { rect, bend })
    }

    pub fn to_picture(self, [along, across]: [f32; 2]) -> [f32; 2] {
        self.rect.to_picture([along, across + self.bend * along * along])
    }

    /// The box around the part between two corners, in the direction that the strip has there.
    pub fn part(self, [left, top]: [f32; 2], [right, bottom]: [f32; 2]) -> RotatedRect {
        let points = [left, left.midpoint(right), right].into_iter().flat_map(|x| [[x, top], [x, bottom]]);
        let angle = self.rect.angle + (self.bend * (left + right)).atan();
        RotatedRect::around(points.map(|point| self.to_picture(point)), angle)
    }

    #[must_use]
    pub fn with_rect(self, rect: RotatedRect) -> Self {
        Self { rect, ..self }
    }

    /// The same strip on a picture that is `factor` times as large.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { rect: self.rect.scaled(factor), bend: self.bend / factor }
    }

    /// The same strip, read in a direction that is `quarters` right angles further clockwise.
    #[must_use]
    pub fn turned(self, quarters: i8) -> Self {
        let bend = match quarters {
            0 => self.bend,
            2 => -self.bend,
            _ => 0.0,
        };
        Self { rect: self.rect.turned(quarters), bend }
    }
}

impl From<RotatedRect> for Band {
    fn from(rect: RotatedRect) -> Self {
        Self { rect, bend: 0.0 }
    }
}
