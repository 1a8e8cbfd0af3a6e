//! What a file can hold beside its picture and its metadata, and no saved file carries.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    /// A C2PA manifest.
    ContentCredentials,
    /// Photoshop's paths, one of which may clip the picture.
    Paths,
    GainMap,
    Video,
}

impl Extra {
    pub const ALL: [Self; 4] = [Self::ContentCredentials, Self::Paths, Self::GainMap, Self::Video];

    /// Each is wrapped differently by each format, but is marked by the same bytes in all.
    pub fn is_in(self, file: &[u8]) -> bool {
        let marks: &[&[u8]] = match self {
            Self::ContentCredentials => &[b"jumdc2pa\x00\x11\x00\x10\x80\x00\x00\xaa\x00\x38\x9b\x71"],
            Self::Paths => &[b"8BIM\x07\xd0"],
            Self::GainMap => &[b"ns.adobe.com/hdr-gain-map", b"ns.apple.com/HDRGainMap", b"iso:ts:21496"],
            Self::Video => &[b"Camera:MotionPhoto", b"Camera:MicroVideo", b"MotionPhoto_Data"],
        };
        marks.iter().any(|mark| memchr::memmem::find(file, mark).is_some())
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ContentCredentials => "Content Credentials",
            Self::Paths => "Photoshop paths",
            Self::GainMap => "HDR gain map",
            Self::Video => "motion video",
        })
    }
}
