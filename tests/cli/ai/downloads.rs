//! Fetching models, from a loopback hub.
#![cfg(feature = "models")]

use std::fs;

use super::server::{Answer, Server};
use super::{FACE_MODEL as FILE, files_under, has_models, hub_with_face_model};
use crate::harness::{TestEnv, codes, scene};

const BLUR_FACES: &str = "edit --blur 4 --in faces";

fn env_without_models(hub: &Server) -> TestEnv {
    let mut env = TestEnv::with(super::offline::portrait());
    env.set("IMAGE_MODELS", "");
    env.set("HF_ENDPOINT", &hub.address);
    env
}

#[test]
fn a_model_is_downloaded_once_from_its_pinned_revision() {
    if !has_models() {
        return;
    }
    let hub = hub_with_face_model();
    let env = env_without_models(&hub);
    assert!(env.ok(BLUR_FACES)["notes"][0]["message"].to_string().contains("MIT"));
    let pinned =
        format!("/opencv/face_detection_yunet/resolve/3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/{FILE}");
    assert_eq!(hub.requests()[0].path, pinned);
    env.ok("apply photo.png --blur 4 --in faces -o once.png");
    assert_eq!(hub.requests().len(), 2);
    fs::write(env.home().join("models").join(FILE), "damaged").unwrap();
    assert!(
        codes(&env.ok("apply photo.png --blur 4 --in faces -o again.png"), "notes")
            .contains(&"MODEL_DOWNLOADED")
    );
}

#[test]
fn a_failed_download_leaves_nothing_and_says_where_to_put_the_file() {
    for (answer, code) in [
        (Answer::bytes(403, ""), "MODEL_MISSING"),
        (Answer::bytes(200, vec![0; 232_589]), "MODEL_DAMAGED"),
        (Answer::Endless, "MODEL_DAMAGED"),
    ] {
        let hub = Server::start(move |_, _| answer.clone());
        let env = env_without_models(&hub);
        let error = env.fails(BLUR_FACES, 1);
        let folder = env.home().join("models");
        assert_eq!(error["code"], code);
        assert!(error["hint"].as_str().unwrap().contains(folder.join(FILE).to_str().unwrap()), "{error:#}");
        assert!(files_under(&folder).is_empty() && env.ok("show")["step"] == 0);
    }
}

#[test]
fn nothing_is_downloaded_over_a_given_file_or_under_root() {
    let hub = Server::start(|_, _| Answer::bytes(404, ""));
    let mut env = env_without_models(&hub);
    env.put("field.png", scene(48, 32));
    assert_eq!(
        env.fails("--root . apply field.png --remove-background -o out.png", 1)["code"],
        "MODEL_MISSING"
    );
    env.write(FILE, "not a model");
    env.set("IMAGE_MODELS", ".");
    assert_eq!(env.fails(BLUR_FACES, 1)["code"], "MODEL_DAMAGED");
    assert!(hub.requests().is_empty());
}

#[test]
fn a_missing_model_comes_with_the_way_to_do_without_it() {
    let hub = Server::start(|_, _| Answer::bytes(403, ""));
    let hint = env_without_models(&hub).fails("edit --remove-background", 1)["hint"].to_string();
    assert!(hint.contains("--in color:") && hint.contains("--trim"), "{hint}");
}

#[test]
fn the_hubs_own_variables_are_honoured() {
    let storage = Server::start(|_, _| Answer::bytes(404, ""));
    let location = storage.address.clone();
    let hub = Server::start(move |_, count| match count {
        0 => Answer::bytes(429, "").with("Retry-After", "0"),
        _ => Answer::bytes(302, "").with("Location", &location),
    });
    let mut env = env_without_models(&hub);
    env.set("HF_TOKEN", "hf_secret");
    let error = env.fails(BLUR_FACES, 1).to_string();
    assert!(error.contains(&hub.address) && !error.contains("hf_secret"), "{error}");
    assert_eq!(hub.requests()[1].header("authorization"), Some("Bearer hf_secret"));
    assert_eq!(storage.requests()[0].header("authorization"), None);

    env.set("HF_HUB_OFFLINE", 1);
    assert!(env.fails(BLUR_FACES, 1)["message"].to_string().contains("HF_HUB_OFFLINE"));
    assert_eq!(hub.requests().len(), 2);
}
