//! Carries out a change of size.

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values::rounded;
use crate::host::OpContext;
use crate::ops::{Call, Scaling};
use crate::pixels::{Shape, Source, crop, resample};

/// `picture` after `call`, which worked out `scaling` for a picture of shape `from`.
pub fn scaled(
    picture: &Source,
    call: &Call,
    from: Shape,
    scaling: Scaling,
    context: &OpContext,
) -> Result<Source> {
    redraw(picture, scaling).unwrap_or_else(|| {
        warn_of_enlarging(call, from, scaling, context);
        scale(picture, scaling, context)
    })
}

/// An SVG or a PDF page that nothing has changed yet is drawn at the new size, not resampled.
fn redraw(picture: &Source, scaling: Scaling) -> Option<Result<Source>> {
    let whole = picture.shape().sized(scaling.width, scaling.height);
    let drawn = (whole != picture.shape()).then(|| picture.redrawn(whole.width, whole.height))??;
    Some(drawn.map(|drawn| crop(&drawn, scaling.crop.unwrap_or(whole.bounds()))))
}

fn scale(picture: &Source, scaling: Scaling, context: &OpContext) -> Result<Source> {
    let whole = picture.shape().sized(scaling.width, scaling.height);
    let part = scaling.crop.unwrap_or(whole.bounds());
    if whole == picture.shape() {
        return Ok(crop(picture, part));
    }
    context.check_size(part.width.into(), part.height.into())?;
    resample::resize_part(picture, whole.width, whole.height, part)
}

fn warn_of_enlarging(call: &Call, from: Shape, to: Scaling, context: &OpContext) {
    let factor =
        (f64::from(to.width) / f64::from(from.width)).max(f64::from(to.height) / f64::from(from.height));
    if rounded(factor, 2) > 1.0 {
        let message = format!(
            "--{} enlarges {}x{} by {} times, which adds no detail.",
            call.op,
            from.width,
            from.height,
            rounded(factor, 2)
        );
        context.notify(Notice::warning(NoticeCode::Enlarged, message));
    }
}
