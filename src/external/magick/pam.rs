//! PAM, the plain format in which pixels travel to ImageMagick and back.

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::limits::PixelLimit;
use crate::pixels::{Picture, Sample, Shape, by_layout};

const END: &[u8] = b"ENDHDR\n";

pub fn encode(picture: &Picture) -> Vec<u8> {
    let shape = picture.shape();
    let mut bytes = format!(
        "P7\nWIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE RGB{}\nENDHDR\n",
        shape.width,
        shape.height,
        shape.channels(),
        if shape.is_16_bit { 65_535 } else { 255 },
        if shape.alpha { "_ALPHA" } else { "" },
    )
    .into_bytes();
    if shape.is_16_bit {
        bytes.extend(picture.samples::<u16>().iter().flat_map(|sample| sample.to_be_bytes()));
    } else {
        bytes.extend_from_slice(picture.bytes());
    }
    bytes
}

/// The first picture in `bytes`, with 16 bits if `deep`, and whether more follow it.
pub fn decode(bytes: &[u8], is_16_bit: bool, limit: PixelLimit) -> Result<(Picture, bool)> {
    let (header, body) = Header::read(bytes).ok_or_else(no_picture)?;
    limit.check(header.width, header.height)?;
    let shape =
        Shape { width: header.width, height: header.height, alpha: header.channels % 2 == 0, is_16_bit };
    let (body, rest) = body.split_at_checked(shape.pixels() * header.pixel_bytes()).ok_or_else(no_picture)?;
    let mut picture = Picture::new(shape);
    if !is_16_bit && header.max_value == 255 && header.channels >= 3 {
        picture.bytes_mut().copy_from_slice(body);
    } else {
        by_layout!(shape, convert(&header, body, &mut picture));
    }
    Ok((picture, !rest.is_empty()))
}

/// The error for a first picture that is too large, which may be why the output was cut short.
pub fn check_size(bytes: &[u8], limit: PixelLimit) -> Result<()> {
    Header::read(bytes).map_or(Ok(()), |(header, _)| limit.check(header.width, header.height))
}

fn no_picture() -> Error {
    Error::new(Code::ImagemagickFailed, "ImageMagick gave back no whole picture.")
        .hint("Check that the options leave one picture and print nothing.")
}

struct Header {
    width: u32,
    height: u32,
    /// Grey or RGB, each with or without alpha.
    channels: usize,
    max_value: u32,
}

impl Header {
    fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (text, body) = bytes.split_at(memchr::memmem::find(bytes, END)? + END.len());
        let text = String::from_utf8_lossy(text.strip_prefix(b"P7\n")?);
        let field = |name: &str, limit: u32| {
            let value = text.lines().find_map(|line| line.strip_prefix(name))?.trim().parse().ok();
            value.filter(|value| (1..=limit).contains(value))
        };
        let (width, height) = (field("WIDTH", u32::MAX)?, field("HEIGHT", u32::MAX)?);
        Some((
            Self {
                width,
                height,
                channels: field("DEPTH", 4)? as usize,
                max_value: field("MAXVAL", 65_535)?,
            },
            body,
        ))
    }

    fn pixel_bytes(&self) -> usize {
        self.channels * if self.max_value > 255 { 2 } else { 1 }
    }
}

fn convert<T: Sample, const N: usize>(header: &Header, body: &[u8], picture: &mut Picture) {
    let scale = T::FULL / header.max_value as f32;
    let places = if header.channels < 3 { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    for (pixel, bytes) in picture.pixels_mut::<T, N>().iter_mut().zip(body.chunks(header.pixel_bytes())) {
        *pixel = std::array::from_fn(|channel| {
            let at = places[channel];
            let level =
                if header.max_value > 255 { [bytes[2 * at], bytes[2 * at + 1]] } else { [0, bytes[at]] };
            T::nearest(f32::from(u16::from_be_bytes(level)) * scale)
        });
    }
}
