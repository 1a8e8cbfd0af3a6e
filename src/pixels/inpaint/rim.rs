//! Measures the soft rim that a selection leaves: pixels outside it that still hold some of its colour.

use super::level::{Features, difference, features_at, mix};
use crate::pixels::{Mask, Picture, Rect};

const MAX_WIDTH: u32 = 16;
const MAX_PROBES: usize = 2000;
/// A pixel with less of the selected thing's colour than this is clean.
const TRACE: f32 = 0.04;
/// The share of the outline that must show a rim.
const SHARE: f32 = 0.25;

/// The rim's width in pixels; 0 if the outline follows no edge of the picture, or follows a hard one exactly.
pub fn width(picture: &Picture, hole: &Mask) -> u32 {
    let Some(bounds) = hole.bounds_above(0) else { return 0 };
    let is_hole = |x: i64, y: i64| {
        let inside = (0..hole.width.into()).contains(&x) && (0..hole.height.into()).contains(&y);
        inside.then(|| hole.row(y as u32)[x as usize] > 0)
    };
    let places = bounds.rows().flat_map(|y| bounds.columns().map(move |x| (i64::from(x), i64::from(y))));
    let on_outline = |&(x, y): &(i64, i64)| {
        is_hole(x, y) == Some(true)
            && [(1, 0), (-1, 0), (0, 1), (0, -1)]
                .iter()
                .any(|(dx, dy)| is_hole(x + dx, y + dy) == Some(false))
    };
    let outline: Vec<_> = places.filter(on_outline).collect();
    let reach = (bounds.width.min(bounds.height) / 16).clamp(3, MAX_WIDTH) as usize;

    // Noise leans towards the thing's colour as often as away from it, so the two are set against each other.
    let mut votes = vec![0.0; reach];
    let probes = outline.iter().step_by(outline.len() / MAX_PROBES + 1);
    let count = probes.len() as f32;
    for &(x, y) in probes {
        let around = (-2..=2).flat_map(|dy| (-2..=2).map(move |dx| (dx, dy)));
        let outside = around.filter(|(dx, dy)| is_hole(x + dx, y + dy) == Some(false));
        let (dx, dy) =
            outside.fold((0.0_f32, 0.0_f32), |sum, (dx, dy)| (sum.0 + dx as f32, sum.1 + dy as f32));
        let length = dx.abs().max(dy.abs()).max(1.0);
        let at = |step: i64, in_hole: bool| {
            let x = x + (dx / length * step as f32).round() as i64;
            let y = y + (dy / length * step as f32).round() as i64;
            (is_hole(x, y)? == in_hole).then(|| features_at(picture, x as usize, y as usize))
        };
        let profile: Option<Vec<_>> = (1..=2 * reach as i64 + 2).map(|step| at(step, false)).collect();
        let Some(profile) = profile else { continue };
        // A soft selection's outermost pixels are mostly ground.
        let inside = (0..4).filter_map(|depth| at(-depth, true));
        let unlike = |pixel: &Features| difference(pixel, &profile[reach]);
        if let Some(thing) = inside.max_by(|a, b| unlike(a).total_cmp(&unlike(b))) {
            vote(&thing, &profile, &mut votes);
        }
    }
    // Sharpening leaves a halo that leans the other way.
    votes.iter().rposition(|votes| votes.abs() > SHARE * count).map_or(0, |last| last as u32 + 1)
}

/// `profile` runs outwards from the outline, twice as far as there are `votes`.
fn vote(thing: &Features, profile: &[Features], votes: &mut [f32]) {
    let ground = mix(profile[votes.len()], profile[votes.len() + 1], 0.5);
    let contrast = difference(thing, &ground);
    let drift = difference(&ground, &profile[profile.len() - 1]);
    if contrast < 0.003 || contrast < 9.0 * drift {
        return;
    }
    let least = TRACE.max((drift / contrast).sqrt());
    for (votes, pixel) in votes.iter_mut().zip(profile) {
        let share = share_of(pixel, thing, &ground);
        if share.abs() > least && share < 1.2 {
            *votes += share.signum();
        }
    }
}

/// `mask` with a rim of `width` pixels added, each weighted by how much of the selected thing's colour it holds.
pub fn with_rim(picture: &Picture, mask: &Mask, width: u32) -> Mask {
    let Some(bounds) = mask.bounds_above(0) else { return mask.clone() };
    let bounds = bounds.grown(width, mask.bounds());
    Mask::from_fn(mask.width, mask.height, |x, y| {
        if mask.get(x, y) > 0.0 || !(bounds.rows().contains(&y) && bounds.columns().contains(&x)) {
            return mask.get(x, y);
        }
        let around = |reach: u32| {
            let square = Rect { x, y, width: 1, height: 1 }.grown(reach, mask.bounds());
            square.rows().flat_map(move |y| square.columns().map(move |x| (x, y)))
        };
        let colour = |(x, y): (u32, u32)| features_at(picture, x as usize, y as usize);
        let selected = around(width).filter(|&(x, y)| mask.get(x, y) > 0.0);
        let nearest = selected.min_by_key(|place| place.0.abs_diff(x).pow(2) + place.1.abs_diff(y).pow(2));
        let Some(thing) = nearest.map(colour) else { return 0.0 };
        let grounds = around(width).map(colour);
        let ground =
            grounds.max_by(|a, b| difference(a, &thing).total_cmp(&difference(b, &thing))).unwrap_or(thing);
        let own = colour((x, y));
        let share = share_of(&own, &thing, &ground);
        // A pixel of some third colour is no mix of the two.
        let is_mix = difference(&own, &mix(ground, thing, share)) < 0.02 * difference(&thing, &ground);
        if is_mix { share } else { 0.0 }
    })
}

/// Where `pixel` lies between `ground` (0) and `thing` (1).
fn share_of(pixel: &Features, thing: &Features, ground: &Features) -> f32 {
    let along: f32 = (0..4).map(|c| (pixel[c] - ground[c]) * (thing[c] - ground[c])).sum();
    along / difference(thing, ground).max(1e-9)
}
