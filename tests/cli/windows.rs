//! What only Windows does to names, open files and command lines.
#![cfg(windows)]

use std::fs::{self, File};
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::process::CommandExt;

use crate::harness::{Run, TestEnv, files_under, scene};

#[test]
fn names_of_devices_and_streams_are_refused_before_anything_is_written() {
    let env = TestEnv::with(scene(32, 24));
    let before = files_under(&env.path(""));
    for name in ["nul.png", "CON.png", "12:30.png", "photo.png:a.png", "why?.png", "out./a.png", "aux/a.png"]
    {
        assert_eq!(env.fails(&format!("save -o '{name}'"), 2)["code"], "INVALID_VALUE", "{name}");
    }
    env.fails("batch photo.png --name '{name}:small' -o out", 2);
    assert_eq!(files_under(&env.path("")), before);
}

#[test]
fn guards_hold_however_a_folder_is_spelled() {
    let env = TestEnv::with(scene(32, 24));
    let shouted = |path: std::path::PathBuf| path.display().to_string().to_uppercase();
    let inside_a_session = shouted(env.session_file("new.png"));
    for path in [format!(r"\\?\{inside_a_session}"), inside_a_session] {
        assert_eq!(env.fails(&format!("save -o '{path}'"), 2)["code"], "USAGE", "{path}");
    }
    env.ok(&format!("--root . open '{}'", shouted(env.path("photo.png"))));
    for path in [".IMAGE/a.png", "../a.png", r"\a.png", r"\\.\pipe\a.png"] {
        assert_eq!(
            env.json(&format!("--root . save -o '{path}'")).1["error"]["code"],
            "OUTSIDE_ROOT",
            "{path}"
        );
    }
}

#[test]
fn a_batch_ignores_case_in_patterns_and_in_its_own_folder() {
    let env = TestEnv::with_fixtures();
    env.put_jpeg("photos/C.JPG", &scene(16, 16));
    let verbatim = format!(r"\\?\{}", env.path("photos/*.jpg").display());
    assert_eq!(
        env.ok(&format!("batch '{verbatim}' --flip h -o photos/out"))["results"].as_array().unwrap().len(),
        3
    );
    assert_eq!(env.ok("batch photos --recursive --invert -o PHOTOS/OUT --confirm --dry-run")["planned"], 3);
}

#[test]
fn a_path_may_be_longer_than_260_characters() {
    let mut env = TestEnv::with_fixtures();
    let folder = format!("{0}/{0}/{0}", "long".repeat(25));
    env.set("IMAGE_HOME", env.path(&folder).display());
    for line in ["open photo.jpg", "edit --flip h", &format!("save -o {folder}/out.png"), "close"] {
        env.ok(line);
    }
    assert_eq!(env.get(&format!("{folder}/out.png")).width(), 640);
}

#[test]
fn a_session_goes_on_while_a_viewer_reads_it_and_says_so_when_one_locks_it() {
    let env = TestEnv::with(scene(32, 24));
    env.ok("edit --flip v");
    let reading = ["current.png", "preview.jpg"].map(|name| File::open(env.session_file(name)).unwrap());
    env.ok("edit --resize 16");
    assert_eq!(env.current().width(), 16);
    drop(reading);

    const FILE_SHARE_READ: u32 = 1;
    let locking =
        File::options().read(true).share_mode(FILE_SHARE_READ).open(env.session_file("preview.jpg"));
    let error = env.fails("edit --resize 8", 1);
    assert!(error["message"].as_str().unwrap().contains("close any program"), "{error}");
    drop(locking);
    assert_eq!(env.ok("show")["step"], 3);
    assert_eq!(env.current().width(), 8);
}

#[test]
fn a_frame_that_rots_under_its_stamp_is_rebuilt() {
    let env = TestEnv::with(scene(64, 48));
    env.ok("edit --blur 1");
    let picture = env.current();
    let path = env.session_file("current.png");
    let stamp = fs::metadata(&path).unwrap().modified().unwrap();
    let frame = File::options().write(true).open(path).unwrap();
    frame.seek_write(b"rot", 4000).unwrap();
    frame.set_modified(stamp).unwrap();
    drop(frame);
    env.json("save -o out.png");
    env.ok("show");
    assert_eq!(env.current(), picture);
}

#[test]
fn cmd_and_bash_both_read_a_suggested_path() {
    let env = TestEnv::with(scene(32, 24));
    env.ok("edit --flip h");
    for (folder, in_cmd) in [("plain", false), ("a & b", false), ("c & d", true)] {
        let answer = env.ok(&format!("recipe -o '{folder}/look.json'"));
        let line = answer["next"][0].as_str().unwrap();
        let cmd = || Run::from(env.program("cmd").arg("/c").raw_arg(line).output().unwrap());
        let run = if in_cmd { cmd() } else { env.shell(line) };
        assert!(run.status == 0 && run.stdout.contains("photo.png"), "{line}\n{}{}", run.stdout, run.stderr);
    }
}
