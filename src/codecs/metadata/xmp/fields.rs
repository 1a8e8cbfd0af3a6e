//! The XMP properties behind the fields that `--set` writes and `metadata` reads.

use roxmltree::Node;

use super::packet::{Property, RDF, apply, parse, properties};
use super::places::MWG_REGIONS;
use crate::codecs::metadata::field::{Edits, Field};

const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";
const BASIC: &str = "http://ns.adobe.com/xap/1.0/";
const PHOTOSHOP: &str = "http://ns.adobe.com/photoshop/1.0/";
const TIFF: &str = "http://ns.adobe.com/tiff/1.0/";
const EXIF: &str = "http://ns.adobe.com/exif/1.0/";
const LIGHTROOM: &str = "http://ns.adobe.com/lightroom/1.0/";
const MICROSOFT: &str = "http://ns.microsoft.com/photo/1.0";
const DIGIKAM: &str = "http://www.digikam.org/ns/1.0/";

/// A field's schema and name, then those of the copies that other programs keep of it.
fn names_of(field: Field) -> &'static [(&'static str, &'static str)] {
    match field {
        Field::Copyright => &[(DUBLIN_CORE, "rights"), (TIFF, "Copyright")],
        Field::Artist => &[(DUBLIN_CORE, "creator"), (TIFF, "Artist")],
        Field::Title => &[(DUBLIN_CORE, "title")],
        Field::Caption => &[(DUBLIN_CORE, "description"), (TIFF, "ImageDescription")],
        Field::Keywords => &[
            (DUBLIN_CORE, "subject"),
            (LIGHTROOM, "hierarchicalSubject"),
            (MICROSOFT, "LastKeywordXMP"),
            (DIGIKAM, "TagsList"),
        ],
        Field::Rating => &[(BASIC, "Rating"), (MICROSOFT, "Rating")],
        Field::Date => &[(PHOTOSHOP, "DateCreated"), (EXIF, "DateTimeOriginal")],
    }
}

fn has_name(property: &Property, (schema, name): (&str, &str)) -> bool {
    property.name == name && property.schema.trim_end_matches('/') == schema.trim_end_matches('/')
}

/// The texts of the properties that `wanted` picks.
fn texts(packet: &[u8], wanted: impl Fn(&Property) -> bool) -> Vec<String> {
    let Some(document) = parse(packet) else { return Vec::new() };
    // The texts of one that lies inside another are among that one's.
    let mut end = 0;
    let is_outermost = |property: &Property| {
        let is_after = property.whole.start >= end;
        end = end.max(property.whole.end);
        is_after
    };
    properties(document.root())
        .filter(wanted)
        .filter(is_outermost)
        .flat_map(|property| property.texts())
        .collect()
}

pub fn values(packet: &[u8], field: Field) -> Vec<String> {
    // Microsoft's rating is in percent.
    let names = names_of(field).iter().filter(|(schema, _)| *schema != MICROSOFT);
    let mut found = names.map(|&name| texts(packet, |property| has_name(property, name)));
    let mut values = found.find(|values| !values.is_empty()).unwrap_or_default();
    if !matches!(field, Field::Artist | Field::Keywords) {
        // Further items are translations.
        values.truncate(1);
    }
    values
}

/// The names on face tags.
pub fn people(packet: &[u8]) -> Vec<String> {
    texts(packet, |property| {
        has_name(property, (MWG_REGIONS, "Name")) || property.name == "PersonDisplayName"
    })
}

/// The names of where the picture was taken, the most exact first.
pub fn place(packet: &[u8]) -> Vec<String> {
    let first = |name| texts(packet, |property| property.name == name).into_iter().next();
    ["Location", "City", "State", "Country"].into_iter().filter_map(first).collect()
}

/// Degrees north and east, which XMP writes as `48,51.5N` or `48,51,30N`.
pub fn coordinates(packet: &[u8]) -> Option<[f64; 2]> {
    let degrees = |name| {
        let text = texts(packet, |property| has_name(property, (EXIF, name))).pop()?;
        let parts = text.trim_end_matches(['N', 'S', 'E', 'W']).split(',').zip([1.0, 60.0, 3600.0]);
        let sum: Option<f64> =
            parts.map(|(part, per_degree)| Some(part.parse::<f64>().ok()? / per_degree)).sum();
        sum.filter(|sum| sum.is_finite()).map(|sum| if text.ends_with(['S', 'W']) { -sum } else { sum })
    };
    Some([degrees("GPSLatitude")?, degrees("GPSLongitude")?])
}

/// The packet with `edits` made; none if there was none and nothing is added.
pub fn set(packet: Option<&[u8]>, edits: &Edits) -> Option<Vec<u8>> {
    let added: String = edits.iter().filter(|(_, values)| !values.is_empty()).map(element).collect();
    let blank = format!(
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='{RDF}'><rdf:Description rdf:about=''/></rdf:RDF></x:xmpmeta>"
    );
    let existing = packet.and_then(parse).filter(|document| last_description(document.root()).is_some());
    let document = existing.or_else(|| parse(blank.as_bytes()).filter(|_| !added.is_empty()))?;
    let root = document.root_element();
    let is_edited = |property: &Property| {
        edits.keys().flat_map(|&field| names_of(field)).any(|&name| has_name(property, name))
    };
    let mut splices: Vec<_> = properties(root).filter(is_edited).map(|property| property.removal()).collect();
    if !added.is_empty() {
        // Every description in a packet must be about the same thing.
        let last = last_description(root)?;
        let about = escaped(last.attribute((RDF, "about")).unwrap_or_default());
        let description = format!(
            "<rdf:Description rdf:about=\"{about}\" xmlns:rdf='{RDF}' xmlns:dc='{DUBLIN_CORE}' \
             xmlns:xmp='{BASIC}' xmlns:photoshop='{PHOTOSHOP}'>\n{added}</rdf:Description>"
        );
        // Those that the edits leave empty go, so that setting fields again does not grow the file.
        let is_emptied = |description: &Node| {
            let mut own = description.children().filter_map(|child| properties(child).next());
            description.attributes().all(|attribute| attribute.name() == "about")
                && own.all(|property| is_edited(&property))
        };
        let earlier = last.prev_siblings().skip(1).filter(|node| node.has_tag_name((RDF, "Description")));
        splices.extend(earlier.filter(is_emptied).map(|description| (description.range(), String::new())));
        let place = last.range();
        splices.push(if is_emptied(&last) {
            (place, description)
        } else {
            (place.end..place.end, format!("\n{description}"))
        });
    }
    Some(apply(root, splices).into_bytes())
}

fn last_description<'a>(root: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    root.descendants().find(|node| node.has_tag_name((RDF, "RDF")))?.last_element_child()
}

fn element((&field, values): (&Field, &Vec<String>)) -> String {
    let list = |kind: &str, attribute: &str| {
        let item = |value: &String| format!("<rdf:li{attribute}>{}</rdf:li>", escaped(value));
        format!("<rdf:{kind}>{}</rdf:{kind}>", values.iter().map(item).collect::<String>())
    };
    let (prefix, content) = match field {
        Field::Copyright | Field::Title | Field::Caption => ("dc", list("Alt", " xml:lang='x-default'")),
        Field::Artist => ("dc", list("Seq", "")),
        Field::Keywords => ("dc", list("Bag", "")),
        Field::Rating => ("xmp", escaped(&values.concat())),
        Field::Date => ("photoshop", escaped(&values.concat())),
    };
    let (_, name) = names_of(field)[0];
    format!("<{prefix}:{name}>{content}</{prefix}:{name}>\n")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
