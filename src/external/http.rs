//! The HTTP client that every use of the network shares.

use std::io;
use std::time::{Duration, SystemTime};

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::blocking::Client;
use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;

use crate::base::code::Code;
use crate::base::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// The waits before each further try, for a server that names none.
const BACKOFF: [Duration; 3] = [Duration::from_secs(1), Duration::from_secs(4), Duration::from_secs(10)];
/// A server that asks for a longer wait is not waited for.
const MAX_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub enum Redirects {
    Followed,
    /// For a request that carries a key or a picture, which must reach one host only.
    Refused,
}

/// A client that gives up after `silence` without progress.
pub fn client(redirects: Redirects, silence: Duration) -> Result<Client> {
    // This fails only when a provider is already installed.
    #[expect(deprecated, reason = "the other provider, aws-lc, would add minutes to a clean build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || {
        let policy = match redirects {
            Redirects::Followed => Policy::limited(5),
            Redirects::Refused => Policy::none(),
        };
        let named = Client::builder().user_agent(concat!("image/", env!("CARGO_PKG_VERSION"))).referer(false);
        named.redirect(policy).connect_timeout(CONNECT_TIMEOUT).timeout(silence)
    };
    // A system without CA certificates trusts no secure host, but can still reach a plain one.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).map_err(|cause| {
        Error::new(Code::NetworkError, format!("Cannot set up a connection: {}", root_cause(&cause)))
            .hint("Check the proxy settings, and SSL_CERT_FILE if it is set.")
    })
}

/// The innermost reason for a failure; the outer ones only repeat the address.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    // An I/O error's `source` skips the error that it wraps.
    let causes = std::iter::successors(Some(error), |error| match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    });
    let innermost = causes.last().unwrap_or(error);
    match innermost.downcast_ref() {
        Some(rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer)) => {
            format!("{innermost} (install the system's CA certificates, or point SSL_CERT_FILE at them)")
        }
        _ => innermost.to_string(),
    }
}

/// Why a request got no reply, and the proxy that it went through, if any.
pub fn describe_failure(error: &reqwest::Error) -> String {
    let proxy = error.url().and_then(|url| Matcher::from_system().intercept(&url.as_str().parse().ok()?));
    match proxy.as_ref().and_then(|proxy| proxy.uri().authority()) {
        Some(proxy) => format!("{} (through the proxy {proxy})", root_cause(error)),
        None => root_cause(error),
    }
}

/// How long to wait after `tries` tries, given what the server `asked` for. None means giving up.
pub fn retry_wait(tries: usize, asked: Option<Duration>) -> Option<Duration> {
    let usual = *BACKOFF.get(tries - 1)?;
    Some(asked.unwrap_or(usual)).filter(|&wait| wait <= MAX_WAIT)
}

/// The wait that a reply's headers ask for.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000).or_else(|| {
        let after = header("retry-after")?;
        let until = || httpdate::parse_http_date(after).ok()?.duration_since(SystemTime::now()).ok();
        seconds(after).or_else(until)
    })
}

pub fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outage_is_waited_out_for_fifteen_seconds() {
        let waits: Vec<_> = (1..).map_while(|tries| retry_wait(tries, None)).collect();
        assert_eq!(waits.iter().sum::<Duration>(), Duration::from_secs(15));
    }

    #[test]
    fn only_an_unknown_issuer_is_blamed_on_missing_certificates() {
        let wrapped = |cause| io::Error::other(io::Error::other(rustls::Error::InvalidCertificate(cause)));
        assert!(root_cause(&wrapped(rustls::CertificateError::UnknownIssuer)).contains("SSL_CERT_FILE"));
        assert!(!root_cause(&wrapped(rustls::CertificateError::Expired)).contains("SSL_CERT_FILE"));
        assert!(!root_cause(&io::Error::other("UnknownIssuer")).contains("SSL_CERT_FILE"));
    }
}
