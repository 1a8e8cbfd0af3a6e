//! The true proportions of a rectangle that was photographed at an angle.
//!
//! The corners fix them once the focal length is known, and the focal length is the one at which the sides
//! meet at right angles (Zhang and He's method for whiteboards). When two sides are parallel in the picture
//! any length does that, so the choice leans to a phone's lens and to the usual papers.

use super::line::{Quad, Vector};

/// A phone's main camera, 28 mm in full-frame terms, as a share of the picture's diagonal.
const USUAL_FOCAL_LENGTH: f32 = 0.65;
/// The standard deviations of the focal length's logarithm, and of the cosine of a measured right angle.
const FOCAL_SPREAD: f32 = 0.35;
const ANGLE_SPREAD: f32 = 0.005;
/// The long side over the short one: ISO 216 and US Letter.
const PAPERS: [f32; 2] = [std::f32::consts::SQRT_2, 11.0 / 8.5];
const PAPER_TOLERANCE: f32 = 0.012;
/// How much being a usual paper is worth, in squared standard deviations.
const PAPER_BONUS: f32 = 1.0;

/// The width over the height, for a quadrilateral in a picture of `size` that was not cropped.
pub fn aspect_ratio(quad: Quad, size: Vector) -> f32 {
    let [top_left, top_right, bottom_right, bottom_left] =
        quad.0.map(|corner| (corner - size * 0.5) * size.length().recip());
    // How much further from the camera than the top left corner its two neighbours are.
    let depth = |corner: Vector, other: Vector| {
        (top_left - bottom_right).cross(other - bottom_right)
            / (corner - bottom_right).cross(other - bottom_right)
    };
    let sides = [(top_right, bottom_left), (bottom_left, top_right)]
        .map(|(corner, other)| (corner * depth(corner, other) - top_left, depth(corner, other) - 1.0));
    let candidate = |step: i32| {
        let deviations = step as f32 / 25.0;
        let focal_length = USUAL_FOCAL_LENGTH * (deviations * FOCAL_SPREAD).exp();
        let dot =
            |a: usize, b: usize| sides[a].0.dot(sides[b].0) + sides[a].1 * sides[b].1 * focal_length.powi(2);
        let cosine = dot(0, 1) / (dot(0, 0) * dot(1, 1)).sqrt();
        let ratio = (dot(0, 0) / dot(1, 1)).sqrt();
        let cost = deviations.powi(2) + (cosine / ANGLE_SPREAD).powi(2);
        usual_paper(ratio).map_or((cost, ratio), |paper| (cost - PAPER_BONUS, paper))
    };
    (-50..=125).map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, ratio)| ratio)
}

fn usual_paper(ratio: f32) -> Option<f32> {
    PAPERS
        .into_iter()
        .flat_map(|paper| [paper, paper.recip()])
        .find(|paper| (ratio / paper - 1.0).abs() <= PAPER_TOLERANCE)
}
