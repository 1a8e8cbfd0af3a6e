//! Follows a straight line from a cell of a hole to the picture at both its ends.

use super::level::{Features, Level, State, difference, mix};

/// How many places are sampled beyond each end of a line.
const SAMPLES: usize = 5;
/// Squared colour differences below this are noise.
pub const NOISE: f32 = 1e-4;

/// What lies beyond one end of a line.
#[derive(Clone, Copy)]
struct End {
    distance: f32,
    near: Features,
    mean: Features,
    /// The variance of colour along the line.
    variance: f32,
}

#[derive(Clone, Copy)]
pub struct Line {
    /// Interpolated between the ends.
    pub features: Features,
    /// The mean beyond each end.
    pub ends: [Features; 2],
    /// Within the hole.
    pub length: f32,
    /// A squared colour difference: between the ends, and along each.
    pub mismatch: f32,
    pub has_both_ends: bool,
}

pub struct Tracer<'a> {
    level: &'a Level,
    /// For each cell, the chessboard distance to the nearest one outside the hole.
    clearance: Vec<u8>,
}

impl<'a> Tracer<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, clearance: level.clearance() }
    }

    /// None if it leaves the picture at both ends.
    pub fn line(&self, (x, y): (usize, usize), angle: f32) -> Option<Line> {
        let (dy, dx) = angle.sin_cos();
        let start = (x as f32, y as f32);
        let steps = [(dx, dy), (-dx, -dy)];
        let exits = steps.map(|step| self.exit(start, step));
        let length = exits[0].or(exits[1])? + exits[1].or(exits[0])?;
        let end = |side: usize| self.end(start, steps[side], exits[side]?, length);
        Some(match (end(0), end(1)) {
            (Some(first), Some(second)) => Line {
                features: mix(first.features(), second.features(), first.distance / length),
                ends: [first.mean, second.mean],
                length,
                mismatch: 0.5
                    * (difference(&first.near, &second.near) + difference(&first.mean, &second.mean))
                    + first.variance
                    + second.variance,
                has_both_ends: true,
            },
            (Some(only), None) | (None, Some(only)) => Line {
                features: only.features(),
                ends: [only.mean; 2],
                length,
                // Nothing confirms a line that leaves the picture.
                mismatch: 8.0 * only.variance + 20.0 * NOISE,
                has_both_ends: false,
            },
            (None, None) => return None,
        })
    }

    /// How far it is to the hole's edge; none if the picture ends first.
    fn exit(&self, (x, y): (f32, f32), (dx, dy): (f32, f32)) -> Option<f32> {
        let mut distance = 0.0;
        loop {
            match self.clearance[self.index(x + dx * distance, y + dy * distance)?] {
                0 => return Some(distance),
                clearance => distance += f32::from(clearance),
            }
        }
    }

    #[inline]
    fn index(&self, x: f32, y: f32) -> Option<usize> {
        let Level { width, height, .. } = *self.level;
        let (column, row) = ((x + 0.5) as usize, (y + 0.5) as usize);
        (x >= -0.5 && y >= -0.5 && column < width && row < height).then(|| row * width + column)
    }

    /// Longer gaps are judged by a longer stretch of the line.
    fn end(&self, (x, y): (f32, f32), (dx, dy): (f32, f32), distance: f32, length: f32) -> Option<End> {
        let spacing = (0.4 * length / SAMPLES as f32).max(1.0);
        let sample = |index: usize| {
            let along = distance + spacing * index as f32;
            self.sample(x + dx * along, y + dy * along)
        };
        let near = sample(0)?;
        let mut mean = near;
        let mut count = 1.0_f32;
        let mut squares = 0.0;
        for features in (1..SAMPLES).filter_map(sample) {
            count += 1.0;
            squares += difference(&features, &mean) * (count - 1.0) / count;
            mean = mix(mean, features, count.recip());
        }
        let unseen = SAMPLES as f32 - count;
        Some(End { distance, near, mean, variance: squares / count + unseen * NOISE })
    }

    /// Interpolates among the cells outside the hole.
    #[inline(always)]
    fn sample(&self, x: f32, y: f32) -> Option<Features> {
        let level = self.level;
        self.index(x, y).filter(|&index| level.states[index] != State::Hole)?;
        let (x, y) = (x.max(0.0), y.max(0.0));
        let (left, top) = (x as usize, y as usize);
        let (across, down) = (x - left as f32, y - top as f32);
        let mut sum = [0.0; 8];
        let mut total = 0.0;
        for (y, row_weight) in [(top, 1.0 - down), ((top + 1).min(level.height - 1), down)] {
            for (x, weight) in [(left, 1.0 - across), ((left + 1).min(level.width - 1), across)] {
                if level.state(x, y) != State::Hole {
                    let features = level.get(x, y);
                    sum =
                        std::array::from_fn(|channel| sum[channel] + features[channel] * weight * row_weight);
                    total += weight * row_weight;
                }
            }
        }
        let gain = total.recip();
        Some(std::array::from_fn(|channel| sum[channel] * gain))
    }
}

impl End {
    /// Colour from right beside the hole; texture, which is noisy, from the whole stretch.
    fn features(&self) -> Features {
        let colour = mix(self.near, self.mean, 0.3);
        std::array::from_fn(|channel| if channel < 4 { colour[channel] } else { self.mean[channel] })
    }
}
