//! SVG, drawn on a clear ground, with nothing loaded from outside the file.

mod cascade;
mod css;
mod draw;
mod fonts;
mod unsupported;
mod values;

use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use resvg::usvg::{self, ImageHrefResolver, ImageKind, Resolvers, Tree, roxmltree};

use super::deadline::{DEADLINE, too_complex};
use super::sniff::sniff;
use super::vector::{self, Omissions};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{limits, plain_text};
use crate::codecs::decoder::{Bytes, Header, Opened, Options, Revision, damaged};
use crate::codecs::{Format, Info};
#[cfg(fuzzing)]
pub use cascade::inline_styles;
use fonts::Fonts;

/// CSS's pixel.
const DPI: f64 = 96.0;

/// Reads the header of a picture inside the document.
type Inspect = fn(&Bytes, &Options) -> Result<Info>;

pub fn open(bytes: &Bytes, options: &Options, inspect: Inspect) -> Result<Opened> {
    let bytes = bytes.clone();
    let options = *options;
    let (tree, notices) = DEADLINE.run(Format::Svg, move || {
        Parser { options, inspect, omissions: Omissions::default() }.parse(&bytes)
    })?;
    let (width, height) =
        vector::size(tree.size().width().into(), tree.size().height().into(), DPI, &options)?;
    let header = Header { notices, ..Header::plain(Format::Svg, width, height) };
    Ok(Opened::still(header, move || {
        DEADLINE.run(Format::Svg, move || draw::draw(&tree, width, height, options.limit)).map(Into::into)
    }))
}

struct Parser {
    options: Options,
    inspect: Inspect,
    omissions: Omissions,
}

impl Parser {
    fn parse(&self, file: &[u8]) -> Result<(Tree, Vec<Notice>)> {
        let has_links = AtomicBool::new(false);
        let refusal = Mutex::new(None);
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, data, settings, resolvers| {
                self.embedded(data, settings, resolvers).unwrap_or_else(|error| {
                    *refusal.lock().ok()? = Some(error);
                    None
                })
            }),
            resolve_string: Box::new(|_, _, _| {
                has_links.store(true, Ordering::Relaxed);
                None
            }),
        };
        let fonts = Fonts::new(self.options, &self.omissions);
        let settings = usvg::Options { font_family: "DejaVu Sans".into(), ..Default::default() };
        let text = self.prepared(file, &settings)?;
        let tree = Tree::from_str(text.trim_start(), &settings, &Resolvers { image_href, font: &fonts })
            .map_err(failure)?;
        if let Some(error) = refusal.into_inner().ok().flatten() {
            return Err(error);
        }
        let message =
            "The SVG refers to pictures outside itself, which are never loaded. Embed them to see them.";
        let links = has_links.into_inner().then(|| Notice::warning(NoticeCode::SvgLinkSkipped, message));
        Ok((tree, links.into_iter().chain(self.omissions.warning(Format::Svg)).collect()))
    }

    /// The document, with the CSS that the renderer lacks worked out.
    fn prepared(&self, file: &[u8], settings: &usvg::Options) -> Result<String> {
        let text = text(file)?;
        if self.options.revision == Revision::First {
            return Ok(text);
        }
        let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(text.trim_start(), parsing)
            .map_err(|cause| failure(usvg::Error::ParsingFailed(cause)))?;
        let inlined =
            cascade::inline_styles(&document, settings.max_depth, &self.omissions).map_err(failure)?;
        Ok(inlined.unwrap_or(text))
    }

    /// A picture inside the document, held to the same limits as one outside.
    fn embedded(
        &self,
        data: Bytes,
        settings: &usvg::Options,
        resolvers: &Resolvers,
    ) -> Result<Option<ImageKind>> {
        let kind = match sniff(&data) {
            Some(Format::Jpeg) => ImageKind::JPEG,
            Some(Format::Png) => ImageKind::PNG,
            Some(Format::Gif) => ImageKind::GIF,
            Some(Format::Webp) => ImageKind::WEBP,
            Some(Format::Svg) => {
                let text = self.prepared(&data, settings)?;
                let tree = Tree::from_data_nested(text.as_bytes(), settings, resolvers);
                return Ok(tree
                    .inspect_err(|_| self.omissions.add("a damaged SVG inside it"))
                    .ok()
                    .map(ImageKind::SVG));
            }
            other => {
                let format = other.map_or("an unknown format".into(), |format| format.to_string());
                self.omissions.add(format!("a picture inside it in {format}"));
                return Ok(None);
            }
        };
        (self.inspect)(&data, &Options { frame: None, ..self.options })
            .map_err(|error| error.within("A picture inside the SVG"))?;
        Ok(Some(kind(data)))
    }
}

fn failure(cause: usvg::Error) -> Error {
    match cause {
        usvg::Error::ElementsLimitReached
        | usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => {
            too_complex(Format::Svg, "has too many elements, or nests them too deeply")
        }
        usvg::Error::ParsingFailed(cause) => damaged(Format::Svg, cause),
        cause => damaged(Format::Svg, cause),
    }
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
        return Err(too_complex(
            Format::Svg,
            &format!("is over the limit of {} MB", limits::SVG_BYTES / 1_000_000),
        ));
    }
    plain_text::decode(&plain).map_err(|_| damaged(Format::Svg, "its text is not valid UTF-16"))
}
