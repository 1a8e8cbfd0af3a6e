//! Keeps what was read from a picture, for the next question about it.
//!
//! The text may be secret, and an entry outlives the session that redacted it. So each is encrypted
//! under a hash of the picture's pixels: only someone who has the picture can read it.

use std::fs;
use std::path::{Path, PathBuf};

use super::Page;
use crate::base::disk::{self, Durability};
use crate::base::error::{Error, Result};
use crate::pixels::{Rows, map_strips, strip_rows};

/// Changing this sets aside every entry, as a change to the reader or its models must.
const KEY_CONTEXT: &str = "image ocr cache 1: PP-OCRv6 small";
const MAX_ENTRIES: usize = 64;
const MAX_ENTRY_BYTES: u64 = 100_000_000;

pub struct Entry {
    path: PathBuf,
    key: [u8; 32],
}

impl Entry {
    pub fn of(picture: &dyn Rows, cache_folder: &Path) -> Result<Self> {
        let shape = picture.shape();
        let row_hashes = map_strips(shape.height, strip_rows(picture, 1), |rows| {
            let strip = picture.read(rows)?;
            Ok((0..strip.height()).map(|y| *blake3::hash(strip.row(y)).as_bytes()).collect::<Vec<_>>())
        })?;
        let mut hasher = blake3::Hasher::new_derive_key(KEY_CONTEXT);
        hasher.update(&shape.width.to_le_bytes()).update(row_hashes.concat().as_flattened());
        let key = *hasher.finalize().as_bytes();
        let name = blake3::keyed_hash(&key, b"name").to_hex();
        Ok(Self { path: cache_folder.join("text").join(&name[..32]), key })
    }

    /// None if there is no entry, or a damaged one.
    pub fn load(&self) -> Option<Page> {
        let mut file = disk::read(&self.path, MAX_ENTRY_BYTES).ok()?;
        let (tag, body) = file.split_first_chunk_mut()?;
        self.apply_keystream(tag, body);
        (blake3::keyed_hash(&self.key, body) == *tag).then(|| serde_json::from_slice(body).ok())?
    }

    pub fn store(&self, page: &Page) -> Result<()> {
        let mut body = serde_json::to_vec(page).map_err(Error::internal)?;
        let tag = *blake3::keyed_hash(&self.key, &body).as_bytes();
        self.apply_keystream(&tag, &mut body);
        let folder = disk::folder_of(&self.path);
        disk::create_private(folder)?;
        evict_oldest(folder);
        disk::write(&self.path, &[&tag[..], &body].concat(), Durability::Cached)
    }

    /// Encrypts or decrypts. The tag of the plain text is the nonce, as in SIV mode.
    fn apply_keystream(&self, tag: &[u8; 32], bytes: &mut [u8]) {
        let mut keystream = vec![0; bytes.len()];
        blake3::Hasher::new_keyed(&self.key)
            .update(b"stream")
            .update(tag)
            .finalize_xof()
            .fill(&mut keystream);
        bytes.iter_mut().zip(keystream).for_each(|(byte, mask)| *byte ^= mask);
    }
}

/// Makes room for one more entry.
fn evict_oldest(folder: &Path) {
    let dated =
        disk::paths_in(folder).filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    let mut entries: Vec<_> = dated.collect();
    entries.sort();
    for (_, path) in entries.iter().rev().skip(MAX_ENTRIES - 1) {
        // Another command may have removed it first.
        let _ = fs::remove_file(path);
    }
}
