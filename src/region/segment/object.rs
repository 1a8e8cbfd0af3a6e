//! `object:`: the thing in a loose box, or at a point.
//!
//! The cut-out model looks at a crop around the box. A graph cut then weighs its matte against the picture's
//! colours and edges. `benches/regions_accuracy.py` measures the result.

use super::cut::{self, Cutter, Smoothness, Specks};
use crate::base::error::Result;
use crate::external::models::{Grid, Saliency, ramp};
use crate::pixels::{Mask, Picture, Rect, Source, crop, resample};
use crate::region::parts::{Part, Patch, connected_parts};

/// What the model sees on each side of the box, as a share of the box.
const SURROUND: f64 = 0.15;
/// The long side of the copy of a crop that the model and the cut start from.
const VIEW_SIDE: u32 = 640;
/// A matte that spans less of the box than this, across or down, has missed the thing or found a detail of it.
const MIN_SPAN: f64 = 0.6;
/// The sides of the ever closer views in which a thing is looked for around a point, as shares of the picture's.
const ZOOMS: [f64; 3] = [1.0, 0.4, 0.15];
/// A piece smaller than this share of the largest is a stray.
const MIN_PIECE: f64 = 0.04;
const SMOOTHNESS: Smoothness = Smoothness { cost: 6.0, sensitivity: 1.0 };
/// Log odds that no other evidence outweighs.
const CERTAIN: f32 = 100.0;

/// A crop of the picture, with what the model saw in it.
struct View {
    bounds: Rect,
    small: Picture,
    matte: Grid<1>,
}

/// Finds things in `picture`, which is in sRGB. Without a model it goes by colour and edges alone.
pub struct Finder<'a> {
    pub picture: &'a Source,
    pub model: Option<Saliency>,
}

impl Finder<'_> {
    pub fn in_box(&self, around: Rect) -> Result<Mask> {
        self.separate(&self.view(self.loosened(around, SURROUND))?, around, None)
    }

    pub fn at_point(&self, x: u32, y: u32) -> Result<Mask> {
        let whole = self.picture.shape().bounds();
        let point = Rect { x, y, width: 1, height: 1 };
        let around_point = |zoom: f64| {
            point.grown((f64::from(whole.width.max(whole.height)) * zoom / 2.0) as u32 + 8, whole)
        };
        for zoom in ZOOMS.into_iter().filter(|_| self.model.is_some()) {
            let view = self.view(if zoom == 1.0 { whole } else { around_point(zoom) })?;
            let matte = cut::to_mask(&view.matte);
            let parts = connected_parts(&matte)?;
            let seed = rescaled(point, view.bounds, matte.bounds());
            let Some(part) = parts.iter().find(|part| covers(part, seed)) else { continue };
            let around = self.loosened(rescaled(part.bounds, matte.bounds(), view.bounds), SURROUND / 2.0);
            let closer = self.loosened(around, SURROUND);
            let view = if closer.area() * 3 < view.bounds.area() { self.view(closer)? } else { view };
            return self.separate(&view, around, Some(point));
        }
        let around = around_point(ZOOMS[1]);
        let bounds = self.loosened(around, SURROUND);
        let blind = Self { picture: self.picture, model: None };
        self.separate(&blind.view(bounds)?, around, Some(point))
    }

    fn loosened(&self, rect: Rect, share: f64) -> Rect {
        let whole = self.picture.shape().bounds();
        let [across, down] =
            [rect.width, rect.height].map(|side| rect.grown((f64::from(side) * share) as u32 + 1, whole));
        Rect::between(across.x, down.y, across.right(), down.bottom())
    }

    fn view(&self, bounds: Rect) -> Result<View> {
        let small = resample::shrink_to(crop(self.picture, bounds).as_ref(), VIEW_SIDE)?;
        let blank = || Ok(Grid::from_fn(1, 1, |_, _| [0.0]));
        let matte = self.model.as_ref().map_or_else(blank, |model| model.matte(&small))?;
        Ok(View { bounds, small, matte })
    }

    /// The thing within `around`, as a mask of the whole picture. With a `point`, it is the one piece that holds it.
    fn separate(&self, view: &View, around: Rect, point: Option<Rect>) -> Result<Mask> {
        let cutter = Cutter::new(&view.small, &SMOOTHNESS)?;
        let matte = view.matte.stretched(cutter.colours.width, cutter.colours.height);
        let grid = Rect::between(0, 0, matte.width as u32, matte.height as u32);
        let around = around.intersect(view.bounds).unwrap_or(view.bounds);
        let seed = point.map(|point| rescaled(point, view.bounds, grid));
        let mut cut = cut_within(&cutter, &matte, rescaled(around, view.bounds, grid), seed);
        let parts = connected_parts(&cut)?;
        let sizes: Vec<u64> = parts.iter().map(|part| part.area(&cut)).collect();
        let least = sizes.iter().max().map_or(0.0, |&largest| largest as f64 * MIN_PIECE);
        let is_stray =
            |&(part, size): &(&Part, u64)| seed.map_or((size as f64) < least, |seed| !covers(part, seed));
        cut::clear(&mut cut, parts.iter().zip(sizes).filter(is_stray).map(|(part, _)| part));

        let fitted = cut::at_full_size(&cut, crop(self.picture, view.bounds).as_ref(), Specks::Drop)?;
        let inner = Rect { x: around.x - view.bounds.x, y: around.y - view.bounds.y, ..around };
        let mut mask = Mask::empty(self.picture.shape().width, self.picture.shape().height);
        Patch { bounds: around, mask: fitted.crop(inner) }.add_to(&mut mask);
        Ok(mask)
    }
}

/// Cuts out the thing in `around`, which holds `seed`. All three are on the cutter's grid.
fn cut_within(cutter: &Cutter, matte: &Grid<1>, around: Rect, seed: Option<Rect>) -> Mask {
    let holds = |rect: Rect, x: usize, y: usize| {
        rect.columns().contains(&(x as u32)) && rect.rows().contains(&(y as u32))
    };
    let found = cut::to_mask(matte).crop(around).bounds_above(0);
    let spans = |found: u32, side: u32| f64::from(found) >= MIN_SPAN * f64::from(side);
    let is_trusted =
        found.is_some_and(|found| spans(found.width, around.width) && spans(found.height, around.height));
    // From 1 in the middle of the box to -1 at its sides.
    let centrality = |x: usize, y: usize| {
        let offset =
            |at: usize, start: u32, side: u32| (at as f32 + 0.5 - start as f32) / side as f32 * 2.0 - 1.0;
        1.0 - 2.0
            * offset(x, around.x, around.width).powi(2).hypot(offset(y, around.y, around.height).powi(2))
    };
    let prior = matte.map(|[opacity], x, y| {
        let opacity = opacity.clamp(0.02, 0.98);
        let model = 0.5 * (opacity / (1.0 - opacity)).ln();
        [match seed {
            Some(seed) if holds(seed, x, y) => CERTAIN,
            _ if !holds(around, x, y) => -CERTAIN,
            _ if is_trusted => model + 0.5 * centrality(x, y) + 1.0,
            _ => model.max(0.0) + centrality(x, y) + 0.3,
        }]
    });
    let inside = matte.map(|[opacity], x, y| {
        [match seed {
            _ if !holds(around, x, y) => 0.0,
            _ if is_trusted => opacity,
            Some(seed) => opacity.max(f32::from(holds(seed.grown(3, around), x, y))),
            None => opacity.max(ramp(centrality(x, y), -0.5, 0.5)),
        }]
    });
    // Without a matte to go by, the background is mostly what lies around the box.
    let outside = inside
        .map(|[inside], x, y| [(1.0 - inside) * if is_trusted || !holds(around, x, y) { 1.0 } else { 0.1 }]);
    let cut = |colour: Grid<1>| cutter.cut(&prior.map(|[prior], x, y| [prior + colour.at(x, y)[0]]));
    let rounds = if is_trusted { 2 } else { 4 };
    (1..rounds).fold(cut(cutter.colour_odds(&inside, &outside)), |last, _| cut(cutter.colour_odds_of(&last)))
}

fn covers(part: &Part, rect: Rect) -> bool {
    part.runs.iter().any(|run| rect.rows().contains(&run.y) && run.left < rect.right() && rect.x < run.right)
}

/// Where `rect`, which lies in `from`, comes to lie if `from` is stretched onto `to`. It keeps at least a pixel.
fn rescaled(rect: Rect, from: Rect, to: Rect) -> Rect {
    let low = |at: u32, side: u32, new: u32| (u64::from(at) * u64::from(new) / u64::from(side)) as u32;
    let high = |at: u32, side: u32, new: u32| (u64::from(at) * u64::from(new)).div_ceil(side.into()) as u32;
    Rect::between(
        to.x + low(rect.x - from.x, from.width, to.width),
        to.y + low(rect.y - from.y, from.height, to.height),
        to.x + high(rect.right() - from.x, from.width, to.width),
        to.y + high(rect.bottom() - from.y, from.height, to.height),
    )
}
