//! One provider's model at one address, and what can be asked of it.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderValue};

use super::{Edges, Order, Provider, ProviderInfo, Service, Upload, Variables, gemini, openai};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::progress::Monitor;
use crate::base::{limits, shell, values};

/// Characters of a service's own words that are passed on.
const QUOTED_CHARS: usize = 400;

impl Provider {
    pub const ALL: [Self; 2] = [Self::Gemini, Self::OpenAi];

    /// As `--provider` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gemini => "gemini",
            Self::OpenAi => "openai",
        }
    }

    /// The provider whose models have names like this.
    pub fn of_model(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        if ["gpt-", "chatgpt-", "dall-e"].iter().any(|family| name.starts_with(family)) {
            return Some(Self::OpenAi);
        }
        name.contains("gemini").then_some(Self::Gemini)
    }

    /// The variable that holds this provider's key, if one is set.
    pub fn key_variable(self, variables: Variables<'_>) -> Option<&'static str> {
        self.info().key_variables.iter().copied().find(|name| setting(variables, name).is_some())
    }

    /// The variable to suggest when none is set.
    pub fn usual_key_variable(self) -> &'static str {
        self.info().key_variables[0]
    }

    fn info(self) -> &'static ProviderInfo {
        match self {
            Self::Gemini => &gemini::INFO,
            Self::OpenAi => &openai::INFO,
        }
    }
}

impl FromStr for Provider {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|provider| text.eq_ignore_ascii_case(provider.name())).ok_or_else(|| {
            Error::invalid(format!("--provider must be gemini or openai, not {text:?}."))
                .hint("For another OpenAI-compatible server, set OPENAI_BASE_URL and use --provider openai")
        })
    }
}

impl Service {
    /// The service that makes and edits pictures: Gemini, unless the model's name is OpenAI's.
    pub fn painter(
        provider: Option<Provider>,
        model: Option<&str>,
        variables: Variables<'_>,
    ) -> Result<Self> {
        let provider = provider.or_else(|| Provider::of_model(model?)).unwrap_or(Provider::Gemini);
        let has_key = |other: &Provider| *other != provider && other.key_variable(variables).is_some();
        let service = Self::new(provider, model.unwrap_or(provider.info().model), variables)?;
        Ok(Self { alternative: Provider::ALL.into_iter().find(has_key), ..service })
    }

    /// The service that says where things are.
    pub fn finder(variables: Variables<'_>) -> Result<Self> {
        let model = setting(variables, "IMAGE_FIND_MODEL");
        Self::new(Provider::Gemini, model.as_deref().unwrap_or(gemini::FINDING_MODEL), variables)
    }

    fn new(provider: Provider, model: &str, variables: Variables<'_>) -> Result<Self> {
        let info = provider.info();
        let base = setting(variables, info.base_variable).unwrap_or_else(|| info.base.into());
        if !Url::parse(&base).is_ok_and(|url| ["http", "https"].contains(&url.scheme())) {
            return Err(Error::invalid(format!("{} is not a web address.", info.base_variable))
                .hint(format!("Unset it, or give it the form {}", info.base)));
        }
        let base = base.trim_end_matches('/');
        let (base, model) = match provider {
            Provider::Gemini => {
                let model = gemini::model_name(model)?;
                (gemini::versioned(base, model, setting(variables, "GOOGLE_GENAI_API_VERSION")), model)
            }
            Provider::OpenAi => (base.into(), model),
        };
        let key = provider.key_variable(variables).and_then(|name| Some((name, setting(variables, name)?)));
        let account = account_headers(info, variables)?;
        let timeout = timeout(variables)?;
        Ok(Self {
            provider,
            model: model.into(),
            base,
            timeout,
            key,
            account,
            monitor: Monitor::default(),
            alternative: None,
        })
    }

    /// The file that the service makes for `order`. It has been paid for: keep it before anything else.
    pub fn paint(&self, order: &Order<'_>) -> Result<Vec<u8>> {
        match self.provider {
            Provider::Gemini => gemini::paint(self, order),
            Provider::OpenAi => openai::paint(self, order),
        }
    }

    /// A box around each match for `thing` in `picture`; none if it is not there.
    pub fn find(&self, picture: &Upload, thing: &str) -> Result<Vec<Edges>> {
        gemini::find(self, picture, thing)
    }

    /// A name that is the same exactly when this service is asked the same thing again.
    pub fn fingerprint(&self, order: &Order<'_>) -> String {
        let details = format!("{:?} {:?} {}", order.aspect, order.seed, order.picture.is_some());
        let words = [&self.base, &self.model, order.prompt, &details].map(str::as_bytes);
        let mut hasher = blake3::Hasher::new();
        for part in words.into_iter().chain(order.uploads().map(|upload| upload.bytes.as_slice())) {
            hasher.update(blake3::hash(part).as_bytes());
        }
        hasher.finalize().to_hex()[..32].into()
    }

    pub(super) fn info(&self) -> &'static ProviderInfo {
        self.provider.info()
    }

    pub(super) fn key_variable(&self) -> &'static str {
        self.key.as_ref().map_or(self.provider.usual_key_variable(), |(variable, _)| variable)
    }

    /// The key after `prefix`, as a header's value.
    pub(super) fn credential(&self, prefix: &str) -> Result<HeaderValue> {
        let (variable, key) = self.key.as_ref().ok_or_else(|| self.no_key())?;
        let mut value = HeaderValue::from_str(&format!("{prefix}{key}")).map_err(|_| {
            Error::new(Code::BadApiKey, format!("{variable} holds characters that no key has."))
                .hint(format!("Copy the key again from {}", self.info().key_page))
        })?;
        value.set_sensitive(true);
        Ok(value)
    }

    fn no_key(&self) -> Error {
        let ProviderInfo { title, key_variables, key_page, .. } = self.info();
        let or_else =
            self.alternative.map(|other| format!(", or add --provider {}, whose key is set", other.name()));
        Error::new(
            Code::NoApiKey,
            format!("This needs a key for {title}, and none is set. Nothing was sent."),
        )
        .hint(format!(
            "Set {} (from {key_page}){}.",
            key_variables.join(" or "),
            or_else.unwrap_or_default()
        ))
    }

    /// Words that came from the network, fit to show: without the key, on one line, and short.
    pub(super) fn sanitise(&self, words: &str) -> String {
        let words = self.key.as_ref().map_or_else(|| words.into(), |(_, key)| without(words, key));
        let pieces = words.split(|c: char| c.is_whitespace() || shell::is_unprintable(c));
        let line = pieces.filter(|piece| !piece.is_empty()).take(QUOTED_CHARS).collect::<Vec<_>>().join(" ");
        values::shortened(&line, QUOTED_CHARS)
    }
}

/// Such as `Gemini (gemini-nano-banana-3)`.
impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.info().title, self.model)
    }
}

/// Local servers take stand-ins such as `x` for a key; hiding those would only garble the text.
fn without(words: &str, key: &str) -> String {
    if key.len() < 4 { words.into() } else { words.replace(key, "[key]") }
}

fn setting(variables: Variables<'_>, name: &str) -> Option<String> {
    variables(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn account_headers(info: &ProviderInfo, variables: Variables<'_>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for &(variable, header) in info.account_variables {
        let Some(value) = setting(variables, variable) else { continue };
        let value = HeaderValue::from_str(&value).map_err(|_| {
            Error::invalid(format!("{variable} holds characters that no such name has."))
                .hint("Unset it, or copy it again from the account's settings.")
        })?;
        headers.insert(header, value);
    }
    Ok(headers)
}

fn timeout(variables: Variables<'_>) -> Result<Duration> {
    let Some(text) = setting(variables, "IMAGE_AI_TIMEOUT") else { return Ok(limits::SERVICE_TIME) };
    let seconds = text.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        Error::invalid(format!("IMAGE_AI_TIMEOUT must be a number of seconds, not {text:?}."))
            .hint("Unset it, or set it to a number such as 600.")
    })
}
