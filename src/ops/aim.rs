//! Lets `--box`, `--arrow` and `--crop` aim at a region. They resolve to the same operations with coordinates.

use super::{Call, RegionUse};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::host::OpContext;
use crate::pixels::{Rect, Source};
use crate::region::{Count, Region, Selection, Stored, connected_parts};

/// Marks a call that was aimed by its step's `--in`, and so reaches outside it.
const AIMED: &str = "aimed";

/// What a call aims at: the region that is its value or, if it has none, its step's `--in`.
pub struct Aim(Option<Region>);

impl Aim {
    /// None if the value is no region. One that names a kind of region, such as `wand:`, gets that kind's error.
    pub fn of(call: &Call) -> Result<Option<Self>> {
        let Some(text) = &call.value else { return Ok(Some(Self(None))) };
        let names_kind = text.starts_with(char::is_alphabetic) && text.contains(':');
        match text.parse() {
            Ok(region) => Ok(Some(Self(Some(region)))),
            Err(error) if names_kind => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// The box around all of the region that is the value.
    pub fn bounds(&self, source: &Source, context: &OpContext) -> Result<Rect> {
        self.0
            .as_ref()
            .map_or(Ok(source.shape().bounds()), |region| Ok(select(region, source, context)?.bounds))
    }

    /// One copy of `call` for each part, with the value that `value_for` gives for the part's box.
    pub fn calls(
        &self,
        call: &Call,
        source: &Source,
        context: &OpContext,
        value_for: impl Fn(Rect) -> String,
    ) -> Result<Vec<Call>> {
        let boxes: Vec<Rect> = match (&self.0, &context.region) {
            (Some(region), _) => {
                select(region, source, context)?.parts()?.iter().map(|part| part.bounds).collect()
            }
            (None, Some(_)) if !context.things.is_empty() => context.things.to_vec(),
            (None, Some(mask)) => connected_parts(mask)?.iter().map(|part| part.bounds).collect(),
            (None, None) => return Err(missing(call)),
        };
        if boxes.len() > limits::OPERATIONS {
            let message = format!(
                "The region has {}, and --{} marks at most {}.",
                Count(boxes.len()),
                call.op,
                limits::OPERATIONS
            );
            return Err(Error::limit(message).hint("Give it with --in, and narrow it with --and or --pick."));
        }
        let placed = |bounds| {
            let placed = placed(call, value_for(bounds));
            if self.0.is_none() { placed.with_resolved(AIMED, true) } else { placed }
        };
        Ok(boxes.into_iter().map(placed).collect())
    }
}

fn select(region: &Region, source: &Source, context: &OpContext) -> Result<Selection> {
    region.select(&mut Stored::default(), source, context)?.ok_or_else(Selection::empty)
}

/// `call` with coordinates for its value, and without the settings that chose them.
fn placed(call: &Call, value: String) -> Call {
    let mut placed = Call { value: Some(value), ..call.clone() };
    placed.settings.retain(|name, _| !["margin", "from"].contains(&name.as_str()));
    placed
}

fn missing(call: &Call) -> Error {
    let error = Error::usage(format!("--{} needs a value, or a region given with --in.", call.op));
    match call.operation() {
        Ok(op) => error.suggest("Example", op.example_command()),
        Err(error) => error,
    }
}

pub fn region_use(call: &Call) -> RegionUse {
    if call.value.is_none() || call.resolved(AIMED).is_some() { RegionUse::Operand } else { RegionUse::Blend }
}

pub fn calls_service(call: &Call) -> bool {
    call.text().parse().is_ok_and(|region: Region| region.calls_service())
}
