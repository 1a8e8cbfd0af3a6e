//! `--drop-shadow`: a soft shadow behind whatever is opaque.

use super::style::opacity;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{limits, values};
use crate::host::OpContext;
use crate::ops::geometry::anchor::{self, Distance};
use crate::ops::geometry::margins::extended;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Setting, Value};
use crate::pixels::{
    Colour, Mask, Picture, Point, Sample, Shape, Source, WideBlur, by_layout, gather, map_rows,
};
use crate::text::lay_over;

pub const OP: Op = Op {
    name: "drop-shadow",
    group: Group::Geometry,
    summary: "Cast a soft shadow behind the picture or a cut-out",
    details: "The shadow has the shape of whatever is opaque, so remove a product's background first. The \
              value is its blur, 1.5% of the shorter side unless given. The canvas grows only if the shadow \
              needs the room, and stays transparent behind it: add --flatten for a solid ground.",
    keywords: "cast shadow, box shadow, glow, float, lift, depth, product, screenshot",
    value: Value::Optional("BLUR"),
    range: "0 to 1000 pixels, or percent",
    example: "12",
    extremes: &["", "0 --offset -30,-30 --opacity 100", "150 --color red", "1000% --offset 1000000,-1000000"],
    settings: &[
        Setting::new(
            "offset",
            "X,Y",
            "how far right and down it falls, in pixels or percent; default straight down by the blur",
        ),
        Setting::new("color", "COLOR", "the shadow's colour; default black"),
        Setting::new("opacity", "PERCENT", "0 to 100; default 45"),
    ],
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    parse,
    ..Op::BASE
};

/// Beyond this many sigmas a blurred edge is less than half a level.
const SIGMAS: f64 = 3.0;

#[derive(Clone, Copy)]
struct Shadow {
    blur: Distance,
    offset: Option<Point>,
    colour: Colour,
}

fn parse(call: &Call) -> Result<Action> {
    let blur = call.value.as_deref().map_or(Some(Distance::percent(1.5)), Distance::read);
    let blur = blur.filter(|blur| blur.0.amount() <= limits::RADIUS).ok_or_else(|| call.malformed())?;
    let offset = call.setting("offset").map(|text| {
        anchor::points(text).map(|[point]| point).ok_or_else(|| {
            Error::invalid(format!("--offset takes X,Y, such as 4,8, not {}.", values::quoted(text)))
        })
    });
    let mut colour = call.setting_colour("color")?.unwrap_or(Colour::BLACK);
    colour.0[3] *= opacity(call)?.unwrap_or(if colour.is_opaque() { 0.45 } else { 1.0 });
    let shadow = Shadow { blur, offset: offset.transpose()?, colour };
    Ok(if colour.0[3] == 0.0 {
        Action::Nothing
    } else {
        Action::filter(move |source, context| shadow.cast(source, context))
    })
}

impl Shadow {
    fn cast(self, source: &Source, context: &OpContext) -> Result<Source> {
        let whole = gather(source)?;
        let shape = whole.shape();
        let solid = Mask::from_fn(shape.width, shape.height, |x, y| whole.get(x, y)[3]);
        let Some(body) = solid.bounds_above(0) else { return Ok(source.clone()) };
        let sigma = self.blur.on(shape).min(limits::RADIUS);
        let (right, down) = self.offset.map_or((0.0, sigma.max(2.0)), |offset| offset.on(shape));
        let right = right.round();
        let down = down.round();
        let spread = (sigma * SIGMAS).ceil();
        let room = [body.y, shape.width - body.right(), shape.height - body.bottom(), body.x];
        let falls = [-down, right, down, -right];
        let margins: [f64; 4] =
            std::array::from_fn(|side| (spread + falls[side] - f64::from(room[side])).max(0.0));
        let canvas = extended(&(whole as Source), margins, Colour::CLEAR, context)?;
        if margins != [0.0; 4] {
            let [top, _, _, left] = margins;
            let message =
                format!("The canvas grew to hold the shadow; the picture now starts at {left},{top}.");
            context.notify(Notice::note(NoticeCode::CanvasGrew, message));
        }
        let (left, top) = ((margins[3] + right) as i64, (margins[0] + down) as i64);
        let shape = Shape { alpha: true, ..canvas.shape() };
        let shade = WideBlur::new(shape.width, shape.height, sigma.max(0.1) as f32, |x, y| {
            let (x, y) = (i64::from(x) - left, i64::from(y) - top);
            let inside = (0..solid.width.into()).contains(&x) && (0..solid.height.into()).contains(&y);
            if inside { solid.get(x as u32, y as u32) } else { 0.0 }
        });
        let colour = context.space.encode(self.colour);
        Ok(map_rows(shape, 0, move |rows| {
            let mut strip = canvas.read(rows.clone())?.convert(true, shape.is_16_bit);
            by_layout!(shape, put_behind(&mut strip, rows.start, &shade, colour));
            Ok(strip)
        }))
    }
}

fn put_behind<T: Sample, const N: usize>(strip: &mut Picture, top: u32, shade: &WideBlur, colour: [f32; 4]) {
    let mut line = vec![0.0; strip.width() as usize];
    for (y, row) in (top..).zip(strip.pixels_mut::<T, N>().chunks_mut(line.len())) {
        shade.fill_row(y, &mut line);
        for (pixel, &shade) in
            row.iter_mut().zip(&line).filter(|(pixel, shade)| pixel[N - 1] < T::MAX && **shade > 0.0)
        {
            let alpha = pixel[N - 1].unit();
            let front = std::array::from_fn(|c| if c < 3 { pixel[c].unit() * alpha } else { alpha });
            *pixel = std::array::from_fn(|c| T::from_unit(if c < 3 { colour[c] } else { colour[3] * shade }));
            lay_over(pixel, front);
        }
    }
}
