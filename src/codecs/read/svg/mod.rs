//! SVG, drawn at its own size on a clear ground, with nothing loaded from outside the file.

mod deadline;

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::{
    self, Fill, FontdbResolver, Group, ImageHrefResolver, ImageKind, Node, Paint, Resolvers, Stroke, Tree,
};

use super::opened::{Header, Opened};
use super::{Bytes, Options, check_size, damaged, inspect, samples, sniff};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits::{self, PixelLimit};
use crate::base::notice::Notice;
use crate::base::plain_text;
use crate::codecs::Format;
use crate::pixels::{Picture, Shape};

use deadline::Deadline;

static DEADLINE: Deadline = Deadline::new(limits::SVG_TIME);

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let bytes = bytes.clone();
    let options = *options;
    let (tree, skipped) = DEADLINE.run(move || parse(&text(&bytes)?, &options))?;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side.round() as u32).max(1));
    let (width, height) = options.draw_at.unwrap_or((width, height));
    check_size(Format::Svg, width, height, &options)?;
    let mut header = Header::plain(Format::Svg, width, height);
    if skipped {
        let message =
            "The SVG refers to pictures outside itself, which are never loaded. Embed them to see them.";
        header.notices.push(Notice::warning(NoticeCode::SvgLinkSkipped, message));
    }
    Ok(Opened::still(header, move || {
        DEADLINE.run(move || draw(&tree, width, height, options.limit)).map(Into::into)
    }))
}

fn too_complex(how: &str) -> Error {
    Error::limit(format!("The SVG {how}.")).hint("Simplify it, or export it as PNG from its editor.")
}

/// The document, unzipped if need be.
fn text(file: &[u8]) -> Result<String> {
    let mut plain = Vec::new();
    let reader: Box<dyn Read> = if file.starts_with(b"\x1f\x8b") {
        Box::new(flate2::read::GzDecoder::new(file))
    } else {
        Box::new(file)
    };
    reader
        .take(limits::SVG_BYTES + 1)
        .read_to_end(&mut plain)
        .map_err(|cause| damaged(Format::Svg, cause))?;
    if plain.len() as u64 > limits::SVG_BYTES {
        return Err(too_complex(&format!("is over the limit of {} MB", limits::SVG_BYTES / 1_000_000)));
    }
    plain_text::decode(&plain).map_err(|_| damaged(Format::Svg, "its text is not valid UTF-16"))
}

/// The drawing, and whether it refers to outside pictures.
fn parse(text: &str, options: &Options) -> Result<(Tree, bool)> {
    let skipped = AtomicBool::new(false);
    let refusal = Mutex::new(None);
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, data, settings, resolvers| {
            embedded(data, options, settings, resolvers).unwrap_or_else(|error| {
                *refusal.lock().ok()? = Some(error);
                None
            })
        }),
        resolve_string: Box::new(|_, _, _| {
            skipped.store(true, Ordering::Relaxed);
            None
        }),
    };
    let system = options.programs;
    let fonts = FontdbResolver::new(move || fonts(system));
    let settings = usvg::Options { font_family: "DejaVu Sans".into(), ..Default::default() };
    let tree = Tree::from_str(text.trim_start(), &settings, &Resolvers { image_href, font: &fonts });
    let tree = tree.map_err(|cause| match cause {
        usvg::Error::ElementsLimitReached
        | usvg::Error::ParsingFailed(usvg::roxmltree::Error::NodesLimitReached) => {
            too_complex("has too many elements, or nests them too deeply")
        }
        usvg::Error::ParsingFailed(cause) => damaged(Format::Svg, cause),
        cause => damaged(Format::Svg, cause),
    })?;
    refusal.into_inner().ok().flatten().map_or(Ok((tree, skipped.into_inner())), Err)
}

/// A picture inside the document, held to the same limits as one outside.
fn embedded(
    data: Bytes,
    options: &Options,
    settings: &usvg::Options,
    resolvers: &Resolvers,
) -> Result<Option<ImageKind>> {
    let kind = match sniff(&data) {
        Some(Format::Jpeg) => ImageKind::JPEG,
        Some(Format::Png) => ImageKind::PNG,
        Some(Format::Gif) => ImageKind::GIF,
        Some(Format::Webp) => ImageKind::WEBP,
        Some(Format::Svg) => {
            return Ok(Tree::from_data_nested(text(&data)?.as_bytes(), settings, resolvers)
                .ok()
                .map(ImageKind::SVG));
        }
        _ => return Ok(None),
    };
    inspect(&data, &Options { frame: None, ..*options })
        .map_err(|error| error.within("A picture inside the SVG"))?;
    Ok(Some(kind(data)))
}

/// The built-in fonts stand in for any that the system lacks, or that may not be read.
fn fonts(system: bool) -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for font in [
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::serif::regular(),
        dejavu::sans_mono::regular(),
    ] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    if system {
        fonts.load_system_fonts();
    }
    fonts.set_sans_serif_family("DejaVu Sans");
    fonts.set_serif_family("DejaVu Serif");
    fonts.set_monospace_family("DejaVu Sans Mono");
    fonts
}

/// The renderer gives each pattern a picture of its own, however large its tile is.
fn check_patterns(group: &Group, transform: Transform, limit: PixelLimit) -> Result<()> {
    let transform = transform.pre_concat(group.transform());
    for node in group.children() {
        let paints = match node {
            Node::Group(inner) => check_patterns(inner, transform, limit).map(|()| [None; 2])?,
            Node::Path(path) => [path.fill().map(Fill::paint), path.stroke().map(Stroke::paint)],
            _ => [None; 2],
        };
        for paint in paints {
            let Some(Paint::Pattern(pattern)) = paint else { continue };
            let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
            let (width, height) = (pattern.rect().width() * across, pattern.rect().height() * down);
            limit
                .check(width as u32, height as u32)
                .map_err(|_| too_complex("has a pattern whose tile is over the pixel limit"))?;
            check_patterns(pattern.root(), Transform::from_scale(across, down), limit)?;
        }
        let mut result = Ok(());
        if !matches!(node, Node::Path(_)) {
            node.subroots(|root| {
                result = result.clone().and_then(|()| check_patterns(root, transform, limit))
            });
        }
        result?;
    }
    Ok(())
}

fn draw(tree: &Tree, width: u32, height: u32, limit: PixelLimit) -> Result<Picture> {
    let mut picture = Picture::new(Shape::rgba8(width, height));
    let mut ground = PixmapMut::from_bytes(picture.bytes_mut(), width, height)
        .ok_or_else(|| too_complex("is too large to draw"))?;
    let fit = Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    check_patterns(tree.root(), fit, limit)?;
    resvg::render(tree, fit, &mut ground);
    samples::unpremultiply(&mut picture);
    Ok(picture)
}
