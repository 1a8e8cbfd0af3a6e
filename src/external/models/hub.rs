//! Downloads a model's file from the Hugging Face hub or a mirror, under the hub's own variables.
//!
//! The `hf-hub` crate would bring its own cache layout and TLS setup for what is one GET request.

use std::io::Read;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::Response;

use super::Model;
use crate::base::progress::{Job, Monitor};
use crate::external::http;
use crate::external::services::Variables;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
/// How long a download may go without receiving anything.
const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// Has no `Debug`, so that the token cannot be printed by accident.
pub struct Hub {
    endpoint: String,
    token: Option<String>,
    /// Why the network may not be used, if it may not.
    offline: Option<&'static str>,
}

impl Hub {
    pub fn new(variables: Variables<'_>, online: bool) -> Self {
        let set =
            |name| variables(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        let is_true = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        let offline = if online {
            set("HF_HUB_OFFLINE").is_some_and(is_true).then_some("HF_HUB_OFFLINE is set")
        } else {
            Some("this command may not use the network")
        };
        let endpoint = set("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.into());
        Self { endpoint, token: set("HF_TOKEN"), offline }
    }

    /// The address of `model`, without any password that the endpoint holds.
    pub fn public_address(&self, model: &Model) -> String {
        let Ok(mut url) = Url::parse(&model.address(&self.endpoint)) else {
            return model.address(DEFAULT_ENDPOINT);
        };
        // These fail only for an address that cannot hold a password.
        let _ = url.set_password(None).and(url.set_username(""));
        url.into()
    }

    /// The bytes that the hub has for `model`, not yet checked; or else the reason why not.
    pub fn download(&self, model: &Model, monitor: &Monitor) -> Result<Vec<u8>, String> {
        if let Some(reason) = self.offline {
            return Err(reason.into());
        }
        let response = self.request(model)?;
        let title = format!("Downloading {} ({})", model.name, model.licence);
        let progress = monitor.start(Job::Download { title, bytes: model.bytes });
        let mut bytes = Vec::new();
        let outcome = progress.counting(response).take(model.max_bytes() + 1).read_to_end(&mut bytes);
        outcome.map(|_| bytes).map_err(|cause| http::root_cause(&cause))
    }

    fn request(&self, model: &Model) -> Result<Response, String> {
        let client = http::client(http::Redirects::Followed, READ_TIMEOUT).map_err(|error| error.message)?;
        let mut tries = 0;
        loop {
            tries += 1;
            let mut request = client.get(model.address(&self.endpoint));
            // reqwest drops the header when a redirect leads to another host.
            if let Some(token) = &self.token {
                request = request.bearer_auth(token);
            }
            let response = request.send().map_err(|cause| http::describe_failure(&cause))?;
            let status = response.status();
            if status.is_success() {
                return Ok(response);
            }
            let is_retryable = matches!(status.as_u16(), 408 | 429 | 500 | 502..=504);
            let wait =
                http::retry_wait(tries, http::retry_after(response.headers())).filter(|_| is_retryable);
            std::thread::sleep(wait.ok_or_else(|| format!("the server answered {status}"))?);
        }
    }
}
