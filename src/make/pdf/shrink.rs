//! Fits a document in `--max-bytes`: each page gives up quality, and then resolution.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::spool::Spool;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::describe_bytes;
use crate::base::error::{AtPath, Error, Result};
use crate::base::notice::Notice;
use crate::base::progress::Job;
use crate::codecs::metadata::Policy;
use crate::codecs::write::pdf::{self, Page};
use crate::codecs::write::{self, Encoded, Options};
use crate::codecs::{Format, Info, read};
use crate::host::Host;
use crate::pixels::turn::Turn;
use crate::pixels::{Shape, Source, gather, resample};
use crate::session::Workspace;

/// Below this long side the print on a page cannot be read.
const MIN_SIDE: u32 = 600;
/// Pixels past 300 dpi add nothing in print, so they are the first to go.
const PRINT_PIXELS_A_POINT: f32 = 300.0 / 72.0;
/// What a page's entries may grow by when its picture becomes a JPEG.
const PAGE_SLACK: u64 = 32;

/// `spool`, or its pages made smaller if the document would be over the cap in `options`.
pub fn within_cap(workspace: &Workspace, spool: Spool, options: &Options, output: &Path) -> Result<Spool> {
    let Some(cap) = options.max_bytes else { return Ok(spool) };
    let length = spool.write(io::sink(), &options.fields).at("write", output)?;
    if length <= cap {
        return Ok(spool);
    }
    let too_large = |length: u64, how: &str| {
        let message = format!(
            "The PDF would be {} {how}, over --max-bytes {}.",
            describe_bytes(length),
            describe_bytes(cap)
        );
        Error::new(Code::MaxBytesExceeded, message)
    };
    if options.lossless {
        return Err(too_large(length, "without loss").hint("Leave out --lossless, or raise --max-bytes."));
    }

    let lengths: Vec<u64> = spool.pages.iter().map(|(_, length)| *length).collect();
    let mut stored = 0;
    for entry in spool.read().at("read", output)? {
        stored += pdf::stored_length(&entry.at("read", output)?.1);
    }
    let overhead = length - stored + PAGE_SLACK * lengths.len() as u64;
    let mut budget = cap.saturating_sub(overhead);
    let mut smaller = Spool::beside(output).at("write", output)?;
    let mut least: Option<(u8, u32)> = None;
    let progress = workspace.monitor().start(Job::Files(lengths.len() as u64));
    for (index, entry) in spool.read().at("read", output)?.enumerate() {
        workspace.monitor().check()?;
        let (page, file) = entry.at("read", output)?;
        let share = fair_share(&lengths[index..], budget);
        let (page, file) = if lengths[index] <= share {
            (page.clone(), file)
        } else {
            let (encoded, shape) = shrunk(workspace, page, file, share, options)?;
            let quality = encoded.quality.unwrap_or(100);
            let side = shape.long_side();
            least = Some(least.map_or((quality, side), |least| (least.0.min(quality), least.1.min(side))));
            (Page { turn: Turn::NONE, ..page.clone() }, encoded.bytes)
        };
        budget = budget.saturating_sub(file.len() as u64);
        smaller.push(page, &file).at("write", output)?;
        progress.advance(1);
    }
    let (quality, side) = least.unwrap_or_default();
    let length = smaller.write(io::sink(), &options.fields).at("write", output)?;
    if length > cap {
        return Err(too_large(length, &format!("even at quality {quality} and {side} pixels a page"))
            .hint("Raise --max-bytes, add --grayscale, or put fewer pages in each file."));
    }
    let message = format!(
        "To fit in {}, pages were compressed again: the lowest quality is {quality}, and the smallest is {side} pixels long.",
        describe_bytes(cap)
    );
    workspace.notify(Notice::note(NoticeCode::ReducedToFit, message));
    Ok(smaller)
}

/// The bytes that each page may have, if those that need fewer leave the rest to the others.
fn fair_share(lengths: &[u64], mut budget: u64) -> u64 {
    let mut lengths = lengths.to_vec();
    lengths.sort_unstable();
    for (index, &length) in lengths.iter().enumerate() {
        let share = budget / (lengths.len() - index) as u64;
        if length > share {
            return share;
        }
        budget -= length;
    }
    u64::MAX
}

/// The page's picture as an upright JPEG of at most `cap` bytes, or as near to that as can be read.
fn shrunk(
    workspace: &Workspace,
    page: &Page,
    file: Vec<u8>,
    cap: u64,
    options: &Options,
) -> Result<(Encoded, Shape)> {
    let decoded = read::decode(&Arc::new(file), &workspace.read_options())?;
    // A JPEG that has kept its orientation tag is upright already.
    let turn = if decoded.info.turn == Turn::NONE { page.turn } else { Turn::NONE };
    let whole: Source = gather(&turn.apply(decoded.pixels)?)?;
    let full = whole.shape();
    let info = Info {
        space: decoded.info.space,
        grey: decoded.info.grey,
        ..Info::plain(Format::Jpeg, full.width, full.height)
    };
    let options = Options {
        format: Format::Jpeg,
        quality: options.quality,
        max_bytes: Some(cap),
        metadata: Policy::Strip,
        ..Options::default()
    };
    let in_print = (page.picture[0].max(page.picture[1]) * PRINT_PIXELS_A_POINT) as u32;
    let mut shape = full.within(in_print.max(MIN_SIDE));
    loop {
        let pixels = if shape == full {
            whole.clone()
        } else {
            resample::resize(whole.as_ref(), shape.width, shape.height)?.into_source()
        };
        let encoded = write::encode(&pixels, &info, &options)?;
        if encoded.bytes.len() as u64 <= cap || shape.long_side() <= MIN_SIDE {
            return Ok((encoded, shape));
        }
        // Size falls more slowly than area, as detail gets denser.
        let factor = 0.95 * (cap as f64 / encoded.bytes.len() as f64).powf(0.65);
        shape = full.within(((f64::from(shape.long_side()) * factor) as u32).max(MIN_SIDE));
    }
}
