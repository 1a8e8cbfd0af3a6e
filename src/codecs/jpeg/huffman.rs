//! Huffman tables as a file states them.

use libjpeg_turbo_rs::encode::{huff_opt, tables};

/// The symbol that ends a block whose other coefficients are zero.
pub const END_OF_BLOCK: u8 = 0;
/// The symbol for sixteen zeros.
pub const ZEROS: u8 = 0xF0;

/// Which coefficients a table codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A block's first, as the difference from the block before.
    Dc = 0,
    Ac = 1,
}

impl Class {
    /// The byte that names table `number` of this class in a file.
    pub fn name(self, number: u8) -> u8 {
        (self as u8) << 4 | number
    }
}

pub struct Table {
    /// How many codes there are of each length from 1 to 16.
    pub counts: [u8; 16],
    /// In the order of their codes.
    pub symbols: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Code {
    pub bits: u32,
    pub length: u32,
}

impl Table {
    /// The standard's example for luma (0) or chroma, which files from video cameras take for granted.
    pub fn standard(class: Class, number: u8) -> Self {
        match (class, number) {
            (Class::Dc, 0) => Self::new(tables::DC_LUMINANCE_BITS, &tables::DC_LUMINANCE_VALUES),
            (Class::Dc, _) => Self::new(tables::DC_CHROMINANCE_BITS, &tables::DC_CHROMINANCE_VALUES),
            (Class::Ac, 0) => Self::new(tables::AC_LUMINANCE_BITS, &tables::AC_LUMINANCE_VALUES),
            (Class::Ac, _) => Self::new(tables::AC_CHROMINANCE_BITS, &tables::AC_CHROMINANCE_VALUES),
        }
    }

    /// The table that codes symbols in the fewest bits, given how often each is used.
    pub fn fitted(uses: &[u64]) -> Self {
        // The crate's builder takes a total of a thousand million for infinity.
        let scale = uses.iter().sum::<u64>() / 500_000_000 + 1;
        let scaled = std::array::from_fn(|symbol| uses.get(symbol).map_or(0, |n| n.div_ceil(scale) as u32));
        let (counts, symbols) = huff_opt::gen_optimal_table(&scaled);
        Self::new(counts, &symbols)
    }

    fn new([_, counts @ ..]: [u8; 17], symbols: &[u8]) -> Self {
        Self { counts, symbols: symbols.to_vec() }
    }

    /// The table as a segment holds it.
    pub fn stated(&self, class: Class, number: u8) -> Vec<u8> {
        [&[class.name(number)], &self.counts[..], &self.symbols].concat()
    }

    /// The named tables in the body of a segment.
    pub fn parse(mut body: &[u8]) -> impl Iterator<Item = (u8, Self)> {
        std::iter::from_fn(move || {
            let (&[name, counts @ ..], rest) = body.split_first_chunk::<17>()?;
            let (symbols, rest) =
                rest.split_at_checked(counts.iter().map(|&count| usize::from(count)).sum())?;
            body = rest;
            Some((name, Self { counts, symbols: symbols.to_vec() }))
        })
    }

    /// Whether `body` holds whole tables and nothing else, with a code for every symbol.
    pub fn are_sound(body: &[u8]) -> bool {
        Self::parse(body).map(|(_, table)| 1 + table.counts.len() + table.codes().count()).sum::<usize>()
            == body.len()
    }

    /// Each symbol with its code, as far as there are codes to give out.
    pub fn codes(&self) -> impl Iterator<Item = (u8, Code)> {
        let lengths =
            (1..).zip(self.counts).flat_map(|(length, count)| std::iter::repeat_n(length, count.into()));
        let mut next = 0;
        self.symbols.iter().zip(lengths).map_while(move |(&symbol, length): (_, u32)| {
            let bits = next >> (16 - length);
            next += 1 << (16 - length);
            (next <= 1 << 16).then_some((symbol, Code { bits, length }))
        })
    }
}
