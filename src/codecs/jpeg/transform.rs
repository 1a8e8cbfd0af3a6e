//! Rewrites a JPEG with new metadata, turned or not, and with no loss: its coefficients are only moved.
//! The crate's own transform codes on one core.

use libjpeg_turbo_rs::common::quant_table::{NATURAL_ORDER, ZIGZAG_ORDER};
use libjpeg_turbo_rs::{ComponentCoefficients, JpegCoefficients};
use rayon::prelude::*;

use super::decode::blocks;
use super::encode::file;
use super::encode::tokens::{Tokens, nonzero};
use super::header::{Block, Component, Frame, Header, Model, is_in_range};
use super::huffman::Table;
use super::segments::{self, Segment};
use super::{annotations, quality};
use crate::base::error::Result;
use crate::codecs::decoder::Options;
use crate::codecs::metadata::Metadata;
use crate::pixels::turn::Turn;

/// The file with `turn` applied to its stored pixels and nothing else of it kept; none where the
/// result would not be perfect.
pub fn transform(
    bytes: &[u8],
    turn: Turn,
    icc: Option<&[u8]>,
    metadata: &Metadata,
) -> Result<Option<Vec<u8>>> {
    let header = Header::parse(bytes)?;
    let colours = header.describe().colours;
    // The stored values would be misread without the profile that they were made for.
    let needs_profile = colours.converts() || (icc.is_none() && !colours.space.is_srgb());
    if needs_profile || matches!(header.model, Model::Cmyk | Model::Ycck) || !segments::is_complete(bytes) {
        return Ok(None);
    }
    let start = annotations::start_file(header.model == Model::Rgb, icc, metadata)?;
    Ok(if turn == Turn::NONE { copied(start, bytes) } else { turned(start, bytes, &header, turn) })
}

/// None if the structure is damaged: decoding forgives much that would make a copy unreadable.
pub(super) fn copied(mut file: Vec<u8>, bytes: &[u8]) -> Option<Vec<u8>> {
    let segments = segments::walk(bytes).take_while(|segment| segment.marker != segments::END);
    let mut frames = 0;
    for Segment { marker, body, end } in segments.filter(|segment| !segment.is_annotation()) {
        segments::put(&mut file, marker, &[body]);
        frames += usize::from(segments::is_frame(marker));
        let sound = match marker {
            segments::SCAN => {
                let data = &bytes[end..segments::scan_end(bytes, end)];
                file.extend_from_slice(data);
                bytes.get(end + data.len() + 1).is_some_and(|&next| segments::opens_segment(next))
            }
            segments::QUANT_TABLES => quality::tables(body).all(|table| table.is_some()),
            segments::HUFFMAN_TABLES => Table::are_sound(body),
            segments::RESTART_INTERVAL | segments::ARITHMETIC_TABLES => body.len().is_multiple_of(2),
            _ => segments::is_frame(marker) && frames == 1,
        };
        sound.then_some(())?;
    }
    file.extend([0xFF, segments::END]);
    // Damage among scans of one component each shows only in decoding. Such files are rare.
    if Header::parse(&file).ok()?.splits_components() {
        super::decode::decode(&file.clone().into(), &Options::default()).ok()?;
    }
    Some(file)
}

fn turned(start: Vec<u8>, bytes: &[u8], header: &Header, turn: Turn) -> Option<Vec<u8>> {
    let mut frame = header.frame.clone();
    if turn.transpose {
        (frame.width, frame.height) = (frame.height, frame.width);
        frame.components.iter_mut().for_each(|it| (it.across, it.down) = (it.down, it.across));
    }
    // A part-filled unit can only lie at the right or the bottom.
    let ragged = |side: u32, unit: usize| !(side as usize).is_multiple_of(unit);
    if turn.mirror_x && ragged(frame.width, frame.unit().0)
        || turn.mirror_y && ragged(frame.height, frame.unit().1)
    {
        return None;
    }
    let stored = blocks::stored(bytes, header)?;
    let steps = blocks::stored_steps(&stored)?.into_iter();
    let tables =
        frame.share_tables(steps.map(|steps| std::array::from_fn(|place| steps[source_place(turn, place)])));
    let turner = Turner::new(&frame, &stored, turn);
    let strips = (0..frame.units().1).into_par_iter().map(|row| turner.row(row)).collect::<Option<_>>()?;
    Some(file::finish(start, &frame, &tables, strips, true))
}

/// Where the coefficient at `place` in a turned block comes from.
fn source_place(turn: Turn, place: usize) -> usize {
    if turn.transpose { place % 8 * 8 + place / 8 } else { place }
}

struct Turner<'a> {
    /// The frame after the turn.
    frame: &'a Frame,
    stored: &'a JpegCoefficients,
    turn: Turn,
    /// For each position in zigzag order, the one that it comes from, and its sign.
    sources: [usize; 64],
    signs: Block,
}

impl<'a> Turner<'a> {
    fn new(frame: &'a Frame, stored: &'a JpegCoefficients, turn: Turn) -> Self {
        let sources = ZIGZAG_ORDER.map(|place| NATURAL_ORDER[source_place(turn, place)]);
        // A mirror negates the odd frequencies along its axis.
        let negated =
            |place: usize| (turn.mirror_x && place % 2 == 1) != (turn.mirror_y && place / 8 % 2 == 1);
        Self {
            frame,
            stored,
            turn,
            sources,
            signs: ZIGZAG_ORDER.map(|place| if negated(place) { -1 } else { 1 }),
        }
    }

    /// One row of units of the result; none if it holds a value that no 8-bit picture has.
    fn row(&self, row: usize) -> Option<Tokens> {
        let layout = self.frame.blocks();
        let mut tokens = Tokens::with_room(0);
        for unit in 0..self.frame.units().0 {
            for &(index, x, y) in &layout {
                let component = &self.frame.components[index];
                let (x, y) = (unit * component.across + x, row * component.down + y);
                let source = self.source(&self.stored.components[index], component, x, y);
                let block: Block =
                    std::array::from_fn(|at| source[self.sources[at] % 64].wrapping_mul(self.signs[at]));
                if !is_in_range(&block) {
                    return None;
                }
                tokens.push(index, nonzero(&block), |position| block[position]);
            }
        }
        Some(tokens.finish())
    }

    /// The stored block that lands at `x`, `y`.
    fn source(
        &self,
        plane: &'a ComponentCoefficients,
        component: &Component,
        x: usize,
        y: usize,
    ) -> &'a Block {
        let (across, down) = self.frame.units();
        let x = if self.turn.mirror_x { across * component.across - 1 - x } else { x };
        let y = if self.turn.mirror_y { down * component.down - 1 - y } else { y };
        let (x, y) = if self.turn.transpose { (y, x) } else { (x, y) };
        &plane.blocks[y * plane.blocks_x + x]
    }
}
