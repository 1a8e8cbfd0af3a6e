//! AVIF. ravif compresses the planes; its container has no place for a profile or XMP, so the
//! compressed planes are moved into one that is put together here.

use ravif::{BitDepth, Encoder, Img, RGB8, RGBA8};

use super::Options;
use super::plan::EmbeddedMetadata;
use crate::base::error::{Error, Result};
use crate::pixels::{Shape, Source, gather};

/// From 1 to 10. Slower settings take several times as long for a few percent.
const SPEED: u8 = 9;
const OPTIMIZING_SPEED: u8 = 5;
const PICTURE_ID: [u8; 2] = [0, 1];
/// The version and flags with which most boxes begin.
const VERSION_0: &[u8] = &[0; 4];

/// One stored thing: the picture, its alpha, or a block of metadata.
struct Item {
    /// Its type and its name, which is empty.
    kind: &'static [u8],
    /// How it relates to the picture.
    relation: Option<&'static [u8; 4]>,
    properties: Vec<Vec<u8>>,
    data: Vec<u8>,
}

pub fn encode(
    pixels: &Source,
    quality: Option<u8>,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    let picture = gather(pixels)?;
    let shape = pixels.shape();
    let (width, height) = (shape.width as usize, shape.height as usize);
    let encoder = Encoder::new()
        .with_quality(quality.map_or(100.0, f32::from))
        .with_alpha_quality(100.0)
        .with_speed(if options.optimize { OPTIMIZING_SPEED } else { SPEED })
        .with_bit_depth(BitDepth::Eight);
    let encoded = if shape.alpha {
        let pixels: Vec<_> = picture.pixels::<u8, 4>().iter().copied().map(RGBA8::from).collect();
        encoder.encode_rgba(Img::new(&pixels, width, height))
    } else {
        let pixels: Vec<_> = picture.pixels::<u8, 3>().iter().copied().map(RGB8::from).collect();
        encoder.encode_rgb(Img::new(&pixels, width, height))
    };
    let encoded = encoded.map_err(Error::internal)?;
    // ravif's file ends with the alpha plane and then the colour planes.
    let (rest, colour) = encoded.avif_file.split_at(encoded.avif_file.len() - encoded.color_byte_size);
    Ok(container(&items(shape, colour, &rest[rest.len() - encoded.alpha_byte_size..], embedded)))
}

fn items(shape: Shape, colour: &[u8], alpha: &[u8], embedded: &EmbeddedMetadata) -> Vec<Item> {
    // Marker, profile with no level limit, and layout: 8-bit 4:4:4, and 8-bit monochrome.
    const COLOUR_CODING: &[u8] = &[0x81, 0x3f, 0x00, 0];
    const ALPHA_CODING: &[u8] = &[0x81, 0x1f, 0x1c, 0];
    let size = boxed(b"ispe", &[VERSION_0, &shape.width.to_be_bytes(), &shape.height.to_be_bytes()]);
    // Primaries and curve (sRGB's, or left to the profile), then BT.601 weights at full range.
    let space = if embedded.icc.is_some() { [0, 2, 0, 2] } else { [0, 1, 0, 13] };
    let mut properties =
        vec![boxed(b"av1C", &[COLOUR_CODING]), size.clone(), boxed(b"pixi", &[VERSION_0, &[3, 8, 8, 8]])];
    properties.extend(embedded.icc.map(|icc| boxed(b"colr", &[b"prof", icc])));
    properties.push(boxed(b"colr", &[b"nclx", &space, &[0, 6, 0x80]]));
    let mut items = vec![Item { kind: b"av01\0", relation: None, properties, data: colour.to_vec() }];
    if !alpha.is_empty() {
        let role = boxed(b"auxC", &[VERSION_0, b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0"]);
        let properties =
            vec![boxed(b"av1C", &[ALPHA_CODING]), size, boxed(b"pixi", &[VERSION_0, &[1, 8]]), role];
        items.push(Item { kind: b"av01\0", relation: Some(b"auxl"), properties, data: alpha.to_vec() });
    }
    let description = |kind, data| Item { kind, relation: Some(b"cdsc"), properties: Vec::new(), data };
    let exif = embedded.metadata.exif.as_deref();
    let xmp = embedded.metadata.xmp.clone();
    // EXIF is preceded by the offset of its TIFF header.
    items.extend(exif.map(|exif| description(b"Exif\0", [&[0; 4], exif].concat())));
    items.extend(xmp.map(|xmp| description(b"mime\0application/rdf+xml\0", xmp)));
    items
}

fn container(items: &[Item]) -> Vec<u8> {
    const BOX_HEADER_BYTES: usize = 8;
    let brands = boxed(b"ftyp", &[b"avif\0\0\0\0avifmif1miaf"]);
    // The index has the same length whatever offsets it states.
    let data_start = brands.len() + index(items, 0).len() + BOX_HEADER_BYTES;
    let data: Vec<&[u8]> = items.iter().map(|item| item.data.as_slice()).collect();
    [brands, index(items, data_start), boxed(b"mdat", &data)].concat()
}

/// The `meta` box: what each item is, where it lies, and how it relates to the picture.
fn index(items: &[Item], mut offset: usize) -> Vec<u8> {
    const ESSENTIAL: u8 = 0x80;
    let mut places = Vec::new();
    let mut kinds = Vec::new();
    let mut relations = Vec::new();
    let mut properties = Vec::<&[u8]>::new();
    let mut associations = Vec::new();
    for (item, id) in items.iter().zip((1..).map(u16::to_be_bytes)) {
        let extent = [offset, item.data.len()].map(|number| (number as u32).to_be_bytes());
        places.extend([&id[..], &[0, 0, 0, 1], extent.as_flattened()].concat());
        offset += item.data.len();
        kinds.extend(boxed(b"infe", &[&[2, 0, 0, 0], &id, &[0, 0], item.kind]));
        relations
            .extend(item.relation.into_iter().flat_map(|name| boxed(name, &[&id, &[0, 1], &PICTURE_ID])));
        if !item.properties.is_empty() {
            let numbers = (properties.len() as u8 + 1..).take(item.properties.len());
            let mut association =
                [&id[..], &[item.properties.len() as u8], &numbers.collect::<Vec<_>>()].concat();
            // The first property is the coding, without which the item cannot be read.
            association[3] |= ESSENTIAL;
            associations.push(association);
            properties.extend(item.properties.iter().map(Vec::as_slice));
        }
    }
    let count = (items.len() as u16).to_be_bytes();
    let associations =
        boxed(b"ipma", &[VERSION_0, &(associations.len() as u32).to_be_bytes(), &associations.concat()]);
    let parts = [
        boxed(b"hdlr", &[VERSION_0, &[0; 4], b"pict", &[0; 13]]),
        boxed(b"pitm", &[VERSION_0, &PICTURE_ID]),
        // Offsets and lengths take four bytes each.
        boxed(b"iloc", &[VERSION_0, &[0x44, 0], &count, &places]),
        boxed(b"iinf", &[VERSION_0, &count, &kinds]),
        if relations.is_empty() { Vec::new() } else { boxed(b"iref", &[VERSION_0, &relations]) },
        boxed(b"iprp", &[&boxed(b"ipco", &properties), &associations]),
    ];
    boxed(b"meta", &[VERSION_0, &parts.concat()])
}

fn boxed(name: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 8).to_be_bytes(), name, body.as_slice()].concat()
}
