//! Reads a `.cube` file: Adobe's format, and Resolve's, which may put a 1D table before a 3D one.

use super::table::Table;
use crate::base::error::{Error, Result};
use crate::base::values::{self, quoted};
use crate::base::{limits, plain_text};

/// No colour is this far out of range, and sums of smaller numbers cannot overflow.
const LARGEST: f64 = 1e20;

pub struct Cube {
    /// The 1D table, which acts first.
    pub curves: Option<Table>,
    pub lattice: Option<Table>,
}

impl Cube {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = plain_text::decode_leniently(bytes)?;
        if text.contains('\0') {
            return Err(mistake("This is not a text file, as a .cube file is."));
        }
        let mut reader = Reader::default();
        for (index, line) in text.lines().enumerate() {
            reader.line(line).map_err(|error| error.within(format_args!("line {}", index + 1)))?;
        }
        reader.finish()
    }
}

fn mistake(message: impl Into<String>) -> Error {
    Error::invalid(message).hint("Correct the file, or export the look again as a .cube file.")
}

/// What the lines so far have said. Pairs hold the 1D table's part, then the 3D one's.
#[derive(Default)]
struct Reader {
    sides: [Option<usize>; 2],
    ranges: [Option<[f32; 2]>; 2],
    domain_min: Option<[f32; 3]>,
    domain_max: Option<[f32; 3]>,
    entries: Vec<[f32; 3]>,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.is_empty() {
            return Ok(());
        }
        if !line.starts_with(char::is_alphabetic) {
            return self.entry(line);
        }
        let (keyword, rest) = line.split_once(|c: char| c.is_whitespace() || c == '"').unwrap_or((line, ""));
        match keyword.to_uppercase().as_str() {
            // The video-range flags tell Resolve about the footage, and do not change the table.
            "TITLE" | "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => Ok(()),
            "LUT_1D_SIZE" => set_once(&mut self.sides[0], side(rest, limits::LUT_LINE)?, keyword),
            "LUT_3D_SIZE" => set_once(&mut self.sides[1], side(rest, limits::LUT_SIDE)?, keyword),
            "LUT_1D_INPUT_RANGE" => set_once(&mut self.ranges[0], numbers(rest)?, keyword),
            "LUT_3D_INPUT_RANGE" => set_once(&mut self.ranges[1], numbers(rest)?, keyword),
            "DOMAIN_MIN" => set_once(&mut self.domain_min, numbers(rest)?, keyword),
            "DOMAIN_MAX" => set_once(&mut self.domain_max, numbers(rest)?, keyword),
            _ => {
                Err(mistake(format!("{} is neither a number nor a keyword of .cube files.", quoted(keyword))))
            }
        }
    }

    fn entry(&mut self, line: &str) -> Result<()> {
        let expected = self.expected();
        if expected == 0 {
            return Err(mistake("The table starts before a LUT_3D_SIZE or LUT_1D_SIZE line."));
        }
        let entry = numbers(line)?;
        if self.entries.len() == expected {
            return Err(mistake(format!(
                "The table goes on past the {expected} rows that its size calls for."
            )));
        }
        self.entries.push(entry);
        Ok(())
    }

    fn expected(&self) -> usize {
        self.sides[0].unwrap_or(0) + self.sides[1].unwrap_or(0).pow(3)
    }

    fn finish(mut self) -> Result<Cube> {
        let found = self.entries.len();
        let expected = self.expected();
        if expected == 0 {
            return Err(mistake("There is no LUT_3D_SIZE or LUT_1D_SIZE line."));
        }
        if found < expected {
            return Err(mistake(format!(
                "The table ends after {found} of the {expected} rows that its size calls for."
            )));
        }
        let domain = [self.domain_min.unwrap_or([0.0; 3]), self.domain_max.unwrap_or([1.0; 3])];
        // DOMAIN lines describe the file's input, which reaches only its first table.
        let second_domain = if self.sides[0].is_some() { [[0.0; 3], [1.0; 3]] } else { domain };
        let lattice = self.entries.split_off(self.sides[0].unwrap_or(0));
        let table = |index: usize, entries, domain| {
            let [low, high] = self.ranges[index].map_or(domain, |range| range.map(|end| [end; 3]));
            match self.sides[index] {
                Some(_) if (0..3).any(|c| high[c] - low[c] < 1e-6) => {
                    Err(mistake("DOMAIN_MIN, or the start of an input range, must be below its maximum."))
                }
                side => Ok(side.map(|side| Table::new(side, entries, [low, high]))),
            }
        };
        Ok(Cube { curves: table(0, self.entries, domain)?, lattice: table(1, lattice, second_domain)? })
    }
}

fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, keyword: &str) -> Result<()> {
    if slot.as_ref().is_some_and(|earlier| *earlier != value) {
        return Err(mistake(format!("{keyword} was already given another value.")));
    }
    *slot = Some(value);
    Ok(())
}

fn side(text: &str, most: usize) -> Result<usize> {
    match numbers(text)? {
        [side] if side > most as f32 => {
            Err(Error::limit(format!("A size of {side} is over the limit of {most}."))
                .hint("Export the look again with a smaller size, such as 33."))
        }
        [side] if side >= 2.0 && side.fract() == 0.0 => Ok(side as usize),
        [side] => Err(mistake(format!("The size must be a whole number from 2 to {most}, not {side}."))),
    }
}

/// Exactly `N` numbers. Commas may divide them, or be decimal commas where spaces divide them.
fn numbers<const N: usize>(text: &str) -> Result<[f32; N]> {
    let divided = |divider: fn(char) -> bool| {
        let mut words =
            text.split(divider).map(|word| word.trim_matches(',')).filter(|word| !word.is_empty());
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let word = words.next()?;
            let value = word.parse().ok().or_else(|| values::number(&word.replace(',', ".")));
            *number = value.filter(|value: &f64| value.abs() < LARGEST)? as f32;
        }
        words.next().is_none().then_some(numbers)
    };
    let commas_alone = || divided(|c| c == ',').filter(|_| N > 1);
    divided(|c| c.is_whitespace() || c == ';').or_else(commas_alone).ok_or_else(|| {
        let wanted = if N == 1 { "one number".into() } else { format!("{N} numbers") };
        mistake(format!("Expected {wanted}, but found {}.", quoted(text.trim())))
    })
}
