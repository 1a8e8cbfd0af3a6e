//! Edits an XMP packet in place, so that whatever is not touched stays exactly as it was written.
//! The XMP crates either only write new packets or bind Adobe's C++ toolkit.

mod fields;
mod packet;
mod places;

pub use fields::{coordinates, people, place, set, values};
use packet::{Property, Splice, apply, parse, properties, shorten};
use roxmltree::Node;

use super::{Cleaned, Policy, Target};

/// Parts of the names of the schemas that hold, or point to, a second picture, a sound or a video.
const ATTACHMENT_SCHEMAS: [&str; 11] = [
    "ns.adobe.com/xap/1.0/g/img",
    "ns.adobe.com/xmp/note",
    "ns.adobe.com/hdr-gain-map",
    "ns.apple.com/HDRGainMap",
    "ns.apple.com/pixeldatainfo",
    "ns.apple.com/depthData",
    "ns.google.com/photos/1.0/audio",
    "ns.google.com/photos/1.0/container",
    "ns.google.com/photos/1.0/depthmap",
    "ns.google.com/photos/1.0/image",
    "ns.google.com/photos/dd/",
];

fn is_location(property: &Property) -> bool {
    let name = property.name.to_ascii_lowercase();
    // Drones write "GpsLongtitude", and their own names for height.
    let coordinate = ["latitude", "longitude", "longtitude", "altitude"].iter().any(|w| name.contains(w));
    let place = ["city", "state", "country", "countrycode", "sublocation", "earthpose"];
    coordinate
        || ["gps", "location", "geo"].iter().any(|start| name.starts_with(start))
        || place.contains(&name.as_str())
        || property.schema.contains("wgs84")
}

fn is_attachment(property: &Property) -> bool {
    let names = ["Thumbnail", "MotionPhoto", "MicroVideo", "MakerNote", "HdrPlusMakernote", "Preview"];
    // How JPEG, PNG and GIF files begin in Base64.
    let pictures = ["/9j/", "iVBORw0KGg", "R0lGOD", "data:image/"];
    ATTACHMENT_SCHEMAS.iter().any(|schema| property.schema.contains(schema))
        || names.iter().any(|start| property.name.starts_with(start))
        || pictures.iter().any(|start| property.value.trim_start().starts_with(start))
}

/// The change that makes a property true of the saved file, if it needs one.
fn update(property: &Property, target: &Target) -> Option<Splice> {
    if is_attachment(property) || (is_location(property) && target.policy != Policy::Keep) {
        return Some(property.removal());
    }
    let schema = property.schema.strip_prefix("http://ns.adobe.com/")?;
    let resolution = |axis: usize| Some(format!("{}/1000", (target.dpi?[axis] * 1000.0).round()));
    let value = match (schema.trim_end_matches("/1.0/"), property.name) {
        ("tiff", "Orientation") => target.orientation_value().to_string(),
        ("tiff", "ImageWidth") | ("exif", "PixelXDimension") => target.width.to_string(),
        ("tiff", "ImageLength" | "ImageHeight") | ("exif", "PixelYDimension") => target.height.to_string(),
        ("tiff", "XResolution") => resolution(0)?,
        ("tiff", "YResolution") => resolution(1)?,
        ("tiff", "ResolutionUnit") => target.dpi.map(|_| "2".into())?,
        ("exif", "ColorSpace") => if target.srgb { "1" } else { "65535" }.into(),
        ("photoshop", "ICCProfile" | "ColorMode") => return Some(property.removal()),
        _ => return None,
    };
    Some(property.replacement(value))
}

pub fn has_location(packet: &[u8]) -> bool {
    match parse(packet) {
        Some(document) => properties(document.root()).any(|property| is_location(&property)),
        None => memchr::memmem::find(packet, b"GPSL").is_some(),
    }
}

pub fn clean(packet: &[u8], target: &Target) -> Option<Cleaned> {
    let document = parse(packet)?;
    let root = document.root_element();
    let places::Moved { mut splices, lost } = places::follow(root, target);
    splices.extend(properties(root).filter_map(|property| update(&property, target)));
    splices.extend(root.descendants().filter(Node::is_comment).map(|node| (node.range(), String::new())));
    let text = apply(root, splices);
    let shortened = text.len() > target.block_bytes;
    let text = if shortened { shorten(&text, target.block_bytes)? } else { text };
    Some(Cleaned { bytes: text.into_bytes(), shortened, lost_places: lost })
}
