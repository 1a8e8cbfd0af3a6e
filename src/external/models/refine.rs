//! Turns a model's coarse matte into a full-size mask whose edge follows the picture's own.
//!
//! This is a guided filter (He, Sun and Tang): near an edge, opacity is taken to be a linear
//! function of colour. The functions are fitted on a small copy and evaluated on every pixel.
//! [`Unmixer`] then corrects the result wherever colour tells the subject from the backdrop.

use super::grid::{Grid, over_grey, ramp};
use super::unmix::{Unmixer, solve};
use crate::base::error::Result;
use crate::pixels::{Mask, Rows};

/// Colour differences well under the root of this are noise, not edges.
const NOISE: f32 = 1e-4;

/// How far a model's matte is to be trusted.
pub struct Refinement {
    /// The reach of each round of fitting, in pixels of the small copy.
    pub radii: &'static [usize],
    /// Opacity this close to none or full is made so after each round, which clears haze.
    pub haze: f32,
}

/// `colours` is the small copy of `source`, and `matte` has its size.
pub fn refine(source: &dyn Rows, colours: &Grid<3>, matte: &Grid<1>, how: &Refinement) -> Result<Mask> {
    let clear = |opacity: f32| ramp(opacity, how.haze, 1.0 - how.haze);
    // Lines in the background would otherwise draw the edge out along them as spikes.
    let leeway = matte.averaged(how.radii[0].div_ceil(2));
    let opacity = |[red, green, blue, offset, near]: [f32; 5], colour: [f32; 3]| {
        let fitted = clear(red * colour[0] + green * colour[1] + blue * colour[2] + offset);
        fitted.max(ramp(near, 0.8, 0.95)).min(ramp(near, 0.05, 0.2))
    };
    let round = |matte: &Grid<1>, radius| {
        fit(colours, matte, radius).map(|[r, g, b, offset], x, y| [r, g, b, offset, leeway.at(x, y)[0]])
    };
    let mut rules = round(&matte.map(|[value], _, _| [clear(value)]), how.radii[0]);
    for &radius in &how.radii[1..] {
        rules = round(&rules.map(|rule, x, y| [opacity(rule, colours.at(x, y))]), radius);
    }

    let unmixer = Unmixer::new(colours, &rules.map(|rule, x, y| [opacity(rule, colours.at(x, y))]));
    let size = (source.shape().width as usize, source.shape().height as usize);
    Mask::from_pixels(source, |x, y, pixel| {
        let place = (x as usize, y as usize);
        let colour = over_grey(pixel);
        unmixer.opacity(place, size, colour, opacity(rules.stretched_at(place, size), colour))
    })
}

/// For each place, the weights of red, green and blue and the offset that best give `matte` nearby.
fn fit(colours: &Grid<3>, matte: &Grid<1>, radius: usize) -> Grid<4> {
    let moments = colours.map(|[r, g, b], x, y| {
        let [m] = matte.at(x, y);
        [r, g, b, m, r * m, g * m, b * m, r * r, r * g, r * b, g * g, g * b, b * b]
    });
    let rules = moments.averaged(radius).map(|[r, g, b, m, rm, gm, bm, rr, rg, rb, gg, gb, bb], _, _| {
        let spread =
            [rr - r * r + NOISE, rg - r * g, rb - r * b, gg - g * g + NOISE, gb - g * b, bb - b * b + NOISE];
        let [red, green, blue] = solve(spread, [rm - r * m, gm - g * m, bm - b * m]);
        [red, green, blue, m - red * r - green * g - blue * b]
    });
    rules.averaged(radius)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::{Picture, Shape};

    #[test]
    fn a_blurred_matte_snaps_to_the_edge_of_the_picture() {
        let colour = |x, _| if x < 203 { [0.8, 0.2, 0.1, 1.0] } else { [0.2, 0.5, 0.7, 1.0] };
        let picture = Picture::from_fn(Shape::rgb8(400, 40), colour);
        let colours = Grid::resampled(&picture, 100, 10).unwrap();
        let matte = Grid::from_fn(100, 10, |x, _| [ramp(x as f32, 53.0, 47.0)]);
        let mask = refine(&picture, &colours, &matte, &Refinement { radii: &[6, 3], haze: 0.15 }).unwrap();
        let (inside, outside) = mask.row(20).split_at(203);
        assert!(inside.iter().all(|&weight| weight > 240), "{inside:?}");
        assert!(outside.iter().all(|&weight| weight < 15), "{outside:?}");
    }

    #[test]
    fn small_gaps_between_strands_are_opened_and_a_highlight_is_not() {
        let is_strand = |x: u32, y: u32| (200..250).contains(&x) && y % 8 < 6;
        let is_highlight = |x: u32, y: u32| (100..110).contains(&x) && (60..70).contains(&y);
        let is_dark = |x, y| (x < 200 && !is_highlight(x, y)) || is_strand(x, y);
        let colour = |x, y| if is_dark(x, y) { [0.2, 0.1, 0.05, 1.0] } else { [0.8, 0.85, 0.9, 1.0] };
        let picture = Picture::from_fn(Shape::rgb8(400, 128), colour);
        let helmet = Grid::from_fn(400, 128, |x, _| [ramp(x as f32, 238.0, 232.0)]);
        let how = Refinement { radii: &[6, 3], haze: 0.15 };
        let mask = refine(&picture, &Grid::of(&picture), &helmet, &how).unwrap();
        for x in [218, 228, 244] {
            assert!(
                mask.get(x, 65) > 0.85 && mask.get(x, 70) < 0.15,
                "{x}: {:?}",
                [65, 70].map(|y| mask.get(x, y))
            );
        }
        assert_eq!(mask.get(105, 65), 1.0);
    }
}
