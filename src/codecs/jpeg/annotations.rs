//! The segments that describe a picture: resolution, EXIF, XMP, the colour profile and IPTC.

use super::segments::{self, APP, MAX_BODY, Segment, number, put};
use crate::base::error::{Error, Result};
use crate::base::limits::METADATA_BYTES;
use crate::codecs::decoder::blocks::{self, IPTC_RESOURCE};
use crate::codecs::metadata::Metadata;
use crate::codecs::metadata::exif::starts_block;

/// A kind of segment: its marker, and the signature that its body starts with.
#[derive(Clone, Copy)]
pub struct Kind(u8, &'static [u8]);

pub const JFIF: Kind = Kind(APP, b"JFIF\0");
pub const ADOBE: Kind = Kind(APP + 14, b"Adobe");
const EXIF: Kind = Kind(APP + 1, b"Exif\0\0");
const XMP: Kind = Kind(APP + 1, b"http://ns.adobe.com/xap/1.0/\0");
const XMP_EXTENSION: Kind = Kind(APP + 1, b"http://ns.adobe.com/xmp/extension/\0");
const PROFILE: Kind = Kind(APP + 2, b"ICC_PROFILE\0");
const PHOTOSHOP: Kind = Kind(APP + 13, b"Photoshop 3.0\0");

/// Each piece of extended XMP starts with a name, the whole length and its own offset.
const XMP_NAME_BYTES: usize = 32;
const XMP_PIECE_HEAD: usize = XMP_NAME_BYTES + 8;

impl Kind {
    /// What follows the signature in each segment of this kind.
    pub fn bodies<'a>(self, segments: &[Segment<'a>]) -> impl Iterator<Item = &'a [u8]> {
        let marked = segments.iter().filter(move |segment| segment.marker == self.0);
        marked.filter_map(move |segment| segment.body.strip_prefix(self.1))
    }

    pub fn put(self, file: &mut Vec<u8>, head: &[u8], data: &[u8]) {
        put(file, self.0, &[self.1, head, data]);
    }

    /// `data` in pieces that each fit a segment after `head` more bytes.
    fn pieces(self, head: usize, data: &[u8]) -> std::slice::Chunks<'_, u8> {
        data.chunks(MAX_BODY - self.1.len() - head)
    }

    fn put_pieces(self, file: &mut Vec<u8>, data: &[u8]) {
        self.pieces(0, data).for_each(|piece| self.put(file, &[], piece));
    }
}

/// The colour profile, if all its numbered pieces are there.
pub fn profile(segments: &[Segment]) -> Option<Vec<u8>> {
    let mut pieces: Vec<_> = PROFILE.bodies(segments).filter_map(<[u8]>::split_first_chunk::<2>).collect();
    pieces.sort_by_key(|([place, _], _)| *place);
    pieces.dedup_by_key(|([place, _], _)| *place);
    let [_, count] = *pieces.first()?.0;
    joined(pieces.iter().map(|(_, data)| *data)).filter(|_| pieces.len() >= count.into())
}

pub fn metadata(segments: &[Segment]) -> Metadata {
    let iptc = joined(PHOTOSHOP.bodies(segments)).and_then(|resources| blocks::iptc(&resources));
    Metadata { exif: exif(segments), xmp: xmp(segments), iptc, dpi: dpi(segments), texts: Vec::new() }
}

fn joined<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> Option<Vec<u8>> {
    let pieces: Vec<_> = pieces.collect();
    let length: usize = pieces.iter().map(|piece| piece.len()).sum();
    (1..=METADATA_BYTES).contains(&length).then(|| pieces.concat())
}

/// The first EXIF block, with the segments that continue it.
fn exif(segments: &[Segment]) -> Option<Vec<u8>> {
    let mut bodies = EXIF.bodies(segments);
    let first = bodies.find(|body| starts_block(body))?;
    joined(std::iter::once(first).chain(bodies.take_while(|body| !starts_block(body))))
}

/// The XMP packet. Beside a real packet an extension holds depth maps and earlier versions of the
/// picture, which are left behind; it is read only where the packet does no more than point to it.
fn xmp(segments: &[Segment]) -> Option<Vec<u8>> {
    let packet = XMP.bodies(segments).next()?;
    let pieces = XMP_EXTENSION.bodies(segments).filter_map(<[u8]>::split_first_chunk::<XMP_PIECE_HEAD>);
    let pointed_to = pieces.filter(|(head, _)| packet == xmp_pointer(&head[..XMP_NAME_BYTES]));
    joined(pointed_to.map(|(_, data)| data)).or_else(|| Some(packet.to_vec()))
}

fn xmp_pointer(name: &[u8]) -> Vec<u8> {
    let before = br#"<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about="" xmlns:xmpNote="http://ns.adobe.com/xmp/note/" xmpNote:HasExtendedXMP=""#;
    [before, name, br#""/></rdf:RDF></x:xmpmeta>"#].concat()
}

fn dpi(segments: &[Segment]) -> Option<[f64; 2]> {
    let jfif = JFIF.bodies(segments).next()?;
    let units_an_inch = match jfif.get(2)? {
        1 => 1.0,
        2 => 2.54,
        _ => return None,
    };
    let density = [number(jfif, 3)?, number(jfif, 5)?];
    (!density.contains(&0)).then(|| density.map(|dots| f64::from(dots) * units_an_inch))
}

/// The start of a file, up to its tables. JFIF declares grey or YCbCr, so RGB gets Adobe's segment instead.
pub fn start_file(rgb: bool, icc: Option<&[u8]>, metadata: &Metadata) -> Result<Vec<u8>> {
    let mut file = vec![0xFF, segments::START];
    if rgb {
        ADOBE.put(&mut file, &[], &[0, 100, 0, 0, 0, 0, 0]);
    } else {
        let density = metadata.dpi.unwrap_or([1.0; 2]).map(|dots| (dots.round() as u16).max(1).to_be_bytes());
        let [[x0, x1], [y0, y1]] = density;
        JFIF.put(&mut file, &[1, 1], &[metadata.dpi.is_some().into(), x0, x1, y0, y1, 0, 0]);
    }
    put_description(&mut file, !rgb, icc, metadata)?;
    Ok(file)
}

/// The profile and the metadata. Without JFIF's segment, the resolution needs an EXIF block.
pub fn put_description(
    file: &mut Vec<u8>,
    has_jfif: bool,
    icc: Option<&[u8]>,
    metadata: &Metadata,
) -> Result<()> {
    let resolution = metadata.dpi.filter(|_| !has_jfif).map(Metadata::exif_for);
    EXIF.put_pieces(file, metadata.exif.as_deref().or(resolution.as_deref()).unwrap_or_default());
    if let Some(packet) = &metadata.xmp {
        put_xmp(file, packet);
    }
    put_profile(file, icc.unwrap_or_default())?;
    if let Some(iptc) = &metadata.iptc {
        let length = (iptc.len() as u32).to_be_bytes();
        let padding = &[0][..iptc.len() % 2];
        PHOTOSHOP.put_pieces(file, &[IPTC_RESOURCE, &[0, 0], &length, iptc, padding].concat());
    }
    Ok(())
}

fn put_xmp(file: &mut Vec<u8>, packet: &[u8]) {
    if XMP.pieces(0, packet).len() <= 1 {
        return XMP.put(file, &[], packet);
    }
    let name = blake3::hash(packet).to_hex()[..XMP_NAME_BYTES].to_ascii_uppercase().into_bytes();
    XMP.put(file, &[], &xmp_pointer(&name));
    let mut offset = 0_u32;
    for piece in XMP_EXTENSION.pieces(XMP_PIECE_HEAD, packet) {
        let head = [&name[..], &(packet.len() as u32).to_be_bytes(), &offset.to_be_bytes()].concat();
        XMP_EXTENSION.put(file, &head, piece);
        offset += piece.len() as u32;
    }
}

fn put_profile(file: &mut Vec<u8>, icc: &[u8]) -> Result<()> {
    let pieces = PROFILE.pieces(2, icc);
    let count = u8::try_from(pieces.len()).map_err(|_| {
        Error::limit("The colour profile is too large for a JPEG.").hint("Save with --profile srgb")
    })?;
    (1..=count).zip(pieces).for_each(|(place, piece)| PROFILE.put(file, &[place, count], piece));
    Ok(())
}
