//! Picture files, and the metadata and profiles inside them.

use std::sync::Arc;

use super::{LIMIT, SMALL, accepted};
use crate::codecs::metadata::{Metadata, Policy, Target};
use crate::codecs::read::{self, Bytes, Options};
use crate::codecs::read::{Colours, Model};
use crate::codecs::{Format, Info, jpeg, write};
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Source, gather};

/// Cleaned metadata fits, is upright, and has no location unless that was asked for.
pub fn metadata(bytes: &[u8]) {
    let block = || Some(bytes.to_vec());
    let source = Metadata { exif: block(), xmp: block(), iptc: block(), ..Metadata::default() };
    let _ = source.summary();
    for (policy, block_bytes) in [(Policy::NoGps, 65_000), (Policy::Keep, 400)] {
        let target = Target {
            policy,
            dpi: source.exif_dpi(),
            block_bytes,
            source_size: [18, 12],
            ..Target::plain(Format::Jpeg, 9, 6)
        };
        let cleaned = source.carried(&target, &Default::default(), &mut Vec::new());
        assert!(policy == Policy::Keep || !cleaned.has_location());
        assert_eq!(cleaned.orientation(), Turn::NONE);
        let blocks = [cleaned.exif, cleaned.xmp, cleaned.iptc];
        assert!(blocks.iter().flatten().all(|block| block.len() <= block_bytes));
    }
}

/// An SVG whose styles were put inline is still XML.
#[cfg(feature = "svg")]
pub fn styles(text: &str) {
    let Ok(document) = roxmltree::Document::parse(text) else { return };
    if let Ok(Some(inlined)) = read::inline_styles(&document, 1024, &read::Omissions::default()) {
        roxmltree::Document::parse(&inlined).unwrap();
    }
}

pub fn profile(icc: &[u8]) {
    for model in [Model::Rgb, Model::Grey, Model::Cmyk] {
        let colours = Colours::new(Some(icc), model);
        let mut picture = Picture::new(SMALL);
        colours.apply(&mut picture);
        colours.separate(&[0_u8, 80, 160, 255], &mut [0; 3]);
        accepted(gather(&colours.space.srgb_source(&picture.into_source())));
    }
}

pub fn usual() -> Options {
    Options { limit: LIMIT, ..Options::default() }
}

pub fn decode(bytes: &Bytes, options: Options) -> Option<(Arc<Picture>, Info)> {
    let decoded = accepted(read::decode(bytes, &options))?;
    Some((accepted(gather(&decoded.pixels))?, decoded.info))
}

/// A picture has the size that its header gave, and so has each frame.
pub fn picture(bytes: &[u8]) {
    let bytes = Arc::new(bytes.to_vec());
    let Some((picture, info)) = decode(&bytes, usual()) else { return };
    let size = (picture.width(), picture.height());
    let stated = read::inspect(&bytes, &usual()).unwrap();
    assert_eq!([(info.width, info.height), (stated.width, stated.height)], [size; 2]);
    if info.animated {
        let frames = accepted(read::animation(&bytes, &usual())).into_iter().flat_map(|all| all.frames);
        for read::Frame { picture, .. } in frames.map_while(accepted) {
            assert_eq!(((picture.width(), picture.height()), picture.shape().alpha), (size, true));
        }
    } else if info.frames > 1 {
        decode(&bytes, Options { frame: Some(info.frames), ..usual() });
    }
    if info.format == Format::Jpeg {
        short_cuts(&bytes, &info);
    }
    if info.metadata != Metadata::default() {
        save(&(picture as Source), &info, [Format::Jpeg, Format::Png, Format::Tiff][bytes.len() % 3]);
    }
}

/// A JPEG is also streamed, shrunk and turned without loss. Its length picks how.
fn short_cuts(bytes: &Bytes, info: &Info) {
    let shrink = |side: u32| side.div_ceil(1 << (bytes.len() % 5));
    let shrink_to = Some((shrink(info.width), shrink(info.height)));
    decode(bytes, Options { once: true, shrink_to, ..usual() });
    let turn = Turn::from_exif(bytes.len() as u32 % 8 + 1);
    if let Some(turned) = accepted(jpeg::transform(bytes, turn, None, &Metadata::default())).flatten() {
        assert!(decode(&Arc::new(turned), usual()).is_some(), "the turned file does not open");
    }
}

/// What is saved opens again, upright and with no location.
fn save(pixels: &Source, origin: &Info, format: Format) {
    let saved = write::encode(pixels, origin, &write::Options { format, ..Default::default() });
    let info = read::inspect(&Arc::new(saved.unwrap().bytes), &usual()).unwrap();
    assert_eq!((info.width, info.height, info.turn), (origin.width, origin.height, Turn::NONE));
    assert!(!info.metadata.has_location());
}
