//! Compression by libdeflate. For a photograph's PNG of equal size it is several times as quick as
//! flate2, with the walk below included: see `benches/saving.rs`.
//!
//! It only writes finished streams. To let parts that were compressed on different cores follow
//! one another, each is walked to its last block, which is then marked as not the last.

use libdeflater::{CompressionLvl, Compressor};

use crate::base::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Quick = 1,
    Small = 7,
    Smallest = 11,
}

fn compressor(effort: Effort) -> Compressor {
    Compressor::new(CompressionLvl::new(effort as i32).unwrap_or_default())
}

/// A whole zlib stream.
pub fn zlib(bytes: &[u8], effort: Effort) -> Result<Vec<u8>> {
    let mut compressor = compressor(effort);
    let mut stream = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let length = compressor.zlib_compress(bytes, &mut stream).map_err(Error::internal)?;
    Ok(stream[..length].to_vec())
}

/// Deflate blocks that end on a byte, and that more blocks must follow.
pub fn open_ended(bytes: &[u8], effort: Effort) -> Result<Vec<u8>> {
    const BLOCK_HEADER_BITS: usize = 3;
    const EMPTY_LENGTHS: [u8; 4] = [0, 0, 0xff, 0xff];
    let mut compressor = compressor(effort);
    // The spare zeros are read ahead by the walk, and then serve as the header of an empty stored
    // block, which pads to a byte.
    let mut blocks = vec![0; compressor.deflate_compress_bound(bytes.len()) + 16];
    let length = compressor.deflate_compress(bytes, &mut blocks).map_err(Error::internal)?;
    blocks[length..][..16].fill(0);
    let mut walk = Walk { bytes: &blocks[..length + 16], position: 0 };
    let last = walk.pass_all().ok_or_else(|| Error::internal("libdeflate wrote a malformed stream"))?;
    let end = (walk.position + BLOCK_HEADER_BITS).div_ceil(8);
    blocks[last / 8] &= !(1 << (last % 8));
    Ok([&blocks[..end], &EMPTY_LENGTHS].concat())
}

/// A prefix code as a table from the next bits to a symbol and its length.
struct Code(Vec<(u16, u8)>);

impl Code {
    fn from_lengths(lengths: &[u8]) -> Self {
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let mut table = vec![(u16::MAX, 0); 1 << longest];
        let mut code = 0_u32;
        for length in 1..=longest {
            for (symbol, _) in (0..).zip(lengths).filter(|&(_, &own)| own == length) {
                let first = (code.reverse_bits() >> (32 - length)) as usize;
                table[first..].iter_mut().step_by(1 << length).for_each(|entry| *entry = (symbol, length));
                code += 1;
            }
            code <<= 1;
        }
        Self(table)
    }
}

/// Steps over deflate blocks (RFC 1951) without producing their contents.
struct Walk<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
}

impl Walk<'_> {
    /// Passes every block, and returns the position at which the last began.
    fn pass_all(&mut self) -> Option<usize> {
        loop {
            let start = self.position;
            let last = self.take(1)? == 1;
            match self.take(2)? {
                0 => {
                    self.position = self.position.next_multiple_of(8);
                    let length = self.take(16)?;
                    self.position += 16 + 8 * length;
                }
                1 => self.pass_symbols(&[&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat(), &[5; 32])?,
                _ => {
                    let literals = self.take(5)? + 257;
                    let distances = self.take(5)? + 1;
                    let lengths = self.code_lengths(literals + distances)?;
                    self.pass_symbols(&lengths[..literals], &lengths[literals..])?;
                }
            }
            if last {
                return Some(start);
            }
        }
    }

    fn code_lengths(&mut self, count: usize) -> Option<Vec<u8>> {
        const ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
        let mut own_lengths = [0; 19];
        for &symbol in &ORDER[..self.take(4)? + 4] {
            own_lengths[symbol] = self.take(3)? as u8;
        }
        let code = Code::from_lengths(&own_lengths);
        let mut lengths = Vec::new();
        while lengths.len() < count {
            let (length, times) = match self.symbol(&code)? {
                16 => (*lengths.last()?, self.take(2)? + 3),
                17 => (0, self.take(3)? + 3),
                18 => (0, self.take(7)? + 11),
                length => (length as u8, 1),
            };
            lengths.resize(lengths.len() + times, length);
        }
        Some(lengths)
    }

    fn pass_symbols(&mut self, literal_lengths: &[u8], distance_lengths: &[u8]) -> Option<()> {
        let literals = Code::from_lengths(literal_lengths);
        let distances = Code::from_lengths(distance_lengths);
        loop {
            // Each half of a copy is a symbol and then some plain bits.
            self.position += match self.symbol(&literals)? {
                0..256 => continue,
                256 => return Some(()),
                257..265 | 285 => 0,
                length @ 265..285 => (length - 261) / 4,
                _ => return None,
            };
            self.position += (self.symbol(&distances)? / 2).saturating_sub(1);
        }
    }

    #[inline(always)]
    fn symbol(&mut self, code: &Code) -> Option<usize> {
        let (symbol, length) = code.0[self.peek()? & (code.0.len() - 1)];
        self.position += usize::from(length);
        Some(symbol.into())
    }

    fn take(&mut self, bits: usize) -> Option<usize> {
        let value = self.peek()? & ((1 << bits) - 1);
        self.position += bits;
        Some(value)
    }

    #[inline(always)]
    fn peek(&self) -> Option<usize> {
        let next = u32::from_le_bytes(*self.bytes.get(self.position / 8..)?.first_chunk()?);
        Some((next >> (self.position % 8)) as usize)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn open_ended_parts_inflate_as_one_stream_whatever_their_blocks() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut plain = Vec::new();
        let mut stream = Vec::new();
        // Noise is stored, short parts take the fixed code, and long ones several blocks.
        for length in (0..300).chain([70_000, 700_000]) {
            for (variety, effort) in
                [(1, Effort::Small), (3, Effort::Quick), (20, Effort::Small), (255, Effort::Small)]
            {
                let part: Vec<u8> =
                    (0..length).map(|at| random.u8(..=variety) >> (at / 50_000 % 3)).collect();
                stream.extend(open_ended(&part, effort).unwrap());
                plain.extend(part);
            }
        }
        stream.extend([0x03, 0x00]);
        let mut inflated = Vec::new();
        flate2::read::DeflateDecoder::new(stream.as_slice()).read_to_end(&mut inflated).unwrap();
        assert!(inflated == plain, "{} bytes became {}", plain.len(), inflated.len());
    }
}
