//! The `models` command, and the text models' download from a loopback hub.
#![cfg(feature = "models")]

use std::fs;
use std::path::PathBuf;

use super::{draw, text};
use crate::ai::has_models;
use crate::ai::server::{Answer, Server};
use crate::harness::{TestEnv, codes};

#[test]
fn a_missing_model_is_listed_and_says_where_to_get_it() {
    let mut env = TestEnv::new();
    env.set("IMAGE_MODELS", "");
    env.set("HF_HUB_OFFLINE", 1);
    let listed = env.ok("models");
    assert!(listed["models"].as_array().unwrap().iter().all(|model| model["present"] == false));
    assert_eq!(listed["next"][0], "image models --fetch");
    assert_eq!(env.fails("models --fetch", 1)["code"], "MODEL_MISSING");
    env.fails("models --fetch tesseract", 2);
    draw(&env, "note.png", [60, 30], &text(10, 20, "Hello"));
    let hint = env.fails("ocr note.png", 1)["hint"].to_string();
    assert!(hint.contains("PaddlePaddle/PP-OCRv6_small_det_onnx") && hint.contains("IMAGE_MODELS"), "{hint}");
}

#[test]
fn fetching_takes_all_that_can_be_had() {
    if !has_models() {
        return;
    }
    let folder = PathBuf::from(std::env::var_os("IMAGE_MODELS").unwrap());
    let hub = Server::start(move |request, _| {
        let network =
            ["det", "rec"].into_iter().find(|name| request.path.contains(&format!("small_{name}_onnx")));
        let names = network.into_iter().flat_map(|name| [format!("{name}_small"), format!("small_{name}")]);
        let file =
            names.filter_map(|name| fs::read(folder.join(format!("PP-OCRv6_{name}.onnx"))).ok()).next();
        file.map_or(Answer::bytes(404, ""), |file| Answer::bytes(200, file))
    });
    let mut env = TestEnv::new();
    env.set("IMAGE_MODELS", "");
    env.set("HF_ENDPOINT", &hub.address);
    let (status, answer) = env.json("models --fetch");
    assert!(status == 1 && codes(&answer, "notes") == ["MODEL_DOWNLOADED"; 2], "{answer:#}");
    let requests = hub.requests().len();
    env.ok("models --fetch ocr-detect ocr-read");
    draw(&env, "note.png", [60, 30], &text(10, 20, "Hello"));
    assert_eq!(env.ok("ocr note.png")["text"], "Hello");
    assert_eq!(hub.requests().len(), requests);
}
