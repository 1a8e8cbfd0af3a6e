//! `sky`: what is blue or bright, smooth, and open to the top of the picture.

use rayon::prelude::*;

use super::cut::{self, Cutter, Smoothness, Specks};
use crate::base::error::Result;
use crate::external::models::{Grid, ramp};
use crate::pixels::{Mask, Rows, Sample, luma};
use crate::region::parts::{Part, connected_parts};

const SMOOTHNESS: Smoothness = Smoothness { cost: 6.0, sensitivity: 3.0 };
/// Rows at the top, of the small copy, that may be a frame around the photo.
const FRAME: usize = 4;
/// How far an edge in mist fades to each side, in pixels of the small copy.
const FADE: usize = 6;
/// The share of the top of the picture that has to look like sky.
const MIN_OPEN: f32 = 0.08;

/// How much a pixel looks like sky in each way, from 0 to 1.
struct Cues {
    blue: f32,
    /// Blue, or as bright as an overcast or evening sky.
    colour: f32,
    /// Light and pale enough for a cloud, and no rougher than one.
    cloud: f32,
    /// The same for a dark cloud.
    storm: f32,
    smooth: f32,
    /// No edge lies between it and the top of the picture.
    open: f32,
}

/// `picture` is in sRGB. The mask selects nothing if it shows no sky.
pub fn sky(picture: &dyn Rows) -> Result<Mask> {
    let cutter = Cutter::new(picture, &SMOOTHNESS)?;
    let Grid { width, height, .. } = cutter.colours;
    let nothing = || Ok(Mask::empty(picture.shape().width, picture.shape().height));
    let cues = cues(&cutter.colours);
    let top = &cues[..width * height.div_ceil(20)];
    if (top.iter().filter(|cues| cues.colour * cues.smooth * cues.open > 0.5).count() as f32)
        < MIN_OPEN * top.len() as f32
    {
        return nothing();
    }
    let prior = Grid::from_fn(width, height, |x, y| {
        let Cues { colour, cloud, smooth, open, .. } = cues[y * width + x];
        let depth = (y as f32 + 0.5) / height as f32;
        let looks = 2.5 * (colour - 0.6) + 2.0 * (smooth - 0.6) + 2.0 * (open - 0.4);
        [looks + 1.5 * (0.4 - depth) + 1.5 * cloud * ramp(depth, 0.45, 0.15)]
    });
    let cut = |colour: Grid<1>| {
        let odds = prior.map(|[prior], x, y| [prior + 0.6 * colour.at(x, y)[0].clamp(-5.0, 4.0)]);
        without_ground(cutter.cut(&odds))
    };
    let [inside, outside] = [2.0, -2.0].map(|sure| prior.map(|[odds], _, _| [ramp(odds, 0.0, sure)]));
    let mut sky = cut(cutter.colour_odds_of(&cut(cutter.colour_odds(&inside, &outside))?))?;

    // What runs down to the bottom of the picture and is not blue is a backdrop or a page.
    let selected = || cues.iter().zip(&sky.weights).filter(|&(_, &weight)| weight > 0);
    let is_blue = selected().map(|(cues, _)| cues.blue).sum::<f32>() * 2.0 > selected().count() as f32;
    if !is_blue && sky.row(sky.height - 1).iter().filter(|&&weight| weight > 0).count() * 5 > width * 2 {
        return nothing();
    }
    add_clouds(&mut sky, &cues)?;
    let horizon = horizon(&sky, &cutter.colours);
    sky.weights[horizon.unwrap_or(height) * width..].fill(0);
    let mut mask = cut::at_full_size(&sky, picture, Specks::KeepPlain)?;
    if horizon.is_none() {
        fade_in_mist(&mut mask, &sky, &cutter.colours);
    }
    Ok(mask)
}

/// Where the two sides of the cut `sky` look alike, there is no edge to hide that of an edit, so `mask` fades.
fn fade_in_mist(mask: &mut Mask, sky: &Mask, colours: &Grid<3>) {
    let inside = cut::to_grid(sky);
    let sums = colours.map(|[red, green, blue], x, y| {
        let [share] = inside.at(x, y);
        [red * share, green * share, blue * share, share, red, green, blue]
    });
    // Along the cut: how alike its sides are, times a weight, and that weight.
    let likeness = sums.averaged(3).map(|sums, _, _| {
        let share = sums[3].clamp(1e-3, 1.0 - 1e-3);
        let difference = |channel: usize| {
            (sums[channel] / share - (sums[channel + 4] - sums[channel]) / (1.0 - share)).abs()
        };
        let weight = ramp(share * (1.0 - share), 0.05, 0.25);
        [weight * ramp((0..3).map(difference).fold(0.0, f32::max), 0.14, 0.07), weight]
    });
    let faded = inside.averaged(FADE).averaged(FADE);
    let plan = likeness
        .averaged(FADE)
        .averaged(FADE / 2)
        .map(|[alike, weight], x, y| [ramp(alike / weight.max(1e-3), 0.3, 0.8), faded.at(x, y)[0]]);
    let size = (mask.width as usize, mask.height as usize);
    let cell_row = |y: usize| &plan.values[y * plan.height / size.1 * plan.width..][..plan.width];
    let rows = mask.weights.par_chunks_mut(size.0).enumerate();
    rows.filter(|(y, _)| cell_row(*y).iter().any(|&[mist, _]| mist > 0.0)).for_each(|(y, row)| {
        for (x, weight) in row.iter_mut().enumerate() {
            let [mist, faded] = plan.stretched_at((x, y), size);
            *weight = u8::from_unit(weight.unit() + (faded - weight.unit()) * mist);
        }
    });
}

fn cues(colours: &Grid<3>) -> Vec<Cues> {
    let value = |colour: [f32; 3]| colour.into_iter().fold(0.0, f32::max);
    let mut values: Vec<f32> = colours.values.iter().copied().map(value).collect();
    values.sort_unstable_by(f32::total_cmp);
    let white = values[values.len() * 95 / 100].max(0.3);
    let light = colours.map(|[red, green, blue], _, _| [luma(red, green, blue)]);
    let detail = light.averaged(1).map(|[mean], x, y| [(light.at(x, y)[0] - mean).abs()]).averaged(1);
    let mut barriers = colours.map(|own, x, y| {
        let above = colours.at(x, y.saturating_sub(2));
        let step = value(std::array::from_fn(|channel| (own[channel] - above[channel]).abs()));
        [if y < FRAME { 0.0 } else { 2.0 * step / (value(own) + value(above) + 0.2) }]
    });
    for index in colours.width..barriers.values.len() {
        barriers.values[index][0] = barriers.values[index][0].max(barriers.values[index - colours.width][0]);
    }
    let barriers = barriers.averaged(1);
    let cues = |(index, &colour @ [red, green, blue]): (usize, &[f32; 3])| {
        let level = value(colour) / white;
        let roughness = detail.values[index][0] / (light.values[index][0] + 0.2);
        let warmth = (red - blue) / (value(colour) + 0.05);
        let is_blue = ramp(-warmth, 0.05, 0.25) * ramp(blue - green, -0.03, 0.02) * ramp(level, 0.25, 0.5);
        let not_green = ramp(green - red.max(blue), 0.05, 0.015);
        let pale = not_green * ramp(warmth, 0.65, 0.45);
        Cues {
            blue: is_blue,
            colour: is_blue.max(ramp(level, 0.5, 0.85) * not_green * (1.0 - 0.3 * ramp(warmth, 0.08, 0.25))),
            cloud: pale * ramp(level, 0.35, 0.6) * ramp(roughness, 0.06, 0.035),
            storm: pale * ramp(level, 0.2, 0.3) * ramp(roughness, 0.045, 0.025),
            smooth: ramp(roughness, 0.03, 0.006),
            open: ramp(barriers.values[index][0], 0.22, 0.08),
        }
    };
    colours.values.iter().enumerate().map(cues).collect()
}

/// Keeps what touches the top of the picture, and the gaps, as in a tree, that reach no lower than that does.
fn without_ground(mut sky: Mask) -> Result<Mask> {
    let parts = connected_parts(&sky)?;
    let at_top = parts.iter().filter(|part| (part.bounds.y as usize) < FRAME);
    let lowest = at_top.map(|part| part.bounds.bottom()).max().unwrap_or(0);
    cut::clear(&mut sky, parts.iter().filter(|part| part.bounds.bottom() > lowest));
    Ok(sky)
}

/// Adds what floats above the ground and looks like a cloud, and not like a bird, a kite or a branch.
fn add_clouds(sky: &mut Mask, cues: &[Cues]) -> Result<()> {
    let width = sky.width as usize;
    let height = sky.height;
    let holes = connected_parts(&sky.clone().inverted())?;
    let is_cloud = |hole: &&Part| {
        let pixels = || hole.runs.iter().flat_map(|run| &cues[run.y as usize * width..][run.columns()]);
        pixels().map(|cues| cues.cloud.max(cues.storm)).sum::<f32>() * 2.0 > pixels().count() as f32
    };
    for run in
        holes.iter().filter(|hole| hole.bounds.bottom() < height).filter(is_cloud).flat_map(|hole| &hole.runs)
    {
        run.of_mut(sky).fill(u8::MAX);
    }
    Ok(())
}

/// The first row of calm water that was taken for sky: it is darker than the row above, all the way across.
fn horizon(sky: &Mask, colours: &Grid<3>) -> Option<usize> {
    const SPAN: usize = 4;
    let is_horizon = |&y: &usize| {
        let columns =
            || (0..colours.width).filter(|&x| sky.row(y as u32)[x] > 0 && sky.row((y + SPAN) as u32)[x] > 0);
        let darkens = |&x: &usize| {
            colours.at(x, y).iter().zip(colours.at(x, y + SPAN)).any(|(above, below)| above - below > 0.04)
        };
        let count = columns().count();
        count * 10 > colours.width * 3 && columns().filter(darkens).count() * 100 > count * 85
    };
    (colours.height / 10..colours.height.saturating_sub(SPAN)).find(is_horizon).map(|y| y + SPAN)
}
