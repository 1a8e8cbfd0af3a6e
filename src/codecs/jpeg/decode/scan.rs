//! The one scan of a baseline file, decoded a row of units at a time.
//!
//! Where a row starts is known only once the row above has been decoded, or from a restart marker.
//! Each start is remembered, so that any row can be decoded again.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::bits::{Reader, Tables};
use crate::codecs::jpeg::header::{Frame, Header};
use crate::codecs::jpeg::huffman::{Class, Table};
use crate::codecs::jpeg::quad::{self, Groups, PLACES, Slot};
use crate::codecs::jpeg::segments::{self, number};
use crate::pixels::simd::vectorised;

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
    /// Those of each component. Two that name the same tables share one copy, which spares the cache.
    tables: Vec<Arc<Tables>>,
    slots: Vec<Slot>,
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
        let mut made = HashMap::new();
        let tables = |&[_, numbers]: &[u8; 2]| {
            let make = || {
                Tables::new(&table(header, Class::Dc, numbers >> 4), &table(header, Class::Ac, numbers & 15))
            };
            Arc::clone(made.entry(numbers).or_insert_with(|| Arc::new(make())))
        };
        let (across, down) = frame.units();
        let stated = header.bodies(segments::RESTART_INTERVAL).last().and_then(|body| number(body, 0));
        let interval = stated.filter(|&units| units > 0).map_or(across * down, usize::from);
        Some(Self {
            data: Unstuffed::new(&bytes[scan.end..], (across * down).div_ceil(interval)),
            interval,
            tables: selectors.iter().map(tables).collect(),
            slots: Groups::slots(frame),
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

    /// Puts a reachable row into `groups`, which must be zero if they are to be used. Missing units are grey.
    pub fn decode_row(&self, row: usize, groups: &mut Groups) {
        let next = self.start(row).expect("the row is reachable");
        let mut outcome = Outcome { next, missing: 0, sound: true };
        let units = row * self.across..(row + 1) * self.across;
        for interval in units.start / self.interval..units.end.div_ceil(self.interval) {
            let whole = interval * self.interval..(interval + 1) * self.interval;
            let bytes = self.data.intervals.get(interval).unwrap_or(&(0..0));
            if whole.start >= units.start {
                outcome.next = Start { bit: 8 * bytes.start, levels: [0; 4] };
            }
            let columns = whole.start.saturating_sub(units.start)..whole.end.min(units.end) - units.start;
            // There are no vectors in it, but processors with AVX2 also have BMI2's quicker shifts.
            let missing = vectorised(
                #[inline(always)]
                || self.decode_units(columns, 8 * bytes.end, &mut outcome, groups),
            );
            outcome.missing += missing;
            if missing == 0 && whole.end <= units.end {
                let spare = &self.data.bytes[outcome.next.bit.div_ceil(8)..bytes.end];
                outcome.sound &= spare.iter().filter(|&&byte| byte != 0).count() <= SPARE_BYTES;
            }
        }
        self.outcomes[row].get_or_init(|| outcome);
    }

    /// Decodes some of a row's units from data that stops at the bit `end`, and returns how many are missing.
    #[inline(always)]
    fn decode_units(
        &self,
        columns: Range<usize>,
        end: usize,
        outcome: &mut Outcome,
        groups: &mut Groups,
    ) -> usize {
        if outcome.next.bit > end {
            return columns.len();
        }
        let blocks_each = self.slots.len() / quad::LANES;
        let tables: [&Tables; 4] =
            std::array::from_fn(|index| self.tables[index % self.tables.len()].as_ref());
        let mut reader = Reader::new(&self.data.bytes, outcome.next.bit);
        let mut levels = outcome.next.levels;
        let mut sound = true;
        let mut missing = 0;
        for column in columns.clone() {
            let slots = &self.slots[column % quad::LANES * blocks_each..][..blocks_each];
            let values = groups.values_mut(column / quad::LANES);
            for slot in slots {
                let component = slot.component % 4;
                sound &= reader.block(tables[component], &mut levels[component], slot.block(values));
            }
            if reader.position() > end {
                for slot in slots {
                    PLACES.iter().for_each(|&place| slot.block(values)[usize::from(place)] = 0);
                }
                missing = columns.end - column;
                break;
            }
        }
        outcome.next = Start { bit: reader.position(), levels };
        outcome.sound &= sound;
        missing
    }

    /// Whether the data stops without an end marker, or is too little for the two codes of every block.
    pub fn looks_short(&self) -> bool {
        let blocks = self.slots.len() / quad::LANES * self.across * self.outcomes.len();
        !self.data.finished || self.data.bytes.len() < blocks / 4
    }

    /// Decodes every row, only to learn how much is there.
    pub fn survey(&self, frame: &Frame) {
        let mut groups = Groups::for_row(frame);
        (0..self.outcomes.len()).for_each(|row| self.decode_row(row, &mut groups));
    }

    pub fn is_decoded(&self, row: usize) -> bool {
        self.outcomes[row].get().is_some()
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

fn table(header: &Header, class: Class, number: u8) -> Table {
    let tables = header.bodies(segments::HUFFMAN_TABLES).flat_map(Table::parse);
    let stated = tables.filter(|(name, _)| *name == class.name(number)).last();
    stated.map_or_else(|| Table::standard(class, number), |(_, table)| table)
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
