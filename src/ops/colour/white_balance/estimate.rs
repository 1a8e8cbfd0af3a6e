//! Guesses the colour of the light in a photo.
//!
//! Edges average to grey more reliably than surfaces do, since a large lawn or sky has few of them,
//! and so do the brightest surfaces. Those two give a first guess, which then moves to the nearest
//! cluster of surfaces that are nearly that colour: the ones that are really grey. A small
//! cluster may be a face, so it is believed only as far as the picture as a whole leans the same way.

use crate::ops::colour::relight::ease;
use crate::ops::colour::survey::Survey;
use crate::pixels::Space;

/// No channel of the light is taken to be weaker than this share of the strongest.
const WEAKEST: f32 = 0.15;

/// Linear light, and how much it counts.
type Evidence = ([f32; 3], f32);

/// The light's colour in linear light, at no particular strength; white if nothing shows it.
pub fn light(survey: &Survey, space: &Space) -> [f32; 3] {
    let surfaces = surfaces(survey, space);
    let Some(bright) = power_mean(surfaces.iter().copied(), 4.0) else { return [1.0; 3] };
    let edges = power_mean(edges(&surfaces, survey.width), 2.0).unwrap_or(bright);
    let mut light = std::array::from_fn(|c| (bright[c] * edges[c]).sqrt());
    for tolerance in [0.3, 0.2, 0.15] {
        light = power_mean(greys(&surfaces, light, tolerance), 1.0).unwrap_or(light);
    }
    let support = total(greys(&surfaces, light, 0.15)) / total(surfaces.iter().copied());
    let overall = power_mean(surfaces.iter().copied(), 0.5).unwrap_or(light);
    // Lamps range from amber to blue; a strong magenta or green is more likely a shirt or a lawn.
    let tint = ((light[0] * light[2]).sqrt() / light[1]).ln().abs();
    tempered(light, overall, ease(support, 0.07, 0.14) * (1.0 - ease(tint, 0.35, 0.6)))
}

/// As `trust` falls to 0, keeps only as much of the cast of `light` as `overall` has too.
fn tempered(light: [f32; 3], overall: [f32; 3], trust: f32) -> [f32; 3] {
    std::array::from_fn(|c| {
        let [cast, seen] = [light, overall].map(|colour| (colour[c] / colour[1]).ln());
        let shared = cast.clamp(seen.min(0.0), seen.max(0.0));
        (shared + (cast - shared) * trust).exp()
    })
}

/// The surfaces, each counting as far as it would be grey under `light`.
fn greys(surfaces: &[Evidence], light: [f32; 3], tolerance: f32) -> impl Iterator<Item = Evidence> {
    surfaces.iter().map(move |&(colour, weight)| (colour, weight * likeness(colour, light, tolerance)))
}

fn total(evidence: impl Iterator<Item = Evidence>) -> f32 {
    evidence.map(|([red, green, blue], weight)| (red + green + blue) * weight).sum::<f32>().max(1e-12)
}

/// A channel that is clipped no longer tells the colour, so such a spot counts only if all are.
fn surfaces(survey: &Survey, space: &Space) -> Vec<Evidence> {
    let evidence = survey.spots.iter().map(|spot| {
        let blown = spot.colour.iter().any(|&value| value > 0.985);
        (spot.light(space), spot.weight * if blown { 1e-4 } else { 1.0 })
    });
    evidence.collect()
}

/// The change of light across two spots, to the right and downwards.
fn edges(surfaces: &[Evidence], width: usize) -> impl Iterator<Item = Evidence> {
    let across = surfaces.chunks(width).flat_map(|row| row.iter().zip(row.iter().skip(2)));
    let down = surfaces.iter().zip(surfaces.iter().skip(2 * width));
    across.chain(down).map(|(from, to)| (std::array::from_fn(|c| (to.0[c] - from.0[c]).abs()), from.1 * to.1))
}

/// Near 1 for a colour whose channel ratios are within about `tolerance` of those of `light`.
fn likeness(colour: [f32; 3], light: [f32; 3], tolerance: f32) -> f32 {
    let [red, green, blue]: [f32; 3] = std::array::from_fn(|c| colour[c] / light[c]);
    let distance = (red - green).hypot(blue - green) / ((red + green + blue) / 3.0).max(1e-6);
    (1.0 + (distance / tolerance).powi(2)).powi(-3)
}

/// The colour of the weighted mean in which a higher `power` favours the brighter evidence.
fn power_mean(evidence: impl Iterator<Item = Evidence>, power: f32) -> Option<[f32; 3]> {
    let sums = evidence.fold([0.0; 3], |sums: [f64; 3], (light, weight)| {
        std::array::from_fn(|c| sums[c] + f64::from(light[c].powf(power) * weight))
    });
    let top = sums.into_iter().fold(0.0, f64::max);
    (top > 1e-9).then(|| sums.map(|sum| ((sum / top).powf(f64::from(power).recip()) as f32).max(WEAKEST)))
}
