//! Animated AVIF: a track of AV1 frames, and perhaps another with their alpha (ISO/IEC 14496-12).

use std::ops::Range;
use std::time::Duration;

use super::av1::Decoder;
use super::items::{boxes, find};
use super::planes::Signal;
use super::{codec, tiles};
use crate::base::error::Result;
use crate::base::limits;
use crate::codecs::Format;
use crate::codecs::decoder::{Bytes, Frames, Header, Opened, cut_short};
use crate::codecs::fields::Fields;
use crate::pixels::Rect;

/// One more frame than the limit allows is enough to know that it is passed.
const MAX_SAMPLES: usize = limits::FRAMES as usize + 1;

pub struct Sequence {
    file: Bytes,
    colour: Vec<Range<usize>>,
    alpha: Option<Vec<Range<usize>>>,
    delays: Vec<Duration>,
    plays: u32,
}

impl Sequence {
    pub fn read(file: &Bytes) -> Option<Self> {
        let tracks = || {
            boxes(find(file, &[b"moov"]).unwrap_or_default())
                .map(|(_, track)| track)
                .filter(|track| is_av1(track))
        };
        let is_alpha = |track: &&[u8]| find(track, &[b"tref", b"auxl"]).is_some();
        let track = tracks().find(|track| !is_alpha(track))?;
        let colour = places(track).filter(|places| places.len() > 1)?;
        let delays = delays(track)?;
        let plays = plays(track).unwrap_or(0);
        Some(Self {
            file: file.clone(),
            colour,
            alpha: tracks().find(is_alpha).and_then(places),
            delays,
            plays,
        })
    }

    /// The file's still picture, which is its first frame, supplies everything but the frames.
    pub fn open(self, header: Header, signal: Signal, (width, height): (u32, u32), crop: Rect) -> Opened {
        let whole = self.colour.iter().take_while(|place| place.end <= self.file.len()).count();
        let header = header.animated(whole as u32, self.plays, whole < self.colour.len());
        Opened::moving(header, move || {
            let limit = codec::padded(width, height);
            let mut colour = Decoder::new(limit);
            let mut alpha = Decoder::new(limit);
            let frame = move |index: usize| -> Result<_> {
                let picture = |decoder: &mut Decoder, places: &[Range<usize>], signal| {
                    let data = places.get(index).and_then(|place| self.file.get(place.clone()));
                    decoder.decode(data.ok_or_else(|| cut_short(Format::Avif))?)?.picture(
                        Format::Avif,
                        signal,
                        width,
                        height,
                    )
                };
                let frame = picture(&mut colour, &self.colour, signal)?;
                let is_16_bit = frame.shape().is_16_bit;
                let frame = match &self.alpha {
                    Some(places) => tiles::with_alpha(frame, picture(&mut alpha, places, Signal::default())?),
                    None => frame.convert(true, is_16_bit),
                };
                Ok((frame.crop(crop).into(), self.delays.get(index).copied().unwrap_or_default()))
            };
            Ok(Box::new((0..).map(frame)) as Frames)
        })
    }
}

/// One of a track's tables of samples, after its version.
fn table<'a>(track: &'a [u8], name: &[u8; 4]) -> Option<Fields<'a>> {
    find(track, &[b"mdia", b"minf", b"stbl", name]).map(|data| Fields::big(data).at(4))
}

fn is_av1(track: &[u8]) -> bool {
    table(track, b"stsd").is_some_and(|table| find(table.at(4).rest, &[b"av01"]).is_some())
}

/// Where each frame lies. Frames are stored in chunks, and runs of chunks hold the same number.
fn places(track: &[u8]) -> Option<Vec<Range<usize>>> {
    let mut sizes = table(track, b"stsz")?;
    let mut runs = table(track, b"stsc")?.at(4);
    let (offsets, word) =
        table(track, b"stco").zip(Some(4)).or_else(|| table(track, b"co64").zip(Some(8)))?;
    let fixed = sizes.u32()?;
    let count = (sizes.u32()? as usize).min(MAX_SAMPLES);
    let mut offsets = offsets.at(4);
    let mut places = Vec::new();
    let mut held = 0;
    for chunk in 1.. {
        if runs.at(0).u32() == Some(chunk) {
            (held, runs) = (runs.at(4).u32()? as usize, runs.at(12));
        }
        let Some(mut start) = offsets.number(word).map(|offset| offset as usize) else { break };
        for _ in 0..held.min(count - places.len()) {
            let end = start.checked_add(if fixed > 0 { fixed } else { sizes.u32()? } as usize)?;
            places.push(std::mem::replace(&mut start, end)..end);
        }
    }
    Some(places)
}

/// The width of a header box's times, and the fields after its two dates.
fn after_dates(data: &[u8]) -> Option<(usize, Fields<'_>)> {
    let word = if *data.first()? == 1 { 8 } else { 4 };
    Some((word, Fields::big(data).at(4 + 2 * word)))
}

fn delays(track: &[u8]) -> Option<Vec<Duration>> {
    let ticks_a_second = after_dates(find(track, &[b"mdia", b"mdhd"])?)?.1.u32()?;
    let mut runs = table(track, b"stts")?.at(4);
    let runs = std::iter::from_fn(|| Some((runs.u32()?, runs.u32()?)));
    let ticks = runs.flat_map(|(count, ticks)| std::iter::repeat_n(ticks, count as usize)).take(MAX_SAMPLES);
    ticks.map(|ticks| Duration::from_secs(ticks.into()).checked_div(ticks_a_second)).collect()
}

/// An edit list may repeat for the length of the track. None means for ever.
fn plays(track: &[u8]) -> Option<u32> {
    let list = find(track, &[b"edts", b"elst"])?;
    if list.get(3)? & 1 == 0 {
        return Some(1);
    }
    let once = Fields::big(list).at(8).number(if list[0] == 1 { 8 } else { 4 }).filter(|&ticks| ticks > 0)?;
    let (word, fields) = after_dates(find(track, &[b"tkhd"])?)?;
    u16::try_from(fields.at(8).number(word)?.div_ceil(once)).ok().map(u32::from)
}
