//! The directories of a TIFF or BigTIFF file, read in place.

use std::collections::HashSet;

use crate::codecs::metadata::Metadata;
use crate::codecs::metadata::directory::{Directory, EXIF, Field, GPS};
use crate::codecs::read::blocks;
use crate::codecs::read::fields::Fields;
use crate::limits;

pub const SUBFILE_TYPE: u16 = 254;
pub const WIDTH: u16 = 256;
pub const HEIGHT: u16 = 257;
pub const BITS: u16 = 258;
pub const COMPRESSION: u16 = 259;
pub const PHOTOMETRIC: u16 = 262;
pub const FILL_ORDER: u16 = 266;
pub const STRIP_OFFSETS: u16 = 273;
pub const SAMPLES: u16 = 277;
pub const STRIP_ROWS: u16 = 278;
pub const STRIP_BYTES: u16 = 279;
pub const PLANAR: u16 = 284;
pub const GROUP_3_OPTIONS: u16 = 292;
pub const PREDICTOR: u16 = 317;
pub const PALETTE: u16 = 320;
pub const TILE_WIDTH: u16 = 322;
pub const TILE_HEIGHT: u16 = 323;
pub const TILE_OFFSETS: u16 = 324;
pub const TILE_BYTES: u16 = 325;
pub const SUBDIRECTORIES: u16 = 330;
pub const EXTRA_SAMPLES: u16 = 338;
pub const SAMPLE_FORMAT: u16 = 339;
pub const JPEG_TABLES: u16 = 347;
pub const SUBSAMPLING: u16 = 530;
const XMP: u16 = 700;
const IPTC: u16 = 33723;
const PHOTOSHOP: u16 = 34377;
pub const PROFILE: u16 = 34675;

/// More entries than any real directory has.
const ENTRIES: usize = 1024;
/// Longer values are pixels, layers or tables, not descriptions.
const DESCRIPTION_BYTES: usize = 8192;

#[derive(Clone, Copy)]
pub struct Tags<'a> {
    file: Fields<'a>,
    pub big_endian: bool,
    /// Bytes of an offset: four, or eight in BigTIFF.
    word: usize,
    entries: &'a [u8],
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
    /// The file's chain of directories, as far as it is sound.
    pub fn chain(file: &'a [u8]) -> impl Iterator<Item = Self> {
        let big_endian = file.starts_with(b"MM");
        let file = Fields::new(file, big_endian);
        let word = if file.at(2).u16() == Some(43) { 8 } else { 4 };
        let start =
            Self { file, big_endian, word, entries: &[], next: file.at(word).number(word).unwrap_or(0) };
        let mut seen = HashSet::new();
        let follow = move |tags: &Self| tags.at(tags.next).filter(|_| seen.insert(tags.next));
        std::iter::successors(Some(start), follow).skip(1).take(limits::FRAMES as usize)
    }

    /// The directory at `offset` in the same file.
    pub fn at(&self, offset: u64) -> Option<Self> {
        let mut fields = self.file.at(usize::try_from(offset).ok().filter(|&offset| offset > 0)?);
        let count =
            fields.number(if self.word == 8 { 8 } else { 2 }).filter(|&count| count <= ENTRIES as u64)?;
        let entries = fields.take(count as usize * self.entry_bytes())?;
        Some(Self { entries, next: fields.number(self.word).unwrap_or(0), ..*self })
    }

    fn entry_bytes(&self) -> usize {
        4 + 2 * self.word
    }

    fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.entries.chunks(self.entry_bytes()).filter_map(move |entry| {
            let mut fields = Fields::new(entry, self.big_endian);
            let (tag, kind, count) = (fields.u16()?, fields.u16()?, fields.number(self.word)?);
            let unit = match kind {
                3 | 8 => 2,
                4 | 9 | 11 | 13 => 4,
                5 | 10 | 12 | 16..=18 => 8,
                _ => 1,
            };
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
        let (entry, big_endian) = (self.entries().find(|entry| entry.tag == tag), self.big_endian);
        let (mut fields, unit) =
            entry.map_or((Fields::big(&[]), 1), |entry| (Fields::new(entry.bytes, big_endian), entry.unit));
        std::iter::from_fn(move || fields.number(unit))
    }

    pub fn number(&self, tag: u16) -> Option<u32> {
        self.numbers(tag).next().map(|number| number.try_into().unwrap_or(u32::MAX))
    }

    /// A TIFF's own tags are its EXIF. Saving picks out those that describe the photograph.
    pub fn metadata(&self) -> Metadata {
        let mut main = self.directory();
        for tag in [EXIF, GPS] {
            main.fields.remove(&tag);
            let child = self.numbers(tag).next().and_then(|offset| self.at(offset));
            main.children.extend(child.map(|child| (tag, child.directory())));
        }
        let block = |tag| self.bytes(tag).filter(|bytes| bytes.len() <= limits::METADATA_BYTES);
        let iptc = [IPTC, PHOTOSHOP].into_iter().find_map(|tag| blocks::iptc(block(tag)?));
        Metadata { exif: Some(main.to_bytes()), xmp: block(XMP).map(<[u8]>::to_vec), iptc, dpi: None }
    }

    fn directory(&self) -> Directory {
        // EXIF has none of BigTIFF's 64-bit kinds.
        let kept = self.entries().filter(|entry| entry.kind <= 12 && entry.bytes.len() <= DESCRIPTION_BYTES);
        let fields = kept.map(|entry| (entry.tag, Field { kind: entry.kind, bytes: entry.bytes.to_vec() }));
        Directory { big_endian: self.big_endian, fields: fields.collect(), ..Directory::default() }
    }
}
