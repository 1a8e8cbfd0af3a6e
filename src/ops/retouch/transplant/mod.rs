//! `--move` and `--copy`: put a region's pixels somewhere else.

mod pose;

use std::sync::Arc;

use super::remove;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::external::models::cut_out;
use crate::host::OpContext;
use crate::ops::compose::blend_mode::{self, Mix};
use crate::ops::compose::layer::Layer;
use crate::ops::compose::style;
use crate::ops::geometry::affine::Transform;
use crate::ops::geometry::anchor::{self, Anchor};
use crate::ops::geometry::filter::{self, Filter};
use crate::ops::geometry::warp::Warp;
use crate::ops::{Action, Call, Clipping, Group, Op, RegionUse, Setting, Value, ValueKind};
use crate::pixels::{Fill, Mask, Picture, Placement, Rect, Shape, Source, crop, gather, inpaint};
use crate::region::{Region, Stored};
use pose::Pose;

pub const MOVE: Op = Op {
    name: "move",
    group: Group::Retouch,
    summary: "Move, turn, scale or mirror a region's pixels",
    details: "The region is mirrored, scaled, sheared and turned about its centre, and then moved right by DX and \
              down by DY; 0,0 leaves it where it is. The hole is filled as --remove would. With --hard, flat art \
              stays exact to the pixel. Operations typed before it act on the region first.",
    keywords: "shift, nudge, reposition, drag, translate, transform a shape, rotate a shape, scale a shape",
    value: Value::Required("DX,DY"),
    range: "DX,DY in pixels or percent",
    example: "-45%,0 --scale 130% --in ellipse:17%x22%+66.5%+9%",
    extremes: &[
        "0,0 --fill red..transparent --scale 100 --rotate 45 --in 50%x50%",
        "1000000,-1000000 --in 1x1+0+0",
        "1,1 --scale 0.01 --shear 80,-80 --flip both --under shapes --in 50%x50% --hard",
    ],
    settings: SETTINGS,
    clipping: Clipping::Intended,
    region_use: |_| RegionUse::Operand,
    needs_region: true,
    wants_strokes: true,
    placement,
    calls_service: |call| under(call).is_some_and(|region| region.calls_service()),
    uses_model: |call| under(call).is_some_and(|region| region.uses_model()),
    parse,
    ..Op::BASE
};

pub const COPY: Op = Op {
    name: "copy",
    aliases: &["duplicate"],
    summary: "Copy a region's pixels to another place",
    details: "Like --move, but the original stays. Repeat the flag for several copies. With --feather it is a clone \
              stamp, and with --flip and --about it makes a reflection.",
    keywords: "clone stamp, repeat a shape, copy and paste, reflection, symmetry",
    example: "45%,0 --flip h --in 20%x25%+15%+55%",
    extremes: &[
        "0,0 --scale 100,0.01 --about 1000000,0 --in 50%x50%",
        "1,0 --blend difference --opacity 1% --in 100%x100%",
    ],
    settings: SETTINGS.split_at(SETTINGS.len() - 2).0,
    ..MOVE
};

/// The last two concern the hole.
const SETTINGS: &[Setting] = &[
    Setting::new("rotate", "DEG", "turn it clockwise, -360 to 360"),
    Setting::new("angle", "DEG", "the same as --rotate"),
    Setting::new("scale", "FACTOR", "such as 2 or 50%, or X,Y for each direction"),
    Setting::new("shear", "X,Y", "slant it, in degrees"),
    Setting::new("flip", "AXIS", "mirror it: h swaps left and right, v top and bottom, or both"),
    Setting::switch("mirror", "the same as --flip h"),
    Setting::new(
        "about",
        "PLACE",
        "what stays fixed: a side or corner of the region's box, or X,Y; default its center",
    ),
    Setting::new("under", "REGION", "put it behind this, such as shapes or subject")
        .of_kind(ValueKind::Region),
    style::OPACITY,
    blend_mode::SETTING,
    Setting::new(filter::SETTING.name, "NAME", "smooth, or nearest, which is the default with --hard"),
    Setting::new(
        "fill",
        "FILL",
        "what fills the hole: a colour, transparent or a gradient; default what was behind",
    ),
    remove::RIM,
];

/// The [`Stored`] assets of `--under`. Their presence marks a resolved call.
const UNDER: &str = "under";

fn under(call: &Call) -> Option<Region> {
    call.setting(UNDER)?.parse().ok()
}

fn placement(call: &Call) -> Placement {
    let pivot = match call.setting("about").and_then(Anchor::read) {
        Some(Anchor::Point(point)) => point.placement(),
        _ => Placement::Free,
    };
    let under = under(call).map_or(Placement::Free, |region| region.placement());
    anchor::placement_of_points::<1>(call).max(pivot).max(under)
}

struct Transplant {
    call: Call,
    pose: Pose,
    filter: Option<Filter>,
    opacity: f32,
    mix: Option<Mix>,
    fill: Option<Fill>,
    rim: Option<f64>,
    under: Option<Region>,
}

fn parse(call: &Call) -> Result<Action> {
    let transplant = Transplant {
        call: call.clone(),
        pose: Pose::of(call)?,
        filter: call.setting(filter::SETTING.name).map(|_| Filter::of(call)).transpose()?,
        opacity: style::opacity(call)?.unwrap_or(1.0),
        mix: blend_mode::of(call)?,
        fill: call.setting("fill").map(str::parse).transpose()?,
        rim: remove::rim(call)?,
        under: call.setting(UNDER).map(str::parse).transpose()?,
    };
    Ok(match transplant.under.clone() {
        Some(under) if call.resolved(UNDER).is_none() => Action::resolve(move |source, context| {
            let mut stored = Stored::default();
            under.select(&mut stored, source, context)?;
            Ok(vec![transplant.call.clone().with_resolved(UNDER, stored)])
        }),
        _ => Action::filter(move |source, context| transplant.perform(source, context)),
    })
}

impl Transplant {
    fn perform(&self, source: &Source, context: &OpContext) -> Result<Source> {
        let mask = super::region(self.call.operation()?, context)?;
        let picture = gather(source)?;
        let Some(bounds) = mask.bounds_above(0) else { return Ok(source.clone()) };
        let source: Source = picture.clone();
        let (mut moved, place) = self.posed(&picture, &mask, bounds, context)?;
        if let Some(under) = &self.under
            && let Some(front) =
                under.select(&mut self.call.resolved(UNDER).unwrap_or_default().into(), &source, context)?
        {
            // What has moved away hides nothing.
            let hidden = |x, y| {
                (front.mask.get(x, y) - if self.leaves_hole() { mask.get(x, y) } else { 0.0 }).max(0.0)
            };
            moved = with_alpha_scaled(&moved, |x, y| 1.0 - hidden(place.x + x, place.y + y));
        }
        let ground = match &self.fill {
            _ if !self.leaves_hole() => source,
            Some(fill) => filled(&picture, &mask, bounds, fill, context),
            None => remove::rebuilt(&source, &mask, self.rim, context)?,
        };
        let layer = Layer {
            picture: moved.into(),
            x: place.x.into(),
            y: place.y.into(),
            gap: None,
            opacity: self.opacity,
            mix: self.mix,
        };
        layer.over(&ground)
    }

    fn leaves_hole(&self) -> bool {
        self.call.op == MOVE.name
    }

    /// The region's pixels as they will lie, and the part of the picture that they cover.
    fn posed(
        &self,
        picture: &Picture,
        mask: &Mask,
        bounds: Rect,
        context: &OpContext,
    ) -> Result<(Picture, Rect)> {
        let shape = picture.shape();
        let filter = match self.filter {
            _ if self.pose.is_exact() => Filter::Nearest,
            None if context.hard => Filter::Nearest,
            filter => filter.unwrap_or(Filter::Smooth),
        };
        let pose = self.pose.transform(bounds, shape);
        let (mut piece, bounds) = lifted(picture, mask, bounds, !context.hard && self.rim != Some(0.0))?;
        let mut transform = Transform::shift(bounds.x.into(), bounds.y.into()).then(pose);
        let [left, top, right, bottom] = transform.edges(bounds.width, bounds.height);
        let place = Rect::between(left as u32, top as u32, right.ceil() as u32, bottom.ceil() as u32);
        let place = place.intersect(shape.bounds()).ok_or_else(|| {
            Error::invalid(format!(
                "--{} puts the region outside the {}x{} picture.",
                self.call.op, shape.width, shape.height
            ))
            .hint(format!("DX,DY is how far it goes from {bounds}, not where it goes to."))
        })?;
        let is_cut = left < -0.5
            || top < -0.5
            || right > f64::from(shape.width) + 0.5
            || bottom > f64::from(shape.height) + 0.5;
        context.notify(if is_cut {
            Notice::warning(
                NoticeCode::OutsidePicture,
                format!("The region runs off the picture; only {place} shows."),
            )
        } else {
            Notice::note(NoticeCode::RegionPlaced, format!("Put it at {place}."))
        });

        // The warp's filter cannot shrink without aliasing.
        if filter == Filter::Smooth && self.pose.stretch().iter().any(|&stretch| stretch < 0.8) {
            let [across, down] = self.pose.stretch().map(|stretch| stretch.min(1.0));
            let width = (f64::from(bounds.width) * across).ceil();
            let height = (f64::from(bounds.height) * down).ceil();
            piece = filter.resize(piece, width as u32, height as u32)?;
            transform = Transform::scale(f64::from(bounds.width) / width, f64::from(bounds.height) / height)
                .then(transform);
        }
        let matrix = Transform::shift(place.x.into(), place.y.into()).then(transform.inverse()).matrix();
        let warp = Warp { matrix, width: place.width, height: place.height, outside: Some([0.0; 4]) };
        Ok((Arc::unwrap_or_clone(gather(&warp.apply(&piece, filter)?)?), place))
    }
}

/// The selected pixels on a clear ground, with the old ground's colour taken out of a soft edge, and their box.
/// If `softens`, a hard mask takes along the anti-aliasing that lies just outside it.
fn lifted(picture: &Picture, mask: &Mask, bounds: Rect, softens: bool) -> Result<(Source, Rect)> {
    const MAX_RIM: u32 = 3;
    let around = bounds.grown(40, mask.bounds());
    let part = picture.crop(around);
    let mut weights = mask.crop(around);
    let is_hard = |mask: &Mask| mask.weights.iter().all(|&weight| weight == 0 || weight == u8::MAX);
    if softens && is_hard(&weights) {
        weights = inpaint::with_rim(&part, &weights, inpaint::rim_width(&part, &weights).min(MAX_RIM));
    }
    let own = weights.bounds_above(0).unwrap_or(weights.bounds());
    let cut = if is_hard(&weights) {
        with_alpha_scaled(&part, |x, y| weights.get(x, y)).into_source()
    } else {
        cut_out(&part.into_source(), weights.into())?
    };
    Ok((crop(&cut, own), Rect { x: around.x + own.x, y: around.y + own.y, ..own }))
}

fn with_alpha_scaled(picture: &Picture, factor: impl Fn(u32, u32) -> f32 + Sync) -> Picture {
    Picture::from_fn(Shape { alpha: true, ..picture.shape() }, |x, y| {
        let [red, green, blue, alpha] = picture.get(x, y);
        [red, green, blue, alpha * factor(x, y)]
    })
}

/// `picture` with `fill` in place of every pixel that `mask` touches.
fn filled(picture: &Picture, mask: &Mask, bounds: Rect, fill: &Fill, context: &OpContext) -> Source {
    let shape = picture.shape();
    let painter = fill.across(bounds, &context.space);
    let mut picture = picture.clone().convert(shape.alpha || !fill.is_opaque(), shape.is_16_bit);
    for y in bounds.rows() {
        for x in bounds.columns().filter(|&x| mask.get(x, y) > 0.0) {
            picture.set(x, y, painter.at(x, y, shape.is_16_bit));
        }
    }
    picture.into_source()
}
