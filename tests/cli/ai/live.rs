//! The real services and the real model hub. These cost money, so they need `IMAGE_LIVE_TESTS=1`.

use crate::harness::{Studio, distance, scene, skipped};

/// A studio that is given `variables` from the real environment, if the switch and one of them are set.
fn live(variables: &[&str]) -> Option<Studio> {
    let set: Vec<_> = variables.iter().filter_map(|name| Some((*name, std::env::var(name).ok()?))).collect();
    if !std::env::var("IMAGE_LIVE_TESTS").is_ok_and(|switch| switch == "1") || set.is_empty() {
        skipped(&format!("it needs IMAGE_LIVE_TESTS=1; it reads {}", variables.join(" or ")));
        return None;
    }
    let mut studio = Studio::with(scene(640, 480));
    set.into_iter().for_each(|(name, value)| studio.set(name, value));
    Some(studio)
}

fn edit_generate_and_fail(mut studio: Studio, provider: &str, key_variable: &str) {
    let before = studio.current();
    studio.ok(&format!("edit 'paint the red house bright blue' --in 50%x50%+0+50% --provider {provider}"));
    assert!(distance(&studio.current(), &before) > 40);
    assert_eq!(
        studio.current().crop_imm(320, 0, 320, 480).to_rgb8(),
        before.crop_imm(320, 0, 320, 480).to_rgb8()
    );
    let stats = &studio.ok(&format!("generate 'a red bicycle' --aspect 16:9 --provider {provider}"))["stats"];
    assert!((stats["width"].as_f64().unwrap() / stats["height"].as_f64().unwrap() - 16.0 / 9.0).abs() < 0.05);
    studio.set(key_variable, "not-a-key");
    assert_eq!(studio.fails(&format!("edit 'add snow' --provider {provider}"), 1)["code"], "BAD_API_KEY");
}

#[test]
fn gemini() {
    let Some(studio) = live(&["GOOGLE_API_KEY", "GEMINI_API_KEY"]) else { return };
    let found = studio.apply(scene(640, 480), "--brightness -100 --in 'find:the sun'").into_rgb8();
    assert_eq!(found[(480, 96)].0, [0; 3]);
    edit_generate_and_fail(studio, "gemini", "GOOGLE_API_KEY");
}

#[test]
fn openai() {
    let Some(studio) = live(&["OPENAI_API_KEY"]) else { return };
    edit_generate_and_fail(studio, "openai", "OPENAI_API_KEY");
}

#[test]
fn the_hub_serves_every_pinned_model() {
    let Some(mut studio) = live(&["IMAGE_LIVE_TESTS"]) else { return };
    studio.set("HF_ENDPOINT", "");
    studio.set("IMAGE_MODELS", "");
    for operations in ["--remove-background", "--remove-background --model modnet", "--blur 4 --in faces"] {
        studio.apply(super::offline::portrait(), operations);
    }
    assert_eq!(super::files_under(&studio.home().join("models")).len(), 3);
}
