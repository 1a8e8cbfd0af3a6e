//! Directories read in place, from a TIFF or BigTIFF structure. Entries that are damaged are skipped.

use std::collections::HashSet;

use super::directory::{Directory, Field};
use super::{EXIF, GPS, kind};
use crate::base::limits;
use crate::codecs::fields::Fields;

/// More entries than any real directory has.
const ENTRIES: u64 = 1024;

#[derive(Clone, Copy)]
pub struct Tags<'a> {
    file: Fields<'a>,
    pub big_endian: bool,
    /// Bytes of an offset: four, or eight in BigTIFF.
    word: usize,
    entries: &'a [u8],
    /// Whether `entries` holds as many as the directory says it has.
    whole: bool,
    next: u64,
}

struct Entry<'a> {
    tag: u16,
    kind: u16,
    /// Bytes of each number in `bytes`.
    unit: usize,
    bytes: &'a [u8],
}

impl<'a> Tags<'a> {
    /// As much of the file's first directory as is there.
    pub fn first(file: &'a [u8]) -> Option<Self> {
        let big_endian = file.starts_with(b"MM");
        let file = Fields::new(file, big_endian);
        let word = if file.at(2).u16() == Some(43) { 8 } else { 4 };
        Self { file, big_endian, word, entries: &[], whole: true, next: 0 }.at(file.at(word).number(word)?)
    }

    /// The file's chain of directories, as far as they are whole.
    pub fn chain(file: &'a [u8]) -> impl Iterator<Item = Self> {
        let mut seen = HashSet::new();
        std::iter::successors(Self::first(file), |tags| tags.at(tags.next))
            .take_while(move |tags| tags.whole && seen.insert(tags.entries.as_ptr()))
            .take(limits::FRAMES as usize)
    }

    /// The directory at `offset` in the same file.
    pub fn at(&self, offset: u64) -> Option<Self> {
        let mut fields = self.file.at(usize::try_from(offset).ok().filter(|&offset| offset > 0)?);
        let count = fields.number(if self.word == 8 { 8 } else { 2 })?;
        let entries = fields.take_up_to(count.min(ENTRIES) as usize * self.entry_bytes());
        let whole = (entries.len() / self.entry_bytes()) as u64 == count;
        Some(Self { entries, whole, next: fields.number(self.word).unwrap_or(0), ..*self })
    }

    fn entry_bytes(&self) -> usize {
        4 + 2 * self.word
    }

    fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.entries.chunks_exact(self.entry_bytes()).filter_map(move |entry| {
            let mut fields = Fields::new(entry, self.big_endian);
            let tag = fields.u16()?;
            let kind = fields.u16()?;
            let count = fields.number(self.word)?;
            let unit = kind::unit_bytes(kind)?;
            let length = usize::try_from(count).ok()?.checked_mul(unit)?;
            if length > self.word {
                fields = self.file.at(usize::try_from(fields.number(self.word)?).ok()?);
            }
            Some(Entry { tag, kind, unit, bytes: fields.take(length)? })
        })
    }

    pub fn bytes(&self, tag: u16) -> Option<&'a [u8]> {
        self.entries().find(|entry| entry.tag == tag).map(|entry| entry.bytes)
    }

    pub fn numbers(&self, tag: u16) -> impl Iterator<Item = u64> + use<'a> {
        let entry = self.entries().find(|entry| entry.tag == tag);
        let big_endian = self.big_endian;
        let (mut fields, unit) =
            entry.map_or((Fields::big(&[]), 1), |entry| (Fields::new(entry.bytes, big_endian), entry.unit));
        std::iter::from_fn(move || fields.number(unit))
    }

    pub fn number(&self, tag: u16) -> Option<u32> {
        self.numbers(tag).next().map(|number| number.try_into().unwrap_or(u32::MAX))
    }

    /// A copy of this directory and its [`EXIF`] and [`GPS`] ones, without values over `longest` bytes.
    pub fn to_directory(self, longest: usize) -> Directory {
        let mut main = self.copy(longest);
        for tag in [EXIF, GPS] {
            main.fields.remove(&tag);
            let child = self.numbers(tag).next().and_then(|offset| self.at(offset));
            main.children.extend(child.map(|child| (tag, child.copy(longest))));
        }
        main
    }

    /// Copies no more than the file holds, however its offsets overlap.
    fn copy(self, longest: usize) -> Directory {
        let mut directory = Directory { big_endian: self.big_endian, ..Directory::default() };
        let mut allowance = self.file.rest.len();
        for Entry { tag, kind, bytes, .. } in self.entries() {
            if !kind::is_big(kind) && (1..=longest.min(allowance)).contains(&bytes.len()) {
                allowance -= bytes.len();
                directory.fields.entry(tag).or_insert_with(|| Field { kind, bytes: bytes.to_vec() });
            }
        }
        directory
    }
}
