//! Files that are deleted or garbled, and folders that cannot be written.

use std::fs;
use std::os::unix::process::CommandExt;

use super::seen::Seen;
use super::snapshot::Snapshot;
use super::writers::prepared;
use crate::harness::{Run, files_under};

#[test]
fn read_only_folders_refuse_changes_but_can_be_looked_at_and_saved_from() {
    let studio = prepared();
    let before = Seen::of(&studio);
    // Root may write anywhere, so it hands the commands to a user who may not.
    let root = studio.shell_ok("id -u").trim() == "0";
    studio.shell_ok("cp \"$(command -v image)\" ../image && mkdir ../elsewhere");
    studio.shell_ok("chmod -R a+rX,a-w .. && chmod a+w ../elsewhere");
    let run = |line: &str| {
        let mut command = studio.program(studio.path("../image"));
        Run::from(
            if root { command.uid(65_534) } else { &mut command }.args(line.split(' ')).output().unwrap(),
        )
    };
    let allowed = ["show", "sessions", "save -o ../elsewhere/new.png"].map(run);
    let refused =
        ["edit --invert", "undo", "save -o new.png", "open photo.png --fresh", "close --confirm"].map(run);
    studio.shell_ok("chmod -R u+w ..");
    allowed.iter().for_each(|run| assert_eq!(run.status, 0, "{}", run.stderr));
    assert!(allowed[2].stdout.contains("could not record"));
    assert_eq!(studio.get("../elsewhere/new.png"), studio.current());
    for run in refused {
        assert!(run.status == 1 && run.stderr.contains("Permission denied"), "{}", run.stderr);
    }
    assert!(Seen::of(&studio).is(&before));
}

#[test]
fn any_one_file_may_be_deleted_or_garbled() {
    let studio = prepared();
    studio.ok("edit --overlay photos/a.jpg --size 30% --opacity 50");
    let (before, start, files) = (Seen::of(&studio), Snapshot::of(&studio), files_under(&studio.home()));
    assert!(files.len() > 8);
    for (path, harm) in files.iter().flat_map(|path| (0..3).map(move |harm| (path, harm))) {
        start.restore();
        let (mut bytes, case) = (fs::read(path).unwrap(), format!("{}, harm {harm}", path.display()));
        let middle = bytes.len() / 2;
        bytes[middle..].iter_mut().take(40).for_each(|byte| *byte = !*byte);
        match harm {
            0 => fs::remove_file(path),
            1 => fs::write(path, &bytes[..middle]),
            _ => fs::write(path, bytes),
        }
        .unwrap();
        assert_eq!(studio.ok("show")["step"], 4, "{case}");
        assert!(Seen::of(&studio).is(&before), "{case}");
        // With no frames left, everything has to be replayed: that works, or names the damage.
        studio.shell_ok("cd \"$IMAGE_HOME/sessions/photo\" && rm -rf cache *.png");
        let (status, answer) = studio.json("show");
        let named = answer["error"]["code"] == "SESSION_DAMAGED" && case.contains("kept");
        assert!(if status == 0 { Seen::of(&studio).is(&before) } else { named }, "{case}: {answer:#}");
    }
}

#[test]
fn clean_keeps_frames_that_could_not_be_rebuilt() {
    let studio = prepared();
    studio.ok("edit --overlay photos/a.jpg");
    fs::remove_file(studio.path("photo.png")).unwrap();
    let (before, start) = (Seen::of(&studio), Snapshot::of(&studio));
    for path in files_under(&studio.session_file("kept")).into_iter().chain([studio.session_file("source")]) {
        start.restore();
        fs::write(path, "garbled").unwrap();
        studio.ok("clean");
        assert!(Seen::of(&studio).is(&before));
    }
}
