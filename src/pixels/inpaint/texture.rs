//! Fills a hole in a photograph: edges from [`lines`], then texture from patches, coarse to fine.

use rayon::prelude::*;

use super::level::{COARSE_TEXTURE, Features, Level, State, difference, features_at, mix};
use super::lines::{self, Course};
use super::patches::{Effort, Field, PATCH, Sources};
use super::tracer::{Line, NOISE, Tracer};
use crate::pixels::{Mask, Picture, Sample, ease};

/// Patches are matched on at most this many pixels. A larger window is still filled with its own.
const MAX_MATCHED_PIXELS: usize = 5_000_000;
/// Matching starts on the first level whose hole is at most this many cells thick.
const START_THICKNESS: u8 = 3 * PATCH as u8;

/// Gives the premultiplied colour of each pixel of the hole. Lines are traced through at most `traced_cells`.
pub fn fill<'a>(
    picture: &'a Picture,
    hole: &'a Mask,
    traced_cells: usize,
) -> impl Fn(usize, usize) -> Features + 'a {
    let scale = (hole.weights.len() as f64 / MAX_MATCHED_PIXELS as f64).sqrt().ceil() as usize;
    let mut levels = Level::of(picture, hole, scale).pyramid(traced_cells);
    let traced = levels.len() - 1;
    levels[traced].measure_texture(COARSE_TEXTURE);
    let (guide, mut edges) = Guide::traced(&levels[traced]);
    let mut guides = vec![guide];
    while levels[levels.len() - 1].clearance().into_iter().any(|depth| depth > START_THICKNESS / 2) {
        levels.push(levels[levels.len() - 1].halved());
        guides.push(guides[guides.len() - 1].halved());
    }

    let mut finest: Option<Synthesis> = None;
    while let Some(level) = levels.pop() {
        finest = Some(Synthesis::new(level, guides.pop(), &mut edges, finest));
    }
    let width = hole.width as usize;
    let source = move |x: usize, y: usize| {
        (x < width && hole.weights.get(y * width + x) == Some(&0)).then(|| features_at(picture, x, y))
    };
    move |x, y| finest.as_ref().map_or([0.0; 8], |finest| finest.enlarged(x, y, scale, source))
}

/// Redraws the cells that lie on the wrong side of one of `edges`, and returns those that lie right beside one.
fn straighten(level: &mut Level, edges: &[Course]) -> Vec<Course> {
    let courses = lines::refine(level, edges);
    let tracer = Tracer::new(level);
    let trace = |&course: &Course| {
        Some((course, tracer.line(course.place, course.angle).filter(|line| line.has_both_ends)?))
    };
    let traced: Vec<_> = courses.par_iter().filter_map(trace).collect();
    let doubt = |line: &Line| line.mismatch + 10.0 * NOISE;
    for (Course { place: (x, y), .. }, line) in &traced {
        let own = level.get(*x, *y);
        let share = ease(difference(&own, &line.features) / doubt(line), 1.0, 4.0);
        let cell = mix(own, line.features, share).map(u16::from_unit);
        level.cells[y * level.width + x][..4].copy_from_slice(&cell[..4]);
    }
    traced
        .iter()
        .filter(|(course, line)| step_across(level, *course) > doubt(line))
        .map(|&(course, _)| course)
        .collect()
}

/// The squared difference in colour between the two sides of a course.
fn step_across(level: &Level, Course { place: (x, y), angle }: Course) -> f32 {
    let (sin, cos) = angle.sin_cos();
    let side = |by: f32| {
        let column = (x as f32 - sin * by).round() as usize;
        let row = (y as f32 + cos * by).round() as usize;
        level.get(column.min(level.width - 1), row.min(level.height - 1))
    };
    let own = level.get(x, y);
    difference(&side(2.0), &own).max(difference(&side(-2.0), &own))
}

/// What [`lines`] expects in the hole, with its confidence in a level of its own.
struct Guide {
    features: Level,
    confidence: Level,
}

impl Guide {
    /// Also gives the cells along clear edges.
    fn traced(level: &Level) -> (Self, Vec<Course>) {
        let mut edges = Vec::new();
        let holes = level.holes();
        let states = vec![State::Known; level.states.len()];
        let mut features = Level { cells: level.cells.clone(), states: states.clone(), ..*level };
        let mut confidence = Level { cells: vec![[0; 8]; states.len()], states, ..*level };
        for (&(x, y), estimate) in holes.iter().zip(lines::interpolate(level, &holes)) {
            features.cells[y * level.width + x] = estimate.features.map(u16::from_unit);
            confidence.cells[y * level.width + x][0] = u16::from_unit(estimate.confidence);
            if estimate.confidence > 0.6 {
                edges.push(Course { place: (x, y), angle: estimate.angle });
            }
        }
        (Self { features, confidence }, edges)
    }

    fn halved(&self) -> Self {
        Self { features: self.features.halved(), confidence: self.confidence.halved() }
    }

    /// `features` drawn towards the guide: far where an edge runs, and a little elsewhere.
    fn steer(&self, features: Features, x: usize, y: usize) -> Features {
        let wanted = self.features.get(x, y);
        let colour = mix(features, wanted, self.confidence.get(x, y)[0].max(0.15));
        let texture = mix(features, wanted, 0.5);
        std::array::from_fn(|channel| if channel < 4 { colour[channel] } else { texture[channel] })
    }
}

/// A level with its hole filled.
struct Synthesis {
    level: Level,
    /// None if the level has no patches to copy.
    field: Option<Field>,
}

impl Synthesis {
    /// Levels finer than the traced one have no `guide`, and follow `edges` instead.
    fn new(mut level: Level, guide: Option<Guide>, edges: &mut Vec<Course>, coarser: Option<Self>) -> Self {
        let outside = |level: &Level, x: usize, y: usize| {
            (x < level.width && y < level.height && level.state(x, y) != State::Hole).then(|| level.get(x, y))
        };
        let steer = |features, x, y| guide.as_ref().map_or(features, |guide| guide.steer(features, x, y));
        match (&coarser, &guide) {
            (Some(coarser), _) if coarser.field.is_some() || guide.is_none() => {
                level.update_hole(|level, x, y| {
                    steer(coarser.enlarged(x, y, 2, |x, y| outside(level, x, y)), x, y)
                })
            }
            (_, Some(guide)) => level.update_hole(|_, x, y| guide.features.get(x, y)),
            (_, None) => {}
        }
        if guide.is_none() {
            *edges = straighten(&mut level, edges);
        }
        let Some(sources) = Sources::of(&level) else { return Self { level, field: None } };
        let inherited = coarser.and_then(|coarser| coarser.field);
        let mut field = Field::new(&level, &sources, inherited.as_ref());
        let side = level.width.max(level.height) as i32;
        let effort = match (&guide, &inherited) {
            (Some(_), None) => Effort { rounds: 5, passes: 6, radius: side, guesses: 8 },
            (Some(_), Some(_)) | (None, None) => {
                Effort { rounds: 4, passes: 3, radius: side / 2, guesses: 2 }
            }
            (None, Some(_)) => Effort { rounds: 2, passes: 1, radius: 4, guesses: 0 },
        };
        for round in 0..effort.rounds {
            for pass in 0..effort.passes {
                field = field.improved(&level, &sources, effort, round * effort.passes + pass);
            }
            level.update_hole(|level, x, y| {
                steer(field.blend((x, y), 1, |x, y| outside(level, x, y)).unwrap_or(level.get(x, y)), x, y)
            });
        }
        Self { level, field: Some(field) }
    }

    /// A pixel of the hole in a picture `scale` times as large, whose other pixels `source` gives.
    fn enlarged(
        &self,
        x: usize,
        y: usize,
        scale: usize,
        source: impl Fn(usize, usize) -> Option<Features>,
    ) -> Features {
        let blended = self.field.as_ref().and_then(|field| field.blend((x, y), scale, source));
        blended.unwrap_or_else(|| self.level.enlarged(x, y, scale))
    }
}
