//! `--red-eye`: darkens pupils that a flash has lit.

use super::areas::{self, radius};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::external::models::Face;
use crate::host::OpContext;
use crate::ops::detail::repaint::repaint;
use crate::ops::{Action, Call, Op};
use crate::pixels::{Mask, Picture, Placement, Rect, Source, ease, gather};
use crate::region::connected_parts;

const PUPILS: &str = "pupils";
/// Skin and brown eyes have less [`redness`] than the first of these; a lit pupil has more than the second.
const NATURAL: f32 = 0.2;
const LIT: f32 = 0.38;
/// Some pixel of a lit pupil has this much, unlike the corner of an eye.
const VIVID: f32 = 0.5;
/// Enough for the other pupil of a face that has a lit one.
const FAINTLY_LIT: f32 = 0.29;
/// How far a pupil lies from the middle of its eye at most, as a share of the face's width.
const MAX_OFFSET: f32 = 0.1;
/// A pupil's red fringe reaches this many of its radii.
const FRINGE: f32 = 1.6;

pub const OP: Op = Op {
    name: "red-eye",
    aliases: &["redeye", "red-eyes"],
    summary: "Darken pupils that a flash turned red",
    details: "Looks for round red pupils in each face that a local model finds, and turns them dark while keeping \
              the glint. With --in it looks in the region, and needs no model: use that for a face that is \
              missed. It does not treat the green or white glow of animals' eyes.",
    keywords: "red eye, red eyes, flash, pupils, glowing eyes",
    range: "no value",
    placement: |_| Placement::Absolute,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    if let Some(pupils) = call.resolved_json::<Vec<Rect>>(PUPILS)? {
        return Ok(Action::filter(move |source, _| Ok(darken(source, pupils.clone()))));
    }
    let call = call.clone();
    Ok(Action::resolve(move |source, context| {
        let pupils = find_pupils(source, context)?;
        if pupils.is_empty() {
            Ok(Vec::new())
        } else {
            Ok(vec![call.clone().with_resolved_json(PUPILS, &pupils)?])
        }
    }))
}

/// Near 0.7 for a lit pupil. The browns of skin and irises have more green than blue, which counts against them.
#[inline(always)]
fn redness([red, green, blue]: [f32; 3]) -> f32 {
    (red - green - (green - blue).max(0.3 * (blue - green))) / (red + 0.1)
}

fn redness_at(picture: &Picture, x: u32, y: u32) -> f32 {
    let [red, green, blue, alpha] = picture.get(x, y);
    alpha * redness([red, green, blue])
}

fn find_pupils(source: &Source, context: &OpContext) -> Result<Vec<Rect>> {
    let picture = gather(source)?;
    let whole: Source = picture.clone();
    let by_area: Result<Vec<Vec<Rect>>> = if context.region.is_some() {
        areas::find(OP.name, &whole, context)?
            .into_iter()
            .map(|area| red_discs(&picture, area, LIT))
            .collect()
    } else {
        areas::faces(OP.name, &whole, context)?.into_iter().map(|face| pupils_of(&picture, face)).collect()
    };
    let by_area = by_area?;
    let pupils = by_area.concat();
    match pupils.len() {
        0 if by_area.is_empty() => {}
        0 => context.notify(Notice::note(NoticeCode::NothingToCorrect, "--red-eye found no red pupil.")),
        count => context.notify(Notice::note(NoticeCode::PupilsFound, format!("Red pupils found: {count}."))),
    }
    Ok(pupils)
}

/// The largest red disc of a pupil's size in the middle of each eye.
fn pupils_of(picture: &Picture, face: Face) -> Result<Vec<Rect>> {
    let width = face.bounds.width;
    let pupil = |[x, y]: [f32; 2], least: f32| -> Result<Option<Rect>> {
        let middle = Rect { x: x as u32, y: y as u32, width: 1, height: 1 };
        let Some(middle) = middle.intersect(picture.shape().bounds()) else { return Ok(None) };
        let is_pupil = |disc: &Rect| {
            let across = disc.x as f32 + disc.width as f32 / 2.0 - x;
            let down = disc.y as f32 + disc.height as f32 / 2.0 - y;
            across.hypot(down) <= MAX_OFFSET * width as f32 && (width / 60..=width / 6).contains(&disc.width)
        };
        let discs = red_discs(picture, middle.grown(width / 5, picture.shape().bounds()), least)?;
        Ok(discs.into_iter().filter(is_pupil).max_by_key(|disc| disc.area()))
    };
    let is_vivid =
        |disc: &Rect| disc.rows().any(|y| disc.columns().any(|x| redness_at(picture, x, y) > VIVID));
    let mut pupils = [pupil(face.eyes[0], LIT)?, pupil(face.eyes[1], LIT)?].map(|disc| disc.filter(is_vivid));
    // One dark pupil beside a faintly red one looks worse than two red ones.
    if let [Some(found), None] | [None, Some(found)] = pupils {
        let other = usize::from(pupils[0].is_some());
        pupils[other] = pupil(face.eyes[other], FAINTLY_LIT)?.filter(|mate| mate.width <= 2 * found.width);
    }
    Ok(pupils.into_iter().flatten().collect())
}

/// Round spots with more than the `least` redness.
fn red_discs(picture: &Picture, area: Rect, least: f32) -> Result<Vec<Rect>> {
    let whole = picture.shape().bounds();
    let Some(area) = area.intersect(whole) else { return Ok(Vec::new()) };
    let redness_at = |x, y| redness_at(picture, x, y);
    let red =
        Mask::from_fn(area.width, area.height, |x, y| f32::from(redness_at(area.x + x, area.y + y) > least));
    let discs = connected_parts(&red)?.into_iter().filter_map(|part| {
        let bounds = Rect { x: area.x + part.bounds.x, y: area.y + part.bounds.y, ..part.bounds };
        let pixels = part.area(&red);
        let is_round = bounds.width.max(bounds.height) <= 2 * bounds.width.min(bounds.height)
            && pixels as f64 > 0.45 * bounds.area() as f64;
        // Red clothes, or skin in red light, carry on outside the disc.
        let ring = bounds.grown(bounds.width / 2 + 1, whole);
        let rim = ring.columns().flat_map(|x| [redness_at(x, ring.y), redness_at(x, ring.bottom() - 1)]);
        (pixels >= 3 && is_round && rim.sum::<f32>() < 2.0 * ring.width as f32 * (least - 0.1).max(NATURAL))
            .then_some(bounds)
    });
    Ok(discs.collect())
}

fn darken(source: &Source, pupils: Vec<Rect>) -> Source {
    let bounds = source.shape().bounds();
    repaint(source, move |y, colours| {
        for &pupil in &pupils {
            let around = pupil.grown(pupil.width.max(pupil.height) / 2 + 1, bounds);
            for x in around.columns().filter(|_| around.rows().contains(&y)) {
                let colour = &mut colours[x as usize];
                let distance = radius(pupil, x as f32, y as f32);
                // Inside the pupil even a faint red is the flash's; outside, it may be the iris's own.
                let least = NATURAL * ease(distance, 0.7, 1.2);
                let share = ease(distance, FRINGE, 1.1) * ease(redness(*colour), least, least + 0.15);
                let grey = 0.85 * colour[1].min(colour[2]);
                *colour = colour.map(|value| value + (grey - value) * share);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    const BRIGHT: [f32; 4] = [0.8, 0.18, 0.2, 1.0];
    const FAINT: [f32; 4] = [0.6, 0.36, 0.38, 1.0];

    /// The heights of the pupils that are found on a face with two, 11 pixels high and centred on row `level`.
    fn found(colours: [[f32; 4]; 2], level: f32) -> Vec<u32> {
        let face = Picture::from_fn(Shape::rgb8(100, 100), |x, y| {
            let distance = ((x % 50) as f32 - 25.0).hypot(y as f32 - level);
            if distance < 5.5 { colours[x as usize / 50] } else { [0.8, 0.6, 0.5, 1.0] }
        });
        let eyes = [[25.0, 40.0], [75.0, 40.0]];
        pupils_of(&face, Face { bounds: face.shape().bounds(), eyes })
            .unwrap()
            .iter()
            .map(|pupil| pupil.height)
            .collect()
    }

    #[test]
    fn a_red_spot_counts_only_near_the_middle_of_an_eye() {
        assert_eq!(found([BRIGHT; 2], 45.0), [11, 11]);
        assert!(found([BRIGHT; 2], 53.0).is_empty());
    }

    #[test]
    fn a_faint_pupil_counts_only_beside_a_bright_one() {
        assert_eq!(found([BRIGHT, FAINT], 40.0), [11, 11]);
        assert!(found([FAINT; 2], 40.0).is_empty());
        assert!(found([[0.6, 0.29, 0.3, 1.0]; 2], 40.0).is_empty());
    }
}
