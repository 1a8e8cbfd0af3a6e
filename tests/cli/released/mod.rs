//! Sessions and recipes that release 0.1.0 wrote (see `make.py`) open whole and give the same pixels.

use std::path::{Path, PathBuf};

use crate::harness::{TestEnv, codes, distance, load};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released/data").join(name)
}

/// An environment whose session `photo` is a copy of the stored one, which has no frames.
fn with_session(name: &str) -> TestEnv {
    let env = TestEnv::new();
    let session = data(name).join("session");
    env.shell_ok(&format!(
        "mkdir -p \"$IMAGE_HOME/sessions\" && cp -r '{}' \"$IMAGE_HOME/sessions/photo\"",
        session.display()
    ));
    env
}

#[test]
fn sessions_replay_to_the_same_pixels_even_where_a_fresh_open_reads_the_file_better() {
    let edited = ["colour", "estimated", "matched", "detail", "regions", "layout"];
    for name in edited.into_iter().chain(["adobe", "gamma", "cicp", "drawing"]) {
        let env = with_session(name);
        let answer = env.ok("use photo");
        assert!(!codes(&answer, "warnings").contains(&"REPLAY_CHANGED"), "{name}: {answer:#}");
        let expected = load(&data(name).join("expected.png"));
        assert_eq!(distance(&env.current(), &expected), 0, "{name}");
        env.ok("save -o out.png");
        assert_eq!(distance(&env.get("out.png"), &expected), 0, "{name}, as saved");
    }
}

#[test]
fn a_released_history_can_be_walked_revised_and_added_to() {
    let env = with_session("colour");
    env.ok("use photo");
    let picture = env.current();
    assert_eq!(env.ok("redo")["step"], 9);
    env.ok("undo 2");
    env.ok("revise 3 --temperature -15");
    assert_eq!(env.current(), picture);
    assert_eq!(env.ok("edit --flip h")["step"], 10);
    env.ok("undo 99");
    assert_eq!(env.current(), load(&data("colour").join("session/source")));
}

#[test]
fn recipes_give_the_same_pixels() {
    for name in ["colour", "detail", "regions", "layout", "matched"] {
        let folder = data(name);
        let recipe = format!("--recipe '{}'", folder.join("recipe.json").display());
        let result = TestEnv::new().apply(load(&folder.join("session/source")), &recipe);
        assert_eq!(distance(&result, &load(&folder.join("expected-of-recipe.png"))), 0, "{name}");
    }
}
