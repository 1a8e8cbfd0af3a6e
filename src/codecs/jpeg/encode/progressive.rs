//! Codes blocks as a progressive file, dividing each component into the scans that take the fewest bytes.
//! Neither crate lets its caller choose the scans of coefficients that already exist.

use std::ops::RangeInclusive;

use libjpeg_turbo_rs::ComponentCoefficients;
use rayon::prelude::*;

use super::file::{put_frame, put_stuffed};
use super::tokens::nonzero;
use crate::codecs::jpeg::header::{Block, Frame};
use crate::codecs::jpeg::huffman::{Class, Code, Table, ZEROS};
use crate::codecs::jpeg::quality::Steps;
use crate::codecs::jpeg::segments::{self, put};

/// The most low bits of a coefficient that are left to later scans.
const MAX_DEFERRED_BITS: u8 = 3;
/// The positions after which the first pass may be cut in two.
const CUTS: [u8; 3] = [2, 8, 63];
/// The most blocks that one symbol can end.
const MAX_ENDED: u16 = 0x7FFF;

/// Adds the tables, the picture and the end to `file`. The blocks are in zigzag order, and hold the
/// values of an 8-bit picture.
pub fn finish(
    mut file: Vec<u8>,
    frame: &Frame,
    steps: &[Steps],
    planes: &[ComponentCoefficients],
) -> Vec<u8> {
    put_frame(&mut file, frame, steps, true);
    file.extend(levels(frame, planes));
    let scans = frame.components.par_iter().zip(planes).map(|(component, plane)| {
        let (width, height) = frame.samples(component);
        let rows = plane.blocks.chunks(plane.blocks_x).take(height.div_ceil(8));
        Component { id: component.id, rows: rows.map(|row| &row[..width.div_ceil(8)]).collect() }.best_scans()
    });
    let scans: Vec<_> = scans.collect();
    // Every component's first pass comes before any refinement, so that the picture is soon in colour.
    for pass in 0..=usize::from(MAX_DEFERRED_BITS) {
        scans.iter().filter_map(|passes| passes.get(pass)).for_each(|scan| file.extend(scan));
    }
    file.extend([0xFF, segments::END]);
    file
}

/// The scan of every block's first coefficient.
fn levels(frame: &Frame, planes: &[ComponentCoefficients]) -> Vec<u8> {
    let layout = frame.blocks();
    let (across, down) = frame.units();
    let mut previous = [0; 4];
    let mut scan = Scan::default();
    for (row, column) in (0..down).flat_map(|row| (0..across).map(move |column| (row, column))) {
        for &(index, x, y) in &layout {
            let component = frame.components[index];
            let plane = &planes[index];
            let level =
                plane.blocks[(row * component.down + y) * plane.blocks_x + column * component.across + x][0];
            scan.push_value(index.min(1) as u8, 0, level - std::mem::replace(&mut previous[index], level));
        }
    }
    let selectors = frame.components.iter().zip([0, 0x10, 0x10, 0x10]).flat_map(|(it, table)| [it.id, table]);
    scan.coded(Class::Dc, &selectors.collect::<Vec<_>>(), [0, 0, 0])
}

struct Component<'a> {
    id: u8,
    /// The blocks that hold some of the picture.
    rows: Vec<&'a [Block]>,
}

impl Component<'_> {
    /// The first pass, and then one for each bit that it left out.
    fn best_scans(&self) -> Vec<Vec<u8>> {
        let refinements: Vec<_> =
            (0..MAX_DEFERRED_BITS).into_par_iter().map(|bit| self.refinement(bit)).collect();
        let ways = (0..=MAX_DEFERRED_BITS).flat_map(|deferred| CUTS.map(|cut| (deferred, cut)));
        let passes = |(deferred, cut): (u8, u8)| {
            let bands = [1..=cut, cut + 1..=63].into_iter().filter(|band| !band.is_empty());
            let mut passes = vec![bands.flat_map(|band| self.first(band, deferred)).collect()];
            passes.extend(refinements[..deferred.into()].iter().rev().cloned());
            passes
        };
        let ways = ways.collect::<Vec<_>>().into_par_iter().map(passes);
        ways.min_by_key(|passes| passes.iter().map(Vec::len).sum::<usize>()).unwrap_or_default()
    }

    /// The coefficients in `band`, without their `deferred` low bits.
    fn first(&self, band: RangeInclusive<u8>, deferred: u8) -> Vec<u8> {
        let (start, end) = band.into_inner();
        let mut scan = Scan::default();
        for block in self.rows.iter().copied().flatten() {
            let values = shifted(block, deferred);
            let mut next = start;
            for position in positions(&values, start, end) {
                scan.flush_ended();
                let zeros = position - next;
                (0..zeros / 16).for_each(|_| scan.push(0, ZEROS, 0, 0));
                scan.push_value(0, zeros % 16, values[usize::from(position)]);
                next = position + 1;
            }
            if next <= end {
                scan.end_block();
            }
        }
        scan.coded(Class::Ac, &[self.id, 0], [start, end, deferred])
    }

    /// One more bit of every coefficient but the first. The bit of one that is already known not to be
    /// zero is a correction, which waits for the next symbol.
    fn refinement(&self, bit: u8) -> Vec<u8> {
        let mut scan = Scan::default();
        let mut corrections = Vec::new();
        for block in self.rows.iter().copied().flatten() {
            let values = shifted(block, bit);
            let last_new = values.iter().rposition(|value| value.abs() == 1).unwrap_or(0) as u8;
            let mut next = 1;
            let mut zeros = 0;
            for position in positions(&values, 1, 63) {
                zeros += position - next;
                next = position + 1;
                while zeros >= 16 && position <= last_new {
                    scan.flush_ended();
                    scan.push(0, ZEROS, 0, 0);
                    scan.tokens.append(&mut corrections);
                    zeros -= 16;
                }
                let value = values[usize::from(position)];
                if value.abs() > 1 {
                    corrections.push(Token { symbol: None, bits: value.unsigned_abs() % 2, length: 1 });
                    continue;
                }
                scan.flush_ended();
                scan.push_value(0, std::mem::take(&mut zeros), value);
                scan.tokens.append(&mut corrections);
            }
            if zeros > 0 || next <= 63 || !corrections.is_empty() {
                scan.corrections.append(&mut corrections);
                scan.end_block();
            }
        }
        scan.coded(Class::Ac, &[self.id, 0], [1, 63, (bit + 1) << 4 | bit])
    }
}

/// The block without its lowest bits, rounded towards zero.
#[inline(always)]
fn shifted(block: &Block, bits: u8) -> Block {
    let mut values = *block;
    values.iter_mut().for_each(|value| *value = (value.abs() >> bits) * value.signum());
    values
}

/// Where the values from `start` to `end` are not zero.
#[inline(always)]
fn positions(values: &Block, start: u8, end: u8) -> impl Iterator<Item = u8> + use<> {
    let mut left = nonzero(values) & u64::MAX << start & u64::MAX >> (63 - end);
    std::iter::from_fn(move || {
        let position = (left != 0).then(|| left.trailing_zeros() as u8)?;
        left &= left - 1;
        Some(position)
    })
}

/// A table's number and a symbol in it, if any, and then some plain bits.
#[derive(Clone, Copy)]
struct Token {
    symbol: Option<[u8; 2]>,
    bits: u16,
    length: u8,
}

#[derive(Default)]
struct Scan {
    tokens: Vec<Token>,
    /// Blocks whose end has not been written, and their corrections.
    ended: u16,
    corrections: Vec<Token>,
}

impl Scan {
    #[inline]
    fn push(&mut self, table: u8, symbol: u8, bits: u16, length: u8) {
        self.tokens.push(Token { symbol: Some([table, symbol]), bits: bits & ((1 << length) - 1), length });
    }

    #[inline]
    fn push_value(&mut self, table: u8, zeros: u8, value: i16) {
        let size = (u16::BITS - value.unsigned_abs().leading_zeros()) as u8;
        self.push(table, zeros << 4 | size, (value - i16::from(value < 0)).cast_unsigned(), size);
    }

    fn end_block(&mut self) {
        self.ended += 1;
        if self.ended == MAX_ENDED {
            self.flush_ended();
        }
    }

    #[inline]
    fn flush_ended(&mut self) {
        let ended = std::mem::take(&mut self.ended);
        if let Some(size) = ended.checked_ilog2() {
            self.push(0, (size as u8) << 4, ended, size as u8);
            self.tokens.append(&mut self.corrections);
        }
    }

    /// Fitted tables, the header and the data. `selectors` pairs each component with its tables, and
    /// `progress` is the first and last positions and the bits.
    fn coded(mut self, class: Class, selectors: &[u8], progress: [u8; 3]) -> Vec<u8> {
        self.flush_ended();
        let mut uses = [[0; 256]; 2];
        for [table, symbol] in self.tokens.iter().filter_map(|token| token.symbol) {
            uses[usize::from(table)][usize::from(symbol)] += 1;
        }
        let mut codes = [[Code::default(); 256]; 2];
        let mut tables = Vec::new();
        for (number, (uses, codes)) in (0..).zip(uses.iter().zip(&mut codes)).take(selectors.len() / 2) {
            let table = Table::fitted(uses);
            table.codes().for_each(|(symbol, code)| codes[usize::from(symbol)] = code);
            tables.extend(table.stated(class, number));
        }
        let mut scan = Vec::new();
        put(&mut scan, segments::HUFFMAN_TABLES, &[&tables]);
        put(&mut scan, segments::SCAN, &[&[selectors.len() as u8 / 2], selectors, &progress]);

        let mut data = Vec::new();
        let mut pending = 0_u64;
        let mut count = 0;
        let padding = Token { symbol: None, bits: 0x7F, length: 7 };
        for Token { symbol, bits, length } in self.tokens.into_iter().chain([padding]) {
            let code = symbol
                .map_or(Code::default(), |[table, symbol]| codes[usize::from(table)][usize::from(symbol)]);
            pending = (pending << code.length | u64::from(code.bits)) << length | u64::from(bits);
            count += code.length + u32::from(length);
            while count >= 8 {
                count -= 8;
                data.push((pending >> count) as u8);
            }
        }
        put_stuffed(&mut scan, &data);
        scan
    }
}
