//! Edits an XMP packet in place, so that whatever is not touched stays exactly as it was written.

use std::cmp::Reverse;
use std::ops::Range;

use roxmltree::{Document, Node};

use super::{Cleaned, Policy, Target};
use crate::codecs::xml;

const OPENING: &str = "<?xpacket begin=\"\u{feff}\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n";
const CLOSING: &str = "\n<?xpacket end=\"w\"?>";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";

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

/// XMP writes a property either as an element or as an attribute.
struct Property<'a> {
    schema: &'a str,
    name: &'a str,
    value: &'a str,
    whole: Range<usize>,
    /// Where its text is, if it is a simple value.
    text: Option<Range<usize>>,
}

impl Property<'_> {
    fn is_location(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        // Drones write "GpsLongtitude", and their own names for height.
        let coordinate = ["latitude", "longitude", "longtitude", "altitude"].iter().any(|w| name.contains(w));
        let place = ["city", "state", "country", "countrycode", "sublocation", "earthpose"];
        coordinate
            || ["gps", "location", "geo"].iter().any(|start| name.starts_with(start))
            || place.contains(&name.as_str())
            || self.schema.contains("wgs84")
    }

    fn is_attachment(&self) -> bool {
        let names = ["Thumbnail", "MotionPhoto", "MicroVideo", "MakerNote", "HdrPlusMakernote", "Preview"];
        // How JPEG, PNG and GIF files begin in Base64.
        let pictures = ["/9j/", "iVBORw0KGg", "R0lGOD", "data:image/"];
        ATTACHMENT_SCHEMAS.iter().any(|schema| self.schema.contains(schema))
            || names.iter().any(|start| self.name.starts_with(start))
            || pictures.iter().any(|start| self.value.trim_start().starts_with(start))
    }

    /// What takes the place of which part, if the property cannot stay as it is.
    fn edit(&self, target: &Target) -> Option<(Range<usize>, String)> {
        let removal = (self.whole.clone(), String::new());
        if self.is_attachment() || (self.is_location() && target.policy != Policy::Keep) {
            return Some(removal);
        }
        let schema = self.schema.strip_prefix("http://ns.adobe.com/")?;
        let resolution = |axis: usize| Some(format!("{}/1000", (target.dpi?[axis] * 1000.0).round()));
        let value = match (schema.trim_end_matches("/1.0/"), self.name) {
            ("tiff", "Orientation") => "1".into(),
            ("tiff", "ImageWidth") | ("exif", "PixelXDimension") => target.width.to_string(),
            ("tiff", "ImageLength" | "ImageHeight") | ("exif", "PixelYDimension") => {
                target.height.to_string()
            }
            ("tiff", "XResolution") => resolution(0)?,
            ("tiff", "YResolution") => resolution(1)?,
            ("tiff", "ResolutionUnit") => target.dpi.map(|_| "2".into())?,
            ("exif", "ColorSpace") => if target.srgb { "1" } else { "65535" }.into(),
            ("photoshop", "ICCProfile" | "ColorMode") => return Some(removal),
            _ => return None,
        };
        Some(self.text.clone().map_or(removal, |text| (text, value)))
    }
}

/// The properties that one node holds: itself, and its attributes.
fn properties<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Property<'a>> {
    let element = node.is_element().then(|| Property {
        schema: node.tag_name().namespace().unwrap_or_default(),
        name: node.tag_name().name(),
        value: node.text().unwrap_or_default(),
        whole: node.range(),
        text: node.first_child().filter(|only| only.is_text() && !only.has_siblings()).map(|t| t.range()),
    });
    element.into_iter().chain(node.attributes().map(|attribute| Property {
        schema: attribute.namespace().unwrap_or_default(),
        name: attribute.name(),
        value: attribute.value(),
        whole: attribute.range(),
        text: Some(attribute.range_value()),
    }))
}

/// The packet as a document, without the padding and stray bytes that follow many.
fn parse(packet: &[u8]) -> Option<Document<'_>> {
    let (start, end) = (memchr::memchr(b'<', packet)?, memchr::memrchr(b'>', packet)?);
    let text = str::from_utf8(packet.get(start..=end)?).ok()?;
    Document::parse(Some(text).filter(|text| is_shallow(text))?).ok()
}

/// Whether the parser, which recurses into each element, can read `text` on an ordinary stack.
fn is_shallow(mut text: &str) -> bool {
    const DEEPEST: u32 = 100;
    let mut depth = 0_u32;
    while let Some((_, tag)) = text.split_once('<').filter(|_| depth <= DEEPEST) {
        let mut asides = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter();
        if let Some((inside, closing)) =
            asides.find_map(|(open, close)| Some((tag.strip_prefix(open)?, close)))
        {
            text = inside.split_once(closing).map_or("", |(_, rest)| rest);
            continue;
        }
        let end = xml::find_unquoted(tag.as_bytes(), b">");
        let inside;
        (inside, text) = tag.split_at(end.unwrap_or(tag.len()));
        depth = if inside.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + u32::from(!inside.ends_with('/'))
        };
    }
    depth <= DEEPEST
}

/// The first text of a Dublin Core property, which is usually a list.
pub fn dublin_core(packet: &[u8], name: &str) -> Option<String> {
    let document = parse(packet)?;
    let name = ("http://purl.org/dc/elements/1.1/", name);
    let listed =
        document.descendants().filter(|node| node.has_tag_name(name)).flat_map(|node| node.descendants());
    let plain = document.descendants().filter_map(|node| node.attribute(name));
    let mut texts = listed.filter_map(|node| node.text()).chain(plain).map(str::trim);
    texts.find(|text| !text.is_empty()).map(Into::into)
}

pub fn has_location(packet: &[u8]) -> bool {
    match parse(packet) {
        Some(document) => document.descendants().flat_map(properties).any(|found| found.is_location()),
        None => memchr::memmem::find(packet, b"GPSL").is_some(),
    }
}

pub fn clean(packet: &[u8], target: &Target) -> Option<Cleaned> {
    let document = parse(packet)?;
    let root = document.root_element();
    let comments = root.descendants().filter(Node::is_comment).map(|node| (node.range(), String::new()));
    let edits = root.descendants().flat_map(properties).filter_map(|property| property.edit(target));
    let text = apply(root, edits.chain(comments).collect());
    if text.len() <= target.block_bytes {
        return Some(Cleaned { bytes: text.into_bytes(), shortened: false });
    }
    Some(Cleaned { bytes: shorten(&text, target.block_bytes)?.into_bytes(), shortened: true })
}

/// The packet without its longest properties, which are edit histories far more often than credits.
fn shorten(text: &str, limit: usize) -> Option<String> {
    let document = Document::parse(text).ok()?;
    let subjects = document.descendants().filter(|node| node.has_tag_name((RDF, "RDF")));
    let subjects = subjects.take(1).flat_map(|all| all.children());
    let mut spans: Vec<_> = subjects
        .flat_map(|subject| {
            let elements = subject.children().filter(Node::is_element).map(|node| node.range());
            elements.chain(subject.attributes().map(|attribute| attribute.range()))
        })
        .collect();
    spans.sort_by_key(|span| Reverse(span.len()));
    let mut length = text.len();
    let removals = spans.into_iter().take_while(|span| {
        let too_long = length > limit;
        length -= span.len();
        too_long
    });
    let text = apply(document.root_element(), removals.map(|span| (span, String::new())).collect());
    (text.len() <= limit).then_some(text)
}

/// A packet of `root` with the edits made. An edit inside a removed part has nothing left to do.
fn apply(root: Node, mut edits: Vec<(Range<usize>, String)>) -> String {
    let source = root.document().input_text();
    let mut done = root.range().start;
    edits.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    let mut text = String::from(OPENING);
    for (span, replacement) in edits {
        if let Some(kept) = source.get(done..span.start) {
            text.extend([kept, &replacement]);
            done = span.end;
        }
    }
    text + source.get(done..root.range().end).unwrap_or_default() + CLOSING
}
