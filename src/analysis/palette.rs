//! The few colours that most of a picture is made of.

use super::sample::Sample;
use crate::pixels::Colour;

/// Colours nearer than this, where black to white along one channel is 1, count as one.
const ALIKE: f32 = 0.2;
const CELLS: usize = 16;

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

/// At most `count` colours, the commonest first, each with its share from 0 to 1.
pub fn dominant(sample: &Sample, count: usize) -> Vec<(Colour, f64)> {
    let mut cells = vec![Group::default(); CELLS.pow(3)];
    for spot in &sample.spots {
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
    let total: f64 = groups.iter().map(|group| group.weight).sum();
    let swatch = |group: &Group| {
        let [red, green, blue] = group.colour();
        (Colour([red, green, blue, 1.0]), group.weight / total)
    };
    groups.iter().take(count).map(swatch).filter(|(_, share)| *share >= 0.005).collect()
}
