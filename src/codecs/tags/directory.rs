//! A directory held in memory, to be changed and written. Values keep their byte order, as some
//! texts depend on it.

use std::collections::BTreeMap;

use super::kind::{ASCII, LONG, RATIONAL, SHORT, SIGNED_RATIONAL, unit_bytes};
use super::{RESOLUTION_UNIT, X_RESOLUTION, Y_RESOLUTION};
use crate::codecs::fields::Fields;

const ENTRY_BYTES: usize = 12;

/// Text in UTF-8 or, if it is not that, in Windows-1252.
pub fn legacy_text(bytes: &[u8]) -> String {
    let legacy = |_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned();
    str::from_utf8(bytes).map_or_else(legacy, String::from)
}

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

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.children.is_empty()
    }

    /// The values of a field of whole numbers.
    pub fn numbers(&self, tag: u16) -> impl Iterator<Item = u32> {
        let field = self.fields.get(&tag);
        let length = field.and_then(|field| unit_bytes(field.kind)).filter(|&length| length <= 4);
        let mut values = Fields::new(field.map_or(&[], |field| &field.bytes), self.big_endian);
        std::iter::from_fn(move || values.number(length?).map(|number| number as u32))
    }

    pub fn number(&self, tag: u16) -> Option<u32> {
        self.numbers(tag).next()
    }

    /// The values of a field of fractions, up to one that divides by zero.
    pub fn ratios(&self, tag: u16) -> impl Iterator<Item = f64> {
        let field = self.fields.get(&tag).filter(|field| field.kind == RATIONAL);
        let mut parts = Fields::new(field.map_or(&[], |field| &field.bytes), self.big_endian);
        std::iter::from_fn(move || {
            Some(f64::from(parts.u32()?) / f64::from(parts.u32()?)).filter(|ratio| ratio.is_finite())
        })
    }

    pub fn ratio(&self, tag: u16) -> Option<f64> {
        self.ratios(tag).next()
    }

    /// The standard says ASCII. Programs write UTF-8, and older ones Windows-1252.
    pub fn text(&self, tag: u16) -> Option<String> {
        let bytes = self.fields.get(&tag)?.bytes.split(|&byte| byte == 0).next()?;
        Some(legacy_text(bytes).trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn set_text(&mut self, tag: u16, text: &str) {
        self.fields.insert(tag, Field { kind: ASCII, bytes: [text.as_bytes(), &[0]].concat() });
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

    /// The same values in the given byte order.
    #[must_use]
    pub fn in_order(mut self, big_endian: bool) -> Self {
        if self.big_endian != big_endian {
            for Field { kind, bytes } in self.fields.values_mut() {
                let unit =
                    if matches!(*kind, RATIONAL | SIGNED_RATIONAL) { Some(4) } else { unit_bytes(*kind) };
                bytes.chunks_mut(unit.unwrap_or(1)).for_each(<[u8]>::reverse);
            }
        }
        let children = self.children.into_iter().map(|(tag, child)| (tag, child.in_order(big_endian)));
        Self { big_endian, fields: self.fields, children: children.collect() }
    }

    /// The start of a TIFF structure, up to the offset of its first directory.
    pub(super) fn signature(big_endian: bool) -> Vec<u8> {
        if big_endian { b"MM\0*".to_vec() } else { b"II*\0".to_vec() }
    }

    /// A TIFF structure with this as its only directory.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Self::signature(self.big_endian);
        self.pack(file.len() as u32 + 4, 4, &mut file);
        self.append_to(&mut file);
        file
    }

    /// Bytes of the count and the entries, after which stands the next directory's offset.
    pub(super) fn table_bytes(&self) -> usize {
        2 + (self.fields.len() + self.children.len()) * ENTRY_BYTES
    }

    /// Appends the entries, then their long values, then the children. Returns the entries' offset.
    pub(super) fn append_to(&self, file: &mut Vec<u8>) -> u32 {
        let word_start = |file: &mut Vec<u8>| {
            file.resize(file.len().next_multiple_of(2), 0);
            file.len()
        };
        let start = word_start(file);
        file.resize(start + self.table_bytes() + 4, 0);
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
