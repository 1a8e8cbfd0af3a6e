//! Finds the place near a hole whose surroundings look most like the hole's own.

use rayon::prelude::*;

use super::Surround;
use super::holes::Hole;
use super::lanes::{Moments, Pixels, Planes};
use super::membrane::Premultiplied;
use crate::pixels::simd::vectorised;
use crate::pixels::{Rect, Shape};

/// Pixels compared around a hole, and again inside it.
const SAMPLES: usize = 200;
/// Places tried in the first, coarse search, over all holes.
const BUDGET: usize = 60_000;
/// The cost of a donor that lies wholly in a hole or off the picture: far more than any poor match.
const MISSING: f32 = 4.0;

/// Roughness is the difference between pixels this far apart.
const ROUGHNESS_GAP: Shift = (2, 1);
/// Donors that are rated at once.
const LANES: usize = 8;

pub type Shift = (i32, i32);

fn reach(hole: Rect, shape: Shape) -> u32 {
    (3 * hole.width.max(hole.height)).max(24).min(shape.long_side())
}

/// All that healing `hole` can read, with a search or with a donor centred on `from`.
pub fn search_window(hole: Rect, from: Option<(u32, u32)>, shape: Shape) -> Rect {
    let both = from.map_or(hole, |(x, y)| hole.union(Rect { x, y, width: 1, height: 1 }));
    // Refinement steps a little past the reach, and the rim is sampled up to 24 pixels out.
    both.grown(reach(hole, shape) * 9 / 8 + 48, shape.bounds())
}

/// How far from the hole its donor lies.
pub fn find(surround: Surround, hole: &Hole, hole_count: usize) -> Shift {
    let reach = reach(hole.bounds, surround.picture.shape()) as i32;
    let probe = Probe::new(surround, hole, reach);
    let steps = ((BUDGET / hole_count).isqrt() as i32 / 2).clamp(3, 32);
    let step = (reach + steps - 1) / steps;
    let mut tried = probe.survey(reach / step, step);
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    tried.truncate(steps as usize / 3);
    let refined: Vec<_> = tried.into_par_iter().map(|start| probe.refine(start, step)).collect();
    best(refined.into_iter()).1
}

fn grid(centre: Shift, steps: i32, step: i32) -> impl Iterator<Item = Shift> {
    (-steps..=steps)
        .flat_map(move |y| (-steps..=steps).map(move |x| (centre.0 + x * step, centre.1 + y * step)))
}

fn best(rated: impl Iterator<Item = (f32, Shift)>) -> (f32, Shift) {
    rated.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

struct Probe<'a> {
    surround: Surround<'a>,
    /// Places just outside the hole, with their colours.
    rim: Vec<((u32, u32), Premultiplied)>,
    inside: Vec<(u32, u32)>,
    rim_spread: f32,
    rim_roughness: f32,
    reach: i32,
}

impl<'a> Probe<'a> {
    fn new(surround: Surround<'a>, hole: &Hole, reach: i32) -> Self {
        let count = hole.pixels().count();
        let inside: Vec<_> = hole.pixels().step_by(count.div_ceil(SAMPLES)).collect();
        let width = (count.isqrt() as i32 / 5).clamp(3, 24);
        // From each sample, walk out of the hole in some direction and a little further.
        let mut random = fastrand::Rng::with_seed(1);
        let outside = |&(x, y): &(u32, u32)| {
            let (dx, dy) =
                [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)][random.usize(..8)];
            let edge = (1..=reach).find(|n| surround.get((x, y), (dx * n, dy * n)).is_some())?;
            let far = edge + random.i32(0..width);
            let colour = surround.get((x, y), (dx * far, dy * far))?;
            Some(((x.wrapping_add_signed(dx * far), y.wrapping_add_signed(dy * far)), colour))
        };
        let rim: Vec<_> =
            inside.iter().cycle().take((8 * count).clamp(24, SAMPLES)).filter_map(outside).collect();
        let mut colours = Moments::EMPTY;
        rim.iter().for_each(|&(_, colour)| colours.add(&Pixels::one(Some(colour))));
        let rough = roughness(rim.iter().map(|&(at, _)| at), |at, gap| Pixels::one(surround.get(at, gap)));
        let rim_roughness = rough.mean_square(0).sqrt();
        Self { surround, rim, inside, rim_spread: colours.variance(0), rim_roughness, reach }
    }

    /// Rates each shift of the [`grid`] around the hole, in its order.
    fn survey(&self, steps: i32, step: i32) -> Vec<(f32, Shift)> {
        let places = self.rim.iter().map(|(at, _)| at).chain(&self.inside);
        let bounds = places.map(|&(x, y)| Rect { x, y, width: 1, height: 1 }).reduce(Rect::union);
        // The last lanes of a row run past the grid.
        let margin = ((steps + LANES as i32) * step + ROUGHNESS_GAP.0) as u32;
        let reads = (2 * steps as u64 + 1).pow(2) * (self.rim.len() + 3 * self.inside.len()) as u64;
        let is_worth_planes = |bounds: &Rect| {
            u64::from(bounds.width + 2 * margin) * u64::from(bounds.height + 2 * margin) < reads / 2
        };
        let Some(bounds) = bounds.filter(is_worth_planes) else {
            let shifts: Vec<_> = grid((0, 0), steps, step).collect();
            return shifts.into_par_iter().map(|shift| self.rate(shift)).collect();
        };
        let planes = Planes::new(self.surround, bounds, margin, step as usize);
        let row = |y: i32| {
            let mut rated = Vec::new();
            for x in (-steps..=steps).step_by(LANES) {
                let shifts: [Shift; LANES] = std::array::from_fn(|lane| ((x + lane as i32) * step, y * step));
                let (dx, dy) = shifts[0];
                let costs = vectorised(
                    #[inline(always)]
                    || {
                        self.costs(
                            shifts,
                            #[inline(always)]
                            |at, gap| planes.get(at.0 as i32 + dx + gap.0, at.1 as i32 + dy + gap.1),
                        )
                    },
                );
                rated.extend(costs.into_iter().zip(shifts).take((steps + 1 - x) as usize));
            }
            rated
        };
        (-steps..=steps).into_par_iter().flat_map_iter(row).collect()
    }

    fn rate(&self, shift: Shift) -> (f32, Shift) {
        let [cost] = self.costs(
            [shift],
            #[inline(always)]
            |at, gap| Pixels::one(self.surround.get(at, (shift.0 + gap.0, shift.1 + gap.1))),
        );
        (cost, shift)
    }

    /// How badly the donor at each of `shifts` fits. `get` gives their pixels for a place and a further shift.
    #[inline(always)]
    fn costs<const L: usize>(
        &self,
        shifts: [Shift; L],
        get: impl Fn((u32, u32), Shift) -> Pixels<L>,
    ) -> [f32; L] {
        let mut error = Moments::EMPTY;
        let mut donor = Moments::EMPTY;
        for &(at, wanted) in &self.rim {
            let found = get(at, (0, 0));
            error.add(&found.less(&Pixels::repeated(wanted)));
            donor.add(&found);
        }
        let rim_mean = donor.mean();
        let mut inside = Moments::EMPTY;
        for &at in &self.inside {
            inside.add(&get(at, (0, 0)).less(&rim_mean));
        }
        let rough = roughness(self.inside.iter().copied(), get);
        std::array::from_fn(|lane| {
            let missing_rim = 1.0 - error.counts[lane] / self.rim.len().max(1) as f32;
            let missing_inside = 1.0 - inside.counts[lane] / self.inside.len() as f32;
            // An even difference is shaded away, so it counts for little. A donor that is much busier inside
            // than the rim is has a flaw of its own.
            let flaw = (inside.mean_square(lane) - 1.5 * self.rim_spread).max(0.0);
            // Where the donor has no rim, nothing shows that it matches.
            let mismatch =
                error.variance(lane) + 0.1 * error.mean_square(lane) + flaw + missing_rim * self.rim_spread;
            // By the rim alone a flat donor beats one whose texture is alike but does not line up.
            let mismatch = mismatch + 3.0 * (rough.mean_square(lane).sqrt() - self.rim_roughness).powi(2);
            let distance = (shifts[lane].0 as f32).hypot(shifts[lane].1 as f32) / self.reach as f32;
            let cost = (mismatch + 1e-6) * (1.0 + 0.2 * distance + missing_rim);
            cost + MISSING * (missing_inside + missing_rim.powi(8))
        })
    }

    /// The best place within about `step` of `start`.
    fn refine(&self, mut start: (f32, Shift), mut step: i32) -> (f32, Shift) {
        while step > 1 {
            step = (step + 1) / 2;
            start = best(grid(start.1, 1, step).map(|shift| self.rate(shift)));
        }
        start
    }
}

/// The differences between pixels a little apart, at `places`.
#[inline(always)]
fn roughness<const L: usize>(
    places: impl Iterator<Item = (u32, u32)>,
    get: impl Fn((u32, u32), Shift) -> Pixels<L>,
) -> Moments<L> {
    let mut differences = Moments::EMPTY;
    for at in places {
        differences.add(&get(at, (0, 0)).less(&get(at, ROUGHNESS_GAP)));
    }
    differences
}

#[cfg(test)]
mod tests {
    use super::super::holes;
    use super::*;
    use crate::pixels::{Mask, Picture};

    #[test]
    fn donors_cost_the_same_in_lanes_as_alone() {
        let mut random = fastrand::Rng::with_seed(7);
        for (radius, alpha) in [(2, false), (9, true), (20, false)] {
            let mut picture = Picture::new(Shape { alpha, ..Shape::rgb8(90, 70) });
            random.fill(picture.bytes_mut());
            let mask = Mask::from_fn(90, 70, |x, y| f32::from(x.abs_diff(25) + y.abs_diff(15) < radius));
            let hole = &holes::find(&mask)[0];
            let probe = Probe::new(Surround { picture: &picture, mask: &mask }, hole, 60);
            let alone: Vec<_> = grid((0, 0), 20, 3).map(|shift| probe.rate(shift)).collect();
            assert_eq!(probe.survey(20, 3), alone);
        }
    }
}
