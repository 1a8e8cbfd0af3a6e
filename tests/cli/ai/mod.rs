//! Edits by prompt, `generate`, the local models and regions.

mod contracts;
mod downloads;
mod failures;
mod generate;
mod live;
mod mock;
mod offline;
mod paying;
mod prompts;
mod proxies;
mod regions;
mod requests;
pub mod server;

use crate::harness::files_under;
pub use mock::Mock;
use server::{Answer, Server};

const FACE_MODEL: &str = "face_detection_yunet_2023mar.onnx";

/// Whether the real models are at hand. No weights are in the project, so a test may have to do without.
pub fn has_models() -> bool {
    let present = std::env::var_os("IMAGE_MODELS").is_some() && cfg!(feature = "models");
    if !present {
        crate::harness::skipped("it needs the models feature, and IMAGE_MODELS naming a folder of models");
    }
    present
}

/// A hub on this machine that answers every request with the face model, after a redirect. It needs [`has_models`].
pub fn hub_with_face_model() -> Server {
    let folder = std::path::PathBuf::from(std::env::var_os("IMAGE_MODELS").unwrap());
    let model = std::fs::read(folder.join(FACE_MODEL)).unwrap();
    Server::start(move |request, _| match request.path.as_str() {
        "/storage" => Answer::bytes(200, model.clone()),
        _ => Answer::bytes(302, "").with("Location", "/storage"),
    })
}

fn holds(bytes: &[u8], text: &str) -> bool {
    memchr::memmem::find(bytes, text.as_bytes()).is_some()
}
