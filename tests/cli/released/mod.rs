//! Sessions and recipes that released binaries wrote (see `make.py`) open whole and give the same pixels.

use std::path::{Path, PathBuf};

use image::DynamicImage;

use crate::harness::{TestEnv, codes, load};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released/data").join(name)
}

/// The names of the stored sessions that have `file` beside them.
fn names_with(file: &str) -> Vec<String> {
    let entries = data("").read_dir().unwrap().map(|entry| entry.unwrap());
    let names = entries.filter(|entry| entry.path().join(file).exists()).map(|entry| entry.file_name());
    names.map(|name| name.into_string().unwrap()).collect()
}

/// Compares at 16 bits, so that a deep picture is exact too.
fn is_as_stored(picture: &DynamicImage, name: &str, file: &str) -> bool {
    picture.to_rgba16() == load(&data(name).join(file)).to_rgba16()
}

/// An environment whose session `photo` is a copy of the stored one, which has no frames.
fn with_session(name: &str) -> TestEnv {
    let env = TestEnv::new();
    env.put_session(&data(name).join("session"));
    env
}

#[test]
fn sessions_replay_to_the_same_pixels_even_where_a_fresh_open_reads_the_file_better() {
    let names = names_with("expected.png");
    assert_eq!(names.len(), 27);
    let replays = |name: &str| {
        let mut env = with_session(name);
        // What a model found is in the session.
        env.set("IMAGE_MODELS", "");
        let answer = env.ok("use photo");
        env.ok("save -o out.png");
        !codes(&answer, "warnings").contains(&"REPLAY_CHANGED")
            && [env.current(), env.get("out.png")]
                .iter()
                .all(|picture| is_as_stored(picture, name, "expected.png"))
    };
    let changed: Vec<_> = names.iter().filter(|name| !replays(name)).collect();
    assert!(changed.is_empty(), "{changed:?}");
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
    let names = names_with("recipe.json");
    assert_eq!(names.len(), 18);
    let replays = |name: &str| {
        let env = TestEnv::new();
        let [source, recipe] = ["session/source", "recipe.json"].map(|file| data(name).join(file));
        env.ok(&format!("apply '{}' --recipe '{}' -o out.png", source.display(), recipe.display()));
        is_as_stored(&env.get("out.png"), name, "expected-of-recipe.png")
    };
    let changed: Vec<_> = names.iter().filter(|name| !replays(name)).collect();
    assert!(changed.is_empty(), "{changed:?}");
}
