//! `--round`: rounded corners, or a circle.

use super::anchor::{Anchor, Distance};
use super::{focus, size};
use crate::base::error::Result;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op, Value};
use crate::pixels::blur::{premultiplied, straight};
use crate::pixels::{Colour, Picture, Sample, Shape, Source, by_layout, crop, map_rows};

pub const OP: Op = Op {
    name: "round",
    aliases: &["round-corners", "rounded"],
    group: Group::Geometry,
    summary: "Round the corners, or cut out a circle",
    details: "The radius is in pixels or percent of the shorter side, and stops at half of that side. circle \
              first crops to the centred square; to centre it on a face, put --crop 1:1 --at faces before \
              it. The corners become transparent, so save as PNG or WebP, or give --color.",
    keywords: "rounded corners, radius, circle, circular, avatar, profile picture, icon",
    value: Value::Required("RADIUS|circle"),
    range: "pixels, percent or circle",
    example: "40",
    extremes: &["circle", "0.5", "1000000% --color white"],
    settings: &[super::rotate::CORNERS],
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let circle = call.text().eq_ignore_ascii_case("circle");
    let radius = if circle { Some(Distance::percent(50.0)) } else { Distance::read(call.text()) };
    let radius = radius.ok_or_else(|| call.malformed())?;
    let fill = call.setting_colour("color")?.unwrap_or(Colour::CLEAR);
    if radius.is_zero() {
        return Ok(Action::Nothing);
    }
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let size = if circle { size::largest(shape, 1.0) } else { (shape.width, shape.height) };
        let source = crop(source, focus::window(Anchor::CENTRE, size, shape)?);
        let radius = radius.on(shape).min(Distance::percent(50.0).on(shape));
        Ok(rounded(source, radius, context.space.encode(fill)))
    }))
}

fn rounded(source: Source, radius: f64, fill: [f32; 4]) -> Source {
    let shape = Shape { alpha: source.shape().alpha || fill[3] < 1.0, ..source.shape() };
    map_rows(shape, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?.convert(shape.alpha, shape.is_16_bit);
        let from_edge = rows.map(|y| y.min(shape.height - 1 - y));
        by_layout!(shape, cut_corners(&mut strip, from_edge, radius, fill));
        Ok(strip)
    })
}

/// `from_edge` gives each row's distance from the top or the bottom, whichever is nearer.
fn cut_corners<T: Sample, const N: usize>(
    strip: &mut Picture,
    from_edge: impl Iterator<Item = u32>,
    radius: f64,
    fill: [f32; 4],
) {
    let width = strip.width() as usize;
    let fill = premultiplied(&fill.map(T::from_unit));
    let beyond = |from_edge: f64| (radius - from_edge - 0.5).max(0.0);
    for (y, row) in from_edge.zip(strip.pixels_mut::<T, N>().chunks_mut(width)) {
        let cover = |x: usize| (radius + 0.5 - beyond(x as f64).hypot(beyond(y.into()))).max(0.0) as f32;
        let outer = (0..width.div_ceil(2)).map(|x| (x, cover(x)));
        for (x, cover) in outer.take_while(|&(x, cover)| cover < 1.0 && (x as f64).max(y.into()) < radius) {
            let cut = |pixel: [T; N]| {
                let levels = premultiplied(&pixel);
                straight(std::array::from_fn(|c| fill[c] + (levels[c] - fill[c]) * cover))
            };
            (row[x], row[width - 1 - x]) = (cut(row[x]), cut(row[width - 1 - x]));
        }
    }
}
