//! The frames of an animation that is made from files: decoded, edited and brought to one size.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::{disk, limits};
use crate::codecs::Format;
use crate::codecs::read::{self, Animation, Frame};
use crate::host::OpContext;
use crate::make::inputs::{Surveyed, notify_first};
use crate::pixels::{Picture, Shape, Source, gather, resample};
use crate::render::{Canvas, first_scaling, fitted_to_animation};
use crate::session::Workspace;
use crate::step::StepSpec;

pub struct Reel<'a> {
    workspace: &'a Workspace,
    context: &'a OpContext<'a>,
    clips: Vec<Surveyed>,
    options: read::Options,
    steps: Vec<StepSpec>,
    pub count: usize,
    /// The time of one play, once every frame has been seen.
    pub duration: OnceLock<Duration>,
}

/// A frame as its file holds it, in sRGB.
struct Decoded {
    pixels: Source,
    delay: Duration,
    notices: Vec<Notice>,
}

impl<'a> Reel<'a> {
    /// Frames of one size get the same values from operations that measure the picture, or they would
    /// flicker and jump. Pictures of several sizes are a slide show, and each is measured for itself.
    pub fn new(
        workspace: &'a Workspace,
        context: &'a OpContext<'a>,
        clips: Vec<Surveyed>,
        options: read::Options,
        steps: &[StepSpec],
    ) -> Result<Self> {
        let count = clips.iter().map(|clip| clip.frames as usize).sum();
        let is_uniform =
            clips.iter().all(|clip| (clip.width, clip.height) == (clips[0].width, clips[0].height));
        let mut reel = Self {
            workspace,
            context,
            clips,
            options,
            steps: steps.to_vec(),
            count,
            duration: OnceLock::new(),
        };
        if is_uniform && !steps.iter().any(StepSpec::is_tied_to_picture) {
            reel.steps = fitted_to_animation(steps, count, &|| Ok(reel.unedited()), context)?;
            let first = reel.decoded(&reel.clips[0]).next().transpose()?;
            if let Some(first) = first {
                reel.steps = reel.resolved(reel.canvas(&reel.clips[0], first.pixels))?;
            }
        }
        Ok(reel)
    }

    fn resolved(&self, mut canvas: Canvas) -> Result<Vec<StepSpec>> {
        // A region may be empty in the first frame and not in later ones, so such steps stay as typed.
        if self.steps.iter().any(|step| step.region.is_some()) {
            return Ok(self.steps.clone());
        }
        self.steps.iter().map(|step| Ok(canvas.perform(step, &self.context.quiet())?.complete)).collect()
    }

    fn unedited(&self) -> Animation {
        let options = self.options;
        let frames =
            self.clips.clone().into_iter().flat_map(move |clip| decode(&clip, options)).map(|decoded| {
                let Decoded { pixels, delay, .. } = decoded?;
                Ok(Frame { picture: whole(&pixels)?.convert(true, pixels.shape().is_16_bit), delay })
            });
        Animation { plays: 0, frames: Box::new(frames) }
    }

    /// Each frame after the steps, with its own time. Only those that are `wanted`, by index, have a picture.
    pub fn edited(
        &self,
        wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = Result<(Option<Picture>, Duration)>> {
        let frames =
            self.clips.iter().flat_map(|clip| self.decoded(clip).map(move |decoded| (clip, decoded)));
        frames.enumerate().map(move |(index, (clip, decoded))| {
            self.workspace.monitor.check()?;
            let Decoded { pixels, delay, notices } = decoded?;
            if !wanted(index) {
                return Ok((None, delay));
            }
            let context = self.context.quiet();
            let mut canvas = self.canvas(clip, pixels.clone());
            let edited = self.steps.iter().try_for_each(|step| canvas.replay_on_frame(step, &context));
            let picture = edited
                .and_then(|()| whole(&canvas.picture()))
                .map_err(|error| error.within(clip.path.display()))?;
            notify_first(
                self.workspace,
                &clip.path,
                notices.into_iter().chain(pixels.damage()).chain(context.take_notices()),
            );
            Ok((Some(picture), delay))
        })
    }

    /// `picture` scaled to fit `shape`, and centred on a clear ground.
    pub fn fitted(&self, picture: Picture, shape: Shape) -> Result<Picture> {
        let own = picture.shape();
        let factor = (f64::from(shape.width) / f64::from(own.width))
            .min(f64::from(shape.height) / f64::from(own.height));
        let scaled = own.scaled(factor);
        if own.bounds() == shape.bounds() {
            return Ok(picture.convert(true, false));
        }
        if scaled.width + 1 >= shape.width && scaled.height + 1 >= shape.height {
            return Ok(resample::resize(&picture, shape.width, shape.height)?.convert(true, false));
        }
        let message = "The frames differ in shape, so each was fitted inside the first, on a clear ground. \
                       --cover WxH crops them alike, and --background COLOR fills the rest.";
        self.workspace.notify(Notice::note(NoticeCode::FittedInside, message));
        let mut padded = Picture::new(Shape::rgba8(shape.width, shape.height));
        let inner = resample::resize(&picture, scaled.width, scaled.height)?.convert(true, false);
        padded.paste(&inner, (shape.width - scaled.width) / 2, (shape.height - scaled.height) / 2);
        Ok(padded)
    }

    /// The frames of a file, decoded at the size of a first resize where that is quicker or sharper.
    fn decoded(&self, clip: &Surveyed) -> Box<dyn Iterator<Item = Result<Decoded>>> {
        let scaling = first_scaling(&self.steps, Shape::rgb8(clip.width, clip.height), self.context);
        let size = scaling.map(|scaling| (scaling.width, scaling.height));
        decode(clip, read::Options { shrink_to: size, draw_at: size, ..self.options })
    }

    fn canvas(&self, clip: &Surveyed, pixels: Source) -> Canvas {
        let full = pixels.shape().sized(clip.width, clip.height);
        let is_reduced = clip.frames == 1 && full != pixels.shape();
        if is_reduced { Canvas::reduced(pixels, full) } else { Canvas::new(pixels) }
    }
}

fn whole(pixels: &Source) -> Result<Picture> {
    gather(pixels).map(Arc::unwrap_or_clone)
}

fn decode(clip: &Surveyed, options: read::Options) -> Box<dyn Iterator<Item = Result<Decoded>>> {
    let frames = || -> Result<Box<dyn Iterator<Item = Result<Decoded>>>> {
        let bytes = Arc::new(disk::read(&clip.path, limits::FILE_BYTES)?);
        if clip.animated {
            let space = read::inspect(&bytes, &options)?.space;
            return Ok(Box::new(read::animation(&bytes, &options)?.frames.map(move |frame| {
                let Frame { mut picture, delay } = frame?;
                space.convert_to_srgb(&mut picture);
                let alpha = !picture.is_opaque();
                Ok(Decoded {
                    pixels: picture.convert(alpha, false).into_source(),
                    delay,
                    notices: Vec::new(),
                })
            })));
        }
        let once = clip.format == Format::Jpeg;
        let has_pages = clip.frames > 1;
        // Pages may differ in size, so the first one's says nothing of the others'.
        let draw_at = options.draw_at.filter(|_| !has_pages);
        Ok(Box::new((1..=clip.frames).map(move |page| {
            let decoded = read::decode(
                &bytes,
                &read::Options { frame: has_pages.then_some(page), once, draw_at, ..options },
            )?;
            Ok(Decoded {
                pixels: decoded.info.space.srgb_source(&decoded.pixels),
                delay: Duration::ZERO,
                notices: decoded.notices,
            })
        })))
    };
    let path = clip.path.clone();
    let frames = frames().unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
    Box::new(frames.map(move |frame| frame.map_err(|error| error.within(path.display()))))
}
