//! A paid result is never lost, and never bought twice.

use std::fs;

use super::mock::negative;
use super::{Mock, files_under};
use crate::harness::{TestEnv, codes, scene};

#[test]
fn going_back_and_forth_and_rebuilding_frames_call_nothing() {
    let mut env = TestEnv::with(scene(96, 64));
    let mock = Mock::obliging().serve(&mut env);
    env.ok("edit 'add snow' --in find:field");
    let edited = env.current();
    env.set("GEMINI_API_KEY", "");
    for line in ["edit --blur 2", "undo 2", "redo 2", "revise 2 --flip h", "reset", "undo", "revise 2 --drop"]
    {
        let frames = files_under(&env.home())
            .into_iter()
            .filter(|path| path.extension().is_some_and(|end| end == "png"));
        frames.for_each(|frame| fs::remove_file(frame).unwrap());
        env.ok(line);
    }
    assert_eq!(env.current(), edited);
    env.ok("revise 1 'add snow' --in find:field --feather 9 --strength 80");
    assert_ne!(env.current(), edited);
    assert_eq!(mock.orders().len(), 2);
}

#[test]
fn asking_again_reuses_the_reply_and_a_seed_buys_another() {
    let mut env = TestEnv::with(scene(96, 64));
    let mock = Mock::obliging().serve(&mut env);
    for (line, reused) in
        [("'add snow'", false), ("'add snow'", true), ("--prompt 'add snow' --seed 7", false)]
    {
        assert_eq!(codes(&env.ok(&format!("edit {line}")), "notes").contains(&"REPLY_REUSED"), reused);
        env.ok("undo");
    }
    let seeds: Vec<_> = mock.orders().iter().map(|order| order.options["seed"].as_u64()).collect();
    assert_eq!(seeds, [None, Some(7)]);
}

#[test]
fn a_reply_outlives_a_step_that_fails_after_it() {
    let mut env = TestEnv::with(scene(96, 64));
    let mock = Mock::obliging().serve(&mut env);
    env.fails("edit --prompt 'add snow' --crop 900x900", 2);
    env.ok("edit 'add snow'");
    assert_eq!(mock.orders().len(), 1);
    env.fails("apply photo.png --prompt 'add rain' --crop 900x900 -o out.png", 2);
    env.ok("apply photo.png --prompt 'add rain' -o out.png");
    assert_eq!((env.get("out.png"), mock.orders().len()), (negative(scene(96, 64)), 2));
}

#[test]
fn a_reply_outlives_a_killed_command() {
    let mut env = TestEnv::with(scene(600, 400));
    let mock = Mock::obliging().serve(&mut env);
    let mut child = env.command("edit 'add snow'").stdout(std::process::Stdio::null()).spawn().unwrap();
    let is_kept = || {
        files_under(&env.session_file("kept"))
            .iter()
            .any(|path| !path.to_string_lossy().contains(".image-part-"))
    };
    while !is_kept() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    if env.ok("show")["step"] == 0 {
        env.ok("edit 'add snow'");
    }
    assert_eq!((env.current(), mock.orders().len()), (negative(scene(600, 400)), 1));
}
