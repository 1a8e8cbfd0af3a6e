//! Recipes and batches.

mod outcomes;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::ai::Mock;
use crate::harness::{TestEnv, distance, installed, load, logo, scene};

/// An environment with `count` small pictures in `in`.
fn stocked(count: u32) -> TestEnv {
    let env = TestEnv::new();
    fs::create_dir(env.path("in")).unwrap();
    (0..count).for_each(|n| env.put(&format!("in/{n}.png"), scene(30 + n, 20)));
    env
}

/// Every file under `folder` but the hidden record of what was written.
fn outputs(env: &TestEnv, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(env.path(folder))
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file());
    let named = files.map(|path| {
        (
            path.strip_prefix(env.path(folder))
                .unwrap()
                .to_string_lossy()
                .replace(std::path::is_separator, "/"),
            fs::read(&path).unwrap(),
        )
    });
    named.filter(|(name, _)| !name.starts_with(".image-batch")).collect()
}

fn counts(answer: &Value) -> [u64; 3] {
    ["written", "skipped", "failed"].map(|name| answer[name].as_u64().unwrap())
}

#[test]
fn a_recipe_gives_the_same_pixels_everywhere_and_carries_its_files() {
    let env = TestEnv::with(scene(80, 80));
    env.put("logo.png", logo(20));
    for edit in [
        "--target brightness=40",
        "--text 'it'\\''s #1' --color '#ff0'",
        "--overlay logo.png --at top",
        "--invert --in not:mask:logo.png",
    ] {
        env.ok(&format!("edit {edit}"));
    }
    fs::remove_file(env.path("logo.png")).unwrap();
    assert_eq!(
        env.ok("recipe -o looks/mine.json")["steps"][0],
        "--target brightness=40",
        "recipes carry what was typed"
    );
    let wanted = env.current();
    env.shell_ok("mv looks moved && image apply photo.png --recipe moved/mine.json -o a.png && image batch photo.png --recipe moved/mine.json -o out");
    env.shell_ok("image reset && image edit --recipe moved/mine.json");
    assert!([env.get("a.png"), env.get("out/photo.png"), env.current()].iter().all(|got| *got == wanted));
    assert_eq!(env.ok("undo")["step"], 0);
}

/// The fixture was written by the first release. It must never be regenerated.
#[test]
fn a_recipe_of_format_1_runs() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/recipe-1");
    let got = TestEnv::new().apply(
        load(&fixture.join("../session-1/photo/source")),
        &format!("--recipe '{}'", fixture.join("look.json").display()),
    );
    assert!(distance(&got, &load(&fixture.join("expected.png"))) <= 1);
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
    let wide = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        windows.clone().into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ]
}

#[test]
fn recipes_and_lists_read_the_same_however_they_were_saved() {
    let env = stocked(2);
    env.put("in/é b.png", scene(9, 9));
    let lists =
        encodings("in/0.png\n\n  \"in/é b.png\" \n").into_iter().chain(["in/0.png\0in/é b.png\0".into()]);
    for (list, recipe) in
        lists.zip(encodings("{\"format\": 1,\n\"steps\": [\"--resize 8\"]}").into_iter().cycle())
    {
        env.write("list.txt", list);
        env.write("look.json", recipe);
        env.shell_ok("rm -rf out && image batch --files-from - --recipe look.json -o out < list.txt");
        assert_eq!(outputs(&env, "out").keys().collect::<Vec<_>>(), ["0.png", "é b.png"]);
        assert_eq!(env.get("out/0.png").width(), 8);
    }
    env.write("list.txt", "in/0.png\n\nin/gone.png\n");
    assert!(env.run("batch --files-from list.txt -o out2").stdout.contains("list.txt, line 3"));
}

#[test]
fn a_mistake_in_a_recipe_is_named_with_its_line_and_a_recipe_stays_in_its_folder() {
    let env = stocked(1);
    env.shell_ok("mkdir looks && ln -s ../in/0.png looks/link.png");
    let absolute = json!(format!("--overlay {}", env.path("in/0.png").display())).to_string();
    let outside = [
        r#""--overlay ../in/0.png""#,
        r#""--match link.png""#,
        r#""--invert --in 'NOT: mask:../in/0.png'""#,
        r#""--text a --font ../f.ttf""#,
        &absolute,
    ];
    for step in
        [r#""--brightness 500""#, r#""--brighten 5""#, r#""--text 'open""#, "7", r#""--flip h" "--flip v""#]
            .iter()
            .chain(&outside)
    {
        env.write(
            "looks/bad.json",
            format!("{{\"format\": 1, \"steps\": [\n\"--flip h\",\n{step},\n\"--flip v\"]}}"),
        );
        let message =
            env.fails("apply in/0.png --recipe looks/bad.json -o out.png", 2)["message"].to_string();
        assert!(
            message.contains("line 3") && message.contains("outside") == outside.contains(step),
            "{message}"
        );
    }
    env.write("looks/new.json", r#"{"steps": [{"new": true}], "format": 99}"#);
    assert_eq!(env.fails("apply in/0.png --recipe looks/new.json -o out.png", 1)["code"], "NEWER_FORMAT");
}

#[test]
fn paid_steps_need_max_calls() {
    let mut env = stocked(3);
    let _service = Mock::obliging().serve(&mut env);
    env.write("look.json", r#"{"format": 1, "steps": ["--prompt 'add a rainbow'"]}"#);
    for line in [
        "batch in --recipe look.json -o out --confirm",
        "batch in --prompt 'add a rainbow' -o out --max-calls 2",
    ] {
        assert!(env.fails(line, 3)["message"].as_str().unwrap().contains("3 paid calls"));
    }
    env.fails("apply in/0.png --recipe look.json -o a.png", 3);
    assert!(!env.path("out").exists());
    assert_eq!(counts(&env.ok("batch in --recipe look.json -o out --max-calls 3")), [3, 0, 0]);
    assert_eq!(counts(&env.ok("batch in --recipe look.json -o out")), [0, 3, 0]);
}

#[test]
fn folders_globs_and_templates_name_the_outputs() {
    let env = stocked(2);
    env.shell_ok(
        "mkdir in/sub && cp in/0.png in/sub/0.png && cp in/0.png in/.hidden.png && echo > in/notes.txt",
    );
    env.put_jpeg("in/C.JPEG", &scene(16, 16));
    let names = |line: &str| {
        env.shell_ok(&format!("rm -rf out && image batch {line} -o out"));
        outputs(&env, "out").into_keys().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("in"), "0.png 1.png C.JPEG");
    assert_eq!(names("in --recursive --format webp"), "0.webp 1.webp C.webp sub/0.webp");
    assert_eq!(names("'in/**/0.png' --name '{name}-{n}'"), "0-1.png sub/0-2.png");
    assert_eq!(
        names("in/0.png in/sub/0.png --name '{parent}.jpg' --sizes 4,8"),
        "in-4.jpg in-8.jpg sub-4.jpg sub-8.jpg"
    );
    assert_eq!(env.fails("batch in in/sub -o fresh", 2)["code"], "NAME_COLLISION");
    env.fails("batch in --name ../{name} -o fresh", 2);
    assert_eq!(env.ok("batch in --invert -o fresh --dry-run")["planned"], 3);
    assert!(!env.path("fresh").exists() && !env.home().join("sessions").exists());
}

#[test]
fn a_second_run_does_only_what_is_missing_or_out_of_date() {
    let env = stocked(4);
    env.write("in/bad.png", "not a picture");
    let (status, answer) = env.json("batch in in/gone.png --flip h -o out");
    assert_eq!(
        (status, counts(&answer), answer["results"][0]["error"]["code"].as_str()),
        (1, [4, 0, 2], Some("UNREADABLE_IMAGE"))
    );
    env.shell_ok("rm in/bad.png out/0.png && cp in/0.png in/1.png && touch in/2.png");
    assert_eq!(counts(&env.ok("batch in --flip h -o out")), [2, 2, 0]);
    assert_eq!(counts(&env.ok("batch in --flip v -o out")), [4, 0, 0]);
    env.write("out/3.png", "someone else's");
    env.fails("batch in --invert -o out", 3);
    assert_eq!(env.get("out/2.png"), env.get("in/2.png").flipv(), "nothing is done without consent");
    assert_eq!(counts(&env.ok("batch in --flip v -o out --confirm")), [1, 3, 0]);
    // In place, a second run must not edit the results again.
    env.fails("batch in --rotate 90 -o in", 3);
    env.ok("batch in --rotate 90 -o in --confirm");
    assert_eq!(counts(&env.ok("batch in --rotate 90 -o in --confirm")), [0, 4, 0]);
}

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    let env = stocked(60);
    env.ok("batch in --blur 1 -o whole");
    let whole = outputs(&env, "whole");
    for done in [1, 15, 40] {
        let mut child = env.command("batch in --blur 1 -o out").stdout(Stdio::null()).spawn().unwrap();
        while fs::read_dir(env.path("out")).map_or(0, Iterator::count) <= done
            && child.try_wait().unwrap().is_none()
        {
            std::thread::yield_now();
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(
            outputs(&env, "out").iter().all(|(name, bytes)| whole.get(name) == Some(bytes)),
            "a partial file is left"
        );
    }
    assert!(counts(&env.ok("batch in --blur 1 -o out --jobs 3 --memory 1"))[1] >= 40);
    assert!(outputs(&env, "out") == whole);
}

#[test]
fn shards_share_a_folder_and_cover_every_input_once() {
    let env = stocked(20);
    let written: Vec<u64> = (1..=3)
        .map(|part| counts(&env.ok(&format!("batch in --invert -o out --shard {part}/3")))[0])
        .collect();
    assert!(written.iter().sum::<u64>() == 20 && !written.contains(&0), "{written:?}");
    assert_eq!(counts(&env.ok("batch in --invert -o out")), [0, 20, 0]);
    env.fails("batch in -o out --shard 0/3", 2);
    if installed("parallel") {
        env.shell_ok("parallel --will-cite image batch in --invert -o together --shard {}/4 ::: 1 2 3 4");
        assert!(outputs(&env, "together") == outputs(&env, "out"));
    }
}

#[test]
fn the_report_has_every_picture_and_the_answer_only_the_outliers() {
    let env = stocked(40);
    for _ in 0..2 {
        let (status, answer) = env.json("batch in --brightness -20 -o out --check 'width<68' --check height=20 --report report.jsonl --sheet sheet.png");
        assert_eq!(
            (status, answer["missed"].as_u64(), answer["results"].as_array().unwrap().len()),
            (4, Some(2), 2),
            "{answer:#}"
        );
        let rows: Vec<Value> = String::from_utf8(env.read("report.jsonl"))
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert_eq!(rows.len(), 40);
        assert!(
            rows.iter().all(|row| row["stats"]["brightness"].as_f64() < row["before"]["brightness"].as_f64())
        );
        assert!((500..=1568).contains(&env.get("sheet.png").width()));
    }
    assert!(env.run("batch in --brightness -20 -o out --check 'width<1'").stdout.lines().count() < 18);
}
