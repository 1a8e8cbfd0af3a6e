//! Blocks as Huffman symbols that have no codes yet, so that the tables can be fitted to them.

use crate::codecs::jpeg::header::Block;
use crate::codecs::jpeg::huffman::{Class, END_OF_BLOCK, ZEROS};

/// Symbols in the four tables together.
pub const SYMBOLS: usize = 4 * 256;
/// A symbol, counted through all tables, in the low ten bits; above it, the bits that follow its code.
type Token = [u8; 3];

/// Where a table's symbols start. The first component has tables 0, and the rest share tables 1.
pub fn first_symbol(class: Class, component: usize) -> usize {
    256 * (2 * component.min(1) + class as usize)
}

/// The tokens of some whole rows of units.
#[derive(Default)]
pub struct Tokens {
    tokens: Vec<Token>,
    /// Each component's first token, and the first coefficient of the block that it opens.
    openings: [Option<(usize, i16)>; 3],
    /// The first coefficient of each component's last block.
    levels: [i16; 3],
}

impl Tokens {
    /// Adds a block that is in zigzag order, and whose values lie in the range of an 8-bit picture.
    #[inline(always)]
    pub fn push(&mut self, component: usize, block: &Block, spare: &mut [Token; 128]) {
        self.openings[component].get_or_insert((self.tokens.len(), block[0]));
        let previous = std::mem::replace(&mut self.levels[component], block[0]);
        let mut count = 0;
        let mut add = |token: u32| {
            spare[count % 128] = pack(token);
            count += 1;
        };
        add(first_symbol(Class::Dc, component) as u32 + value(block[0] - previous));

        let table = first_symbol(Class::Ac, component) as u32;
        let mut left = nonzero(block) & !1;
        let mut next = 1;
        while left != 0 {
            let position = left.trailing_zeros();
            let mut zeros = position - next;
            while zeros >= 16 {
                add(table + u32::from(ZEROS));
                zeros -= 16;
            }
            add(table + 16 * zeros + value(block[position as usize % 64]));
            (left, next) = (left & (left - 1), position + 1);
        }
        add(table + u32::from(END_OF_BLOCK));
        count -= usize::from(next == 64);
        self.tokens.extend_from_slice(&spare[..count]);
    }

    /// Adds a block that lies outside the picture and only fills its unit, in the fewest bits.
    pub fn push_filler(&mut self, component: usize) {
        let symbols = [first_symbol(Class::Dc, component), first_symbol(Class::Ac, component)];
        self.tokens.extend(symbols.map(|symbol| pack(symbol as u32)));
    }

    /// Gives back the room that growing reserved.
    pub fn finish(mut self) -> Self {
        self.tokens.shrink_to_fit();
        self
    }

    /// Makes each strip's first blocks differences from the strip above, which was not known when they were added.
    pub fn link(strips: &mut [Self]) {
        let mut levels = [0; 3];
        for strip in strips {
            for (component, opening) in strip.openings.into_iter().enumerate() {
                let Some((index, level)) = opening else { continue };
                let table = first_symbol(Class::Dc, component) as u32;
                strip.tokens[index] = pack(table + value(level - levels[component]));
            }
            levels = strip.levels;
        }
    }

    /// Each symbol, and the bits that follow its code.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, u32)> {
        self.tokens.iter().map(|&[low, middle, high]| {
            let token = u32::from_le_bytes([low, middle, high, 0]);
            (token as usize % SYMBOLS, token / SYMBOLS as u32)
        })
    }
}

#[inline(always)]
fn pack(token: u32) -> Token {
    let [low, middle, high, _] = token.to_le_bytes();
    [low, middle, high]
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
