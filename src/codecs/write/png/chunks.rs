//! The chunks around a PNG's pixels: its header, colour, palette and metadata.

use std::fmt::Write;

use crate::base::error::Result;
use crate::codecs::metadata::Metadata;
use crate::codecs::png::{SIGNATURE, put_chunk};
use crate::codecs::write::deflate::{Effort, zlib};
use crate::codecs::write::plan::EmbeddedMetadata;
use crate::codecs::write::samples;
use crate::pixels::Shape;

pub const GREY: u8 = 0;
pub const COLOUR: u8 = 2;
pub const INDEXED: u8 = 3;
pub const WITH_ALPHA: u8 = 4;

/// The signature, the header, the colour space and the metadata.
pub fn begin(shape: Shape, bits: u8, kind: u8, embedded: &EmbeddedMetadata) -> Result<Vec<u8>> {
    let mut file = SIGNATURE.to_vec();
    let size = [shape.width, shape.height].map(u32::to_be_bytes);
    put_chunk(&mut file, b"IHDR", &[size.as_flattened(), &[bits, kind, 0, 0, 0]]);
    if let Some(icc) = embedded.icc {
        put_chunk(&mut file, b"iCCP", &[b"ICC profile\0\0", &zlib(icc, Effort::Small)?]);
    }
    if let Some(gamma) = embedded.png_colour.and_then(|colour| colour.gamma) {
        put_chunk(&mut file, b"gAMA", &[&gamma.to_be_bytes()]);
    }
    if let Some(points) = embedded.png_colour.and_then(|colour| colour.chromaticities) {
        put_chunk(&mut file, b"cHRM", &[points.map(u32::to_be_bytes).as_flattened()]);
    }
    put_metadata(&mut file, &embedded.metadata)?;
    Ok(file)
}

/// `colours` are RGBA, the clearest first.
pub fn put_palette(file: &mut Vec<u8>, colours: &[[u8; 4]]) {
    let levels: Vec<u8> = colours.iter().flat_map(|colour| &colour[..3]).copied().collect();
    put_chunk(file, b"PLTE", &[&levels]);
    if let Some(last) = colours.iter().rposition(|colour| colour[3] < u8::MAX) {
        let alphas: Vec<u8> = colours[..=last].iter().map(|colour| colour[3]).collect();
        put_chunk(file, b"tRNS", &[&alphas]);
    }
}

pub fn put_metadata(file: &mut Vec<u8>, metadata: &Metadata) -> Result<()> {
    if let Some(dpi) = metadata.dpi {
        const METRES: u8 = 1;
        let density = dpi.map(|dots| samples::dots_a_metre(dots).to_be_bytes());
        put_chunk(file, b"pHYs", &[density.as_flattened(), &[METRES]]);
    }
    if let Some(exif) = &metadata.exif {
        put_chunk(file, b"eXIf", &[exif]);
    }
    if let Some(xmp) = &metadata.xmp {
        put_chunk(file, b"iTXt", &[b"XML:com.adobe.xmp\0\0\0\0\0", xmp]);
    }
    if let Some(iptc) = &metadata.iptc {
        let text = zlib(raw_profile(iptc).as_bytes(), Effort::Small)?;
        put_chunk(file, b"zTXt", &[b"Raw profile type iptc\0\0", &text]);
    }
    for (keyword, text) in &metadata.texts {
        // A keyword was read from Latin-1.
        let keyword: Vec<u8> = keyword.chars().map(|letter| letter as u8).collect();
        if text.is_ascii() {
            put_chunk(file, b"tEXt", &[&keyword, b"\0", text.as_bytes()]);
        } else {
            put_chunk(file, b"iTXt", &[&keyword, b"\0\0\0\0\0", text.as_bytes()]);
        }
    }
    Ok(())
}

/// PNG has no chunk for IPTC; this hex dump is what ImageMagick and ExifTool read and write.
fn raw_profile(iptc: &[u8]) -> String {
    let mut text = format!("\niptc\n{:8}\n", iptc.len());
    for line in iptc.chunks(36) {
        for byte in line {
            let _ = write!(text, "{byte:02x}");
        }
        text.push('\n');
    }
    text
}
