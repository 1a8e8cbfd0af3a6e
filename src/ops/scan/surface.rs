//! Whether what a quadrilateral encloses looks like a sheet of paper.

use super::line::{Quad, Vector};
use super::outlines::{BESIDE, Outline};
use super::view::{Rgb, View};
use crate::ops::colour::paper::closed;
use crate::pixels::Plane;

/// Samples along each side, and across and down the inside.
const STEPS: usize = 24;
/// Paper in shade is at least this share as light as the rest, and within this distance of its tint.
const DEEPEST_SHADE: f32 = 0.5;
const OFF_TINT: f32 = 0.035;
/// Bare paper changes by less than this share over a few pixels.
const ROUGH: f32 = 0.04;
/// Ink is darker than this share of the paper around it, even once reduced.
const INK: f32 = 0.88;
/// Darker than the shadow of a sheet.
const DARK_INK: f32 = 0.8;
/// Marks up to twice this many pixels wide are print and not edges.
const STROKE: usize = 2;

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
    /// Above zero around print.
    near_ink: Plane,
}

impl Views {
    pub fn new(plain: View) -> Self {
        let without_ink =
            View(plain.0.each_ref().map(|plane| closed(&plane.blurred(0.5), STROKE).blurred(1.0)));
        let is_ink = |x: u32, y: u32| {
            let point = Vector::new(x as f32, y as f32);
            plain.at(point).luma() < without_ink.at(point).luma() * DARK_INK
        };
        let ink =
            Plane::from_fn(plain.0[0].width, plain.0[0].height, |x, y| f32::from(is_ink(x, y))).blurred(1.5);
        let near_ink = Plane::from_fn(ink.width, ink.height, |x, y| (ink.get(x, y) * 30.0).min(1.0));
        Self { plain, without_ink, near_ink }
    }

    /// Without its print, but with faint thin lines, such as the shadow along a sheet's edge.
    pub fn with_shadows(&self) -> View {
        View([0, 1, 2].map(|channel| {
            let [plain, filled] = [&self.plain, &self.without_ink].map(|view| &view.0[channel]);
            let mix = |x, y| plain.get(x, y) + (filled.get(x, y) - plain.get(x, y)) * self.near_ink.get(x, y);
            Plane::from_fn(plain.width, plain.height, mix).blurred(1.0)
        }))
    }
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
    /// The share of that band that is near print.
    ink_outside: f32,
    /// Along the worst side, the share beyond which the same paper goes on, with print on it.
    runs_on: f32,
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
        let sides = quad.sides().map(|[from, to]| {
            let inward = (to - from).unit().turned() * (BESIDE + 1.0);
            let points = steps().map(|along| from + (to - from) * along);
            points
                .filter(|&point| view.contains(point + inward))
                .map(|point| (point, inward))
                .collect::<Vec<_>>()
        });
        let rim = sides.concat();
        let has_ink_outside = |&(point, inward): &(Vector, Vector)| {
            [1.0, 2.5]
                .map(|steps| point - inward * steps)
                .iter()
                .any(|at| views.near_ink.sample(at.x, at.y) > 0.5)
        };
        let is_continued = |place @ &(point, inward): &(Vector, Vector)| {
            has_ink_outside(place)
                && view.at(point - inward).distance(view.at(point + inward)) <= paper.luma() * ROUGH * 2.0
        };
        Self {
            paper,
            bare: share(&inside, |&point| is_paper(point) && is_smooth(point)),
            ink: share(&inside, |&point| {
                is_paper(point) && views.plain.at(point).luma() < view.at(point).luma() * INK
            }),
            margin: share(&rim, |&(point, inward)| is_paper(point + inward)),
            ink_outside: share(&rim, has_ink_outside),
            runs_on: sides.iter().map(|side| share(side, is_continued)).fold(0.0, f32::max),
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
            && self.runs_on < 0.3
            && self.lighter_outside < 0.5;
        (is_page && outline.score > 0.0)
            .then(|| outline.score * self.margin.powi(2) * (1.0 - self.lighter_outside))
    }

    /// Whether this has print on it and none around it, unlike a panel on a page.
    pub fn encloses_print(&self) -> bool {
        self.ink >= 0.02 && self.ink_outside <= 0.05
    }

    /// Whether this is print on paper, with nothing else around it.
    pub fn is_document(&self) -> bool {
        self.is_light() && self.margin >= 0.9 && self.bare >= 0.7 && self.ink >= 0.03
    }

    fn is_light(&self) -> bool {
        self.paper.luma() >= MIN_LUMA && self.paper.saturation() <= MAX_SATURATION
    }
}
