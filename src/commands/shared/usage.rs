//! Clap's complaints, in this program's voice.

use clap::error::{ContextKind, ErrorKind};

use super::context::Context;
use crate::base::error::Error;
use crate::ops;

/// What clap says is wrong, as one sentence with no full stop.
pub fn complaint(error: &clap::Error) -> String {
    let rendered = error.render().to_string();
    let first = rendered.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    first.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').into()
}

/// The error for arguments that do not fit a command whose usage is `syntax`.
pub fn error(context: &Context, syntax: &str, cause: &clap::Error) -> Error {
    if let Some(ours) = std::error::Error::source(cause).and_then(|cause| cause.downcast_ref::<Error>()) {
        return if ours.hint.is_empty() {
            context.with_example(ours.clone(), "Example")
        } else {
            ours.clone()
        };
    }
    let message = format!("image {syntax}: {}.", complaint(cause));
    let error = match cause.kind() {
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => Error::invalid(message),
        _ => Error::usage(message),
    };
    let stray = cause.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    match (stray.strip_prefix("--").and_then(ops::find), cause.get(ContextKind::SuggestedArg)) {
        (Some(op), _) if cause.kind() == ErrorKind::UnknownArgument => {
            error.suggest(format!("--{} is an edit", op.name), op.example_command())
        }
        (_, Some(meant)) => context.with_example(error, &format!("Did you mean {meant}? Example")),
        _ => context.with_example(error, "Example"),
    }
}
