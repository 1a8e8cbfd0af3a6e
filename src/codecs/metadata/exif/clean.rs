//! Which EXIF tags a saved file keeps, and how they are made true of it.

use super::parse;
use crate::codecs::metadata::mapping::UnitRect;
use crate::codecs::metadata::{Cleaned, Policy, Target};
use crate::codecs::tags::kind::{LONG, RATIONAL, SHORT};
use crate::codecs::tags::*;
use crate::pixels::turn::Turn;

/// Whether a tag describes the photograph. The rest describe how the source stored its pixels,
/// point into it, or are private to a maker and may hide a preview or a place.
fn describes_photograph(tag: u16) -> bool {
    match tag {
        GPS | MAKER_NOTE | INTEROPERABILITY => false,
        // Size, title, camera, orientation, resolution, software, date, artist and chroma siting.
        WIDTH | HEIGHT | 269..=272 | ORIENTATION | 282 | 283 | 285 | 296 | 305 | 306 | ARTIST | 316 | 531 => {
            true
        }
        RATING | RATING_PERCENT | COPYRIGHT | WINDOWS_TITLE..=WINDOWS_SUBJECT => true,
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
    let mut cleaned = Cleaned::default();
    if target.policy != Policy::Keep {
        main.children.remove(&GPS);
    }
    cleaned.lost_places = describe(&mut main, target);
    if let Some(details) = main.children.get_mut(&EXIF) {
        cleaned.lost_places |= describe(details, target);
    }
    if let Some(dpi) = target.dpi {
        main.set_dpi(dpi);
    }
    main.children.retain(|_, child| !child.fields.is_empty());
    if main.is_empty() {
        return Some(cleaned);
    }
    cleaned.bytes = main.to_bytes();
    let mut longest = target.block_bytes;
    while cleaned.bytes.len() > target.block_bytes {
        longest = Some(longest / 2).filter(|&length| length > 0)?;
        main.fields.retain(|_, field| field.bytes.len() <= longest);
        for child in main.children.values_mut() {
            child.fields.retain(|_, field| field.bytes.len() <= longest);
        }
        cleaned.bytes = main.to_bytes();
        cleaned.shortened = true;
    }
    Some(cleaned)
}

/// `block`, or a new one, with an orientation for pixels that are not stored upright.
pub fn with_orientation(block: Option<&[u8]>, target: &Target) -> Vec<u8> {
    let mut main = block.and_then(parse).unwrap_or_default();
    main.set(ORIENTATION, SHORT, &[target.orientation_value()]);
    main.to_bytes()
}

/// Leaves in one directory only what is true of the saved picture. True if a marked place had to go.
fn describe(directory: &mut Directory, target: &Target) -> bool {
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
    rescale_focal_plane(directory, target);
    let mut lost = false;
    for tag in [SUBJECT_AREA, SUBJECT_POINT] {
        let numbers: Vec<u32> = directory.numbers(tag).collect();
        match moved_subject(&numbers, target) {
            Some(moved) => directory.set(tag, SHORT, &moved),
            None => lost |= directory.fields.remove(&tag).is_some(),
        }
    }
    lost
}

/// A centre in pixels, then nothing, a diameter, or a width and a height.
fn moved_subject(numbers: &[u32], target: &Target) -> Option<Vec<u32>> {
    let (centre, size) = match *numbers {
        [x, y] => ([x, y], [0, 0]),
        [x, y, diameter] => ([x, y], [diameter; 2]),
        [x, y, width, height] => ([x, y], [width, height]),
        _ => return None,
    };
    let fractions =
        |pair: [u32; 2]| [0, 1].map(|axis| f64::from(pair[axis]) / f64::from(target.source_size[axis]));
    let moved = target.mapping?.apply(UnitRect::centred(fractions(centre), fractions(size)))?;
    let [x, y] = moved.centre();
    let sides = [target.width, target.height].into_iter().cycle();
    let pixels = [x, y, moved.width, moved.height].into_iter().zip(sides).take(numbers.len());
    pixels
        .map(|(share, side)| u16::try_from((share * f64::from(side)).round() as u32).ok().map(u32::from))
        .collect()
}

/// These count pixels for each unit of the sensor, from which programs work out the angle of view.
fn rescale_focal_plane(directory: &mut Directory, target: &Target) {
    let tags = [FOCAL_PLANE_ACROSS, FOCAL_PLANE_DOWN];
    let [Some(across), Some(down)] = tags.map(|tag| directory.ratio(tag)) else { return };
    let Some((mapping, scale)) = target.mapping.zip(target.scale()) else { return };
    if mapping.turn == Turn::NONE && scale == [1.0; 2] {
        return;
    }
    let densities = if mapping.turn.transpose { [down, across] } else { [across, down] };
    for ((tag, density), factor) in tags.into_iter().zip(densities).zip(scale) {
        directory.set(tag, RATIONAL, &[(density * factor * 1000.0).round() as u32, 1000]);
    }
}
