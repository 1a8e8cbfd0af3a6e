//! The few colours that most of a picture is made of.

use std::collections::HashMap;

use super::sample::{Sample, Spot};
use crate::pixels::Colour;

/// Colours nearer than this, where black to white along one channel is 1, count as one.
const ALIKE: f32 = 0.2;
const CELLS: usize = 16;
/// How many colours are listed, and the share of the picture that each must have.
const MAX_GROUPS: usize = 6;
const MIN_GROUP: f64 = 0.005;
const MAX_EXACT: usize = 16;
const MIN_EXACT: f64 = 0.0005;
/// Flat art has more than this share of its spots just like the one before.
const FLAT: f64 = 0.7;

/// A weighted sum of colours.
#[derive(Clone, Copy, Default)]
struct Group {
    sums: [f64; 3],
    weight: f64,
}

impl Group {
    fn add(&mut self, colour: [f32; 3], weight: f64) {
        self.sums = [0, 1, 2].map(|c| self.sums[c] + f64::from(colour[c]) * weight);
        self.weight += weight;
    }

    fn colour(self) -> [f32; 3] {
        self.sums.map(|sum| (sum / self.weight) as f32)
    }
}

/// The commonest colours first, each with its share from 0 to 1. In flat art they are the exact ones, and
/// in a photo each is the mean of many alike.
pub fn dominant(sample: &Sample) -> Vec<(Colour, f64)> {
    let total: f64 = sample.spots.iter().map(|spot| f64::from(spot.weight())).sum();
    let exact = exact_colours(&sample.spots, total * MIN_EXACT);
    let others = sample.spots.iter().filter(|spot| exact.iter().all(|(colour, _)| *colour != spot.colour));
    let groups =
        grouped(others).into_iter().filter(|group| group.weight >= total * MIN_GROUP).take(MAX_GROUPS);
    let mut colours = exact.clone();
    colours.extend(groups.map(|group| (group.colour(), group.weight)));
    colours.sort_by(|a, b| b.1.total_cmp(&a.1));
    colours
        .into_iter()
        .map(|([red, green, blue], weight)| (Colour([red, green, blue, 1.0]), weight / total))
        .collect()
}

/// The colours of flat art that fill areas of at least `min_weight`, with their weights; none for a photo.
fn exact_colours(spots: &[Spot], min_weight: f64) -> Vec<([f32; 3], f64)> {
    let runs = || spots.chunk_by(|a, b| a.colour == b.colour);
    if runs().count() as f64 > spots.len() as f64 * (1.0 - FLAT) {
        return Vec::new();
    }
    let mut weights: HashMap<[u32; 3], f64> = HashMap::new();
    for run in runs() {
        *weights.entry(run[0].colour.map(f32::to_bits)).or_default() +=
            run.iter().map(|spot| f64::from(spot.weight())).sum::<f64>();
    }
    let mut colours: Vec<_> = weights.into_iter().filter(|(_, weight)| *weight > min_weight).collect();
    colours.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    colours.into_iter().take(MAX_EXACT).map(|(bits, weight)| (bits.map(f32::from_bits), weight)).collect()
}

/// Groups of like colours, the largest first.
fn grouped<'a>(spots: impl Iterator<Item = &'a Spot>) -> Vec<Group> {
    let mut cells = vec![Group::default(); CELLS.pow(3)];
    for spot in spots {
        let cell = spot
            .colour
            .iter()
            .fold(0, |cell, value| cell * CELLS + (value * (CELLS as f32 - 0.001)) as usize);
        cells[cell].add(spot.colour, spot.weight().into());
    }
    cells.retain(|cell| cell.weight > 0.0);
    cells.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    // The fullest cells found the groups, and each of the rest joins the nearest one within reach.
    let mut groups: Vec<Group> = Vec::new();
    for &cell in &cells {
        let distance = |group: &Group| {
            group.colour().iter().zip(cell.colour()).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
        };
        match groups.iter_mut().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(nearest) if distance(nearest) < ALIKE => nearest.add(cell.colour(), cell.weight),
            _ => groups.push(cell),
        }
    }
    groups.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    groups
}
