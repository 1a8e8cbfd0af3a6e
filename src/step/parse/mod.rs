//! Reads typed words into steps, accepting other spellings that have one clear meaning.

mod blending;
mod mistakes;
mod options;
mod reader;
mod words;

use std::ffi::OsString;

pub use words::is_flag;

use super::spec::StepSpec;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;

pub struct Parsed {
    pub spec: StepSpec,
    pub bare: Vec<OsString>,
}

pub struct ParsedSteps {
    /// One, which may have no operation, or else several that each have some.
    pub steps: Vec<StepSpec>,
    /// Words that belong to no flag: files, a step's number or a prompt, as the command sees fit.
    pub bare: Vec<OsString>,
    pub notices: Vec<Notice>,
}

/// Reads and checks the words of one step.
pub fn parse(words: &[OsString]) -> Result<Parsed> {
    let ParsedSteps { steps, bare, .. } = parse_steps(words)?;
    let [spec] = steps.try_into().map_err(|_| {
        Error::usage("--then starts another step, and only one fits here.")
            .hint("Give the operations of one step.")
    })?;
    Ok(Parsed { spec, bare })
}

/// Reads and checks every operation, setting and step option in `words`. `--then` starts a new step.
pub fn parse_steps(words: &[OsString]) -> Result<ParsedSteps> {
    let reader::Read { mut drafts, bare, mut notices } = reader::read(words)?;
    if drafts.len() > limits::RECIPE_STEPS {
        return Err(Error::limit(format!("A command takes at most {} steps.", limits::RECIPE_STEPS))
            .hint("Split it in two."));
    }
    if drafts.len() > 1 && drafts.iter().any(|draft| draft.spec.calls.is_empty()) {
        return Err(Error::usage("--then stands between two steps, and each needs an operation.").hint(
            "Example: --resize 800 --then --blur 4 --in faces. An AI edit is written --prompt 'TEXT' here.",
        ));
    }
    for draft in &mut drafts {
        let spec = &mut draft.spec;
        spec.region = draft.regions.last().map(|typed| typed.region.clone());
        for call in &mut spec.calls {
            *call = (call.operation()?.typed)(call.clone());
            if let Some(region) = &spec.region {
                *call = (call.operation()?.in_region)(call.clone(), region);
            }
            call.action()?;
            notices.extend((call.operation()?.remark)(call));
        }
        options::check_options(spec)?;
    }
    drafts.iter().try_for_each(|draft| blending::check(draft, &drafts))?;
    Ok(ParsedSteps { steps: drafts.into_iter().map(|draft| draft.spec).collect(), bare, notices })
}
