//! Quality, byte caps, sizes, and options that a format cannot honour.

use image::{Rgb, RgbImage};

use super::{env, seen, tags, writable};
use crate::harness::{TestEnv, codes, distance, scene};

#[test]
fn jpeg_quality_is_the_sources_within_bounds_or_else_90() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(64, 48));
    assert_eq!(env.ok("apply in.png -o out.jpg")["quality"], 90);
    for (source, flags, wanted) in [(50, "", 80), (87, "", 87), (100, "", 95), (87, "--quality 30", 30)] {
        env.shell_ok(&format!("convert in.png -quality {source} in.jpg"));
        env.ok(&format!("apply in.jpg --brightness 5 {flags} -o out.jpg --confirm"));
        assert_eq!(env.shell_ok("identify -format %Q out.jpg"), wanted.to_string());
    }
}

#[test]
fn a_jpeg_that_is_unedited_or_only_turned_keeps_its_data() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(96, 64));
    env.shell_ok("convert in.png -quality 50 photo.jpg && image open photo.jpg");
    assert_eq!(codes(&env.ok("save -o same.jpg --lossless"), "notes"), ["JPEG_DATA_KEPT"]);
    assert_eq!(seen(&env, "same.jpg", ""), seen(&env, "photo.jpg", ""));
    env.shell_ok("image edit --rotate 180 && image save -o turned.jpg && image apply turned.jpg --rotate 180 -o back.jpg");
    assert_eq!(env.shell_ok("identify -format %Q turned.jpg"), "50");
    assert!(env.read("turned.jpg").len() * 10 <= env.read("photo.jpg").len() * 11);
    assert_eq!(seen(&env, "back.jpg", ""), seen(&env, "photo.jpg", ""));
    env.ok("edit --brightness 5");
    env.fails("save -o edited.jpg --lossless", 2);
}

#[test]
fn a_sideways_jpeg_is_saved_upright_whether_or_not_its_blocks_turn() {
    let Some(env) = env() else { return };
    for ((width, height), kept) in [((64, 32), true), ((61, 35), false)] {
        env.put_jpeg("in.jpg", &scene(width, height));
        env.shell_ok("exiftool -overwrite_original -n -Orientation=6 in.jpg");
        assert_eq!(env.ok("apply in.jpg -o out.jpg --confirm")["quality"].is_null(), kept);
        assert_eq!(tags(&env, "out.jpg", "-Orientation"), "1");
        let saved = seen(&env, "out.jpg", "");
        let wanted = seen(&env, "in.jpg", "-auto-orient");
        assert!(distance(&saved.into(), &wanted.into()) <= if kept { 4 } else { 50 });
    }
}

#[test]
fn chroma_is_as_asked() {
    let Some(env) = env() else { return };
    env.put_jpeg("in.jpg", &scene(32, 32));
    for (chroma, wanted) in [("444", "1 1"), ("4:2:0", "2 2")] {
        env.ok(&format!("apply in.jpg --chroma {chroma} -o out.jpg --confirm"));
        assert_eq!(tags(&env, "out.jpg", "-YCbCrSubSampling"), wanted);
    }
}

#[test]
fn a_byte_cap_gets_the_best_quality_that_fits() {
    let env = TestEnv::with(scene(160, 120));
    for ending in writable(&["jpg", "webp", "avif"]) {
        let cap = env.ok(&format!("save -o out.{ending}"))["bytes"].as_u64().unwrap() * 8 / 10;
        let answer = env.ok(&format!("save -o out.{ending} --max-bytes {cap}"));
        assert!(env.read(&format!("out.{ending}")).len() as u64 <= cap && answer["width"] == 160);
        assert_eq!(codes(&answer, "notes"), ["QUALITY_LOWERED"]);
        let better = answer["quality"].as_u64().unwrap() + 1;
        let next = env.ok(&format!("save -o out.{ending} --max-bytes 1MB --quality {better}"));
        assert!(next["bytes"].as_u64().unwrap() > cap, "{ending} also fits at {better}");
    }
}

#[test]
fn a_cap_that_cannot_be_met_writes_nothing_and_suggests_a_resize_that_works() {
    let env = TestEnv::with(scene(200, 150));
    env.put_jpeg("in.jpg", &scene(200, 150));
    let suggested = |line: &str| {
        let error = env.fails(line, 1);
        let hint = error["hint"].as_str().unwrap();
        assert!(hint.contains("--resize") && !env.path("out.png").exists(), "{error}");
        hint[hint.find("image ").unwrap()..].to_owned()
    };
    env.shell_ok(&suggested("apply in.jpg --brightness 5 -o out.jpg --max-bytes 1.1KB"));
    assert!(env.read("out.jpg").len() <= 1100);
    env.shell_ok(&suggested("save -o out.png --max-bytes 4kb"));
    env.ok("save -o out.png --max-bytes 4kb");
    assert!(env.fails("save -o tiny.jpg --max-bytes 10", 1)["hint"].as_str().unwrap().contains("Raise"));
}

#[test]
fn sizes_are_what_resize_gives_and_leave_the_session_alone() {
    let env = TestEnv::with(scene(99, 70));
    let answer = env.ok("save -o web.png --sizes 200,32,32");
    assert_eq!(
        (answer["files"].as_array().unwrap().len(), codes(&answer, "warnings")),
        (2, vec!["ENLARGED"])
    );
    assert_eq!((env.get("web-200.png").width(), env.current().width()), (200, 99));
    assert_eq!(distance(&env.get("web-32.png"), &env.apply(scene(99, 70), "--resize 32")), 0);
    assert_eq!(env.fails("save -o huge.png --sizes 40,900000", 1)["code"], "LIMIT_EXCEEDED");
    assert!(!env.path("huge-40.png").exists() && !env.path("web.png").exists());
}

#[test]
fn an_option_that_cannot_be_honoured_is_an_error_or_a_note() {
    let env = TestEnv::with(RgbImage::from_fn(20, 20, |x, y| Rgb([x as u8 * 12, y as u8 * 12, 0])));
    for line in ["a.png --quality 50", "a.webp --chroma 444", "a.tif --chroma 420", "a.gif --dpi 300"] {
        assert!(codes(&env.ok(&format!("save -o {line}")), "notes").contains(&"OPTION_IGNORED"), "{line}");
    }
    let contradictions = [
        "jpg --lossless",
        "avif --lossless",
        "gif --lossless",
        "webp --lossless --quality 9",
        "jpg --palette",
    ];
    let values =
        ["--quality 0", "--quality -5", "--quality 101", "--quality 0.8", "--max-bytes lots", "--dpi 0"];
    let names =
        ["--chroma 422", "--profile p3", "--metadata some", "--background nope", "--sizes 0", "--palette 1"];
    let wrong = values.into_iter().chain(names).map(|flags| format!("png {flags}"));
    for line in wrong.chain(contradictions.map(String::from)) {
        env.fails(&format!("save -o refused.{line}"), 2);
    }
    assert_eq!(env.shell_ok("ls -A | grep -c -e refused -e part || true"), "0\n");
}

#[test]
fn an_icon_is_reported_with_all_its_sizes() {
    let said = TestEnv::with(scene(32, 32)).text("save -o out.ico --sizes 32,256,16");
    assert!(said.contains("(ICO, 16x16, 32x32, 256x256, "), "{said}");
}

#[test]
fn a_size_on_paper_sets_the_pixels_and_the_resolution() {
    let Some(env) = env() else { return };
    env.put("photo.png", scene(160, 120));
    let cases = [
        ("--cover 0.4x0.3in", "120x90 300"),
        ("--cover 35x45mm@50", "69x89 50"),
        ("--cover 2inx1in --dpi 40", "80x40 40"),
        ("--resize 1cm --border 1", "120x91 300"),
        ("--fit 1in@60 --pad 1x1in@60", "60x60 60"),
    ];
    for (steps, wanted) in cases {
        env.ok(&format!("apply photo.png {steps} -o out.tif --confirm"));
        assert_eq!(env.shell_ok("identify -format '%wx%h %x' out.tif"), wanted, "{steps}");
    }
    env.shell_ok("image open photo.png && image edit --cover 0.4x0.3in && image save -o a.jpg");
    env.shell_ok("image edit --resize 60 && image save -o b.jpg");
    assert_eq!([tags(&env, "a.jpg", "-XResolution"), tags(&env, "b.jpg", "-XResolution")], ["300", "1"]);
    env.fails("edit --resize 6in@0", 2);
    assert!(
        env.fails("edit --cover 1x1in --dpi 100", 2)["hint"].as_str().unwrap().contains("image help save")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_command_shows_that_it_is_working_on_a_terminal_alone() {
    if !crate::harness::installed("script") {
        return;
    }
    let env = TestEnv::new();
    env.put("in.png", scene(16, 16));
    // Input that arrives late makes a command slow on any machine.
    let slow = |name: &str, rest: &str| format!("(sleep 2; cat in.png) | image apply - -o {name}.png {rest}");
    let lines = [slow("a", ""), slow("b", "--json"), slow("c", "2>&1 | cat"), "image --version".into()];
    let [text, json, piped, quick] = std::thread::scope(|scope| {
        let on_terminal = |line: &String| env.shell_ok(&format!("TERM=xterm script -qec '{line}' /dev/null"));
        lines.each_ref().map(|line| scope.spawn(move || on_terminal(line))).map(|run| run.join().unwrap())
    });
    let (spinner, answer) = text.rsplit_once("\x1b[2K").expect("the spinner's line is cleared");
    assert!(spinner.contains("Working on apply") && answer.contains("Saved") && !answer.contains("Working"));
    assert!(json.starts_with('{') && piped.starts_with("✓ Saved") && !quick.contains('\x1b'));
}
