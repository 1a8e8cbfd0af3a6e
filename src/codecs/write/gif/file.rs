//! Puts compressed frames and their colour tables together as a file.

use gif::{DisposalMethod, Encoder, Repeat};

use crate::base::error::{Error, Result};
use crate::codecs::write::palette::Rgba;
use crate::pixels::{Rect, Shape};

pub struct StoredFrame {
    pub rect: Rect,
    /// The number of its colour table.
    pub table: usize,
    /// It may be one past the table's last colour.
    pub transparent: Option<u8>,
    /// Whether its box is made clear when it ends.
    pub clears: bool,
    pub hundredths: u16,
    /// The minimum code size, then the codes.
    pub bytes: Vec<u8>,
}

/// The table that would take the most room as a local one becomes the global one.
pub fn assemble(shape: Shape, plays: u32, tables: &[Vec<Rgba>], frames: Vec<StoredFrame>) -> Result<Vec<u8>> {
    let mut lengths: Vec<usize> = tables.iter().map(Vec::len).collect();
    let mut uses = vec![0; tables.len()];
    for frame in &frames {
        lengths[frame.table] =
            lengths[frame.table].max(frame.transparent.map_or(0, |index| usize::from(index) + 1));
        uses[frame.table] += 1;
    }
    let global = (0..tables.len()).max_by_key(|&table| uses[table] * lengths[table]).unwrap_or(0);
    let rgb = |table: usize| {
        let mut bytes: Vec<u8> = tables[table].iter().flat_map(|colour| &colour[..3]).copied().collect();
        bytes.resize(3 * lengths[table], 0);
        bytes
    };

    let mut encoder = Encoder::new(Vec::new(), shape.width as u16, shape.height as u16, &rgb(global))
        .map_err(Error::internal)?;
    if plays != 1 {
        // The file counts the repeats after the first play.
        let repeats = plays.checked_sub(1).map(|more| u16::try_from(more).unwrap_or(u16::MAX));
        encoder.set_repeat(repeats.map_or(Repeat::Infinite, Repeat::Finite)).map_err(Error::internal)?;
    }
    for frame in frames {
        let frame = gif::Frame {
            left: frame.rect.x as u16,
            top: frame.rect.y as u16,
            width: frame.rect.width as u16,
            height: frame.rect.height as u16,
            delay: frame.hundredths,
            dispose: if frame.clears { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: frame.transparent,
            palette: (frame.table != global).then(|| rgb(frame.table)),
            buffer: frame.bytes.into(),
            ..gif::Frame::default()
        };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(Error::internal)?;
    }
    encoder.into_inner().map_err(Error::internal)
}
