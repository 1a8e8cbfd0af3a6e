//! Inpainting: rebuilds what lies behind a hole from the picture around it.
//!
//! It is written here because no maintained crate carries both edges and texture through a large hole.

mod flat;
mod level;
mod lines;
mod patches;
mod rim;
mod surroundings;
mod texture;
mod tracer;

use std::collections::BTreeMap;

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};
use rayon::prelude::*;

use super::{Mask, Picture, Rect};
use level::Features;
pub use rim::{width as rim_width, with_rim};
use surroundings::Surroundings;

/// Holes are grouped on a grid of squares this wide.
const SQUARE: u32 = 16;
/// More groups than this are filled as one.
const MAX_GROUPS: usize = 64;

/// Fills each pixel of `picture` where `hole` is not zero. The hole must leave some pixel out.
pub fn inpaint(picture: &mut Picture, hole: &Mask) {
    let groups = groups(hole);
    let traced_cells = (24_000 / groups.len().max(1)).clamp(1000, 12_000);
    for group in groups {
        let window = group.window(hole);
        let part = picture.crop(window);
        let hole = hole.crop(window);
        let colour_at: Box<dyn Fn(usize, usize) -> Features + Sync> = match Surroundings::of(&part, &hole) {
            Surroundings::Plain(colour) => Box::new(move |_, _| colour),
            Surroundings::Flat => Box::new(flat::fill(&part, &hole)),
            Surroundings::Textured => Box::new(texture::fill(&part, &hole, traced_cells)),
        };
        let filled = Picture::from_fn(part.shape(), |x, y| {
            if hole.row(y)[x as usize] == 0 {
                return part.get(x, y);
            }
            let [red, green, blue, alpha, ..] = colour_at(x as usize, y as usize);
            let gain = if alpha > 0.0 { alpha.recip() } else { 0.0 };
            [red * gain, green * gain, blue * gain, alpha]
        });
        picture.paste(&filled, window.x, window.y);
    }
}

/// Holes that lie near each other, and so are filled together.
#[derive(Clone, Copy)]
struct Group {
    bounds: Rect,
    area: u64,
}

impl Group {
    fn merged(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(other.bounds), area: self.area + other.area }
    }

    /// The part of the picture that it is filled from.
    fn window(self, hole: &Mask) -> Rect {
        let margin = (self.area.isqrt() as u32 * 3 / 4).max(2 * SQUARE);
        self.bounds.grown(margin, hole.bounds())
    }
}

/// No group's window holds a hole of another.
fn groups(hole: &Mask) -> Vec<Group> {
    let whole = hole.bounds();
    let square = |x: u32, y: u32| {
        Rect { x: x * SQUARE, y: y * SQUARE, width: SQUARE, height: SQUARE }.intersect(whole)
    };
    // imageproc cannot label a picture of one pixel, so there is a spare column.
    let mut squares = GrayImage::new(hole.width.div_ceil(SQUARE) + 1, hole.height.div_ceil(SQUARE));
    let columns = squares.width() as usize;
    squares.par_chunks_mut(columns).zip(hole.weights.par_chunks((hole.width * SQUARE) as usize)).for_each(
        |(marks, band)| {
            for row in band.chunks(hole.width as usize) {
                for (mark, weights) in marks.iter_mut().zip(row.chunks(SQUARE as usize)) {
                    *mark |= u8::from(weights.iter().any(|&weight| weight > 0));
                }
            }
        },
    );
    let mut parts = BTreeMap::<u32, Group>::new();
    for (x, y, &Luma([label])) in
        connected_components(&squares, Connectivity::Eight, Luma([0])).enumerate_pixels()
    {
        if let Some(bounds) = square(x, y).filter(|_| label > 0) {
            let own = Group { bounds, area: bounds.area() };
            parts.entry(label).and_modify(|part| *part = part.merged(own)).or_insert(own);
        }
    }
    if parts.len() > MAX_GROUPS {
        return parts.into_values().reduce(Group::merged).into_iter().collect();
    }
    let near = |a: Group, b: Group| {
        a.window(hole).intersect(b.bounds).or(b.window(hole).intersect(a.bounds)).is_some()
    };
    let mut groups: Vec<Group> = Vec::new();
    for mut part in parts.into_values() {
        while let Some(index) = groups.iter().position(|&group| near(group, part)) {
            part = part.merged(groups.remove(index));
        }
        groups.push(part);
    }
    groups
}
