//! Where every byte of a frame lies.
//!
//! A frame is a valid PNG whose deflate blocks are all stored, with one IDAT chunk to a row. So any
//! row has a known offset and its own checksum, and strips are read and written in any order, on all
//! cores, at the speed of a copy. Two private chunks carry the frame's key and its preview; programs
//! that change a PNG drop them, which is how an outside edit is noticed.

use crate::pixels::Shape;
use crate::pixels::simd::vectorised;

pub const KEY_CHUNK: &[u8; 4] = b"imKY";
pub const PREVIEW_CHUNK: &[u8; 4] = b"imPV";
/// A chunk's length, type and checksum.
pub const CHUNK_OVERHEAD: usize = 12;
pub const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];
/// An empty last block, which the Adler checksum follows.
pub const LAST_BLOCK: [u8; 5] = [1, 0, 0, 0xff, 0xff];

const BLOCK: usize = 65_535;
const BLOCK_HEADER: usize = 5;

/// Takes one chunk off the front of `bytes` and returns its type and data, if it is whole and sound.
pub fn take_chunk<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (body, rest) = rest.split_at_checked((u32::from_be_bytes(*length) as usize).checked_add(4)?)?;
    let (checksum, rest) = rest.split_first_chunk()?;
    *bytes = rest;
    (crc32fast::hash(body) == u32::from_be_bytes(*checksum)).then(|| body.split_at(4))
}

pub fn header_data(shape: Shape) -> Vec<u8> {
    let layout = [if shape.is_16_bit { 16 } else { 8 }, if shape.alpha { 6 } else { 2 }, 0, 0, 0];
    [&shape.width.to_be_bytes()[..], &shape.height.to_be_bytes(), &layout].concat()
}

pub fn shape_from(header: &[u8]) -> Option<Shape> {
    let side = |at: usize| {
        Some(u32::from_be_bytes(*header.get(at..)?.first_chunk()?))
            .filter(|side| (1..=crate::base::limits::SIDE).contains(side))
    };
    let shape = Shape {
        width: side(0)?,
        height: side(4)?,
        is_16_bit: *header.get(8)? == 16,
        alpha: *header.get(9)? == 6,
    };
    (header_data(shape) == header).then_some(shape)
}

/// One row's chunk as pairs of lengths: so many bytes of framing, then so many of samples.
pub fn row_pattern(shape: Shape) -> Vec<(usize, usize)> {
    // The first block follows the chunk's length and type, and also holds the row's filter byte.
    let first = shape.row_bytes().min(BLOCK - 1);
    let others =
        (first..shape.row_bytes()).step_by(BLOCK).map(|at| (BLOCK_HEADER, BLOCK.min(shape.row_bytes() - at)));
    [(8 + BLOCK_HEADER + 1, first)].into_iter().chain(others).chain([(4, 0)]).collect()
}

/// The bytes of the chunk that holds one row.
pub fn row_stride(shape: Shape) -> usize {
    let payload = 1 + shape.row_bytes();
    CHUNK_OVERHEAD + payload + BLOCK_HEADER * payload.div_ceil(BLOCK)
}

/// Turns the samples of `rows` from the machine's order to the file's, or back.
pub fn swap_byte_order(shape: Shape, rows: &mut [u8]) {
    if shape.is_16_bit {
        let samples: &mut [u16] = bytemuck::cast_slice_mut(rows);
        vectorised(
            #[inline(always)]
            || samples.iter_mut().for_each(|sample| *sample = sample.to_be()),
        );
    }
}

/// Adds all that the chunk of `row` holds besides its samples, which are big-endian: see [`row_pattern`].
pub fn put_framing(framing: &mut Vec<u8>, shape: Shape, row: &[u8]) {
    framing.extend(((row_stride(shape) - CHUNK_OVERHEAD) as u32).to_be_bytes());
    let mut checksum = crc32fast::Hasher::new();
    let (first, rest) = row.split_at(row.len().min(BLOCK - 1));
    let others = rest.chunks(BLOCK).map(|block| (&b""[..], &b""[..], block));
    for (kind, filter, block) in [(&b"IDAT"[..], &[0][..], first)].into_iter().chain(others) {
        let start = framing.len();
        let length = (filter.len() + block.len()) as u16;
        for part in [kind, &[0], &length.to_le_bytes(), &(!length).to_le_bytes(), filter] {
            framing.extend_from_slice(part);
        }
        checksum.update(&framing[start..]);
        checksum.update(block);
    }
    framing.extend(checksum.finalize().to_be_bytes());
}
