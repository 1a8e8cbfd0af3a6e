//! Input past each limit is refused in so many words, within 1 GB of address space.
#![cfg(target_os = "linux")]

mod bombs;
mod documents;

use std::fs::File;

use image::{GrayImage, Luma};
use serde_json::{Value, json};

use crate::harness::{TestEnv, rounds, scene};

/// The exit status and the error of `line` under the cap.
#[track_caller]
fn refusal(env: &TestEnv, line: &str) -> (i32, Value) {
    let run = env.shell(&format!("ulimit -v 1000000; image --json {line}"));
    let answer: Value =
        serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{line:.80}: {}", run.stderr));
    assert!(answer["error"]["hint"].as_str().is_some_and(|hint| !hint.is_empty()), "{line:.80}: {answer:#}");
    (run.status, answer["error"].clone())
}

/// Checks that each line is refused with `status` and a message that states its limit.
#[track_caller]
fn all_refused(env: &TestEnv, status: i32, cases: &[(&str, &str)]) {
    let code = if status == 1 { "LIMIT_EXCEEDED" } else { "INVALID_VALUE" };
    for (line, limit) in cases {
        let (got, error) = refusal(env, line);
        let stated = error["message"].as_str().unwrap().contains(limit);
        assert!(got == status && error["code"] == code && stated, "{line:.80}: {got} {error:#}");
    }
}

#[test]
fn a_pixel_bomb_is_refused_in_every_format_and_wherever_a_picture_is_read() {
    let env = TestEnv::with(scene(64, 48));
    for name in bombs::write_all(&env, 30_000) {
        all_refused(&env, 1, &[(&format!("open {name}"), "500 megapixels")]);
    }
    let readers = [
        "open - < bomb.png",
        "apply bomb.jpg --resize 10 -o out.png",
        "analyze bomb.png",
        "view bomb.png",
        "diff bomb.png photo.png",
        "check width=1..9 --file bomb.png",
        "edit --overlay bomb.png",
        "edit --match bomb.png",
        "edit --invert --in mask:bomb.png",
        "locate bomb.png",
        "ocr bomb.png",
        "metadata bomb.png",
        "join photo.png bomb.png",
        "split bomb.png --grid 2x2 -o out",
        "animate photo.png bomb.png -o out.gif",
        "pdf bomb.jpg -o out.pdf",
        "icons bomb.png -o out",
    ];
    all_refused(&env, 1, &readers.map(|line| (line, "500 megapixels")));
}

#[test]
fn a_result_that_would_be_too_large_is_refused() {
    let env = TestEnv::with(scene(64, 48));
    let edits = [
        "edit --resize 100000",
        "edit --resize 100000%",
        "edit --cover 100000x100000",
        "edit --stretch 30000x30000",
        "edit --stretch 50000x1 --rotate 45",
        "edit --border 20000",
        "edit --pad 30000x30000",
        "edit --perspective '0,0 60,0 60,40 0,40' --size 30000x30000",
        "edit --overlay photo.png --size 100000",
        "try --resize 100000",
        "apply photo.png --resize 100000 -o out.png",
        "save -o out.png --sizes 100000",
    ];
    all_refused(&env, 1, &edits.map(|line| (line, "500 megapixels")));
    all_refused(&env, 1, &[("edit --stretch 1000001x1", "1000000 pixels a side")]);
    assert_eq!(env.ok("show")["step"], 0);
}

#[test]
fn a_file_that_is_too_long_is_refused_unread() {
    let env = TestEnv::with(scene(64, 48));
    // A sparse file costs nothing.
    File::create(env.path("huge.png")).unwrap().set_len(2_000_000_001).unwrap();
    let cases = [
        ("open huge.png", "2.0 GB"),
        ("edit --overlay huge.png", "2.0 GB"),
        ("edit --text a --font huge.png", "200.0 MB"),
        ("edit --lut huge.png", "100.0 MB"),
        ("edit --recipe huge.png", "1.0 MB"),
        ("edit --recipe /dev/zero", "1.0 MB"),
        ("batch --files-from huge.png -o out", "256.0 MB"),
    ];
    all_refused(&env, 1, &cases);
}

#[test]
fn too_many_of_anything_are_refused() {
    let mut env = TestEnv::with(scene(64, 48));
    let _service = crate::ai::Mock::obliging().serve(&mut env);
    env.write("frames.gif", bombs::gif(1, 10_001));
    env.write("large.gif", bombs::gif(1000, 2001));
    env.write("long.json", json!({ "format": 1, "steps": vec!["--invert"; 1001] }).to_string());
    env.write("cube.cube", "LUT_3D_SIZE 130\n");
    env.write("line.cube", "LUT_1D_SIZE 65537\n");
    let counts = [
        ("apply frames.gif -o out.gif", "10000"),
        ("apply large.gif -o out.gif", "pixel limit"),
        ("edit --recipe long.json", "1000 steps"),
        ("edit --lut cube.cube", "129"),
        ("edit --lut line.cube", "65536"),
        (&format!("edit {}", "--invert ".repeat(201)), "200 operations"),
        (&format!("try {}--invert", "--invert --vs ".repeat(12)), "limit of 12"),
        (&format!("edit --text {}", "a".repeat(10_001)), "10000 characters"),
        (&format!("edit --raw '-blur {}'", "1".repeat(10_000)), "10000 characters"),
        (&format!("generate {}", "a".repeat(32_001)), "32000 characters"),
        (&format!("generate a {}", "--ref photo.png ".repeat(14)), "13 --ref"),
    ];
    all_refused(&env, 1, &counts);
    let values = [
        ("edit --blur 1001", "1000"),
        ("edit --pixelate 1001", "1000"),
        ("edit --threshold adaptive --size 1001", "1000"),
        ("edit --invert --in 9x9+0+0 --feather 1001", "1000"),
        ("edit --text a --size 20001", "20000"),
        ("save -o out.png --sizes $(seq -s, 33)", "32 sizes"),
    ];
    all_refused(&env, 2, &values);
}

#[test]
fn what_is_allowed_but_does_not_fit_in_memory_is_an_error() {
    let env = TestEnv::with(scene(64, 48));
    File::create(env.path("long.png")).unwrap().set_len(1_500_000_000).unwrap();
    bombs::write_all(&env, 22_000);
    let lines = ["open long.png", "open bomb.gif", "edit --overlay photo.png --size 25000"];
    all_refused(&env, 1, &lines.map(|line| (line, "not enough memory")));
    let (_, error) = refusal(&env, "batch bomb.gif photo.png -o out");
    assert!(error["code"] == "BATCH_FAILED" && env.path("out/photo.png").exists());
}

#[test]
fn a_picture_may_widen_far_while_it_flattens() {
    let env = TestEnv::with(scene(8, 400));
    env.shell_ok("ulimit -v 1000000; image edit --stretch 1000000x1");
    assert_eq!(env.ok("show")["stats"]["width"], 1_000_000);
}

/// `IMAGE_STRESS=100` makes the pictures as long as a picture may be.
#[test]
fn no_operation_aborts_on_long_pictures() {
    let mut env = TestEnv::with_fixtures();
    let side = rounds(10_000).min(1_000_000);
    for (name, size) in [("wide", format!("{side}x1")), ("tall", format!("1x{side}"))] {
        env.ok(&format!("apply logo.png --stretch {size} --filter nearest --flatten -o {name}.png"));
    }
    // Large results are only slow. It is what an operation needs on the way that could abort it.
    env.set("IMAGE_MAX_PIXELS", "1MP");
    let mut faults = Vec::new();
    for op in
        crate::properties::operations(&env).iter().filter(|op| op["name"] != "prompt" && op["name"] != "raw")
    {
        for example in op["extremes"].as_array().unwrap().iter().chain([&op["example"]]) {
            for name in ["wide", "tall"] {
                let line =
                    format!("apply {name}.png {} -o out.png --confirm", crate::properties::words_of(example));
                let run = env.shell(&format!("ulimit -v 1000000; image --json {line}"));
                let answer: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
                if answer["ok"] != true && (answer["ok"] != false || answer["error"]["code"] == "INTERNAL") {
                    faults.push(format!("{line}: {:.100}", run.stderr));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn an_arrow_may_start_and_end_far_off_the_picture() {
    let drawn =
        TestEnv::new().apply(scene(100_000, 1), "--arrow -1000000%,50%,1000000%,50% --size 1 --color red");
    assert_eq!(drawn.to_rgb8()[(500, 0)].0, [255, 0, 0]);
}

#[test]
fn a_region_or_a_list_past_its_limit_is_refused() {
    let env = TestEnv::with(scene(64, 48));
    env.put("dots.png", GrayImage::from_fn(640, 640, |x, y| Luma([255 * u8::from(x % 2 + y % 2 == 0)])));
    env.put("slopes.png", GrayImage::from_fn(200, 200, |x, y| Luma([255 * u8::from((x + y) % 4 == 0)])));
    env.write("frames.gif", bombs::gif(1, 5001));
    let counts = [
        (&*format!("locate --in 9x9 {}", "--or 9x9 ".repeat(100)), "100 terms"),
        (&format!("locate --in {}9x9", "inside:".repeat(9)), "8 times"),
        (&format!("locate --in 'polygon:{}'", "1,1 ".repeat(1001)), "1000 points"),
        (&format!("locate --in 'brush:3 {}'", "1,1 ".repeat(1001)), "1000 points"),
        ("locate dots.png --in highlights", "100000 parts"),
        (&format!("edit {}--invert", "--invert --then ".repeat(1000)), "1000 steps"),
        (&format!("save -o out.jpg --set title={}", "a".repeat(10_001)), "10000 bytes"),
        (&format!("join photo.png --label {}", "a".repeat(10_001)), "10000 characters"),
        ("join $(yes photo.png | head -10001) -o out.png", "10000"),
        ("pdf $(yes photo.png | head -10001) -o out.pdf", "10000"),
        ("animate frames.gif frames.gif -o out.gif", "10000"),
        ("split dots.png --cell 6x6 -o out", "10000"),
        ("split slopes.png --in highlights --max-pixels 40000 -o out", "pixel limit"),
    ];
    all_refused(&env, 1, &counts);
    let values = [
        ("locate --in 9x9 --grow 1001", "1000"),
        ("locate --in 9x9 --shrink 51%", "50%"),
        (&format!("locate --in pattern:{}", "a".repeat(1001)), "1000 characters"),
        ("locate --in 'pattern:(a{1000}){1000}'", "repeats too much"),
        (&format!("new 9x9 --color {}red", "red..".repeat(16)), "16 colours"),
        ("animate photo.png --delay 65536 -o out.gif", "65535"),
        ("pdf photo.png --page 201x4in -o out.pdf", "200 inches"),
    ];
    all_refused(&env, 2, &values);
}

#[test]
fn a_join_that_outgrows_memory_waits_on_disk_and_is_exact() {
    let env = TestEnv::new();
    for (name, colour) in [("a", "red..navy,90"), ("b", "gold..teal")] {
        env.ok(&format!("new 2000x1500 --color {colour} -o {name}.bmp"));
    }
    // Each is 9 MB, so those of the last rows are read back from the file.
    env.ok(&format!(
        "join {} --columns 2 --crop 40x3000+1980+9000 -o seam.png",
        "a.bmp b.bmp b.bmp a.bmp ".repeat(4)
    ));
    env.ok("join a.bmp b.bmp b.bmp a.bmp --columns 2 --crop 40x3000+1980+0 -o expected.png");
    assert!(env.get("seam.png") == env.get("expected.png"));
}

#[test]
fn only_the_first_missing_files_of_a_list_are_searched_for() {
    let env = TestEnv::new();
    for name in ["100", "101"] {
        env.put(&format!("{name}.png"), scene(8, 8));
    }
    env.shell_ok("seq -f %g.jpg 101 > list");
    let (_, answer) = env.json("analyze --files-from list");
    let errors = [99, 100].map(|index| &answer["results"][index]["error"]);
    assert!(errors.iter().all(|error| error["code"] == "FILE_NOT_FOUND"));
    assert_eq!(errors.map(|error| error["hint"].to_string().contains("Did you mean")), [true, false]);
}
