//! A copy of a studio's files that can be put back thousands of times.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::harness::TestEnv;

/// Frames are trusted by their modification times and share their bytes, so both are kept.
enum Entry {
    Folder,
    File(Vec<u8>, SystemTime),
    LinkTo(PathBuf),
}

pub struct Snapshot {
    roots: [PathBuf; 2],
    entries: Vec<(PathBuf, Entry)>,
}

impl Snapshot {
    pub fn of(env: &TestEnv) -> Self {
        let roots = [env.home(), env.path("")];
        let mut names = HashMap::new();
        let paths = roots.iter().flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
        let entries = paths.map(|path| {
            let found = path.metadata().unwrap();
            let entry = match names.insert(found.ino(), path.clone()) {
                _ if found.is_dir() => Entry::Folder,
                Some(other) => Entry::LinkTo(other),
                None => Entry::File(fs::read(&path).unwrap(), found.modified().unwrap()),
            };
            (path, entry)
        });
        Self { entries: entries.collect(), roots }
    }

    pub fn restore(&self) {
        self.roots.iter().for_each(|root| fs::remove_dir_all(root).unwrap());
        for (path, entry) in &self.entries {
            match entry {
                Entry::Folder => fs::create_dir(path),
                Entry::LinkTo(other) => fs::hard_link(other, path),
                Entry::File(bytes, modified) => File::create(path)
                    .and_then(|mut file| file.write_all(bytes).and_then(|()| file.set_modified(*modified))),
            }
            .unwrap();
        }
    }
}
