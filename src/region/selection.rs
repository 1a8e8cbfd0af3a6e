//! What a region selects in one picture, and how selections are combined.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::feather::{self, Direction};
use super::morphology;
use super::parts::{self, Count, Part, Patch, numbered_areas};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::pixels::{Mask, Rect, Shape};

/// A mask that selects something, with its parts. Clones share both.
#[derive(Clone)]
pub struct Selection {
    pub mask: Arc<Mask>,
    /// The box around every pixel that is selected at all.
    pub bounds: Rect,
    /// The mask before any feather, which the parts are parts of.
    pub unfeathered: Arc<Mask>,
    things: Option<Arc<[Part]>>,
    areas: Arc<OnceLock<Result<Vec<Part>>>>,
    direction: Direction,
}

impl Selection {
    /// In the order of their numbers. It fails only where there are too many.
    pub fn parts(&self) -> Result<&[Part]> {
        match &self.things {
            Some(things) => Ok(things),
            None => {
                self.areas.get_or_init(|| numbered_areas(&self.unfeathered)).as_deref().map_err(Error::clone)
            }
        }
    }

    /// The parts, if they are things that were found; none if they are only connected areas.
    pub fn things(&self) -> &[Part] {
        self.things.as_deref().unwrap_or_default()
    }

    /// Fades the edge over `pixels`. None if that leaves nothing.
    pub fn feathered(self, pixels: f64) -> Option<Self> {
        if pixels == 0.0 {
            return Some(self);
        }
        let mask = feather::apply(self.mask.as_ref().clone(), pixels, self.direction);
        Some(Self { bounds: mask.bounds_above(0)?, mask: mask.into(), ..self })
    }

    /// Fades the edge of each thing over `share` of its own width.
    pub fn each_feathered(self, share: f64) -> Option<Self> {
        let mut mask = Mask::empty(self.mask.width, self.mask.height);
        for thing in self.things() {
            let pixels = (share * f64::from(thing.bounds.width)).ceil();
            let own = thing.patch(&self.mask, thing.bounds.grown(pixels as u32 + 1, mask.bounds()));
            Patch { mask: feather::apply(own.mask, pixels, self.direction), ..own }.add_to(&mut mask);
        }
        Some(Self { bounds: mask.bounds_above(0)?, mask: mask.into(), ..self })
    }

    /// Takes wholly every pixel that is selected at all.
    #[must_use]
    pub fn solid(self) -> Self {
        let mask = Arc::new(self.mask.as_ref().clone().hardened(1));
        Self { unfeathered: mask.clone(), mask, ..self }
    }

    /// The error for a region that selects nothing.
    pub fn empty() -> Error {
        Error::invalid("The region selects nothing in this picture.")
            .suggest("See the forms with", Suggestion::help("in"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Combination {
    And,
    Or,
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Pick,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pick {
    /// From 1.
    Number(usize),
    Largest,
    Smallest,
}

/// What is selected so far, which may be nothing.
pub(super) struct Partial {
    pub mask: Mask,
    /// The things that were found. Without any, the parts are the connected areas of the mask.
    things: Option<Vec<Part>>,
}

impl From<Mask> for Partial {
    fn from(mask: Mask) -> Self {
        Self { mask, things: None }
    }
}

impl Partial {
    pub fn nothing(shape: Shape) -> Self {
        Mask::empty(shape.width, shape.height).into()
    }

    pub fn with_things(mask: Mask, things: Vec<Part>) -> Self {
        Self { mask, things: Some(things) }
    }

    /// One thing for each patch, with the text that was read there.
    pub fn of_things(shape: Shape, patches: impl Iterator<Item = (Patch, Option<String>)>) -> Self {
        let mut mask = Mask::empty(shape.width, shape.height);
        let things = patches.filter_map(|(patch, text)| {
            patch.add_to(&mut mask);
            Part::of(&patch, text)
        });
        let things = things.collect();
        Self::with_things(mask, things)
    }

    pub fn finish(mut self, direction: Direction) -> Option<Selection> {
        let bounds = self.mask.bounds_above(0)?;
        let mask = Arc::new(self.mask);
        self.things.iter_mut().for_each(|things| parts::sort(things));
        let things = self.things.map(Into::into);
        Some(Selection { unfeathered: mask.clone(), mask, bounds, things, areas: Arc::default(), direction })
    }

    /// Keeps of each thing what `mask` selects.
    fn cut_to(things: Option<Vec<Part>>, mask: Mask) -> Self {
        let cut =
            |things: Vec<Part>| things.into_par_iter().filter_map(|thing| thing.within(&mask)).collect();
        Self { things: things.map(cut), mask }
    }

    pub fn hardened(self) -> Self {
        Self::cut_to(self.things, self.mask.hardened(Mask::HALF))
    }

    pub fn combined(mut self, how: Combination, other: Self) -> Result<Self> {
        if how == Combination::Or && (self.things.is_some() || other.things.is_some()) {
            let mut things = self.take_parts()?;
            things.extend(other.things.map_or_else(|| numbered_areas(&other.mask), Ok)?);
            // Both regions may have found the same thing.
            things.sort_by_key(|thing| {
                (thing.bounds.y, thing.bounds.x, thing.bounds.width, thing.bounds.height)
            });
            things.dedup_by(|next, kept| next.runs == kept.runs);
            self.mask.combine(&other.mask, u8::max);
            return Ok(Self::with_things(self.mask, things));
        }
        match how {
            Combination::And => self.mask.combine(&other.mask, u8::min),
            Combination::Or => self.mask.combine(&other.mask, u8::max),
            Combination::Minus => self.mask.combine(&other.mask, u8::saturating_sub),
        }
        Ok(Self::cut_to(self.things.or(other.things.filter(|_| how == Combination::And)), self.mask))
    }

    /// Things stay apart even where they come to touch, unless they then cover the picture many times over.
    pub fn grown(self, radius: f64, hard: bool) -> Self {
        const MAX_OVERLAP: u64 = 8;
        let whole = self.mask.bounds();
        let room = |thing: &Part| thing.bounds.grown(radius.ceil() as u32, whole);
        let is_affordable = |things: &Vec<Part>| {
            things.iter().map(|thing| room(thing).area()).sum::<u64>() <= MAX_OVERLAP * whole.area()
        };
        let grow_thing = |thing: Part| {
            let Patch { bounds, mask } = thing.patch(&self.mask, room(&thing));
            Part::of(&Patch { bounds, mask: morphology::grow(mask, radius, hard) }, thing.text)
        };
        let things = self
            .things
            .filter(is_affordable)
            .map(|things| things.into_par_iter().filter_map(grow_thing).collect());
        Self { things, mask: morphology::grow(self.mask, radius, hard) }
    }

    pub fn shrunk(self, radius: f64, hard: bool) -> Self {
        Self::cut_to(self.things, morphology::shrink(self.mask, radius, hard))
    }

    /// Keeps the parts that `picks` name, or all the others.
    pub fn chosen(mut self, choice: Choice, picks: &[Pick]) -> Result<Self> {
        let parts = self.take_parts()?;
        let mut is_named = vec![false; parts.len()];
        let areas = || parts.iter().map(|part| part.area(&self.mask)).enumerate();
        for pick in picks.iter().filter(|_| !parts.is_empty()) {
            let index = match *pick {
                Pick::Largest => areas().rev().max_by_key(|&(_, area)| area).unwrap_or_default().0,
                Pick::Smallest => areas().min_by_key(|&(_, area)| area).unwrap_or_default().0,
                Pick::Number(number) if number <= parts.len() => number - 1,
                Pick::Number(number) => return Err(no_such_part(number, &parts)),
            };
            is_named[index] = true;
        }
        let is_kept = |named: bool| named == (choice == Choice::Pick);
        let kept: Vec<Part> = parts
            .into_iter()
            .zip(is_named)
            .filter_map(|(part, named)| is_kept(named).then_some(part))
            .collect();
        let mut mask = Mask::empty(self.mask.width, self.mask.height);
        for run in kept.iter().flat_map(|part| &part.runs) {
            run.of_mut(&mut mask).copy_from_slice(run.of(&self.mask));
        }
        Ok(Self { mask, things: self.things.map(|_| kept) })
    }

    /// The parts in the order of their numbers. If they were things, an empty list of things is left.
    fn take_parts(&mut self) -> Result<Vec<Part>> {
        let Some(mut things) = self.things.as_mut().map(std::mem::take) else {
            return numbered_areas(&self.mask);
        };
        parts::sort(&mut things);
        Ok(things)
    }
}

fn no_such_part(number: usize, parts: &[Part]) -> Error {
    const LISTED: usize = 8;
    let boxes: Vec<String> =
        parts.iter().zip(1..=LISTED).map(|(part, number)| format!("{number} is {}", part.bounds)).collect();
    let rest = if parts.len() > LISTED { "; the locate command lists them all" } else { "" };
    Error::invalid(format!("There is no part {number}: the region has {}.", Count(parts.len())))
        .hint(format!("Choose among them: {}{rest}.", boxes.join(", ")))
}
