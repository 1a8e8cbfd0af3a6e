//! Regions that have to be looked for: by a model on this machine, or by a service.

use super::stored::{load_boxes, load_mask, name_for, once, pack_boxes, pack_mask};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values::quoted;
use crate::external::models::{self, Face, Library, Model, U2NETP};
use crate::external::services::{Edges, Order, Service, Upload};
use crate::host::{OpContext, Permission};
use crate::pixels::{Rect, Rows, Source, resample};

/// An oval this much larger than a face's box takes in the chin, the ears and the hairline.
const HEAD: f64 = 1.35;
/// Boxes come back on a scale of 1,000, so a larger picture would only cost more.
const FINDING_SIDE: u32 = 1536;
const BY_HAND: &str = "Name the part yourself, with --in WxH+X+Y or --in ellipse:WxH+X+Y.";

/// Stores the mask of the main person or object, and returns its name. Finding none is an error.
pub fn store_subject(picture: &Source, context: &OpContext) -> Result<String> {
    let model = chosen_model(context)?;
    let name = name_for(model.name, picture)?;
    once(&name, context, || {
        pack_mask(&locally(picture, context, |shown, library, notices| {
            models::subject(shown, model, library, notices)
        })?)
    })?;
    let mask = load_mask(&name, picture.shape(), context)?;
    if mask.bounds_above(127).is_none() {
        return Err(not_found(format!("The {} model found no subject in this picture.", model.name)));
    }
    let unsure = mask.weights.iter().filter(|weight| (32..224).contains(*weight)).count();
    if unsure as f64 > 0.2 * mask.coverage() * mask.weights.len() as f64 {
        let message = "The model is unsure where the subject ends: look at the preview.";
        context.notify(Notice::warning(NoticeCode::SubjectUnclear, message));
    }
    Ok(name)
}

/// `--model` names a local model, unless it is there for a prompt in the same step.
fn chosen_model(context: &OpContext) -> Result<&'static Model> {
    let Some(name) = context.ai.model.as_deref() else { return Ok(&U2NETP) };
    let for_service = context.ai.provider.is_some() || name.contains("gemini") || name.starts_with("gpt-");
    models::subject_model(name).or(for_service.then_some(&U2NETP)).ok_or_else(|| {
        Error::invalid(format!("There is no local model {}.", quoted(name)))
            .hint("Use --model u2netp (any subject, the default) or --model modnet (portraits).")
    })
}

/// The box of each face, the largest first; there may be none.
pub fn faces(picture: &Source, context: &OpContext) -> Result<Vec<Rect>> {
    Ok(faces_with_eyes(picture, context)?.into_iter().map(|face| face.bounds).collect())
}

pub fn faces_with_eyes(picture: &Source, context: &OpContext) -> Result<Vec<Face>> {
    locally(picture, context, models::faces)
}

/// Stores a box around each head, and returns their name. Finding none is an error.
pub(super) fn store_heads(picture: &Source, context: &OpContext) -> Result<String> {
    let name = name_for("heads", picture)?;
    let shape = picture.shape();
    let span = |start: u32, length: u32, side: u32| {
        let middle = f64::from(start) + f64::from(length) / 2.0;
        let reach = f64::from(length) * HEAD / 2.0;
        [middle - reach, middle + reach].map(|edge| edge / f64::from(side))
    };
    let head = |face: Rect| -> Edges {
        let [left, right] = span(face.x, face.width, shape.width);
        let [top, bottom] = span(face.y, face.height, shape.height);
        [left, top, right, bottom]
    };
    once(&name, context, || pack_boxes(&faces(picture, context)?.into_iter().map(head).collect::<Vec<_>>()))?;
    let count = match load_boxes(&name, context)?.len() {
        0 => return Err(not_found("No face was found in this picture.".into())),
        1 => "1 face".into(),
        count => format!("{count} faces"),
    };
    context.notify(Notice::note(
        NoticeCode::FacesFound,
        format!("Found {count}; add any that was missed with --or ellipse:WxH+X+Y."),
    ));
    Ok(name)
}

/// Stores a box around each match for `thing`, and returns their name. Finding none is an error.
pub(super) fn store_matches(thing: &str, picture: &Source, context: &OpContext) -> Result<String> {
    let service = Service::finder(&|name| context.host.variable(name))?;
    let upload =
        Upload::picture(&resample::shrink_to(context.space.srgb_source(picture).as_ref(), FINDING_SIDE)?)?;
    let question = format!("find:{thing}");
    let name = service.fingerprint(&Order { prompt: &question, picture: Some(&upload), ..Order::default() });
    once(&name, context, || {
        context.host.permit(Permission::Service)?;
        pack_boxes(&service.find(&upload, thing)?)
    })?;
    match load_boxes(&name, context)?.len() {
        0 => return Err(not_found(format!("{service} did not find {} in this picture.", quoted(thing)))),
        1 => {}
        count => context.notify(Notice::note(
            NoticeCode::SeveralFound,
            format!("Found {count} matches, and used them all."),
        )),
    }
    Ok(name)
}

pub(super) fn locally<T>(
    picture: &Source,
    context: &OpContext,
    run: impl FnOnce(&dyn Rows, &Library, &mut Vec<Notice>) -> Result<T>,
) -> Result<T> {
    let online = context.host.permit(Permission::Download).is_ok();
    let mut library = Library::new(context.host.models_folder(), &|name| context.host.variable(name), online);
    library.monitor = context.host.monitor();
    let mut notices = Vec::new();
    let result = run(context.space.srgb_source(picture).as_ref(), &library, &mut notices);
    notices.into_iter().for_each(|notice| context.notify(notice));
    result
}

fn not_found(message: String) -> Error {
    Error::new(Code::EmptyRegion, message).hint(BY_HAND)
}
