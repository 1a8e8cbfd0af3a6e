//! What each service accepts, written from its published wire format and not from our client.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};

use super::server::Request;

pub const KEY: &str = "sk-test-0123456789abcdef";
const GEMINI_ASPECTS: &str = "1:1 2:3 3:2 3:4 4:3 4:5 5:4 9:16 16:9 21:9 1:4 4:1 1:8 8:1";

/// A request, whichever service it was for.
#[derive(Clone, Default)]
pub struct Order {
    pub path: String,
    pub model: String,
    pub prompt: String,
    pub files: Vec<Vec<u8>>,
    /// Gemini's `generationConfig`, or OpenAI's fields.
    pub options: Value,
    /// OpenAI's organisation and project.
    pub account: [Option<String>; 2],
}

macro_rules! require {
    ($condition:expr) => {
        if !$condition {
            return Err(stringify!($condition).into());
        }
    };
}

/// The order in `request`, or the rule that it breaks.
pub fn read(request: &Request) -> Result<Order, String> {
    require!(request.method == "POST" && !request.path.contains(KEY));
    let order = if request.path.contains("/images/") { openai(request) } else { gemini(request) }?;
    require!(!order.prompt.is_empty());
    let account =
        ["OpenAI-Organization", "OpenAI-Project"].map(|name| request.header(name).map(String::from));
    Ok(Order { path: request.path.clone(), account, ..order })
}

fn gemini(request: &Request) -> Result<Order, String> {
    let route = request.path.strip_suffix(":generateContent").and_then(|path| path.split_once("/models/"));
    let (version, model) = route.ok_or("unknown route")?;
    let is_stable = ["-latest", "-preview", "-exp"].iter().all(|part| !model.contains(part));
    require!(version == "/v1beta" || (version == "/v1" && is_stable));
    require!(request.header("x-goog-api-key") == Some(KEY) && request.header("authorization").is_none());
    require!(request.header("content-type") == Some("application/json") && request.body.len() < 20_000_000);
    let body: Value = serde_json::from_slice(&request.body).map_err(|cause| cause.to_string())?;
    require!(body["contents"][0]["role"] == "user");
    let mut order =
        Order { model: model.into(), options: body["generationConfig"].clone(), ..Order::default() };
    for part in body["contents"][0]["parts"].as_array().ok_or("no parts")? {
        order.prompt += part["text"].as_str().unwrap_or_default();
        if let Some(data) = part["inlineData"]["data"].as_str() {
            let file = STANDARD.decode(data).map_err(|cause| cause.to_string())?;
            require!(part["inlineData"]["mimeType"] == media_type(&file));
            order.files.push(file);
        }
    }
    let wants_picture =
        order.options["responseModalities"].as_array().is_some_and(|kinds| kinds.contains(&"IMAGE".into()));
    require!(wants_picture != model.ends_with("-flash") && order.files.len() <= 14);
    for (name, value) in order.options["imageConfig"].as_object().into_iter().flatten() {
        let allowed = match name.as_str() {
            "aspectRatio" => GEMINI_ASPECTS,
            "imageSize" => "1K 2K 4K",
            _ => "",
        };
        require!(allowed.split(' ').any(|known| value == known));
    }
    Ok(order)
}

fn openai(request: &Request) -> Result<Order, String> {
    require!(request.header("authorization") == Some(&format!("Bearer {KEY}")));
    let content_type = request.header("content-type").unwrap_or_default();
    let (options, files) = if request.path == "/v1/images/generations" {
        require!(content_type == "application/json");
        (serde_json::from_slice(&request.body).map_err(|cause| cause.to_string())?, Vec::new())
    } else {
        require!(request.path == "/v1/images/edits");
        multipart(
            &request.body,
            content_type.strip_prefix("multipart/form-data; boundary=").ok_or("not a form")?,
        )?
    };
    require!(
        options
            .keys()
            .all(|name| ["model", "prompt", "size", "background", "output_format"].contains(&name.as_str()))
    );
    let text = |name| options.get(name).and_then(Value::as_str).map(String::from);
    if let Some(size) = text("size") {
        let sides: Vec<u32> = size.split('x').filter_map(|side| side.parse().ok()).collect();
        require!(sides.len() == 2 && sides.iter().all(|side| side % 16 == 0 && *side <= 3840));
        require!(sides[0] <= 3 * sides[1] && sides[1] <= 3 * sides[0]);
        require!((655_360..=8_294_400).contains(&(sides[0] * sides[1])));
    }
    let model = text("model").ok_or("no model")?;
    let prompt = text("prompt").unwrap_or_default();
    Ok(Order { model, prompt, files, options: options.into(), ..Order::default() })
}

type Form = (Map<String, Value>, Vec<Vec<u8>>);

fn multipart(body: &[u8], boundary: &str) -> Result<Form, String> {
    let mut fields = Map::new();
    let mut files = Vec::new();
    let mut file_fields = Vec::new();
    let marks: Vec<usize> = memchr::memmem::find_iter(body, format!("--{boundary}").as_bytes()).collect();
    for pair in marks.windows(2) {
        let part = &body[pair[0]..pair[1] - 2];
        let (head, content) =
            part.split_at(memchr::memmem::find(part, b"\r\n\r\n").ok_or("a part has no head")? + 4);
        let head = String::from_utf8_lossy(head).to_lowercase();
        let name = head.split('"').nth(1).ok_or("a part has no name")?.to_owned();
        if head.contains("filename=") {
            require!(head.contains(&format!("content-type: {}", media_type(content))));
            files.push(content.to_vec());
            file_fields.push(name);
        } else {
            fields.insert(name, String::from_utf8_lossy(content).into());
        }
    }
    require!((1..=16).contains(&files.len()));
    require!(file_fields.iter().all(|name| name == if files.len() == 1 { "image" } else { "image[]" }));
    Ok((fields, files))
}

fn media_type(file: &[u8]) -> &'static str {
    match file {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, ..] => "image/jpeg",
        _ => "not a picture",
    }
}
