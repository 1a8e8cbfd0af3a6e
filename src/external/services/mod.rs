//! Image services: Gemini and OpenAI-compatible ones, behind one interface.

mod aspect;
mod call;
mod failure;
mod gemini;
mod openai;
mod service;
mod upload;

use std::time::Duration;

use reqwest::header::HeaderMap;

use crate::base::progress::Monitor;
pub use aspect::Aspect;
pub use upload::Upload;

/// Looks up an environment variable. The caller decides whether the real environment counts.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Gemini,
    OpenAi,
}

/// The fixed facts of a provider.
struct ProviderInfo {
    title: &'static str,
    /// The variables that may hold the key; the first one set wins.
    key_variables: &'static [&'static str],
    /// Each variable that names the account to bill, with the header that carries it.
    account_variables: &'static [(&'static str, &'static str)],
    key_page: &'static str,
    base_variable: &'static str,
    base: &'static str,
    model: &'static str,
    /// What to do about HTTP 404.
    not_found_hint: &'static str,
}

/// Has no `Debug`, so that the key cannot be printed by accident.
pub struct Service {
    provider: Provider,
    model: String,
    /// With the API's version, and no slash at the end.
    base: String,
    timeout: Duration,
    /// The variable and its value. A missing key matters only once something has to be sent.
    key: Option<(&'static str, String)>,
    /// Headers that say which account is billed.
    account: HeaderMap,
    /// Asked before each try whether the command was cancelled.
    pub monitor: Monitor,
    /// Another provider, for which a key is set.
    alternative: Option<Provider>,
}

/// A picture to ask a service for.
#[derive(Default)]
pub struct Order<'a> {
    pub prompt: &'a str,
    /// The picture to change; with none, a new one is made.
    pub picture: Option<&'a Upload>,
    pub references: &'a [Upload],
    /// The shape of a new picture.
    pub aspect: Option<Aspect>,
    /// Tells one take of the same order from another.
    pub seed: Option<u32>,
}

impl Order<'_> {
    fn uploads(&self) -> impl Iterator<Item = &Upload> {
        self.picture.into_iter().chain(self.references)
    }
}

/// Left, top, right and bottom, as shares of a picture's width and height.
pub type Edges = [f64; 4];
