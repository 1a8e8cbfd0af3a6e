//! Kills, full disks, damage and crowds. `IMAGE_STRESS=N` multiplies the seeded rounds by N.
#![cfg(unix)]

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Instant;

use image::DynamicImage;
use serde_json::Value;

use crate::harness::{Run, Studio, installed, load, rounds, scene};

/// One of each kind of command that writes. Each starts from the state that `prepared` makes.
const WRITERS: &[&str] = &[
    "edit --contrast 20",
    "edit --resize 90 --overlay photo.png --size 30% --gamma 1.2",
    "undo",
    "redo",
    "revise 1 --flip v",
    "reset",
    "save -o out.png",
    "recipe -o look.json",
    "apply photo.png --invert -o new.png",
    "open photo.png --session second",
    "open photo.png --fresh --confirm",
    "close --confirm",
    "clean",
];

/// Two steps in effect, one to redo, and an out-of-date save.
fn prepared() -> Studio {
    let studio = Studio::with(scene(120, 90));
    for line in ["edit --flip h", "save -o out.png", "edit --brightness 10", "edit --blur 1", "undo"] {
        studio.ok(line);
    }
    studio.shell_ok("cp -a \"$IMAGE_HOME\" ../home-before && cp -a . ../work-before");
    studio
}

fn restore(studio: &Studio) {
    studio.shell_ok("rm -rf \"$IMAGE_HOME\" ./* ./.image-part-* && cp -a ../home-before \"$IMAGE_HOME\" && cp -a ../work-before/. .");
}

/// All that a user could see of one thing that a command changes.
#[derive(Debug, PartialEq)]
enum Seen {
    Session(Option<(Value, DynamicImage)>),
    File(Option<Vec<u8>>),
}

fn observe(studio: &Studio) -> Vec<Seen> {
    let session = |name: &str| {
        let folder = studio.home().join("sessions").join(name);
        // Even before any repair, whatever stands under a frame's name is a whole picture.
        ["0.png", "prev.png", "current.png"]
            .map(|name| folder.join(name))
            .iter()
            .filter(|path| path.exists())
            .for_each(|path| drop(load(path)));
        let (status, history) = studio.json(&format!("history --session {name}"));
        assert!(status == 0 || history["error"]["code"] == "NO_SESSION", "{history:#}");
        assert_eq!(history["warnings"], serde_json::json!([]));
        Seen::Session((status == 0).then(|| {
            (serde_json::json!([history["steps"], history["redo"]]), load(&folder.join("current.png")))
        }))
    };
    let files = ["out.png", "look.json", "new.png"].map(|name| Seen::File(fs::read(studio.path(name)).ok()));
    ["photo", "second"].map(session).into_iter().chain(files).collect()
}

/// Checks that whatever `disturb` does to each writer leaves the state before it or after it.
/// `disturb` is given the round, and says whether the command acknowledged its work, or none to stop.
fn survives(mut disturb: impl FnMut(&Studio, &str, usize) -> Option<bool>) {
    let (studio, mut count) = (prepared(), 0);
    let before = observe(&studio);
    for line in WRITERS {
        restore(&studio);
        studio.ok(line);
        let after = observe(&studio);
        for round in 0.. {
            restore(&studio);
            let Some(acknowledged) = disturb(&studio, line, round) else { break };
            let seen = observe(&studio);
            assert!(seen == after || (seen == before && !acknowledged), "image {line}, round {round}");
            count += 1;
        }
    }
    println!("{count} disturbed commands");
    assert!(count >= WRITERS.len());
}

#[test]
fn a_kill_at_a_random_moment_leaves_one_state_or_the_other() {
    let (mut random, mut lasts) = (fastrand::Rng::with_seed(3), None);
    survives(|studio, line, round| {
        let start = Instant::now();
        let mut child = studio.command(line).stdout(Stdio::null()).spawn().unwrap();
        // The first round runs to its end, to learn over what time to spread the kills.
        if let Some(lasts) = lasts.filter(|_| round > 0) {
            std::thread::sleep(std::time::Duration::mul_f64(lasts, random.f64()));
            child.kill().unwrap();
        }
        let acknowledged = child.wait().unwrap().success();
        if round == 0 {
            lasts = Some(start.elapsed());
        }
        (round <= rounds(3)).then_some(acknowledged)
    });
}

/// Injects `fault` at the first, second and each later use of each of `calls`, until none is left.
fn at_each_call(calls: &[&str], fault: &str) {
    if !installed("strace") {
        return;
    }
    let (mut call, mut nth) = (0, 0);
    survives(|studio, line, round| {
        (call, nth) = if round == 0 { (0, 1) } else { (call, nth + 1) };
        let name = calls.get(call)?;
        let run = studio.shell(&format!(
            "strace -f -o ../trace -e trace={name} -e inject={name}:{fault}:when={nth} image --json {line}"
        ));
        assert!(
            !run.stdout.contains("INTERNAL") && !run.stderr.contains("strace:"),
            "{}{}",
            run.stdout,
            run.stderr
        );
        let trace = fs::read_to_string(studio.path("../trace")).unwrap();
        if !trace.contains("INJECTED") && !trace.contains("SIGKILL") {
            (call, nth) = (call + 1, 0);
        }
        Some(run.status == 0)
    });
}

#[test]
fn a_kill_at_each_step_of_a_commit_leaves_one_state_or_the_other() {
    let quick = ["/^rename"].as_slice();
    at_each_call(
        if rounds(1) > 1 {
            &["/^rename", "/^link", "/^unlink", "fdatasync", "fsync", "/^mkdir", "write", "pwrite64"]
        } else {
            quick
        },
        "signal=KILL",
    );
}

#[test]
fn a_full_disk_leaves_one_state_or_the_other() {
    at_each_call(
        if rounds(1) > 1 {
            &["fallocate", "pwrite64", "write", "fdatasync", "/^link", "/^mkdir"]
        } else {
            &["fallocate", "fdatasync"]
        },
        "error=ENOSPC",
    );
    let studio = prepared();
    let run = studio.shell("ulimit -f 8; image --json edit --invert");
    assert!(run.status == 1 && run.stdout.contains("DISK_FULL"), "{}", run.stdout);
    assert_eq!(studio.ok("show")["step"], 2);
}

#[test]
fn read_only_folders_can_be_looked_at_and_refuse_changes() {
    let studio = prepared();
    let before = observe(&studio);
    // Root may write anywhere, so it hands the commands to a user who may not.
    let root = studio.shell_ok("id -u").trim() == "0";
    studio.shell_ok("cp \"$(command -v image)\" ../image && chmod -R a+rX,a-w ..");
    let run = |line: &str| {
        let mut command = studio.program(studio.path("../image"));
        Run::from(
            if root { command.uid(65_534) } else { &mut command }.args(line.split(' ')).output().unwrap(),
        )
    };
    let runs = ["show", "edit --invert", "undo", "save -o new.png", "close --confirm"].map(run);
    studio.shell_ok("chmod -R u+w ..");
    assert_eq!(runs[0].status, 0, "{}", runs[0].stderr);
    assert!(runs[1..].iter().all(|run| run.status == 1 && run.stderr.contains("Permission denied")));
    assert!(observe(&studio) == before);
}

#[test]
fn any_one_file_may_be_deleted_or_garbled() {
    let studio = prepared();
    studio.ok("edit --overlay photo.png --size 30% --opacity 50");
    studio.shell_ok("rm -r ../home-before && cp -a \"$IMAGE_HOME\" ../home-before");
    let before = observe(&studio);
    let files: Vec<_> = walkdir::WalkDir::new(studio.home())
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file())
        .collect();
    assert!(files.len() > 8);
    for (path, harm) in files.iter().flat_map(|path| (0..3).map(move |harm| (path, harm))) {
        restore(&studio);
        let mut bytes = fs::read(path).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle..].iter_mut().take(40).for_each(|byte| *byte = !*byte);
        match harm {
            0 => fs::remove_file(path),
            1 => fs::write(path, &bytes[..middle]),
            _ => fs::write(path, bytes),
        }
        .unwrap();
        assert_eq!(studio.ok("show")["step"], 4, "{}", path.display());
        assert!(observe(&studio) == before, "{}", path.display());
        // With no frames left, everything has to be replayed: that works, or names the damage.
        studio.ok("clean");
        let (status, answer) = studio.json("show");
        assert!(if status == 0 {
            observe(&studio) == before
        } else {
            answer["error"]["code"] == "SESSION_DAMAGED" && path.to_string_lossy().contains("kept")
        });
    }
}

fn together(studio: &Studio, lines: impl Iterator<Item = String>) -> Vec<Value> {
    let children: Vec<Child> = lines
        .map(|line| studio.command(&format!("--json {line}")).stdout(Stdio::piped()).spawn().unwrap())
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
        let studio = Studio::with(scene(80, 60));
        let answers = together(&studio, (0..16).map(|n| format!("edit --invert --in 5x60+{}+0", n * 5)));
        let mut numbers: Vec<u64> = answers.iter().map(|answer| answer["step"].as_u64().unwrap()).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, (1..=16).collect::<Vec<_>>());
        assert_eq!(studio.current(), studio.apply(scene(80, 60), "--invert"));
    }
}

#[test]
fn sixteen_sessions_at_once_keep_apart() {
    for _ in 0..rounds(1) {
        let studio = Studio::new();
        for n in 0..16 {
            fs::create_dir(studio.path(&n.to_string())).unwrap();
            studio.put(&format!("{n}/photo.png"), scene(20 + n, 10));
        }
        let opened = together(&studio, (0..16).map(|n| format!("open {n}/photo.png")));
        let edited = together(
            &studio,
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
fn a_closed_pipe_is_not_a_failure() {
    let studio = Studio::with(scene(20, 10));
    for line in ["help ops", "edit --flip h", "--json history", "save -o - --format png"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::from(studio.command(line).stdout(writer).output().unwrap());
        assert_eq!((run.status, run.stderr.contains("panic")), (0, false), "{line}");
    }
    assert_eq!(studio.ok("show")["step"], 1);
}
