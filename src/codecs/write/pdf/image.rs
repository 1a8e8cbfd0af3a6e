//! JPEG and PNG files as a PDF's images. Their compressed data is used as it is.

use std::borrow::Cow;

use pdf_writer::{Chunk, Filter, Finish, Name, Ref, Str};

use crate::codecs::jpeg::segments::{self, Segment};
use crate::codecs::png;
use crate::codecs::write::deflate::{Effort, zlib};

const JFIF: (u8, &[u8]) = (0xE0, b"JFIF\0");
const PROFILE: (u8, &[u8]) = (0xE2, b"ICC_PROFILE\0");
const ADOBE: (u8, &[u8]) = (0xEE, b"Adobe");

pub struct Profile {
    pub deflated: Vec<u8>,
    pub channels: i32,
}

pub struct Image<'a> {
    data: Cow<'a, [u8]>,
    width: i32,
    height: i32,
    bits: i32,
    /// Of the colours, which in an indexed image are those of its palette.
    channels: i32,
    coding: Coding<'a>,
    pub profile: Option<Profile>,
}

enum Coding<'a> {
    /// Adobe's programs store CMYK inverted.
    Jpeg {
        inverted: bool,
    },
    Png {
        palette: Option<&'a [u8]>,
    },
}

/// Whether a JPEG is whole, and coded in a way that PDF readers must decode.
pub fn embeddable_jpeg(file: &[u8]) -> bool {
    Image::of_jpeg(file).is_some() && segments::has_whole_scans(file)
}

/// The bytes of a page's file that become its image's data. A PNG's other chunks do not.
pub fn stored_length(file: &[u8]) -> u64 {
    Image::of(file).map_or(0, |image| image.data.len() as u64)
}

/// A JPEG with only the segments that say how it is decoded, and nothing after its end.
pub fn without_metadata(file: &[u8]) -> Vec<u8> {
    let mut bare = vec![0xFF, segments::START];
    for segment in segments::walk(file).take_while(|segment| segment.marker != segments::END) {
        if !segment.is_annotation()
            || [JFIF, PROFILE, ADOBE].iter().any(|&kind| body(&segment, kind).is_some())
        {
            segments::put(&mut bare, segment.marker, &[segment.body]);
        }
        if segment.marker == segments::SCAN {
            bare.extend_from_slice(&file[segment.end..segments::scan_end(file, segment.end)]);
        }
    }
    bare.extend([0xFF, segments::END]);
    bare
}

fn body<'a>(segment: &Segment<'a>, (marker, heading): (u8, &[u8])) -> Option<&'a [u8]> {
    segment.body.strip_prefix(heading).filter(|_| segment.marker == marker)
}

impl<'a> Image<'a> {
    pub fn of(file: &'a [u8]) -> Option<Self> {
        if file.starts_with(png::SIGNATURE) { Self::of_png(file) } else { Self::of_jpeg(file) }
    }

    fn of_jpeg(file: &'a [u8]) -> Option<Self> {
        let header: Vec<Segment> =
            segments::walk(file).take_while(|segment| segment.marker != segments::SCAN).collect();
        let frame = header.iter().find(|segment| segments::is_frame(segment.marker))?;
        let is_huffman = (segments::BASELINE..=segments::PROGRESSIVE).contains(&frame.marker);
        let &[8, _, _, _, _, channels @ (1 | 3 | 4), ..] = frame.body else { return None };
        let channels = i32::from(channels);

        let mut pieces: Vec<&[u8]> = header.iter().filter_map(|segment| body(segment, PROFILE)).collect();
        // Each piece starts with its number and the count.
        pieces.sort_by_key(|piece| piece.first());
        let icc: Vec<u8> = pieces.iter().flat_map(|piece| piece.iter().skip(2)).copied().collect();
        let is_whole =
            icc.first_chunk().is_some_and(|&length| u32::from_be_bytes(length) as usize <= icc.len());
        let suits = matches!(
            (icc.get(16..20), channels),
            (Some(b"GRAY"), 1) | (Some(b"RGB "), 3) | (Some(b"CMYK"), 4)
        );
        let profile = (is_whole && suits).then(|| zlib(&icc, Effort::Small).ok()).flatten();

        let inverted = channels == 4 && header.iter().any(|segment| body(segment, ADOBE).is_some());
        is_huffman.then_some(Self {
            data: file.into(),
            width: segments::number(frame.body, 3)?.into(),
            height: segments::number(frame.body, 1)?.into(),
            bits: 8,
            channels,
            coding: Coding::Jpeg { inverted },
            profile: profile.map(|deflated| Profile { deflated, channels }),
        })
    }

    fn of_png(file: &'a [u8]) -> Option<Self> {
        const INDEXED: u8 = 3;
        let named = |wanted: &'static [u8]| {
            png::chunks(file).filter(move |(name, _)| *name == wanted).map(|(_, body)| body)
        };
        let header = named(b"IHDR").next()?;
        let &[bits, kind @ (0 | 2 | INDEXED), _, _, 0] = header.get(8..)? else { return None };
        let channels = if kind == 0 { 1 } else { 3 };
        // The profile's name, a NUL and the method of compression come first.
        let profile = named(b"iCCP").next().and_then(|body| body.get(memchr::memchr(0, body)? + 2..));
        Some(Self {
            data: named(b"IDAT").collect::<Vec<_>>().concat().into(),
            width: i32::from_be_bytes(*header.first_chunk()?),
            height: i32::from_be_bytes(*header[4..].first_chunk()?),
            bits: bits.into(),
            channels,
            coding: Coding::Png { palette: named(b"PLTE").next().filter(|_| kind == INDEXED) },
            profile: profile.map(|deflated| Profile { deflated: deflated.to_vec(), channels }),
        })
    }

    pub fn write(&self, chunk: &mut Chunk, id: Ref, profile: Option<Ref>) {
        /// Each row names its own PNG filter.
        const PNG_PREDICTOR: i32 = 15;
        let mut image = chunk.image_xobject(id, &self.data);
        image.width(self.width).height(self.height).bits_per_component(self.bits);
        let write_space = |place: pdf_writer::Obj| match (profile, self.channels) {
            (Some(profile), _) => drop(place.array().item(Name(b"ICCBased")).item(profile)),
            (None, 1) => place.primitive(Name(b"DeviceGray")),
            (None, 3) => place.primitive(Name(b"DeviceRGB")),
            (None, _) => place.primitive(Name(b"DeviceCMYK")),
        };
        if let Coding::Png { palette: Some(palette) } = self.coding {
            let mut indexed = image.insert(Name(b"ColorSpace")).array();
            write_space(indexed.item(Name(b"Indexed")).push());
            indexed.item(palette.len() as i32 / 3 - 1).item(Str(palette));
            indexed.finish();
        } else {
            write_space(image.insert(Name(b"ColorSpace")));
        }
        match self.coding {
            Coding::Jpeg { inverted } => {
                image.filter(Filter::DctDecode);
                if inverted {
                    image.decode([1.0, 0.0].repeat(4));
                }
            }
            Coding::Png { palette } => {
                image.filter(Filter::FlateDecode);
                image
                    .insert(Name(b"DecodeParms"))
                    .dict()
                    .pair(Name(b"Predictor"), PNG_PREDICTOR)
                    .pair(Name(b"Colors"), if palette.is_some() { 1 } else { self.channels })
                    .pair(Name(b"BitsPerComponent"), self.bits)
                    .pair(Name(b"Columns"), self.width);
            }
        }
    }
}
