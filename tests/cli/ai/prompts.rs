//! What a prompt sends, and how the reply is fitted back.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use image::imageops::FilterType::Triangle;
use image::{DynamicImage, GenericImageView, Rgb, RgbImage};
use serde_json::json;

use super::contracts::KEY;
use super::mock::{candidate, negative, png};
use super::server::{Answer, Server};
use super::{Mock, holds};
use crate::harness::{TestEnv, codes, distance, logo, scene};

#[test]
fn a_prompt_is_an_ordinary_step_with_either_provider() {
    for (flags, model) in [("", "gemini-nano-banana-3"), ("--provider openai", "gpt-image-2.6-flare")] {
        let mut env = TestEnv::with(scene(96, 64));
        let mock = Mock::obliging().serve(&mut env);
        let answer = env.ok(&format!(r#"edit 'say "né" --boundary $HOME' {flags}"#));
        assert_eq!((&answer["step"], codes(&answer, "notes")), (&json!(1), vec!["AI_CHANGED"]));
        assert_eq!(env.current(), negative(scene(96, 64)));
        let [order] = &mock.orders()[..] else { panic!("one call was expected") };
        assert_eq!((order.model.as_str(), order.prompt.as_str()), (model, r#"say "né" --boundary $HOME"#));
        assert_eq!(order.picture(0), scene(96, 64).into());
    }
}

#[test]
fn models_versions_and_keys_are_chosen_as_the_sdks_do() {
    let mut env = TestEnv::with(scene(96, 64));
    let mock = Mock::obliging().serve(&mut env);
    env.set("GEMINI_API_KEY", "the one that loses");
    env.set("GOOGLE_API_KEY", KEY);
    for model in ["models/gemini-next", "gemini-image-latest", "gpt-image-9"] {
        env.ok(&format!("edit 'add snow' --model {model}"));
    }
    let paths: Vec<_> = mock.orders().into_iter().map(|order| order.path).collect();
    assert_eq!(
        paths,
        [
            "/v1/models/gemini-next:generateContent",
            "/v1beta/models/gemini-image-latest:generateContent",
            "/v1/images/edits"
        ]
    );
    env.fails("edit 'add snow' --model '../files?x='", 2);
    assert_eq!(mock.orders().len(), 3);
}

#[test]
fn references_follow_the_picture_which_keeps_its_shape() {
    let mut env = TestEnv::with(scene(96, 64));
    let mock = Mock::obliging().serve(&mut env);
    env.put("logo.png", logo(32));
    for provider in ["gemini", "openai"] {
        env.ok(&format!("edit 'add this logo' --ref logo.png --ref photo.png --provider {provider}"));
    }
    for order in mock.orders() {
        assert_eq!([0, 1, 2].map(|index| order.picture(index).dimensions()), [(96, 64), (32, 32), (96, 64)]);
    }
    assert_eq!(mock.orders()[0].options["imageConfig"]["aspectRatio"], "3:2");
    assert_eq!(env.fails("edit 'add this' --ref absent.png", 1)["code"], "FILE_NOT_FOUND");
    assert_eq!(
        env.fails(&format!("edit 'add these' {}", "--ref logo.png ".repeat(14)), 1)["code"],
        "LIMIT_EXCEEDED"
    );
    assert_eq!(mock.orders().len(), 2);
}

#[test]
fn a_large_picture_is_reduced_for_the_call_and_the_answer_says_what_that_cost() {
    let mut env = TestEnv::with(scene(4096, 96));
    let mock = Mock::obliging().serve(&mut env);
    let text = env.text("edit 'add snow'");
    assert_eq!(
        (mock.orders()[0].picture(0).dimensions(), env.current().dimensions()),
        ((2048, 48), (4096, 96))
    );
    for words in ["Resized to 2048x48 for API compatibility", "enlarged 2 times", "% of the picture"] {
        assert!(text.contains(words), "{text}");
    }
    assert!(text.chars().count() < 700, "{text}");
}

#[test]
fn only_a_region_and_its_surroundings_are_sent_and_nothing_outside_it_changes() {
    let original = DynamicImage::from(scene(400, 300)).to_rgb16();
    let mut env = TestEnv::with(original.clone());
    let mock = Mock::painting(RgbImage::from_pixel(60, 40, Rgb([255, 0, 255]))).serve(&mut env);
    let answer = env.ok("edit 'remove the bin' --in 80x40+200+100 --feather 6");
    assert_eq!(mock.orders()[0].picture(0), DynamicImage::from(scene(400, 300)).crop_imm(180, 80, 120, 80));
    let edited = env.current().into_rgb16();
    for (x, y, pixel) in original.enumerate_pixels() {
        assert!(((200..280).contains(&x) && (100..140).contains(&y)) || edited[(x, y)] == *pixel, "{x},{y}");
    }
    assert_eq!(edited[(240, 120)].0, [65535, 0, 65535]);
    assert!(answer["notes"].to_string().contains("changed 2."), "{answer:#}");
}

#[test]
fn a_reply_of_another_shape_is_stretched_or_cropped_to_match_the_scene() {
    let picture = DynamicImage::from(scene(120, 80));
    let mut extended = RgbImage::from_pixel(120, 120, Rgb([9, 9, 9]));
    image::imageops::replace(&mut extended, &scene(120, 80), 0, 20);
    for (reply, how, within) in
        [(picture.resize_exact(360, 360, Triangle), "stretched", 60), (extended.into(), "cropped", 0)]
    {
        let mut env = TestEnv::with(picture.clone());
        let _mock = Mock::painting(reply).serve(&mut env);
        let answer = env.ok("edit 'add snow'");
        assert!(answer["warnings"][0]["message"].as_str().unwrap().contains(how), "{answer:#}");
        assert!(distance(&env.current(), &picture) <= within);
    }
}

#[test]
fn transparency_survives_a_service_that_has_none_unless_it_paints_a_scene_there() {
    for (reply, note, corner) in [
        (RgbImage::from_pixel(64, 64, Rgb([200, 30, 30])), "ALPHA_KEPT", 0),
        (scene(64, 64), "ALPHA_FILLED", 255),
    ] {
        let mut env = TestEnv::with(logo(64));
        let mock = Mock::painting(reply).serve(&mut env);
        assert!(codes(&env.ok("edit 'paint it anew'"), "notes").contains(&note));
        assert_eq!([(0, 0), (32, 32)].map(|(x, y)| env.current().get_pixel(x, y)[3]), [corner, 255]);
        assert_eq!(
            mock.orders()[0].picture(0).get_pixel(0, 0).0,
            [255, 255, 255, 0],
            "a hidden colour was sent"
        );
    }
}

#[test]
fn metadata_is_not_uploaded() {
    let mut env = TestEnv::new();
    let mock = Mock::obliging().serve(&mut env);
    env.put_jpeg("plain.jpg", &scene(96, 64));
    let plain = env.read("plain.jpg");
    let exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x3b\0\x02\0\0\0\x08\0\0\0\x1a\0\0\0\0Private\0";
    env.write("photo.jpg", [&plain[..2], &[0xff, 0xe1, 0, exif.len() as u8 + 2], exif, &plain[2..]].concat());
    env.ok("open photo.jpg");
    env.ok("edit 'add snow' --ref photo.jpg");
    let files = &mock.orders()[0].files;
    assert!(files.len() == 2 && files.iter().all(|file| !holds(file, "Private") && !holds(file, "eXIf")));
}

#[test]
fn the_last_picture_that_is_not_a_draft_is_taken_in_either_spelling() {
    let draft = png(&scene(8, 8).into());
    let last = png(&negative(scene(96, 64)));
    let draft =
        json!({"thought": true, "inlineData": {"mimeType": "image/png", "data": STANDARD.encode(draft)}});
    let last = json!({"inline_data": {"mime_type": "image/jpeg", "data": URL_SAFE_NO_PAD.encode(last)}});
    let mut env = TestEnv::with(scene(96, 64));
    let _mock = Mock::always(candidate("STOP", json!([draft, last, draft]))).serve(&mut env);
    env.ok("edit 'add snow'");
    assert_eq!(env.current(), negative(scene(96, 64)));
}

#[test]
fn a_picture_given_by_address_is_fetched_without_the_key() {
    let files = Server::start(|_, _| Answer::bytes(200, png(&negative(scene(96, 64)))));
    let mut env = TestEnv::with(scene(96, 64));
    let reply = json!({"data": [{"url": format!("{}/made.png", files.address)}]});
    let _mock = Mock::always(Answer::json(200, reply)).serve(&mut env);
    env.ok("edit 'add snow' --provider openai");
    assert_eq!(env.current(), negative(scene(96, 64)));
    assert_eq!(files.requests()[0].header("authorization"), None);
}

#[test]
fn find_gives_a_region_to_a_local_operation() {
    let mut env = TestEnv::with(scene(100, 80));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("edit --brightness -50 --in 'find:the red car'");
    assert_eq!(env.current(), env.apply(scene(100, 80), "--brightness -50 --in 50x40+10+20"));
    assert!(mock.orders()[0].prompt.contains("the red car"));
}

#[test]
fn nothing_is_sent_under_root() {
    let mut env = TestEnv::with(scene(96, 64));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("--root . open photo.png");
    for line in ["edit 'add snow'", "edit --blur 2 --in find:sun", "generate 'a red bicycle'"] {
        assert_eq!(env.fails(&format!("--root . {line}"), 2)["code"], "NOT_ALLOWED");
    }
    assert!(mock.orders().is_empty());
}
