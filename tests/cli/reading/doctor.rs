//! `doctor`.

use crate::harness::{TestEnv, codes};

#[test]
fn what_is_missing_comes_with_how_to_get_it() {
    let mut env = TestEnv::new();
    env.set("PATH", "");
    env.set("IMAGE_MODELS", "");
    let text = env.text("doctor");
    let decoders = if cfg!(windows) {
        ["Install LibRaw", "Install libheif"]
    } else {
        ["install libraw", "install libheif"]
    };
    for words in decoders.into_iter().chain(["install imagemagick", "Set OPENAI_API_KEY", "u2netp"]) {
        assert!(text.contains(words), "{words} is not in:\n{text}");
    }
    let reads = env.ok("doctor")["formats"]["read"].to_string();
    assert!(reads.contains("tiff") && !reads.contains("raw"), "{reads}");
    assert!(!env.home().exists());
}

#[test]
fn a_key_is_reported_but_never_shown() {
    let mut env = TestEnv::new();
    env.set("GEMINI_API_KEY", "not-for-your-eyes");
    let answer = env.ok("doctor");
    assert_eq!((&answer["keys"][0]["present"], &answer["keys"][1]["present"]), (&true.into(), &false.into()));
    assert!(!(answer.to_string() + &env.text("doctor")).contains("your-eyes"));
    assert_eq!(env.ok("--root . doctor")["keys"][0]["present"], false);
}

#[test]
fn an_unusable_data_folder_is_a_warning() {
    let mut env = TestEnv::new();
    env.write("file", "");
    env.set("IMAGE_HOME", env.path("file/home").display());
    assert_eq!(codes(&env.ok("doctor"), "warnings"), ["DATA_FOLDER_UNWRITABLE"]);
}
