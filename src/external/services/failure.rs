//! Each way that a call can fail, with its code and its next step.

use std::time::Duration;

use reqwest::Url;
use serde_json::Value;

use super::Service;
use crate::base::code::Code;
use crate::base::error::Error;
use crate::external::http;

/// A reply whose status is not success.
pub struct Complaint {
    pub status: u16,
    /// The body's `error`, which both providers use.
    pub error: Value,
    /// How long the service asks to be left alone.
    pub wait: Option<Duration>,
    /// The service says that trying again is of no use.
    pub last_word: bool,
}

impl Complaint {
    /// Whether the same request may succeed after a wait.
    pub fn may_pass(&self) -> bool {
        matches!(self.status, 408 | 409 | 429 | 500 | 502..=504 | 529) && !self.last_word && !self.is_spent()
    }

    /// The day's quota or the credit is gone, or there never was any.
    fn is_spent(&self) -> bool {
        self.mentions(&["PerDay", "limit: 0", "insufficient_quota", "billing_hard_limit"])
    }

    fn mentions(&self, marks: &[&str]) -> bool {
        let text = self.error.to_string();
        marks.iter().any(|mark| text.contains(mark))
    }

    fn words(&self) -> &str {
        self.error["message"].as_str().or(self.error.as_str()).unwrap_or_default()
    }
}

impl Service {
    pub(super) fn explain(&self, complaint: &Complaint, tries: u32) -> Error {
        if complaint.mentions(&["moderation_blocked", "content_policy_violation"]) {
            return self.refused("moderation_blocked", complaint.words());
        }
        let info = self.info();
        let key = self.key_variable();
        // Gemini answers a bad key with 400.
        let bad_key =
            complaint.status == 401 || complaint.mentions(&["API_KEY_", "API key", "invalid_api_key"]);
        let later = match complaint.wait {
            Some(wait) => format!("Run the command again in {} seconds.", wait.as_secs_f64().ceil().max(1.0)),
            None => "Run the command again in a minute.".into(),
        };
        let (code, what, hint) = match complaint.status {
            300..400 => (
                Code::AiRedirected,
                "redirected the request, which is never followed with a key",
                format!("If you trust the new address, set {} to it.", info.base_variable),
            ),
            400..=403 if bad_key => (
                Code::BadApiKey,
                "rejected the key",
                format!("Set {key} to a valid key from {}", info.key_page),
            ),
            400..500 if complaint.is_spent() || complaint.status == 402 => (
                Code::QuotaExceeded,
                "has no quota left for this key",
                "Waiting a moment will not help: check the account's billing, or use another --provider."
                    .into(),
            ),
            429 => (Code::QuotaExceeded, "is limiting this key's requests", later),
            403 => (
                Code::AiForbidden,
                "does not allow this key to do that",
                format!("Check what the account behind {key} may use, or choose another --model."),
            ),
            404 => (
                Code::AiUnknownModel,
                "was not found",
                format!(
                    "Name a current model with --model (IMAGE_FIND_MODEL for find:), and check {}.",
                    info.base_variable
                ),
            ),
            408 | 409 | 500.. => (Code::AiUnavailable, "is not available", later),
            _ => (
                Code::AiRejected,
                "rejected the request",
                "Change what it names, or choose another --model.".into(),
            ),
        };
        let tries = if tries > 1 { format!(", {tries} tries") } else { String::new() };
        let said = self.saying(complaint.words());
        Error::new(code, format!("{self} {what} (HTTP {}{tries}){said}", complaint.status)).hint(hint)
    }

    pub(super) fn refused(&self, reason: &str, words: &str) -> Error {
        Error::new(
            Code::AiRefused,
            format!("{self} refused ({}){}", self.sanitise(reason), self.saying(words)),
        )
        .hint("Reword the prompt, or send another part of the picture with --in.")
    }

    pub(super) fn no_picture(&self, words: &str) -> Error {
        Error::new(Code::AiNoImage, format!("{self} answered without a picture{}", self.saying(words)))
            .hint("Word the prompt as an instruction that says what the picture should show.")
    }

    /// `reason` says what is wrong with the reply.
    pub fn malformed(&self, reason: &str) -> Error {
        let variable = self.info().base_variable;
        Error::new(
            Code::AiBadReply,
            format!("The reply of {self} cannot be used: {}.", self.sanitise(reason)),
        )
        .hint(format!("Run the command again. If {variable} is set, check that it names the API."))
    }

    pub fn oversized(&self, limit: &str) -> Error {
        Error::new(Code::AiReplyTooLarge, format!("The reply of {self} is over the limit of {limit}."))
            .hint("Ask for less with --in, or choose another --model.")
    }

    pub(super) fn timed_out(&self) -> Error {
        let seconds = self.timeout.as_secs_f64();
        Error::new(Code::AiTimeout, format!("{self} did not answer within {seconds} seconds."))
            .hint("It was not asked again, as it may still bill the call. To wait longer, set IMAGE_AI_TIMEOUT in seconds.")
    }

    pub(super) fn unreachable(&self, cause: &reqwest::Error) -> Error {
        let host = cause.url().and_then(Url::host_str).unwrap_or("its address");
        let reason = self.sanitise(&format!("{host}: {}", http::root_cause(cause)));
        Error::new(Code::AiUnreachable, format!("Cannot reach {self} at {reason}."))
            .hint(format!("Check the network and {}, then run the command again.", self.info().base_variable))
    }

    /// The end of a sentence: the service's own words if it has any, marked as a quotation.
    fn saying(&self, words: &str) -> String {
        let words = self.sanitise(words);
        if words.is_empty() { ".".into() } else { format!(". It said: “{words}”") }
    }
}
