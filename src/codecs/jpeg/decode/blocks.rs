//! Where a picture's coefficients come from.

use libjpeg_turbo_rs::{JpegCoefficients, read_coefficients};

use super::scan::Scan;
use crate::codecs::Format;
use crate::codecs::decoder;
use crate::codecs::jpeg::header::{Frame, Header};
use crate::codecs::jpeg::quad::{self, Groups, PLACES};
use crate::codecs::jpeg::quality::Steps;
use crate::codecs::jpeg::segments;

pub enum Blocks {
    /// Decoded as they are needed.
    Scan(Scan),
    /// A progressive file has no whole block before its last scan.
    Stored(JpegCoefficients),
}

impl Blocks {
    /// The blocks, and each component's steps; none for a file that must be decoded whole.
    pub fn new(bytes: &[u8], header: &Header) -> Option<(Self, Vec<Steps>)> {
        if header.coding == segments::PROGRESSIVE {
            let stored = stored(bytes, header)?;
            let steps = stored_steps(&stored)?;
            return Some((Self::Stored(stored), steps));
        }
        let steps = header.frame.components.iter().map(|component| header.steps(component.table));
        Some((Self::Scan(Scan::new(bytes, header)?), steps.collect::<Option<_>>()?))
    }

    pub fn scan(&self) -> Option<&Scan> {
        match self {
            Self::Scan(scan) => Some(scan),
            Self::Stored(_) => None,
        }
    }

    /// The coefficients of a row of units.
    pub fn row(&self, frame: &Frame, row: usize) -> Groups {
        let mut groups = Groups::for_row(frame);
        match self {
            Self::Scan(scan) => scan.decode_row(row, &mut groups),
            Self::Stored(stored) => copy_row(stored, frame, row, &mut groups),
        }
        groups
    }
}

fn copy_row(stored: &JpegCoefficients, frame: &Frame, row: usize, groups: &mut Groups) {
    let slots = Groups::slots(frame);
    let units = slots.chunks(slots.len() / quad::LANES).cycle().take(frame.units().0);
    for (column, slots) in units.enumerate() {
        let group = column / quad::LANES;
        for slot in slots {
            let plane = &stored.components[slot.component];
            let component = frame.components[slot.component];
            let (x, y) = (group * quad::LANES * component.across + slot.x, row * component.down + slot.y);
            let block = slot.block(groups.values_mut(group));
            for (&place, &value) in PLACES.iter().zip(&plane.blocks[y * plane.blocks_x + x]) {
                block[usize::from(place)] = value;
            }
        }
    }
}

/// Every block of a complete and valid 8-bit file, in zigzag order.
pub fn stored(bytes: &[u8], header: &Header) -> Option<JpegCoefficients> {
    let lossless = header.coding & 3 == 3;
    if header.precision != 8 || lossless || header.splits_components() || !segments::is_complete(bytes) {
        return None;
    }
    let stored = decoder::guarded(Format::Jpeg, || Ok(read_coefficients(bytes).ok())).ok()??;
    let (frame, (across, down)) = (&header.frame, header.frame.units());
    let mut pairs = stored.components.iter().zip(&frame.components);
    let covers = pairs
        .all(|(plane, ours)| plane.blocks_x >= across * ours.across && plane.blocks_y >= down * ours.down);
    (covers && stored.components.len() == frame.components.len()).then_some(stored)
}

/// Each component's steps.
pub fn stored_steps(stored: &JpegCoefficients) -> Option<Vec<Steps>> {
    let table = |number: u8| stored.quant_tables.get(usize::from(number)).copied();
    stored.components.iter().map(|plane| table(plane.quant_table_index)).collect()
}
