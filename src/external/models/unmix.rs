//! Reads an edge pixel's opacity from its colour, as a mix of the subject and the backdrop nearby.
//!
//! A model sees a few hundred pixels a side, so it closes the gaps in hair or smears them. Where the
//! two sides' colours are well apart, a linear discriminant between them resolves single strands at
//! full size. Where they are not, the model's matte stands.

use super::grid::{Grid, ramp};

/// The sides' colours are described for squares of this many pixels of the small copy.
const CELL: usize = 4;
/// The variance of a channel that is put down to noise, which the small copy does not show.
const NOISE: f32 = 8e-5;

/// A mean colour, the upper triangle of its covariance, and how much of that side is within reach.
type Side = Grid<10>;

pub struct Unmixer {
    rules: Grid<{ Rule::LENGTH }>,
    /// How surely each place is subject, and the most opacity that colour alone can give it.
    limits: Grid<2>,
}

impl Unmixer {
    /// `matte` has the size of `colours`.
    pub fn new(colours: &Grid<3>, matte: &Grid<1>) -> Self {
        let coarse = cell_means(colours, |x, y| matte.at(x, y));
        let spread = |radius: usize| coarse.averaged(radius).averaged(radius);
        let [narrow, near, wide] = [1, 2, 7].map(spread);
        let size = (colours.width, colours.height);
        let at = |grid: &Grid<1>, x, y| grid.stretched_at((x, y), size)[0];
        let inside = |x, y| ramp(at(&narrow, x, y), 0.95, 1.0);
        let backdrop = side(colours, |x, y| ramp(at(&near, x, y), 0.03, 0.0));
        // Each result is an opacity and the trust in it. Far from the edge nothing is asked.
        let unmixed = |rules: &Grid<{ Rule::LENGTH }>| {
            colours.map(|colour, x, y| match wide.at(x / CELL, y / CELL) {
                [0.001..0.999] => Rule::from(rules.stretched_at((x, y), size)).opacity(colour),
                _ => [0.0; 2],
            })
        };
        // The gaps that the first round finds inside the matte are not the subject's colour.
        let first = unmixed(&rules(&side(colours, inside), &backdrop));
        let is_solid = |[opacity, trust]: [f32; 2]| 1.0 - trust * ramp(opacity, 0.95, 0.6);
        let rules = rules(&side(colours, |x, y| inside(x, y) * is_solid(first.at(x, y))), &backdrop);
        // Along hair, colour often contradicts the matte. Only there may it reach far from the edge,
        // since a product's white highlight must not become a hole.
        let second = unmixed(&rules);
        let disagreement = cell_means(colours, |x, y| {
            let [near] = near.at(x / CELL, y / CELL);
            let on_edge = ramp(near, 0.02, 0.1) * ramp(near, 0.98, 0.9);
            let [opacity, trust] = second.at(x, y);
            [on_edge * trust * ramp((opacity - matte.at(x, y)[0]).abs(), 0.1, 0.4), on_edge]
        });
        let limits = disagreement.averaged(6).averaged(6).map(|[contradicted, edge], x, y| {
            let hair = ramp(contradicted / (edge + 0.01), 0.05, 0.13);
            let [[narrow], [wide]] = [narrow.at(x, y), wide.at(x, y)];
            let mix = |smooth: f32, hairy: f32| smooth + (hairy - smooth) * hair;
            [
                mix(ramp(narrow, 0.8, 0.98), ramp(wide, 0.9, 0.995)),
                mix(ramp(narrow, 0.02, 0.2), ramp(wide, 0.005, 0.06)),
            ]
        });
        Self { rules, limits }
    }

    /// The opacity of the pixel at `place` in a picture of `size`, to which the matte gives `prior`.
    #[inline]
    pub fn opacity(&self, place: (usize, usize), size: (usize, usize), colour: [f32; 3], prior: f32) -> f32 {
        let [sure, most] = self.limits.stretched_at(place, size);
        let lowest = sure * prior;
        let highest = most.max(prior);
        if highest - lowest < 1e-3 {
            return prior;
        }
        let [opacity, trust] = Rule::from(self.rules.stretched_at(place, size)).opacity(colour);
        prior + (opacity.clamp(lowest, highest) - prior) * trust
    }
}

/// How to read opacity from colour in one place.
struct Rule {
    backdrop: [f32; 3],
    /// From the backdrop's colour to the subject's.
    difference: [f32; 3],
    /// Weights on the distance from the backdrop that give opacity, and ignore each side's own texture.
    weights: [f32; 3],
    /// Readings beyond these are wholly one side.
    clear: f32,
    opaque: f32,
    /// A colour this far from any mix of the two is something else.
    tolerance: f32,
    trust: f32,
}

impl Rule {
    const LENGTH: usize = 13;

    fn between(subject: [f32; 10], backdrop: [f32; 10]) -> Self {
        let covariance = |side: [f32; 10]| -> [f32; 6] { std::array::from_fn(|at| side[3 + at]) };
        let [front, back] = [subject, backdrop].map(covariance);
        let difference = [0, 1, 2].map(|c| subject[c] - backdrop[c]);
        let is_variance = [1.0, 0.0, 0.0, 1.0, 0.0, 1.0];
        let pooled = std::array::from_fn(|at| back[at] + 0.5 * front[at] + 2.0 * NOISE * is_variance[at]);
        let direction = solve(pooled, difference);
        let weights = direction.map(|weight| weight / (dot(direction, difference) + 1e-6));
        let deviation = |[rr, rg, rb, gg, gb, bb]: [f32; 6]| {
            let spread = [[rr, rg, rb], [rg, gg, gb], [rb, gb, bb]].map(|row| dot(row, weights));
            (dot(spread, weights).max(0.0) + NOISE * dot(weights, weights)).sqrt()
        };
        let variance: f32 = (0..6).map(|at| (front[at] + back[at]) * is_variance[at]).sum();
        let is_distinct = ramp(dot(difference, difference).sqrt(), 0.02, 0.05);
        let has_both_sides = ramp(subject[9].min(backdrop[9]), 0.0, 0.01);
        Self {
            backdrop: [backdrop[0], backdrop[1], backdrop[2]],
            difference,
            weights,
            clear: (1.5 * deviation(back) + 0.02).min(0.4),
            opaque: 1.0 - (1.5 * deviation(front) + 0.03).min(0.4),
            tolerance: 1.5 * variance.max(0.0).sqrt() + 0.04,
            trust: ramp(deviation(back) + 0.5 * deviation(front), 0.45, 0.25) * is_distinct * has_both_sides,
        }
    }

    /// The opacity of a colour, and how far to trust that.
    #[inline]
    fn opacity(&self, colour: [f32; 3]) -> [f32; 2] {
        let offset = [0, 1, 2].map(|c| colour[c] - self.backdrop[c]);
        let reading = dot(self.weights, offset).clamp(0.0, 1.0);
        let unexplained = [0, 1, 2].map(|c| offset[c] - reading * self.difference[c]);
        let fit = ramp(dot(unexplained, unexplained).sqrt() / self.tolerance, 2.0, 1.0);
        [ramp(reading, self.clear, self.opaque), self.trust * fit]
    }
}

impl From<[f32; Rule::LENGTH]> for Rule {
    #[inline]
    fn from(values: [f32; Rule::LENGTH]) -> Self {
        let [backdrop, difference, weights] =
            [0, 3, 6].map(|at| [values[at], values[at + 1], values[at + 2]]);
        let [.., clear, opaque, tolerance, trust] = values;
        Self { backdrop, difference, weights, clear, opaque, tolerance, trust }
    }
}

fn rules(subject: &Side, backdrop: &Side) -> Grid<{ Rule::LENGTH }> {
    subject.map(|subject, x, y| {
        let rule = Rule::between(subject, backdrop.at(x, y));
        let colours = [rule.backdrop, rule.difference, rule.weights];
        let rest = [rule.clear, rule.opaque, rule.tolerance, rule.trust];
        std::array::from_fn(|at| if at < 9 { colours[at / 3][at % 3] } else { rest[at - 9] })
    })
}

/// The colours of the nearest pixels that have some `weight`.
fn side(colours: &Grid<3>, weight: impl Fn(usize, usize) -> f32 + Sync) -> Side {
    let moments = cell_means(colours, |x, y| {
        let [r, g, b] = colours.at(x, y);
        let weight = weight(x, y);
        [r, g, b, r * r, r * g, r * b, g * g, g * b, b * b, 1.0].map(|moment| moment * weight)
    });
    let [near, middle, far] = [1, 4, 10].map(|radius| moments.averaged(radius).averaged(radius));
    near.map(|near, x, y| {
        let [middle, far] = [middle.at(x, y), far.at(x, y)];
        let sums: [f32; 10] = std::array::from_fn(|at| near[at] + 0.05 * middle[at] + 0.002 * far[at]);
        let [r, g, b, rr, rg, rb, gg, gb, bb, _] =
            sums.map(|sum| if far[9] > 1e-5 { sum / sums[9] } else { 0.0 });
        [r, g, b, rr - r * r, rg - r * g, rb - r * b, gg - g * g, gb - g * b, bb - b * b, far[9]]
    })
}

/// The mean of `value_at` in each cell of a grid of the size of `colours`.
fn cell_means<const N: usize>(
    colours: &Grid<3>,
    value_at: impl Fn(usize, usize) -> [f32; N] + Sync,
) -> Grid<N> {
    Grid::from_fn(colours.width.div_ceil(CELL), colours.height.div_ceil(CELL), |column, row| {
        let mut means = [0.0; N];
        for index in 0..CELL * CELL {
            let x = (column * CELL + index % CELL).min(colours.width - 1);
            let y = (row * CELL + index / CELL).min(colours.height - 1);
            means
                .iter_mut()
                .zip(value_at(x, y))
                .for_each(|(mean, value)| *mean += value / (CELL * CELL) as f32);
        }
        means
    })
}

#[inline]
fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Solves a symmetric 3x3 system, given by its upper triangle.
pub fn solve(triangle: [f32; 6], right: [f32; 3]) -> [f32; 3] {
    let ([a, b, c, d, e, f], [x, y, z]) = (triangle.map(f64::from), right.map(f64::from));
    let (first, second, third) = (d * f - e * e, c * e - b * f, b * e - c * d);
    let adjugate = [
        [first, second, third],
        [second, a * f - c * c, b * c - a * e],
        [third, b * c - a * e, a * d - b * b],
    ];
    let determinant = a * first + b * second + c * third;
    adjugate.map(|row| ((row[0] * x + row[1] * y + row[2] * z) / determinant) as f32)
}
