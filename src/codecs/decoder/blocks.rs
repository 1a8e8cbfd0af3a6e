//! Unwraps blocks of metadata from the prefixes that containers and their writers put on them.

use crate::codecs::fields::Fields;
use crate::codecs::metadata::exif::starts_block;

/// What starts the IPTC records among Photoshop's resources.
pub const IPTC_RESOURCE: &[u8] = b"8BIM\x04\x04";

/// The TIFF structure in `data`, after any `Exif` marker or offset.
pub fn exif(data: &[u8]) -> Option<Vec<u8>> {
    let start = data.windows(4).take(32).position(starts_block)?;
    Some(data[start..].to_vec())
}

/// The IPTC records in `data`, which holds either them or Photoshop's resources.
pub fn iptc(data: &[u8]) -> Option<Vec<u8>> {
    if data.first() == Some(&0x1c) {
        return Some(data.to_vec());
    }
    let mut fields = Fields::big(data).at(memchr::memmem::find(data, IPTC_RESOURCE)? + IPTC_RESOURCE.len());
    let padded_name = usize::from(fields.u8()? | 1);
    fields.take(padded_name)?;
    let length = fields.u32()?;
    fields.take(length as usize).map(<[u8]>::to_vec)
}

/// Dots per inch from two counts of dots per metre, as PNG and BMP store them.
pub fn dpi_from_metres(mut fields: Fields) -> Option<[f64; 2]> {
    const METRES_PER_INCH: f64 = 0.0254;
    let dpi = [fields.u32()?, fields.u32()?].map(|per_metre| {
        // Whole dots a metre cannot express 300 dpi exactly.
        let dpi = f64::from(per_metre) * METRES_PER_INCH;
        if (dpi - dpi.round()).abs() < METRES_PER_INCH { dpi.round() } else { dpi }
    });
    dpi.iter().all(|&dots| dots > 0.0).then_some(dpi)
}
