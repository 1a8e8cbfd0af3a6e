//! GIF, still or animated: a palette for each frame, which stores only what changed.

use std::sync::Arc;
use std::time::Duration;

use gif::{DisposalMethod, Encoder, Repeat};

use super::Options;
use super::animation::changed;
use super::options::not_lossless;
use super::palette::{CLEAR, Indexed, MAX_COLOURS, fits};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::read::Frame;
use crate::pixels::{Picture, Shape, Source, gather};

pub fn encode(pixels: &Source, options: &Options, notices: &mut Vec<Notice>) -> Result<Vec<u8>> {
    let picture = Arc::unwrap_or_clone(gather(pixels)?).convert(true, false);
    animate(
        pixels.shape(),
        1,
        std::iter::once(Ok(Frame { picture, delay: Duration::ZERO })),
        options,
        notices,
    )
}

/// `frames` are RGBA, and are shown `plays` times, or for ever if that is 0.
pub fn animate(
    shape: Shape,
    plays: u32,
    frames: impl Iterator<Item = Result<Frame>>,
    options: &Options,
    notices: &mut Vec<Notice>,
) -> Result<Vec<u8>> {
    let mut encoder =
        Encoder::new(Vec::new(), shape.width as u16, shape.height as u16, &[]).map_err(Error::internal)?;
    if plays != 1 {
        let repeats = plays.checked_sub(1).map(|more| u16::try_from(more).unwrap_or(u16::MAX));
        encoder.set_repeat(repeats.map_or(Repeat::Infinite, Repeat::Finite)).map_err(Error::internal)?;
    }
    let mut hardened = false;
    let mut reduced = None;
    let mut frames = frames.map(|frame| frame.map(|frame| harden(frame, &mut hardened))).peekable();
    let mut shown = None;
    let mut clock = Clock::default();
    while let Some(Frame { picture, delay }) = frames.next().transpose()? {
        let next = frames.peek().and_then(|next| next.as_ref().ok());
        // A frame can only paint over the last, so what it uncovers must be wiped beforehand.
        let wipe = next.is_some_and(|next| uncovers(&picture, &next.picture));
        let (frame, notice) = difference(shown.as_ref(), &picture, wipe, options.palette);
        encoder
            .write_frame(&gif::Frame { delay: clock.hundredths(delay), ..frame })
            .map_err(Error::internal)?;
        reduced = reduced.or(notice);
        shown = (!wipe).then_some(picture);
    }
    drop(frames);
    if options.lossless && (hardened || reduced.is_some()) {
        return Err(not_lossless(
            "GIF holds 256 colours, each solid or wholly clear, and this picture has more.",
        ));
    }
    let message = "GIF has no partial transparency, so soft edges became hard. PNG and WebP keep them.";
    notices.extend(
        reduced.into_iter().chain(hardened.then(|| Notice::note(NoticeCode::AlphaHardened, message))),
    );
    encoder.into_inner().map_err(Error::internal)
}

/// Makes each pixel solid or wholly clear, whichever is nearer, and sets `changed` if any was neither.
fn harden(mut frame: Frame, changed: &mut bool) -> Frame {
    for pixel in frame.picture.pixels_mut::<u8, 4>().iter_mut().filter(|pixel| matches!(pixel[3], 1..=254)) {
        *pixel = if pixel[3] < 128 { CLEAR } else { [pixel[0], pixel[1], pixel[2], 255] };
        *changed = true;
    }
    frame
}

fn uncovers(before: &Picture, after: &Picture) -> bool {
    before.pixels::<u8, 4>().iter().zip(after.pixels::<u8, 4>()).any(|(before, after)| after[3] < before[3])
}

/// The frame that turns `shown` into `picture`, and a note if it had too many colours.
fn difference(
    shown: Option<&Picture>,
    picture: &Picture,
    wipe: bool,
    most: Option<u16>,
) -> (gif::Frame<'static>, Option<Notice>) {
    let rect = shown.filter(|_| !wipe).map_or(picture.shape().bounds(), |shown| changed(shown, picture));
    let part = picture.crop(rect);
    // Clear pixels compress better, but take a place in the palette that the frame's own colours may need.
    let part = match shown.map(|shown| only_changes(&part, &shown.crop(rect))) {
        Some(changes) if fits(&changes, most) || !fits(&part, most) => changes,
        _ => part,
    };
    let indexed = Indexed::new(&part, most);
    let notice = indexed.notice();
    let mut colours = indexed.colours;
    // Some readers wipe to a solid colour unless the frame names a clear one.
    if wipe && !colours.contains(&CLEAR) && colours.len() < MAX_COLOURS.into() {
        colours.push(CLEAR);
    }
    let frame = gif::Frame {
        left: rect.x as u16,
        top: rect.y as u16,
        width: rect.width as u16,
        height: rect.height as u16,
        dispose: if wipe { DisposalMethod::Background } else { DisposalMethod::Keep },
        transparent: colours.iter().position(|&colour| colour == CLEAR).map(|index| index as u8),
        palette: Some(colours.iter().flat_map(|colour| &colour[..3]).copied().collect()),
        buffer: indexed.indices.into(),
        ..gif::Frame::default()
    };
    (frame, notice)
}

fn only_changes(now: &Picture, before: &Picture) -> Picture {
    let mut changes = now.clone();
    let pairs = changes.pixels_mut::<u8, 4>().iter_mut().zip(before.pixels::<u8, 4>());
    pairs.filter(|(now, before)| *now == *before).for_each(|(now, _)| *now = CLEAR);
    changes
}

/// Rounds delays to GIF's hundredths of a second without letting the error build up.
#[derive(Default)]
struct Clock {
    owed: f64,
}

impl Clock {
    fn hundredths(&mut self, delay: Duration) -> u16 {
        // Browsers show a frame of one hundredth or less for ten.
        let shortest = if delay > Duration::from_millis(10) { 2.0 } else { 0.0 };
        let wanted = delay.as_secs_f64() * 100.0 + self.owed;
        let given = wanted.round().max(shortest);
        self.owed = (wanted - given).max(-0.5);
        given as u16
    }
}
