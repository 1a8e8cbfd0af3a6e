//! Makes an animation of pictures, a frame at a time.

mod frames;
mod shrink;
mod timing;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use self::frames::Reel;
use self::shrink::{Miss, Reduction};
pub use self::timing::Timing;
use super::inputs::{check_count, survey};
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result, caught};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::progress::Job;
use crate::base::suggestion::Suggestion;
use crate::codecs::read::{self, Animation, Frame};
use crate::codecs::write::Options;
use crate::codecs::{Format, Info};
use crate::export::{Document, Frames, Saved, Settings, Target, store_for};
use crate::host::OpContext;
use crate::pixels::{Picture, Shape, Space};
use crate::session::Workspace;
use crate::session::workspace::paths;
use crate::step::StepSpec;

pub struct Animate<'a> {
    pub timing: Timing,
    pub steps: &'a [StepSpec],
    pub max_calls: Option<usize>,
    pub reading: read::Options,
    pub settings: &'a Settings,
    pub output: &'a Path,
}

impl Animate<'_> {
    /// Gives what was saved, and the time of one play.
    pub fn run(&self, workspace: &Workspace, paths: &[PathBuf]) -> Result<(Saved, Duration)> {
        let start = Reduction::none(&self.settings.encoding);
        let target = self.target(workspace, start)?;
        if !matches!(target.format(), Format::Gif | Format::Webp | Format::Png) {
            return Err(Error::usage(format!("An animation cannot be saved as {}.", target.format()))
                .hint("End the name in .gif, .webp or .png."));
        }
        target.paths().try_for_each(|path| {
            workspace.check_overwrite(path).and_then(|()| paths::check_writable(path))
        })?;
        let clips = survey(workspace, paths, &self.reading)?;
        let count: usize = clips.iter().map(|clip| clip.frames as usize).sum();
        check_count(count)?;
        workspace.notify_all(self.timing.check(count)?);
        workspace.check_paid_calls(
            count * self.steps.iter().map(StepSpec::service_calls).sum::<usize>(),
            self.max_calls,
        )?;

        let store = store_for(workspace, self.steps)?;
        let context = OpContext::new(Space::SRGB, workspace, store.as_ref());
        let reel = Reel::new(workspace, &context, clips, self.reading, self.steps)?;
        workspace.notify_all(context.take_notices());
        let first = reel.edited(|_| true).next().transpose()?.and_then(|(picture, _)| picture);
        let first = first.ok_or_else(|| Error::internal("an animation has no frames"))?;
        self.check_length(first.shape(), count)?;

        let mut saved = self.fitting(workspace, &reel, &first, start)?;
        workspace.monitor.check()?;
        saved.store()?;
        workspace.notify_all(saved.notices.clone());
        Ok((saved, reel.duration.get().copied().unwrap_or_default()))
    }

    /// The limit on reading an animation holds for making one too.
    fn check_length(&self, shape: Shape, count: usize) -> Result<()> {
        let needed = (shape.pixels() as u64 * count as u64).div_ceil(limits::ANIMATION_STILLS);
        if needed <= self.reading.limit.0 {
            return Ok(());
        }
        let message = format!("{count} frames of {}x{} are over the pixel limit.", shape.width, shape.height);
        Err(Error::limit(message).suggest("Shrink them", Suggestion::again_with(["--fit", "800x800"])))
    }

    /// The animation, reduced as far as `--max-bytes` needs.
    fn fitting(
        &self,
        workspace: &Workspace,
        reel: &Reel,
        first: &Picture,
        start: Reduction,
    ) -> Result<Saved> {
        let options = &self.settings.encoding;
        let mut reduction = start;
        loop {
            let saved = self.encode(workspace, reel, first, reduction)?;
            let largest = saved.files.iter().map(|file| &file.summary).max_by_key(|file| file.bytes);
            let Some((cap, file)) = options.max_bytes.zip(largest) else { return Ok(saved) };
            let changes = reduction.describe(start, first.shape(), reel.count);
            if file.bytes <= cap {
                let message = format!("To fit in {}, it was reduced to {changes}.", describe_bytes(cap));
                workspace.notify_all(
                    (reduction != start).then(|| Notice::note(NoticeCode::ReducedToFit, message)),
                );
                return Ok(saved);
            }
            let miss = Miss {
                format: file.format,
                quality: file.quality,
                excess: file.bytes as f64 / cap as f64,
                frames: reel.count,
            };
            reduction = reduction.next(&miss, options.lossless).ok_or_else(|| {
                let [size, cap] = [file.bytes, cap].map(describe_bytes);
                let message =
                    format!("The {} would be {size} even at {changes}, over --max-bytes {cap}.", file.format);
                Error::new(Code::MaxBytesExceeded, message)
                    .hint("Raise --max-bytes, or use fewer frames or a --crop.")
            })?;
        }
    }

    fn target(&self, workspace: &Workspace, reduction: Reduction) -> Result<Target> {
        let encoding = Options {
            palette: reduction.colours,
            quality: reduction.quality,
            max_bytes: None,
            ..self.settings.encoding.clone()
        };
        Target::typed(
            workspace,
            self.output,
            "animation",
            Format::Gif,
            &Settings { encoding, ..self.settings.clone() },
        )
    }

    /// Frames are made on a thread of their own, one or two ahead of the encoder.
    fn encode(
        &self,
        workspace: &Workspace,
        reel: &Reel,
        first: &Picture,
        reduction: Reduction,
    ) -> Result<Saved> {
        let shape = first.shape().scaled(reduction.scale);
        let frames = reel.count.div_ceil(reduction.stride) as u32;
        let info = Info { frames, animated: true, ..Info::plain(Format::Gif, shape.width, shape.height) };
        let pixels = reel.fitted(first.clone(), shape)?.into_source();
        thread::scope(|scope| {
            let start = || {
                let (sender, receiver) = sync_channel(1);
                scope.spawn(move || {
                    if let Err(error) =
                        caught(|| self.send_frames(workspace, reel, shape, reduction.stride, &sender))
                    {
                        // If nothing listens, the encoder has an error of its own.
                        let _ = sender.send(Err(error));
                    }
                });
                Ok(Animation { plays: self.timing.plays, frames: Box::new(receiver.into_iter()) })
            };
            let document = Document { pixels, info: &info, frames: Frames::Given(&start) };
            self.target(workspace, reduction)?.encode(&document, None, Suggestion::again_with)
        })
    }

    fn send_frames(
        &self,
        workspace: &Workspace,
        reel: &Reel,
        shape: Shape,
        stride: usize,
        sender: &SyncSender<Result<Frame>>,
    ) -> Result<()> {
        let progress = workspace.monitor.start(Job::Files(reel.count as u64));
        let last = reel.count - 1;
        // The last run of frames is shown by its last, which is the one that is held.
        let is_shown = |index: usize| {
            if index / stride == last / stride { index == last } else { index.is_multiple_of(stride) }
        };
        let mut shown = None;
        let mut delay = Duration::ZERO;
        let mut total = Duration::ZERO;
        for (index, frame) in reel.edited(is_shown).enumerate() {
            let (picture, own_delay) = frame?;
            shown = picture.or(shown);
            let time = self.timing.delay(index, reel.count, own_delay);
            delay += time;
            total += time;
            if index == last {
                reel.duration.get_or_init(|| total);
            }
            progress.advance(1);
            if let Some(picture) = shown.take_if(|_| index == last || (index + 1).is_multiple_of(stride)) {
                let frame =
                    Frame { picture: reel.fitted(picture, shape)?, delay: std::mem::take(&mut delay) };
                if sender.send(Ok(frame)).is_err() {
                    break;
                }
            }
        }
        Ok(())
    }
}
