//! Sends a request, waits and tries again when the service asks for that, and bounds the reply.

use std::io::{self, Read};
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use reqwest::blocking::{Client, RequestBuilder, Response};
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Service;
use super::failure::Complaint;
use crate::base::disk::describe_bytes;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::external::http::{self, Redirects};

const TRIES: u32 = 4;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A service that asks for a longer wait is not waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const COMPLAINT_BYTES: u64 = 64_000;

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
            // A request that timed out or broke off may have been billed, so it is never repeated.
            let response =
                request(&client)?.timeout(self.timeout).send().map_err(|cause| self.broken(&cause))?;
            if response.status().is_success() {
                return self.receive(response);
            }
            let complaint = complaint(response);
            let wait = complaint.wait.unwrap_or(FIRST_WAIT * (1 << (tries - 1)));
            if tries == TRIES || wait > LONGEST_WAIT || !complaint.may_pass() {
                return Err(self.explain(&complaint, tries));
            }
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

fn complaint(response: Response) -> Complaint {
    let status = response.status().as_u16();
    let headers = response.headers().clone();
    let mut body = Vec::new();
    // The status says enough when the body cannot be read.
    let _ = response.take(COMPLAINT_BYTES).read_to_end(&mut body);
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    let error = body.get(0).unwrap_or(&body)["error"].clone();
    let mut details = error["details"].as_array().into_iter().flatten();
    let delay = details.find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
    let last_word = headers.get("x-should-retry").is_some_and(|value| value == "false");
    Complaint { status, wait: delay.max(wait_in(&headers)), last_word, error }
}

fn wait_in(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000).or_else(|| {
        let after = header("retry-after")?;
        let until = || httpdate::parse_http_date(after).ok()?.duration_since(SystemTime::now()).ok();
        seconds(after).or_else(until)
    })
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}
