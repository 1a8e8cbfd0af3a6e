//! `mask:FILE`: a region that another picture draws.

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::external::services::Aspect;
use crate::host::OpContext;
use crate::pixels::{Mask, Picture, Shape, Space, luma};

/// The mask in the file at `path`, at its own size, for a picture of `shape`.
pub fn read(path: &str, shape: Shape, context: &OpContext) -> Result<Mask> {
    let drawing = read_picture(path, context)?;
    let (width, height) = (drawing.width(), drawing.height());
    if drawing.shape().bounds() != shape.bounds() {
        let sizes = format!("The mask is {width}x{height} and the picture {}x{}", shape.width, shape.height);
        // A scaled copy, such as one painted on the preview, is off by its rounding at most.
        if Aspect(width, height).distance(Aspect(shape.width, shape.height))
            > 1.0 / f64::from(width.min(height)) + 0.005
        {
            return Err(Error::invalid(format!("{sizes}: their shapes differ.")).hint(format!(
                "Give the mask the picture's shape, for instance with --stretch {}x{}",
                shape.width, shape.height
            )));
        }
        context.notify(Notice::note(NoticeCode::MaskScaled, format!("{sizes}, so the mask was scaled.")));
    }
    let by_alpha = !drawing.is_opaque();
    Mask::from_pixels(
        &drawing,
        |_, _, [red, green, blue, alpha]| if by_alpha { alpha } else { luma(red, green, blue) },
    )
}

/// The picture in a file that the user named, in sRGB whatever the edited picture's space is.
pub fn read_picture(path: &str, context: &OpContext) -> Result<Picture> {
    let mut plain = context.clone();
    plain.space = Space::SRGB;
    plain.decode(context.host.read_file(path, limits::FILE_BYTES)?).map_err(|error| error.within(path))
}
