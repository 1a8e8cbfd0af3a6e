//! Blocks as Huffman symbols that have no codes yet, so that the tables can be fitted to them.

use crate::codecs::jpeg::header::Block;
use crate::codecs::jpeg::huffman::{Class, END_OF_BLOCK, ZEROS};

/// Symbols in the four tables together.
pub const SYMBOLS: usize = 4 * 256;
/// A token is a symbol, counted through all tables, in the low ten bits; and above it, the bits that follow
/// its code. It is moved as four bytes, of which the last belongs to the next token.
const TOKEN_BYTES: usize = 3;
/// Room for a block's tokens, where four bytes fit at any offset of eight bits, so that none needs a check.
const BLOCK_ROOM: usize = 256 + 4;

/// Where a table's symbols start. The first component has tables 0, and the rest share tables 1.
pub fn first_symbol(class: Class, component: usize) -> usize {
    256 * (2 * component.min(1) + class as usize)
}

/// The tokens of some whole rows of units.
pub struct Tokens {
    /// At least one byte follows the last token.
    bytes: Vec<u8>,
    used: usize,
    /// The offset of each component's first token, and the first coefficient of the block that it opens.
    openings: [Option<(usize, i16)>; 3],
    /// The first coefficient of each component's last block.
    levels: [i16; 3],
}

impl Tokens {
    /// None yet, with room for about `count`.
    pub fn with_room(count: usize) -> Self {
        Self { bytes: vec![0; count * TOKEN_BYTES + 1], used: 0, openings: [None; 3], levels: [0; 3] }
    }

    /// Adds a block whose values lie in the range of an 8-bit picture. `coefficient` gives the one at a position in
    /// zigzag order, and `mask` tells which are [`nonzero`].
    #[inline(always)]
    pub fn push(&mut self, component: usize, mask: u64, coefficient: impl Fn(usize) -> i16) {
        let level = coefficient(0);
        self.openings[component].get_or_insert((self.used, level));
        let previous = std::mem::replace(&mut self.levels[component], level);
        if self.bytes.len() < self.used + BLOCK_ROOM {
            self.bytes.resize(self.used + self.used / 4 + BLOCK_ROOM, 0);
        }
        let room = &mut self.bytes[self.used..][..BLOCK_ROOM];
        let mut length = 0_u8;
        let mut add = |token: u32| {
            room[length.into()..][..4].copy_from_slice(&token.to_le_bytes());
            length += TOKEN_BYTES as u8;
        };
        add(first_symbol(Class::Dc, component) as u32 + value(level - previous));

        let table = first_symbol(Class::Ac, component) as u32;
        let mut left = mask & !1;
        let mut next = 1;
        while left != 0 {
            let position = left.trailing_zeros();
            let mut zeros = position - next;
            while zeros >= 16 {
                std::hint::cold_path();
                add(table + u32::from(ZEROS));
                zeros -= 16;
            }
            add(table + 16 * zeros + value(coefficient(position as usize)));
            (left, next) = (left & (left - 1), position + 1);
        }
        add(table + u32::from(END_OF_BLOCK));
        self.used += usize::from(length) - if next == 64 { TOKEN_BYTES } else { 0 };
    }

    /// Adds a block that lies outside the picture and only fills its unit, in the fewest bits.
    pub fn push_filler(&mut self, component: usize) {
        let level = self.levels[component];
        self.push(component, 0, |_| level);
    }

    /// Gives back the room that was not needed.
    pub fn finish(mut self) -> Self {
        self.bytes.truncate(self.used + 1);
        self.bytes.shrink_to_fit();
        self
    }

    /// Makes each strip's first blocks differences from the strip above, which was not known when they were added.
    pub fn link(strips: &mut [Self]) {
        let mut levels = [0; 3];
        for strip in strips {
            for (component, opening) in strip.openings.into_iter().enumerate() {
                let Some((offset, level)) = opening else { continue };
                let token = first_symbol(Class::Dc, component) as u32 + value(level - levels[component]);
                strip.bytes[offset..][..TOKEN_BYTES].copy_from_slice(&token.to_le_bytes()[..TOKEN_BYTES]);
            }
            levels = strip.levels;
        }
    }

    pub fn count(&self) -> usize {
        self.used / TOKEN_BYTES
    }

    /// The tokens two at a time, and the last one if their count is odd.
    #[inline(always)]
    pub fn pairs(&self) -> (impl Iterator<Item = [Token; 2]>, Option<Token>) {
        let token = |bytes: &[u8]| Token(u32::from_le_bytes(*bytes.first_chunk().expect("a byte follows")));
        let pairs = self.bytes[..=self.used].windows(2 * TOKEN_BYTES + 1).step_by(2 * TOKEN_BYTES);
        let last = (self.count() % 2 == 1).then(|| token(&self.bytes[self.used - TOKEN_BYTES..]));
        (pairs.map(move |bytes| [token(bytes), token(&bytes[TOKEN_BYTES..])]), last)
    }
}

#[derive(Clone, Copy)]
pub struct Token(u32);

impl Token {
    #[inline(always)]
    pub fn symbol(self) -> usize {
        self.0 as usize % SYMBOLS
    }

    /// The bits that follow the symbol's code.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0 % (1 << (8 * TOKEN_BYTES)) / SYMBOLS as u32
    }
}

/// The token of a value that follows no zeros, in the first table.
#[inline(always)]
fn value(value: i16) -> u32 {
    static TOKENS: [u32; 4096] = {
        let mut tokens = [0; 4096];
        let mut value = -2047_i32;
        while value < 2048 {
            let size = u32::BITS - value.unsigned_abs().leading_zeros();
            let bits = (if value < 0 { value - 1 } else { value }) as u32 % (1 << size);
            tokens[value as usize % 4096] = bits * SYMBOLS as u32 + size;
            value += 1;
        }
        tokens
    };
    TOKENS[value as usize % 4096]
}

/// One bit for each coefficient, set where it is not zero.
#[inline(always)]
pub fn nonzero(block: &Block) -> u64 {
    let mut flags = [0; 64];
    for (flag, &value) in flags.iter_mut().zip(block) {
        *flag = u8::from(value != 0);
    }
    // The product gathers the low bits of eight bytes into the top one.
    let gathered = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().map(gathered).rev().fold(0, |mask, byte| mask << 8 | byte)
}
