//! A TIFF file as it is written: pages one after another, each directory linked from the one before.

use super::directory::Directory;
use super::kind::LONG;
use super::{STRIP_BYTES, STRIP_OFFSETS};

pub struct Chain {
    pub big_endian: bool,
    file: Vec<u8>,
    /// Where the offset of the next directory belongs.
    link: usize,
}

impl Chain {
    pub fn new(big_endian: bool) -> Self {
        let mut file = Directory::signature(big_endian);
        let link = file.len();
        file.extend([0; 4]);
        Self { big_endian, file, link }
    }

    /// `directory` is in this file's byte order.
    pub fn append(&mut self, mut directory: Directory, strips: Vec<Vec<u8>>) {
        let mut offsets = Vec::new();
        let mut lengths = Vec::new();
        for strip in strips {
            offsets.push(self.file.len() as u32);
            lengths.push(strip.len() as u32);
            self.file.extend(strip);
        }
        directory.set(STRIP_OFFSETS, LONG, &offsets);
        directory.set(STRIP_BYTES, LONG, &lengths);
        let start = directory.append_to(&mut self.file);
        let offset = if self.big_endian { start.to_be_bytes() } else { start.to_le_bytes() };
        self.file[self.link..][..offset.len()].copy_from_slice(&offset);
        self.link = start as usize + directory.table_bytes();
    }

    pub fn len(&self) -> usize {
        self.file.len()
    }

    pub fn finish(self) -> Vec<u8> {
        self.file
    }
}
