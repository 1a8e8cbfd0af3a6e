//! The fields that `--set` writes, and the reading of `FIELD=TEXT`.

use std::collections::BTreeMap;
use std::str::FromStr;

use jiff::fmt::temporal::Pieces;

use crate::base::error::{Error, Result};
use crate::base::{limits, values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Copyright,
    Artist,
    Title,
    Caption,
    Keywords,
    Rating,
    Date,
}

/// New values by field. Only an artist or keywords can have several, and none removes the field.
/// A date is in ISO 8601.
pub type Edits = BTreeMap<Field, Vec<String>>;

impl Field {
    pub const ALL: [Self; 7] =
        [Self::Copyright, Self::Artist, Self::Title, Self::Caption, Self::Keywords, Self::Rating, Self::Date];

    /// Its own name first, then those that other programs give it.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Copyright => &["copyright", "rights"],
            Self::Artist => &["artist", "author", "creator", "photographer"],
            Self::Title => &["title"],
            Self::Caption => &["caption", "description"],
            Self::Keywords => &["keywords", "keyword", "tags"],
            Self::Rating => &["rating", "stars"],
            Self::Date => &["date", "taken"],
        }
    }

    /// The values that one line of text stands for.
    pub(super) fn split(self, text: &str) -> Vec<String> {
        let separators: &[char] = match self {
            Self::Artist => &[';'],
            Self::Keywords => &[',', ';', '，', '、'],
            _ => &[],
        };
        text.split(separators).map(str::trim).filter(|value| !value.is_empty()).map(String::from).collect()
    }
}

/// Several values as the one text that EXIF and PNG have room for.
pub(super) fn joined(values: &[String]) -> Option<String> {
    (!values.is_empty()).then(|| values.join("; "))
}

/// One `FIELD=TEXT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    field: Field,
    values: Vec<String>,
}

impl Assignment {
    /// The last for each field wins, except that keywords add up.
    pub fn merge(assignments: &[Self]) -> Edits {
        let mut edits = Edits::new();
        for Self { field, values } in assignments {
            let merged = edits.entry(*field).or_default();
            if *field != Field::Keywords || values.is_empty() {
                merged.clear();
            }
            for value in values {
                if !merged.contains(value) {
                    merged.push(value.clone());
                }
            }
        }
        edits
    }
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let (name, text) = typed.split_once('=').ok_or_else(|| {
            Error::invalid(format!("--set takes FIELD=TEXT, not {}.", values::quoted(typed)))
                .hint("Example: --set 'copyright=© 2025 Example Studio'")
        })?;
        let is_named = |field: &Field| field.names().contains(&name.trim().to_lowercase().as_str());
        let field = Field::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::invalid(format!("--set has no field {}.", values::quoted(name)))
                .hint(format!("The fields are {}.", Field::ALL.map(|field| field.names()[0]).join(", ")))
        })?;
        let text = text.trim().replace("\r\n", "\n");
        check_text(&text)?;
        let values = match field {
            _ if text.is_empty() => Vec::new(),
            Field::Rating => vec![rating(&text)?],
            Field::Date => vec![Date::parse(&text).ok_or_else(|| not_a_date(&text))?.iso()],
            _ => field.split(&text),
        };
        Ok(Self { field, values })
    }
}

/// Whether XML, and so XMP, can hold a character.
pub(super) fn is_storable(letter: char) -> bool {
    matches!(letter, '\n' | '\t') || !(letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'))
}

fn check_text(text: &str) -> Result<()> {
    if text.len() > limits::TEXT_CHARS {
        return Err(Error::limit(format!("The text of --set is over {} bytes.", limits::TEXT_CHARS))
            .hint("Shorten it."));
    }
    match text.chars().find(|&letter| !is_storable(letter)) {
        Some(letter) => Err(Error::invalid(format!(
            "Metadata cannot hold the control character U+{:04X}.",
            u32::from(letter)
        ))
        .hint("Take it out of the text of --set.")),
        None => Ok(()),
    }
}

fn rating(text: &str) -> Result<String> {
    let stars = text.parse::<i8>().ok().filter(|stars| (-1..=5).contains(stars));
    stars.map(|stars| stars.to_string()).ok_or_else(|| {
        Error::invalid(format!("A rating is 0 to 5 stars, or -1 for a reject, not {}.", values::quoted(text)))
            .hint("Example: --set rating=4")
    })
}

fn not_a_date(text: &str) -> Error {
    Error::invalid(format!(
        "{} is not a date as YEAR-MONTH-DAY, with or without a time.",
        values::quoted(text)
    ))
    .hint("Examples: --set date=2025-06-21 or --set date=2025-06-21T18:30+02:00")
}

/// When a picture was taken, in parts that each standard joins in its own way.
pub(super) struct Date {
    /// `2025-06-21`
    pub day: String,
    /// `18:30:00`
    pub time: Option<String>,
    /// `+02:00`
    pub offset: Option<String>,
}

impl Date {
    /// Reads ISO 8601, and EXIF's form with colons in the day.
    pub fn parse(text: &str) -> Option<Self> {
        let text = if text.get(4..5) == Some(":") { text.replacen(':', "-", 2) } else { text.into() };
        let pieces = Pieces::parse(&text).ok().filter(|pieces| pieces.date().year() > 0)?;
        let offset = pieces.to_numeric_offset().map(|offset| {
            let minutes = offset.seconds().abs() / 60;
            format!("{}{:02}:{:02}", if offset.is_negative() { '-' } else { '+' }, minutes / 60, minutes % 60)
        });
        let time = pieces.time().map(|time| format!("{time:.0}"));
        Some(Self { day: pieces.date().to_string(), time, offset })
    }

    pub fn iso(&self) -> String {
        match &self.time {
            Some(time) => format!("{}T{time}{}", self.day, self.offset.as_deref().unwrap_or_default()),
            None => self.day.clone(),
        }
    }
}
