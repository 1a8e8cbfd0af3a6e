//! `doctor`.

use crate::harness::{Studio, codes};

#[test]
fn what_is_missing_comes_with_how_to_get_it() {
    let mut studio = Studio::new();
    studio.set("PATH", "");
    studio.set("IMAGE_MODELS", "");
    let text = studio.text("doctor");
    for words in ["install libraw", "install libheif", "install imagemagick", "Set OPENAI_API_KEY", "u2netp"]
    {
        assert!(text.contains(words), "{words} is not in:\n{text}");
    }
    let reads = studio.ok("doctor")["formats"]["read"].to_string();
    assert!(reads.contains("tiff") && !reads.contains("raw"), "{reads}");
    assert!(!studio.home().exists());
}

#[test]
fn a_key_is_reported_but_never_shown() {
    let mut studio = Studio::new();
    studio.set("GEMINI_API_KEY", "not-for-your-eyes");
    let answer = studio.ok("doctor");
    assert_eq!((&answer["keys"][0]["present"], &answer["keys"][1]["present"]), (&true.into(), &false.into()));
    assert!(!(answer.to_string() + &studio.text("doctor")).contains("your-eyes"));
    assert_eq!(studio.ok("--root . doctor")["keys"][0]["present"], false);
}

#[test]
fn an_unusable_data_folder_is_a_warning() {
    let mut studio = Studio::new();
    studio.write("file", "");
    studio.set("IMAGE_HOME", studio.path("file/home").display());
    assert_eq!(codes(&studio.ok("doctor"), "warnings"), ["DATA_FOLDER_UNWRITABLE"]);
}
