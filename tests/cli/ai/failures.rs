//! Every way that a service can fail: each has its code, leaves the session alone and hides the key.

use std::fs;

use serde_json::{Value, json};

use super::contracts::KEY;
use super::mock::{candidate, deliver, oblige, png};
use super::server::{Answer, Server};
use super::{Mock, files_under, holds};
use crate::harness::{TestEnv, scene};

const GEMINI: &str = "edit 'add snow'";
const OPENAI: &str = "edit 'add snow' --provider openai";
const FIND: &str = "edit --blur 2 --in 'find:a dog'";

fn error(status: u16, error: Value) -> Answer {
    Answer::json(status, json!({"error": error}))
}

/// Runs `line` against `mock`, which must be called `calls` times; the error must show `words`.
#[track_caller]
fn expect(line: &str, mock: Mock, code: &str, words: &str, calls: usize) {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = mock.serve(&mut env);
    if code == "AI_TIMEOUT" {
        env.set("IMAGE_AI_TIMEOUT", 1);
    }
    let state = || ["session.json", "current.png"].map(|name| fs::read(env.session_file(name)).unwrap());
    let before = state();
    let error = env.fails(line, 1);
    let shown = error.to_string();
    assert!(error["code"] == code && shown.contains(words) && shown.len() < 900, "{error:#}");
    assert_eq!(mock.orders().len(), calls, "{error:#}");
    assert!(state() == before && !shown.contains(KEY), "{error:#}");
    assert!(files_under(&env.home()).iter().all(|path| !holds(&fs::read(path).unwrap(), KEY)));
}

#[test]
fn a_missing_key_is_named_and_another_service_is_never_used_unasked() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.set("GEMINI_API_KEY", "");
    for line in [GEMINI, FIND, "generate 'a red bicycle'"] {
        let error = env.fails(line, 1);
        assert!(
            error["code"] == "NO_API_KEY" && error["hint"].to_string().contains("GEMINI_API_KEY"),
            "{error:#}"
        );
        assert_eq!(error["hint"].to_string().contains("--provider openai"), line != FIND);
    }
    env.set("OPENAI_API_KEY", "two\nlines");
    assert_eq!(env.fails(OPENAI, 1)["code"], "BAD_API_KEY");
    assert!(mock.orders().is_empty());
}

#[test]
fn a_bad_key_is_recognised_and_not_echoed() {
    let gemini = json!({"status": "INVALID_ARGUMENT", "message": format!("API key not valid: {KEY}")});
    expect(GEMINI, Mock::always(error(400, gemini)), "BAD_API_KEY", "[key]", 1);
    let openai = json!({"code": "invalid_api_key", "message": format!("{} {KEY}", "x".repeat(390))});
    expect(OPENAI, Mock::always(error(401, openai)), "BAD_API_KEY", "[key]", 1);
}

#[test]
fn a_quota_is_waited_for_a_bounded_number_of_times_and_only_when_waiting_can_help() {
    let limited =
        |details: Value| Mock::always(error(429, json!({"message": "Slow down", "details": details})));
    let delay = |text| json!({"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": text});
    expect(GEMINI, limited(json!([delay("0.01s")])), "QUOTA_EXCEEDED", "4 tries", 4);
    expect(GEMINI, limited(json!([delay("3600s")])), "QUOTA_EXCEEDED", "3600 seconds", 1);
    let daily = json!({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]});
    expect(GEMINI, limited(json!([daily, delay("1s")])), "QUOTA_EXCEEDED", "billing", 1);
    for message in
        ["Your project has exceeded its monthly spending cap.", "Your prepayment credits are depleted."]
    {
        expect(GEMINI, Mock::always(error(429, json!({"message": message}))), "QUOTA_EXCEEDED", "billing", 1);
    }
    let openai = |code, header, value| Mock::always(error(429, json!({"code": code})).with(header, value));
    expect(OPENAI, openai("insufficient_quota", "Retry-After", "1"), "QUOTA_EXCEEDED", "billing", 1);
    expect(OPENAI, openai("rate_limit", "retry-after-ms", "5"), "QUOTA_EXCEEDED", "4 tries", 4);
    expect(
        OPENAI,
        openai("rate_limit", "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"),
        "QUOTA_EXCEEDED",
        "seconds",
        1,
    );
    expect(OPENAI, openai("rate_limit", "x-should-retry", "false"), "QUOTA_EXCEEDED", "429", 1);
}

#[test]
fn a_passing_failure_is_tried_again() {
    for line in [GEMINI, OPENAI] {
        let mut env = TestEnv::with(scene(48, 32));
        let busy = |status| Answer::bytes(status, "busy").with("Retry-After", "0");
        let mock = Mock::start(move |order, count| {
            [429, 503].get(count).map_or_else(|| oblige(order), |&status| busy(status))
        });
        let mock = mock.serve(&mut env);
        assert_eq!((&env.ok(line)["step"], mock.orders().len()), (&json!(1), 3));
    }
    expect(
        GEMINI,
        Mock::always(Answer::bytes(503, "<html>").with("Retry-After", "0")),
        "AI_UNAVAILABLE",
        "503",
        4,
    );
}

#[test]
fn a_refusal_gives_its_reason_and_a_reply_in_words_gives_its_text() {
    let blocked = Answer::json(200, json!({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}));
    expect(GEMINI, Mock::always(blocked.clone()), "AI_REFUSED", "PROHIBITED_CONTENT", 1);
    expect(FIND, Mock::always(blocked), "AI_REFUSED", "PROHIBITED_CONTENT", 1);
    let unsafe_ = json!({"candidates": [{"finishReason": "IMAGE_SAFETY", "finishMessage": "Not allowed"}]});
    expect(GEMINI, Mock::always(Answer::json(200, unsafe_)), "AI_REFUSED", "Not allowed", 1);
    let moderated =
        error(400, json!({"code": "moderation_blocked", "message": "Rejected by the safety system"}));
    expect(OPENAI, Mock::always(moderated), "AI_REFUSED", "safety system", 1);
    let words = format!("Which\n\u{1b}snow, {KEY}? {}", "Tell me. ".repeat(500));
    expect(
        GEMINI,
        Mock::always(candidate("STOP", json!([{"text": words}]))),
        "AI_NO_IMAGE",
        "Which snow, [key]?",
        1,
    );
    expect(FIND, Mock::always(candidate("STOP", json!([{"text": "[]"}]))), "EMPTY_REGION", "a dog", 1);
}

#[test]
fn a_fault_of_the_model_or_the_account_is_not_blamed_on_the_prompt() {
    let ending = |reason| Mock::always(candidate(reason, json!([])));
    expect(GEMINI, ending("MALFORMED_FUNCTION_CALL"), "AI_BAD_REPLY", "Run the command again", 1);
    expect(GEMINI, ending("PUP_LIMITED_DISABLED"), "AI_FORBIDDEN", "account", 1);
    expect(GEMINI, ending("IMAGE_SAFETY"), "AI_REFUSED", "--in", 1);
    let mut env = TestEnv::new();
    let _mock = ending("IMAGE_SAFETY").serve(&mut env);
    assert!(!env.fails("generate 'a red bicycle'", 1)["hint"].to_string().contains("--in"));
}

#[test]
fn a_gateway_timeout_is_not_paid_for_again() {
    expect(
        GEMINI,
        Mock::always(Answer::bytes(504, "").with("Retry-After", "0")),
        "AI_UNAVAILABLE",
        "bill",
        1,
    );
}

#[test]
fn an_unknown_gemini_model_comes_with_another_and_with_the_version_setting() {
    for words in ["gemini-nano-banana-2.1", "GOOGLE_GENAI_API_VERSION"] {
        expect(GEMINI, Mock::always(error(404, json!({}))), "AI_UNKNOWN_MODEL", words, 1);
    }
}

#[test]
fn a_compatible_server_is_quoted_whatever_it_calls_its_message() {
    let fields = json!([{"loc": ["body", "size"], "msg": "Too wide"}]);
    for body in [json!({"detail": "Too wide"}), json!({"detail": fields}), json!({"message": "Too wide"})] {
        expect(OPENAI, Mock::always(Answer::json(422, body)), "AI_REJECTED", "Too wide", 1);
    }
}

#[test]
fn other_complaints_are_passed_on() {
    for (status, code) in [(404, "AI_UNKNOWN_MODEL"), (403, "AI_FORBIDDEN"), (400, "AI_REJECTED")] {
        expect(
            OPENAI,
            Mock::always(error(status, json!({"message": "Its own words"}))),
            code,
            "Its own words",
            1,
        );
    }
}

#[test]
fn silence_times_out_and_is_not_paid_for_again() {
    for start in ["", "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"] {
        expect(GEMINI, Mock::always(Answer::Stalled(start)), "AI_TIMEOUT", "IMAGE_AI_TIMEOUT", 1);
    }
}

#[test]
fn a_malformed_reply_is_reported() {
    let whole = png(&scene(48, 32).into());
    for line in [GEMINI, OPENAI] {
        for body in ["<html>", "{\"candidates\": [", "[]", "{}"] {
            expect(line, Mock::always(Answer::bytes(200, body)), "AI_BAD_REPLY", "cannot be used", 1);
        }
        for file in [b"not a picture".to_vec(), whole[..whole.len() / 2].to_vec()] {
            expect(line, Mock::start(move |order, _| deliver(order, &file)), "AI_BAD_REPLY", "picture", 1);
        }
    }
    expect(
        OPENAI,
        Mock::always(Answer::json(200, json!({"data": [{"b64_json": "%%"}]}))),
        "AI_BAD_REPLY",
        "base64",
        1,
    );
    expect(
        FIND,
        Mock::always(candidate("STOP", json!([{"text": "To the left"}]))),
        "AI_BAD_REPLY",
        "To the left",
        1,
    );
}

#[test]
fn an_oversized_reply_is_refused() {
    let announced = Answer::Stalled("HTTP/1.1 200 OK\r\nContent-Length: 9000000000\r\n\r\n");
    for answer in [announced, Answer::Endless] {
        expect(GEMINI, Mock::always(answer), "AI_REPLY_TOO_LARGE", "100.0 MB", 1);
    }
    let mut vast = png(&scene(8, 8).into());
    vast[16..24].copy_from_slice([20_000_u32.to_be_bytes(); 2].as_flattened());
    let checksum = crc32fast::hash(&vast[12..29]);
    vast[29..33].copy_from_slice(&checksum.to_be_bytes());
    expect(GEMINI, Mock::start(move |order, _| deliver(order, &vast)), "AI_REPLY_TOO_LARGE", "megapixels", 1);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(|_, _| Answer::bytes(200, "{}"));
    for (line, status) in [(GEMINI, 307), (OPENAI, 302)] {
        expect(
            line,
            Mock::always(Answer::bytes(status, "").with("Location", &elsewhere.address)),
            "AI_REDIRECTED",
            "BASE_URL",
            1,
        );
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn a_dropped_connection_and_bad_settings_are_reported() {
    let mut env = TestEnv::with(scene(48, 32));
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    env.set("GEMINI_API_KEY", KEY);
    env.set("GOOGLE_GEMINI_BASE_URL", format!("http://{}", listener.local_addr().unwrap()));
    std::thread::spawn(move || drop(listener.accept()));
    assert_eq!(env.fails(GEMINI, 1)["code"], "AI_UNREACHABLE");
    for (variable, value) in [("IMAGE_AI_TIMEOUT", "soon"), ("GOOGLE_GEMINI_BASE_URL", "nowhere")] {
        env.set(variable, value);
        assert!(env.fails(GEMINI, 2)["message"].to_string().contains(variable));
    }
}

#[test]
fn a_plain_address_needs_no_certificates() {
    let mut env = TestEnv::with(scene(48, 32));
    let mock = Mock::obliging().serve(&mut env);
    env.shell_ok(&format!(
        "mkdir none && : > none.pem && SSL_CERT_DIR=none SSL_CERT_FILE=none.pem image {GEMINI}"
    ));
    assert_eq!(mock.orders().len(), 1);
}
