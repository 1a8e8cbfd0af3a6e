//! A directory held in memory, to be changed and written. Values keep their byte order, as some
//! texts depend on it.

use std::collections::BTreeMap;

use super::kind::{LONG, RATIONAL, SHORT, unit_bytes};
use super::{RESOLUTION_UNIT, X_RESOLUTION, Y_RESOLUTION};
use crate::codecs::fields::Fields;

/// Bytes before the first value: byte order, magic number and the main directory's offset.
pub const HEADER_BYTES: usize = 8;
const ENTRY_BYTES: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub kind: u16,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directory {
    pub big_endian: bool,
    pub fields: BTreeMap<u16, Field>,
    /// The EXIF and GPS directories, which only the main one has.
    pub children: BTreeMap<u16, Directory>,
}

impl Directory {
    fn pack(&self, number: u32, length: usize, out: &mut Vec<u8>) {
        if self.big_endian {
            out.extend(&number.to_be_bytes()[4 - length..]);
        } else {
            out.extend(&number.to_le_bytes()[..length]);
        }
    }

    /// The first value of a field of whole numbers.
    pub fn number(&self, tag: u16) -> Option<u32> {
        let field = self.fields.get(&tag)?;
        let length = unit_bytes(field.kind).filter(|&length| length <= 4)?;
        Fields::new(&field.bytes, self.big_endian).number(length).map(|number| number as u32)
    }

    pub fn ratio(&self, tag: u16) -> Option<f64> {
        let field = self.fields.get(&tag).filter(|field| field.kind == RATIONAL)?;
        let mut parts = Fields::new(&field.bytes, self.big_endian);
        Some(f64::from(parts.u32()?) / f64::from(parts.u32()?)).filter(|ratio| ratio.is_finite())
    }

    pub fn text(&self, tag: u16) -> Option<String> {
        let bytes = self.fields.get(&tag)?.bytes.split(|&byte| byte == 0).next()?;
        Some(String::from_utf8_lossy(bytes).trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// Sets a field of [`SHORT`] or [`LONG`] numbers.
    pub fn set(&mut self, tag: u16, kind: u16, numbers: &[u32]) {
        let mut bytes = Vec::new();
        numbers.iter().for_each(|&number| self.pack(number, if kind == SHORT { 2 } else { 4 }, &mut bytes));
        self.fields.insert(tag, Field { kind, bytes });
    }

    pub fn set_dpi(&mut self, dpi: [f64; 2]) {
        const INCH: u32 = 2;
        for (tag, dots) in [X_RESOLUTION, Y_RESOLUTION].into_iter().zip(dpi) {
            let parts = if dots.fract() == 0.0 { 1 } else { 1000 };
            self.set(tag, RATIONAL, &[(dots * f64::from(parts)).round() as u32, parts]);
        }
        self.set(RESOLUTION_UNIT, SHORT, &[INCH]);
    }

    /// A TIFF structure with this as its main directory.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.finish(vec![0; HEADER_BYTES])
    }

    /// Completes a file that holds room for the header, and then any picture data.
    pub fn finish(&self, mut file: Vec<u8>) -> Vec<u8> {
        let mut header = if self.big_endian { b"MM\0*".to_vec() } else { b"II*\0".to_vec() };
        self.pack(self.append_to(&mut file), 4, &mut header);
        file[..HEADER_BYTES].copy_from_slice(&header);
        file
    }

    /// Appends the entries, then their long values, then the children. Returns the entries' offset.
    fn append_to(&self, file: &mut Vec<u8>) -> u32 {
        let word_start = |file: &mut Vec<u8>| {
            file.resize(file.len().next_multiple_of(2), 0);
            file.len()
        };
        let start = word_start(file);
        let count = self.fields.len() + self.children.len();
        file.resize(start + 2 + count * ENTRY_BYTES + 4, 0);
        let mut entries = BTreeMap::new();
        for (&tag, field) in &self.fields {
            let mut value = Vec::new();
            if field.bytes.len() <= 4 {
                value.extend(&field.bytes);
            } else {
                self.pack(word_start(file) as u32, 4, &mut value);
                file.extend(&field.bytes);
            }
            entries.insert(tag, (field.kind, field.bytes.len() / unit_bytes(field.kind).unwrap_or(1), value));
        }
        for (&tag, child) in &self.children {
            let mut value = Vec::new();
            self.pack(child.append_to(file), 4, &mut value);
            entries.insert(tag, (LONG, 1, value));
        }
        let mut table = Vec::new();
        self.pack(entries.len() as u32, 2, &mut table);
        for (tag, (kind, count, mut value)) in entries {
            self.pack(tag.into(), 2, &mut table);
            self.pack(kind.into(), 2, &mut table);
            self.pack(count as u32, 4, &mut table);
            value.resize(4, 0);
            table.extend(value);
        }
        file[start..][..table.len()].copy_from_slice(&table);
        start as u32
    }
}
