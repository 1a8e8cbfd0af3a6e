//! `--pixelate`: square blocks, each of its mean colour.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::host::OpContext;
use crate::ops::{Action, Call, Op, Value};
use crate::pixels::blur::{premultiplied, straight};
use crate::pixels::{Picture, Sample, Source, by_layout, gather};

pub const OP: Op = Op {
    name: "pixelate",
    aliases: &["pixelize", "pixellate", "pixelise"],
    summary: "Turn the picture into coarse blocks",
    details: "Replaces each square of SIZE pixels by its mean colour. With --in, the blocks start at the \
              region's corner. By default a region is 10 blocks long and a whole picture 50. Pixelated text \
              can often be recovered, so hide secrets with --redact.",
    keywords: "mosaic, blocks, censor, anonymise, anonymize, obscure a face, pixel art",
    value: Value::Optional("SIZE"),
    range: "1 to 1000 pixels",
    example: "12",
    extremes: &["", "2", "1000"],
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let size = call.value.as_ref().map(|_| call.number(&["px"], 0.0..=limits::RADIUS)).transpose()?;
    match size {
        Some(size) if size.fract() != 0.0 => {
            Err(Error::invalid("--pixelate takes a whole number of pixels.")
                .suggest("Did you mean", call.suggest(size.round().max(2.0))))
        }
        Some(..=1.0) => Ok(Action::Nothing),
        _ => {
            Ok(Action::filter(move |source, context| pixelate(source, size.map(|size| size as u32), context)))
        }
    }
}

fn pixelate(source: &Source, size: Option<u32>, context: &OpContext) -> Result<Source> {
    let shape = source.shape();
    let region = context.region.as_ref().and_then(|mask| mask.bounds_above(0));
    let usual = region.map_or(shape.long_side() / 50, |region| region.width.max(region.height).div_ceil(10));
    let size = size.unwrap_or(usual.max(4));
    let area = region.unwrap_or(shape.bounds());
    let mut picture = Arc::unwrap_or_clone(gather(source)?);
    by_layout!(shape, fill_blocks(&mut picture, area.columns(), area.rows(), size as usize));
    Ok(picture.into_source())
}

fn fill_blocks<T: Sample, const N: usize>(
    picture: &mut Picture,
    columns: Range<u32>,
    rows: Range<u32>,
    size: usize,
) {
    let width = picture.width() as usize;
    let end = columns.end as usize;
    let pixels = &mut picture.pixels_mut::<T, N>()[rows.start as usize * width..rows.end as usize * width];
    pixels.par_chunks_mut(width * size).for_each(|band| {
        for left in (columns.start as usize..end).step_by(size) {
            let block = left..(left + size).min(end);
            let mut sums = [0.0_f64; N];
            for pixel in band.chunks(width).flat_map(|row| &row[block.clone()]) {
                sums.iter_mut().zip(premultiplied(pixel)).for_each(|(sum, level)| *sum += f64::from(level));
            }
            let count = (block.len() * (band.len() / width)) as f64;
            let mean = straight(sums.map(|sum| (sum / count) as f32));
            band.chunks_mut(width).for_each(|row| row[block.clone()].fill(mean));
        }
    });
}
