//! `--smooth-skin`: evens out blotches and fine lines, by frequency separation.
//!
//! Only detail between the size of pores and that of a face's shape is taken out, and only where it
//! is faint and has the skin's colour. That band is found on a small copy of each face.

use serde::{Deserialize, Serialize};

use super::areas::{self, radius, zone};
use crate::base::error::Result;
use crate::ops::detail::amount::Amount;
use crate::ops::detail::repaint::repaint;
use crate::ops::{Action, Call, Op, Value};
use crate::pixels::{Picture, Placement, Plane, Rect, Source, crop, ease, gather, luma, resample};

const AMOUNT: Amount = Amount { lowest: 0.0, default: 50.0 };
const AREAS: &str = "areas";
/// The width of a face in the copy, at most.
const FACE_PIXELS: f32 = 300.0;
/// The sigmas that bound the band, as shares of a face's width.
const PORES: f32 = 1.0 / 300.0;
const SHAPE: f32 = 1.0 / 36.0;
/// Detail of this contrast, against the skin's brightness, is half kept: more belongs to eyes, lips and hair.
const FEATURE_CONTRAST: f32 = 0.055;

pub const OP: Op = Op {
    name: "smooth-skin",
    aliases: &["skin-smoothing"],
    summary: "Even out skin, keeping pores, eyes and hair",
    details: "Softens blotches and fine lines on each face that a local model finds, in proportion to its size. \
              With --in it works on the skin in the region, and needs no model. 30 to 60 looks unretouched. \
              For a single spot use --heal.",
    keywords: "skin, smooth skin, soften skin, retouch, beauty, wrinkles, blotchy, acne, airbrush, frequency separation",
    value: Value::Optional("N"),
    range: "0 to 100, default 50",
    example: "50",
    extremes: &["100"],
    placement: |_| Placement::Absolute,
    parse,
    ..Op::BASE
};

#[derive(Serialize, Deserialize)]
struct Areas {
    boxes: Vec<Rect>,
    /// Skin is looked for in an oval around a face, but in all of a region.
    are_faces: bool,
}

fn parse(call: &Call) -> Result<Action> {
    let resolved = call.resolved_json::<Areas>(AREAS)?;
    let typed = call.clone();
    AMOUNT.action(call, |amount| match resolved {
        Some(areas) => Action::filter(move |source, _| smooth(source, &areas, amount)),
        None => Action::resolve(move |source, context| {
            let areas =
                Areas { boxes: areas::find(OP.name, source, context)?, are_faces: context.region.is_none() };
            if areas.boxes.is_empty() {
                return Ok(Vec::new());
            }
            Ok(vec![typed.clone().with_resolved_json(AREAS, &areas)?])
        }),
    })
}

fn smooth(source: &Source, areas: &Areas, amount: f32) -> Result<Source> {
    let whole: Source = gather(source)?;
    let inside = areas.boxes.iter().filter_map(|area| area.intersect(whole.shape().bounds()));
    let blemishes: Vec<Blemishes> =
        inside.map(|area| Blemishes::of(&whole, area, areas.are_faces)).collect::<Result<_>>()?;
    let share = amount * (1.6 - 0.6 * amount);
    Ok(repaint(&whole, move |y, colours| {
        blemishes.iter().for_each(|blemishes| blemishes.subtract(y, colours, share));
    }))
}

/// The detail to take out of one area, as red, green and blue at reduced size.
struct Blemishes {
    bounds: Rect,
    planes: [Plane; 3],
}

impl Blemishes {
    fn of(source: &Source, area: Rect, is_face: bool) -> Result<Self> {
        let bounds = area.grown(area.width / 4, source.shape().bounds());
        let face_width = area.width.min(area.height) as f32;
        let part = crop(source, bounds);
        let shape = part.shape().scaled(f64::from((FACE_PIXELS / face_width).min(1.0)));
        let small = resample::resize(part.as_ref(), shape.width, shape.height)?;
        let scale = shape.width as f32 / bounds.width as f32;
        let sigma = |share: f32| (share * face_width * scale).max(0.5);
        let plane =
            |value_at: &(dyn Fn(u32, u32) -> f32 + Sync)| Plane::from_fn(shape.width, shape.height, value_at);

        let fine = [0, 1, 2].map(|c| plane(&|x, y| small.get(x, y)[c]).blurred(sigma(PORES)));
        let fine_at = |x, y| fine.each_ref().map(|channel| channel.get(x, y));
        let skin = Skin::of(&small);
        let is_skin = plane(&|x, y| skin.likeness(fine_at(x, y)) * small.get(x, y)[3]);
        // The mean is taken over skin alone, so that hair and eyes do not bleed into it.
        let near = is_skin.blurred(sigma(SHAPE));
        let band = [0, 1, 2].map(|c| {
            let sums = plane(&|x, y| fine[c].get(x, y) * is_skin.get(x, y)).blurred(sigma(SHAPE));
            plane(&|x, y| fine[c].get(x, y) - sums.get(x, y) / near.get(x, y).max(1e-3))
        });
        let contrast = |x, y| {
            let [red, green, blue] = band.each_ref().map(|channel| channel.get(x, y));
            (luma(red, green, blue) / (skin.luma + 0.1)).abs().min(0.3)
        };
        let energy = plane(&|x, y| contrast(x, y).powi(2)).blurred(sigma(SHAPE / 2.0));
        let well_inside = is_skin.blurred(sigma(SHAPE / 3.0));
        let weight = plane(&|x, y| {
            let place = |at: u32, start: u32| start as f32 + at as f32 / scale;
            let oval = if is_face {
                ease(radius(area, place(x, bounds.x), place(y, bounds.y)), 1.4, 1.1)
            } else {
                1.0
            };
            let faintness = 1.0 / (1.0 + (energy.get(x, y) / FEATURE_CONTRAST.powi(2)).powi(2));
            oval * faintness * ease(well_inside.get(x, y), 0.4, 0.9)
        });
        Ok(Self { bounds, planes: band.map(|channel| plane(&|x, y| channel.get(x, y) * weight.get(x, y))) })
    }

    fn subtract(&self, y: u32, colours: &mut [[f32; 3]], share: f32) {
        if !self.bounds.rows().contains(&y) {
            return;
        }
        let place = |at: u32, length: u32, count: u32| (at as f32 + 0.5) * count as f32 / length as f32 - 0.5;
        let down = place(y - self.bounds.y, self.bounds.height, self.planes[0].height);
        for (x, colour) in (0..self.bounds.width).zip(&mut colours[self.bounds.x as usize..]) {
            let across = place(x, self.bounds.width, self.planes[0].width);
            for (value, plane) in colour.iter_mut().zip(&self.planes) {
                *value -= share * plane.sample(across, down);
            }
        }
    }
}

/// One person's skin under one light: the median colour of the nose and cheeks.
struct Skin {
    luma: f32,
    chromaticity: [f32; 2],
}

impl Skin {
    fn of(face: &Picture) -> Self {
        let middle = zone(face.shape().bounds(), [0.33, 0.67], [0.42, 0.62]);
        let pixels = middle.rows().flat_map(|y| middle.columns().map(move |x| face.get(x, y)));
        let colours: Vec<[f32; 4]> = pixels.collect();
        let median = [0, 1, 2].map(|c| {
            let mut values: Vec<f32> = colours.iter().map(|colour| colour[c]).collect();
            *values.select_nth_unstable_by(colours.len() / 2, f32::total_cmp).1
        });
        Self { luma: luma(median[0], median[1], median[2]), chromaticity: chromaticity(median) }
    }

    /// From 0 to 1. Shade may be much darker than the median, but brows and hair are darker still.
    fn likeness(&self, colour: [f32; 3]) -> f32 {
        let [red, blue] = chromaticity(colour);
        let distance = (red - self.chromaticity[0]).hypot(blue - self.chromaticity[1]);
        let brightness = luma(colour[0], colour[1], colour[2]) / self.luma.max(0.01);
        ease(distance, 0.12, 0.06) * ease(brightness, 0.35, 0.6)
    }
}

fn chromaticity([red, green, blue]: [f32; 3]) -> [f32; 2] {
    [red, blue].map(|value| (value + 0.05) / (red + green + blue + 0.15))
}
