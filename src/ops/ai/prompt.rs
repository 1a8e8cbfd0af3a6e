//! `--prompt`: an edit described in words and made by a service.

use std::sync::Arc;

use super::fitting::Fitting;
use super::purchase::{self, PaidResult, PromptRequest};
use super::remove_background;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values::rounded;
use crate::external::models::subject_model;
use crate::external::services::Upload;
use crate::host::OpContext;
use crate::ops::{Action, Call, Group, Op, Setting, Value, ValueKind};
use crate::pixels::{Picture, Placement, Rect, Shape, Source, Space, crop, map_rows};

pub const OP: Op = Op {
    name: "prompt",
    group: Group::Ai,
    summary: "Have Gemini or OpenAI make an edit described in words",
    details: "Sends the picture, at most 2048 pixels a side and without metadata, to a paid service, which needs \
              GEMINI_API_KEY or, with --provider openai, OPENAI_API_KEY. The service redraws all that it is sent, so \
              use --in: then only that part and its surroundings are sent, and the rest stays exactly as it is. \
              --ref adds a reference picture. The reply is kept, so undo, redo and asking again cost nothing.",
    keywords: "ai, generative, inpaint, remove object, replace, add, restyle, gemini, openai, instruction",
    value: Value::Quoted("TEXT"),
    kind: ValueKind::Text,
    range: "an instruction in words",
    example: "'add a rainbow'",
    settings: &[Setting::new("seed", "N", "a whole number; another one buys another take")],
    featured: true,
    placement: |_| Placement::Absolute,
    calls_service: |call| !remove_background::is_asked_by(call.text()),
    parse,
    ..Op::BASE
};

/// Pixels of surroundings that even the smallest region is sent with.
const MIN_MARGIN: u32 = 16;

fn parse(call: &Call) -> Result<Action> {
    purchase::check_prompt(call.text())?;
    let seed = purchase::seed(call.setting("seed"))?;
    let call = call.clone();
    let (Some(reply), Some(fitting)) = (call.resolved("reply"), call.resolved_json::<Fitting>("fitting")?)
    else {
        return Ok(Action::resolve(move |picture, context| {
            Ok(vec![resolve(&call, seed, picture, context)?])
        }));
    };
    let reply = reply.to_owned();
    Ok(Action::filter(move |picture, context| {
        let mut patch = fitting.fit(&purchase::decode(&Arc::new(context.load_asset(&reply)?))?, picture)?;
        Space::SRGB.convert(&mut patch, &context.space);
        Ok(paste(picture.clone(), patch, fitting.area))
    }))
}

fn resolve(call: &Call, seed: Option<u32>, picture: &Source, context: &OpContext) -> Result<Call> {
    let is_remote = |name: &str| subject_model(name).is_none();
    let names_service = context.ai.provider.is_some()
        || !context.ai.references.is_empty()
        || context.ai.model.as_deref().is_some_and(is_remote);
    if remove_background::is_asked_by(call.text()) && !names_service {
        let message =
            "Done locally as --remove-background; nothing was sent. To use a service, add --provider.";
        context.notify(Notice::note(NoticeCode::DoneOffline, message));
        return Ok(Call::bare(remove_background::OP.name));
    }
    let area = area_to_send(picture.shape(), context);
    let shown = context.space.srgb_source(picture);
    let part = crop(&shown, area);
    let upload = Upload::picture(part.as_ref())?;
    let purchase =
        PromptRequest { prompt: call.text(), picture: Some(&upload), aspect: None, seed }.send(context)?;
    let Shape { width, height, .. } = upload.shape;
    if (width, height) != (area.width, area.height) {
        context.notify(Notice::note(
            NoticeCode::ResizedForApi,
            format!("Resized to {width}x{height} for API compatibility."),
        ));
    }
    let fitting = Fitting::choose(&purchase.picture, part.as_ref(), area, context)?;
    let changed = fitting.changed_share(&purchase.picture, &shown, context.region.as_deref())?;
    report(&purchase, &fitting, changed, context);
    call.clone().with_resolved("reply", purchase.name).with_resolved_json("fitting", &fitting)
}

/// The step's region with enough around it for the service to match light and texture.
fn area_to_send(shape: Shape, context: &OpContext) -> Rect {
    let region = context.region.as_ref().and_then(|mask| mask.bounds_above(0));
    region.map_or(shape.bounds(), |region| {
        region.grown((region.width.max(region.height) / 4).max(MIN_MARGIN), shape.bounds())
    })
}

fn report(purchase: &PaidResult, fitting: &Fitting, changed: f64, context: &OpContext) {
    let percent = rounded(changed * 100.0, 1);
    let reply = purchase.picture.shape();
    context.notify(Notice::note(
        NoticeCode::AiChanged,
        format!("{} changed {percent}% of the picture.", purchase.maker),
    ));
    let factor = rounded(fitting.enlargement(), 1);
    if factor > 1.0 {
        let advice = if context.region.is_some() { " in the region" } else { "; --in keeps the rest sharp" };
        let message = format!(
            "Its {}x{} reply was enlarged {factor} times, so fine detail is lost{advice}.",
            reply.width, reply.height
        );
        context.notify(Notice::note(NoticeCode::DetailLost, message));
    }
}

fn paste(picture: Source, patch: Picture, area: Rect) -> Source {
    let shape = Shape { alpha: patch.shape().alpha, ..picture.shape() };
    if area == shape.bounds() {
        return patch.into_source();
    }
    map_rows(shape, picture.reach(), move |rows| {
        let mut strip = picture.read(rows.clone())?.convert(shape.alpha, shape.is_16_bit);
        if let Some(part) = area.intersect(Rect::between(0, rows.start, shape.width, rows.end)) {
            strip.paste(&patch.crop(Rect { x: 0, y: part.y - area.y, ..part }), part.x, part.y - rows.start);
        }
        Ok(strip)
    })
}
