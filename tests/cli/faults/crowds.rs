//! Sixteen commands at once.

use std::fs;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::harness::{TestEnv, rounds, scene};

fn together(env: &TestEnv, lines: impl Iterator<Item = String>) -> Vec<Value> {
    let children: Vec<Child> = lines
        .map(|line| env.command(&format!("--json {line}")).stdout(Stdio::piped()).spawn().unwrap())
        .collect();
    let answers: Vec<Value> = children
        .into_iter()
        .map(|child| serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap())
        .collect();
    assert!(answers.iter().all(|answer| answer["ok"] == true), "{answers:#?}");
    answers
}

#[test]
fn sixteen_commands_on_one_session_take_turns() {
    for _ in 0..rounds(1) {
        let env = TestEnv::with(scene(80, 60));
        let answers = together(&env, (0..16).map(|n| format!("edit --invert --in 5x60+{}+0", n * 5)));
        let mut numbers: Vec<u64> = answers.iter().map(|answer| answer["step"].as_u64().unwrap()).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, (1..=16).collect::<Vec<_>>());
        assert_eq!(env.current(), env.apply(scene(80, 60), "--invert"));
    }
}

#[test]
fn sixteen_sessions_at_once_keep_apart() {
    for _ in 0..rounds(1) {
        let env = TestEnv::new();
        for n in 0..16 {
            fs::create_dir(env.path(&n.to_string())).unwrap();
            env.put(&format!("{n}/photo.png"), scene(20 + n, 10));
        }
        let opened = together(&env, (0..16).map(|n| format!("open {n}/photo.png")));
        let edited = together(
            &env,
            opened.iter().map(|answer| format!("edit --rotate 90 --session {}", answer["session"])),
        );
        for (n, answer) in edited.iter().enumerate() {
            assert_eq!(
                (answer["step"].as_u64(), answer["stats"]["height"].as_u64()),
                (Some(1), Some(20 + n as u64))
            );
        }
    }
}

#[test]
fn fresh_starts_among_edits_and_cleaning_lose_no_step() {
    for _ in 0..rounds(1) {
        let env = TestEnv::with(scene(40, 30));
        let lines = ["edit --invert", "open photo.png --fresh", "edit --flip h", "clean", "show", "sessions"];
        let answers = together(&env, lines.into_iter().cycle().take(16).map(Into::into));
        let sessions = env.ok("sessions");
        let steps =
            sessions["sessions"].as_array().unwrap().iter().map(|entry| entry["step"].as_u64().unwrap());
        let edits = answers.iter().filter(|answer| answer["command"] == "edit").count();
        assert_eq!(steps.sum::<u64>(), edits as u64, "{sessions:#}");
    }
}
