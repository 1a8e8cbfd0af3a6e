//! The one scan of a baseline file, decoded a row of units at a time.
//!
//! Where a row starts is known only once the row above has been decoded, or from a restart marker.
//! Each start is remembered, so that any row can be decoded again.

use std::ops::Range;
use std::sync::OnceLock;

use super::bits::{Lookup, Reader};
use crate::codecs::jpeg::header::{Block, Header};
use crate::codecs::jpeg::huffman::{Class, Table};
use crate::codecs::jpeg::segments::{self, number};

/// Some cameras leave a few harmless bytes before a marker. More mean that decoding lost its way.
const SPARE_BYTES: usize = 32;

#[derive(Clone, Copy, Default)]
struct Start {
    bit: usize,
    /// The first coefficient of each component's last block.
    levels: [i16; 4],
}

/// How a row went.
#[derive(Clone, Copy)]
struct Outcome {
    next: Start,
    /// Units for which there was no data.
    missing: usize,
    sound: bool,
}

pub struct Scan {
    data: Unstuffed,
    /// Units between restart markers.
    interval: usize,
    /// The DC and AC tables of each component.
    lookups: Vec<[Lookup; 2]>,
    /// The component of each block in a unit.
    owners: Vec<usize>,
    across: usize,
    outcomes: Vec<OnceLock<Outcome>>,
}

impl Scan {
    /// None unless the file is 8-bit and Huffman-coded, with all components in one scan.
    pub fn new(bytes: &[u8], header: &Header) -> Option<Self> {
        let frame = &header.frame;
        let scan = header.scan();
        let selectors = scan.body.get(1..1 + 2 * frame.components.len())?.as_chunks::<2>().0;
        let in_order =
            selectors.iter().zip(&frame.components).all(|([id, _], component)| *id == component.id);
        let sequential = matches!(header.coding, segments::BASELINE | segments::EXTENDED);
        if !sequential || header.precision != 8 || header.splits_components() || !in_order {
            return None;
        }
        let both = |&[_, numbers]: &[u8; 2]| {
            [lookup(header, Class::Dc, numbers >> 4), lookup(header, Class::Ac, numbers & 15)]
        };
        let (across, down) = frame.units();
        let stated = header.bodies(segments::RESTART_INTERVAL).last().and_then(|body| number(body, 0));
        let interval = stated.filter(|&units| units > 0).map_or(across * down, usize::from);
        Some(Self {
            data: Unstuffed::new(&bytes[scan.end..], (across * down).div_ceil(interval)),
            interval,
            lookups: selectors.iter().map(both).collect(),
            owners: frame.blocks().into_iter().map(|(component, ..)| component).collect(),
            across,
            outcomes: vec![OnceLock::new(); down],
        })
    }

    /// The nearest row, going up from `row`, that can be decoded now.
    pub fn reachable(&self, row: usize) -> usize {
        (0..=row).rev().find(|&row| self.start(row).is_some()).unwrap_or(0)
    }

    fn start(&self, row: usize) -> Option<Start> {
        if (row * self.across).is_multiple_of(self.interval) {
            return Some(Start::default());
        }
        self.outcomes[row - 1].get().map(|outcome| outcome.next)
    }

    /// Gives `take` the column and the blocks of each unit in a reachable row. Missing units are grey.
    pub fn decode_row(&self, row: usize, take: &mut dyn FnMut(usize, &[Block])) {
        let next = self.start(row).expect("the row is reachable");
        let mut outcome = Outcome { next, missing: 0, sound: true };
        let mut blocks = vec![[0; 64]; self.owners.len()];
        for column in 0..self.across {
            self.decode_unit(row * self.across + column, &mut outcome, &mut blocks);
            take(column, &blocks);
        }
        self.outcomes[row].get_or_init(|| outcome);
    }

    fn decode_unit(&self, unit: usize, outcome: &mut Outcome, blocks: &mut [Block]) {
        let bytes = self.data.intervals.get(unit / self.interval).unwrap_or(&(0..0));
        let place = unit % self.interval;
        if place == 0 {
            outcome.next = Start { bit: 8 * bytes.start, levels: [0; 4] };
        }
        blocks.fill([0; 64]);
        let Start { bit, levels } = &mut outcome.next;
        if *bit <= 8 * bytes.end {
            let mut reader = Reader::new(&self.data.bytes, *bit);
            for (block, &owner) in blocks.iter_mut().zip(&self.owners) {
                outcome.sound &= reader.block(&self.lookups[owner], &mut levels[owner], block);
            }
            *bit = reader.position();
        }
        if *bit > 8 * bytes.end {
            blocks.fill([0; 64]);
            outcome.missing += 1;
        } else if place + 1 == self.interval {
            let spare = &self.data.bytes[bit.div_ceil(8)..bytes.end];
            outcome.sound &= spare.iter().filter(|&&byte| byte != 0).count() <= SPARE_BYTES;
        }
    }

    /// Whether the data stops without an end marker, or is too little for the two codes of every block.
    pub fn looks_short(&self) -> bool {
        let blocks = self.owners.len() * self.across * self.outcomes.len();
        !self.data.finished || self.data.bytes.len() < blocks / 4
    }

    /// Decodes every row, only to learn how much is there.
    pub fn survey(&self) {
        (0..self.outcomes.len()).for_each(|row| self.decode_row(row, &mut |_, _| {}));
    }

    pub fn is_whole(&self, row: usize) -> bool {
        self.outcomes[row].get().is_none_or(|outcome| outcome.missing == 0)
    }

    /// The share of the picture that has not been found missing, from 0 to 1.
    pub fn present(&self) -> f64 {
        let missing: usize = self.outcomes.iter().filter_map(OnceLock::get).map(|row| row.missing).sum();
        1.0 - missing as f64 / (self.across * self.outcomes.len()) as f64
    }

    /// Whether the rows decoded so far held nothing that no encoder writes.
    pub fn is_sound(&self) -> bool {
        !self.data.garbled && self.outcomes.iter().filter_map(OnceLock::get).all(|row| row.sound)
    }
}

fn lookup(header: &Header, class: Class, number: u8) -> Lookup {
    let tables = header.bodies(segments::HUFFMAN_TABLES).flat_map(Table::parse);
    let stated = tables.filter(|(name, _)| *name == class.name(number)).last();
    Lookup::new(&stated.map_or_else(|| Table::standard(class, number), |(_, table)| table), class)
}

/// Compressed data without its stuffing and markers.
struct Unstuffed {
    bytes: Vec<u8>,
    /// The stretches between restart markers.
    intervals: Vec<Range<usize>>,
    /// Whether the marker that ends a file follows.
    finished: bool,
    /// Whether it held a marker that the standard does not define.
    garbled: bool,
}

impl Unstuffed {
    /// From the start of `stuffed`, for at most `count` intervals.
    fn new(stuffed: &[u8], count: usize) -> Self {
        let mut bytes = Vec::with_capacity(stuffed.len() + 8);
        let mut intervals = Vec::new();
        let mut from = 0;
        let mut start = 0;
        let mut garbled = false;
        let last = loop {
            let rest = &stuffed[from..];
            let plain = memchr::memchr(0xFF, rest).unwrap_or(rest.len());
            bytes.extend_from_slice(&rest[..plain]);
            from += plain + 2;
            match rest.get(plain + 1) {
                Some(0) => bytes.push(0xFF),
                Some(0xFF) => from -= 1,
                Some(..segments::BASELINE) => garbled = true,
                Some(&code) if segments::is_restart(code) && intervals.len() + 1 < count => {
                    intervals.push(start..bytes.len());
                    start = bytes.len();
                    // The markers count from 0 to 7, which shows when a few were lost with their data.
                    let lost = usize::from(code).wrapping_sub(intervals.len() - 1) % 8;
                    intervals.extend(std::iter::repeat_n(start..start, if lost <= 2 { lost } else { 0 }));
                }
                other => break other.copied(),
            }
        };
        intervals.push(start..bytes.len());
        // The reader loads eight bytes at a time.
        bytes.extend([0; 8]);
        Self { bytes, intervals, finished: last == Some(segments::END), garbled }
    }
}
