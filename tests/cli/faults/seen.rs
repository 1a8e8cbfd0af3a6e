//! All that a user could see of a studio, to compare before and after a fault.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Run, TestEnv, files_under};

pub struct Seen {
    /// The session that a command would work on.
    pub current: Value,
    /// By path: each file of the working folder, each view and model, and each session's answer to `show` and its public files.
    pub parts: BTreeMap<String, Vec<u8>>,
}

impl Seen {
    /// Runs the next command on every session, which has to succeed without a warning of damage.
    pub fn of(env: &TestEnv) -> Self {
        let first = show(env, &[]);
        let mut parts = BTreeMap::new();
        let mut files = files_under(&env.path(""));
        files
            .extend(["views", "models", "cache"].iter().flat_map(|name| files_under(&env.home().join(name))));
        for folder in fs::read_dir(env.home().join("sessions")).unwrap().map(|entry| entry.unwrap().path()) {
            let name = folder.file_name().unwrap().to_str().unwrap();
            let shown = if first["session"] == name { &first } else { &show(env, &["--session", name]) };
            let answer = json!(["step", "stats", "redoable", "saved", "warnings"].map(|field| &shown[field]));
            parts.insert(format!("{name}: show"), answer.to_string().into());
            files.extend(files_under(&folder.join("views")));
            for file in ["session.json", "0.png", "current.png", "preview.jpg"] {
                parts.insert(format!("{name}: {file}"), fs::read(folder.join(file)).unwrap());
            }
        }
        // The outline of an edit's region is drawn after the commit, and an edit does without it.
        let hidden = |path: &Path| {
            [".image-", "region-"]
                .iter()
                .any(|start| path.file_name().unwrap().to_string_lossy().starts_with(start))
        };
        for path in files.into_iter().filter(|path| !hidden(path)) {
            parts.insert(path.display().to_string(), fs::read(path).unwrap());
        }
        Self { current: first["session"].clone(), parts }
    }

    /// The names of the parts that are as they are in none of `others`.
    pub fn unlike<'a>(&'a self, others: &[&'a Self]) -> BTreeSet<&'a String> {
        let names = others.iter().chain([&self]).flat_map(|seen| seen.parts.keys());
        names
            .filter(|name| others.iter().all(|other| other.parts.get(*name) != self.parts.get(*name)))
            .collect()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.current == other.current && self.parts == other.parts
    }
}

fn show(env: &TestEnv, words: &[&str]) -> Value {
    let run = Run::from(env.command("--json show").args(words).output().unwrap());
    let answer: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(run.status == 0 || (words.is_empty() && answer["error"]["code"] == "NO_SESSION"), "{answer:#}");
    answer
}

/// The bytes under every frame's and preview's name, as they stand before any repair.
pub fn pictures(env: &TestEnv) -> Vec<(String, Vec<u8>)> {
    let sessions = fs::read_dir(env.home().join("sessions")).unwrap().map(|entry| entry.unwrap());
    let read = |session: fs::DirEntry| {
        ["0.png", "prev.png", "current.png", "preview.jpg"].into_iter().filter_map(move |file| {
            let name = format!("{}: {file}", session.file_name().display());
            Some((name, fs::read(session.path().join(file)).ok()?))
        })
    };
    sessions.flat_map(read).collect()
}
