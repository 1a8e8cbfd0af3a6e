//! Gets a picture from a service, paying for it once: the reply is stored under the name of the
//! request before anything is done with it.

use std::sync::Arc;

use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, PixelLimit, REPLY_PIXELS};
use crate::base::notice::Notice;
use crate::base::values;
use crate::codecs::read;
use crate::external::services::{Aspect, Order, Service, Upload};
use crate::host::{OpContext, Permission};
use crate::pixels::{Picture, gather};
use crate::region::read_picture;

/// What a prompt asks for; the service, the model and the references are the context's.
pub struct PromptRequest<'a> {
    pub prompt: &'a str,
    pub picture: Option<&'a Upload>,
    pub aspect: Option<Aspect>,
    pub seed: Option<u32>,
}

pub struct PaidResult {
    /// The reply's name in the context's store.
    pub name: String,
    /// In sRGB.
    pub picture: Picture,
    /// The service and its model, for messages.
    pub maker: String,
}

impl PromptRequest<'_> {
    pub fn send(&self, context: &OpContext) -> Result<PaidResult> {
        let provider = context.ai.provider.as_deref().map(str::parse).transpose()?;
        let mut service =
            Service::painter(provider, context.ai.model.as_deref(), &|name| context.host.variable(name))?;
        service.monitor = context.host.monitor();
        let Self { prompt, picture, aspect, seed } = *self;
        let order = Order { prompt, picture, references: &references(context)?, aspect, seed };
        let name = service.fingerprint(&order);
        let maker = service.to_string();
        if let Some(picture) = context.store.get(&name)?.and_then(|bytes| decode(&Arc::new(bytes)).ok()) {
            let other = seed.map_or(1, |seed| seed + 1);
            let advice = self.picture.map(|_| format!(" For another take: --prompt TEXT --seed {other}"));
            let message = format!("Reused the reply already paid for.{}", advice.unwrap_or_default());
            context.notify(Notice::note(NoticeCode::ReplyReused, message));
            return Ok(PaidResult { name, picture, maker });
        }
        context.host.permit(Permission::Service)?;
        let bytes = Arc::new(service.paint(&order).map_err(|error| match error.code {
            Code::AiRefused | Code::AiReplyTooLarge if picture.is_some() => {
                error.or_hint("Or send only a part of the picture, with --in.")
            }
            _ => error,
        })?);
        let picture = decode(&bytes).map_err(|error| match error.code {
            Code::LimitExceeded => service.oversized(&format!("{} megapixels", REPLY_PIXELS / 1_000_000)),
            _ => service.malformed("what it sent is not a whole picture"),
        })?;
        context.store.put(&name, &bytes)?;
        Ok(PaidResult { name, picture, maker })
    }
}

/// A reply in sRGB. It has a limit of its own, so that a low `--max-pixels` cannot throw one away.
pub fn decode(bytes: &read::Bytes) -> Result<Picture> {
    let options = read::Options { limit: PixelLimit(REPLY_PIXELS), ..Default::default() };
    let read::Decoded { pixels, info, notices } = read::decode(bytes, &options)?;
    let picture = gather(&info.space.srgb_source(&pixels))?;
    // A file that breaks off can be opened with a warning, but is no result to put in a picture.
    let is_damage = |notice: &Notice| [NoticeCode::Truncated, NoticeCode::Damaged].contains(&notice.code);
    if let Some(damage) = notices.into_iter().find(is_damage).or_else(|| pixels.damage()) {
        return Err(Error::unreadable(damage.message));
    }
    drop(pixels);
    Ok(Arc::unwrap_or_clone(picture))
}

fn references(context: &OpContext) -> Result<Vec<Upload>> {
    let paths = &context.ai.references;
    if paths.len() > limits::REFERENCES {
        return Err(Error::limit(format!("A prompt takes at most {} --ref pictures.", limits::REFERENCES))
            .hint("Use fewer."));
    }
    paths.iter().map(|path| Upload::reference(&read_picture(path, context)?, paths.len())).collect()
}

pub fn check_prompt(prompt: &str) -> Result<()> {
    if prompt.trim().is_empty() {
        return Err(Error::invalid("The prompt is empty.").hint("Say in words what the picture should show."));
    }
    if prompt.chars().count() > limits::PROMPT_CHARS {
        return Err(Error::limit(format!("A prompt has at most {} characters.", limits::PROMPT_CHARS))
            .hint("Shorten it."));
    }
    Ok(())
}

/// The value of `--seed`, if there is one.
pub fn seed(text: Option<&str>) -> Result<Option<u32>> {
    let whole = |text: &str| {
        text.trim().parse::<i32>().ok().and_then(|seed| u32::try_from(seed).ok()).ok_or_else(|| {
            Error::invalid(format!(
                "--seed takes a whole number from 0 to {}, not {}.",
                i32::MAX,
                values::quoted(text)
            ))
            .hint("Example: --seed 2")
        })
    };
    text.map(whole).transpose()
}
