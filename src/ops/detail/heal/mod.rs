//! `--heal`: covers a spot with texture from nearby, shaded to meet the spot's rim.

mod donor;
mod holes;
mod lanes;
mod membrane;
mod spot;

use std::sync::Arc;

use rayon::prelude::*;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::ops::{Action, Call, Op, Setting, Value, ValueKind};
use crate::pixels::{Mask, Picture, Placement, Point, Rect, Source, gather, pasted, read_rect};
use crate::region::Region;

use donor::Shift;
use membrane::{Premultiplied, Sheet};
use spot::Spot;

pub const OP: Op = Op {
    name: "heal",
    aliases: &["spot-heal", "inpaint"],
    summary: "Fill a spot from its surroundings",
    details: "Covers the spot with the nearby texture that fits best, and shades it to meet the rim. Give a \
              point and a radius (default 1% of the long side), a box, or any region with --in; make it a \
              little larger than the flaw. It suits dust, blemishes, scratches and small things on plain \
              ground. To remove something large, use --remove.",
    keywords: "remove spot, blemish, pimple, dust, scratch, crease, retouch, clone, patch, repair, healing brush",
    value: Value::Optional("SPOT"),
    kind: ValueKind::Region,
    range: "X,Y[,RADIUS] or WxH+X+Y",
    example: "50%,50%,12",
    extremes: &["0,0,0.01", "0,0,1", "0,0,1000000%", "100%,100%", "50%x100%+0+0", "100%x100%+0+0"],
    settings: &[Setting::new(
        "from",
        "X,Y",
        "the middle of the place to take the texture from; default the best fit nearby",
    )],
    placement,
    parse,
    ..Op::BASE
};

fn source_point(call: &Call) -> Result<Option<Point>> {
    let malformed = |text| Error::invalid(format!("--from takes X,Y, not {}.", values::quoted(text)));
    call.setting("from").map(|text| Point::parse(text).ok_or_else(|| malformed(text))).transpose()
}

fn placement(call: &Call) -> Placement {
    let from = source_point(call).ok().flatten().map(Point::placement);
    Spot::parse(call.text()).map(Spot::placement).max(from).unwrap_or(Placement::Free)
}

fn misread(call: &Call) -> Error {
    if call.text().parse::<Region>().is_err() {
        return call.malformed();
    }
    let typed = ["--heal", call.text()].map(String::from);
    let meant = ["--heal", "--in", call.text()].map(String::from);
    call.malformed().suggest("Any other region follows --in", Suggestion::correction(typed, meant))
}

fn parse(call: &Call) -> Result<Action> {
    let spot =
        call.value.as_deref().map(|text| Spot::parse(text).ok_or_else(|| misread(call))).transpose()?;
    let from = source_point(call)?;
    Ok(Action::filter(move |source, context| {
        let shape = source.shape();
        let from = from.map(|from| from.pixel(shape)).transpose()?;
        let (window, mask) = match (spot, &context.region) {
            (Some(spot), _) => {
                let window = donor::search_window(spot.bounds(shape)?, from, shape);
                (window, Arc::new(spot.mask(shape, window)?))
            }
            (None, Some(mask)) => (shape.bounds(), mask.clone()),
            (None, None) => {
                return Err(Error::usage("--heal needs a spot, as its value or with --in.")
                    .suggest("Example", OP.example_command()));
            }
        };
        if !mask.weights.contains(&0) {
            let message = "The spot covers the whole picture, so --heal has nothing to fill it from.";
            context.notify(Notice::warning(NoticeCode::NothingToHealFrom, message));
            return Ok(source.clone());
        }
        let shift = from.map(|(x, y)| shift_to(x - window.x, y - window.y, &mask)).transpose()?;
        let is_whole = window == shape.bounds();
        let under: Source = if is_whole || source.is_seekable() { source.clone() } else { gather(source)? };
        let mut picture = read_rect(under.as_ref(), window)?;
        heal(&mut picture, &mask, shift);
        if is_whole {
            return Ok(picture.into_source());
        }
        let spots = mask.bounds_above(0).unwrap_or(mask.bounds());
        pasted(&under, picture.crop(spots), window.x + spots.x, window.y + spots.y)
    }))
}

/// From the middle of `mask` to a pixel outside it.
fn shift_to(x: u32, y: u32, mask: &Mask) -> Result<Shift> {
    match mask.bounds_above(0) {
        Some(spot) if mask.get(x, y) == 0.0 => {
            Ok((x as i32 - (spot.x + spot.width / 2) as i32, y as i32 - (spot.y + spot.height / 2) as i32))
        }
        _ => Err(Error::invalid("--from lies inside the spot.")
            .hint("Give the middle of a clean place with the right texture.")),
    }
}

/// Without a `shift`, each hole finds its own.
fn heal(picture: &mut Picture, mask: &Mask, shift: Option<Shift>) {
    let holes = holes::find(mask);
    let surround = Surround { picture, mask };
    let patch =
        |hole| patch(surround, hole, shift.unwrap_or_else(|| donor::find(surround, hole, holes.len())));
    let patches: Vec<Sheet> = holes.par_iter().map(patch).collect();
    for (hole, patch) in holes.iter().zip(patches) {
        for (x, y) in hole.pixels() {
            let [red, green, blue, alpha] = patch.get(x, y);
            let gain = if alpha > 0.0 { alpha.recip() } else { 0.0 };
            picture.set(x, y, [red * gain, green * gain, blue * gain, alpha]);
        }
    }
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
    #[inline(always)]
    fn get(self, (x, y): (u32, u32), shift: Shift) -> Option<Premultiplied> {
        let (x, y) = (x.checked_add_signed(shift.0)?, y.checked_add_signed(shift.1)?);
        (x < self.mask.width && y < self.mask.height && self.mask.row(y)[x as usize] == 0).then(|| {
            let [red, green, blue, alpha] = self.picture.get(x, y);
            [red * alpha, green * alpha, blue * alpha, alpha]
        })
    }
}

/// The donor's texture plus the smoothest correction that makes it equal the picture around the spot.
fn patch(surround: Surround, hole: &holes::Hole, shift: Shift) -> Sheet {
    let window = hole.bounds.grown(2, surround.bounds());
    let texture = Sheet::spanning(window, |x, y| surround.get((x, y), shift));
    let correction = Sheet::spanning(window, |x, y| {
        let wanted = surround.get((x, y), (0, 0))?;
        let texture = texture.get(x, y);
        Some(std::array::from_fn(|channel| wanted[channel] - texture[channel]))
    });
    texture.plus(&correction)
}
