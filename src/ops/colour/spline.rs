//! A smooth curve through points that never overshoots them (Fritsch and Butland's monotone cubic).

#[derive(Clone)]
pub struct Spline {
    points: Vec<[f32; 2]>,
    slopes: Vec<f32>,
}

impl Spline {
    /// `points` are at least two `[input, output]` pairs, with rising inputs.
    pub fn through(points: Vec<[f32; 2]>) -> Self {
        let span = |pair: &[[f32; 2]]| {
            let width = pair[1][0] - pair[0][0];
            (width, (pair[1][1] - pair[0][1]) / width)
        };
        let spans: Vec<(f32, f32)> = points.windows(2).map(span).collect();
        let inner: Vec<f32> = spans.windows(2).map(|pair| slope_between(pair[0], pair[1])).collect();
        // An end has no curvature, as far as that keeps the curve from turning back.
        let end = |chord: f32, next: Option<&f32>| next.map_or(chord, |next| 1.5 * chord - 0.5 * next);
        let (first, last) = (end(spans[0].1, inner.first()), end(spans[spans.len() - 1].1, inner.last()));
        Self { points, slopes: [vec![first], inner, vec![last]].concat() }
    }

    /// The curve is level before its first point and after its last.
    pub fn at(&self, input: f32) -> f32 {
        let right = self.points.partition_point(|point| point[0] < input).clamp(1, self.points.len() - 1);
        let ([from, start], [to, end]) = (self.points[right - 1], self.points[right]);
        let part = ((input - from) / (to - from)).clamp(0.0, 1.0);
        let [leaving, arriving] = [right - 1, right].map(|at| self.slopes[at] * (to - from) - (end - start));
        start + (end - start) * part + part * (1.0 - part) * (leaving * (1.0 - part) - arriving * part)
    }
}

/// The slope where two spans, each a width and a slope, meet: their weighted harmonic mean, which
/// is at most three times either, or level at a peak or a trough.
fn slope_between((left_width, left): (f32, f32), (right_width, right): (f32, f32)) -> f32 {
    if left * right <= 0.0 {
        return 0.0;
    }
    let (first, second) = (left_width + 2.0 * right_width, 2.0 * left_width + right_width);
    (first + second) / (first / left + second / right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_meets_its_points_and_runs_one_way_between_them() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let points: Vec<[f32; 2]> =
                (0..random.u8(2..9)).map(|at| [f32::from(at) + 0.9 * random.f32(), random.f32()]).collect();
            let spline = Spline::through(points.clone());
            for pair in points.windows(2) {
                let ([from, start], [to, end]) = (pair[0], pair[1]);
                let outputs: Vec<f32> =
                    (0..=20).map(|step| spline.at(from + (to - from) * step as f32 / 20.0)).collect();
                assert!((outputs[0] - start).abs() < 1e-4 && (outputs[20] - end).abs() < 1e-4, "{points:?}");
                assert!(
                    outputs.windows(2).all(|two| (two[1] - two[0]) * (end - start) > -1e-6),
                    "{points:?}"
                );
            }
        }
    }
}
