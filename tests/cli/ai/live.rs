//! The real services and the real model hub. These cost money, so they need `IMAGE_LIVE_TESTS=1`.

use crate::harness::{TestEnv, distance, scene, skipped};

/// An environment that is given `variables` from the real environment, if the switch and one of them are set.
fn live(variables: &[&str]) -> Option<TestEnv> {
    let set: Vec<_> = variables.iter().filter_map(|name| Some((*name, std::env::var(name).ok()?))).collect();
    if !std::env::var("IMAGE_LIVE_TESTS").is_ok_and(|switch| switch == "1") || set.is_empty() {
        skipped(&format!("it needs IMAGE_LIVE_TESTS=1; it reads {}", variables.join(" or ")));
        return None;
    }
    let mut env = TestEnv::with(scene(640, 480));
    set.into_iter().for_each(|(name, value)| env.set(name, value));
    Some(env)
}

fn edit_generate_and_fail(mut env: TestEnv, provider: &str, key_variable: &str) {
    let before = env.current();
    env.ok(&format!("edit 'paint the red house bright blue' --in 50%x50%+0+50% --provider {provider}"));
    assert!(distance(&env.current(), &before) > 40);
    assert_eq!(
        env.current().crop_imm(320, 0, 320, 480).to_rgb8(),
        before.crop_imm(320, 0, 320, 480).to_rgb8()
    );
    let stats = &env.ok(&format!("generate 'a red bicycle' --aspect 16:9 --provider {provider}"))["stats"];
    assert!((stats["width"].as_f64().unwrap() / stats["height"].as_f64().unwrap() - 16.0 / 9.0).abs() < 0.05);
    env.set(key_variable, "not-a-key");
    assert_eq!(env.fails(&format!("edit 'add snow' --provider {provider}"), 1)["code"], "BAD_API_KEY");
}

#[test]
fn gemini() {
    let Some(env) = live(&["GOOGLE_API_KEY", "GEMINI_API_KEY"]) else { return };
    let found = env.apply(scene(640, 480), "--brightness -100 --in 'find:the sun'").into_rgb8();
    assert_eq!(found[(480, 96)].0, [0; 3]);
    edit_generate_and_fail(env, "gemini", "GOOGLE_API_KEY");
}

#[test]
fn openai() {
    let Some(env) = live(&["OPENAI_API_KEY"]) else { return };
    edit_generate_and_fail(env, "openai", "OPENAI_API_KEY");
}

#[test]
fn the_hub_serves_every_pinned_model() {
    let Some(mut env) = live(&["IMAGE_LIVE_TESTS"]) else { return };
    env.set("HF_ENDPOINT", "");
    env.set("IMAGE_MODELS", "");
    for operations in ["--remove-background", "--remove-background --model modnet", "--blur 4 --in faces"] {
        env.apply(super::offline::portrait(), operations);
    }
    assert_eq!(super::files_under(&env.home().join("models")).len(), 3);
}
