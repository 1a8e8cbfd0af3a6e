//! APNG. Each frame after the first stores only the box in which it differs from the one before.

use std::time::Duration;

use super::bands::{self, Band};
use super::chunks::{self, COLOUR, INDEXED, WITH_ALPHA};
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::png::put_chunk;
use crate::codecs::read::Frame;
use crate::codecs::write::deflate::Effort;
use crate::codecs::write::palette::{Indexed, fits};
use crate::codecs::write::plan::EmbeddedMetadata;
use crate::codecs::write::samples;
use crate::codecs::write::samples::changed;
use crate::pixels::{Picture, Rect, Shape};

/// Where and for how long a frame's stored part is shown.
struct Control {
    rect: Rect,
    delay: Duration,
    /// Whether the last frame shows through where this one is clear.
    blend: bool,
}

/// `frames` are RGBA at the depth of `shape`, and are shown `plays` times, or for ever if that is 0.
pub fn animate(
    shape: Shape,
    plays: u32,
    frames: impl Iterator<Item = Result<Frame>>,
    palette: Option<u16>,
    embedded: &EmbeddedMetadata,
    notices: &mut Vec<Notice>,
) -> Result<Vec<u8>> {
    if palette.is_none() {
        let file = chunks::begin(shape, if shape.is_16_bit { 16 } else { 8 }, COLOUR | WITH_ALPHA, embedded)?;
        return Ok(finish(file, plays, each_change(frames, direct)?));
    }
    let (controls, stacked) = stack(shape.width, frames, palette)?;
    let indexed = Indexed::new(&stacked, palette);
    notices.extend(indexed.notice());
    let bits = samples::index_bits(indexed.colours.len());
    let mut file = chunks::begin(shape, bits, INDEXED, embedded)?;
    chunks::put_palette(&mut file, &indexed.colours);
    let mut indices = indexed.indices.as_slice();
    let patches = controls.into_iter().map(|control| {
        let own = indices.split_off(..control.rect.area() as usize).unwrap_or_default();
        Ok((control, bands::of_indices(own, shape.width, bits)?))
    });
    Ok(finish(file, plays, patches.collect::<Result<_>>()?))
}

/// All frames share one palette, so the rows that each changes are joined into one picture to quantise.
fn stack(
    width: u32,
    frames: impl Iterator<Item = Result<Frame>>,
    palette: Option<u16>,
) -> Result<(Vec<Control>, Picture)> {
    /// A smaller palette cannot spare a place for clear pixels.
    const MIN_COLOURS_TO_SPARE: u16 = 16;
    let mut whole = Vec::new();
    let mut changes = Vec::new();
    let mut controls = each_change(frames, |shown, frame, rect| {
        let rect = Rect { x: 0, width, ..rect };
        let part = frame.picture.crop(rect);
        let changed = shown.and_then(|shown| only_changes(&part, &shown.crop(rect)));
        whole.extend_from_slice(part.bytes());
        changes.extend_from_slice(changed.as_ref().unwrap_or(&part).bytes());
        Ok(Control { rect, delay: frame.delay, blend: changed.is_some() })
    })?;
    let shape = Shape::rgba8(width, controls.iter().map(|control| control.rect.height).sum());
    let [whole, changes] = [whole, changes].map(|samples| Picture::from_samples(shape, samples));
    // Clear pixels compress far better, but must not cost a picture its exact colours.
    if fits(&changes, palette) || (palette >= Some(MIN_COLOURS_TO_SPARE) && !fits(&whole, palette)) {
        return Ok((controls, changes));
    }
    controls.iter_mut().for_each(|control| control.blend = false);
    Ok((controls, whole))
}

/// What `store` makes of each frame, given the picture before it and the box in which they differ.
fn each_change<T>(
    frames: impl Iterator<Item = Result<Frame>>,
    mut store: impl FnMut(Option<&Picture>, &Frame, Rect) -> Result<T>,
) -> Result<Vec<T>> {
    let mut shown: Option<Picture> = None;
    let stored = frames.map(|frame| {
        let frame = frame?;
        let rect =
            shown.as_ref().map_or(frame.picture.shape().bounds(), |shown| changed(shown, &frame.picture));
        let stored = store(shown.as_ref(), &frame, rect);
        shown = Some(frame.picture);
        stored
    });
    stored.collect()
}

/// The box as it is, or with its unchanged pixels clear, whichever is smaller.
fn direct(shown: Option<&Picture>, frame: &Frame, rect: Rect) -> Result<(Control, Vec<Band>)> {
    let part = frame.picture.crop(rect);
    let changes = shown.and_then(|shown| only_changes(&part, &shown.crop(rect)));
    let compress = |picture: &Picture| bands::of_pixels(picture, false, Effort::Small);
    let (whole, changes) = rayon::join(|| compress(&part), || changes.as_ref().map(compress).transpose());
    let whole = whole?;
    let smaller = changes?.filter(|changes| bands::bytes(changes) < bands::bytes(&whole));
    Ok((Control { rect, delay: frame.delay, blend: smaller.is_some() }, smaller.unwrap_or(whole)))
}

/// None if a changed pixel is not opaque, since blending would then alter it.
fn only_changes(now: &Picture, before: &Picture) -> Option<Picture> {
    let pixel_bytes = now.shape().pixel_bytes();
    let mut changes = now.clone();
    for (now, before) in changes.bytes_mut().chunks_mut(pixel_bytes).zip(before.bytes().chunks(pixel_bytes)) {
        if now == before {
            now.fill(0);
        } else if now[pixel_bytes / 4 * 3..].iter().any(|&alpha| alpha != u8::MAX) {
            return None;
        }
    }
    Some(changes)
}

fn finish(mut file: Vec<u8>, plays: u32, patches: Vec<(Control, Vec<Band>)>) -> Vec<u8> {
    const KEEP_ON_CANVAS: u8 = 0;
    put_chunk(&mut file, b"acTL", &[&(patches.len() as u32).to_be_bytes(), &plays.to_be_bytes()]);
    // Control and data chunks are numbered in one sequence.
    let mut count = 0_u32;
    let mut number = || {
        count += 1;
        (count - 1).to_be_bytes()
    };
    for (index, (Control { rect, delay, blend }, bands)) in patches.into_iter().enumerate() {
        let place = [rect.width, rect.height, rect.x, rect.y].map(u32::to_be_bytes);
        let delay = fraction(delay).map(u16::to_be_bytes);
        let modes = [KEEP_ON_CANVAS, blend.into()];
        put_chunk(&mut file, b"fcTL", &[&number(), place.as_flattened(), delay.as_flattened(), &modes]);
        bands::join(bands, |parts| match index {
            0 => put_chunk(&mut file, b"IDAT", parts),
            _ => put_chunk(&mut file, b"fdAT", &[&number(), &parts.concat()]),
        });
    }
    put_chunk(&mut file, b"IEND", &[]);
    file
}

/// Seconds as a numerator and a denominator. Thirty thousandths are exact for the usual frame rates.
fn fraction(delay: Duration) -> [u16; 2] {
    let denominators: &[u16] =
        if delay.subsec_nanos().is_multiple_of(1_000_000) { &[1000, 100, 1] } else { &[30_000, 1000, 1] };
    let fitting = denominators.iter().find_map(|&denominator| {
        let numerator = (delay.as_secs_f64() * f64::from(denominator)).round() as u64;
        Some([u16::try_from(numerator).ok()?, denominator])
    });
    fitting.unwrap_or([u16::MAX, 1])
}
