//! Files that are deleted or garbled, and folders that cannot be written.

use std::fs;
use std::os::unix::process::CommandExt;

use super::seen::Seen;
use super::snapshot::Snapshot;
use super::writers::prepared;
use crate::harness::{Run, files_under};

#[test]
fn read_only_folders_refuse_changes_but_can_be_looked_at_and_saved_from() {
    let env = prepared();
    let before = Seen::of(&env);
    // Root may write anywhere, so it hands the commands to a user who may not.
    let root = env.shell_ok("id -u").trim() == "0";
    env.shell_ok("cp \"$(command -v image)\" ../image && mkdir ../elsewhere");
    env.shell_ok("chmod -R a+rX,a-w .. && chmod a+w ../elsewhere");
    let run = |line: &str| {
        let mut command = env.program(env.path("../image"));
        Run::from(
            if root { command.uid(65_534) } else { &mut command }.args(line.split(' ')).output().unwrap(),
        )
    };
    let allowed = ["show", "sessions", "save -o ../elsewhere/new.png"].map(run);
    let late_report = run("batch photos --invert -o ../elsewhere/out --report report.jsonl");
    assert!(late_report.status == 1 && !env.path("../elsewhere/out").exists(), "{}", late_report.stderr);
    let refused =
        ["edit --invert", "undo", "save -o new.png", "open photo.png --fresh", "close --confirm"].map(run);
    env.shell_ok("chmod -R u+w ..");
    allowed.iter().for_each(|run| assert_eq!(run.status, 0, "{}", run.stderr));
    assert!(allowed[2].stdout.contains("could not record"));
    assert_eq!(env.get("../elsewhere/new.png"), env.current());
    for run in refused {
        assert!(run.status == 1 && run.stderr.to_lowercase().contains("permission denied"), "{}", run.stderr);
    }
    assert!(Seen::of(&env).is(&before));
}

#[test]
fn any_one_file_may_be_deleted_or_garbled() {
    let env = prepared();
    env.ok("edit --overlay photos/a.jpg --size 30% --opacity 50");
    let before = Seen::of(&env);
    let start = Snapshot::of(&env);
    let files = files_under(&env.home());
    assert!(files.len() > 8);
    for (path, harm) in files.iter().flat_map(|path| (0..3).map(move |harm| (path, harm))) {
        start.restore();
        let mut bytes = fs::read(path).unwrap();
        let case = format!("{}, harm {harm}", path.display());
        let middle = bytes.len() / 2;
        bytes[middle..].iter_mut().take(40).for_each(|byte| *byte = !*byte);
        match harm {
            0 => fs::remove_file(path),
            1 => fs::write(path, &bytes[..middle]),
            _ => fs::write(path, bytes),
        }
        .unwrap();
        assert_eq!(env.ok("show")["step"], 4, "{case}");
        assert!(Seen::of(&env).is(&before), "{case}");
        // With no frames left, everything has to be replayed: that works, or names the damage.
        env.shell_ok("cd \"$IMAGE_HOME/sessions/photo\" && rm -rf cache *.png");
        let (status, answer) = env.json("show");
        let named = answer["error"]["code"] == "SESSION_DAMAGED" && case.contains("kept");
        assert!(if status == 0 { Seen::of(&env).is(&before) } else { named }, "{case}: {answer:#}");
    }
}

#[test]
fn clean_keeps_frames_that_could_not_be_rebuilt() {
    let env = prepared();
    env.ok("edit --overlay photos/a.jpg");
    fs::remove_file(env.path("photo.png")).unwrap();
    let before = Seen::of(&env);
    let start = Snapshot::of(&env);
    for path in files_under(&env.session_file("kept")).into_iter().chain([env.session_file("source")]) {
        start.restore();
        fs::write(path, "garbled").unwrap();
        env.ok("clean");
        assert!(Seen::of(&env).is(&before));
    }
}
