//! `--text`: writes on the picture.

mod fonts;
mod frame;
mod ink;

use tiny_skia::{LineJoin, Path, Stroke};

use super::style;
use crate::error::{Error, Result};
use crate::lettering::{Drawing, Passage};
use crate::limits;
use crate::notice::Notice;
use crate::ops::{Action, Call, Clipping, Group, Op, Setting, Value};
use crate::pixels::Source;
use crate::scene::Scene;
use crate::values::Placement;
use frame::Frame;
use ink::Ink;

pub const OP: Op = Op {
    name: "text",
    aliases: &["caption"],
    group: Group::Compose,
    summary: "Write text on the picture",
    details: "Long text wraps, and \\n starts a line (\\\\n writes those two characters). Unless told \
              otherwise it is sized to fit and is black or white, whichever reads better, with an outline on \
              a busy ground. The answer says where it landed and whether it fits. Any script works, right to \
              left too: characters that the font lacks come from an installed font, which the session keeps. \
              Emoji are drawn in one colour.",
    keywords: "write, title, label, headline, words, annotate, font, meme, watermark, copyright, social card",
    value: Value::Quoted("TEXT"),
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
        Setting {
            name: "at",
            value: "PLACE",
            help: "a side or corner such as bottom-left, X,Y for its top left, or a box WxH+X+Y to fill; \
                   default center",
        },
        Setting {
            name: "size",
            value: "PX",
            help: "the font size, in pixels or percent of the shorter side; default 7%, or less if it would \
                   not fit",
        },
        Setting { name: "color", value: "COLOR", help: "default black or white, whichever reads better" },
        Setting {
            name: "font",
            value: "NAME|FILE",
            help: "sans (default), serif or mono, which are built in; an installed family; or a .ttf or .otf \
                   file",
        },
        Setting { name: "bold", value: "", help: "use the font's bold face" },
        Setting {
            name: "outline",
            value: "PX|COLOR",
            help: "an edge round the letters, by its width or its colour; 0 for none",
        },
        Setting { name: "outline-color", value: "COLOR", help: "default black or white, against the text" },
        Setting {
            name: "backdrop",
            value: "COLOR",
            help: "a plate behind the text, such as 000000a0; default none",
        },
        Setting {
            name: "align",
            value: "SIDE",
            help: "left, center or right; with --at X,Y, that part of each line is at X; default follows \
                   --at",
        },
        Setting {
            name: "width",
            value: "PX",
            help: "wrap at this width, in pixels or percent; default the room there is",
        },
        Setting {
            name: "margin",
            value: "PX",
            help: "its distance from the sides, in pixels or percent of the shorter; default 4%",
        },
        Setting {
            name: "line-height",
            value: "FACTOR",
            help: "the distance between lines in font sizes, 0.5 to 5; default 1.2",
        },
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
    Ok(match call.kept(fonts::KEPT) {
        _ if opacity == 0.0 => Action::Nothing,
        Some(_) => Action::filter(move |source, scene| text.draw(source, scene)),
        None => Action::resolve(move |source, scene| Ok(vec![text.resolve(source, scene)?])),
    })
}

fn nothing_to_write() -> Error {
    Error::invalid("--text has nothing visible to write.").hint(OP.example_hint())
}

impl Text {
    /// The call with its fonts and colours settled, so that it replays alike on any machine.
    fn resolve(&self, source: &Source, scene: &Scene) -> Result<Call> {
        let (passage, kept) = fonts::choose(&self.call, &self.words, scene)?;
        let placed = self.frame.place(&passage, source.shape()).ok_or_else(nothing_to_write)?;
        let call = self.call.clone().keeping(fonts::KEPT, kept);
        match placed.bounds {
            Some(bounds) => self.ink.settle(call, bounds, source, scene),
            // Text at a side misses only a tiny picture, which should not stop a batch.
            None if frame::placement(&call) == Placement::Free => Ok(call),
            None => Err(style::off_picture(&call, source.shape())),
        }
    }

    fn draw(&self, source: &Source, scene: &Scene) -> Result<Source> {
        let passage = Passage::new(&self.words, fonts::recall(&self.call, scene)?);
        let placed = self.frame.place(&passage, source.shape()).ok_or_else(nothing_to_write)?;
        scene.tell(placed.verdict());
        if !passage.missing.is_empty() {
            scene.tell(missing_glyphs(&passage));
        }
        let shape = source.shape();
        let edge = self
            .ink
            .outline(placed.size, shape)
            .and_then(|(width, colour)| Some((edge(&placed.letters, width)?, colour)));
        let plate = placed.plate.zip(self.ink.backdrop);
        let letters = edge.into_iter().chain([(placed.letters, self.ink.colour())]);
        let drawings = [Vec::from_iter(plate), letters.collect()].into_iter().filter_map(|fills| {
            let fills: Vec<_> =
                fills.into_iter().map(|(path, colour)| (path, scene.space.encode(colour))).collect();
            Drawing::new(&fills, self.opacity, shape)
        });
        Ok(drawings.fold(source.clone(), |under, drawing| drawing.over(&under)))
    }
}

/// The band that reaches `width` to each side of the letters' edges.
fn edge(letters: &Path, width: f32) -> Option<Path> {
    letters.stroke(&Stroke { width: 2.0 * width, line_join: LineJoin::Round, ..Stroke::default() }, 2.0)
}

fn missing_glyphs(passage: &Passage) -> Notice {
    let listed: Vec<String> =
        passage.missing.iter().take(5).map(|&c| format!("U+{:04X}", u32::from(c))).collect();
    let more = if passage.missing.len() > listed.len() { " and more" } else { "" };
    let message = format!(
        "No font here can draw {}{more}, so the text has empty boxes. Give one that can with --font FILE.",
        listed.join(", ")
    );
    Notice::warning("MISSING_GLYPHS", message)
}
