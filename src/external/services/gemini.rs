//! Gemini's `generateContent`: pictures from an image model, and boxes from a text model.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Aspect, Edges, Order, ProviderInfo, Service, Upload};
use crate::base::code::Code;
use crate::base::error::{Error, Result};

pub const INFO: ProviderInfo = ProviderInfo {
    title: "Gemini",
    key_variables: &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    account_variables: &[],
    key_page: "https://aistudio.google.com/apikey",
    base_variable: "GOOGLE_GEMINI_BASE_URL",
    base: "https://generativelanguage.googleapis.com",
    model: "gemini-nano-banana-3",
    not_found_hint: "Name another model with --model, such as gemini-nano-banana-2.1 (IMAGE_FIND_MODEL for find:), \
                     or set GOOGLE_GENAI_API_VERSION=v1beta. Check GOOGLE_GEMINI_BASE_URL if it is set.",
};
pub const FINDING_MODEL: &str = "gemini-3.8-flash";

/// Each of these is also taken on its side, except the last.
const WIDE_ASPECTS: [Aspect; 7] =
    [Aspect(3, 2), Aspect(4, 3), Aspect(5, 4), Aspect(16, 9), Aspect(4, 1), Aspect(8, 1), Aspect(21, 9)];
/// About the pixels of a reply at the default size, 1K.
const PIXELS_AT_1K: usize = 1_100_000;
/// Parts of the names of models that make nothing larger than 1K.
const ONLY_1K: [&str; 2] = ["-lite", "2.5-flash"];
/// Parts of the names of models that only `v1beta` serves.
const ONLY_BETA: [&str; 3] = ["-latest", "-preview", "-exp"];
const MAX_BOXES: usize = 100;

/// The name as it goes into an address, where nothing but a name may go.
pub fn model_name(model: &str) -> Result<&str> {
    let name = model.strip_prefix("models/").unwrap_or(model);
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c)) {
        return Err(Error::invalid(format!("{model:?} is not the name of a Gemini model."))
            .hint(format!("Use a name such as {}", INFO.model)));
    }
    Ok(name)
}

pub fn versioned(base: &str, model: &str, version: Option<String>) -> String {
    let version = match version.as_deref() {
        // Google's own SDK takes these short forms.
        Some("beta") => "v1beta",
        Some("alpha") => "v1alpha",
        Some(version) => version,
        None if ONLY_BETA.iter().any(|part| model.contains(part)) => "v1beta",
        None => "v1",
    };
    format!("{base}/{version}")
}

pub fn paint(service: &Service, order: &Order<'_>) -> Result<Vec<u8>> {
    let mut plain = json!({"responseModalities": ["TEXT", "IMAGE"]});
    if let Some(seed) = order.seed {
        plain["seed"] = seed.into();
    }
    let mut shaped = plain.clone();
    if let Some(aspect) = aspect(order)? {
        shaped["imageConfig"]["aspectRatio"] = aspect.to_string().into();
    }
    let is_large = order.picture.is_some_and(|picture| picture.shape.pixels() > PIXELS_AT_1K);
    if is_large && !ONLY_1K.iter().any(|part| service.model.contains(part)) {
        shaped["imageConfig"]["imageSize"] = "2K".into();
    }
    let send = |config| generate_content(service, order.uploads(), order.prompt, config);
    // Models differ in the sizes and ratios that they take, and a rejected request is not billed.
    let is_shaped_unasked = order.aspect.is_none() && shaped != plain;
    let reply = match send(&shaped) {
        Err(error) if error.code == Code::AiRejected && is_shaped_unasked => send(&plain),
        outcome => outcome,
    }?;
    let picture = |part: &Value| part.get("inlineData").or(part.get("inline_data")).cloned();
    match parts(&reply).rev().find_map(picture) {
        Some(picture) => service.unpack(picture["data"].as_str().unwrap_or_default()),
        None => Err(abnormal_ending(service, &reply).unwrap_or_else(|| match reply.get("candidates") {
            Some(Value::Array(_)) => service.no_picture(&text(&reply)),
            _ => service.malformed("it has no candidates"),
        })),
    }
}

pub fn find(service: &Service, picture: &Upload, thing: &str) -> Result<Vec<Edges>> {
    let prompt = format!(
        "Find this in the picture: {thing}\n\nAnswer with a JSON list that has one object for each match, \
         with \"label\" and \"box_2d\" as [ymin, xmin, ymax, xmax] on a scale of 0 to 1000. \
         If it is not in the picture, answer with an empty list."
    );
    let corners = json!({"type": "array", "items": {"type": "integer"}, "minItems": 4, "maxItems": 4});
    let fields = json!({"label": {"type": "string"}, "box_2d": corners});
    let entry = json!({"type": "object", "properties": fields, "required": ["label", "box_2d"]});
    let schema = json!({"type": "array", "items": entry});
    let config = json!({"responseMimeType": "application/json", "responseJsonSchema": schema});
    let reply = generate_content(service, std::iter::once(picture), &prompt, &config)?;
    let answer = text(&reply);
    boxes(&answer).ok_or_else(|| {
        abnormal_ending(service, &reply)
            .unwrap_or_else(|| service.malformed(&format!("it gives no box in “{answer}”")))
    })
}

fn generate_content<'a>(
    service: &Service,
    uploads: impl Iterator<Item = &'a Upload>,
    prompt: &str,
    config: &Value,
) -> Result<Value> {
    let key = service.credential("")?;
    let inline = |upload: &Upload| json!({"inlineData": {"mimeType": upload.media_type(), "data": STANDARD.encode(&upload.bytes)}});
    let parts: Vec<Value> = uploads.map(inline).chain([json!({"text": prompt})]).collect();
    let body =
        json!({"contents": [{"role": "user", "parts": parts}], "generationConfig": config}).to_string();
    let address = format!("{}/models/{}:generateContent", service.base, service.model);
    service.ask(|client| {
        let request = client.post(&address).header("x-goog-api-key", key.clone());
        Ok(request.header("content-type", "application/json").body(body.clone()))
    })
}

/// The ratio to ask for. Left alone, a reply takes the shape of the last picture sent, which is
/// right for an edit unless references follow it.
fn aspect(order: &Order<'_>) -> Result<Option<Aspect>> {
    let tall = WIDE_ASPECTS[..WIDE_ASPECTS.len() - 1].iter().map(|wide| Aspect(wide.1, wide.0));
    let known: Vec<_> = [Aspect(1, 1)].into_iter().chain(WIDE_ASPECTS).chain(tall).collect();
    let nearest = |to: Aspect| known.iter().copied().min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)));
    let Some(wanted) = order.aspect else {
        return Ok(order
            .picture
            .filter(|_| !order.references.is_empty())
            .map(Upload::aspect)
            .and_then(nearest));
    };
    nearest(wanted).filter(|found| found.distance(wanted) < 0.005).map(Some).ok_or_else(|| {
        let list: Vec<_> = known.iter().map(Aspect::to_string).collect();
        Error::invalid(format!("Gemini cannot make a picture of --aspect {wanted}."))
            .hint(format!("Use one of {}, and crop afterwards.", list.join(" ")))
    })
}

/// The parts of the answer, without the model's drafts.
fn parts(reply: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    let parts = reply["candidates"][0]["content"]["parts"].as_array();
    parts.into_iter().flatten().filter(|part| part["thought"] != true)
}

fn text(reply: &Value) -> String {
    let mut text: String = parts(reply).filter_map(|part| part["text"].as_str()).collect();
    for message in [&reply["candidates"][0]["finishMessage"], &reply["promptFeedback"]["blockReasonMessage"]]
    {
        text.extend(message.as_str().map(|message| format!(" {message}")));
    }
    text
}

/// The error that the reply's `blockReason` or `finishReason` stands for, if it stands for one.
fn abnormal_ending(service: &Service, reply: &Value) -> Option<Error> {
    let ending = reply["candidates"][0]["finishReason"].as_str();
    match reply["promptFeedback"]["blockReason"].as_str().or(ending)? {
        "" | "STOP" | "NO_IMAGE" | "MAX_TOKENS" | "CONTINUATION" | "FINISH_REASON_UNSPECIFIED" => None,
        fault @ ("MALFORMED_RESPONSE"
        | "MALFORMED_FUNCTION_CALL"
        | "UNEXPECTED_TOOL_CALL"
        | "TOO_MANY_TOOL_CALLS"
        | "MISSING_THOUGHT_SIGNATURE") => Some(service.malformed(&format!("the model failed with {fault}"))),
        "PUP_LIMITED_DISABLED" => Some(service.account_disabled(&text(reply))),
        reason => Some(service.refused(reason, &text(reply))),
    }
}

/// The boxes in a model's answer, which may wrap its JSON in prose or a code fence.
fn boxes(answer: &str) -> Option<Vec<Edges>> {
    let json = &answer[answer.find(['[', '{'])?..];
    let found: Value = serde_json::Deserializer::from_str(json).into_iter().next()?.ok()?;
    let mut boxes = Vec::new();
    collect_boxes(&found, &mut boxes);
    boxes.truncate(MAX_BOXES);
    let is_empty_list = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
    let says_none =
        is_empty_list(&found) || found.as_object().is_some_and(|all| all.values().any(is_empty_list));
    (says_none || !boxes.is_empty()).then_some(boxes)
}

/// Every list of four numbers, at any depth, so that one odd entry does not lose the others.
fn collect_boxes(value: &Value, boxes: &mut Vec<Edges>) {
    if let Ok(corners) = <[f64; 4]>::deserialize(value) {
        let [top, left, bottom, right] = corners.map(|edge| (edge / 1000.0).clamp(0.0, 1.0));
        return boxes.push([left.min(right), top.min(bottom), left.max(right), top.max(bottom)]);
    }
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_boxes(item, boxes)),
        Value::Object(fields) => match fields.get("box_2d") {
            Some(corners) => collect_boxes(corners, boxes),
            None => fields.values().for_each(|field| collect_boxes(field, boxes)),
        },
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_are_read_however_the_model_wraps_them() {
        let one = r#"{"label": "car", "box_2d": [100, 200, 500, 1200]}"#;
        for answer in [one.into(), format!("```json\n[{one}]\n```"), format!(r#"{{"boxes": [{one}]}}"#)] {
            assert_eq!(boxes(&answer), Some(vec![[0.2, 0.1, 1.0, 0.5]]), "{answer}");
        }
        let nested = r#"[{"box_2d": [[100, 200, 500, 1200]]}]"#;
        for answer in [nested.into(), format!("[[{one}]]"), format!(r#"[{{"label": "bus"}}, {one}]"#)] {
            assert_eq!(boxes(&answer), Some(vec![[0.2, 0.1, 1.0, 0.5]]), "{answer}");
        }
        assert_eq!(boxes("[]"), Some(vec![]));
        for answer in ["I see no car.", r#"[{"box_2d": [1, 2, 3]}]"#, "[{", "{}"] {
            assert_eq!(boxes(answer), None, "{answer}");
        }
    }
}
