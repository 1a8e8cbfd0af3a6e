//! CCITT's codes for black-and-white pages (ITU-T T.4 and T.6). The `fax` crate supplies the code
//! tables; its own decoders lack Group 3's two-dimensional form and cannot pass a damaged line.

use std::convert::Infallible;

use fax::maps::{Mode, black, mode, white};

use super::extent::Extent;
use crate::codecs::fields::Bits;

#[derive(Clone, Copy)]
pub enum Fax {
    /// Run lengths, each line starting on a byte.
    Huffman,
    Group3 {
        two_dimensional: bool,
    },
    Group4,
}

/// The columns at which a line changes colour, starting from white.
type Line = Vec<usize>;

impl Fax {
    /// Rows of one bit a pixel, set where there is ink.
    pub fn expand(self, data: &[u8], extent: Extent) -> Vec<u8> {
        let mut bits = Bits::new(data);
        let mut above = Line::new();
        let mut bytes = Vec::new();
        for y in 0..extent.rows {
            let Some(line) = self.line(&mut bits, &above, extent.width) else { break };
            bytes.resize((y + 1) * extent.row_bytes, 0);
            for run in line.chunks(2) {
                for x in run[0]..run.get(1).map_or(extent.width, |&end| end.min(extent.width)) {
                    bytes[y * extent.row_bytes + x / 8] |= 0x80 >> (x % 8);
                }
            }
            above = line;
        }
        bytes
    }

    fn line(self, bits: &mut Bits, above: &Line, width: usize) -> Option<Line> {
        match self {
            Self::Huffman => runs(bits, width).inspect(|_| bits.skip(bits.to_byte_boundary())),
            Self::Group4 => changes(bits, above, width),
            Self::Group3 { two_dimensional } => {
                pass_end_of_line(bits)?;
                let line = if two_dimensional && !bits.flag()? {
                    changes(bits, above, width)
                } else {
                    runs(bits, width)
                };
                // A fax machine repeats the line above one that noise has spoilt.
                line.or_else(|| bits.peek(1).map(|_| above.clone()))
            }
        }
    }
}

/// Moves past the next run of eleven or more zeros and the one that ends it.
fn pass_end_of_line(bits: &mut Bits) -> Option<()> {
    while bits.peek(11)? != 0 {
        bits.skip(1);
    }
    while !bits.flag()? {}
    Some(())
}

/// The length of the run that follows `changes` changes of colour.
fn run(bits: &mut Bits, changes: usize) -> Option<usize> {
    let mut length = 0;
    loop {
        let part = if changes.is_multiple_of(2) { white::decode(bits) } else { black::decode(bits) }?;
        length += usize::from(part);
        if part < 64 {
            return Some(length);
        }
    }
}

fn runs(bits: &mut Bits, width: usize) -> Option<Line> {
    let mut line = Line::new();
    let mut x = 0;
    while x < width {
        x += run(bits, line.len())?;
        line.push(x);
    }
    Some(line)
}

/// A line coded by how its changes differ from those above.
fn changes(bits: &mut Bits, above: &Line, width: usize) -> Option<Line> {
    let mut line = Line::new();
    let mut reached = None;
    while reached < Some(width) {
        // The next change above, to the colour opposite the present one.
        let next = above.partition_point(|&x| Some(x) <= reached);
        let next = next + (next + line.len()) % 2;
        let column = |index| above.get(index).map_or(width, |&x: &usize| x.min(width));
        reached = Some(match mode::decode(bits)? {
            Mode::Pass => column(next + 1),
            Mode::Vertical(shift) => {
                let x = column(next).checked_add_signed(shift.into()).filter(|&x| Some(x) >= reached)?;
                line.push(x);
                x
            }
            Mode::Horizontal => {
                let first = reached.unwrap_or(0) + run(bits, line.len())?;
                let second = first + run(bits, line.len() + 1)?;
                line.extend([first, second]);
                second
            }
            Mode::Extension | Mode::EOF => return None,
        });
    }
    Some(line)
}

impl fax::BitReader for Bits<'_> {
    type Error = Infallible;

    /// A code may end with the data, and the tables then look past it.
    fn peek(&self, count: u8) -> Option<u16> {
        Some(Bits::peek(self, count.into()).unwrap_or(0) as u16)
    }

    fn consume(&mut self, count: u8) -> Result<(), Infallible> {
        self.skip(count.into());
        Ok(())
    }

    fn bits_to_byte_boundary(&self) -> u8 {
        self.to_byte_boundary() as u8
    }
}
