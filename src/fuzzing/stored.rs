//! The files of a session.

use super::accepted;
use crate::pixels::Rows;
use crate::render::Plan;
use crate::session::{Frame, Record};

/// A record can be described and planned from, and is the same history once written again.
pub fn session(bytes: &[u8]) {
    let Some(record) = accepted(Record::parse(bytes)).flatten() else { return };
    let history = &record.history;
    for (position, change) in history.changes.iter().enumerate() {
        change.describe();
        let steps = history.steps_at(position + 1);
        if let Some(plan) = accepted(Plan::new("", steps.iter().map(|step| &step.resolved))) {
            assert_eq!(plan.after(steps.len()), plan.end());
            assert!(plan.starts_for(plan.end()).all(|start| !plan.units(start, plan.end()).is_empty()));
        }
    }
    let again = Record::parse(&serde_json::to_vec(&record).unwrap()).unwrap().unwrap();
    assert_eq!(again.history.fingerprint(), history.fingerprint());
}

/// A frame that opens can be read to its end.
pub fn frame(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, with_checksums(bytes)).unwrap();
    if let Some(frame) = Frame::open(file.path()) {
        assert_eq!(frame.read(0..frame.shape().height).unwrap().shape(), frame.shape());
    }
}

/// Corrects the checksum of each PNG chunk, which no mutation would otherwise get past.
pub fn with_checksums(png: &[u8]) -> Vec<u8> {
    let mut png = png.to_vec();
    let mut start = 8;
    while let Some(&length) = png.get(start..).and_then(<[u8]>::first_chunk) {
        let end = start + 8 + u32::from_be_bytes(length) as usize;
        let Some((body, sum)) = png.get_mut(start + 4..end + 4).and_then(<[u8]>::split_last_chunk_mut) else {
            break;
        };
        *sum = crc32fast::hash(body).to_be_bytes();
        start = end + 4;
    }
    png
}
