//! Fits a service's reply, which comes at a size and shape of its own, back to what was sent.

use serde::{Deserialize, Serialize};

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::external::services::Aspect;
use crate::host::OpContext;
use crate::pixels::resample::{resize, shrink_to};
use crate::pixels::{Mask, Picture, Rect, Rows, Shape, Source, crop, luma, read_rect};

/// Services round a size to their own grid; a shape this close is the same picture, slightly squeezed.
const SAME_SHAPE: f64 = 0.03;
/// The long side at which pictures are compared, small enough that redrawn grain does not count.
const COMPARED_SIDE: u32 = 256;
/// A difference in any channel that counts as a change.
const VISIBLE: f32 = 10.0 / 255.0;

/// Sessions store this with the reply.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fitting {
    /// The part of the picture that was sent.
    pub area: Rect,
    /// The part of the reply that covers it.
    used: Rect,
    /// The reply is opaque only because the service has no transparency, so the picture's is put back.
    restore_alpha: bool,
}

impl Fitting {
    /// `sent` is `area` of the picture, in sRGB.
    pub fn choose(reply: &Picture, sent: &dyn Rows, area: Rect, context: &OpContext) -> Result<Self> {
        let before = shrink_to(sent, COMPARED_SIDE)?;
        let mut fitting = Self { area, used: reply.shape().bounds(), restore_alpha: false };
        let (width, height) = (reply.width(), reply.height());
        if Aspect(width, height).distance(Aspect(area.width, area.height)) > SAME_SHAPE {
            // The service either squeezed the scene or drew more around it; the likeness says which.
            let cropped = Self { used: middle(reply.shape(), area), ..fitting };
            let normalised_name = likeness(&before, &fitting.sized(reply, before.shape())?);
            let was_squeezed = normalised_name > 0.5
                && normalised_name > likeness(&before, &cropped.sized(reply, before.shape())?);
            let how = if was_squeezed { "stretched" } else { "cropped" };
            let message = format!("The reply has another shape ({width}x{height}) and was {how} to fit.");
            context.notify(Notice::warning(NoticeCode::ReplyReshaped, message));
            fitting = if was_squeezed { fitting } else { cropped };
        }
        if !before.is_opaque() && reply.is_opaque() {
            fitting.restore_alpha = is_blank_where_clear(&before, &fitting.sized(reply, before.shape())?);
            context.notify(if fitting.restore_alpha {
                Notice::note(
                    NoticeCode::AlphaKept,
                    "The picture's transparency was kept; --flatten COLOR fills it.",
                )
            } else {
                Notice::note(NoticeCode::AlphaFilled, "The service painted over the transparent part.")
            });
        }
        Ok(fitting)
    }

    /// The reply at the size of the area, in a layout that holds both it and `picture`.
    pub fn fit(&self, reply: &Picture, picture: &Source) -> Result<Picture> {
        let shape = picture.shape();
        if self.area.intersect(shape.bounds()) != Some(self.area) {
            return Err(Error::internal("a reply no longer fits its picture"));
        }
        let patch = self.sized(reply, shape.sized(self.area.width, self.area.height))?;
        let patch = patch.convert(shape.alpha || !reply.is_opaque(), shape.is_16_bit);
        if self.restore_alpha {
            Ok(with_alpha_of(&patch, &read_rect(picture.as_ref(), self.area)?))
        } else {
            Ok(patch)
        }
    }

    /// How many pixels of the picture one pixel of the reply has to cover, along a side.
    pub fn enlargement(&self) -> f64 {
        (self.area.area() as f64 / self.used.area() as f64).sqrt()
    }

    fn sized(&self, reply: &Picture, shape: Shape) -> Result<Picture> {
        resize(&reply.crop(self.used), shape.width, shape.height)
    }

    /// The share of `picture`, which is in sRGB, that visibly changes through `region`.
    pub fn changed_share(&self, reply: &Picture, picture: &Source, region: Option<&Mask>) -> Result<f64> {
        let before = shrink_to(crop(picture, self.area).as_ref(), COMPARED_SIDE)?;
        let small = before.shape();
        let area = self.area;
        let after = self.sized(reply, small)?;
        let after = if self.restore_alpha { with_alpha_of(&after, &before) } else { after };
        let centre = |place: u32, count: u32, length: u32| {
            ((f64::from(place) + 0.5) / f64::from(count) * f64::from(length)) as u32
        };
        let is_changed = |&(x, y): &(u32, u32)| {
            let place =
                (area.x + centre(x, small.width, area.width), area.y + centre(y, small.height, area.height));
            let weight = region.map_or(1.0, |mask| mask.get(place.0, place.1));
            let [old, new] = [&before, &after]
                .map(|picture| picture.get(x, y))
                .map(|[r, g, b, a]| [r * a, g * a, b * a, a]);
            old.iter().zip(new).any(|(old, new)| (old - new).abs() * weight > VISIBLE)
        };
        let share = places(small).filter(is_changed).count() as f64 / small.pixels() as f64;
        Ok(share * area.area() as f64 / picture.shape().pixels() as f64)
    }
}

fn places(shape: Shape) -> impl Iterator<Item = (u32, u32)> {
    (0..shape.height).flat_map(move |y| (0..shape.width).map(move |x| (x, y)))
}

fn with_alpha_of(colours: &Picture, alphas: &Picture) -> Picture {
    Picture::from_fn(Shape { alpha: true, ..colours.shape() }, |x, y| {
        let [red, green, blue, _] = colours.get(x, y);
        [red, green, blue, alphas.get(x, y)[3]]
    })
}

/// The largest centred part of `reply` with the shape of `area`.
fn middle(reply: Shape, area: Rect) -> Rect {
    let factor = (f64::from(reply.width) / f64::from(area.width))
        .min(f64::from(reply.height) / f64::from(area.height));
    let Shape { width, height, .. } = reply.sized(area.width, area.height).scaled(factor);
    Rect { x: (reply.width - width) / 2, y: (reply.height - height) / 2, width, height }
}

/// How well the luma of two pictures of one size goes together, from 0 to 1; a negative counts too.
fn likeness(first: &Picture, second: &Picture) -> f64 {
    let [first, second] = [first, second].map(|picture| deviations(picture, places(picture.shape())));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&first, &second).abs() / (dot(&first, &first) * dot(&second, &second)).sqrt().max(1e-6)
}

/// Whether `after` shows no scene where `before` is clear: a flat colour, or a painted checkerboard.
fn is_blank_where_clear(before: &Picture, after: &Picture) -> bool {
    let clear = || places(before.shape()).filter(|&(x, y)| before.get(x, y)[3] == 0.0);
    let is_pale_grey = |&(x, y): &(u32, u32)| {
        let [red, green, blue, _] = after.get(x, y);
        green > 0.7 && (red - green).abs().max((blue - green).abs()) < 0.02
    };
    let deviations = deviations(after, clear());
    let flat = deviations.iter().filter(|deviation| deviation.abs() < 0.03).count();
    flat.max(clear().filter(is_pale_grey).count()) * 10 >= deviations.len() * 9
}

/// The luma at each of `places`, less the mean of them all.
fn deviations(picture: &Picture, places: impl Iterator<Item = (u32, u32)>) -> Vec<f64> {
    let lumas: Vec<f64> =
        places.map(|(x, y)| picture.get(x, y)).map(|[r, g, b, _]| luma(r, g, b).into()).collect();
    let mean = lumas.iter().sum::<f64>() / lumas.len() as f64;
    lumas.into_iter().map(|luma| luma - mean).collect()
}
