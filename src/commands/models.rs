//! `models`: which local models are at hand, and fetching them ahead of use.

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler};
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::values::{self, quoted};
use crate::external::models::{Library, Model, Presence};
use crate::host::{Host, Permission};

pub const COMMAND: Command = Command {
    name: "models",
    group: Group::Learn,
    usage: "[--fetch [NAME…]]",
    summary: "List the local models, or download them ahead of use",
    details: "A model is looked for in the folder IMAGE_MODELS, then in the data folder, and is otherwise \
              downloaded on first use. Run --fetch before going offline, serving with --root or building a \
              container. It takes all that are missing, or those that you name.",
    examples: &["image models"],
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// Download these models, or all that are missing
    #[arg(long, alias = "download", value_name = "NAME", num_args = 0.., value_parser = named)]
    fetch: Option<Vec<&'static Model>>,
}

fn named(name: &str) -> Result<&'static Model> {
    Model::ALL.into_iter().find(|model| model.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        Error::invalid(format!("There is no local model {}.", quoted(name)))
            .suggest("List them with", Suggestion::command("models"))
    })
}

#[derive(Serialize, JsonSchema)]
struct Models {
    models: Vec<Entry>,
    #[serde(skip)]
    can_download: bool,
    /// The first download that failed.
    #[serde(skip)]
    failure: Option<Error>,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    name: &'static str,
    purpose: &'static str,
    licence: &'static str,
    bytes: u64,
    present: bool,
    /// A file of its name is there, but fails the checksum.
    damaged: bool,
    /// Where it is, or would be put.
    path: ShownPath,
    /// Where it is downloaded from.
    url: String,
}

fn run(context: &Context, Arguments { fetch }: Arguments) -> Result<Models> {
    let permission = context.permit(Permission::Download);
    let can_download = permission.is_ok();
    let mut library = Library::new(context.models_folder(), &|name| context.variable(name), can_download);
    library.monitor = context.monitor();
    let mut failure = None;
    if let Some(named) = fetch {
        permission?;
        let mut notices = Vec::new();
        // One that cannot be had does not keep back the others.
        for model in Model::ALL.into_iter().filter(|model| named.is_empty() || named.contains(model)) {
            library.monitor.check()?;
            failure = failure.or(library.install(model, &mut notices).err());
        }
        context.notify_all(notices);
    }
    let entry = |(model, presence): (&'static Model, Presence)| Entry {
        name: model.name,
        purpose: model.purpose,
        licence: model.licence,
        bytes: model.bytes,
        present: matches!(presence, Presence::Present(_)),
        damaged: matches!(presence, Presence::Damaged(_)),
        url: library.address(model),
        path: match presence {
            Presence::Present(path) | Presence::Damaged(path) | Presence::Missing(path) => path.into(),
        },
    };
    Ok(Models { models: library.status().into_iter().map(entry).collect(), can_download, failure })
}

impl Report for Models {
    fn present(&self) -> Presentation {
        let present = self.models.iter().filter(|model| model.present).count();
        let mut text = Presentation::default();
        for Entry { name, purpose, licence, bytes, present, damaged, path, .. } in &self.models {
            let state = match (present, damaged) {
                (true, _) => path.to_string(),
                (_, true) => format!("damaged, so delete {path}"),
                _ => "not downloaded".into(),
            };
            text.line(format!("  {name} ({purpose}; {}; {licence}): {state}", describe_bytes(*bytes)));
        }
        if self.failure.is_some() {
            return Presentation { error: self.failure.clone(), ..text };
        }
        if present < self.models.len() && self.can_download {
            text.next.push(Suggestion::command("models").arg("--fetch"));
        }
        let headline = format!("{present} of {} at hand", values::count(self.models.len(), "local model"));
        Presentation { headline, ..text }
    }
}
