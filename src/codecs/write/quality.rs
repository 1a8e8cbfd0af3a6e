//! Finds the best quality at which a file fits in `--max-bytes`.

use super::options::{LOWEST_AUTOMATIC_QUALITY, WEBP_QUALITY};
use super::{Encoded, Options};
use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::Format;

/// After so many estimates the search falls back on halving, which cannot stall.
const MAX_ESTIMATES: usize = 4;

/// A quality and the bytes that it gave.
type Trial = (u8, usize);

/// The file at the `wanted` quality or, if that is over the cap, at the best one that fits.
pub fn within_cap(
    wanted: Option<u8>,
    options: &Options,
    mut attempt: impl FnMut(Option<u8>) -> Result<Vec<u8>>,
) -> Result<Encoded> {
    let first = Encoded { bytes: attempt(wanted)?, quality: wanted, notices: Vec::new() };
    let Some(cap) = options.max_bytes.filter(|&cap| first.bytes.len() as u64 > cap) else { return Ok(first) };
    let too_large = match wanted {
        Some(quality) if quality > LOWEST_AUTOMATIC_QUALITY => quality,
        // It was lossless only because its source was.
        None if options.format == Format::Webp && !options.lossless => WEBP_QUALITY + 1,
        _ => return Ok(first),
    };
    let (quality, bytes) = search((too_large, first.bytes.len()), cap, |quality| attempt(Some(quality)))?;
    let message = format!("Chose quality {quality}, the best that fits in {}.", describe_bytes(cap));
    Ok(Encoded {
        bytes,
        quality: Some(quality),
        notices: vec![Notice::note(NoticeCode::QualityLowered, message)],
    })
}

fn search(over: Trial, cap: u64, mut attempt: impl FnMut(u8) -> Result<Vec<u8>>) -> Result<(u8, Vec<u8>)> {
    let mut too_large = over.0;
    let mut fitting = LOWEST_AUTOMATIC_QUALITY;
    let mut bytes = attempt(fitting)?;
    let mut latest = [over, (fitting, bytes.len())];
    let mut estimates = 0..MAX_ESTIMATES;
    while bytes.len() as u64 <= cap && too_large - fitting > 1 {
        let guess = estimates.next().map_or(fitting.midpoint(too_large), |_| estimate(latest, cap));
        let quality = guess.clamp(fitting + 1, too_large - 1);
        let candidate = attempt(quality)?;
        latest = [latest[1], (quality, candidate.len())];
        if candidate.len() as u64 <= cap {
            fitting = quality;
            bytes = candidate;
        } else {
            too_large = quality;
        }
    }
    Ok((fitting, bytes))
}

/// The quality that would give `cap` bytes, by the secant through two trials. A file's size is close
/// to a power of the quality's distance from the top of the scale.
fn estimate(trials: [Trial; 2], cap: u64) -> u8 {
    const TOP: f64 = 105.0;
    let [(x0, y0), (x1, y1)] =
        trials.map(|(quality, bytes)| ((TOP - f64::from(quality)).ln(), (bytes as f64).ln()));
    let x = x0 + ((cap as f64).ln() - y0) * (x1 - x0) / (y1 - y0);
    (TOP - x.exp()).round() as u8
}
