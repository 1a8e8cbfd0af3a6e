//! `generate`: has a service make a picture, and opens it as a new session.

use std::fs;
use std::sync::Arc;

use super::shared::context::Context;
use super::shared::opened::Opened;
use super::shared::spec::{Command, Group, Handler};
use crate::base::code::NoticeCode;
use crate::base::digest::digest;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::values::quoted;
use crate::external::services::{Aspect, Provider};
use crate::host::{AiChoice, Host, OpContext, Permission};
use crate::ops::ai::{PromptRequest, check_prompt, seed};
use crate::pixels::Space;
use crate::session::{AssetStore, Naming, Opening, Origin, check_name};

pub const COMMAND: Command = Command {
    name: "generate",
    group: Group::Start,
    usage: "\"PROMPT\" [--aspect W:H]",
    summary: "Have Gemini or OpenAI make a picture, and open it",
    details: "One paid call, which needs GEMINI_API_KEY or, with --provider openai, OPENAI_API_KEY. The picture \
              opens as a new session at the size that the service made it, and is nowhere else until you save. If \
              the command is interrupted after the reply arrived, running it again costs nothing.",
    keywords: "text to picture, draw, create, ai",
    examples: &["image generate 'a red bicycle'", "image generate 'a misty harbour at dawn' --aspect 16:9"],
    featured: true,
    consent: "replacing a session, named with --session, that has unsaved work",
    handler: &Handler(run),
    ..Command::BASE
};

/// Words of the prompt that go into the session's name.
const NAME_WORDS: usize = 4;

#[derive(clap::Args, Debug)]
struct Arguments {
    /// What the picture should show
    prompt: String,
    /// Its shape, such as 16:9; by default the service's choice
    #[arg(long, alias = "aspect-ratio", value_name = "W:H")]
    aspect: Option<Aspect>,
    /// The service: gemini (default) or openai
    #[arg(long, value_name = "NAME")]
    provider: Option<Provider>,
    /// The service's model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// A reference picture; may be repeated
    #[arg(long = "ref", value_name = "FILE")]
    references: Vec<String>,
    /// A whole number that Gemini starts from, for a similar picture each time
    #[arg(long, value_name = "N")]
    seed: Option<String>,
}

fn run(context: &Context, arguments: Arguments) -> Result<Opened> {
    let prompt = arguments.prompt.as_str();
    let seed = seed(arguments.seed.as_deref())?;
    check_prompt(prompt)?;
    context.named_session().as_deref().map_or(Ok(()), check_name)?;
    context.permit(Permission::Service)?;

    // The reply waits here until a session holds it, so that a failure or a crash does not lose it.
    let waiting = context.home.private("paid")?.join(digest(&[format!("{arguments:?}").as_bytes()]));
    let store = AssetStore::within(&waiting);
    let mut op_context = OpContext::new(Space::SRGB, context.workspace(), &store);
    let provider = arguments.provider.map(|provider| provider.name().into());
    op_context.ai = AiChoice { provider, model: arguments.model, references: arguments.references };
    let purchase =
        PromptRequest { prompt, picture: None, aspect: arguments.aspect, seed }.send(&op_context)?;
    op_context.notify(Notice::note(NoticeCode::Generated, format!("Made by {}.", purchase.maker)));

    let opening = Opening {
        bytes: Arc::new(op_context.load_asset(&purchase.name)?),
        origin: Origin::Memory(format!("the prompt {}", quoted(prompt))),
        frame: None,
        render: None,
        naming: context.named_session().map_or_else(|| Naming::Unused(first_words(prompt)), Naming::Exactly),
        steps: Vec::new(),
        fresh: true,
        confirm: context.confirm,
    };
    context.notify_all(op_context.take_notices());
    let report = Opened::start(context, &opening)?;
    // A copy that stays behind only takes up room.
    let _ = fs::remove_dir_all(waiting);
    Ok(report)
}

/// The prompt's first words, as a session's name.
fn first_words(prompt: &str) -> String {
    let prompt = prompt.to_lowercase();
    let words = prompt
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !["", "a", "an", "the", "of"].contains(word));
    let stem = words.take(NAME_WORDS).collect::<Vec<_>>().join("-");
    if stem.is_empty() { "generated" } else { &stem[..stem.floor_char_boundary(60)] }.into()
}
