//! The regions that stand alone, at the leaves of an expression.

use super::by_colour::{self, Tones};
use super::geometry::{self, Outline, Side};
use super::parts::Patch;
use super::paths::{self, Vertex};
use super::segmented::{self, Pointer};
use super::selection::Partial;
use super::text::{self, TextQuery};
use super::{detection, file, flat, found, stored, wand};
use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::pixels::{Area, Colour, Length, Mask, Placement, Point, Source};

#[derive(Clone, Debug)]
pub enum Leaf {
    Area(Outline, Area),
    Gradient(Side, Length),
    Polygon(Vec<Point>),
    Brush {
        width: Length,
        points: Vec<Point>,
    },
    Tones(Tones),
    /// With its tolerance, from 0 to 1.
    Colour(Colour, f32),
    /// In degrees.
    Hue {
        hue: f32,
        within: f32,
    },
    /// With its tolerance, from 0 to 1.
    Wand(Point, f32),
    Opaque,
    Shapes,
    File(String),
    Subject,
    Object(Pointer),
    Sky,
    Skin,
    Faces,
    Find(String),
    Text(TextQuery),
}

/// What a leaf is evaluated on.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub picture: &'a Source,
    pub context: &'a OpContext<'a>,
    /// Whether the result will be hardened, so that outlines must be exact and not anti-aliased.
    pub hard: bool,
}

impl Leaf {
    /// Whether it holds what was seen on this machine in one picture, which does not fit another.
    pub fn uses_model(&self) -> bool {
        matches!(self, Self::Subject | Self::Object(_) | Self::Sky | Self::Skin | Self::Faces | Self::Text(_))
    }

    /// Whether a replay reads it from the session's assets.
    pub fn is_stored(&self) -> bool {
        self.uses_model() || matches!(self, Self::File(_) | Self::Find(_))
    }

    /// Whether its outline is a boundary that someone gave, which a feather must not cross.
    pub fn is_drawn(&self) -> bool {
        matches!(self, Self::Area(..) | Self::Polygon(_) | Self::Brush { .. } | Self::File(_) | Self::Find(_))
    }

    /// Whether what it selects cannot be told from what was typed, so that it is worth a look.
    pub fn is_searched(&self) -> bool {
        !matches!(
            self,
            Self::Area(..) | Self::Gradient(..) | Self::Polygon(_) | Self::Brush { .. } | Self::Tones(_)
        )
    }

    /// Whether format 1 of sessions and recipes has it.
    pub fn is_in_format_1(&self) -> bool {
        use Leaf::{Area, Colour, Faces, File, Find, Gradient, Subject, Tones};
        matches!(self, Area(..) | Gradient(..) | Tones(_) | Colour(..) | File(_) | Subject | Faces | Find(_))
    }

    pub fn placement(&self) -> Placement {
        match self {
            Self::Area(_, area) => area.placement(),
            Self::Polygon(points) | Self::Brush { points, .. } => {
                points.iter().map(|point| point.placement()).fold(Placement::Relative, Placement::max)
            }
            Self::Wand(point, _) => point.placement(),
            Self::Gradient(..)
            | Self::Tones(_)
            | Self::Colour(..)
            | Self::Hue { .. }
            | Self::Opaque
            | Self::Shapes => Placement::Free,
            Self::Faces | Self::Find(_) | Self::Text(_) => Placement::Relative,
            Self::File(_) | Self::Subject | Self::Object(_) | Self::Sky | Self::Skin => Placement::Absolute,
        }
    }

    /// `asset` names what an earlier evaluation stored. Without one, a model, a service or a file is
    /// consulted, and `asset` is set.
    pub(super) fn evaluate(&self, asset: &mut Option<String>, input: Input) -> Result<Partial> {
        let Input { picture, context, hard } = input;
        let shape = picture.shape();
        let vertices =
            |points: &[Point]| -> Vec<Vertex> { points.iter().map(|point| point.on(shape).into()).collect() };
        let on_picture = |patch: Option<Patch>| {
            let patch = patch.ok_or_else(|| {
                Error::invalid(format!(
                    "The points lie outside the {}x{} picture, or enclose nothing.",
                    shape.width, shape.height
                ))
                .hint("Give X,Y from the top left, in pixels or percent, such as 50%,50%.")
            })?;
            let mut mask = Mask::empty(shape.width, shape.height);
            patch.add_to(&mut mask);
            Ok(mask)
        };
        let mut once = |store: &dyn Fn() -> Result<String>| match asset {
            Some(name) => Ok(name.clone()),
            None => store().inspect(|name| *asset = Some(name.clone())),
        };
        let stored_mask = |name: String| stored::load_mask(&name, shape, context);
        let boxes = |outline, name: String| {
            let boxes = stored::load_boxes(&name, context)?;
            let patches = boxes.iter().filter_map(|&edges| geometry::share_of(outline, edges, shape));
            Ok(Partial::of_things(shape, patches.map(|patch| (patch, None))))
        };
        let mask = match self {
            Self::Area(outline, area) => geometry::area(*outline, *area, shape),
            Self::Gradient(side, length) => Ok(geometry::gradient(*side, *length, shape)),
            Self::Polygon(corners) => on_picture(paths::polygon(&vertices(corners), hard, shape)),
            Self::Brush { width, points } => on_picture(paths::stroke(
                &vertices(points),
                width.of(shape.width.min(shape.height)),
                hard,
                shape,
            )),
            Self::Tones(tones) => by_colour::tones(*tones, picture, context),
            Self::Colour(colour, tolerance) => by_colour::near(*colour, *tolerance, picture, context),
            Self::Hue { hue, within } => by_colour::of_hue(*hue, *within, picture, context),
            Self::Wand(point, tolerance) => wand::select(*point, *tolerance, picture),
            Self::Opaque => Mask::from_pixels(picture.as_ref(), |_, _, [.., alpha]| alpha),
            Self::File(path) => stored_mask(once(&|| {
                context.store_asset(&stored::pack_mask(&file::read(path, shape, context)?)?)
            })?),
            Self::Subject => stored_mask(once(&|| found::store_subject(picture, context))?),
            Self::Object(pointer) => {
                stored_mask(once(&|| segmented::store_object(*pointer, picture, context))?)
            }
            Self::Sky => stored_mask(once(&|| segmented::store_sky(picture, context))?),
            Self::Skin => stored_mask(once(&|| segmented::store_skin(picture, context))?),
            Self::Shapes => {
                return flat::shapes(picture).map(|(mask, shapes)| Partial::with_things(mask, shapes));
            }
            Self::Faces => return boxes(Outline::Ellipse, once(&|| found::store_heads(picture, context))?),
            Self::Text(query) => {
                let words = detection::detected(asset, shape, context, || query.find(picture, context))?;
                return if context.wants_strokes {
                    text::strokes_only(words, picture.as_ref())
                } else {
                    Ok(words)
                };
            }
            Self::Find(thing) => {
                return boxes(Outline::Box, once(&|| found::store_matches(thing, picture, context))?);
            }
        };
        mask.map(Partial::from)
    }
}
