//! Draws a parsed SVG.

use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::{Fill, Group, Node, Paint, Stroke, Tree};

use crate::base::error::Result;
use crate::base::limits::PixelLimit;
use crate::codecs::Format;
use crate::codecs::decoder::samples;
use crate::codecs::read::deadline::too_complex;
use crate::pixels::{Picture, Shape};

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
                .map_err(|_| too_complex(Format::Svg, "has a pattern whose tile is over the pixel limit"))?;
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

pub fn draw(tree: &Tree, width: u32, height: u32, limit: PixelLimit) -> Result<Picture> {
    let mut picture = Picture::new(Shape::rgba8(width, height));
    let mut ground = PixmapMut::from_bytes(picture.bytes_mut(), width, height)
        .ok_or_else(|| too_complex(Format::Svg, "is too large to draw"))?;
    let fit = Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    check_patterns(tree.root(), fit, limit)?;
    resvg::render(tree, fit, &mut ground);
    samples::unpremultiply(&mut picture);
    Ok(picture)
}
