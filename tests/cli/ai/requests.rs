//! Where a request goes, and what it asks for beyond what was typed.

use serde_json::json;

use super::Mock;
use super::mock::oblige;
use super::server::Answer;
use crate::harness::{TestEnv, scene};

#[test]
fn the_api_version_suits_the_model_and_takes_the_short_form() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("edit 'add snow'");
    env.ok("edit 'add rain' --model gemini-4-image-preview");
    env.set("GOOGLE_GENAI_API_VERSION", "beta");
    env.ok("edit 'add fog'");
    let orders = mock.orders();
    let versions: Vec<_> = orders.iter().filter_map(|order| order.path.split('/').nth(1)).collect();
    assert_eq!(versions, ["v1", "v1beta", "v1beta"]);
}

#[test]
fn a_ratio_that_the_model_rejects_is_dropped_unless_it_was_asked_for() {
    let mut env = TestEnv::with(scene(160, 40));
    env.put("logo.png", scene(16, 16));
    let mock = Mock::start(|order, _| match order.options.get("imageConfig") {
        Some(_) => Answer::json(400, json!({"error": {"message": "Aspect ratio 4:1 is not supported"}})),
        None => oblige(order),
    });
    let mock = mock.serve(&mut env);
    assert_eq!(env.ok("edit 'add this logo' --ref logo.png --model gemini-3-pro-image")["step"], 1);
    assert_eq!(mock.orders().len(), 2);
    assert_eq!(env.fails("generate 'a long bridge' --aspect 4:1", 1)["code"], "AI_REJECTED");
    assert_eq!(mock.orders().len(), 3);
}

#[test]
fn openai_gets_its_own_models_and_the_account_to_bill() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.set("OPENAI_ORG_ID", "org-1");
    env.set("OPENAI_PROJECT_ID", "proj-2");
    env.ok("edit 'add snow' --model dall-e-3");
    env.ok("edit 'add rain' --model chatgpt-image-latest");
    env.ok("edit 'add fog'");
    let orders = mock.orders();
    for order in &orders[..2] {
        assert_eq!(order.path, "/v1/images/edits");
        assert_eq!(order.account, [Some("org-1".into()), Some("proj-2".into())]);
    }
    assert_eq!(orders[2].account, [None, None]);
}

#[test]
fn a_search_holds_the_model_to_a_schema() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("edit --blur 2 --in 'find:a dog'");
    assert_eq!(
        mock.orders()[0].options["responseJsonSchema"]["items"]["required"],
        json!(["label", "box_2d"])
    );
}
