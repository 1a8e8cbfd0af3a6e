//! The HTTP client that every use of the network shares.

use std::time::Duration;

use reqwest::blocking::Client;
use reqwest::redirect::Policy;

use crate::base::code::Code;
use crate::base::error::{Error, Result};

const CONNECTING: Duration = Duration::from_secs(15);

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
        named.redirect(policy).connect_timeout(CONNECTING).timeout(silence)
    };
    // A system without CA certificates trusts no secure host, but can still reach a plain one.
    builder().build().or_else(|_| builder().tls_certs_only([]).build()).map_err(|cause| {
        Error::new(Code::NetworkError, format!("Cannot set up a connection: {}", root_cause(&cause)))
            .hint("Check the proxy settings, and SSL_CERT_FILE if it is set.")
    })
}

/// The innermost reason for a failure; the outer ones only repeat the address.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source()).last();
    let reason = innermost.unwrap_or(error).to_string();
    if reason.contains("UnknownIssuer") {
        return format!("{reason} (install the system's CA certificates, or point SSL_CERT_FILE at them)");
    }
    reason
}
