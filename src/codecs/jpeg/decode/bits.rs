//! Reads the Huffman-coded coefficients of one block. Most of decoding's time is spent here.
//!
//! Each look-up has to wait for the one before it, so one look-up gives two coefficients where they fit.

use crate::codecs::jpeg::huffman::{Class, Code, Table, ZEROS};
use crate::codecs::jpeg::quad::{PLACES, Spread};

/// Bits looked up at once, at a block's start and in the rest. With more, the tables miss the cache too often.
const DC_BITS: u32 = 9;
const AC_BITS: u32 = 11;
/// The bits of the longest code.
const CODE_BITS: u32 = 16;
/// The bits that a refill leaves in the window, at least.
const REFILLED: u32 = 56;
const LAST: u8 = 63;
/// Steps that leave a block, beyond where any run of zeros can land.
const FINISH: u8 = 96;
const BAD_CODE: u8 = 192;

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
        reader.skip(bit as u8 % 8);
        reader
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.next * 8 - self.count as usize
    }

    #[inline(always)]
    fn refill(&mut self) {
        if let Some(&bytes) = self.data.get(self.next..).and_then(<[u8]>::first_chunk) {
            self.window |= u64::from_be_bytes(bytes) >> self.count;
        }
        self.next += (self.count as usize ^ 63) / 8;
        self.count |= REFILLED;
    }

    #[inline(always)]
    fn skip(&mut self, bits: u8) {
        self.window <<= bits;
        self.count -= u32::from(bits);
    }

    /// Takes one or two coefficients, and refills the window if that took more bits than are looked up. An entry
    /// that is not in the table is put in `spare`, as reading fields from memory is quicker than unpacking them.
    #[inline(always)]
    fn take<'e, const SIZE: usize>(&mut self, lookup: &'e Lookup<SIZE>, spare: &'e mut Entry) -> &'e Entry {
        let entry = &lookup.quick[(self.window >> (64 - SIZE.ilog2())) as usize];
        if entry.bits != 0 {
            self.skip(entry.bits);
            return entry;
        }
        std::hint::cold_path();
        self.refill();
        *spare = lookup.single(self.window);
        self.skip(spare.bits);
        self.refill();
        std::hint::black_box(spare)
    }

    /// Fills `block`, which is zero, and moves `level` to its first coefficient. False if the data is unsound.
    #[inline(always)]
    pub fn block(&mut self, tables: &Tables, level: &mut i16, block: &mut Spread) -> bool {
        const AT_ONCE: u32 = (REFILLED - DC_BITS) / AC_BITS;
        self.refill();
        let mut spare = Entry::default();
        let mut entry = self.take(&tables.dc, &mut spare);
        let mut first = entry.steps[0];
        let mut position = entry.steps[1];
        *level = level.wrapping_add(entry.values[0]);
        block[usize::from(PLACES[usize::from(position)])] = entry.values[1];
        block[0] = *level;
        'block: while position < LAST {
            for _ in 0..AT_ONCE {
                entry = self.take(&tables.ac, &mut spare);
                first = position + entry.steps[0];
                position += entry.steps[1];
                // The second goes first, since past the end it lands where the first may belong.
                block[usize::from(PLACES[usize::from(position)])] = entry.values[1];
                block[usize::from(PLACES[usize::from(first)])] = entry.values[0];
                if position >= LAST {
                    break 'block;
                }
            }
            self.refill();
        }
        let is_full = (LAST..FINISH).contains(&first);
        if is_full | (LAST + 1..FINISH).contains(&position) {
            std::hint::cold_path();
            if is_full {
                // The block ended with the first coefficient, so any second one was the start of the next.
                *self = Self::new(self.data, self.position() - usize::from(entry.second_bits));
            }
            if first != LAST {
                // A run of zeros led past the end.
                block[usize::from(PLACES[usize::from(LAST)])] = 0;
            }
            return first == LAST;
        }
        (position == LAST) | (FINISH..BAD_CODE).contains(&position)
    }
}

/// What the coming bits mean: two coefficients. A lone one stands as both.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
struct Entry {
    /// The bits of the codes and values together. Zero if the first coefficient is longer than the look-up.
    bits: u8,
    /// How many of those are the second coefficient's.
    second_bits: u8,
    /// How far each lies after the coefficient that came before the first.
    steps: [u8; 2],
    values: [i16; 2],
}

impl Entry {
    /// This coefficient and then `second`, if they lie within `bits` and in one block.
    fn followed_by(self, second: Self, bits: u32) -> Option<Self> {
        (self.steps[0] < FINISH && u32::from(self.bits + second.bits) <= bits).then(|| Self {
            bits: self.bits + second.bits,
            second_bits: second.bits,
            steps: [self.steps[0], self.steps[0] + second.steps[0]],
            values: [self.values[0], second.values[0]],
        })
    }
}

/// A component's two tables, ready for decoding.
pub struct Tables {
    dc: Lookup<{ 1 << DC_BITS }>,
    ac: Lookup<{ 1 << AC_BITS }>,
}

impl Tables {
    pub fn new(dc: &Table, ac: &Table) -> Self {
        let mut tables = Self { dc: Lookup::new(dc, Class::Dc), ac: Lookup::new(ac, Class::Ac) };
        tables.dc.quick = tables.dc.paired_with(&tables.ac);
        tables.ac.quick = tables.ac.paired_with(&tables.ac);
        tables
    }
}

/// A symbol, and the length of its code; zero where there is no code.
#[derive(Clone, Copy, Default)]
struct Symbol {
    symbol: u8,
    length: u8,
}

struct Lookup<const SIZE: usize> {
    quick: [Entry; SIZE],
    /// The symbols whose codes lie within the bits that are looked up.
    short: [Symbol; SIZE],
    /// The others, for each value of [`CODE_BITS`] from `first_long` on. Codes rise with their length.
    long: Vec<Symbol>,
    first_long: usize,
    class: Class,
}

impl<const SIZE: usize> Lookup<SIZE> {
    const BITS: u32 = SIZE.ilog2();

    /// With no quick entries yet.
    fn new(table: &Table, class: Class) -> Self {
        let mut short = Vec::new();
        let mut long = Vec::new();
        for (symbol, Code { length, .. }) in table.codes() {
            let (symbols, bits) =
                if length <= Self::BITS { (&mut short, Self::BITS) } else { (&mut long, CODE_BITS) };
            symbols
                .extend(std::iter::repeat_n(Symbol { symbol, length: length as u8 }, 1 << (bits - length)));
        }
        Self {
            quick: [Entry::default(); SIZE],
            first_long: short.len() << (CODE_BITS - Self::BITS),
            short: std::array::from_fn(|index| short.get(index).copied().unwrap_or_default()),
            long,
            class,
        }
    }

    /// The quick entries, where `next` codes the coefficient after this table's.
    fn paired_with<const NEXT: usize>(&self, next: &Lookup<NEXT>) -> [Entry; SIZE] {
        std::array::from_fn(|index| {
            let window = (index as u64) << (64 - Self::BITS);
            let first = self.single(window);
            if u32::from(first.bits) > Self::BITS {
                return Entry::default();
            }
            first.followed_by(next.single(window << first.bits), Self::BITS).unwrap_or(first)
        })
    }

    /// The one coefficient that `window` starts with.
    #[inline(always)]
    fn single(&self, window: u64) -> Entry {
        let Symbol { symbol, length } =
            match ((window >> (64 - CODE_BITS)) as usize).checked_sub(self.first_long) {
                Some(index) => self.long.get(index).copied().unwrap_or_default(),
                None => self.short[(window >> (64 - Self::BITS)) as usize],
            };
        if length == 0 {
            return Entry { bits: CODE_BITS as u8, steps: [BAD_CODE; 2], ..Entry::default() };
        }
        let size = symbol % 16;
        let step = match self.class {
            Class::Dc => 0,
            Class::Ac if size == 0 && symbol != ZEROS => FINISH,
            Class::Ac => symbol / 16 + 1,
        };
        let rest = window << length;
        let stored = (rest >> 32 >> (32 - size)) as i32;
        // A value that starts with a zero bit is negative.
        let offset = !((rest as i64 >> 63) as i32) & ((1 << size) - 1);
        Entry { bits: length + size, second_bits: 0, steps: [step; 2], values: [(stored - offset) as i16; 2] }
    }
}
