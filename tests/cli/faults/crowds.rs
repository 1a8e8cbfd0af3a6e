//! Many commands at once.

use std::fs;
use std::process::{Child, Stdio};

use serde_json::Value;

use super::trial::Trial;
use super::writers::Writer;
use crate::harness::{TestEnv, rounds, scene};

fn race(env: &TestEnv, lines: impl Iterator<Item = String>) -> Vec<Value> {
    let children: Vec<Child> = lines
        .map(|line| env.command(&format!("--json {line}")).stdout(Stdio::piped()).spawn().unwrap())
        .collect();
    children
        .into_iter()
        .map(|child| serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap())
        .collect()
}

/// The same for commands that all have to succeed.
fn together(env: &TestEnv, lines: impl Iterator<Item = String>) -> Vec<Value> {
    let answers = race(env, lines);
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

#[test]
fn sixteen_like_canvases_at_once_each_get_a_session() {
    for _ in 0..rounds(1) {
        let env = TestEnv::new();
        together(&env, (0..16).map(|n| if n % 2 == 0 { "new 20x10" } else { "new 20x10 --invert" }.into()));
        let sessions = env.ok("sessions");
        let mut steps: Vec<_> = sessions["sessions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["step"].as_u64().unwrap())
            .collect();
        steps.sort_unstable();
        assert_eq!(steps, [[0; 8], [1; 8]].concat(), "{sessions:#}");
    }
}

#[test]
fn four_runs_of_one_writer_at_once_leave_what_one_does() {
    let mut count = 0;
    for trial in Writer::all().into_iter().map(Trial::new).filter(Trial::writes_only_files) {
        let line = trial.writer.line;
        for _ in 0..rounds(1) {
            trial.rewind();
            let answers = race(&trial.env, std::iter::repeat_n(line.into(), 4));
            // One that comes late may find a file in its way.
            let is_sound =
                |answer: &Value| answer["ok"] == true || answer["error"]["code"] == "CONFIRMATION_REQUIRED";
            assert!(answers.iter().all(is_sound), "image {line}: {answers:#?}");
            assert_eq!(trial.unfinished(), [""; 0], "image {line}");
        }
        count += 1;
    }
    println!("{count} writers");
    assert!(count >= 20);
}
