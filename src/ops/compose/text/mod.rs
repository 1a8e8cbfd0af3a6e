//! `--text`: writes on the picture.

mod fonts;
mod frame;
mod ink;

use ink::Ink;
use tiny_skia::{LineJoin, Path, Stroke};

use super::style;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value, ValueKind};
use crate::pixels::{Placement, Source};
use crate::text::{Drawing, ShapedText, Sprites};

use frame::Frame;

pub const OP: Op = Op {
    name: "text",
    aliases: &["caption"],
    group: Group::Compose,
    summary: "Write text on the picture",
    details: "Long text wraps, and \\n starts a line (\\\\n writes those two characters). Unless told \
              otherwise it is sized to fit and is black or white, whichever reads better, with an outline on \
              a busy ground. The answer says where it landed and whether it fits. Any script works, right to \
              left too: characters that the font lacks come from an installed font, which the session keeps. \
              Emoji are in colour if a colour font is installed.",
    keywords: "write, title, label, headline, words, annotate, font, meme, watermark, copyright, social card",
    value: Value::Quoted("TEXT"),
    kind: ValueKind::Text,
    range: "up to 10,000 characters",
    example: "'Hello' --at bottom",
    extremes: &[
        "W --size 1",
        "W --size 20000 --outline 20000 --opacity 1%",
        "'a b' --width 0 --margin 1000000% --line-height 5 --angle 360",
        "'a b' --at 1x1+0+0 --line-height 0.5 --angle -360",
        "'Ελληνικά שלום مرحبا\\nfi' --font serif --angle -30 --backdrop 00000080 --at top-left --margin 0",
    ],
    settings: &[
        Setting::new(
            "at",
            "PLACE",
            "a side or corner such as bottom-left, X,Y for its top left, or a box WxH+X+Y to fill; \
                   default center",
        ),
        Setting::new(
            "size",
            "PX",
            "the font size, in pixels or percent of the shorter side; default 7%, or less if it would \
                   not fit",
        ),
        Setting::new("color", "COLOR", "default black or white, whichever reads better"),
        Setting::new(
            "font",
            "NAME|FILE",
            "sans (default), modern (Geist, for cards and headlines), serif or mono, which are built in; an installed family; or a .ttf or .otf \
                   file",
        )
        .of_kind(ValueKind::NameOrFile),
        Setting::switch("bold", "use the font's bold face"),
        Setting::new(
            "outline",
            "PX|COLOR",
            "an edge round the letters, by its width or its colour; 0 for none",
        ),
        Setting::new("outline-color", "COLOR", "default black or white, against the text"),
        Setting::new("backdrop", "COLOR", "a plate behind the text, such as 000000a0; default none"),
        Setting::new(
            "align",
            "SIDE",
            "left, center or right; with --at X,Y, that part of each line is at X; default follows \
                   --at",
        ),
        Setting::new("width", "PX", "wrap at this width, in pixels or percent; default the room there is"),
        Setting::new(
            "margin",
            "PX",
            "its distance from the sides, in pixels or percent of the shorter; default 4%",
        ),
        Setting::new(
            "line-height",
            "FACTOR",
            "the distance between lines in font sizes, 0.5 to 5; default 1.2",
        ),
        style::OPACITY,
        style::ANGLE,
    ],
    clipping: Clipping::Intended,
    placement: frame::placement,
    parse,
    ..Op::BASE
};

struct Text {
    call: Call,
    words: String,
    frame: Frame,
    ink: Ink,
    opacity: f32,
}

fn parse(call: &Call) -> Result<Action> {
    if call.text().chars().count() > limits::TEXT_CHARS {
        return Err(Error::limit(format!("--text takes at most {} characters.", limits::TEXT_CHARS))
            .hint("Shorten it, or write it in several parts."));
    }
    let lines: Vec<String> = call.text().split("\\\\n").map(|part| part.replace("\\n", "\n")).collect();
    let words = lines.join("\\n");
    if words.trim().is_empty() {
        return Err(nothing_to_write());
    }
    let opacity = style::opacity(call)?.unwrap_or(1.0);
    let text = Text { call: call.clone(), words, frame: Frame::of(call)?, ink: Ink::of(call)?, opacity };
    Ok(match call.resolved(fonts::STORED) {
        _ if opacity == 0.0 => Action::Nothing,
        Some(_) => Action::filter(move |source, context| text.draw(source, context)),
        None => Action::resolve(move |source, context| Ok(vec![text.resolve(source, context)?])),
    })
}

fn nothing_to_write() -> Error {
    Error::invalid("--text has nothing visible to write.").suggest("Example", OP.example_command())
}

impl Text {
    /// The call with its fonts and colours settled, so that it replays alike on any machine.
    fn resolve(&self, source: &Source, context: &OpContext) -> Result<Call> {
        let (shaped, stored) = fonts::choose(&self.call, &self.words, context)?;
        let placed = self.frame.place(&shaped, source.shape()).ok_or_else(nothing_to_write)?;
        let call = self.call.clone().with_resolved(fonts::STORED, stored);
        match placed.bounds {
            Some(bounds) => self.ink.settle(call, bounds, source, context),
            // Text at a side misses only a tiny picture, which should not stop a batch.
            None if frame::placement(&call) == Placement::Free => Ok(call),
            None => Err(style::off_picture(&call, source.shape())),
        }
    }

    fn draw(&self, source: &Source, context: &OpContext) -> Result<Source> {
        let shaped = ShapedText::new(&self.words, fonts::recall(&self.call, context)?);
        let placed = self.frame.place(&shaped, source.shape()).ok_or_else(nothing_to_write)?;
        context.notify(placed.verdict());
        if !shaped.missing.is_empty() {
            context.notify(missing_glyphs(&shaped));
        }
        let shape = source.shape();
        let edge = self
            .ink
            .outline(placed.size, shape)
            .and_then(|(width, colour)| Some((edge(placed.letters.outlines.as_ref()?, width)?, colour)));
        let plate = placed.plate.zip(self.ink.backdrop);
        let letters = edge.into_iter().chain(placed.letters.outlines.map(|path| (path, self.ink.colour())));
        let mut drawings = [Vec::from_iter(plate), letters.collect()].into_iter().filter_map(|fills| {
            let fills: Vec<_> =
                fills.into_iter().map(|(path, colour)| (path, context.space.encode(colour))).collect();
            Drawing::new(&fills, self.opacity, shape)
        });
        let written = drawings.try_fold(source.clone(), |under, drawing| drawing.over(&under))?;
        let emoji = Sprites::new(
            &placed.letters.colour_glyphs,
            self.ink.colour(),
            self.opacity,
            shape,
            &context.space,
        );
        emoji.over(&written)
    }
}

/// The band that reaches `width` to each side of the letters' edges.
fn edge(letters: &Path, width: f32) -> Option<Path> {
    letters.stroke(&Stroke { width: 2.0 * width, line_join: LineJoin::Round, ..Stroke::default() }, 2.0)
}

fn missing_glyphs(shaped: &ShapedText) -> Notice {
    let listed: Vec<String> =
        shaped.missing.iter().take(5).map(|&c| format!("U+{:04X}", u32::from(c))).collect();
    let more = if shaped.missing.len() > listed.len() { " and more" } else { "" };
    let message = format!(
        "No font here can draw {}{more}, so the text has empty boxes. Give one that can with --font FILE.",
        listed.join(", ")
    );
    Notice::warning(NoticeCode::MissingGlyphs, message)
}
