//! Chooses which part of a picture a crop keeps.

use super::anchor::Anchor;
use super::interest;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::host::OpContext;
use crate::ops::{Call, Setting};
use crate::pixels::{Rect, Shape, Source};
use crate::region::faces;

pub const AT: Setting = Setting::new(
    "at",
    "PLACE",
    "what to keep: a side or corner such as top or bottom-left, a point X,Y (pixels or percent) to centre on, content or \
           faces; default center",
);

/// How far down a portrait the middle of the faces looks right.
const FACE_HEIGHT: f64 = 0.42;

#[derive(Clone, Copy)]
pub enum Focus {
    Fixed(Anchor),
    Content,
    Faces,
}

impl Focus {
    pub fn read(text: &str) -> Option<Self> {
        match text.to_lowercase().as_str() {
            "content" | "auto" | "smart" | "attention" | "entropy" | "subject" => Some(Self::Content),
            "faces" | "face" => Some(Self::Faces),
            _ => Anchor::read(text).map(Self::Fixed),
        }
    }

    pub fn of(call: &Call) -> Result<Self> {
        let named = call.setting("at").and_then(Self::read);
        named.map_or_else(|| Anchor::of(call, "content, faces ").map(Self::Fixed), Ok)
    }

    /// The box of `size`, which fits in the picture, that shows this best.
    pub fn find(self, size: (u32, u32), source: &Source, context: &OpContext) -> Result<Rect> {
        let shape = source.shape();
        match self {
            Self::Fixed(anchor) => window(anchor, size, shape),
            Self::Content => Ok(around(interest::centre(source.as_ref(), size)?, size, shape)),
            Self::Faces => on_faces(size, source, context),
        }
    }
}

/// The box of `size` at a side of the picture, or as nearly centred on a point as it can be.
pub fn window(anchor: Anchor, size: (u32, u32), shape: Shape) -> Result<Rect> {
    if let Anchor::Point(point) = anchor {
        point.pixel(shape)?;
        return Ok(around(point.on(shape), size, shape));
    }
    let (x, y) = anchor.corner((size.0.into(), size.1.into()), shape, 0.0);
    Ok(Rect { x: x as u32, y: y as u32, width: size.0, height: size.1 })
}

pub fn middle(rect: Rect) -> (f64, f64) {
    (f64::from(rect.x + rect.right()) / 2.0, f64::from(rect.y + rect.bottom()) / 2.0)
}

fn around((x, y): (f64, f64), (width, height): (u32, u32), shape: Shape) -> Rect {
    let start =
        |at: f64, size: u32, side: u32| ((at - f64::from(size) / 2.0).round() as u32).min(side - size);
    Rect { x: start(x, width, shape.width), y: start(y, height, shape.height), width, height }
}

fn on_faces(size: (u32, u32), source: &Source, context: &OpContext) -> Result<Rect> {
    let faces = faces(source, context)?;
    let Some(&largest) = faces.first() else {
        context
            .notify(Notice::warning(NoticeCode::NoFaces, "Found no face, so the crop is placed by content."));
        return Focus::Content.find(size, source, context);
    };
    let fits = |group: &Rect| group.width <= size.0 && group.height <= size.1;
    let group =
        faces.iter().fold(largest, |group, &face| Some(group.union(face)).filter(fits).unwrap_or(group));
    let (x, y) = middle(group);
    let spare = f64::from(size.1.saturating_sub(group.height));
    let lowered = (f64::from(size.1) * (0.5 - FACE_HEIGHT)).min(spare / 6.0);
    let rect = around((x, y + lowered), size, source.shape());
    let cut = faces.iter().filter(|&&face| rect.intersect(face) != Some(face)).count();
    if cut > 0 {
        let which =
            if faces.len() == 1 { "the face".into() } else { format!("{cut} of {} faces", faces.len()) };
        let message = format!("The crop cuts {which}; --pad reaches a shape with nothing cut.");
        context.notify(Notice::warning(NoticeCode::FacesCut, message));
    }
    Ok(rect)
}

/// The box round every face, with room for hair and shoulders.
pub fn portrait(source: &Source, context: &OpContext) -> Result<Rect> {
    let bounds = source.shape().bounds();
    let roomy = |face: Rect| Rect { height: face.height * 5 / 4, ..face }.grown(face.height / 2, bounds);
    faces(source, context)?.into_iter().map(roomy).reduce(Rect::union).ok_or_else(|| {
        Error::new(Code::NoFaces, "Found no face in this picture.")
            .suggest("Crop by content instead", Suggestion::edit(["--crop", "1:1", "--at", "content"]))
    })
}
