//! Animations as whole frames, and the canvas on which GIF and APNG patches build them up.

use std::time::Duration;

use super::samples::blacken_clear;
use super::stored::StoredPixels;
use crate::base::error::Result;
use crate::pixels::{Picture, Rect, Sample, Shape};

pub struct Animation {
    /// How many times it plays in all; 0 is for ever.
    pub plays: u32,
    /// Decoded one at a time. Stop at the first error.
    pub frames: Box<dyn Iterator<Item = Result<Frame>>>,
}

pub struct Frame {
    /// The whole canvas, upright and with alpha, in the space that `inspect` gives.
    pub picture: Picture,
    pub delay: Duration,
}

/// A decoder's composited frames, with their delays.
pub type Frames = Box<dyn Iterator<Item = Result<(StoredPixels, Duration)>>>;

/// What becomes of a patch's area once its frame has been shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Disposal {
    Keep,
    Clear,
    Restore,
}

/// The part of a frame that a file stores.
pub struct Patch {
    /// In the canvas's layout.
    pub picture: Picture,
    pub x: u32,
    pub y: u32,
    /// Whether the canvas shows through where the patch is clear.
    pub blend: bool,
    pub disposal: Disposal,
}

pub struct Compositor(Picture);

impl Compositor {
    pub fn new(width: u32, height: u32, is_16_bit: bool) -> Self {
        Self(Picture::new(Shape { width, height, alpha: true, is_16_bit }))
    }

    /// The only frame of an eight-bit file. One that fills the canvas is not copied.
    pub fn show_alone(mut patch: Patch, width: u32, height: u32) -> Picture {
        if patch.x > 0 || patch.y > 0 || patch.picture.shape() != Shape::rgba8(width, height) {
            return Self::new(width, height, false).show(&patch);
        }
        blacken_clear(&mut patch.picture);
        patch.picture
    }

    /// The frame that `patch` makes; the canvas is left ready for the next.
    pub fn show(&mut self, patch: &Patch) -> Picture {
        let mut frame = self.0.clone();
        let placed = Rect { x: patch.x, y: patch.y, ..patch.picture.shape().bounds() };
        let Some(area) = placed.intersect(frame.shape().bounds()) else { return frame };
        let mut part = patch.picture.crop(Rect { x: 0, y: 0, ..area });
        match (patch.blend, part.shape().is_16_bit) {
            (false, _) => {}
            (true, false) => lay_over::<u8>(&mut part, &frame.crop(area)),
            (true, true) => lay_over::<u16>(&mut part, &frame.crop(area)),
        }
        frame.paste(&part, area.x, area.y);
        match patch.disposal {
            Disposal::Keep => self.0.paste(&part, area.x, area.y),
            Disposal::Clear => self.0.paste(&Picture::new(part.shape()), area.x, area.y),
            Disposal::Restore => {}
        }
        frame
    }
}

fn lay_over<T: Sample>(top: &mut Picture, ground: &Picture) {
    for (top, ground) in top.pixels_mut::<T, 4>().iter_mut().zip(ground.pixels::<T, 4>()) {
        let cover = top[3].unit();
        if cover == 0.0 {
            *top = *ground;
        } else if top[3] != T::MAX {
            let through = ground[3].unit() * (1.0 - cover);
            let mix = |c: usize| (top[c].unit() * cover + ground[c].unit() * through) / (cover + through);
            *top = [mix(0), mix(1), mix(2), cover + through].map(T::from_unit);
        }
    }
}
