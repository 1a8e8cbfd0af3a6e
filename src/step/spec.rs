//! The operations of one step, with the options that apply to all of them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::base::shell;
use crate::host::AiChoice;
use crate::ops::{Call, Motion, Setting, ValueKind, flag_words};
use crate::pixels::Placement;
use crate::region::{Region, Stored};

/// Flags that belong to the whole step, wherever they are typed.
pub const STEP_OPTIONS: &[Setting] = &[
    Setting::new("in", "REGION", "change only this part of the picture").of_kind(ValueKind::Region),
    Setting::new(
        "feather",
        "PX",
        "fade the region's edge over this many pixels (a shape, or a prompt's region, fades inwards)",
    ),
    Setting::new("strength", "PERCENT", "blend the result with the picture before it, 0 to 100"),
    Setting::new("provider", "NAME", "the AI service: gemini (default) or openai"),
    Setting::new(
        "model",
        "NAME",
        "the service's model; or for cut-outs, subject and background, u2netp (default) or modnet",
    ),
    Setting::new("ref", "FILE", "a reference picture for a prompt; may be repeated").of_kind(ValueKind::File),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepSpec {
    pub calls: Vec<Call>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    #[serde(rename = "kept_region", skip_serializing_if = "Stored::is_empty")]
    pub stored_region: Stored,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feather: Option<f64>,
    /// In place of `feather`, each face has one that suits its size.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub feathers_each: bool,
    /// In percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
    #[serde(flatten)]
    pub ai: AiChoice,
}

impl StepSpec {
    pub fn of(calls: Vec<Call>) -> Self {
        Self { calls, ..Self::default() }
    }

    /// Whether the result is mixed with the picture before it, which also ends a colour run.
    pub fn is_blended(&self) -> bool {
        self.region.is_some() || self.strength.is_some_and(|strength| strength < 100.0)
    }

    /// How many paid calls one picture takes.
    pub fn service_calls(&self) -> usize {
        self.paid_calls().count() + self.region.as_ref().map_or(0, Region::service_calls)
    }

    pub(super) fn paid_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.operation().is_ok_and(|op| (op.calls_service)(call)))
    }

    /// Whether the step holds what a model or a service made of one picture. On another, such as a later
    /// frame of an animation, a replay would cut out, hide or paint over the wrong place.
    pub fn is_tied_to_picture(&self) -> bool {
        let region = self.region.as_ref().is_some_and(Region::uses_model);
        let call = self.calls.iter().any(|call| call.operation().is_ok_and(|op| (op.uses_model)(call)));
        region || call || self.service_calls() > 0
    }

    /// The closest tie of any part of the step to where the pixels lie.
    pub fn placement(&self) -> Placement {
        let region = self.region.as_ref().map(Region::placement);
        let calls = self.calls.iter().filter_map(|call| Some((call.operation().ok()?.placement)(call)));
        calls.chain(region).max().unwrap_or(Placement::Free)
    }

    /// The calls that move pixels by at least `motion`.
    pub fn moving(&self, motion: Motion) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.operation().is_ok_and(|op| op.motion >= motion))
    }

    /// The note that says which ordinary operations this step's automatic ones chose.
    pub fn resolution(&self, resolved: &Self) -> Option<Notice> {
        let chose =
            resolved.calls.iter().any(|call| self.calls.iter().all(|other| other.words() != call.words()));
        chose.then(|| {
            Notice::note(NoticeCode::Resolved, format!("Resolved to: {}", Self::of(resolved.calls.clone())))
        })
    }

    /// The words that type this step.
    pub fn words(&self) -> Vec<String> {
        let options = [
            ("feather", self.feather.map(|pixels| pixels.to_string())),
            ("strength", self.strength.map(|percent| percent.to_string())),
            ("provider", self.ai.provider.clone()),
            ("model", self.ai.model.clone()),
        ];
        let references = self.ai.references.iter().map(|path| ("ref", Some(path.clone())));
        let given = options.into_iter().chain(references).filter(|(_, value)| value.is_some());
        let options = given.flat_map(|(name, value)| flag_words(name, value.as_deref()));
        let region = self.region.iter().flat_map(Region::words);
        self.calls.iter().flat_map(Call::words).chain(region).chain(options).collect()
    }
}

/// The step ready to paste after `image edit`.
impl fmt::Display for StepSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell::join(self.words()))
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;

    use crate::step::parse;

    #[test]
    fn only_what_a_model_or_a_service_made_is_tied_to_its_picture() {
        for (step, tied) in [
            ("--blur 2 --in faces", true),
            ("--blur 2 --in background", true),
            ("--blur 2 --in not:find:cat", true),
            ("--prompt rain", true),
            ("--remove-background", true),
            ("--redact faces", true),
            ("--redact 9x9+0+0", false),
            ("--blur 2 --in shadows", false),
            ("--blur 2 --in mask:a.png", false),
            ("--text faces", false),
        ] {
            let words: Vec<OsString> = step.split(' ').map(OsString::from).collect();
            assert_eq!(parse(&words).unwrap().spec.is_tied_to_picture(), tied, "{step}");
        }
    }
}
