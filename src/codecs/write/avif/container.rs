//! The boxes of an AVIF file around its compressed planes.

use crate::codecs::write::Chroma;
use crate::codecs::write::plan::EmbeddedMetadata;
use crate::pixels::Shape;

const PICTURE_ID: u16 = 1;
/// The version and flags with which most boxes begin.
const VERSION_0: &[u8] = &[0; 4];

/// A picture's colour or its alpha, compressed.
pub struct Layer {
    pub cell: Shape,
    /// None for alpha.
    pub chroma: Option<Chroma>,
    /// The AV1 data of each cell, row by row.
    pub cells: Vec<Vec<u8>>,
}

/// One stored thing: a layer, a cell of one, or a block of metadata. Items are numbered from 1.
#[derive(Default)]
struct Item {
    /// Its type and its name, which is empty.
    kind: &'static [u8],
    /// It is no picture of its own.
    hidden: bool,
    /// How it relates to other items, and their numbers.
    relations: Vec<(&'static [u8; 4], Vec<u16>)>,
    properties: Vec<Vec<u8>>,
    data: Vec<u8>,
}

pub fn file(shape: Shape, colour: Layer, alpha: Option<Layer>, embedded: &EmbeddedMetadata) -> Vec<u8> {
    // Primaries and curve (sRGB's, or left to the profile), then BT.601 weights at full range.
    let space = if embedded.icc.is_some() { [0, 2, 0, 2] } else { [0, 1, 0, 13] };
    let mut colours = Vec::from_iter(embedded.icc.map(|icc| boxed(b"colr", &[b"prof", icc])));
    colours.push(boxed(b"colr", &[b"nclx", &space, &[0, 6, 0x80]]));
    let mut items = Vec::new();
    add_layer(&mut items, shape, colour, colours);
    if let Some(alpha) = alpha {
        let role = boxed(b"auxC", &[VERSION_0, b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0"]);
        let own = items.len();
        add_layer(&mut items, shape, alpha, vec![role]);
        items[own].relations.push((b"auxl", vec![PICTURE_ID]));
    }
    let description =
        |kind, data| Item { kind, relations: vec![(b"cdsc", vec![PICTURE_ID])], data, ..Item::default() };
    let exif = embedded.metadata.exif.as_deref();
    let xmp = embedded.metadata.xmp.clone();
    // EXIF is preceded by the offset of its TIFF header.
    items.extend(exif.map(|exif| description(b"Exif\0", [&[0; 4], exif].concat())));
    items.extend(xmp.map(|xmp| description(b"mime\0application/rdf+xml\0", xmp)));
    assembled(&items)
}

/// Adds the layer's own item, which also gets the properties in `own`, and then any cells.
fn add_layer(items: &mut Vec<Item>, shape: Shape, Layer { cell, chroma, cells }: Layer, own: Vec<Vec<u8>>) {
    // Marker, profile with no level limit, and layout.
    let (coding, depths): ([u8; 4], &[u8]) = match chroma {
        Some(Chroma::Full) => ([0x81, 0x3f, 0x00, 0], &[3, 8, 8, 8]),
        Some(Chroma::Half) => ([0x81, 0x1f, 0x0c, 0], &[3, 8, 8, 8]),
        None => ([0x81, 0x1f, 0x1c, 0], &[1, 8]),
    };
    let described = |Shape { width, height, .. }| {
        vec![
            boxed(b"ispe", &[VERSION_0, &width.to_be_bytes(), &height.to_be_bytes()]),
            boxed(b"pixi", &[VERSION_0, depths]),
        ]
    };
    let first = items.len();
    let is_grid = cells.len() > 1;
    if is_grid {
        let counts = [shape.height.div_ceil(cell.height), shape.width.div_ceil(cell.width)];
        let size = [shape.width, shape.height].map(|side| (side as u16).to_be_bytes());
        items.push(Item {
            kind: b"grid\0",
            hidden: false,
            relations: vec![(b"dimg", (first as u16 + 2..).take(cells.len()).collect())],
            properties: described(shape),
            data: [&[0, 0], &counts.map(|count| count as u8 - 1), size.as_flattened()].concat(),
        });
    }
    let properties = [vec![boxed(b"av1C", &[&coding])], described(cell)].concat();
    items.extend(cells.into_iter().map(|data| Item {
        kind: b"av01\0",
        hidden: is_grid,
        relations: Vec::new(),
        properties: properties.clone(),
        data,
    }));
    items[first].properties.extend(own);
}

fn assembled(items: &[Item]) -> Vec<u8> {
    const BOX_HEADER_BYTES: usize = 8;
    let brands = boxed(b"ftyp", &[b"avif\0\0\0\0avifmif1miaf"]);
    // The index has the same length whatever offsets it states.
    let data_start = brands.len() + index(items, 0).len() + BOX_HEADER_BYTES;
    let data: Vec<&[u8]> = items.iter().map(|item| item.data.as_slice()).collect();
    [brands, index(items, data_start), boxed(b"mdat", &data)].concat()
}

/// The `meta` box: what each item is, where it lies, and how it relates to the picture.
fn index<'a>(items: &'a [Item], mut offset: usize) -> Vec<u8> {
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
        kinds.extend(boxed(b"infe", &[&[2, 0, 0, item.hidden.into()], &id, &[0, 0], item.kind]));
        for (name, targets) in &item.relations {
            let numbers: Vec<u8> = targets.iter().flat_map(|target| target.to_be_bytes()).collect();
            relations.extend(boxed(name, &[&id, &(targets.len() as u16).to_be_bytes(), &numbers]));
        }
        let number = |property: &'a Vec<u8>| {
            if !properties.contains(&property.as_slice()) {
                properties.push(property);
            }
            let number = properties.iter().take_while(|&known| known != property).count() as u8 + 1;
            // Without its coding an item cannot be read.
            if property[4..].starts_with(b"av1C") { number | ESSENTIAL } else { number }
        };
        let numbers: Vec<u8> = item.properties.iter().map(number).collect();
        if !numbers.is_empty() {
            associations.push([&id[..], &[numbers.len() as u8], &numbers].concat());
        }
    }
    let count = (items.len() as u16).to_be_bytes();
    let associations =
        boxed(b"ipma", &[VERSION_0, &(associations.len() as u32).to_be_bytes(), &associations.concat()]);
    let parts = [
        boxed(b"hdlr", &[VERSION_0, &[0; 4], b"pict", &[0; 13]]),
        boxed(b"pitm", &[VERSION_0, &PICTURE_ID.to_be_bytes()]),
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
