//! Sends a request, waits and tries again when the service asks for that, and bounds the reply.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use reqwest::blocking::{Client, RequestBuilder, Response};
use serde_json::Value;

use super::Service;
use super::failure::ErrorReply;
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::external::http::{self, Redirects};

const MAX_ERROR_BYTES: u64 = 64_000;

impl Service {
    /// The JSON reply to a request that carries the key. `request` is called once for each try.
    pub(super) fn ask(&self, request: impl Fn(&Client) -> Result<RequestBuilder>) -> Result<Value> {
        let body = self.exchange(Redirects::Refused, request)?;
        let reply = serde_json::from_slice(&body).ok().filter(Value::is_object);
        reply.ok_or_else(|| self.malformed("it is not a JSON object"))
    }

    /// The body of a successful reply.
    pub(super) fn exchange(
        &self,
        redirects: Redirects,
        request: impl Fn(&Client) -> Result<RequestBuilder>,
    ) -> Result<Vec<u8>> {
        let client = http::client(redirects, self.timeout)?;
        let mut tries = 0;
        loop {
            tries += 1;
            self.monitor.check()?;
            // A request that timed out or broke off may have been billed, so it is never repeated.
            let response =
                request(&client)?.timeout(self.timeout).send().map_err(|cause| self.broken(&cause))?;
            if response.status().is_success() {
                return self.receive(response);
            }
            let reply = error_reply(response);
            let wait = http::retry_wait(tries, reply.wait).filter(|_| reply.is_retryable());
            let wait = wait.ok_or_else(|| self.explain(&reply, tries))?;
            std::thread::sleep(wait);
        }
    }

    fn receive(&self, response: Response) -> Result<Vec<u8>> {
        let oversized = || self.oversized(&describe_bytes(limits::REPLY_BYTES));
        if response.content_length().is_some_and(|length| length > limits::REPLY_BYTES) {
            return Err(oversized());
        }
        let mut body = Vec::new();
        let outcome = response.take(limits::REPLY_BYTES + 1).read_to_end(&mut body);
        match outcome {
            Ok(length) if length as u64 > limits::REPLY_BYTES => Err(oversized()),
            Ok(_) => Ok(body),
            Err(cause) if is_timeout(&cause) => Err(self.timed_out()),
            Err(_) => Err(self.malformed("it broke off")),
        }
    }

    fn broken(&self, cause: &reqwest::Error) -> Error {
        if cause.is_timeout() && !cause.is_connect() { self.timed_out() } else { self.unreachable(cause) }
    }

    /// The bytes of base64 in either alphabet, padded or not.
    pub(super) fn unpack(&self, text: &str) -> Result<Vec<u8>> {
        let lenient = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let standard = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).map(|byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        });
        let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
        engine.decode(standard.collect::<Vec<_>>()).map_err(|_| self.malformed("its picture is not base64"))
    }
}

fn is_timeout(cause: &io::Error) -> bool {
    let inner = cause.get_ref().and_then(|inner| inner.downcast_ref::<reqwest::Error>());
    cause.kind() == io::ErrorKind::TimedOut || inner.is_some_and(reqwest::Error::is_timeout)
}

fn error_reply(response: Response) -> ErrorReply {
    let status = response.status().as_u16();
    let headers = response.headers().clone();
    let mut body = Vec::new();
    // The status says enough when the body cannot be read.
    let _ = response.take(MAX_ERROR_BYTES).read_to_end(&mut body);
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let body = body.get(0).unwrap_or(&body);
    // Servers built on FastAPI answer with `detail`, and some others with a bare `message`.
    let error = body.get("error").or(body.get("detail")).unwrap_or(body).clone();
    let mut details = error["details"].as_array().into_iter().flatten();
    let delay = details.find_map(|detail| http::seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
    let forbids_retry = headers.get("x-should-retry").is_some_and(|value| value == "false");
    ErrorReply { status, wait: delay.max(http::retry_after(&headers)), forbids_retry, error }
}
