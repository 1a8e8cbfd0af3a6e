//! Finds an object, the sky or skin once, and stores its mask.

use super::found::{faces, locally};
use super::segment::{object, skin, sky};
use super::stored::pack_mask;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::external::models::Saliency;
use crate::host::OpContext;
use crate::pixels::{Area, Mask, Point, Source};

const BY_HAND: &str =
    "Outline it with --in 'polygon:X,Y X,Y X,Y', or take one colour with --in wand:X,Y,TOLERANCE.";

/// How `object:` points at a thing.
#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    At(Point),
    Around(Area),
}

/// Each of these returns the name of the stored mask. Finding nothing is an error.
pub fn store_object(pointer: Pointer, picture: &Source, context: &OpContext) -> Result<String> {
    let shape = picture.shape();
    let shown = context.space.srgb_source(picture);
    let finder = || Ok::<_, Error>(object::Finder { picture: &shown, model: saliency(picture, context)? });
    let mask = match pointer {
        Pointer::At(point) => {
            let (x, y) = point.pixel(shape)?;
            finder()?.at_point(x, y)?
        }
        Pointer::Around(area) => {
            let around = area.clipped(shape).ok_or_else(|| {
                Error::invalid(format!(
                    "The box {area} lies outside the {}x{} picture.",
                    shape.width, shape.height
                ))
                .hint("Give WxH+X+Y from the top left, such as object:50%x50%+25%+25%.")
            })?;
            finder()?.in_box(around)?
        }
    };
    store(&mask, "No object stands out from its surroundings there.", context)
}

pub fn store_sky(picture: &Source, context: &OpContext) -> Result<String> {
    store(
        &sky::sky(context.space.srgb_source(picture).as_ref())?,
        "No sky was found in this picture.",
        context,
    )
}

pub fn store_skin(picture: &Source, context: &OpContext) -> Result<String> {
    let faces = if_available(faces(picture, context), context)?.unwrap_or_default();
    let model = if faces.is_empty() { None } else { saliency(picture, context)? };
    let mask = skin::skin(context.space.srgb_source(picture).as_ref(), &faces, model.as_ref())?;
    let name = store(&mask, "No skin was found in this picture.", context)?;
    if faces.is_empty() {
        let message = "With no face to go by, skin is whatever has its usual colours, as wood and sand may.";
        context.notify(Notice::note(NoticeCode::NoFaces, message));
    }
    Ok(name)
}

fn store(mask: &Mask, if_empty: &str, context: &OpContext) -> Result<String> {
    if mask.bounds_above(Mask::HALF - 1).is_none() {
        return Err(Error::new(Code::EmptyRegion, if_empty).hint(BY_HAND));
    }
    context.store_asset(&pack_mask(mask)?)
}

fn saliency(picture: &Source, context: &OpContext) -> Result<Option<Saliency>> {
    if_available(locally(picture, context, |_, library, notices| Saliency::load(library, notices)), context)
}

/// These regions work, less well, on a machine that has never been online.
fn if_available<T>(result: Result<T>, context: &OpContext) -> Result<Option<T>> {
    match result {
        Err(error) if matches!(error.code, Code::ModelMissing | Code::FeatureMissing) => {
            let message = format!("{} The region was found by colour and edges alone.", error.message);
            context.notify(Notice::warning(NoticeCode::ModelSkipped, message));
            Ok(None)
        }
        result => result.map(Some),
    }
}
