//! `generate`.

use serde_json::json;

use super::{Mock, files_under};
use crate::harness::{TestEnv, load, scene};

#[test]
fn each_picture_opens_as_a_new_session_at_its_own_size() {
    let mut env = TestEnv::new();
    let mock = Mock::obliging().serve(&mut env);
    for (provider, name) in [("gemini", "red-bicycle"), ("openai", "red-bicycle-2")] {
        let answer = env.ok(&format!("generate 'A red bicycle!' --aspect 16:9 --provider {provider}"));
        assert_eq!((&answer["session"], &answer["step"]), (&json!(name), &json!(0)));
        assert_eq!(load(answer["output"].as_str().unwrap().as_ref()), scene(96, 64).into());
    }
    let orders = mock.orders();
    assert_eq!(orders[0].options["imageConfig"]["aspectRatio"], "16:9");
    assert_eq!(
        (orders[1].path.as_str(), &orders[1].options["size"]),
        ("/v1/images/generations", &json!("1680x944"))
    );
    assert_eq!(env.ok("edit --flip h")["session"], "red-bicycle-2");
    env.fails("close red-bicycle", 3);
    assert!(files_under(&env.home().join("paid")).is_empty());
}

#[test]
fn references_are_sent_with_the_prompt() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    for provider in ["gemini", "openai"] {
        env.ok(&format!("generate 'in this style' --ref photo.png --aspect 2:3 --provider {provider}"));
    }
    assert!(mock.orders().iter().all(|order| order.picture(0) == scene(48, 32).into()));
    assert_eq!(mock.orders()[1].options["size"], "1024x1536");
}

#[test]
fn wrong_values_are_refused_before_anything_is_paid_for() {
    let mut env = TestEnv::new();
    let mock = Mock::obliging().serve(&mut env);
    for rest in [
        "' '",
        "x --aspect wide",
        "x --aspect 7:5",
        "x --aspect 8:1 --provider openai",
        "x --provider acme",
        "x --seed 0.5",
        "x --session a/b",
    ] {
        env.fails(&format!("generate {rest}"), 2);
    }
    assert!(mock.orders().is_empty());
}

#[test]
fn a_picture_that_could_not_be_opened_is_not_bought_again() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("edit --flip h");
    env.fails("generate 'a red bicycle' --session photo", 3);
    assert_eq!(env.ok("generate 'a red bicycle' --session bicycle")["session"], "bicycle");
    assert_eq!(mock.orders().len(), 1);
}
