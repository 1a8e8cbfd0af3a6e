//! Finds the place near a hole whose surroundings look most like the hole's own.

use super::Surround;
use super::holes::Hole;
use super::membrane::Premultiplied;
use crate::pixels::{Rect, Shape};

/// Pixels compared around a hole, and again inside it.
const SAMPLES: usize = 200;
/// Places tried in the first, coarse search, over all holes.
const BUDGET: usize = 60_000;
/// The cost of a donor that lies wholly in a hole or off the picture: far more than any poor match.
const MISSING: f32 = 4.0;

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
    let mut tried: Vec<(f32, Shift)> =
        grid((0, 0), reach / step, step).map(|shift| probe.rate(shift)).collect();
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    let refined = tried.into_iter().take(steps as usize / 3).map(|start| probe.refine(start, step));
    best(refined).1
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
        let rim_spread = Moments::of(rim.iter().map(|&(_, colour)| colour)).variance();
        let rim_roughness = roughness(surround, rim.iter().map(|&(at, _)| at), (0, 0));
        Self { surround, rim, inside, rim_spread, rim_roughness, reach }
    }

    fn rate(&self, shift: Shift) -> (f32, Shift) {
        let mut error = Moments::default();
        let mut donor = Moments::default();
        for &(at, wanted) in &self.rim {
            if let Some(found) = self.surround.get(at, shift) {
                error.add(std::array::from_fn(|channel| found[channel] - wanted[channel]));
                donor.add(found);
            }
        }
        let missing_rim = 1.0 - error.count / self.rim.len().max(1) as f32;
        let rim_mean = donor.mean();
        let found = self.inside.iter().filter_map(|&at| self.surround.get(at, shift));
        let inside = Moments::of(found.map(|colour| std::array::from_fn(|c| colour[c] - rim_mean[c])));
        let missing_inside = 1.0 - inside.count / self.inside.len() as f32;
        // An even difference is shaded away, so it counts for little. A donor that is much busier inside
        // than the rim is has a flaw of its own.
        let flaw = (inside.mean_square() - 1.5 * self.rim_spread).max(0.0);
        // Where the donor has no rim, nothing shows that it matches.
        let mismatch = error.variance() + 0.1 * error.mean_square() + flaw + missing_rim * self.rim_spread;
        // By the rim alone a flat donor beats one whose texture is alike but does not line up.
        let rough = roughness(self.surround, self.inside.iter().copied(), shift);
        let mismatch = mismatch + 3.0 * (rough - self.rim_roughness).powi(2);
        let distance = (shift.0 as f32).hypot(shift.1 as f32) / self.reach as f32;
        let cost = (mismatch + 1e-6) * (1.0 + 0.2 * distance + missing_rim);
        (cost + MISSING * (missing_inside + missing_rim.powi(8)), shift)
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

/// The typical difference between pixels a little apart, at `places` moved by `shift`.
fn roughness(surround: Surround, places: impl Iterator<Item = (u32, u32)>, shift: Shift) -> f32 {
    let difference = |at| {
        let here = surround.get(at, shift)?;
        let near = surround.get(at, (shift.0 + 2, shift.1 + 1))?;
        Some(std::array::from_fn(|channel| here[channel] - near[channel]))
    };
    Moments::of(places.filter_map(difference)).mean_square().sqrt()
}

/// Running sums of colours, over all channels.
#[derive(Default)]
struct Moments {
    count: f32,
    sums: Premultiplied,
    squares: f32,
}

impl Moments {
    fn of(colours: impl Iterator<Item = Premultiplied>) -> Self {
        let mut moments = Self::default();
        colours.for_each(|colour| moments.add(colour));
        moments
    }

    #[inline]
    fn add(&mut self, colour: Premultiplied) {
        self.count += 1.0;
        self.sums = std::array::from_fn(|channel| self.sums[channel] + colour[channel]);
        self.squares += colour.iter().map(|value| value * value).sum::<f32>();
    }

    fn mean(&self) -> Premultiplied {
        self.sums.map(|sum| sum / self.count.max(1.0))
    }

    fn mean_square(&self) -> f32 {
        self.squares / self.count.max(1.0)
    }

    fn variance(&self) -> f32 {
        (self.mean_square() - self.mean().iter().map(|mean| mean * mean).sum::<f32>()).max(0.0)
    }
}
