//! What people and agents really type, and the right response to each.

use crate::harness::{TestEnv, scene};

fn env() -> TestEnv {
    TestEnv::with(scene(200, 150))
}

#[test]
fn spellings_with_one_meaning_are_accepted_and_echoed_the_usual_way() {
    let env = env();
    let cases = [
        ("edit --resize 80X60", "--resize 80x60"),
        ("edit --resize 80×60", "--resize 80x60"),
        ("edit --resize 80x", "--resize 80"),
        ("edit --resize 80px", "--resize 80"),
        ("edit --width 80", "--resize 80"),
        ("edit --height 60", "--resize x60"),
        ("edit --width 80 --height 80", "--resize 80x80"),
        ("edit -resize 80", "--resize 80"),
        ("resize 80", "--resize 80"),
        ("edit --crop square", "--crop 1:1"),
        ("edit --rotate left", "--rotate -90"),
        ("edit --rotate -90", "--rotate -90"),
        ("edit --rotate 90deg", "--rotate 90"),
        ("edit --brightness +20%", "--brightness 20"),
        ("edit --brightness=-20", "--brightness -20"),
        ("edit --sharpen 2", "--sharpen 2"),
        ("edit --sharpen 0x1", "--sharpen 1"),
        ("edit --sigmoidal 5x50%", "--sigmoidal 5,50%"),
        ("edit --sigmoidal 5,50", "--sigmoidal 5,50%"),
        ("edit --sigmoidal 5", "--sigmoidal 5,50%"),
        ("edit --level 5%,95%", "--levels 5%,95%"),
        ("edit --greyscale", "--grayscale"),
        ("edit --flip horizontal --flip v", "--flip h --flip v"),
    ];
    for (typed, usual) in cases {
        assert_eq!(env.ok(typed)["operations"], usual, "{typed}");
        env.ok("undo");
    }
    assert_eq!(env.ok("info")["command"], "show");
    assert_eq!(env.ok("export out.jpg")["command"], "save");
}

#[test]
fn other_slips_change_nothing_and_print_a_command_that_runs() {
    let env = env();
    let cases = [
        ("edit --resize 80 60", "image edit --resize 80x60"),
        ("edit --crop 80 60 --sharpen", "image edit --crop 80x60 --sharpen"),
        ("edit --resize 0.5", "image edit --resize 50%"),
        ("edit --resize 0", "image edit --resize 50%"),
        ("edit --crop 5,10,40,30", "image edit --crop 40x30+5+10"),
        ("edit --crop 5,10,40,30", "image edit --crop 35x20+5+10"),
        ("edit --crop 2000x2000", "image edit --crop 1:1"),
        ("edit --brightness 1.2", "image edit --brightness 20"),
        ("edit --saturation 0.8", "image edit --saturation -20"),
        ("edit --saturation 120", "image edit --saturation 20"),
        ("edit --brightness 200", "image edit --brightness 20"),
        ("edit --brightness", "image edit --brightness 20"),
        ("edit --levels 10,90", "image edit --levels 10%,90%"),
        ("edit --levels 10,245", "image edit --levels 3.9%,96.1%"),
        ("edit --levels 0.1,0.9", "image edit --levels 10%,90%"),
        ("edit --levels 90%,10%", "image edit --levels 10%,90%"),
        ("edit --crop 1:1 --brightnes 20", "image edit --crop 1:1 --brightness 20"),
        ("edit --brighten 20", "image edit --brightness 20"),
        ("edit --darken 20", "image edit --brightness -20"),
        ("edit grayscale", "image edit --grayscale"),
        ("edit 'resize to 80'", "image edit --resize 80"),
        ("edit 'rotate 90 degrees'", "image edit --rotate 90"),
        ("edit photo.png --resize 80", "image open photo.png && image edit --resize 80"),
        ("edit --resize 80 -o small.png", "image edit --resize 80 && image save -o small.png"),
        (
            "edit --blur 2 --in 9x9+0+0 --resize 80",
            "image edit --blur 2 --in 9x9+0+0 && image edit --resize 80",
        ),
        (
            "edit --blur 2 --in 9x9+0+0 --invert --in 5x5+20+20",
            "image edit --blur 2 --in 9x9+0+0 && image edit --invert --in 5x5+20+20",
        ),
        ("histroy", "image history"),
        ("photo.png", "image open photo.png"),
        ("save", "image save -o photo-edited.png"),
    ];
    for (typed, meant) in cases {
        let error = env.fails(typed, 2);
        // Windows quotes more words, and with other marks.
        let bare = |line: &str| if cfg!(windows) { line.replace(['"', '\''], "") } else { line.into() };
        assert!(
            error["hint"].as_str().unwrap().lines().any(|line| bare(line).ends_with(&bare(meant))),
            "{typed}: {error:#}"
        );
        assert_eq!(env.ok("show")["step"], 0, "{typed}");
        env.shell_ok(&format!("{meant} && image reset"));
    }
}

#[test]
fn a_stray_word_is_never_sent_as_a_prompt() {
    let env = env();
    for typed in [
        "edit warmer",
        "edit make it warmer",
        "edit --contrast 5 'make it warmer'",
        "edit 'my holiday/a b.jpg'",
        "edit ./notes",
    ] {
        assert!(env.fails(typed, 2)["hint"].as_str().unwrap().contains("--prompt"), "{typed}");
    }
}

#[test]
fn a_step_happens_wholly_or_not_at_all() {
    let env = env();
    assert_eq!(env.fails("edit --resize 50 --crop 100x100", 2)["code"], "INVALID_VALUE");
    assert_eq!(env.current().width(), 200);
}

#[test]
fn a_file_and_an_output_make_edit_an_apply() {
    let env = env();
    assert_eq!(env.ok("edit photo.png --resize 80 -o small.png")["command"], "apply");
    assert_eq!(env.ok("edit --resize 80 photo.png -o other.png")["command"], "apply");
    assert_eq!((env.get("small.png").width(), env.current().width()), (80, 200));
}

#[test]
fn errors_are_json_when_asked_and_otherwise_on_standard_error() {
    let mut env = TestEnv::new();
    let run = env.run("edit --brightness 200");
    assert_eq!((run.status, &*run.stdout), (2, ""));
    assert_eq!(
        run.stderr,
        "✗ --brightness must be between -100 and 100. Example: image edit --brightness 20\n"
    );
    assert_eq!(env.fails("edit --brightness 10", 1)["code"], "NO_SESSION");
    env.set("IMAGE_JSON", 1);
    for line in [
        "frobnicate",
        "undo --nonsense",
        "open",
        "show --session",
        "undo -1",
        "revise",
        "--root a --root b show --json",
    ] {
        let run = env.run(line);
        assert_eq!((run.status, &*run.stderr), (2, ""), "{line}");
        assert_eq!(serde_json::from_str::<serde_json::Value>(&run.stdout).unwrap()["ok"], false, "{line}");
    }
}

#[test]
#[cfg(unix)]
fn oversized_requests_are_refused_before_any_memory_is_taken() {
    let env = env();
    let long = "x".repeat(10_001);
    for edit in [
        "--resize 900000",
        "--resize 1e300%",
        "--pad 99999x99999",
        "--blur 1001",
        &format!("--text {long}"),
        &"--flip h ".repeat(201),
    ] {
        let run = env.shell(&format!("ulimit -v 1000000; image --json edit {edit}"));
        assert!(
            [1, 2].contains(&run.status) && !run.stdout.contains("INTERNAL"),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
    assert_eq!(env.fails("open photo.png --fresh --max-pixels 1000", 1)["code"], "LIMIT_EXCEEDED");
}

#[test]
fn a_flag_that_is_only_related_to_an_operation_never_hands_it_the_value() {
    let env = env();
    for (typed, pointer) in [
        ("--copyright Jane", "--set copyright="),
        ("--author Jane", "--set artist="),
        ("--watermark Jane", "image help "),
        ("--blur-background 17", "image help "),
        ("--skew-by 17", "image search "),
        ("--remove-background --color 00ff00", "image help remove-background"),
    ] {
        let error = env.fails(&format!("edit {typed}"), 2);
        let hint = error["hint"].as_str().unwrap();
        assert!(
            hint.contains(pointer) && !hint.contains(typed.rsplit(' ').next().unwrap()),
            "{typed}: {error:#}"
        );
    }
    let error = env.fails("edit --redact 'price:$500'", 2);
    assert!(error["message"].as_str().unwrap().contains("is not a region"), "{error:#}");
}

#[test]
fn apply_offers_steps_that_keep_each_region_with_its_own_operations() {
    let error = env()
        .fails("apply photo.png --cover 90x50 --exposure -1 --in gradient:bottom --text Hi -o card.png", 2);
    let hint = error["hint"].as_str().unwrap();
    assert!(
        hint.contains("--cover 90x50 --then --exposure -1 --in gradient:bottom --then --text Hi"),
        "{hint}"
    );
    assert!(!hint.contains("image edit"), "{hint}");
}
