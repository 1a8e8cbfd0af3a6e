//! `--overlay`: lays another picture on this one.

use std::sync::Arc;

use super::blend_mode::{self, Mix};
use super::layer::Layer;
use super::style;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{limits, values};
use crate::codecs::read;
use crate::host::OpContext;
use crate::ops::geometry::anchor::{self, Anchor, Distance};
use crate::ops::geometry::filter::{self, Filter};
use crate::ops::geometry::resize::scaled;
use crate::ops::geometry::rotate::rotated;
use crate::ops::geometry::size;
use crate::ops::{Action, Call, Clipping, Group, Op, Scaling, Setting, Value, ValueKind};
use crate::pixels::{Colour, Picture, Shape, Size, Source, gather};

pub const OP: Op = Op {
    name: "overlay",
    aliases: &["composite"],
    group: Group::Compose,
    summary: "Lay a logo or another picture on top",
    details: "For a watermark: --overlay logo.png --at bottom-right --size 15% --margin 3% --opacity 60. \
              Sizes in percent suit a batch of mixed pictures. An SVG is drawn at its final size, so it \
              stays crisp. The session keeps a copy of the file.",
    keywords: "watermark, logo, stamp, sticker, paste, layer, combine, blend mode, texture, tile, pattern",
    value: Value::Required("FILE"),
    kind: ValueKind::File,
    range: "a picture file",
    example: "logo.png --at bottom-right --size 20%",
    extremes: &[
        "logo.png --size 1 --tile",
        "logo.png --size 300% --blend difference --opacity 1%",
        "reference.jpg --size cover --blend multiply",
        "logo.png --tile --angle -30 --margin 5%",
        "logo.png --tile --angle 360 --margin 1000000% --at -1000000%,1000000%",
    ],
    settings: &[
        Setting::new(
            "at",
            "PLACE",
            "a side or corner such as bottom-right, or X,Y for its top left; default center",
        ),
        Setting::new(
            "margin",
            "PX",
            "its distance from the side, or between tiles, in pixels or percent of the shorter side; \
                   default 0",
        ),
        Setting::new(
            "size",
            "SIZE",
            "its width in pixels or percent of the picture's, x200 for a height, WxH to fit inside, or \
                   cover; default its own size, shrunk if it does not fit",
        ),
        style::WIDTH,
        style::OPACITY,
        blend_mode::SETTING,
        Setting::switch("tile", "repeat it over the whole picture"),
        style::ANGLE,
        filter::SETTING,
    ],
    clipping: Clipping::Intended,
    placement: anchor::placement,
    parse,
    ..Op::BASE
};

#[derive(Clone, Copy)]
enum Extent {
    Own,
    Cover,
    Sized(Size),
}

struct Overlay {
    call: Call,
    anchor: Anchor,
    margin: Distance,
    extent: Extent,
    angle: f64,
    opacity: f32,
    mix: Option<Mix>,
    filter: Filter,
    tiled: bool,
}

fn parse(call: &Call) -> Result<Action> {
    let overlay = Overlay::of(call)?;
    let call = call.clone();
    Ok(match call.resolved("file").map(String::from) {
        _ if overlay.opacity == 0.0 => Action::Nothing,
        Some(file) => Action::filter(move |source, context| overlay.lay(&file, source, context)),
        None => Action::resolve(move |_, context| {
            let bytes = Arc::new(context.host.read_file(call.text(), limits::FILE_BYTES)?);
            read::inspect(&bytes, &context.host.read_options())
                .map_err(|error| error.within(values::quoted(call.text())))?;
            Ok(vec![call.clone().with_resolved("file", context.store_asset(&bytes)?)])
        }),
    })
}

impl Overlay {
    fn of(call: &Call) -> Result<Self> {
        let tiled = call.setting("tile").is_some();
        let extent = match call.setting(style::size_name(call)) {
            None => Extent::Own,
            Some(text) if text.eq_ignore_ascii_case("cover") => Extent::Cover,
            Some(text) => Extent::Sized(size::read(text).ok_or_else(|| {
                Error::invalid(format!(
                    "--size takes 20%, 200, x200, WxH or cover, not {}.",
                    values::quoted(text)
                ))
            })?),
        };
        Ok(Self {
            call: call.clone(),
            anchor: if tiled && call.setting("at").is_none() {
                Anchor::Side(0.0, 0.0)
            } else {
                Anchor::of(call, "")?
            },
            margin: Distance::setting(call, "margin")?.unwrap_or(Distance::ZERO),
            extent,
            angle: style::angle(call)?,
            opacity: style::opacity(call)?.unwrap_or(1.0),
            mix: blend_mode::of(call)?,
            filter: Filter::of(call)?,
            tiled,
        })
    }

    fn lay(&self, asset: &str, source: &Source, context: &OpContext) -> Result<Source> {
        let shape = source.shape();
        let picture = self.picture(asset, shape, context)?;
        let width = picture.width();
        let height = picture.height();
        let margin = self.margin.on(shape).round();
        let (x, y) = self.anchor.corner((width.into(), height.into()), shape, margin);
        let x = x.floor() as i64;
        let y = y.floor() as i64;
        let gap = self.tiled.then_some(margin as i64);
        let layer = Layer { picture, x, y, gap, opacity: self.opacity, mix: self.mix };
        if !self.tiled {
            let seen = layer.seen(shape).ok_or_else(|| style::off_picture(&self.call, shape))?;
            let whole = (seen.width, seen.height) == (width, height) || matches!(self.extent, Extent::Cover);
            context.notify(if whole {
                Notice::note(NoticeCode::OverlayPlaced, format!("The overlay lies at {seen}."))
            } else {
                let message =
                    format!("The {width}x{height} overlay runs off the picture; only {seen} shows.");
                Notice::warning(NoticeCode::OverlayCut, message)
            });
        }
        layer.over(source)
    }

    /// The file at its final size and angle, in the picture's colour space.
    fn picture(&self, asset: &str, under: Shape, context: &OpContext) -> Result<Arc<Picture>> {
        let bytes = Arc::new(context.load_asset(asset)?);
        let info = read::inspect(&bytes, &context.host.read_options())?;
        let own = Shape::rgba8(info.width, info.height);
        let Scaling { width, height, .. } = scaled(own, self.factor(own, under), context)?;
        let draw_at = info.format.is_vector().then_some((width, height));
        let picture = context
            .cached(format!("{asset} {draw_at:?}"), || context.decode_at(&bytes, draw_at).map(Arc::new))?;
        let enlarging = f64::from(width) / f64::from(picture.width());
        if enlarging >= 1.5 && self.filter == Filter::Smooth {
            let times = values::rounded(enlarging, 1);
            let message = format!(
                "The overlay is enlarged {times} times and will look soft; a larger file or an SVG would not."
            );
            context.notify(Notice::warning(NoticeCode::Enlarged, message));
        }
        context.cached(format!("{asset} {width}x{height} {} {:?}", self.angle, self.filter), || {
            let sized = self.filter.resize(picture, width, height)?;
            gather(&rotated(&sized, self.angle, Colour::CLEAR, self.filter, context)?)
        })
    }

    fn factor(&self, own: Shape, under: Shape) -> f64 {
        let (width, height) = (f64::from(under.width), f64::from(under.height));
        match self.extent {
            Extent::Own if self.tiled || matches!(self.anchor, Anchor::Point(_)) => 1.0,
            Extent::Own => {
                let margins = 2.0 * self.margin.on(under).round();
                Size::Inside(width - margins, height - margins).factor(own).min(1.0)
            }
            Extent::Cover => Size::Width(width).factor(own).max(Size::Height(height).factor(own)),
            Extent::Sized(Size::Percent(percent)) => Size::Width(width * percent / 100.0).factor(own),
            Extent::Sized(size) => size.factor(own),
        }
    }
}
