//! A stand-in for both services. A request that breaks a wire contract fails the test.

use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{DynamicImage, ImageFormat};
use serde_json::{Value, json};

use super::contracts::{self, KEY, Order};
use super::server::{Answer, Server};
use crate::harness::{TestEnv, scene};

pub struct Mock(Server);

impl Mock {
    /// `answer` is given each sound order and how many came before it.
    pub(super) fn start(answer: impl Fn(&Order, usize) -> Answer + Send + 'static) -> Self {
        Self(Server::start(move |request, count| match contracts::read(request) {
            Ok(order) => answer(&order, count),
            Err(rule) => Answer::json(400, json!({"error": {"message": format!("broken contract: {rule}")}})),
        }))
    }

    pub fn obliging() -> Self {
        Self::start(|order, _| oblige(order))
    }

    /// Calls `wait` before each answer.
    pub fn obliging_after(wait: impl Fn() + Send + 'static) -> Self {
        Self::start(move |order, _| {
            wait();
            oblige(order)
        })
    }

    pub(super) fn always(answer: Answer) -> Self {
        Self::start(move |_, _| answer.clone())
    }

    pub(super) fn painting(picture: impl Into<DynamicImage>) -> Self {
        let file = png(&picture.into());
        Self::start(move |order, _| deliver(order, &file))
    }

    /// Points `env` at this server, for as long as the result lives.
    #[must_use]
    pub fn serve(self, env: &mut TestEnv) -> Self {
        env.set("GEMINI_API_KEY", KEY);
        env.set("OPENAI_API_KEY", KEY);
        env.set("GOOGLE_GEMINI_BASE_URL", &self.0.address);
        env.set("OPENAI_BASE_URL", format!("{}/v1/", self.0.address));
        self
    }

    pub(super) fn orders(&self) -> Vec<Order> {
        self.0.requests().iter().map(|request| contracts::read(request).unwrap()).collect()
    }
}

impl Order {
    pub fn picture(&self, index: usize) -> DynamicImage {
        image::load_from_memory(&self.files[index]).unwrap()
    }
}

/// Finds anything in one place, edits by making a negative, and generates a landscape.
pub fn oblige(order: &Order) -> Answer {
    if order.prompt.contains("box_2d") {
        return candidate("STOP", json!([{"text": r#"[{"label": "it", "box_2d": [250, 100, 750, 600]}]"#}]));
    }
    let picture = if order.files.is_empty() { scene(96, 64).into() } else { negative(order.picture(0)) };
    deliver(order, &png(&picture))
}

/// A successful reply with `file`, in the form of the service that `order` went to.
pub fn deliver(order: &Order, file: &[u8]) -> Answer {
    if order.path.contains("/images/") {
        Answer::json(200, json!({"created": 1, "data": [{"b64_json": STANDARD.encode(file)}]}))
    } else {
        candidate(
            "STOP",
            json!([{"text": "Here it is."}, {"inlineData": {"mimeType": "image/png", "data": STANDARD.encode(file)}}]),
        )
    }
}

pub fn candidate(ending: &str, parts: Value) -> Answer {
    Answer::json(
        200,
        json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": ending}]}),
    )
}

pub fn negative(picture: impl Into<DynamicImage>) -> DynamicImage {
    let mut picture = picture.into();
    picture.invert();
    picture
}

pub fn png(picture: &DynamicImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}
