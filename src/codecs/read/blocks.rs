//! Unwraps blocks of metadata from the prefixes that containers and their writers put on them.

use super::fields::Fields;

/// The TIFF structure in `data`, after any `Exif` marker or offset.
pub fn exif(data: &[u8]) -> Option<Vec<u8>> {
    let start = data.windows(4).take(32).position(|mark| matches!(mark, b"II*\0" | b"MM\0*"))?;
    Some(data[start..].to_vec())
}

/// The IPTC records in `data`, which holds either them or Photoshop's resources.
pub fn iptc(data: &[u8]) -> Option<Vec<u8>> {
    const RESOURCE: &[u8] = b"8BIM\x04\x04";
    if data.first() == Some(&0x1c) {
        return Some(data.to_vec());
    }
    let mut fields = Fields::big(data).at(memchr::memmem::find(data, RESOURCE)? + RESOURCE.len());
    let padded_name = usize::from(fields.u8()? | 1);
    fields.take(padded_name)?;
    let length = fields.u32()?;
    fields.take(length as usize).map(<[u8]>::to_vec)
}
