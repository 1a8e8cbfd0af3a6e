//! Each way that a call can fail, with its code and its next step.

use std::time::Duration;

use reqwest::Url;
use serde_json::Value;

use super::Service;
use crate::base::code::Code;
use crate::base::error::Error;
use crate::external::http;

/// The services have no code for these, only their wording.
const OUT_OF_QUOTA_MARKS: [&str; 6] =
    ["PerDay", "limit: 0", "spending cap", "prepayment", "insufficient_quota", "billing_hard_limit"];

/// A reply whose status is not success.
pub struct ErrorReply {
    pub status: u16,
    /// The body's `error`, which both providers use, or what a compatible server has in its place.
    pub error: Value,
    /// The wait that the service asks for before another try.
    pub wait: Option<Duration>,
    /// The service says that trying again is of no use.
    pub forbids_retry: bool,
}

impl ErrorReply {
    /// Whether the same request may succeed after a wait. After a 504 it may have been billed already.
    pub fn is_retryable(&self) -> bool {
        matches!(self.status, 408 | 409 | 429 | 500 | 502 | 503 | 529)
            && !self.forbids_retry
            && !self.is_out_of_quota()
    }

    /// The day's quota or the credit is gone, or there never was any.
    fn is_out_of_quota(&self) -> bool {
        self.mentions(&OUT_OF_QUOTA_MARKS)
    }

    fn mentions(&self, marks: &[&str]) -> bool {
        let text = self.error.to_string();
        marks.iter().any(|mark| text.contains(mark))
    }

    fn words(&self) -> String {
        match self.error.get("message").unwrap_or(&self.error) {
            Value::String(words) => words.clone(),
            // A list of the fields that were not accepted.
            list @ Value::Array(_) => list.to_string(),
            _ => String::new(),
        }
    }
}

impl Service {
    pub(super) fn explain(&self, reply: &ErrorReply, tries: usize) -> Error {
        if reply.mentions(&["moderation_blocked", "content_policy_violation"]) {
            return self.refused("moderation_blocked", &reply.words());
        }
        let info = self.info();
        let key = self.key_variable();
        // Gemini answers a bad key with 400.
        let bad_key = reply.status == 401 || reply.mentions(&["API_KEY_", "API key", "invalid_api_key"]);
        let later = match reply.wait {
            Some(wait) => format!("Run the command again in {} seconds.", wait.as_secs_f64().ceil().max(1.0)),
            None => "Run the command again in a minute.".into(),
        };
        let (code, what, hint) = match reply.status {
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
            400..500 if reply.is_out_of_quota() || reply.status == 402 => (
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
            404 => (Code::AiUnknownModel, "was not found", info.not_found_hint.into()),
            504 => (
                Code::AiUnavailable,
                "timed out at its gateway",
                format!("It was not asked again, as it may still bill the call. {later}"),
            ),
            408 | 409 | 500.. => (Code::AiUnavailable, "is not available", later),
            _ => (
                Code::AiRejected,
                "rejected the request",
                "Change what it names, or choose another --model.".into(),
            ),
        };
        let tries = if tries > 1 { format!(", {tries} tries") } else { String::new() };
        let said = self.saying(&reply.words());
        Error::new(code, format!("{self} {what} (HTTP {}{tries}){said}", reply.status)).hint(hint)
    }

    pub(super) fn refused(&self, reason: &str, words: &str) -> Error {
        Error::new(
            Code::AiRefused,
            format!("{self} refused ({}){}", self.sanitise(reason), self.saying(words)),
        )
        .hint("Reword the prompt.")
    }

    pub(super) fn account_disabled(&self, words: &str) -> Error {
        let message = format!("{self} has limited or disabled this account{}", self.saying(words));
        Error::new(Code::AiForbidden, message).hint(format!(
            "Rewording will not help: check the account behind {}, or use another --provider.",
            self.key_variable()
        ))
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
            .hint("Choose another --model.")
    }

    pub(super) fn timed_out(&self) -> Error {
        let seconds = self.timeout.as_secs_f64();
        Error::new(Code::AiTimeout, format!("{self} did not answer within {seconds} seconds."))
            .hint("It was not asked again, as it may still bill the call. To wait longer, set IMAGE_AI_TIMEOUT in seconds.")
    }

    pub(super) fn unreachable(&self, cause: &reqwest::Error) -> Error {
        let host = cause.url().and_then(Url::host_str).unwrap_or("its address");
        let reason = self.sanitise(&format!("{host}: {}", http::describe_failure(cause)));
        Error::new(Code::AiUnreachable, format!("Cannot reach {self} at {reason}.")).hint(format!(
            "Check the network, any proxy, and {}, then run the command again.",
            self.info().base_variable
        ))
    }

    /// The end of a sentence: the service's own words if it has any, marked as a quotation.
    fn saying(&self, words: &str) -> String {
        let words = self.sanitise(words);
        if words.is_empty() { ".".into() } else { format!(". It said: “{words}”") }
    }
}
