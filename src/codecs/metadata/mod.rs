//! EXIF, XMP, IPTC and resolution, as they are carried from a source to a saved file.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// A TIFF structure, starting at its byte-order mark.
    pub exif: Option<Vec<u8>>,
    /// An XML packet.
    pub xmp: Option<Vec<u8>>,
    /// IPTC-IIM records, without Photoshop's wrapper.
    pub iptc: Option<Vec<u8>>,
    /// Dots per inch across and down, as stored (before any turn).
    pub dpi: Option<[f64; 2]>,
}
