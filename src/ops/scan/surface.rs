//! Whether what a quadrilateral encloses looks like a sheet of paper.

use super::line::{Quad, Vector};
use super::outlines::{BESIDE, Outline};
use super::view::{Rgb, View};

/// Samples along each side, and across and down the inside.
const STEPS: usize = 24;
/// Paper in shade is at least this share as light as the rest, and within this distance of its tint.
const DEEPEST_SHADE: f32 = 0.5;
const OFF_TINT: f32 = 0.035;
/// Bare paper changes by less than this share over a few pixels.
const ROUGH: f32 = 0.04;
/// Ink is darker than this share of the paper around it, even once reduced.
const INK: f32 = 0.88;

const MIN_SUPPORT: f32 = 0.68;
const MIN_SIDE_SUPPORT: f32 = 0.5;
const MIN_PAPER: f32 = 0.4;
const MIN_MARGIN: f32 = 0.55;
const MIN_LUMA: f32 = 0.3;
const MAX_SATURATION: f32 = 0.5;

/// A picture, and the same with thin dark marks filled in.
pub struct Views {
    pub plain: View,
    pub without_ink: View,
}

pub struct Surface {
    pub paper: Rgb,
    /// The shares of the inside that are smooth paper, and that are thin marks.
    bare: f32,
    ink: f32,
    /// The share of a band just inside the sides that is paper.
    margin: f32,
    /// The share of a band just outside the sides that is clearly whiter than the paper beside it.
    lighter_outside: f32,
}

fn steps() -> impl Iterator<Item = f32> + Clone {
    (0..STEPS).map(|step| (step as f32 + 0.5) / STEPS as f32)
}

fn share<T>(items: &[T], test: impl Fn(&T) -> bool) -> f32 {
    items.iter().filter(|item| test(item)).count() as f32 / items.len().max(1) as f32
}

impl Surface {
    pub fn of(quad: Quad, views: &Views) -> Self {
        let view = &views.without_ink;
        let inside = steps().flat_map(|down| steps().map(move |across| quad.point(across, down)));
        let inside: Vec<_> = inside.filter(|&point| view.contains(point)).collect();
        let mut colours: Vec<_> = inside.iter().map(|&point| view.at(point)).collect();
        colours.sort_by(|a, b| a.whiteness().total_cmp(&b.whiteness()));
        let paper = colours.get(colours.len() * 2 / 3).copied().unwrap_or_default();
        let is_paper = |point: Vector| {
            let colour = view.at(point);
            colour.luma() >= paper.luma() * DEEPEST_SHADE && colour.tint_distance(paper) <= OFF_TINT
        };
        let is_smooth = |point: Vector| {
            let near = [Vector::new(3.0, 0.0), Vector::new(0.0, 3.0)].map(|step| view.at(point + step));
            near.iter().all(|near| near.distance(view.at(point)) <= paper.luma() * ROUGH)
        };
        let rim = quad.sides().into_iter().flat_map(|[from, to]| {
            steps()
                .map(move |along| (from + (to - from) * along, (to - from).unit().turned() * (BESIDE + 1.0)))
        });
        let rim: Vec<_> = rim.filter(|&(point, inward)| view.contains(point + inward)).collect();
        Self {
            paper,
            bare: share(&inside, |&point| is_paper(point) && is_smooth(point)),
            ink: share(&inside, |&point| {
                is_paper(point) && views.plain.at(point).luma() < view.at(point).luma() * INK
            }),
            margin: share(&rim, |&(point, inward)| is_paper(point + inward)),
            lighter_outside: share(&rim, |&(point, inward)| {
                view.at(point - inward).whiteness() > view.at(point + inward).whiteness() * 1.15
            }),
        }
    }

    /// The outline's score as a page; none if it cannot be one.
    pub fn rate(&self, outline: &Outline) -> Option<f32> {
        let is_page = self.is_light()
            && outline.support >= MIN_SUPPORT
            && outline.weakest >= MIN_SIDE_SUPPORT
            && self.bare + self.ink >= MIN_PAPER
            && self.margin >= MIN_MARGIN
            && self.lighter_outside < 0.5;
        (is_page && outline.score > 0.0)
            .then(|| outline.score * self.margin.powi(2) * (1.0 - self.lighter_outside))
    }

    /// Whether this is print on paper, with nothing else around it.
    pub fn is_document(&self) -> bool {
        self.is_light() && self.margin >= 0.9 && self.bare >= 0.7 && self.ink >= 0.03
    }

    fn is_light(&self) -> bool {
        self.paper.luma() >= MIN_LUMA && self.paper.saturation() <= MAX_SATURATION
    }
}
