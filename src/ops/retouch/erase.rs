//! `--erase`: makes a region transparent.

use crate::base::error::Result;
use crate::ops::{Action, Call, Clipping, Group, Op};
use crate::pixels::{Picture, Shape, Source, map_rows};

pub const OP: Op = Op {
    name: "erase",
    group: Group::Retouch,
    summary: "Make a region transparent",
    details: "Nothing of an erased pixel is left in the file; save as PNG or WebP to keep the transparency. With \
              --feather or a gradient region the picture fades out. To rebuild what was behind something instead, \
              use --remove; to erase all but a region, --keep.",
    keywords: "eraser, make transparent, punch a hole, knock out, fade out, stray, mend a cut-out",
    example: "--in 30%x30%+10%+10%",
    extremes: &["--in 1x1+0+0", "--in 100%x100%+0+0", "--in gradient:left"],
    clipping: Clipping::Intended,
    needs_region: true,
    parse,
    ..Op::BASE
};

fn parse(_: &Call) -> Result<Action> {
    Ok(Action::filter(|source, context| super::region(&OP, context).map(|_| faded(source, 1.0))))
}

/// `source` with a `share` (0 to 1) of its opacity taken away.
pub fn faded(source: &Source, share: f32) -> Source {
    let shape = Shape { alpha: true, ..source.shape() };
    let source = source.clone();
    map_rows(shape, source.reach(), move |rows| {
        let strip = shape.sized(shape.width, rows.len() as u32);
        if share >= 1.0 {
            return Ok(Picture::new(strip));
        }
        let own = source.read(rows)?;
        Ok(Picture::from_fn(strip, |x, y| {
            let [red, green, blue, alpha] = own.get(x, y);
            [red, green, blue, alpha * (1.0 - share)]
        }))
    })
}
