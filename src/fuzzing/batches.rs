//! Rules, name templates and the ledger, which are reached through whole commands in a scratch folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::base::code::Code;
use crate::commands::{self, Globals};

const PHOTO: &str = "card.jpg";

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(PHOTO), include_bytes!("../../tests/fixtures/formats/card.jpg")).unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    std::env::set_current_dir(&folder).unwrap();
    folder
});

/// The answer to `command`, with `last` as one more word.
fn run(command: &str, last: &str) -> Value {
    LazyLock::force(&FOLDER);
    let words: Vec<OsString> = command.split(' ').chain([last]).map(Into::into).collect();
    let answer = commands::run(Globals::default(), &words);
    answer.to_text();
    let json: Value = serde_json::from_str(&answer.to_json()).unwrap();
    for part in results(&json).chain([&json]) {
        assert_ne!(part["error"]["code"], Code::Internal.to_string(), "{json}");
    }
    json
}

fn results(answer: &Value) -> impl Iterator<Item = &Value> {
    answer["results"].as_array().into_iter().flatten()
}

pub fn rule(text: &str) {
    run(&format!("check --file {PHOTO} --"), text);
}

/// No template leads out of the output folder.
pub fn names(text: &str) {
    let answer = run(&format!("batch {PHOTO} --flip h -o out --dry-run"), &format!("--name={text}"));
    for output in results(&answer).filter_map(|row| row["output"].as_str()) {
        let name = Path::new(output).strip_prefix(answer["folder"].as_str().unwrap()).unwrap();
        assert!(name.components().all(|part| matches!(part, Component::Normal(_))), "{output}");
    }
}

pub fn ledger(bytes: &[u8]) {
    fs::write(FOLDER.path().join("out/.image-batch.jsonl"), bytes).unwrap();
    run(&format!("batch {PHOTO} --flip h -o out --check brightness=1..2"), "--confirm");
}
