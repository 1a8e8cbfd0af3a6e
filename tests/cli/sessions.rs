//! Sessions: their names, their history, their files and their consent.

use std::fs;
use std::path::Path;

use image::DynamicImage;
use serde_json::Value;

use crate::harness::{TestEnv, codes, distance, files_under, load, scene};

fn env() -> TestEnv {
    TestEnv::with(scene(64, 48))
}

/// Flips a bit among the rows of a frame, and leaves its modification time as it was.
fn damage_unseen(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let time = path.metadata().unwrap().modified().unwrap();
    bytes[3000] ^= 0x40;
    fs::write(path, bytes).unwrap();
    fs::File::open(path).unwrap().set_modified(time).unwrap();
}

fn numbers(env: &TestEnv) -> Vec<u64> {
    env.ok("history")["steps"].as_array().unwrap().iter().map(|step| step["step"].as_u64().unwrap()).collect()
}

#[test]
fn undo_and_redo_walk_every_kind_of_change_and_numbers_are_never_reused() {
    let env = env();
    let mut pictures = vec![env.current()];
    for change in [
        "edit --flip h",
        "edit --contrast 20",
        "edit --blur 1",
        "revise 2 --contrast -40",
        "revise 1 --drop",
        "reset",
    ] {
        env.ok(change);
        assert_eq!(&load(&env.session_file("prev.png")), pictures.last().unwrap(), "{change}");
        pictures.push(env.current());
    }
    for wanted in pictures.iter().rev().skip(1) {
        env.ok("undo");
        assert_eq!(&env.current(), wanted);
    }
    assert_eq!(env.fails("undo", 1)["code"], "NOTHING_TO_UNDO");
    env.ok("redo 5");
    assert_eq!((env.current(), numbers(&env)), (pictures[5].clone(), vec![2, 3]));
    env.ok("undo 4");
    assert_eq!(codes(&env.ok("edit --invert"), "notes"), ["REDO_DROPPED"]);
    assert_eq!(numbers(&env), [1, 4]);
    assert_eq!(env.fails("redo", 1)["code"], "NOTHING_TO_REDO");
    assert!(env.text("undo 9").contains("This is the original again; redo brings the edits back."));
}

#[test]
fn revise_is_refused_when_it_would_move_pixels_under_later_coordinates() {
    let env = env();
    for edit in ["--resize 60", "--contrast 10", "--blur 2 --in 50%x50%+50%+0"] {
        env.ok(&format!("edit {edit}"));
    }
    env.ok("revise 1 --resize 40");
    assert_eq!(env.fails("revise 1 --flip h", 2)["code"], "CANNOT_REVISE");
    env.ok("edit --crop 10x10+5+5");
    env.ok("revise 2 --contrast 30");
    let error = env.fails("revise 1 --drop", 2);
    env.shell_ok(error["hint"].as_str().unwrap().split_once(": ").unwrap().1);
    assert_eq!(numbers(&env), [0; 0]);
    assert_eq!(env.fails("revise 7 --drop", 2)["code"], "NO_SUCH_STEP");
}

#[test]
fn a_revision_can_take_the_work_from_a_later_operation_and_give_it_back() {
    let env = env();
    env.shell_ok("image edit --flip h && image edit --fit 40x40 && image edit --contrast 30");
    for first in ["--resize 30 --brightness 60", "--flip v"] {
        env.shell_ok(&format!("image revise 1 {first} && image edit --brightness -40"));
        assert_eq!(
            env.current(),
            env.apply(scene(64, 48), &format!("{first} --fit 40x40 --contrast 30 --brightness -40")),
            "{first}"
        );
        env.ok("undo");
    }
}

#[test]
fn a_repair_is_reported_even_if_the_command_then_fails() {
    let env = env();
    scene(5, 5).save(env.session_file("current.png")).unwrap();
    assert_eq!(codes(&env.json("edit --crop 900x900").1, "warnings"), ["FRAME_CHANGED"]);
}

#[test]
fn the_same_file_resumes_and_another_gets_a_name_of_its_own() {
    let env = env();
    env.ok("edit --flip v");
    let resumed = env.ok("open photo.png");
    assert_eq!((resumed["step"].as_u64(), codes(&resumed, "warnings")), (Some(1), vec!["RESUMED"]));
    env.shell_ok(resumed["warnings"][0]["fix"].as_str().unwrap());
    assert_eq!(numbers(&env), [0; 0]);
    assert_eq!(env.ok("show --session photo-earlier")["step"], 1, "a fresh start loses nothing");
    fs::create_dir(env.path("b")).unwrap();
    fs::copy(env.path("photo.png"), env.path("b/photo.png")).unwrap();
    assert_eq!(env.ok("open b/photo.png")["session"], "photo-2");
    env.put("photo.png", scene(9, 9));
    assert_eq!(env.ok("open photo.png")["session"], "photo-3");
    env.fails("open photo.png --session photo-earlier", 3);
}

#[test]
fn each_folder_keeps_to_its_own_session() {
    let env = env();
    env.put("other.png", scene(9, 9));
    env.shell_ok("mkdir b c && cd b && image open ../other.png");
    let here = env.ok("edit --flip h");
    assert_eq!((here["session"].as_str(), codes(&here, "notes")), (Some("photo"), vec!["SESSION_CHOSEN"]));
    assert!(env.shell_ok("cd c && image show").starts_with("✓ other"));
    env.ok("close --confirm");
    assert_eq!(env.fails("edit --flip h", 1)["code"], "NO_SESSION");
    assert_eq!(env.ok("use other")["session"], "other");
}

#[test]
fn suggested_commands_keep_to_the_named_session() {
    let env = env();
    env.ok("open photo.png --session \"it's mine\"");
    env.ok("use photo");
    let answer = env.ok("edit --exposure 3 --session \"it's mine\"");
    env.shell_ok(answer["warnings"][0]["fix"].as_str().unwrap());
    env.shell_ok(answer["next"][1].as_str().unwrap());
    assert_eq!(env.ok("show --session \"it's mine\"")["saved"][0]["up_to_date"], true);
}

#[test]
fn overwriting_and_discarding_need_consent() {
    let env = env();
    env.ok("edit --flip h");
    for line in ["save -o photo.png", "close", "clean --all", "apply photo.png -o photo.png"] {
        assert_eq!(env.fails(line, 3)["code"], "CONFIRMATION_REQUIRED", "{line}");
    }
    env.ok("save -o out.png");
    env.ok("edit --flip v");
    assert!(env.text("show").contains("out of date"));
    env.ok("save -o out.png");
    env.write("out.png", "someone else's");
    env.fails("save -o out.png", 3);
    fs::remove_file(env.path("photo.png")).unwrap();
    env.ok("clean");
    env.ok("save -o done.png");
    assert_eq!(env.get("done.png"), DynamicImage::from(scene(64, 48)).rotate180());
    env.ok("close");
    assert!(!env.session_file("").exists());
}

#[test]
fn a_long_history_keeps_few_frames() {
    let env = env();
    for round in 0..12 {
        for line in [
            "edit --flip h --contrast 3",
            "edit --gamma 1.02",
            "edit --blur 0.4",
            if round % 2 == 0 { "undo 2" } else { "revise 1 --flip h" },
        ] {
            env.ok(line);
            let files = walkdir::WalkDir::new(env.session_file("")).into_iter().flatten();
            assert!(
                files
                    .filter(|file| fs::read(file.path())
                        .is_ok_and(|bytes| bytes.windows(4).any(|word| word == b"imKY")))
                    .count()
                    <= 6
            );
        }
    }
    assert_eq!(env.text("history").lines().filter(|line| line.contains("  --")).count(), 20);
}

#[test]
fn a_frame_that_another_program_changed_is_set_aside_and_rebuilt() {
    let env = env();
    // At step 0 the two names share one file, so writing through one changes both.
    scene(5, 5).save(env.session_file("current.png")).unwrap();
    let answer = env.ok("show");
    assert_eq!(codes(&answer, "warnings"), ["FRAME_CHANGED"]);
    assert_eq!(
        (env.current(), load(&env.session_file("0.png"))),
        (scene(64, 48).into(), scene(64, 48).into())
    );
    assert!(env.shell_ok(answer["warnings"][0]["fix"].as_str().unwrap()).contains("size: 5x5"));
}

#[test]
fn damage_that_leaves_no_trace_outside_the_rows_is_caught_when_they_are_read() {
    let env = env();
    env.ok("edit --flip h");
    damage_unseen(&env.session_file("current.png"));
    env.ok("edit --flip h");
    assert_eq!(env.current(), scene(64, 48).into());
}

#[test]
fn a_save_that_something_else_replaced_no_longer_holds_the_work() {
    let env = env();
    env.shell_ok("image edit --flip h && image save -o out.bmp");
    env.ok("apply photo.png -o out.bmp --confirm");
    assert_eq!(env.ok("show")["saved"][0]["up_to_date"], false);
    env.fails("close", 3);
    env.fails("clean --all", 3);
}

#[test]
fn clean_frees_what_sessions_counts_and_loses_nothing() {
    let env = env();
    env.shell_ok("image edit --flip h && image edit --blur 1 && image undo && rm photo.png");
    let before = env.ok("sessions")["bytes"].as_u64().unwrap();
    let picture = env.current();
    let counted = env.shell_ok("find \"$IMAGE_HOME/sessions\" -type f -printf '%i %s\\n' | sort -u");
    assert_eq!(
        before,
        counted.lines().map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap()).sum::<u64>()
    );
    let freed = env.ok("clean")["freed_bytes"].as_u64().unwrap();
    assert!(freed > before / 2 && env.ok("sessions")["bytes"] == before - freed);
    assert_eq!((env.ok("show")["redoable"].as_u64(), env.current()), (Some(1), picture));
}

/// The fixture was stored by the first release. It must never be regenerated.
#[test]
fn a_session_of_format_1_opens_whole() {
    let (env, fixture) =
        (TestEnv::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/session-1"));
    env.put_session(&fixture.join("photo"));
    let shown = env.ok("use photo");
    assert!(!codes(&shown, "warnings").contains(&"REPLAY_CHANGED"), "{shown:#}");
    assert!(distance(&env.current(), &load(&fixture.join("expected.png"))) <= 1);
    assert_eq!(numbers(&env), [1, 2, 3, 4]);
    assert_eq!(env.ok("redo")["step"], 5);
    env.ok("undo 6");
    assert_eq!(env.current(), load(&fixture.join("photo/source")));
}

#[test]
fn a_replay_that_differs_from_the_record_warns() {
    let env = env();
    env.ok("edit --contrast 30");
    let mut record: Value =
        serde_json::from_slice(&fs::read(env.session_file("session.json")).unwrap()).unwrap();
    record["history"]["changes"][0]["steps"][0]["stats"]["contrast"] = 1.into();
    fs::write(env.session_file("session.json"), record.to_string()).unwrap();
    env.ok("clean");
    assert!(codes(&env.ok("show"), "warnings").contains(&"REPLAY_CHANGED"));
}

#[test]
fn past_the_budget_the_least_recently_used_caches_go() {
    let env = env();
    env.ok("open photo.png --session newer");
    // A sparse file counts in full, and costs nothing.
    fs::File::create(env.session_file("cache/large")).unwrap().set_len(2_100_000_000).unwrap();
    env.put("large.png", image::RgbImage::new(700, 500));
    env.ok("open large.png");
    assert!(
        !env.session_file("current.png").exists() && env.home().join("sessions/newer/current.png").exists()
    );
    assert_eq!(codes(&env.ok("use photo"), "notes"), ["REBUILT"]);
}

#[test]
fn walking_back_a_long_history_shows_each_picture_again() {
    let env = env();
    let mut pictures = Vec::new();
    for round in 0..7 {
        for edit in
            [format!("--blur 1 --in 9x9+{}+9", round * 7), "--gamma 1.1".into(), "--flip h --hue 9".into()]
        {
            pictures.push(env.current());
            env.ok(&format!("edit {edit}"));
        }
    }
    for wanted in pictures.iter().rev() {
        assert_eq!(codes(&env.ok("undo"), "warnings"), [""; 0]);
        assert_eq!(&env.current(), wanted);
        let public =
            ["0.png", "prev.png", "current.png"].iter().filter(|name| env.session_file(name).exists());
        assert!(public.count() + files_under(&env.session_file("cache")).len() <= 6);
    }
}

#[test]
fn a_picture_is_saved_whole_from_a_frame_that_is_damaged_unseen() {
    let env = env();
    env.ok("edit --flip h");
    damage_unseen(&env.session_file("current.png"));
    env.ok("save -o out.png");
    assert_eq!(env.get("out.png"), DynamicImage::from(scene(64, 48)).fliph());
}

#[test]
fn a_source_that_changed_or_went_is_told_of() {
    let env = env();
    assert_eq!(env.ok("show")["source_state"], "unchanged");
    env.put("photo.png", scene(9, 9));
    assert!(env.text("show").contains("changed since"));
    fs::remove_file(env.path("photo.png")).unwrap();
    assert_eq!(env.ok("show")["source_state"], "gone");
    assert!(env.fails("open photo.png", 1)["hint"].as_str().unwrap().ends_with("image use photo"));
}

#[test]
fn many_sessions_make_a_short_list() {
    let env = env();
    env.shell_ok("cd \"$IMAGE_HOME/sessions\" && for n in $(seq 40); do cp -r photo copy-$n; done");
    assert!(env.text("sessions").lines().count() < 25);
    assert!(env.text("sessions --all").lines().count() > 41);
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_is_lost_fails_a_command_unless_it_changed_something() {
    let env = env();
    assert_eq!(env.shell("image show > /dev/full").status, 1);
    let edit = env.shell("image edit --flip h > /dev/full");
    assert!(edit.status == 0 && edit.stderr.contains("Cannot write to standard output"));
}

#[test]
fn several_steps_happen_all_or_none_and_one_undo_takes_them_back() {
    let env = env();
    let (status, failed) = env.json("edit --exposure 3 --then --crop 900x900");
    assert_eq!((status, codes(&failed, "warnings"), numbers(&env)), (2, vec![], vec![]));
    let answer = env.ok("edit --flip h --then --exposure 3 --then --invert --in 9x9+0+0");
    assert!(answer["warnings"][0]["message"].as_str().unwrap().starts_with("Step 2: "));
    assert_eq!(numbers(&env), [1, 2, 3]);
    assert_eq!(env.ok("undo")["step"], 0);
}
