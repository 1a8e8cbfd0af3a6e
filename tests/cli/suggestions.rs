//! A suggested command does what was meant, in the place where it is offered.

use serde_json::Value;

use crate::harness::{TestEnv, requoted};

/// The command that ends the first line of a hint.
fn offered(error: &Value) -> &str {
    let line = error["hint"].as_str().unwrap().lines().next().unwrap();
    &line[line.rfind(": image ").unwrap_or_else(|| panic!("no command in {line}")) + 2..]
}

#[test]
fn a_correction_keeps_the_rest_of_the_line() {
    let env = TestEnv::with_fixtures();
    let error = env.fails("apply photos/a.jpg --rotate 90 --resize 0.5 -o out.png", 2);
    assert_eq!(offered(&error), "image apply photos/a.jpg --rotate 90 --resize 50% -o out.png");
    env.shell_ok(offered(&error));
    assert_eq!((env.get("out.png").width(), env.get("out.png").height()), (60, 80));
}

#[test]
fn a_command_with_no_session_never_offers_to_edit_one() {
    let env = TestEnv::with_fixtures();
    let mistakes = [
        "--blur",
        "--blur lots",
        "--levels 10,90",
        "--crop 900x900+0+0",
        "--pad 10x10",
        "--feather 3 --blur 2",
    ];
    for mistake in mistakes {
        for line in
            [format!("apply photos/a.jpg {mistake} -o out.png"), format!("batch photos {mistake} -o out")]
        {
            let (status, answer) = env.json(&line);
            assert!(status != 0 && !answer.to_string().contains("image edit"), "{line}\n{answer:#}");
        }
    }
}

#[test]
fn the_fix_of_a_file_replaces_that_file() {
    let env = TestEnv::with_fixtures();
    let answer = env.ok("apply photos/a.jpg --exposure 3 -o out.png");
    env.shell_ok(answer["warnings"][0]["fix"].as_str().unwrap());
    env.ok("check --file out.png clipped_highlights=..1");
}

#[test]
fn the_session_is_named_in_commands_and_never_in_the_users_text() {
    let env = TestEnv::with_fixtures();
    env.ok("open photos/a.jpg --session second");
    let error = env.fails("--session second edit --text 'run image undo now' --resize 0.5", 2);
    assert_eq!(
        offered(&error),
        requoted("image edit --session second --text 'run image undo now' --resize 50%")
    );
}
