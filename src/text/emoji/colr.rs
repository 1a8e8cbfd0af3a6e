//! Colour glyphs that a font stores as layers of filled outlines, in a COLR table.

use skrifa::color::{Brush, ColorGlyph, ColorPainter, ColorStop, CompositeMode, Extend};
use skrifa::instance::LocationRef;
use skrifa::raw::types::BoundingBox;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use tiny_skia::{
    BlendMode, Color, FillRule, GradientStop, LinearGradient, Mask, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Point, RadialGradient, Rect, Shader, SpreadMode, SweepGradient, Transform,
};

use crate::pixels::Colour;
use crate::text::font::outline;

/// `place` leads from the font's units to the pixels of `target`.
pub fn draw(
    font: &FontRef,
    glyph: &ColorGlyph,
    text: Colour,
    place: Transform,
    target: Pixmap,
) -> Option<Pixmap> {
    let palette = font.color_palettes().get(0)?.colors().to_vec();
    let [red, green, blue, alpha] = text.0;
    let mut painter = Painter {
        font,
        palette: palette.iter().map(|c| Color::from_rgba8(c.red, c.green, c.blue, c.alpha)).collect(),
        text: Color::from_rgba(red, green, blue, alpha)?,
        transform: place,
        outer_transforms: Vec::new(),
        clips: Vec::new(),
        blank: target.clone(),
        layer: target,
        outer_layers: Vec::new(),
    };
    glyph.paint(LocationRef::default(), &mut painter).ok()?;
    Some(painter.layer)
}

struct Painter<'a> {
    font: &'a FontRef<'a>,
    palette: Vec<Color>,
    text: Color,
    transform: Transform,
    outer_transforms: Vec<Transform>,
    /// Each is within those before it.
    clips: Vec<Option<Mask>>,
    blank: Pixmap,
    layer: Pixmap,
    outer_layers: Vec<Pixmap>,
}

impl Painter<'_> {
    fn push_clip(&mut self, path: Option<Path>) {
        let clip = match (path, self.clips.last().cloned().flatten()) {
            (Some(path), Some(mut mask)) => {
                mask.intersect_path(&path, FillRule::Winding, true, self.transform);
                Some(mask)
            }
            (path, _) => Mask::new(self.blank.width(), self.blank.height()).map(|mut mask| {
                path.inspect(|path| mask.fill_path(path, FillRule::Winding, true, self.transform));
                mask
            }),
        };
        self.clips.push(clip);
    }

    fn colour(&self, index: u16, alpha: f32) -> Color {
        let mut colour = self.palette.get(usize::from(index)).copied().unwrap_or(self.text);
        colour.apply_opacity(alpha);
        colour
    }

    fn shader(&self, brush: Brush) -> Option<Shader<'static>> {
        let point = |point: skrifa::raw::types::Point<f32>| Point::from_xy(point.x, point.y);
        let stop =
            |stop: &ColorStop| GradientStop::new(stop.offset, self.colour(stop.palette_index, stop.alpha));
        let stops = |stops: &[ColorStop]| stops.iter().map(stop).collect();
        let spread = |extend| match extend {
            Extend::Repeat => SpreadMode::Repeat,
            Extend::Reflect => SpreadMode::Reflect,
            _ => SpreadMode::Pad,
        };
        match brush {
            Brush::Solid { palette_index, alpha } => {
                Some(Shader::SolidColor(self.colour(palette_index, alpha)))
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => {
                LinearGradient::new(point(p0), point(p1), stops(color_stops), spread(extend), self.transform)
            }
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => RadialGradient::new(
                point(c0),
                r0.max(0.0),
                point(c1),
                r1,
                stops(color_stops),
                spread(extend),
                self.transform,
            ),
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => SweepGradient::new(
                point(c0),
                start_angle,
                end_angle,
                stops(color_stops),
                spread(extend),
                self.transform,
            ),
        }
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, by: skrifa::color::Transform) {
        self.outer_transforms.push(self.transform);
        self.transform =
            self.transform.pre_concat(Transform::from_row(by.xx, by.yx, by.xy, by.yy, by.dx, by.dy));
    }

    fn pop_transform(&mut self) {
        self.transform = self.outer_transforms.pop().unwrap_or(self.transform);
    }

    fn push_clip_glyph(&mut self, glyph: GlyphId) {
        self.push_clip(outline(self.font, glyph));
    }

    fn push_clip_box(&mut self, edges: BoundingBox<f32>) {
        self.push_clip(
            Rect::from_ltrb(edges.x_min, edges.y_min, edges.x_max, edges.y_max).map(PathBuilder::from_rect),
        );
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let whole = Rect::from_xywh(0.0, 0.0, self.blank.width() as f32, self.blank.height() as f32);
        if let Some((shader, whole)) = self.shader(brush).zip(whole) {
            let clip = self.clips.last().and_then(Option::as_ref);
            self.layer.fill_rect(whole, &Paint { shader, ..Paint::default() }, Transform::identity(), clip);
        }
    }

    fn push_layer(&mut self, _: CompositeMode) {
        self.outer_layers.push(std::mem::replace(&mut self.layer, self.blank.clone()));
    }

    fn pop_layer_with_mode(&mut self, mode: CompositeMode) {
        let Some(mut under) = self.outer_layers.pop() else { return };
        // These are the modes that emoji fonts use.
        let blend_mode = match mode {
            CompositeMode::SrcIn => BlendMode::SourceIn,
            CompositeMode::SrcAtop => BlendMode::SourceAtop,
            CompositeMode::DestIn => BlendMode::DestinationIn,
            CompositeMode::DestOut => BlendMode::DestinationOut,
            CompositeMode::DestOver => BlendMode::DestinationOver,
            CompositeMode::Multiply => BlendMode::Multiply,
            CompositeMode::Screen => BlendMode::Screen,
            CompositeMode::Overlay => BlendMode::Overlay,
            CompositeMode::SoftLight => BlendMode::SoftLight,
            _ => BlendMode::SourceOver,
        };
        let paint = PixmapPaint { blend_mode, ..PixmapPaint::default() };
        under.draw_pixmap(0, 0, self.layer.as_ref(), &paint, Transform::identity(), None);
        self.layer = under;
    }
}
