//! Finished pages, kept in a nameless file so that memory does not grow with their number.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;

use crate::base::disk;
use crate::codecs::metadata::Edits;
use crate::codecs::write::pdf::{Page, Writer};

pub struct Spool {
    file: File,
    /// Each page, and the length of its picture's file.
    pub pages: Vec<(Page, u64)>,
}

impl Spool {
    /// It lies on the disk that `output` will, in the nearest folder that exists.
    pub fn beside(output: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(disk::nearest_folder(output))?, pages: Vec::new() })
    }

    pub fn push(&mut self, page: Page, picture: &[u8]) -> io::Result<()> {
        self.pages.push((page, picture.len() as u64));
        self.file.write_all(picture)
    }

    /// Each page with its picture's file.
    pub fn read(&self) -> io::Result<impl Iterator<Item = io::Result<(&Page, Vec<u8>)>>> {
        let mut file = &self.file;
        file.rewind()?;
        Ok(self.pages.iter().map(move |(page, length)| {
            let mut picture = vec![0; *length as usize];
            file.read_exact(&mut picture).map(|()| (page, picture))
        }))
    }

    /// Writes the document, and gives its length.
    pub fn write(&self, output: impl Write, fields: &Edits) -> io::Result<u64> {
        let mut writer = Writer::new(BufWriter::new(output))?;
        for page in self.read()? {
            let (page, picture) = page?;
            writer.add(page, &picture)?;
        }
        writer.finish(fields)
    }
}
