//! The rules of `check`: a field, a comparison and a value.

use std::str::FromStr;

use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::stats::Stats;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted, rounded};
use crate::codecs::Format;
use crate::pixels::split_size;

/// The longer first, so that `>=` is not read as `>`.
const SIGNS: [&str; 7] = [">=", "<=", "!=", "==", "=", ">", "<"];
const FILE_FIELDS: [&str; 3] = ["bytes", "format", "dpi"];

#[derive(Clone, Debug)]
pub struct Rule {
    typed: String,
    field: String,
    test: Test,
    /// `!=` turns the test round.
    negated: bool,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    /// Both ends are included.
    Between(f64, f64),
    /// Equal once rounded to as many decimals as were typed.
    Equal(f64, i32),
    Format(Format),
    Size(u32, u32),
}

/// What rules are checked against.
pub struct RuleInput {
    pub stats: Stats,
    /// A file's size in bytes, and its format.
    pub file: Option<(u64, Format)>,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct Verdict {
    pub rule: String,
    pub field: String,
    pub actual: Value,
    pub ok: bool,
}

impl Verdict {
    /// Such as `brightness>=50 does not hold: brightness is 45.2`.
    pub fn describe(&self) -> String {
        let actual = match &self.actual {
            Value::Null => "not known".into(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        format!(
            "{} {}: {} is {actual}",
            self.rule,
            if self.ok { "holds" } else { "does not hold" },
            self.field
        )
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text: String = typed.split_whitespace().collect::<String>().replace('≥', ">=").replace('≤', "<=");
        let (name, rest) = text.split_at(text.find(['<', '>', '=', '!']).unwrap_or(text.len()));
        let field = known_field(name)?;
        let Some((sign, value)) = SIGNS.into_iter().find_map(|sign| Some((sign, rest.strip_prefix(sign)?)))
        else {
            return Err(Error::invalid(format!(
                "The rule {} compares nothing. A shell takes a bare < or > as a file to read or write.",
                quoted(typed)
            ))
            .suggest(
                "Quote the rule, or use a range",
                Suggestion::command("check").arg("brightness=50..60"),
            ));
        };
        let test = read_test(&field, sign, value).ok_or_else(|| {
            Error::invalid(format!("{} is not a rule.", quoted(typed)))
                .hint("Write each rule as its own word: 'brightness>=50', contrast=40..60, size=800x600, bytes=..200KB or format=jpeg.")
        })?;
        Ok(Self { typed: text, field, test, negated: sign == "!=" })
    }
}

fn known_field(name: &str) -> Result<String> {
    let name = name.to_lowercase().replace('-', "_");
    let stats = json!(Stats::default());
    let of_stats = stats.as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str));
    let fields: Vec<&str> = of_stats.chain(["size"]).chain(FILE_FIELDS).collect();
    if fields.contains(&name.as_str()) {
        return Ok(name);
    }
    if Format::from_path(name.as_ref()).is_some() {
        return Err(Error::usage(format!("{} is not a rule.", quoted(&name)))
            .hint("To check a file, put --file before it."));
    }
    let meant = values::nearest(&name, fields.iter().copied())
        .map_or(String::new(), |field| format!("Did you mean {field}? "));
    Err(Error::invalid(format!("There is no field {} to check.", quoted(&name)))
        .hint(format!("{meant}The fields are {}.", fields.join(", "))))
}

fn read_test(field: &str, sign: &str, value: &str) -> Option<Test> {
    let equality = ["=", "==", "!="].contains(&sign);
    let number = |text: &str| {
        if field == "bytes" { values::bytes(text) } else { values::number_in(text, &["%", "px", "dpi"]) }
    };
    let end = |text: &str, open: f64| if text.is_empty() { Some(open) } else { number(text) };
    match (field, sign, value.split_once("..")) {
        ("format", ..) => {
            Format::from_extension(value.trim_start_matches('.')).filter(|_| equality).map(Test::Format)
        }
        ("size", ..) => {
            let (width, height) = split_size(value).filter(|_| equality)?;
            Some(Test::Size(width.parse().ok()?, height.parse().ok()?))
        }
        (_, _, Some((low, high))) => {
            let (low, high) = (end(low, f64::MIN)?, end(high, f64::MAX)?);
            (equality && low <= high && value != "..").then_some(Test::Between(low, high))
        }
        (_, ">=", _) => Some(Test::Between(number(value)?, f64::MAX)),
        (_, ">", _) => Some(Test::Between(number(value)?.next_up(), f64::MAX)),
        (_, "<=", _) => Some(Test::Between(f64::MIN, number(value)?)),
        (_, "<", _) => Some(Test::Between(f64::MIN, number(value)?.next_down())),
        _ => {
            let decimals = value
                .split_once('.')
                .map_or(0, |(_, rest)| rest.chars().take_while(char::is_ascii_digit).count());
            // None and all mean exactly that.
            let exact = [0.0, 100.0].contains(&number(value)?);
            Some(Test::Equal(number(value)?, if exact { 2 } else { decimals.min(2) as i32 }))
        }
    }
}

impl Rule {
    /// Whether only a file can be checked against it.
    pub fn needs_file(&self) -> bool {
        FILE_FIELDS.contains(&self.field.as_str())
    }

    /// `dpi` is the file's resolution, across and down, if that is known.
    pub fn judge(&self, input: &RuleInput, dpi: Option<[f64; 2]>) -> Verdict {
        let Stats { width, height, .. } = input.stats;
        let actual = match self.field.as_str() {
            "bytes" => json!(input.file.map(|file| file.0)),
            "format" => json!(input.file.map(|file| file.1)),
            // PNG counts dots to the metre, so 300 comes back as 299.9994.
            "dpi" => json!(dpi.map(|[across, down]| rounded(across.min(down), 1))),
            "size" => json!(format!("{width}x{height}")),
            field => json!(input.stats)[field].clone(),
        };
        let met = match self.test {
            Test::Between(low, high) => actual.as_f64().is_some_and(|actual| (low..=high).contains(&actual)),
            Test::Equal(wanted, decimals) => {
                actual.as_f64().is_some_and(|actual| rounded(actual, decimals) == wanted)
            }
            Test::Format(wanted) => input.file.is_some_and(|file| file.1 == wanted),
            Test::Size(across, down) => (across, down) == (width, height),
        };
        Verdict { rule: self.typed.clone(), field: self.field.clone(), actual, ok: met != self.negated }
    }

    /// For a stat that `--target` can reach: a value of it that keeps this rule with a little to spare.
    pub fn target(&self, actual: f64) -> Option<String> {
        let value = match self.test {
            Test::Between(low, high) if high - low <= 3.0 => f64::midpoint(low, high),
            Test::Between(low, high) => actual.max(low + 1.5).min(high - 1.5),
            Test::Equal(wanted, _) => wanted,
            _ => return None,
        };
        let tunable =
            ["brightness", "contrast", "saturation"].contains(&self.field.as_str()) && !self.negated;
        (tunable && (0.0..=100.0).contains(&value)).then(|| format!("{}={}", self.field, rounded(value, 1)))
    }
}
