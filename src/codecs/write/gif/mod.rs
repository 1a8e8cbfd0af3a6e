//! GIF, still or animated. A still is dithered. An animation is not, since dither would shimmer, and each
//! of its frames stores only what changed.

mod clock;
mod file;
mod indexing;
mod lzw;
mod reorder;
mod screen;
mod tables;

use std::collections::VecDeque;
use std::sync::Arc;

use self::clock::Clock;
use self::file::StoredFrame;
use self::screen::Screen;
use self::tables::Tables;
use super::Options;
use super::options::not_lossless;
use super::palette::{CLEAR, Indexed};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::read::Frame;
use crate::pixels::{Picture, Shape, Source, gather};

/// The frames that are held so that a colour table can suit those to come, and their most pixels together.
const LOOKAHEAD_FRAMES: usize = 8;
const LOOKAHEAD_PIXELS: usize = 12_000_000;

pub fn encode(pixels: &Source, options: &Options, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
    let mut picture = gather(pixels)?;
    let hardened = picture.shape().alpha && harden(Arc::make_mut(&mut picture));
    let indexed = Indexed::new(&picture, options.palette);
    notices.extend(losses(indexed.notice(), hardened, options)?);
    let frame = StoredFrame {
        rect: picture.shape().bounds(),
        table: 0,
        transparent: (indexed.colours[0] == CLEAR).then_some(0),
        clears: false,
        hundredths: 0,
        bytes: lzw::compress_still(&indexed.indices),
    };
    file::assemble(picture.shape(), 1, &[indexed.colours], vec![frame])
}

/// `frames` are RGBA, and are shown `plays` times, or for ever if that is 0.
pub fn animate(
    shape: Shape,
    plays: u32,
    mut frames: impl Iterator<Item = Result<Frame>>,
    options: &Options,
    notices: &mut Vec<Notice>,
) -> Result<Vec<u8>> {
    let lookahead = (LOOKAHEAD_PIXELS / shape.pixels()).clamp(2, LOOKAHEAD_FRAMES);
    let mut queue = VecDeque::new();
    let mut screen = Screen::new(shape);
    let mut tables = Tables::new(options.palette);
    let mut clock = Clock::default();
    let mut stored = Vec::new();
    let mut hardened = false;
    loop {
        for frame in frames.by_ref().take(lookahead - queue.len()) {
            let mut frame = frame?;
            hardened |= harden(&mut frame.picture);
            queue.push_back(frame);
        }
        let Some(Frame { picture, delay }) = queue.pop_front() else { break };
        let pictures: Vec<&Picture> =
            [&picture].into_iter().chain(queue.iter().map(|next| &next.picture)).collect();
        // A frame can only paint over the last, so what the next uncovers is cleared when this one ends.
        let uncovered = pictures.get(1).and_then(|next| screen::uncovered(&picture, next));
        // Viewers disagree on what lies outside the first frame.
        let cover = if stored.is_empty() { Some(shape.bounds()) } else { uncovered };
        let patch = screen.patch(&picture, tables.noise(), cover);
        let (table, indexing) = tables
            .index(&patch, &pictures)
            .ok_or_else(|| Error::internal("a GIF frame has no free index"))?;
        screen.paint(&patch, &indexing.compressed.indices, &tables.all()[table], indexing.transparent);
        let mut transparent = indexing.transparent;
        if uncovered.is_some() {
            screen.clear(patch.rect);
            // Some viewers clear to a solid colour unless the frame names a transparent one.
            transparent = transparent.or(u8::try_from(tables.all()[table].len()).ok());
        }
        stored.push(StoredFrame {
            rect: patch.rect,
            table,
            transparent,
            clears: uncovered.is_some(),
            hundredths: clock.hundredths(delay),
            bytes: indexing.compressed.bytes,
        });
    }
    let reduced = tables.reduced_to().map(|count| {
        Notice::note(NoticeCode::ColoursReduced, format!("Reduced to a palette of {count} colours."))
    });
    notices.extend(losses(reduced, hardened, options)?.into_iter().chain(clock.notice()));
    let mut tables = tables.all().to_vec();
    reorder::common_colours_first(&mut tables, &mut stored)?;
    file::assemble(shape, plays, &tables, stored)
}

/// Makes each pixel solid or wholly clear, whichever is nearer. True if any was neither.
fn harden(picture: &mut Picture) -> bool {
    let mut changed = false;
    for pixel in picture.pixels_mut::<u8, 4>().iter_mut().filter(|pixel| pixel[3] < 255) {
        changed |= pixel[3] > 0;
        *pixel = if pixel[3] < 128 { CLEAR } else { [pixel[0], pixel[1], pixel[2], 255] };
    }
    changed
}

/// The notes on what was lost, or an error if nothing may be.
fn losses(reduced: Option<Notice>, hardened: bool, options: &Options) -> Result<Vec<Notice>> {
    if options.lossless && (hardened || reduced.is_some()) {
        return Err(not_lossless(
            "GIF holds 256 colours, each solid or wholly clear, and this picture has more.",
        ));
    }
    let message = "GIF has no partial transparency, so soft edges became hard. PNG and WebP keep them.";
    Ok(reduced
        .into_iter()
        .chain(hardened.then(|| Notice::note(NoticeCode::AlphaHardened, message)))
        .collect())
}
