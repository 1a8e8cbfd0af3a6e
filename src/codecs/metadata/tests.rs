//! Cleaning of blocks that are sound, overlong and damaged.

use super::*;
use crate::base::code::NoticeCode;
use crate::codecs::Format;
use crate::codecs::tags::kind::{LONG, SHORT, UNDEFINED};
use crate::codecs::tags::{EXIF, Field, GPS};

const PLACE: &str = "Timbuktu";

fn target() -> Target {
    Target::plain(Format::Jpeg, 30, 20)
}

fn text(value: &str) -> Field {
    Field { kind: 2, bytes: format!("{value}\0").into_bytes() }
}

fn exif(big_endian: bool) -> Directory {
    let mut main = Directory { big_endian, ..Directory::default() };
    let mut details = main.clone();
    let mut gps = main.clone();
    main.fields.extend([(271, text("NIKON CORPORATION")), (272, text("NIKON D90"))]);
    main.set(tags::ORIENTATION, SHORT, &[6]);
    details.set(0xa002, LONG, &[4000]);
    details.fields.insert(0x927c, Field { kind: UNDEFINED, bytes: b"maker's preview".to_vec() });
    gps.fields.insert(0x1c, text(PLACE));
    main.children.extend([(EXIF, details), (GPS, gps)]);
    main
}

fn xmp(attributes: &str, elements: &str) -> Metadata {
    let packet = format!(
        r#"<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
        <rdf:Description xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:t="http://ns.adobe.com/tiff/1.0/"
        xmlns:depth="http://ns.google.com/photos/1.0/depthmap/" xmlns:my="urn:mine" my:Credit="Ada" {attributes}>
        {elements}</rdf:Description></rdf:RDF></x:xmpmeta>"#
    );
    Metadata { xmp: Some(packet.into_bytes()), ..Metadata::default() }
}

fn everything() -> Metadata {
    Metadata {
        exif: Some(exif(true).to_bytes()),
        iptc: Some([b"\x1c\x02\x74\0\x03Ada\x1c\x02\x5a\0\x08", PLACE.as_bytes()].concat()),
        ..xmp(r#"e:GPSAreaInformation="Timbuktu""#, "<e:GPSLatitude>Timbuktu</e:GPSLatitude>")
    }
}

fn saved(metadata: &Metadata, target: &Target) -> (String, Vec<NoticeCode>) {
    let mut notices = Vec::new();
    let Metadata { exif, xmp, iptc, .. } = metadata.carried(target, &Edits::new(), &mut notices);
    let bytes: Vec<u8> = [exif, xmp, iptc].into_iter().flatten().flatten().collect();
    (String::from_utf8_lossy(&bytes).into(), notices.into_iter().map(|notice| notice.code).collect())
}

#[test]
fn exif_is_read_and_rewritten_in_either_byte_order() {
    for big_endian in [false, true] {
        let source = Metadata { exif: Some(exif(big_endian).to_bytes()), ..Metadata::default() };
        assert_eq!(source.directory(), Some(exif(big_endian)));
        assert_eq!(
            (source.orientation(), source.camera().unwrap()),
            (Turn::clockwise(1), "NIKON D90".into())
        );
        let cleaned =
            source.carried(&Target { dpi: Some([300.0, 72.5]), ..target() }, &Edits::new(), &mut Vec::new());
        assert_eq!((cleaned.orientation(), cleaned.exif_dpi()), (Turn::NONE, Some([300.0, 72.5])));
        assert_eq!(cleaned.directory().unwrap().children[&EXIF].number(0xa002), Some(30));
    }
}

#[test]
fn only_keep_carries_the_location_and_nothing_carries_a_maker_note() {
    let (kept, notices) = saved(&everything(), &Target { policy: Policy::Keep, ..target() });
    assert_eq!((kept.matches(PLACE).count(), kept.contains("preview"), notices.len()), (4, false, 0));
    let (usual, notices) = saved(&everything(), &target());
    assert_eq!((usual.contains(PLACE), usual.matches("Ada").count()), (false, 2));
    assert_eq!(notices, [NoticeCode::LocationRemoved]);
    assert_eq!(saved(&everything(), &Target { policy: Policy::Strip, ..target() }).0, "");
}

#[test]
fn xmp_is_updated_and_loses_attachments_whatever_its_prefixes() {
    let elements = "<e:PixelXDimension>4000</e:PixelXDimension><my:Look>/9j/4AAQ</my:Look><!-- aside -->";
    let (text, _) = saved(&xmp(r#"t:Orientation='6' depth:Data="hidden""#, elements), &target());
    assert!(text.contains("t:Orientation='1'") && text.contains(">30</e:PixelXDimension>"), "{text}");
    assert!(!["hidden", "/9j/", "aside"].iter().any(|word| text.contains(word)), "{text}");
    roxmltree::Document::parse(&text).unwrap();
}

#[test]
fn an_overlong_block_loses_its_longest_values_first() {
    let mut main = exif(false);
    main.fields.insert(270, text(&"long ".repeat(20_000)));
    let history = format!("<my:History>{}</my:History>", "long ".repeat(20_000));
    let (text, notices) = saved(&Metadata { exif: Some(main.to_bytes()), ..xmp("", &history) }, &target());
    assert!(text.contains("NIKON D90") && text.contains("Ada") && !text.contains("long"));
    assert_eq!(
        notices,
        [NoticeCode::LocationRemoved, NoticeCode::MetadataDropped, NoticeCode::MetadataDropped]
    );
}

#[test]
fn endlessly_nested_xmp_is_left_out() {
    for level in ["<my:a>", "<my:a my:b='/>'>", "<my:a><!--></my:a>-->"] {
        assert_eq!(
            saved(&xmp("", &level.repeat(100_000)), &target()),
            ("".into(), vec![NoticeCode::MetadataDropped])
        );
    }
}

#[test]
fn damaged_blocks_never_panic_or_keep_a_readable_location() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..3000 {
        let mut source = everything();
        for block in [&mut source.exif, &mut source.xmp, &mut source.iptc].into_iter().flatten() {
            let place = random.usize(..block.len());
            if random.bool() { block[place] = random.u8(..) } else { block.truncate(place) }
        }
        let _ = (source.orientation(), source.summary(), source.exif_dpi());
        assert!(!source.carried(&target(), &Edits::new(), &mut Vec::new()).has_location(), "{source:?}");
    }
}
