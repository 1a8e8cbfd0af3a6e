//! The main commands' text, as a terminal shows it. `INSTA_UPDATE=always` rewrites the snapshots.
// They hold Unix's separators, quotes and system messages.
#![cfg(unix)]

use crate::harness::TestEnv;

/// Each line with what it printed, and its exit status unless that is 0.
fn transcript(lines: &[&str]) -> String {
    let env = TestEnv::with_fixtures();
    let mut text = String::new();
    for line in lines {
        let run = env.run(line);
        text += &format!("$ image {line}\n{}{}", run.stdout, run.stderr);
        text += &if run.status == 0 { "\n".into() } else { format!("[exit status {}]\n\n", run.status) };
    }
    let text =
        text.replace(env.home().to_str().unwrap(), "<data>").replace(env.path("").to_str().unwrap(), "");
    // A view is named after its bytes.
    regex::Regex::new(r"-[0-9a-f]{8}\.").unwrap().replace_all(&text, "-<digest>.").into()
}

#[test]
fn a_session() {
    insta::assert_snapshot!(transcript(&[
        "open photo.jpg",
        "edit --crop 1:1 --brightness 10",
        "edit --exposure 2",
        "undo",
        "history",
        "save -o square.png",
        "show",
        "close",
    ]));
}

#[test]
fn looking() {
    insta::assert_snapshot!(transcript(&[
        "apply photo.jpg --resize 320 --exposure -2 -o dark.png",
        "analyze dark.png",
        "view dark.png --grid",
        "check --file dark.png brightness=40..60 width=320",
        "diff photo.jpg photo.jpg",
    ]));
}

#[test]
fn a_batch() {
    insta::assert_snapshot!(transcript(&[
        "batch photos --resize 60 -o small --dry-run",
        "batch photos --resize 60 -o small",
        "batch photos missing.jpg --resize 60 -o small",
    ]));
}

#[test]
fn mistakes() {
    insta::assert_snapshot!(transcript(&[
        "edit --blur 2",
        "opn photo.jpg",
        "apply photo.jpg --blur 2 --resize 0.5 -o small.jpg",
        "apply photo.jpg --brigtness 10 -o small.jpg",
        "apply photo.jpg --blur -o small.jpg",
        "apply photo.jpg -o logo.png",
        "apply photo.jpg -o logo.png --force",
    ]));
}
