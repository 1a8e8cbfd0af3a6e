//! Finds the best quality at which a file fits in `--max-bytes`.

use std::ops::RangeInclusive;

use super::options::{LOWEST_AUTOMATIC_QUALITY, WEBP_QUALITY};
use super::{Encoded, Options};
use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::Format;

/// After so many estimates the search falls back on halving, which cannot stall.
const MAX_ESTIMATES: usize = 5;
/// With more pixels than this, each trial of a slow encoder is a wait that the last percent does not repay.
const SLOW_PIXELS: usize = 1_000_000;
/// A slow encoder's search ends with a file that has this share of the cap.
const NEAR_ENOUGH: f64 = 0.93;

#[derive(Clone, Copy)]
struct Trial {
    quality: u8,
    bytes: usize,
}

/// The file at the `wanted` quality or, if that is over the cap, at the best one that fits. `pixels`
/// counts those of all frames.
pub fn within_cap(
    wanted: Option<u8>,
    pixels: usize,
    options: &Options,
    mut attempt: impl FnMut(Option<u8>) -> Result<Vec<u8>>,
) -> Result<Encoded> {
    let first = Encoded { bytes: attempt(wanted)?, quality: wanted, notices: Vec::new() };
    let Some(cap) = options.max_bytes.filter(|&cap| first.bytes.len() as u64 > cap) else { return Ok(first) };
    let (highest, over) = match wanted {
        Some(quality) if quality > LOWEST_AUTOMATIC_QUALITY => {
            (quality - 1, Some(Trial { quality, bytes: first.bytes.len() }))
        }
        // It was lossless only because its source was.
        None if options.format == Format::Webp && !options.lossless => (WEBP_QUALITY, None),
        _ => return Ok(first),
    };
    drop(first);
    let is_slow = pixels > SLOW_PIXELS && (options.format != Format::Jpeg || options.optimize);
    let enough = if is_slow { (cap as f64 * NEAR_ENOUGH) as u64 } else { cap + 1 };
    let (quality, bytes) = search(highest, over, enough..=cap, |quality| attempt(Some(quality)))?;
    let best = if is_slow { "about the best" } else { "the best" };
    let message = format!("Chose quality {quality}, {best} that fits in {}.", describe_bytes(cap));
    Ok(Encoded {
        bytes,
        quality: Some(quality),
        notices: vec![Notice::note(NoticeCode::QualityLowered, message)],
    })
}

/// The first file whose length is `wanted`, or else the best that is not longer, or else that of the lowest quality.
fn search(
    highest: u8,
    mut latest: Option<Trial>,
    wanted: RangeInclusive<u64>,
    mut attempt: impl FnMut(u8) -> Result<Vec<u8>>,
) -> Result<(u8, Vec<u8>)> {
    let aim = (wanted.start() + wanted.end()) as f64 / 2.0;
    let mut untried = LOWEST_AUTOMATIC_QUALITY..highest + 1;
    let mut estimates = 0..MAX_ESTIMATES;
    let mut earlier = None;
    let mut fitting = None;
    loop {
        let guess = match (latest, estimates.next()) {
            (None, _) => highest,
            (Some(latest), Some(_)) => estimate(earlier, latest, aim),
            (Some(_), None) => untried.start.midpoint(untried.end),
        };
        let quality = guess.clamp(untried.start, untried.end - 1);
        let file = attempt(quality)?;
        let length = file.len() as u64;
        earlier = latest.replace(Trial { quality, bytes: file.len() });
        if length > *wanted.end() {
            untried.end = quality;
            if untried.is_empty() {
                return Ok(fitting.unwrap_or((quality, file)));
            }
        } else {
            untried.start = quality + 1;
            if untried.is_empty() || wanted.contains(&length) {
                return Ok((quality, file));
            }
            fitting = Some((quality, file));
        }
    }
}

/// The quality that would give `bytes`. A file's size is close to a power of the quality's distance
/// from the top of the scale, and two trials tell which power.
fn estimate(earlier: Option<Trial>, latest: Trial, bytes: f64) -> u8 {
    const TOP: f64 = 105.0;
    const USUAL_POWER: f64 = -0.9;
    let distance = |trial: Trial| TOP - f64::from(trial.quality);
    let power = earlier.map_or(USUAL_POWER, |earlier| {
        let growth = latest.bytes as f64 / earlier.bytes as f64;
        growth.log(distance(latest) / distance(earlier)).clamp(-3.0, -0.2)
    });
    (TOP - distance(latest) * (bytes / latest.bytes as f64).powf(power.recip())).round() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality chosen and the number of encodings, for files whose lengths are `length`.
    fn chosen(format: Format, cap: usize, length: impl Fn(u8) -> usize) -> (u8, u32) {
        let options = Options { format, max_bytes: Some(cap as u64), ..Options::default() };
        let mut count = 0;
        let encoded = within_cap(Some(80), 2 * SLOW_PIXELS, &options, |quality| {
            count += 1;
            Ok(vec![0; length(quality.unwrap())])
        });
        (encoded.unwrap().quality.unwrap(), count)
    }

    #[test]
    fn a_slow_encoder_comes_near_the_cap_in_few_trials_and_a_quick_one_finds_the_best() {
        for growth in [1.012_f64, 1.025, 1.04] {
            let length = |quality: u8| (1000.0 * growth.powi(quality.into())) as usize;
            for best in 40..80 {
                let (quality, count) = chosen(Format::Avif, length(best), length);
                assert!(quality <= best && length(quality) * 100 >= length(best) * 92, "{growth} {best}");
                assert!(count <= 4, "{count} trials for {growth} {best}");
                assert_eq!(chosen(Format::Jpeg, length(best), length).0, best);
            }
            assert_eq!(chosen(Format::Avif, length(40) / 3, length), (40, 2));
        }
    }

    #[test]
    fn a_size_that_moves_in_steps_does_not_stall_the_search() {
        let (quality, count) = chosen(Format::Jpeg, 150, |quality| if quality > 51 { 151 } else { 100 });
        assert!(quality == 51 && count <= 12, "{quality} after {count}");
    }
}
