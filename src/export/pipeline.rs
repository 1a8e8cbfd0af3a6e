//! One file's way from bytes to a finished picture when no session is kept.

use super::{Document, Frames, History};
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::{Format, Info, read};
use crate::host::{Host, MemoryStore, OpContext, Store};
use crate::ops::{Action, crop_window};
use crate::pixels::Source;
use crate::render::{Canvas, Edit, Fix, first_scaling, fitted_to_frames};
use crate::session::workspace::Input;
use crate::session::{AssetStore, Workspace};
use crate::step::StepSpec;

/// How a file is read.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Decode a JPEG at full size even when the first operation shrinks it.
    pub exact: bool,
    /// The one frame or page to take, counted from 1.
    pub frame: Option<u32>,
    /// The size at which an SVG or a PDF page is drawn.
    pub render: Option<read::RenderSize>,
}

/// Where the steps keep what they need. Paid results go to disk, so that a run that fails or is
/// killed does not buy them again.
pub fn store_for(workspace: &Workspace, specs: &[StepSpec]) -> Result<Box<dyn Store>> {
    if specs.iter().any(|spec| spec.service_calls() > 0) {
        return Ok(Box::new(AssetStore::within(&workspace.home.private("paid")?)));
    }
    Ok(Box::<MemoryStore>::default())
}

/// Whether the steps read their picture once, from the top: they change its colours at most, until they scale it.
fn reads_once(specs: &[StepSpec]) -> bool {
    let calls = specs.iter().flat_map(|spec| spec.calls.iter().map(move |call| (spec, call)));
    for (spec, call) in calls {
        match call.action() {
            _ if spec.is_blended() => return false,
            Ok(Action::Nothing | Action::Affine(_) | Action::Colour(_)) => {}
            action => return matches!(action, Ok(Action::Scale(_))),
        }
    }
    true
}

/// A picture whose steps are set up; its pixels are computed as they are saved.
pub struct Rendering<'a> {
    pub info: Info,
    pub op_context: OpContext<'a>,
    pub resolved: Vec<StepSpec>,
    /// Whether the file was decoded smaller than it is, so that `before` is not of the whole.
    pub reduced: bool,
    typed: Vec<StepSpec>,
    source: read::Bytes,
    options: read::Options,
    decoded: Source,
    pub edit: Edit<'a>,
}

impl<'a> Rendering<'a> {
    pub fn new(
        input: &Input,
        specs: &[StepSpec],
        reading: &Reading,
        host: &'a dyn Host,
        store: &'a dyn Store,
    ) -> Result<Self> {
        let is_jpeg = read::sniff(&input.bytes) == Some(Format::Jpeg);
        let mut options = read::Options {
            frame: reading.frame,
            render: reading.render,
            // Any rows of a JPEG can be decoded again, for their own cost alone.
            once: is_jpeg || reads_once(specs),
            ..host.read_options()
        };
        if is_jpeg && !reading.exact {
            // A file that cannot be inspected cannot be decoded either, which gives the better error.
            let scaling = read::inspect(&input.bytes, &options).ok().and_then(|info| {
                let op_context = OpContext::new(info.space.clone(), host, store);
                first_scaling(specs, crate::pixels::Shape::rgb8(info.width, info.height), &op_context)
            });
            options.shrink_to = scaling.map(|scaling| (scaling.width, scaling.height));
        }
        let read::Decoded { pixels, info, notices } = input.decode(&options)?;
        let op_context = OpContext::new(info.space.clone(), host, store);
        input.notices.iter().cloned().chain(notices).for_each(|notice| op_context.notify(notice));
        let full = pixels.shape().sized(info.width, info.height);
        let reduced = options.shrink_to.is_some() && full != pixels.shape();
        let canvas =
            if reduced { Canvas::reduced(pixels.clone(), full) } else { Canvas::new(pixels.clone()) };
        let animation = || Ok((info.animated && reading.frame.is_none()).then(|| input.bytes.clone()));
        let fitted = fitted_to_frames(specs, &[], animation, &op_context)?;
        let edit = Edit::perform(canvas, None, &fitted, &op_context)?;
        let resolved = edit.resolved();
        Ok(Self {
            info,
            op_context,
            resolved,
            reduced,
            typed: specs.to_vec(),
            source: input.bytes.clone(),
            options,
            decoded: pixels,
            edit,
        })
    }

    pub fn document(&self) -> Document<'_> {
        let history = History {
            source: &self.source,
            reading: self.options,
            resolved: &self.resolved,
            typed: &self.typed,
            context: &self.op_context,
        };
        Document { pixels: self.edit.picture(), info: &self.info, frames: Frames::Edited(history) }
    }

    /// The stats of the file as it was decoded. Ask after saving, when they are nearly free.
    pub fn before(&self) -> Result<Stats> {
        self.edit.before()
    }

    /// Whether the steps begin by cropping a JPEG, of which the rest is decoded only for [`Self::before`].
    pub fn crops_a_jpeg(&self) -> bool {
        let first = self.typed.first().and_then(|spec| spec.calls.first());
        self.info.format == Format::Jpeg
            && first.is_some_and(|call| crop_window(call, self.decoded.shape()).is_some())
    }

    pub fn after(&self) -> Result<Stats> {
        self.edit.after()
    }

    /// The warning for a save whose steps, with nothing else to explain it, changed nothing.
    pub fn unchanged(&self, notices: &[Notice]) -> Option<Notice> {
        let is_idle = !self.typed.is_empty() && self.resolved.is_empty();
        let message = "These values leave the picture as it is, so it was only saved.";
        (is_idle && !notices.iter().any(Notice::is_warning))
            .then(|| Notice::warning(NoticeCode::NoChange, message))
    }

    /// All that reading and editing had to say. `fix` makes a command from a gentler step.
    pub fn notices(&self, fix: Option<Fix>) -> Result<Vec<Notice>> {
        let mut notices = self.edit.notices(fix)?;
        notices.extend(self.decoded.damage());
        Ok(notices)
    }
}
