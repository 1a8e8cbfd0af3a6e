//! `--heal`: covers a spot with texture from nearby, shaded to meet the spot's rim.

mod donor;
mod holes;
mod membrane;

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Call, Op, Value, ValueKind};
use crate::pixels::{Area, Length, Mask, Picture, Placement, Point, Rect, Shape, Source, gather};

use membrane::{Premultiplied, Sheet};

pub const OP: Op = Op {
    name: "heal",
    aliases: &["spot-heal", "inpaint"],
    summary: "Fill a spot from its surroundings",
    details: "Covers the spot with the nearby texture that fits best, and shades it to meet the rim. Give a \
              point and a radius (default 1% of the long side), a box, or any region with --in; make it a \
              little larger than the flaw. It suits dust, blemishes, scratches and small things on plain \
              ground. To remove something large, use --prompt.",
    keywords: "remove spot, blemish, pimple, dust, scratch, retouch, clone, patch, erase, repair, content-aware fill",
    value: Value::Optional("SPOT"),
    kind: ValueKind::Region,
    range: "X,Y[,RADIUS] or WxH+X+Y",
    example: "50%,50%,12",
    extremes: &["0,0,0.01", "0,0,1", "0,0,1000000%", "100%,100%", "50%x100%+0+0", "100%x100%+0+0"],
    placement: |call| Spot::parse(call.text()).map_or(Placement::Free, Spot::placement),
    parse,
    ..Op::BASE
};

#[derive(Clone, Copy)]
enum Spot {
    /// A radius in percent is of the long side.
    Disc(Point, Option<Length>),
    Box(Area),
}

impl Spot {
    fn parse(text: &str) -> Option<Self> {
        let with_radius = || {
            let (centre, radius) = text.rsplit_once(',')?;
            let radius = Length::parse(radius).filter(|radius| radius.amount() > 0.0)?;
            Some(Self::Disc(Point::parse(centre)?, Some(radius)))
        };
        let plain = Point::parse(text).map(|centre| Self::Disc(centre, None));
        plain.or_else(with_radius).or_else(|| Area::parse(text).map(Self::Box))
    }

    fn placement(self) -> Placement {
        match self {
            Self::Disc(centre, _) => centre.placement(),
            Self::Box(area) => area.placement(),
        }
    }

    fn mask(self, shape: Shape) -> Result<Mask> {
        match self {
            Self::Disc(centre, radius) => {
                let ((centre_x, centre_y), side) = (centre.pixel(shape)?, shape.long_side());
                let radius = radius.map_or((f64::from(side) / 100.0).max(6.0), |radius| radius.of(side));
                let square = |at: u32, centre: u32| f64::from(at.abs_diff(centre)).powi(2);
                let inside = |x, y| f32::from(square(x, centre_x) + square(y, centre_y) <= radius * radius);
                Ok(Mask::from_fn(shape.width, shape.height, inside))
            }
            Self::Box(area) => {
                let rect = area.clipped(shape).ok_or_else(|| {
                    Error::invalid(format!(
                        "{area} lies outside the {}x{} picture.",
                        shape.width, shape.height
                    ))
                    .hint("Give WxH+X+Y from the top left, in pixels or percent.")
                })?;
                let inside = |x, y| f32::from(rect.rows().contains(&y) && rect.columns().contains(&x));
                Ok(Mask::from_fn(shape.width, shape.height, inside))
            }
        }
    }
}

fn parse(call: &Call) -> Result<Action> {
    let spot =
        call.value.as_deref().map(|text| Spot::parse(text).ok_or_else(|| call.malformed())).transpose()?;
    Ok(Action::filter(move |source, context| match (spot, &context.region) {
        (Some(spot), _) => heal(source, &spot.mask(source.shape())?, context),
        (None, Some(mask)) => heal(source, mask, context),
        (None, None) => Err(Error::usage("--heal needs a spot, as its value or with --in.")
            .suggest("Example", OP.example_command())),
    }))
}

fn heal(source: &Source, mask: &Mask, context: &OpContext) -> Result<Source> {
    if !mask.weights.contains(&0) {
        let message = "The spot covers the whole picture, so --heal has nothing to fill it from.";
        context.notify(Notice::warning(NoticeCode::NothingToHealFrom, message));
        return Ok(source.clone());
    }
    let whole = gather(source)?;
    let holes = holes::find(mask);
    let surround = Surround { picture: &whole, mask };
    let patches: Vec<Sheet> = holes.par_iter().map(|hole| patch(surround, hole, holes.len())).collect();
    let mut healed = Arc::unwrap_or_clone(whole);
    for (hole, patch) in holes.iter().zip(patches) {
        for (x, y) in hole.pixels() {
            let [red, green, blue, alpha] = patch.get(x, y);
            let gain = if alpha > 0.0 { alpha.recip() } else { 0.0 };
            healed.set(x, y, [red * gain, green * gain, blue * gain, alpha]);
        }
    }
    Ok(healed.into_source())
}

/// The picture without what is to be healed.
#[derive(Clone, Copy)]
struct Surround<'a> {
    picture: &'a Picture,
    mask: &'a Mask,
}

impl Surround<'_> {
    fn bounds(self) -> Rect {
        self.picture.shape().bounds()
    }

    /// The pixel `shift` away from `x`, `y`; none in a spot or off the picture.
    #[inline]
    fn get(self, (x, y): (u32, u32), shift: (i32, i32)) -> Option<Premultiplied> {
        let (x, y) = (x.checked_add_signed(shift.0)?, y.checked_add_signed(shift.1)?);
        (x < self.mask.width && y < self.mask.height && self.mask.row(y)[x as usize] == 0).then(|| {
            let [red, green, blue, alpha] = self.picture.get(x, y);
            [red * alpha, green * alpha, blue * alpha, alpha]
        })
    }
}

/// The donor's texture plus the smoothest correction that makes it equal the picture around the spot.
fn patch(surround: Surround, hole: &holes::Hole, hole_count: usize) -> Sheet {
    let window = hole.bounds.grown(2, surround.bounds());
    let shift = donor::find(surround, hole, hole_count);
    let texture = Sheet::spanning(window, |x, y| surround.get((x, y), shift));
    let correction = Sheet::spanning(window, |x, y| {
        let wanted = surround.get((x, y), (0, 0))?;
        let texture = texture.get(x, y);
        Some(std::array::from_fn(|channel| wanted[channel] - texture[channel]))
    });
    texture.plus(&correction)
}
