//! Tells a file's format from its content, and names what it is when it is no picture.

use std::io::Read;

use memchr::memmem;

use super::tiff;
use crate::base::error::{Error, Result};
use crate::codecs::fields::Fields;
use crate::codecs::{Format, png, xml};

/// How far into a text file its root element is looked for.
const TEXT_START: usize = 65_536;

const SIGNATURES: &[(&[u8], Format)] = &[
    (b"\xff\xd8\xff", Format::Jpeg),
    (png::SIGNATURE, Format::Png),
    (b"%PDF-", Format::Pdf),
    (b"GIF87a", Format::Gif),
    (b"GIF89a", Format::Gif),
    (b"\xff\x0a", Format::Jxl),
    (b"\0\0\0\x0cJXL \r\n\x87\n", Format::Jxl),
    (b"FUJIFILMCCD-RAW", Format::Raw),
    (b"IIRO", Format::Raw),
    (b"IIRS", Format::Raw),
    (b"MMOR", Format::Raw),
    (b"IIU\0", Format::Raw),
    (b"II\x1a\0\0\0HEAPCCDR", Format::Raw),
    (b"\0MRM", Format::Raw),
    (b"FOVb", Format::Raw),
];

const EXPORT: &str = "Export it as PNG, JPEG or TIFF from a program that opens it.";
const VIDEO: (&str, &str) = ("a video", "Take a frame from it first: ffmpeg -i VIDEO -frames:v 1 frame.png");

/// Other things that people open by mistake: how each starts, what it is, and what to do.
const OTHER_FILES: &[(&[u8], (&str, &str))] = &[
    (b"version https://git-lfs", ("a Git LFS pointer", "Fetch the real file with: git lfs pull")),
    (b"\x1a\x45\xdf\xa3", VIDEO),
    (b"\x89PNG", ("a PNG damaged by a transfer in text mode", "Copy it again as binary data.")),
    (b"\0\x05\x16\x07", ("a macOS resource file", "Open the file of the same name without the leading ._")),
    (b"PK\x03\x04", ("a ZIP archive or an office document", "Unpack it and open a picture from inside.")),
    (b"\x1f\x8b", ("a gzip archive", "Unpack it and open the picture inside.")),
    (b"data:image/", ("a data: address", "Decode the part after the comma with base64 -d.")),
    (b"iVBORw0KGgo", ("a PNG written as base64 text", "Decode it with base64 -d.")),
    (b"/9j/", ("a JPEG written as base64 text", "Decode it with base64 -d.")),
    (b"%!PS", ("a PostScript document", EXPORT)),
    (b"8BPS", ("a Photoshop document", EXPORT)),
    (b"gimp xcf", ("a GIMP document", EXPORT)),
    (b"\0\0\0\x0cjP  ", ("in the JPEG 2000 format", EXPORT)),
    (b"\x76\x2f\x31\x01", ("in the OpenEXR format", EXPORT)),
    (b"#?RADIANCE", ("in the Radiance HDR format", EXPORT)),
    (b"qoif", ("in the QOI format", EXPORT)),
    (b"DDS ", ("a DirectDraw texture", EXPORT)),
    (b"icns", ("a macOS icon set", EXPORT)),
];

pub fn sniff(bytes: &[u8]) -> Option<Format> {
    if let Some((_, format)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Some(*format);
    }
    match bytes {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Format::Webp),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            Some(if tiff::is_camera_raw(bytes) { Format::Raw } else { Format::Tiff })
        }
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => by_brand(bytes),
        [b'B', b'M', ..] if matches!(Fields::little(bytes).at(14).u32(), Some(12..=124)) => Some(Format::Bmp),
        [0, 0, 1 | 2, 0, 1..=255, 0, ..] => Some(Format::Ico),
        _ => match root_element(&text_start(bytes)) {
            Some(name) => (name == b"svg").then_some(Format::Svg),
            None => is_prefixed_pdf(bytes).then_some(Format::Pdf),
        },
    }
}

/// Servers and mail programs leave bytes before a PDF's signature, which its readers skip. An archive
/// that holds one has binary fields there.
fn is_prefixed_pdf(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1024)];
    memmem::find(start, b"%PDF-").is_some_and(|at| !start[..at].contains(&0))
}

/// The format, or an error that says what the file is instead.
pub fn require(bytes: &[u8]) -> Result<Format> {
    sniff(bytes).ok_or_else(|| {
        let (what, hint) = describe(bytes);
        Error::unreadable(format!("The file is {what}, not a picture that can be opened.")).hint(hint)
    })
}

fn describe(bytes: &[u8]) -> (&'static str, &'static str) {
    const AGAIN: &str = "Download, copy or export it again.";
    const FORMATS: &str =
        "Use JPEG, PNG, WebP, GIF, TIFF, BMP, ICO, AVIF, HEIC, JPEG XL, SVG, PDF or a camera's raw file.";
    if let Some((_, other)) = OTHER_FILES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return *other;
    }
    let start = &bytes[..bytes.len().min(1024)];
    let is_html = |tag: &[u8]| memmem::find(&start.to_ascii_lowercase(), tag).is_some();
    match bytes {
        [] => ("empty (0 bytes)", AGAIN),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => VIDEO,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'A', b'V', b'I', ..] => VIDEO,
        [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ', ..] => ("in a Netpbm format", EXPORT),
        _ if start.iter().all(|&byte| byte == 0) => ("blank (it starts with nothing but zeros)", AGAIN),
        _ if is_html(b"<html") || is_html(b"<!doctype html") => {
            ("an HTML page", "A download may have saved a web page: fetch the picture's own address.")
        }
        _ if start.iter().all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace()) => {
            ("text", FORMATS)
        }
        _ => ("in an unknown format", FORMATS),
    }
}

/// ISO media files list the standards that they follow.
fn by_brand(bytes: &[u8]) -> Option<Format> {
    let length = Fields::big(bytes).u32()? as usize;
    let brands = bytes.get(8..length.min(bytes.len()))?.as_chunks::<4>().0;
    let has = |wanted: &[&[u8; 4]]| brands.iter().any(|brand| wanted.contains(&brand));
    let heif = [b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"];
    let kinds = [(&[b"avif", b"avis"][..], Format::Avif), (&[b"crx "], Format::Raw), (&heif, Format::Heic)];
    kinds.into_iter().find(|(brands, _)| has(brands)).map(|(_, format)| format)
}

/// The beginning of what may be XML, unzipped, with the zeros of UTF-16 left out.
fn text_start(bytes: &[u8]) -> Vec<u8> {
    let mut start = Vec::new();
    if bytes.starts_with(b"\x1f\x8b") {
        // Whatever came out before an error is enough to judge by.
        let _ = flate2::read::GzDecoder::new(bytes).take(TEXT_START as u64).read_to_end(&mut start);
    } else {
        start.extend(bytes.iter().take(TEXT_START));
    }
    if let [0xff, 0xfe, rest @ ..] | [0xfe, 0xff, rest @ ..] = &start[..] {
        return rest.iter().copied().filter(|&byte| byte != 0).collect();
    }
    start
}

/// The name of an XML document's first element, without its prefix.
fn root_element(text: &[u8]) -> Option<&[u8]> {
    let mut rest = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    loop {
        rest = rest.trim_ascii_start();
        rest = rest
            .strip_prefix(b"]")
            .map_or(rest, |after| after.trim_ascii_start().get(1..).unwrap_or_default());
        rest = rest.trim_ascii_start().strip_prefix(b"<")?;
        let end = match rest {
            [b'!', b'-', b'-', ..] => memmem::find(rest, b"-->")? + 2,
            // A declaration ends, or the list of declarations inside it begins.
            [b'!' | b'?', ..] => xml::find_unquoted(rest, b">[")?,
            _ => {
                let name = rest.split(|byte| byte.is_ascii_whitespace() || b"/>".contains(byte)).next()?;
                return name.rsplit(|&byte| byte == b':').next();
            }
        };
        rest = &rest[end + 1..];
    }
}
