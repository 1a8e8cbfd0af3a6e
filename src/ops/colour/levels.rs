//! `--levels`: ImageMagick's `-level`.

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::values::{self, rounded};
use crate::ops::{Action, Call, Clipping, Group, Op, Tone, Value};

pub const OP: Op = Op {
    name: "levels",
    aliases: &["level"],
    group: Group::Advanced,
    summary: "Set the black point, the white point and the midtones",
    details: "ImageMagick's -level. Tones at or below BLACK become black and those at or above WHITE become \
              white; a GAMMA above 1 lightens the midtones. Both points need a percent sign.",
    keywords: "black point, white point, stretch, washed out, faded, hazy, histogram",
    value: Value::Required("BLACK%,WHITE%[,GAMMA]"),
    range: "black%,white% from 0 to 100, gamma 0.1 to 10",
    example: "5%,95%",
    extremes: &["0%,0.1%,10", "99.9%,100%,0.1"],
    featured: true,
    clipping: Clipping::Scalable(|call, share| {
        let Levels { black, white, gamma } = Levels::read(call).ok()?;
        let (black, white) = (rounded(black * share, 1), rounded(100.0 - (100.0 - white) * share, 1));
        Some(Levels { black, white, gamma }.to_string())
    }),
    parse: |call| Ok(Levels::read(call)?.action()),
    ..Op::BASE
};

/// The two points in percent, and the gamma.
#[derive(Clone, Copy, PartialEq)]
pub struct Levels {
    pub black: f64,
    pub white: f64,
    pub gamma: f64,
}

impl Levels {
    pub const NEUTRAL: Self = Self { black: 0.0, white: 100.0, gamma: 1.0 };

    pub fn read(call: &Call) -> Result<Self> {
        let parts: Vec<&str> = call.text().split(',').collect();
        let numbers: Option<Vec<f64>> = parts.iter().map(|part| values::number_in(part, &["%"])).collect();
        let levels = match numbers.as_deref() {
            Some(&[black, white]) => Self { black, white, gamma: 1.0 },
            Some(&[black, white, gamma]) if (0.1..=10.0).contains(&gamma) => Self { black, white, gamma },
            _ => return Err(call.malformed()),
        };
        if !parts[..2].iter().any(|part| part.contains('%')) {
            return Err(levels.ambiguous(call));
        }
        if ![levels.black, levels.white].iter().all(|point| (0.0..=100.0).contains(point)) {
            return Err(call.malformed());
        }
        if levels.black >= levels.white {
            let error =
                Error::invalid(format!("--{}: the black point must be below the white point.", call.op));
            let swapped = Self { black: levels.white, white: levels.black, ..levels };
            return Err(if levels.black > levels.white {
                error.suggest("Did you mean", call.suggest(swapped))
            } else {
                error
            });
        }
        Ok(levels)
    }

    /// The error for points with no percent sign, which offers each scale that they could be on.
    fn ambiguous(self, call: &Call) -> Error {
        let scales = [(1.0, "as fractions"), (100.0, "as percent"), (255.0, "on 0-255")];
        let possible = scales
            .into_iter()
            .filter(|&(top, _)| self.black >= 0.0 && self.black < self.white && self.white <= top);
        let error = Error::invalid(format!("--{} needs percent signs on its points.", call.op));
        possible.take(if self.white <= 1.0 { 1 } else { 2 }).fold(error, |error, (top, name)| {
            let [black, white] = [self.black, self.white].map(|point| rounded(point / top * 100.0, 1));
            error.or_suggest(format!("Read {name}"), call.suggest(Self { black, white, ..self }))
        })
    }

    /// The level of a value from 0 to 1.
    pub fn apply(self, value: f32) -> f32 {
        let stretched = (f64::from(value) * 100.0 - self.black) / (self.white - self.black);
        stretched.clamp(0.0, 1.0).powf(self.gamma.recip()) as f32
    }

    pub fn action(self) -> Action {
        if self == Self::NEUTRAL {
            Action::Nothing
        } else {
            Action::tone(Tone::curve(move |_, value| self.apply(value)))
        }
    }
}

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%,{}%", self.black, self.white)?;
        if self.gamma == 1.0 { Ok(()) } else { write!(f, ",{}", self.gamma) }
    }
}
