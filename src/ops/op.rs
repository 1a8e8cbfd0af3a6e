//! How an operation describes itself.

use std::path::Path;

use super::{Action, Call};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::shell;
use crate::base::suggestion::Suggestion;
use crate::pixels::Placement;
use crate::region::Region;

/// One registry entry. Write it as `Op { name: …, ..Op::BASE }`.
pub struct Op {
    /// The flag without its dashes.
    pub name: &'static str,
    /// Other spellings with the same meaning and the same values, which are accepted.
    pub aliases: &'static [&'static str],
    pub group: Group,
    /// One short line, with no full stop.
    pub summary: &'static str,
    /// Sentences for `help`: what it does, good values, pitfalls.
    pub details: &'static str,
    /// The words that users bring to `search`. A mistyped flag that is one of them is pointed here.
    pub keywords: &'static str,
    pub value: Value,
    pub kind: ValueKind,
    /// The valid values in a few words, such as `-100 to 100`.
    pub range: &'static str,
    /// What follows the flag in an example that runs on any photo, quoted for a shell.
    pub example: &'static str,
    /// More of the same, at the ends of the range. Tests run them on awkward pictures.
    pub extremes: &'static [&'static str],
    pub settings: &'static [Setting],
    /// Whether `open` lists it; that list has little room.
    pub featured: bool,
    pub motion: Motion,
    pub clipping: Clipping,
    pub proxying: Proxying,
    /// It hides what its value or `--in` names, so nothing may show through: no blend, no soft edge.
    pub solid: bool,
    /// Given a region of text, it acts on the strokes of the letters and not on their boxes.
    pub wants_strokes: bool,
    /// It means nothing without `--in`, so a region that follows its flag is read as one.
    pub needs_region: bool,
    pub region_use: fn(&Call) -> RegionUse,
    /// A note on how the typed value was understood, or on what would do better.
    pub remark: fn(&Call) -> Option<Notice>,
    /// The usual spelling of a value that was typed another way.
    pub usual: fn(&str) -> Option<String>,
    /// The call as it is read today, where sessions hold the same words with an older meaning.
    pub typed: fn(Call) -> Call,
    /// The typed call, fitted to its step's `--in`.
    pub in_region: fn(Call, &Region) -> Call,
    /// Whether the call, once resolved, names a place in the picture.
    pub placement: fn(&Call) -> Placement,
    /// Whether the call sends the picture to a service.
    pub calls_service: fn(&Call) -> bool,
    /// Whether the call, once resolved, holds what a model on this machine saw in the picture.
    pub uses_model: fn(&Call) -> bool,
    /// Checks the value and settings, touching no file and no pixels.
    pub parse: fn(&Call) -> Result<Action>,
}

impl Op {
    pub const BASE: Self = Self {
        name: "",
        aliases: &[],
        group: Group::Detail,
        summary: "",
        details: "",
        keywords: "",
        value: Value::None,
        kind: ValueKind::Plain,
        range: "",
        example: "",
        extremes: &[],
        settings: &[],
        featured: false,
        motion: Motion::Still,
        clipping: Clipping::Ignored,
        proxying: Proxying::IfColour,
        solid: false,
        wants_strokes: false,
        needs_region: false,
        region_use: |_| RegionUse::Blend,
        typed: |call| call,
        remark: |_| None,
        usual: |_| None,
        in_region: |call, _| call,
        placement: |_| Placement::Free,
        calls_service: |_| false,
        uses_model: |_| false,
        parse: |_| Err(Error::internal("an operation has no parser")),
    };

    /// The flag with its value's name: `--blur SIGMA`, `--sharpen [AMOUNT]`.
    pub fn syntax(&self) -> String {
        match self.value {
            Value::None => format!("--{}", self.name),
            Value::Optional(value) => format!("--{} [{value}]", self.name),
            Value::Required(value) | Value::Quoted(value) => format!("--{} {value}", self.name),
        }
    }

    /// The example as an edit.
    pub fn example_command(&self) -> Suggestion {
        Suggestion::edit(self.example_words())
    }

    pub fn example_words(&self) -> Vec<String> {
        [format!("--{}", self.name)]
            .into_iter()
            .chain(shell::split(self.example).unwrap_or_default())
            .collect()
    }

    pub fn setting(&self, name: &str) -> Option<&'static Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }
}

/// Whether a value follows the flag, and its name in help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    None,
    Optional(&'static str),
    Required(&'static str),
    /// Required, and usually several words, which people forget to quote.
    Quoted(&'static str),
}

/// What a value stands for, where code has to know: recipes carry files, and shells complete them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A number, a size, a colour or a keyword.
    Plain,
    /// The user's own words.
    Text,
    File,
    /// A name, such as a font's, or else a file.
    NameOrFile,
    /// A region, which may name a file.
    Region,
}

impl ValueKind {
    pub fn may_be_file(self) -> bool {
        matches!(self, Self::File | Self::NameOrFile)
    }

    /// Whether `value` as a whole is meant as a path.
    pub fn is_file(self, value: &str) -> bool {
        let has_ending = || Path::new(value).extension().is_some_and(|ending| ending.len() >= 3);
        self == Self::File || (self == Self::NameOrFile && (value.contains(['/', '\\']) || has_ending()))
    }
}

/// A flag that adjusts the nearest operation before it.
pub struct Setting {
    pub name: &'static str,
    /// The value's name in help; empty for a switch, which takes none.
    pub value: &'static str,
    /// One short line that gives the range and the default.
    pub help: &'static str,
    pub kind: ValueKind,
}

impl Setting {
    pub const fn new(name: &'static str, value: &'static str, help: &'static str) -> Self {
        Self { name, value, help, kind: ValueKind::Plain }
    }

    /// A setting that takes no value.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "", help)
    }

    pub const fn of_kind(self, kind: ValueKind) -> Self {
        Self { kind, ..self }
    }

    pub fn is_switch(&self) -> bool {
        self.value.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Geometry,
    Basic,
    Advanced,
    Detail,
    Retouch,
    Compose,
    Ai,
    Raw,
}

impl Group {
    pub const ALL: [Self; 8] = [
        Self::Geometry,
        Self::Basic,
        Self::Advanced,
        Self::Detail,
        Self::Retouch,
        Self::Compose,
        Self::Ai,
        Self::Raw,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Geometry => "Edit (geometry)",
            Self::Basic => "Edit (color - L1 basic)",
            Self::Advanced => "Edit (color - L2 advanced)",
            Self::Detail => "Edit (detail)",
            Self::Retouch => "Edit (one thing, with --in)",
            Self::Compose => "Edit (text and overlays)",
            Self::Ai => "Edit (AI)",
            Self::Raw => "Edit (L3 ImageMagick)",
        }
    }
}

/// What an operation does to the places of pixels. Only a still one can take `--in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Motion {
    Still,
    /// Every pixel keeps its place in percent.
    Scales,
    Moves,
}

/// Whether `try` may show the operation on a smaller copy of the picture.
#[derive(Clone, Copy)]
pub enum Proxying {
    /// Only if its action is a change of colour or an exact turn.
    IfColour,
    /// It is too abrupt: a smaller copy would come out unlike the picture.
    Never,
    /// As the call that this gives for a copy of so many times the size, if it gives one. Where the
    /// operation moves pixels, setting it up must read none.
    Scaled(fn(&Call, f64) -> Option<Call>),
}

impl Proxying {
    /// The same call looks the same at any size.
    pub const SAME: Self = Self::Scaled(|call, _| Some(call.clone()));
}

/// What a call does with its step's `--in`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionUse {
    /// Its result is blended through the region.
    Blend,
    /// It reads the region itself, and may change pixels outside it.
    Operand,
}

/// What to do when a step with this operation leaves more pure white or pure black.
#[derive(Clone, Copy)]
pub enum Clipping {
    /// It is not the cause.
    Ignored,
    /// It paints white or black on purpose, so the step gets no warning.
    Intended,
    /// Warn, and suggest `undo`.
    Watched,
    /// Warn, and suggest the value that this gives for a share (0 to 1) of the effect.
    Scalable(fn(&Call, f64) -> Option<String>),
}
