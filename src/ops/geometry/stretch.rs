//! `--stretch`: an exact size, whatever the aspect ratio.

use super::filter::{self, Filter};
use super::size;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::ops::{Action, Call, Group, Motion, Op, Scaling, Value};

pub const OP: Op = Op {
    name: "stretch",
    group: Group::Geometry,
    summary: "Resize to exactly this size, ignoring the aspect ratio",
    details: "Circles become ovals and faces widen or narrow. For an exact size with no distortion, use \
              --cover (which crops) or --fit followed by --pad (which adds space).",
    keywords: "distort, squash, squeeze, force size, exact size, anamorphic",
    value: Value::Required("WxH"),
    range: "WxH in pixels",
    example: "400x200",
    extremes: &["1x1", "2000x1", "1x2000", "1000000x1000000"],
    settings: &[filter::SETTING],
    motion: Motion::Scales,
    usual: |text| size::exact(text).and(size::usual_box(text)),
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    let (width, height) = size::exact(call.text()).ok_or_else(|| call.malformed())?;
    Ok(Filter::of(call)?.scale(move |shape, context| {
        context.check_size(width, height)?;
        let widening = (width / f64::from(shape.width)) / (height / f64::from(shape.height));
        let (percent, way) = if widening > 1.0 { (widening, "wider") } else { (widening.recip(), "taller") };
        let percent = ((percent - 1.0) * 100.0).round();
        if percent >= 2.0 {
            let message =
                format!("Shapes are now {percent}% {way}; --cover {width}x{height} would crop instead.");
            context.notify(Notice::note(NoticeCode::Distorted, message));
        }
        Ok(Scaling { width: width as u32, height: height as u32, crop: None })
    }))
}
