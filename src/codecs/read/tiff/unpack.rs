//! Turns a chunk's bytes into samples: undoes prediction, and scales any depth to 8 or 16 bits.

use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::{Revision, unsupported};
use crate::codecs::fields::{Bits, Fields};
use crate::codecs::tags::{self, Tags};
use crate::pixels::Sample;

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Unsigned,
    /// Zero is black, and so is whatever is below it.
    Signed,
    /// Signed, with the lowest value as black.
    Centred,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// Each sample is the difference from the one to its left.
    Samples,
    /// A row's bytes are grouped by significance, then differenced.
    Bytes,
}

pub struct Packing {
    pub bits: u32,
    pub number: Number,
    /// Samples for each pixel within one chunk.
    pub interleaved: usize,
    predictor: Predictor,
    big_endian: bool,
}

impl Packing {
    pub fn read(page: &Tags, interleaved: usize, revision: Revision) -> Result<Self> {
        let bits = page.number(tags::BITS).unwrap_or(1);
        let number = match (page.number(tags::SAMPLE_FORMAT).unwrap_or(1), bits) {
            _ if page.numbers(tags::BITS).any(|other| other != u64::from(bits)) => {
                return Err(unsupported(Format::Tiff, "channels of different depths"));
            }
            (1 | 4, 1..=16 | 24 | 32) => Number::Unsigned,
            (2, 8 | 16 | 32) if revision == Revision::First => Number::Centred,
            (2, 8 | 16 | 32) => Number::Signed,
            (3, 16 | 32 | 64) => Number::Float,
            (kind, _) => return Err(unsupported(Format::Tiff, format!("{bits}-bit samples of kind {kind}"))),
        };
        // Only the dictionary methods predict; other files may still carry the tag.
        let predicts =
            matches!(page.number(tags::COMPRESSION), Some(5 | 8 | 32946 | 34925)) && bits.is_multiple_of(8);
        let predictor = match page.number(tags::PREDICTOR) {
            Some(2) if predicts => Predictor::Samples,
            Some(3) if predicts => Predictor::Bytes,
            _ => Predictor::None,
        };
        Ok(Self { bits, number, interleaved, predictor, big_endian: page.big_endian })
    }

    pub fn row_bytes(&self, width: usize) -> usize {
        (width * self.interleaved * self.bits as usize).div_ceil(8)
    }

    /// The samples of each whole row in `bytes`.
    pub fn unpack<T: Sample>(&self, mut bytes: Vec<u8>, width: usize) -> Vec<T> {
        let row_bytes = self.row_bytes(width);
        let count = width * self.interleaved;
        if self.bits == 8 && self.number == Number::Unsigned {
            if self.predictor != Predictor::None {
                bytes
                    .chunks_mut(row_bytes)
                    .for_each(|row| accumulate(row, self.interleaved, u8::wrapping_add));
            }
            return bytemuck::cast_vec(bytes);
        }
        let mut samples = Vec::with_capacity(bytes.len() / row_bytes * count);
        let mut row = vec![0; count];
        let mask = u64::MAX >> (64 - self.bits);
        let scale = T::FULL / mask as f32;
        for bytes in bytes.chunks_exact_mut(row_bytes) {
            self.read_row(bytes, &mut row);
            if self.predictor == Predictor::Samples {
                accumulate(&mut row, self.interleaved, |a, b| a.wrapping_add(b) & mask);
            }
            let sign = if self.number == Number::Centred { mask / 2 + 1 } else { 0 };
            match self.number {
                Number::Float => samples.extend(row.iter().map(|&bits| T::from_unit(float(bits, self.bits)))),
                Number::Signed => {
                    let highest = mask / 2;
                    let unit = |value: u64| if value > highest { 0.0 } else { value as f32 / highest as f32 };
                    samples.extend(row.iter().map(|&value| T::from_unit(unit(value))));
                }
                _ => {
                    samples.extend(row.iter().map(|&value| T::nearest((value ^ sign) as u32 as f32 * scale)))
                }
            }
        }
        samples
    }

    fn read_row(&self, bytes: &mut [u8], row: &mut [u64]) {
        if self.predictor == Predictor::Bytes {
            accumulate(bytes, self.interleaved, u8::wrapping_add);
            row.fill(0);
            for plane in bytes.chunks(row.len()) {
                row.iter_mut().zip(plane).for_each(|(value, &byte)| *value = *value << 8 | u64::from(byte));
            }
        } else if self.bits.is_multiple_of(8) {
            let mut fields = Fields::new(bytes, self.big_endian);
            match self.bits {
                16 => row.fill_with(|| fields.number(2).unwrap_or(0)),
                bits => row.fill_with(|| fields.number(bits as usize / 8).unwrap_or(0)),
            }
        } else {
            let mut bits = Bits::new(bytes);
            row.fill_with(|| bits.take(self.bits).unwrap_or(0).into());
        }
    }
}

fn accumulate<T: Copy>(row: &mut [T], step: usize, add: impl Fn(T, T) -> T) {
    for index in step..row.len() {
        row[index] = add(row[index], row[index - step]);
    }
}

fn float(value: u64, bits: u32) -> f32 {
    match bits {
        // A half's exponent and fraction, moved into place, differ from a float's by a fixed power of two.
        16 if value < 0x8000 => f32::from_bits((value as u32) << 13) * 2.0_f32.powi(112),
        16 => 0.0,
        32 => f32::from_bits(value as u32),
        _ => f64::from_bits(value) as f32,
    }
}
