//! Tries colour operations on a sample, so that a value can be found before any is applied.

use crate::analysis::sample::Sample;
use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::ops::{Action, Call, Tone};
use crate::pixels::{Sample as _, Source, gather};

/// `sample` after `calls`, which must all change tone or colour alone, blended through its region.
pub fn after(sample: &Sample, calls: &[Call], context: &OpContext) -> Result<Sample> {
    let mut planes = [0, 1, 2].map(|c| sample.spots.iter().map(|spot| spot.colour[c]).collect::<Vec<_>>());
    for call in calls {
        let tones = match call.action()? {
            Action::Nothing => Vec::new(),
            Action::Affine(map) => vec![Tone::Affine(map)],
            Action::Colour(tones) => tones(context)?,
            Action::Filter(filter) => {
                planes = filtered(sample, &planes, |picture| filter(picture, context))?;
                continue;
            }
            _ => return Err(Error::internal(format!("--{} cannot be tried on a sample", call.op))),
        };
        tones.iter().for_each(|tone| apply(tone, &mut planes));
    }
    let mut result = sample.clone();
    for (index, spot) in result.spots.iter_mut().enumerate() {
        for (value, plane) in spot.colour.iter_mut().zip(&planes) {
            *value += (plane[index].clamp(0.0, 1.0) - *value) * spot.selected;
        }
    }
    Ok(result)
}

/// A local operation scales with the picture, so it treats the grid of spots as it does the whole.
fn filtered(
    sample: &Sample,
    planes: &[Vec<f32>; 3],
    filter: impl Fn(&Source) -> Result<Source>,
) -> Result<[Vec<f32>; 3]> {
    let mut current = sample.clone();
    for (index, spot) in current.spots.iter_mut().enumerate() {
        spot.colour = planes.each_ref().map(|plane| plane[index]);
    }
    let result = gather(&filter(&current.to_picture().into_source())?)?;
    Ok([0, 1, 2].map(|c| result.pixels::<u16, 4>().iter().map(|pixel| pixel[c].unit()).collect()))
}

fn apply(tone: &Tone, planes: &mut [Vec<f32>; 3]) {
    // Every 8-bit level is an entry of the table.
    const STEPS: usize = 510;
    match tone {
        Tone::Curve(curve) => {
            for (channel, plane) in planes.iter_mut().enumerate() {
                let table: Vec<f32> =
                    (0..=STEPS + 1).map(|at| curve(channel, at as f32 / STEPS as f32)).collect();
                for value in plane {
                    let place = *value * STEPS as f32;
                    let at = (*value * STEPS as f32) as usize;
                    *value = if (0.0..=1.0).contains(value) {
                        table[at] + (table[at + 1] - table[at]) * (place - at as f32)
                    } else {
                        curve(channel, *value)
                    };
                }
            }
        }
        Tone::Map(map) => {
            let [reds, greens, blues] = planes;
            map(reds, greens, blues);
        }
        &Tone::Affine(map) => {
            let mix = move |[r, g, b]: [f32; 3]| map.map(|row| row[0] * r + row[1] * g + row[2] * b + row[3]);
            apply(&Tone::per_pixel(mix), planes);
        }
    }
}
