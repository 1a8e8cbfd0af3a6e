//! Fills a hole in flat art with the colours around it, carrying their edges straight through.

use image::GrayImage;
use imageproc::distance_transform::{Norm, distance_transform_mut};
use rayon::prelude::*;

use super::level::{Features, Level, State, difference, unpack};
use super::lines::{self, Course};
use super::tracer::{Line, Tracer};
use crate::pixels::{Mask, Picture, Sample};

/// How far from the hole the picture is examined.
const RING: usize = 6;
/// Ends that differ by less than this (squared) are shades of one gradient.
const GRADIENT: f32 = 0.005;

pub enum Surroundings {
    /// Every pixel that touches the hole has this colour.
    Plain([f32; 4]),
    Flat,
    Textured,
}

impl Surroundings {
    pub fn of(picture: &Picture, hole: &Mask) -> Self {
        let mut clearance = GrayImage::new(hole.width, hole.height);
        clearance.copy_from_slice(&hole.weights);
        distance_transform_mut(&mut clearance, Norm::LInf);
        let clearance = clearance.into_raw();
        let width = hole.width as usize;
        let colour = |index: usize| visible(picture.get((index % width) as u32, (index / width) as u32));
        let within = |reach: usize| {
            let clearance = &clearance;
            (0..clearance.len()).filter(move |&index| (1..=reach).contains(&usize::from(clearance[index])))
        };
        let first = within(1).next().map(colour).unwrap_or_default();
        let is_even = |index: usize| {
            let others =
                [index + 1, index + width].into_iter().filter(|&other| hole.weights.get(other) == Some(&0));
            others.map(colour).all(|other| other == colour(index))
        };
        if within(1).all(|index| colour(index) == first) {
            Self::Plain(first)
        } else if within(RING).filter(|&index| is_even(index)).count() * 100 >= within(RING).count() * 82 {
            Self::Flat
        } else {
            Self::Textured
        }
    }
}

fn visible(colour: [f32; 4]) -> [f32; 4] {
    if colour[3] > 0.0 { colour } else { [0.0; 4] }
}

/// Gives the premultiplied colour of each pixel of the hole. Lines are traced through at most `traced_cells`.
pub fn fill(
    picture: &Picture,
    hole: &Mask,
    traced_cells: usize,
) -> impl Fn(usize, usize) -> Features + use<> {
    let levels = Level::of(picture, hole, 1).pyramid(traced_cells);
    let mut coarser: Option<(Level, Vec<Course>)> = None;
    for mut level in levels.into_iter().rev() {
        let courses = match coarser {
            Some((above, courses)) => {
                level.update_hole(|_, x, y| above.get(x / 2, y / 2));
                lines::refine(&level, &with_margin(&above, courses))
            }
            None => {
                let holes = level.holes();
                let estimates = lines::interpolate(&level, &holes);
                holes
                    .into_iter()
                    .zip(estimates)
                    .map(|(place, estimate)| Course { place, angle: estimate.angle })
                    .collect()
            }
        };
        draw(&mut level, &courses);
        coarser = Some((level, courses));
    }
    move |x, y| coarser.as_ref().map_or([0.0; 8], |(level, _)| level.get(x, y))
}

/// Adds a course for each cell that is partly in the hole: that of a neighbour.
fn with_margin(level: &Level, mut courses: Vec<Course>) -> Vec<Course> {
    let mut is_waiting: Vec<bool> = level.states.iter().map(|&state| state == State::Partial).collect();
    let mut next = 0;
    while let Some(&Course { place: (x, y), angle }) = courses.get(next) {
        next += 1;
        for (x, y) in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
            if x < level.width && y < level.height && std::mem::take(&mut is_waiting[y * level.width + x]) {
                courses.push(Course { place: (x, y), angle });
            }
        }
    }
    courses
}

/// Gives each cell the colour at the nearer end of its line, so that no new colour appears.
fn draw(level: &mut Level, courses: &[Course]) {
    let tracer = Tracer::new(level);
    let colour = |&Course { place, angle }: &Course| {
        let nearest = level.cells[tracer.nearest_end(place, angle)?];
        let is_gradient = |line: &Line| {
            let step = difference(&line.ends[0], &line.ends[1]);
            step > 1e-9 && step < GRADIENT && difference(&line.features, &unpack(&nearest)) < GRADIENT
        };
        let shade = tracer.line(place, angle).filter(is_gradient);
        Some((place, shade.map_or(nearest, |line| line.features.map(u16::from_unit))))
    };
    let colours: Vec<_> = courses.par_iter().filter_map(colour).collect();
    colours.into_iter().for_each(|((x, y), cell)| level.cells[y * level.width + x] = cell);
}
