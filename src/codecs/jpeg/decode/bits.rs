//! Reads the Huffman-coded coefficients of one block. Most of decoding's time is spent here.

use libjpeg_turbo_rs::common::quant_table::ZIGZAG_ORDER;

use crate::codecs::jpeg::header::Block;
use crate::codecs::jpeg::huffman::{Class, Code, Table, ZEROS};

/// Bits looked up at once. Four such tables still share the first-level cache with the pixels.
const QUICK_BITS: u32 = 10;
/// Steps that leave a block, beyond where any run of zeros can land.
const FINISH: u8 = 96;
const BAD_CODE: u8 = 192;

/// The place in a block of each position in zigzag order.
static PLACES: [u8; 64] = {
    let mut places = [0; 64];
    let mut position = 0;
    while position < 64 {
        places[position] = ZIGZAG_ORDER[position] as u8;
        position += 1;
    }
    places
};

/// A place in compressed data whose stuffing was removed. Past the end it reads zeros.
pub struct Reader<'a> {
    data: &'a [u8],
    /// The first byte that `count` does not cover.
    next: usize,
    /// The coming bits, from the top.
    window: u64,
    count: u32,
}

impl<'a> Reader<'a> {
    /// The last eight bytes of `data` must be padding.
    #[inline(always)]
    pub fn new(data: &'a [u8], bit: usize) -> Self {
        let mut reader = Self { data, next: bit / 8, window: 0, count: 0 };
        reader.refill();
        reader.skip(bit as u32 % 8);
        reader
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.next * 8 - self.count as usize
    }

    /// Leaves at least 56 bits in the window.
    #[inline(always)]
    fn refill(&mut self) {
        if let Some(&bytes) = self.data.array_windows().nth(self.next) {
            self.window |= u64::from_be_bytes(bytes) >> self.count;
        }
        self.next += (self.count as usize ^ 63) / 8;
        self.count |= 56;
    }

    #[inline(always)]
    fn skip(&mut self, bits: u32) {
        self.window <<= bits;
        self.count -= bits;
    }

    /// Takes the next coefficient, and leaves enough in the window to look up another.
    #[inline(always)]
    fn take(&mut self, lookup: &Lookup) -> Entry {
        // Looking up first keeps the refill off the chain of steps that wait for each other.
        let mut entry = lookup.quick[(self.window >> (64 - QUICK_BITS)) as usize];
        self.refill();
        if entry.bits() == 0 {
            entry = lookup.long(entry, self.window);
        }
        self.skip(entry.bits());
        entry
    }

    /// Fills `block`, which is zero, and moves `level` to its first coefficient. False if the data is unsound.
    #[inline(always)]
    pub fn block(&mut self, [dc, ac]: &[Lookup; 2], level: &mut i16, block: &mut Block) -> bool {
        let first = self.take(dc);
        *level = level.wrapping_add(first.value());
        block[0] = *level;
        let mut position = first.step();
        while position < 63 {
            let entry = self.take(ac);
            position += entry.step();
            if position >= 64 {
                break;
            }
            block[usize::from(PLACES[position]) % 64] = entry.value();
        }
        position == 63 || (usize::from(FINISH)..usize::from(BAD_CODE)).contains(&position)
    }
}

/// What the coming bits mean, in one word so that it is loaded at once.
#[derive(Clone, Copy, Default)]
struct Entry(u32);

impl Entry {
    const fn new(bits: u32, step: u8, value: i16) -> Self {
        Self(bits | (step as u32) << 8 | (value as u32) << 16)
    }

    /// The bits of the code and the value together. Zero if that is more than was looked up; the
    /// step and the value then hold the code's length and its symbol, or zero if it is longer still.
    const fn bits(self) -> u32 {
        self.0 % 256
    }

    /// How far on in the block the value belongs.
    const fn step(self) -> usize {
        self.0 as usize / 256 % 256
    }

    const fn value(self) -> i16 {
        (self.0 >> 16) as i16
    }
}

pub struct Lookup {
    quick: [Entry; 1 << QUICK_BITS],
    /// The codes that `quick` is too short for, in rising order.
    rare: Vec<(u8, Code)>,
    class: Class,
}

impl Lookup {
    pub fn new(table: &Table, class: Class) -> Self {
        let mut lookup = Self { quick: [Entry::default(); _], rare: Vec::new(), class };
        for (symbol, code) in table.codes() {
            let Some(spare) = QUICK_BITS.checked_sub(code.length) else {
                lookup.rare.push((symbol, code));
                continue;
            };
            for index in code.bits << spare..(code.bits + 1) << spare {
                let entry = lookup.entry(symbol, code.length, u64::from(index) << (64 - QUICK_BITS));
                let partial = Entry::new(0, code.length as u8, symbol.into());
                lookup.quick[index as usize] = if entry.bits() <= QUICK_BITS { entry } else { partial };
            }
        }
        lookup
    }

    #[inline(always)]
    fn long(&self, partial: Entry, window: u64) -> Entry {
        match partial.step() {
            0 => self.search(window),
            length => self.entry(partial.value() as u8, length as u32, window),
        }
    }

    #[cold]
    fn search(&self, window: u64) -> Entry {
        let found = self.rare.iter().find(|(_, code)| window >> (64 - code.length) == u64::from(code.bits));
        let bad = Entry::new(16, BAD_CODE, 0);
        found.map_or(bad, |&(symbol, code)| self.entry(symbol, code.length, window))
    }

    /// The meaning of `window`, which starts with the `length` bits of the code for `symbol`.
    #[inline(always)]
    fn entry(&self, symbol: u8, length: u32, window: u64) -> Entry {
        let size = u32::from(symbol % 16);
        let step = match self.class {
            Class::Dc => 0,
            Class::Ac if size == 0 && symbol != ZEROS => FINISH,
            Class::Ac => symbol / 16 + 1,
        };
        let rest = window << length;
        let stored = (rest >> 32 >> (32 - size)) as i32;
        // A value that starts with a zero bit is negative.
        let offset = !((rest as i64 >> 63) as i32) & ((1 << size) - 1);
        Entry::new(length + size, step, (stored - offset) as i16)
    }
}
