//! What EXIF tags mean, and which of them a saved file keeps.

use super::{Cleaned, Policy, Target};
use crate::codecs::tags::kind::{LONG, SHORT};
use crate::codecs::tags::*;

const GPS_VERSION: u16 = 0;

/// The main directory of a block. Later ones, such as a thumbnail's, are not read.
pub fn parse(block: &[u8]) -> Option<Directory> {
    let tiff = block.strip_prefix(b"Exif\0\0").unwrap_or(block);
    Some(Tags::first(tiff).filter(|_| starts_block(tiff))?.to_directory(usize::MAX))
}

/// Whether `bytes` begin with the mark of either byte order.
pub fn starts_block(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*")
}

pub fn camera(main: &Directory) -> Option<String> {
    let name = match (main.text(MAKE), main.text(MODEL)) {
        (Some(make), Some(model)) => {
            // Many models repeat the brand, as "NIKON D90" by "NIKON CORPORATION" does.
            let brand = make.split_whitespace().next().unwrap_or_default().to_lowercase();
            if model.to_lowercase().starts_with(&brand) { model } else { format!("{make} {model}") }
        }
        (make, model) => make.or(model)?,
    };
    Some(name.chars().take(80).collect())
}

pub fn dpi(main: &Directory) -> Option<[f64; 2]> {
    let units_an_inch = match main.number(RESOLUTION_UNIT) {
        None | Some(2) => 1.0,
        Some(3) => 2.54,
        Some(_) => return None,
    };
    let dpi = [main.ratio(X_RESOLUTION)?, main.ratio(Y_RESOLUTION)?].map(|dots| dots * units_an_inch);
    dpi.iter().all(|&dots| dots > 0.0).then_some(dpi)
}

/// Cameras with no fix still write a GPS directory, holding only its version.
pub fn has_location(main: &Directory) -> bool {
    main.children.get(&GPS).is_some_and(|gps| gps.fields.keys().any(|&tag| tag != GPS_VERSION))
}

/// Whether a tag describes the photograph. The rest describe how the source stored its pixels,
/// point into it, or are private to a maker and may hide a preview or a place.
fn describes_photograph(tag: u16) -> bool {
    match tag {
        GPS | MAKER_NOTE | INTEROPERABILITY | SUBJECT_AREA | SUBJECT_POINT => false,
        // Size, title, camera, orientation, resolution, software, date, artist and chroma siting.
        WIDTH | HEIGHT | 269..=272 | ORIENTATION | 282 | 283 | 285 | 296 | 305 | 306 | ARTIST | 316 | 531 => {
            true
        }
        // Rating, copyright, and Windows' title, comment, author and keywords.
        0x4746 | 0x4749 | COPYRIGHT | 0x9c9b..=0x9c9f => true,
        // The ranges in which the EXIF standard records exposure, time, lens and scene.
        0x829a | 0x829d | 0x8822..=0x8835 | 0x9000..=0x9292 | 0x9400..=0x9405 | 0xa000..=0xa462 => true,
        _ => false,
    }
}

fn holds_picture(field: &Field) -> bool {
    const SMALLEST_PICTURE: usize = 64;
    let signatures: [&[u8]; 2] = [b"\xff\xd8\xff", b"\x89PNG"];
    field.bytes.len() > SMALLEST_PICTURE
        && signatures.iter().any(|signature| memchr::memmem::find(&field.bytes, signature).is_some())
}

pub fn clean(block: &[u8], target: &Target) -> Option<Cleaned> {
    let mut main = parse(block)?;
    if target.policy != Policy::Keep {
        main.children.remove(&GPS);
    }
    describe(&mut main, target);
    if let Some(details) = main.children.get_mut(&EXIF) {
        describe(details, target);
    }
    if let Some(dpi) = target.dpi {
        main.set_dpi(dpi);
    }
    main.children.retain(|_, child| !child.fields.is_empty());
    if main == (Directory { big_endian: main.big_endian, ..Directory::default() }) {
        return Some(Cleaned { bytes: Vec::new(), shortened: false });
    }
    let mut cleaned = Cleaned { bytes: main.to_bytes(), shortened: false };
    let mut longest = target.block_bytes;
    while cleaned.bytes.len() > target.block_bytes {
        longest = Some(longest / 2).filter(|&length| length > 0)?;
        main.fields.retain(|_, field| field.bytes.len() <= longest);
        for child in main.children.values_mut() {
            child.fields.retain(|_, field| field.bytes.len() <= longest);
        }
        cleaned = Cleaned { bytes: main.to_bytes(), shortened: true };
    }
    Some(cleaned)
}

/// Leaves in one directory only what is true of the saved picture.
fn describe(directory: &mut Directory, target: &Target) {
    directory.fields.retain(|&tag, field| describes_photograph(tag) && !holds_picture(field));
    let facts = [
        (ORIENTATION, SHORT, 1),
        (COLOUR_SPACE, SHORT, if target.srgb { 1 } else { 0xffff }),
        (WIDTH, LONG, target.width),
        (HEIGHT, LONG, target.height),
        (PIXELS_ACROSS, LONG, target.width),
        (PIXELS_DOWN, LONG, target.height),
    ];
    for (tag, kind, value) in facts {
        if directory.fields.contains_key(&tag) {
            directory.set(tag, kind, &[value]);
        }
    }
}
