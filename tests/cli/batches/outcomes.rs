//! What a batch says of itself, and leaves behind, when things are not plain.

#[cfg(unix)]
use serde_json::Value;

use super::{counts, outputs, stocked};
#[cfg(unix)]
use crate::harness::TestEnv;
use crate::harness::{codes, files_under, scene};

#[cfg(unix)]
fn report(env: &TestEnv, name: &str) -> Vec<Value> {
    String::from_utf8(env.read(name))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_says_how_far_it_got_and_writes_its_report() {
    use std::io::Write;
    use std::process::Stdio;

    let env = stocked(4);
    // The batch waits at this pipe, with one picture done, until the test fills it.
    env.shell_ok("mkfifo pipe.png");
    let line = "--json batch in/0.png pipe.png in --invert --jobs 1 -o out --report report.jsonl";
    let batch = env.command(line).stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = std::fs::File::options().write(true).open(env.path("pipe.png")).unwrap();
    env.shell_ok(&format!("kill -TERM {} && sleep 0.5", batch.id()));
    pipe.write_all(&env.read("in/0.png")).unwrap();
    drop(pipe);
    let output = batch.wait_with_output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), counts(&answer)), (Some(130), [1, 0, 0]), "{answer:#}");
    assert_eq!(answer["error"]["message"], "Stopped after 1 of 5 pictures.");
    let statuses: Vec<Value> = report(&env, "report.jsonl").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["written", "pending", "pending", "pending", "pending"]);
    assert_eq!(counts(&env.ok("batch in --invert -o out --report report.jsonl")), [3, 1, 0]);
}

#[test]
fn bytes_are_given_before_and_after_and_growth_comes_with_its_cure() {
    let env = stocked(0);
    env.put_jpeg("in/a.jpg", &scene(160, 120));
    let answer = env.ok("batch in --quality 100 -o out");
    assert_eq!(answer["input_bytes"], env.read("in/a.jpg").len());
    assert_eq!(answer["results"][0]["input_bytes"], answer["input_bytes"]);
    assert_eq!(answer["bytes"], env.read("out/a.jpg").len());
    assert_eq!(codes(&answer, "warnings"), ["FILE_GREW"]);
    assert!(answer["warnings"][0]["message"].as_str().unwrap().contains("--optimize"));
    for quiet in ["--quality 50", "--format png", "--border 40"] {
        assert_eq!(codes(&env.ok(&format!("batch in {quiet} -o out")), "warnings"), [""; 0], "{quiet}");
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_a_named_failure() {
    let env = stocked(1);
    env.shell_ok("ln -s gone.png in/broken.png");
    for inputs in ["in", "'in/*.png'", "in/0.png in/broken.png"] {
        let (status, answer) = env.json(&format!("batch {inputs} -o out"));
        let message = answer["results"][0]["error"]["message"].as_str().unwrap();
        assert!(status == 1 && message.contains("broken.png is a link to gone.png"), "{answer:#}");
    }
}

#[test]
fn a_folder_that_is_finished_in_place_holds_nothing_of_ours_and_is_not_edited_twice() {
    let env = stocked(2);
    let refusal = env.fails("batch in --flip h -o in", 3);
    assert!(refusal["message"].as_str().unwrap().contains("They are the originals"));
    for expected in [[2, 0, 0], [0, 2, 0]] {
        let answer = env.ok("batch in --flip h -o in --confirm");
        assert_eq!((counts(&answer), codes(&answer, "notes")), (expected, vec![]));
        assert_eq!(files_under(&env.path("in")).len(), 2);
    }
}

#[test]
fn the_cure_for_a_collision_still_resumes_when_files_are_added() {
    let env = stocked(1);
    env.put_jpeg("in/0.jpg", &scene(16, 16));
    let error = env.fails("batch in --format bmp -o out", 2);
    let (_, cure) = error["hint"].as_str().unwrap().split_once(": ").unwrap();
    env.shell_ok(cure);
    env.put("in/-.png", scene(9, 9));
    assert!(env.shell_ok(cure).contains("2 already up to date"));
    assert_eq!(Vec::from_iter(outputs(&env, "out").keys()), ["--png.bmp", "0-jpg.bmp", "0-png.bmp"]);
}

#[test]
fn a_palette_is_for_the_files_that_can_have_one() {
    let env = stocked(1);
    env.put_jpeg("in/a.jpg", &scene(16, 16));
    let answer = env.ok("batch in -o out --palette 4");
    assert!(codes(&answer, "notes").contains(&"OPTION_IGNORED"));
    let colours: std::collections::HashSet<_> = env.get("out/0.png").to_rgb8().pixels().copied().collect();
    assert!(colours.len() <= 4 && env.path("out/a.jpg").exists());
}

#[cfg(unix)] // No name on Windows holds a quotation mark.
#[test]
fn a_report_named_csv_is_a_table_whose_text_stays_text() {
    let env = stocked(0);
    env.put("in/a,\"b\".png", scene(8, 6));
    env.ok("batch in --resize 16 -o out --report report.csv");
    let table = String::from_utf8(env.read("report.csv")).unwrap();
    let (header, row) = table.trim_end().split_once("\r\n").unwrap();
    assert!(header.starts_with("\u{feff}input,status,output,input_bytes,bytes,warnings,missed,error,width,"));
    assert!(row.contains("/in/a,\"\"b\"\".png\",written,") && row.contains(",\"'--resize enlarges"), "{row}");
    assert!(row.contains("detail.\",,,16,12,"), "{row}");
}

#[test]
fn figures_that_differ_are_not_given_as_those_of_all() {
    let answer = stocked(2).ok("batch in --resize 90 -o out");
    let message = answer["warnings"][0]["message"].as_str().unwrap();
    assert!(message.starts_with("On 2 pictures, each with its own figures; for 0.png alone: "), "{message}");
}
