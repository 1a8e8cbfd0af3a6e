//! What a PNG's chunks say, wherever in the file they stand.

use std::io::Read;

use crate::base::error::Result;
use crate::base::limits;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{Header, Revision, blocks, cut_short, damaged, unsupported};
use crate::codecs::fields::Fields;
use crate::codecs::metadata::Metadata;
use crate::codecs::png::chunks;
use crate::codecs::tags::legacy_text;
use crate::codecs::{Format, PngColour};

/// The unit of a resolution that is more than an aspect ratio.
const METRES: u8 = 1;

pub fn header(file: &[u8], revision: Revision) -> Result<Header> {
    let mut fields = match chunks(file).next() {
        Some((b"IHDR", data)) => Fields::big(data),
        Some((b"CgBI", _)) => return Err(unsupported(Format::Png, "Apple's private CgBI layout")),
        Some(_) => return Err(damaged(Format::Png, "it does not start with a header")),
        None => return Err(cut_short(Format::Png)),
    };
    let (Some(width), Some(height), Some(&[bits, kind])) = (fields.u32(), fields.u32(), fields.take(2))
    else {
        return Err(cut_short(Format::Png));
    };
    let model = if matches!(kind, 0 | 4) { Model::Grey } else { Model::Rgb };
    let colours = colours(file, model, revision);
    let mut header =
        Header { colours, bits, indexed: kind == 3, ..Header::plain(Format::Png, width, height) };
    if let Some(mut control) = find(file, b"acTL").map(Fields::big) {
        let present = chunks(file).filter(|(name, _)| name == b"fcTL").count() as u32;
        let promised = control.u32().unwrap_or(0);
        let plays = control.u32().unwrap_or(0);
        let cut = memchr::memmem::rfind(file, b"IEND").is_none();
        if promised.min(present) > 0 {
            header = header.animated(promised.min(present - u32::from(cut)), plays, cut);
        }
    }
    Ok(header.oriented_by(metadata(file)))
}

fn find<'a>(file: &'a [u8], wanted: &[u8]) -> Option<&'a [u8]> {
    chunks(file).find(|(name, _)| *name == wanted).map(|(_, data)| data)
}

/// The chunks rank in the order `cICP`, `iCCP`, `sRGB`, then `gAMA` with `cHRM`.
fn colours(file: &[u8], model: Model, revision: Revision) -> Colours {
    const UNSPECIFIED: u8 = 2;
    // A profile that does not inflate is passed on as it is, to be reported as damaged.
    let icc = find(file, b"iCCP").map(|data| profile(data).unwrap_or_else(|| data.to_vec()));
    let is_first = revision == Revision::First;
    if let Some(code_points @ &[primaries, transfer, ..]) = find(file, b"cICP") {
        let icc = icc.filter(|_| is_first || primaries == UNSPECIFIED || transfer == UNSPECIFIED);
        let mut colours = Colours::with_code_points(icc.as_deref(), primaries.into(), transfer.into(), model);
        colours.narrow_range = !is_first && code_points.get(3) == Some(&0);
        return colours;
    }
    if is_first || icc.is_some() || find(file, b"sRGB").is_some() {
        return Colours::new(icc.as_deref(), model);
    }
    let numbers = |name: &[u8]| {
        let numbers = find(file, name).unwrap_or_default().as_chunks().0;
        numbers.iter().copied().map(u32::from_be_bytes).collect::<Vec<_>>()
    };
    let gamma = numbers(b"gAMA").first().copied();
    Colours::from_png_chunks(PngColour { gamma, chromaticities: numbers(b"cHRM").try_into().ok() }, model)
}

fn profile(data: &[u8]) -> Option<Vec<u8>> {
    let mut fields = Fields::big(data);
    fields.text()?;
    inflate(fields.at(1).rest)
}

fn inflate(data: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    flate2::read::ZlibDecoder::new(data).take(limits::METADATA_BYTES as u64).read_to_end(&mut plain).ok()?;
    (plain.len() < limits::METADATA_BYTES).then_some(plain)
}

fn metadata(file: &[u8]) -> Metadata {
    // Only the first few are inflated, or a small file could hold gigabytes of them.
    const TEXTS: usize = 24;
    let mut metadata = Metadata::default();
    let mut texts = 0;
    for (name, data) in chunks(file) {
        match name {
            b"eXIf" => metadata.exif = blocks::exif(data),
            b"pHYs" if data.get(8) == Some(&METRES) => {
                metadata.dpi = blocks::dpi_from_metres(Fields::big(data))
            }
            b"tEXt" | b"zTXt" | b"iTXt" if texts < TEXTS => {
                texts += usize::from(read_text(name, Fields::big(data), &mut metadata).is_some());
            }
            _ => {}
        }
    }
    metadata
}

/// Takes XMP from its standard chunk, the blocks that ImageMagick and exiftool store as text, and plain
/// texts. Returns none for ImageMagick's many copies of single tags.
fn read_text(chunk: &[u8], mut fields: Fields, metadata: &mut Metadata) -> Option<()> {
    let keyword = fields.text()?;
    let text = || text(chunk, fields);
    let block = || from_hex(&text()?);
    match keyword {
        b"XML:com.adobe.xmp" => metadata.xmp = text(),
        b"Raw profile type xmp" => metadata.xmp = metadata.xmp.take().or_else(block),
        b"Raw profile type exif" | b"Raw profile type APP1" => {
            metadata.exif = metadata.exif.take().or_else(|| blocks::exif(&block()?));
        }
        b"Raw profile type iptc" | b"Raw profile type 8bim" => {
            metadata.iptc = metadata.iptc.take().or_else(|| blocks::iptc(&block()?));
        }
        _ if keyword.starts_with(b"exif:") => return None,
        _ => {
            let keyword = keyword.iter().copied().map(char::from).collect();
            let text = text().filter(|text| text.len() <= limits::METADATA_BYTES / 16);
            metadata.texts.extend(text.map(|text| (keyword, legacy_text(&text))));
        }
    }
    Some(())
}

fn text(chunk: &[u8], mut fields: Fields) -> Option<Vec<u8>> {
    let compressed = match chunk {
        b"tEXt" => false,
        b"zTXt" => fields.u8().is_some(),
        _ => {
            let flags = fields.take(2)?;
            let (_language, _translation) = (fields.text()?, fields.text()?);
            flags[0] == 1
        }
    };
    if compressed { inflate(fields.rest) } else { Some(fields.rest.to_vec()) }
}

/// A raw profile is a name, a length, then lines of hexadecimal digits.
fn from_hex(text: &[u8]) -> Option<Vec<u8>> {
    let words = str::from_utf8(text).ok()?.split_whitespace().skip(2);
    let digits: Vec<u32> = words.flat_map(str::chars).map(|c| c.to_digit(16)).collect::<Option<_>>()?;
    Some(digits.as_chunks().0.iter().map(|[high, low]| (high * 16 + low) as u8).collect())
}
