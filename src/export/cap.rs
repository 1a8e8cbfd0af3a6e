//! The error for a file that is over `--max-bytes`, with a smaller width that has been tried and fits.

use crate::base::code::Code;
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::codecs::Format;
use crate::codecs::write::{Encoded, Options};

/// Each attempt is a whole encoding; the estimate is seldom wrong twice.
const MAX_ATTEMPTS: usize = 8;

/// How to ask for a smaller picture.
pub enum Cure {
    Command(Suggestion),
    /// `width` in place of one of the values of `--sizes`.
    Size {
        asked: u32,
        width: u32,
    },
}

/// `smallest` is the best that could be done at `width`. `encode` makes the file at another width,
/// and `shrink` says how to ask for it.
pub fn missed(
    smallest: &Encoded,
    width: u32,
    cap: u64,
    options: &Options,
    encode: impl Fn(u32, &Options) -> Result<Encoded>,
    shrink: impl Fn(u32) -> Cure,
) -> Error {
    let format = options.format;
    let size = describe_bytes(smallest.bytes.len() as u64);
    let effort = smallest.quality.map_or(String::new(), |quality| format!(" even at quality {quality}"));
    let message = format!("The {format} would be {size}{effort}, over --max-bytes {}.", describe_bytes(cap));
    let lowest =
        Options { quality: smallest.quality, auto_quality: false, max_bytes: None, ..options.clone() };
    let other = match format {
        _ if smallest.quality.is_some() => "Shrink it",
        Format::Png if options.palette.is_none() => "Save as JPEG or lossy WebP, add --palette, or shrink it",
        _ => "Save as JPEG or lossy WebP, or shrink it",
    };
    let length = |width| Ok(encode(width, &lowest)?.bytes.len());
    let error = Error::new(Code::MaxBytesExceeded, message);
    match fitting_width(width, smallest.bytes.len(), cap, length).map(|width| width.map(shrink)) {
        Ok(Some(Cure::Command(command))) => error.suggest(other, command),
        Ok(Some(Cure::Size { asked, width })) => {
            error.hint(format!("{other}: in --sizes, put {width} for {asked}, as --resize {width} fits."))
        }
        Ok(None) => {
            error.hint("No --resize is enough. Raise --max-bytes, or try --metadata strip --profile srgb")
        }
        Err(error) => error,
    }
}

fn fitting_width(
    mut width: u32,
    mut length: usize,
    cap: u64,
    length_at: impl Fn(u32) -> Result<usize>,
) -> Result<Option<u32>> {
    // Size falls more slowly than area, as detail gets denser; each miss aims lower still.
    let mut margin = 0.9;
    for _ in 0..MAX_ATTEMPTS {
        width = ((f64::from(width) * (cap as f64 / length as f64).powf(0.6) * margin) as u32).max(1);
        length = length_at(width)?;
        if length as u64 <= cap {
            return Ok(Some(width));
        }
        margin *= 0.85;
    }
    Ok(None)
}
