//! GIF's LZW compression, over pixels that may each be written as either of two indices.
//!
//! Hand-written because `weezl` takes one index a pixel and clears its table as soon as it is full.

use rayon::prelude::*;

const MAX_CODES: u16 = 4096;
/// Four times the codes, so that a probe seldom collides.
const SLOTS: usize = 1 << 14;
/// Codes for which a full table is tried before it is judged.
const TRIAL_CODES: usize = 400;
/// Branches followed in the search for one match, which bounds the time for a pixel.
const MAX_BRANCHES: usize = 64;

pub struct Compressed {
    /// The minimum code size, then the codes.
    pub bytes: Vec<u8>,
    /// The index that each pixel got.
    pub indices: Vec<u8>,
}

/// Writes each pixel as its index in `first` or in `second`, whichever makes the longer match.
pub fn compress(first: &[u8], second: &[u8]) -> Compressed {
    let index_bits = index_bits(first.iter().chain(second));
    let mut output = Bits::start(index_bits);
    let indices = write_part(first, second, index_bits, End::Picture, &mut output);
    Compressed { bytes: output.finish(), indices }
}

/// The bytes of [`compress`] for pixels of one index each. A large picture is done in parts, on all cores.
pub fn compress_still(indices: &[u8]) -> Vec<u8> {
    /// Each part starts with an empty table, which at this length costs next to nothing.
    const PART_PIXELS: usize = 4_000_000;
    let index_bits = index_bits(indices.iter());
    let parts = indices.par_chunks(indices.len().div_ceil(indices.len().div_ceil(PART_PIXELS)));
    let count = parts.len();
    let write = |(number, part)| {
        let mut bits = Bits::default();
        write_part(
            part,
            part,
            index_bits,
            if number + 1 == count { End::Picture } else { End::Part },
            &mut bits,
        );
        bits
    };
    let mut output = Bits::start(index_bits);
    for part in parts.enumerate().map(write).collect::<Vec<_>>() {
        part.bytes.iter().for_each(|&byte| output.put(byte.into(), 8));
        output.put(part.pending as u16, part.pending_bits);
    }
    output.finish()
}

fn index_bits<'a>(indices: impl Iterator<Item = &'a u8>) -> u32 {
    (u8::BITS - indices.fold(0, |all, index| all | index).leading_zeros()).max(2)
}

/// The code that follows some pixels, as its distance from the code that clears the table.
enum End {
    Part = 0,
    Picture = 1,
}

/// Adds the codes of some pixels to `output`, whose last code cleared the table. Returns the index that each got.
fn write_part(first: &[u8], second: &[u8], index_bits: u32, end: End, output: &mut Bits) -> Vec<u8> {
    let mut encoder = Encoder {
        first,
        second,
        table: Table::new(index_bits),
        output: std::mem::take(output),
        indices: first.to_vec(),
        position: 0,
        previous: None,
        branches: Vec::new(),
    };
    encoder.write_with_new_table();
    while encoder.position < first.len() {
        encoder.output.put(encoder.table.clear_code, encoder.code_bits());
        encoder.write_with_new_table();
    }
    encoder.output.put(encoder.table.clear_code + end as u16, encoder.code_bits());
    *output = encoder.output;
    encoder.indices
}

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    pending: u32,
    pending_bits: u32,
}

impl Bits {
    /// The minimum code size, and the code that clears the table.
    fn start(index_bits: u32) -> Self {
        let mut bits = Self { bytes: vec![index_bits as u8], ..Self::default() };
        bits.put(1 << index_bits, index_bits + 1);
        bits
    }

    fn finish(mut self) -> Vec<u8> {
        // This pushes out the last, partial byte.
        self.put(0, 7);
        self.bytes
    }

    #[inline]
    fn put(&mut self, code: u16, bits: u32) {
        self.pending |= u32::from(code) << self.pending_bits;
        self.pending_bits += bits;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }
}

/// The strings that have a code. Each is a shorter string's code, the prefix, and one more index.
struct Table {
    /// Open-addressed: prefix, index and code in 12, 8 and 12 bits, or 0 if empty.
    slots: Box<[u32; SLOTS]>,
    /// The prefix and the last index of each code.
    strings: Box<[(u16, u8); MAX_CODES as usize]>,
    clear_code: u16,
    next_code: u16,
}

impl Table {
    fn new(index_bits: u32) -> Self {
        let clear_code = 1 << index_bits;
        let strings = Box::new(std::array::from_fn(|code| (0, code as u8)));
        Self { slots: Box::new([0; SLOTS]), strings, clear_code, next_code: clear_code + 2 }
    }

    /// The slot that holds a string, or the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, prefix: u16, index: u8) -> usize {
        let key = u32::from(prefix) << 8 | u32::from(index);
        let mut slot = (key.wrapping_mul(0x9e37_79b1) >> 18) as usize;
        while self.slots[slot] != 0 && self.slots[slot] >> 12 != key {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }

    #[inline(always)]
    fn find(&self, prefix: u16, index: u8) -> Option<u16> {
        Some(self.slots[self.slot(prefix, index)] as u16 % MAX_CODES).filter(|&code| code != 0)
    }

    /// Gives a string the next code without using that code up. Returns its slot, unless the string
    /// is known already or the table is full.
    #[inline]
    fn reserve(&mut self, prefix: Option<u16>, index: u8) -> Option<usize> {
        let prefix = prefix.filter(|_| self.next_code < MAX_CODES)?;
        let slot = Some(self.slot(prefix, index)).filter(|&slot| self.slots[slot] == 0)?;
        self.slots[slot] = u32::from(prefix) << 20 | u32::from(index) << 12 | u32::from(self.next_code);
        self.strings[usize::from(self.next_code)] = (prefix, index);
        Some(slot)
    }
}

/// A string of the table that matches the pixels up to `end`.
#[derive(Clone, Copy)]
struct Match {
    code: u16,
    end: usize,
}

struct Encoder<'a> {
    first: &'a [u8],
    second: &'a [u8],
    table: Table,
    output: Bits,
    indices: Vec<u8>,
    position: usize,
    /// The last code written since the table was cleared.
    previous: Option<u16>,
    branches: Vec<Match>,
}

impl Encoder<'_> {
    /// The width of the next code that a decoder reads.
    fn code_bits(&self) -> u32 {
        u16::BITS - self.table.next_code.min(MAX_CODES - 1).leading_zeros()
    }

    /// Clears the table and fills it, then keeps it for as long as it compresses better than it did
    /// on the whole while it was being filled.
    fn write_with_new_table(&mut self) {
        self.table.slots.fill(0);
        self.table.next_code = self.table.clear_code + 2;
        self.previous = None;

        let start = self.position;
        let start_bytes = self.output.bytes.len();
        while self.position < self.first.len() && self.table.next_code < MAX_CODES {
            self.write_code();
        }
        let pixels_a_byte = (self.position - start) as f64 / (self.output.bytes.len() - start_bytes) as f64;
        while self.position < self.first.len() {
            let start = self.position;
            let start_bytes = self.output.bytes.len();
            let before = Bits { bytes: Vec::new(), ..self.output };
            for _ in 0..TRIAL_CODES {
                self.write_code();
                if self.position == self.first.len() {
                    return;
                }
            }
            if ((self.position - start) as f64)
                < pixels_a_byte * (self.output.bytes.len() - start_bytes) as f64
            {
                self.output.bytes.truncate(start_bytes);
                self.output = Bits { bytes: std::mem::take(&mut self.output.bytes), ..before };
                self.position = start;
                return;
            }
        }
    }

    #[inline]
    fn write_code(&mut self) {
        let start = self.position;
        let roots = [self.first[start], self.second[start]];
        // The string that this code adds to the table ends in its first index, and it may use that string.
        let reserved = self.table.reserve(self.previous, roots[0]);
        let mut best = self.longest(roots[0]);
        if roots[1] != roots[0] {
            reserved.inspect(|&slot| self.table.slots[slot] = 0);
            let reserved = self.table.reserve(self.previous, roots[1]);
            let other = self.longest(roots[1]);
            if other.end > best.end {
                best = other;
            } else {
                reserved.inspect(|&slot| self.table.slots[slot] = 0);
                self.table.reserve(self.previous, roots[0]);
            }
        }
        self.output.put(best.code, self.code_bits());
        if self.previous.replace(best.code).is_some() && self.table.next_code < MAX_CODES {
            self.table.next_code += 1;
        }
        self.position = best.end;
        if !std::ptr::eq(self.first, self.second) {
            let mut code = best.code;
            for index in self.indices[start..best.end].iter_mut().rev() {
                (code, *index) = self.table.strings[usize::from(code)];
            }
        }
    }

    /// The longest string in the table that begins with `root` and matches the pixels, by depth-first search.
    #[inline(always)]
    fn longest(&mut self, root: u8) -> Match {
        let mut current = Match { code: root.into(), end: self.position + 1 };
        let mut best = current;
        self.branches.clear();
        for _ in 0..MAX_BRANCHES {
            while let Some((&first, &second)) = self.first.get(current.end).zip(self.second.get(current.end))
            {
                let end = current.end + 1;
                if second != first
                    && let Some(code) = self.table.find(current.code, second)
                {
                    self.branches.push(Match { code, end });
                }
                let Some(code) = self.table.find(current.code, first) else { break };
                current = Match { code, end };
            }
            if current.end > best.end {
                best = current;
            }
            let Some(branch) = self.branches.pop() else { break };
            current = branch;
        }
        best
    }
}
