//! Holds decoded pictures until their rows are wanted: the first in memory, and the rest in a nameless file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use crate::base::error::{AtPath, Result};
use crate::base::sync::locked;
use crate::pixels::{Picture, Source, map_rows};

const MEMORY_BYTES: usize = 100_000_000;

#[derive(Default)]
pub struct Holding {
    bytes: usize,
    file: Option<Arc<Mutex<File>>>,
}

impl Holding {
    pub fn hold(&mut self, picture: Arc<Picture>) -> Result<Source> {
        if self.bytes + picture.bytes().len() <= MEMORY_BYTES {
            self.bytes += picture.bytes().len();
            return Ok(picture);
        }
        let folder = std::env::temp_dir();
        let file = match &self.file {
            Some(file) => file.clone(),
            None => Arc::new(Mutex::new(tempfile::tempfile().at("write in", &folder)?)),
        };
        self.file = Some(file.clone());
        let start = locked(&file).seek(SeekFrom::End(0)).at("write in", &folder)?;
        locked(&file).write_all(picture.bytes()).at("write in", &folder)?;
        let shape = picture.shape();
        Ok(map_rows(shape, 0, move |rows| {
            let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
            let mut file = locked(&file);
            file.seek(SeekFrom::Start(start + u64::from(rows.start) * shape.row_bytes() as u64))
                .and_then(|_| file.read_exact(strip.bytes_mut()))
                .at("read in", &folder)?;
            Ok(strip)
        }))
    }
}
