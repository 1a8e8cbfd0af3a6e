//! A file is never replaced by one that holds less of it, and a place that cannot be written fails at once.

use super::env;
use crate::harness::{TestEnv, logo, scene};

#[test]
fn a_source_is_left_alone_if_saving_over_it_would_drop_frames_pages_depth_or_transparency() {
    let Some(env) = env() else { return };
    env.put("a.png", scene(32, 32));
    env.put("clear.jpg", logo(32));
    env.shell_ok(
        "convert a.png -flip b.png && convert a.png b.png moving.gif && convert a.png b.png pages.tif && \
         convert a.png -depth 32 -define quantum:format=floating-point -compress Zip float.tif && \
         convert a.png -depth 16 -gamma 1.1 PNG48:deep.webp && convert a.png -define icon:auto-resize=32,24,16 sizes.ico",
    );
    let cases = [
        ("moving.gif", "--frame 2", "frames"),
        ("pages.tif", "--frame 1", "pages"),
        ("float.tif", "", "bits"),
        ("deep.webp", "", "bits"),
        ("clear.jpg", "", "transparency"),
        ("sizes.ico", "", "sizes"),
    ];
    for (name, flags, lost) in cases {
        let before = env.read(name);
        let error = env.fails(&format!("apply {name} {flags} --flip h -o {name} --confirm"), 1);
        assert!(
            error["code"] == "WOULD_LOSE_CONTENT" && error["message"].to_string().contains(lost),
            "{error}"
        );
        assert_eq!(env.read(name), before);
        env.ok(&format!("apply {name} {flags} --flip h -o other-{name}"));
    }
    env.ok("apply clear.jpg --background white -o clear.jpg --confirm");
    env.ok("apply clear.jpg --rotate 10 -o clear.jpg --confirm");
}

#[test]
fn a_source_that_another_program_changed_is_not_called_the_original() {
    let env = TestEnv::with(scene(40, 30));
    env.put("photo.png", logo(20));
    let message = env.fails("save -o photo.png", 3)["message"].to_string();
    assert!(message.contains("has changed since") && !message.contains("the original"), "{message}");
}

#[cfg(unix)]
#[test]
fn an_output_that_cannot_be_written_fails_before_the_picture_is_decoded() {
    let env = TestEnv::new();
    env.put("whole.png", scene(64, 64));
    env.write("cut.png", &env.read("whole.png")[..100]);
    env.shell_ok("ln -s nowhere/at/all dangling");
    let long = format!("{}.png", "n".repeat(300));
    for output in ["whole.png/out.png", "dangling/out.png", "/proc/out.png", &long] {
        let error = env.fails(&format!("apply cut.png -o {output} --confirm"), 1);
        assert!(error["message"].as_str().unwrap().starts_with("Cannot write"), "{output}: {error}");
    }
}
