//! What the network is told of a picture: each patch of a fixed grid, and the ends of its range.
//!
//! Patches are made of cells, each the mean of several spots. So they hardly change with the
//! picture's size, its noise or its compression.

use std::ops::Range;

use crate::analysis::fitted::Term;
use crate::analysis::fitted::network::Input;
use crate::analysis::sample::{CLIPPED, Sample, Spot};
use crate::analysis::tones::Histogram;
use crate::pixels::luma;

/// Patches across and down, whatever the picture's shape.
const COLUMNS: usize = 18;
const ROWS: usize = 16;
/// Cells along each side of a patch.
const CELLS: usize = 6;

/// Each is scaled to about -2 to 2.
pub struct Features {
    /// Those that are mostly clear, or outside the region, are left out.
    pub patches: Vec<Vec<Term>>,
    /// Those of the whole picture.
    pub whole: Vec<Term>,
}

impl Features {
    /// `sample` is in sRGB.
    pub fn of(sample: &Sample) -> Self {
        let cells = cells(sample);
        let places = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));
        let mut patches: Vec<Patch> = places.map(|(column, row)| Patch::at(&cells, column, row)).collect();
        let heaviest = patches.iter().map(|patch| patch.weight).fold(0.0, f32::max);
        patches.retain(|patch| patch.weight >= 0.5 * heaviest);
        let mean = |colour: fn(&Patch) -> [f32; 3]| {
            [0, 1, 2]
                .map(|c| patches.iter().map(|patch| colour(patch)[c]).sum::<f32>() / patches.len() as f32)
        };
        let average = Shade::of(mean(|patch| patch.mean));
        let texture = Shade::of_change(mean(|patch| patch.texture));
        let ends = Ends(Histogram::of_channels(cells.iter().map(|cell| cell.spot)));
        let white = ends.at(99.9);
        Self {
            patches: patches.iter().map(|patch| patch.features(texture, white)).collect(),
            whole: whole(sample, &ends, average, texture),
        }
    }

    /// The same without their names.
    pub fn values(&self) -> Input {
        let values = |terms: &Vec<Term>| terms.iter().map(|term| term.1).collect();
        Input { patches: self.patches.iter().map(values).collect(), whole: values(&self.whole) }
    }
}

/// A colour as its level and the logarithms of its ratios, which a cast shifts all alike.
#[derive(Clone, Copy)]
struct Shade {
    level: f32,
    warm: f32,
    green: f32,
}

impl Shade {
    fn of(colour: [f32; 3]) -> Self {
        // sRGB is a power of light from this offset on.
        let [red, green, blue] = colour.map(|value| (value + 0.055).ln());
        Self {
            level: 4.0 * (luma(colour[0], colour[1], colour[2]) - 0.5),
            warm: squashed(4.0 * (red - blue)),
            green: squashed(4.0 * (2.0 * green - red - blue)),
        }
    }

    /// The colour of a difference between two colours, which has no offset.
    fn of_change(change: [f32; 3]) -> Self {
        let level = 0.7 * (luma(change[0], change[1], change[2]) + 0.002).ln() + 2.5;
        Self { level, ..Self::of(change.map(|value| 10.0 * value - 0.03)) }
    }
}

/// Keeps vivid colours from outweighing the nearly grey ones, which say most about the light.
fn squashed(value: f32) -> f32 {
    value / (1.0 + value * value / 9.0).sqrt()
}

#[derive(Clone, Copy)]
struct Cell {
    spot: Spot,
    /// The share of each channel that is clipped.
    clipped: [f32; 3],
}

fn cells(sample: &Sample) -> Vec<Cell> {
    let spans = |cells: usize, spots: usize| -> Vec<Range<usize>> {
        let edge = |cell: usize| cell * spots / cells;
        (0..cells).map(|cell| edge(cell)..edge(cell + 1).max(edge(cell) + 1)).collect()
    };
    let columns = spans(COLUMNS * CELLS, sample.width);
    let cell = |rows: &Range<usize>, columns: &Range<usize>| {
        let mut colour = [0.0; 3];
        let mut clipped = [0.0; 3];
        let mut weight = f32::MIN_POSITIVE;
        for row in rows.clone() {
            for spot in &sample.spots[row * sample.width..][columns.clone()] {
                weight += spot.weight();
                for c in 0..3 {
                    colour[c] += spot.colour[c] * spot.weight();
                    clipped[c] += f32::from(spot.colour[c] > CLIPPED) * spot.weight();
                }
            }
        }
        let alpha = weight / (rows.len() * columns.len()) as f32;
        Cell {
            spot: Spot { colour: colour.map(|sum| sum / weight), alpha, selected: 1.0 },
            clipped: clipped.map(|sum| sum / weight),
        }
    };
    let rows = spans(ROWS * CELLS, sample.height());
    rows.iter().flat_map(|rows| columns.iter().map(|columns| cell(rows, columns))).collect()
}

#[derive(Default)]
struct Patch {
    weight: f32,
    /// Its place, from -1 to 1.
    across: f32,
    down: f32,
    mean: [f32; 3],
    lightest: [f32; 3],
    darkest: [f32; 3],
    /// The mean change between neighbouring cells.
    texture: [f32; 3],
    /// The part of that which is a change of hue, not of shade.
    hue_change: f32,
    /// The share of it that is from one row to the next, as under a horizon.
    layering: f32,
    clipped: [f32; 3],
}

impl Patch {
    fn at(cells: &[Cell], column: usize, row: usize) -> Self {
        let cell = |x: usize, y: usize| cells[((row * CELLS + y) * COLUMNS + column) * CELLS + x];
        let inside: [Cell; CELLS * CELLS] = std::array::from_fn(|at| cell(at % CELLS, at / CELLS));
        let weight: f32 = inside.iter().map(|cell| cell.spot.alpha).sum();
        let shown = inside
            .iter()
            .map(|cell| cell.spot)
            .filter(|spot| spot.alpha > 0.5 * weight / inside.len() as f32);
        let by_luma = |a: &Spot, b: &Spot| a.luma().total_cmp(&b.luma());
        let mut patch = Self {
            weight,
            across: (2 * column + 1) as f32 / COLUMNS as f32 - 1.0,
            down: (2 * row + 1) as f32 / ROWS as f32 - 1.0,
            lightest: shown.clone().max_by(by_luma).map_or([0.0; 3], |spot| spot.colour),
            darkest: shown.min_by(by_luma).map_or([0.0; 3], |spot| spot.colour),
            ..Self::default()
        };
        for cell in &inside {
            let share = cell.spot.alpha / weight;
            for c in 0..3 {
                patch.mean[c] += cell.spot.colour[c] * share;
                patch.clipped[c] += cell.clipped[c] * share;
            }
        }
        for (line, step) in (0..CELLS).flat_map(|line| (1..CELLS).map(move |step| (line, step))) {
            patch.add_change(cell(step - 1, line).spot, cell(step, line).spot);
            patch.layering += patch.add_change(cell(line, step - 1).spot, cell(line, step).spot);
        }
        patch
    }

    /// Adds the change between two cells, and gives the sum of what it added to `texture`.
    #[inline(always)]
    fn add_change(&mut self, from: Spot, to: Spot) -> f32 {
        let weight = from.alpha * to.alpha / (2 * CELLS * (CELLS - 1)) as f32;
        let change = [0, 1, 2].map(|c| (to.colour[c] - from.colour[c]) * weight);
        self.texture = [0, 1, 2].map(|c| self.texture[c] + change[c].abs());
        // A change of shade is the same share of each channel.
        let [red, green, blue] = [0, 1, 2].map(|c| change[c] / (self.mean[c] + 0.055));
        self.hue_change += (red - green).abs() + (blue - green).abs();
        change.iter().map(|value| value.abs()).sum()
    }

    fn features(&self, all_texture: Shade, white: Shade) -> Vec<Term> {
        let [mean, lightest, darkest] = [self.mean, self.lightest, self.darkest].map(Shade::of);
        let texture = Shade::of_change(self.texture);
        let contrast = Shade::of_change([0, 1, 2].map(|c| (self.lightest[c] - self.darkest[c]).max(0.0)));
        vec![
            // The network expects the four colours that a patch can vote for to come first.
            ("warm", mean.warm),
            ("green", mean.green),
            ("lightest_warm", lightest.warm),
            ("lightest_green", lightest.green),
            ("texture_warm", texture.warm),
            ("texture_green", texture.green),
            ("contrast_warm", contrast.warm),
            ("contrast_green", contrast.green),
            ("level", mean.level),
            ("lightest_level", lightest.level),
            ("darkest_level", darkest.level),
            ("darkest_warm", darkest.warm),
            ("darkest_green", darkest.green),
            ("texture", texture.level),
            ("hue_change", (self.hue_change + 0.005).ln() + 3.3),
            ("layering", 6.0 * (self.layering + 0.002) / (self.texture.iter().sum::<f32>() + 0.004) - 3.0),
            ("red_clipped", 2.0 * self.clipped[0].sqrt()),
            ("green_clipped", 2.0 * self.clipped[1].sqrt()),
            ("blue_clipped", 2.0 * self.clipped[2].sqrt()),
            ("down", 1.5 * self.down),
            ("off_centre", 3.0 * self.across.abs().max(self.down.abs()) - 2.0),
            ("picture_texture_warm", all_texture.warm),
            ("picture_texture_green", all_texture.green),
            ("picture_white_level", white.level - 1.0),
            ("picture_white_warm", white.warm),
            ("picture_white_green", white.green),
        ]
    }
}

/// The histogram of each channel.
struct Ends([Histogram; 3]);

impl Ends {
    /// The colour that has each channel's percentile.
    fn at(&self, percent: f64) -> Shade {
        Shade::of(self.0.each_ref().map(|channel| channel.percentile(percent)))
    }

    fn within(&self, levels: Range<usize>) -> [f32; 3] {
        self.0.each_ref().map(|channel| log_share(channel, levels.clone()))
    }
}

fn log_share(histogram: &Histogram, levels: Range<usize>) -> f32 {
    let share = histogram.0[levels].iter().sum::<f64>() / histogram.total().max(f64::MIN_POSITIVE);
    0.5 * (share as f32 + 0.0003).ln() + 2.5
}

fn whole(sample: &Sample, cells: &Ends, average: Shade, texture: Shade) -> Vec<Term> {
    let spots = Ends(Histogram::of_channels(sample.spots.iter().copied()));
    let lumas = sample.histogram(Spot::luma);
    let shades = [
        (["average", "average_warm", "average_green"], average),
        (["texture", "texture_warm", "texture_green"], texture),
        (["top", "top_warm", "top_green"], cells.at(99.999)),
        (["p99.9", "p99.9_warm", "p99.9_green"], cells.at(99.9)),
        (["p99", "p99_warm", "p99_green"], cells.at(99.0)),
        (["p95", "p95_warm", "p95_green"], cells.at(95.0)),
        (["p80", "p80_warm", "p80_green"], cells.at(80.0)),
        (["p50", "p50_warm", "p50_green"], cells.at(50.0)),
        (["p10", "p10_warm", "p10_green"], cells.at(10.0)),
        (["p1", "p1_warm", "p1_green"], cells.at(1.0)),
        (["spots_p99.99", "spots_p99.99_warm", "spots_p99.99_green"], spots.at(99.99)),
        (["spots_p99.9", "spots_p99.9_warm", "spots_p99.9_green"], spots.at(99.9)),
        (["spots_p99.5", "spots_p99.5_warm", "spots_p99.5_green"], spots.at(99.5)),
        (["spots_p0.1", "spots_p0.1_warm", "spots_p0.1_green"], spots.at(0.1)),
    ];
    // A camera eases its highlights into white; too much light piles them up at the very top.
    let shares = [
        (["red_at_top", "green_at_top", "blue_at_top"], spots.within(253..256)),
        (["red_under_top", "green_under_top", "blue_under_top"], spots.within(245..253)),
        (["red_near_top", "green_near_top", "blue_near_top"], spots.within(228..245)),
        (["red_light", "green_light", "blue_light"], spots.within(195..228)),
        // Compression smears colour, but keeps luma in place.
        (
            ["luma_at_top", "luma_under_top", "luma_near_top"],
            [254..256, 249..254, 238..249].map(|levels| log_share(&lumas, levels)),
        ),
        (
            ["luma_p99.99", "luma_p99.9", "luma_p0.1"],
            [99.99, 99.9, 0.1].map(|percent| 4.0 * (lumas.percentile(percent) - 0.5)),
        ),
    ];
    let shades = shades.map(|(names, shade)| (names, [shade.level, shade.warm, shade.green]));
    shades.into_iter().chain(shares).flat_map(|(names, values)| names.into_iter().zip(values)).collect()
}
