//! Reorders colour tables so that small frames use low indices, which start with shorter codes.

use rayon::prelude::*;
use weezl::BitOrder;
use weezl::decode::Decoder;

use super::file::StoredFrame;
use super::lzw;
use crate::base::error::{Error, Result};
use crate::codecs::write::palette::Rgba;

/// Shorter codes save a frame some tens of bytes, which is worth a second compression only if the
/// frames of a table have no more than this many on average.
const SMALL_FRAME_BYTES: usize = 12_000;

pub fn common_colours_first(tables: &mut [Vec<Rgba>], frames: &mut [StoredFrame]) -> Result<()> {
    let mut by_table: Vec<Vec<&mut StoredFrame>> = tables.iter().map(|_| Vec::new()).collect();
    frames.iter_mut().for_each(|frame| by_table[frame.table].push(frame));
    for (table, frames) in tables.iter_mut().zip(&mut by_table) {
        let bytes: usize = frames.iter().map(|frame| frame.bytes.len()).sum();
        if frames.len() > 1 && bytes <= frames.len() * SMALL_FRAME_BYTES {
            reorder(table, frames)?;
        }
    }
    Ok(())
}

fn reorder(table: &mut Vec<Rgba>, frames: &mut [&mut StoredFrame]) -> Result<()> {
    let used: Vec<Vec<u8>> = frames.par_iter().map(|frame| colours_used(frame)).collect::<Result<_>>()?;
    let order = ranked(&used);
    let mut renumbered = [0; 256];
    order.iter().zip(0..=u8::MAX).for_each(|(&old, new)| renumbered[usize::from(old)] = new);
    *table = order.into_iter().map(|old| table[usize::from(old)]).collect();

    frames.par_iter_mut().zip(used).try_for_each(|(frame, used)| {
        let mut indices = decompress(frame)?;
        let mut renumbered = renumbered;
        if let Some(old) = frame.transparent {
            let used: Vec<u8> = used.iter().map(|&index| renumbered[usize::from(index)]).collect();
            frame.transparent = (0..=u8::MAX).find(|index| !used.contains(index));
            renumbered[usize::from(old)] = frame.transparent.unwrap_or(0);
        }
        indices.iter_mut().for_each(|index| *index = renumbered[usize::from(*index)]);
        frame.bytes = lzw::compress(&indices, &indices).bytes;
        Ok(())
    })
}

/// Every colour that a frame uses: again and again, those of the frame that adds the fewest.
fn ranked(used: &[Vec<u8>]) -> Vec<u8> {
    let mut order = Vec::new();
    let mut placed = [false; 256];
    loop {
        let new = |colours: &Vec<u8>| {
            colours.iter().copied().filter(|&i| !placed[usize::from(i)]).collect::<Vec<_>>()
        };
        let Some(fewest) = used.iter().map(new).filter(|new| !new.is_empty()).min_by_key(Vec::len) else {
            return order;
        };
        fewest.iter().for_each(|&index| placed[usize::from(index)] = true);
        order.extend(fewest);
    }
}

fn colours_used(frame: &StoredFrame) -> Result<Vec<u8>> {
    let mut used = [false; 256];
    decompress(frame)?.into_iter().for_each(|index| used[usize::from(index)] = true);
    Ok((0..=u8::MAX).filter(|&index| used[usize::from(index)] && Some(index) != frame.transparent).collect())
}

fn decompress(frame: &StoredFrame) -> Result<Vec<u8>> {
    Decoder::new(BitOrder::Lsb, frame.bytes[0]).decode(&frame.bytes[1..]).map_err(Error::internal)
}
