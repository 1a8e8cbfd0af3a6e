//! Where steps keep the assets that a replay needs.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::error::Result;
use crate::base::sync::locked;

/// Stores what steps need in order to be replayed, under names made by `digest`.
pub trait Store: Sync {
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()>;
    fn get(&self, name: &str) -> Result<Option<Vec<u8>>>;
}

/// A store for commands that keep no session.
#[derive(Default)]
pub struct MemoryStore(Mutex<HashMap<String, Vec<u8>>>);

impl Store for MemoryStore {
    fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        locked(&self.0).insert(name.into(), bytes.to_vec());
        Ok(())
    }

    fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(locked(&self.0).get(name).cloned())
    }
}
