//! Finds a sheet of paper in a photo.

use super::line::{Quad, Vector};
use super::outlines::{Outline, Outlines};
use super::surface::{Surface, Views};
use super::view::{Rgb, View};
use super::{proportions, refine};
use crate::base::error::Result;
use crate::ops::colour::paper::visible_channel;
use crate::pixels::resample::shrink_to;
use crate::pixels::{Picture, Rows};

/// The long sides of the copies in which the page is looked for, and in which its edges are then placed.
const SEARCH_SIDE: u32 = 400;
const REFINE_SIDE: u32 = 1600;
const MIN_SIDE: u32 = 32;
/// How much fainter than usual the edges of white paper on a white desk may be.
const FAINT_GAIN: f32 = 2.5;
/// How many of the best outlines are examined for paper.
const EXAMINED: usize = 300;

pub enum Found {
    Page(Page),
    /// The picture is all page, as from a flatbed scanner.
    FullFrame,
    Nothing,
}

pub struct Page {
    /// From the top left, in the picture's pixels, whose edges are whole numbers.
    pub corners: Quad,
    /// Its true width over its height.
    pub aspect_ratio: f32,
    pub paper: Rgb,
    /// One side is the picture's border, so the proportions are those of the part in sight.
    pub is_cut: bool,
}

pub fn find(picture: &dyn Rows) -> Result<Found> {
    let large = shrink_to(picture, REFINE_SIDE)?;
    let small = shrink_to(&large, SEARCH_SIDE)?;
    if small.width().min(small.height()) < MIN_SIDE {
        return Ok(Found::Nothing);
    }
    let views = Views::new(view(&small));
    let found = search(&Outlines::of(&views.without_ink, 1.0), &views, |_| true).or_else(|| {
        search(&Outlines::of(&views.with_shadows(), FAINT_GAIN), &views, Surface::encloses_print)
    });
    let Some((outline, surface)) = found else {
        let is_document = Surface::of(views.plain.frame(), &views).is_document();
        return Ok(if is_document { Found::FullFrame } else { Found::Nothing });
    };

    let large = view(&large);
    let quad = rescaled(outline.quad, views.plain.size(), large.size());
    let refined =
        refine::refine(quad, outline.border, &large, large.size().length() / views.plain.size().length());
    let size = Vector::new(picture.shape().width as f32, picture.shape().height as f32);
    let [exact, corners] = [refined.exact, refined.inner]
        .map(|quad| Quad(rescaled(quad, large.size(), size).0.map(|corner| corner + HALF)).upright());
    let aspect_ratio = proportions::aspect_ratio(exact, size);
    Ok(Found::Page(Page { corners, aspect_ratio, paper: surface.paper, is_cut: outline.border.is_some() }))
}

/// The best of `outlines` that is a page, and that `accepts` agrees to.
fn search(outlines: &Outlines, views: &Views, accepts: fn(&Surface) -> bool) -> Option<(Outline, Surface)> {
    let rated = outlines.ranked().into_iter().take(EXAMINED).filter_map(|outline| {
        let surface = Some(Surface::of(outline.quad, views)).filter(accepts)?;
        Some((surface.rate(&outline)?, outline, surface))
    });
    let (_, outline, surface) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((outlines.with_bands(outline), surface))
}

const HALF: Vector = Vector::new(0.5, 0.5);

fn view(picture: &Picture) -> View {
    View([0, 1, 2].map(|channel| visible_channel(picture, channel)))
}

/// From the pixel centres of one size of the picture to those of another.
fn rescaled(quad: Quad, from: Vector, to: Vector) -> Quad {
    Quad(
        quad.0
            .map(|corner| corner + HALF)
            .map(|at| Vector::new(at.x * to.x / from.x, at.y * to.y / from.y) - HALF),
    )
}
