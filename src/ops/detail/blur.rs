//! `--blur`: a Gaussian blur.

use std::sync::Arc;

use crate::base::error::Result;
use crate::base::{limits, values};
use crate::ops::{Action, Call, Op, Proxying, Value};
use crate::pixels::blur::blur;
use crate::pixels::{Mask, Picture, Sample, Shape, Source, by_layout, map_rows};

/// Marks a call that draws its colours from the step's region alone.
const ISOLATED: &str = "isolated";

pub const OP: Op = Op {
    name: "blur",
    aliases: &["gaussian-blur"],
    summary: "Soften the picture",
    details: "A Gaussian blur whose sigma is in pixels: 1 takes the edge off, 20 hides a face in a web-sized \
              picture. With --in background the subject is left out of the mix, so it gets no halo. Blur \
              can be partly reversed, so hide secrets with --redact.",
    keywords: "soften, soft focus, defocus, bokeh, smooth, obscure",
    value: Value::Required("SIGMA"),
    range: "0 to 1000 pixels",
    example: "2",
    extremes: &["0.01", "12", "1000"],
    featured: true,
    // ImageMagick's `0x2` is a radius and a sigma.
    usual: |text| {
        values::number_in(text.strip_prefix("0x").unwrap_or(text), &["px"]).map(|sigma| sigma.to_string())
    },
    in_region: |call, region| if region.is_background() { call.with_resolved(ISOLATED, true) } else { call },
    proxying: Proxying::Scaled(scaled),
    parse,
    ..Op::BASE
};

fn sigma(call: &Call) -> Result<f64> {
    call.number(&["px"], 0.0..=limits::RADIUS)
}

/// A blur that is finer than the copy's pixels needs the picture itself.
fn scaled(call: &Call, factor: f64) -> Option<Call> {
    let sigma = sigma(call).ok()? * factor;
    (sigma >= 1.0 && call.resolved(ISOLATED).is_none()).then(|| Call::new(OP.name, sigma))
}

fn parse(call: &Call) -> Result<Action> {
    let sigma = sigma(call)? as f32;
    if sigma == 0.0 {
        return Ok(Action::Nothing);
    }
    let isolated = call.resolved(ISOLATED).is_some();
    Ok(Action::filter(move |source, context| match &context.region {
        Some(mask) if isolated => blur_within(source, mask.clone(), sigma),
        _ => blur(source, sigma),
    }))
}

/// A blur weighs each pixel by its alpha, so making what `mask` leaves out clear keeps it from spreading.
fn blur_within(source: &Source, mask: Arc<Mask>, sigma: f32) -> Result<Source> {
    let shape = source.shape();
    let sharp = source.clone();
    let source = source.clone();
    let with_alpha = Shape { alpha: true, ..shape };
    let selected = map_rows(with_alpha, source.reach(), move |rows| {
        let mut strip = source.read(rows.clone())?.convert(true, shape.is_16_bit);
        let weights = &mask.weights[rows.start as usize * shape.width as usize..];
        by_layout!(with_alpha, fade_out(&mut strip, weights));
        Ok(strip)
    });
    let blurred = blur(&selected, sigma)?;
    Ok(map_rows(shape, blurred.reach(), move |rows| {
        let mut strip = sharp.read(rows.clone())?;
        by_layout!(shape, take_colours(&mut strip, &blurred.read(rows)?));
        Ok(strip)
    }))
}

fn fade_out<T: Sample, const N: usize>(strip: &mut Picture, weights: &[u8]) {
    for (pixel, weight) in strip.pixels_mut::<T, N>().iter_mut().zip(weights) {
        // A half-selected pixel holds some of the subject, so it counts for far less than half.
        let faded = T::nearest(pixel[N - 1].level() * weight.unit().powi(4));
        // A trace is left, so that deep inside the subject there is still a colour to give.
        pixel[N - 1] = faded.max(T::from_level(1)).min(pixel[N - 1]);
    }
}

fn take_colours<T: Sample, const N: usize>(strip: &mut Picture, blurred: &Picture) {
    for (pixel, blurred) in strip.pixels_mut::<T, N>().iter_mut().zip(blurred.pixels::<T, 4>()) {
        pixel[..3].copy_from_slice(&blurred[..3]);
    }
}
