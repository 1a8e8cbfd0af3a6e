//! `--recolor`: gives a region another colour and keeps its shading.
//!
//! Only each pixel's lightness is used, so a blotch of another hue cannot survive. The region's median
//! lightness becomes the colour itself, darker pixels its shades, and lighter ones its tints.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::ops::{Action, Call, Clipping, Group, Op, Value};
use crate::pixels::{
    Colour, LUMA, Mask, Picture, Rect, Source, Space, ease, map_rows, map_strips, strip_rows,
};

pub const OP: Op = Op {
    name: "recolor",
    aliases: &["recolour", "colorize"],
    group: Group::Retouch,
    summary: "Give a region another colour, keeping its shading",
    details: "The region's typical tone becomes that colour, and its folds, texture and highlights stay. It works \
              on white, grey and black things too. Select the whole thing and nothing else, with object: or, for \
              clothes, hue:OLD-COLOR --and WxH+X+Y. For a flat colour with no shading, use --paint.",
    keywords: "change colour, replace colour, swap colour, dye, shirt, car, product variant, colourway",
    value: Value::Required("COLOR"),
    range: "a colour",
    example: "1f5fbf --in 20%x25%+15%+55%",
    extremes: &["black", "white", "0000ff"],
    clipping: Clipping::Intended,
    parse,
    wants_strokes: true,
    ..Op::BASE
};

/// Table entries for each unit of lightness.
const STEPS: usize = 4096;
/// The median is taken from about this many pixels.
const SAMPLES: u64 = 100_000;

fn parse(call: &Call) -> Result<Action> {
    let colour: Colour = call.text().parse()?;
    if !colour.is_opaque() {
        return Err(Error::invalid("--recolor needs an opaque colour.")
            .hint("For a part of the effect, add --strength 50."));
    }
    Ok(Action::filter(move |source, context| {
        recolour(source, colour, context.region.clone(), &context.space)
    }))
}

fn recolour(source: &Source, colour: Colour, mask: Option<Arc<Mask>>, space: &Space) -> Result<Source> {
    let shape = source.shape();
    let bounds = mask.as_ref().and_then(|mask| mask.bounds_above(0)).unwrap_or(shape.bounds());
    let meter = Lightness::new(space);
    let Some(median) = median(source, bounds, mask.as_deref(), &meter)? else { return Ok(source.clone()) };
    let encoded = space.encode(colour);
    let target = std::array::from_fn(|channel| space.decode_light(channel, encoded[channel]));
    // The table is centred on the median, so that flat art gets exactly the typed colour.
    let entry = |step: usize| -> [f32; 3] {
        let light = shade(target, median, step as f32 / STEPS as f32 - 1.0);
        std::array::from_fn(|channel| space.encode_light(channel, light[channel]))
    };
    let table: Vec<_> = (0..2 * STEPS + 2).map(entry).collect();
    let source = source.clone();
    Ok(map_rows(shape, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?;
        for y in 0..strip.height() {
            for x in bounds.columns() {
                let alpha = strip.get(x, y)[3];
                if alpha > 0.0 && mask.as_ref().is_none_or(|mask| mask.get(x, rows.start + y) > 0.0) {
                    let place = (meter.at(&strip, x, y) - median + 1.0).clamp(0.0, 2.0) * STEPS as f32;
                    let [low, high] = [table[place as usize], table[place as usize + 1]];
                    let [red, green, blue] =
                        std::array::from_fn(|c| low[c] + (high[c] - low[c]) * place.fract());
                    strip.set(x, y, [red, green, blue, alpha]);
                }
            }
        }
        Ok(strip)
    }))
}

/// The linear light for a pixel whose lightness is `offset` from the region's `median`.
fn shade(target: [f32; 3], median: f32, offset: f32) -> [f32; 3] {
    let own = luminance(target).cbrt();
    // Real shading would scale with the new lightness, and leave a dark colour with hardly a fold.
    let slope = (own / median.max(1e-3)).sqrt().clamp(0.7, 1.1);
    let lightness = if offset <= 0.0 {
        own * (slope * offset / own.max(1e-3)).exp()
    } else {
        let tint = 1.0 - (1.0 - own) * (-slope * offset / (1.0 - own).max(1e-3)).exp();
        // A gleam has the colour of the light, whatever it lies on.
        tint + ((median + offset).min(1.0) - tint).max(0.0) * ease(offset, 0.1, 0.45)
    };
    let wanted = lightness.powi(3);
    let brightest = target.into_iter().fold(1e-6, f32::max);
    // Tints are partly more of the colour, as far as the gamut allows, and for the rest white.
    let ratio = wanted / luminance(target).max(1e-9);
    let gain = if ratio > 1.0 { ratio.powf(0.75).min(brightest.recip()) } else { ratio };
    let scaled = target.map(|light| light * gain);
    let white = ((wanted - luminance(scaled)) / (1.0 - luminance(scaled)).max(1e-6)).clamp(0.0, 1.0);
    scaled.map(|light| light + (1.0 - light) * white)
}

fn luminance(light: [f32; 3]) -> f32 {
    (0..3).map(|channel| LUMA[channel] * light[channel]).sum()
}

/// Measures a pixel's lightness: the cube root of its luminance.
struct Lightness([Vec<f32>; 3]);

impl Lightness {
    fn new(space: &Space) -> Self {
        let light = |channel, step: usize| space.decode_light(channel, step as f32 / STEPS as f32);
        Self(std::array::from_fn(|channel| (0..STEPS + 2).map(|step| light(channel, step)).collect()))
    }

    fn at(&self, picture: &Picture, x: u32, y: u32) -> f32 {
        let pixel = picture.get(x, y);
        let light = |channel: usize| {
            let place = pixel[channel] * STEPS as f32;
            let [low, high] = [0, 1].map(|next| self.0[channel][place as usize + next]);
            low + (high - low) * place.fract()
        };
        luminance(std::array::from_fn(light)).cbrt()
    }
}

/// The median lightness of what is selected and visible; none if nothing is.
fn median(source: &Source, bounds: Rect, mask: Option<&Mask>, meter: &Lightness) -> Result<Option<f32>> {
    let step = (bounds.area() / SAMPLES + 1) as usize;
    let strips = map_strips(bounds.height, strip_rows(source.as_ref(), 1), |rows| {
        let strip = source.read(bounds.y + rows.start..bounds.y + rows.end)?;
        let mut samples = Vec::new();
        for y in 0..strip.height() {
            let weight =
                |x| strip.get(x, y)[3] * mask.map_or(1.0, |mask| mask.get(x, bounds.y + rows.start + y));
            let selected = bounds.columns().map(|x| (x, weight(x))).filter(|&(_, weight)| weight > 0.0);
            samples.extend(
                selected.step_by(step).map(|(x, weight)| (meter.at(&strip, x, y), f64::from(weight))),
            );
        }
        Ok(samples)
    })?;
    let mut samples = strips.concat();
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut remaining = samples.iter().map(|&(_, weight)| weight).sum::<f64>() / 2.0;
    let middle = samples.into_iter().find(|&(_, weight)| {
        remaining -= weight;
        remaining <= 0.0
    });
    Ok(middle.map(|(lightness, _)| lightness))
}
