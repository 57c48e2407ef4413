//! Finds the cause of a failed call, and whether another try can help.

use std::error::Error as StdError;
use std::{io, iter};

use perfectplay_problem::text::printable;
use perfectplay_server::explain_handshake;
use tokio_rustls::rustls::{self, AlertDescription, CertificateError};
use tonic::{Code, Status};

use crate::Error;

type Cause = dyn StdError + 'static;

/// Any failure but a refusal of credentials is worth a retry: a lost connection shows as UNKNOWN
/// and a proxy's reset as INTERNAL, so the code says little.
pub(super) fn explain(server: &str, status: &Status) -> Error {
    let causes = || iter::successors(status.source(), inner_error);
    let cause = causes().last().map_or_else(|| status.message().to_owned(), ToString::to_string);
    if causes().any(is_about_a_certificate)
        || matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied)
    {
        let mut cause = printable(&explain_handshake(&cause)).into_owned();
        if let Some(rustls::Error::InvalidCertificate(fault)) =
            causes().find_map(Cause::downcast_ref)
        {
            cause = format!("this client does not accept the server's certificate: {cause}");
            if *fault == CertificateError::UnknownIssuer {
                cause += "; pass that certificate, or its authority's, with --ca-cert";
            }
        }
        return Error::Credentials { server: server.to_owned(), cause };
    }
    if let Some(code) = causes().find_map(reset_by_peer) {
        let cause = format!(
            "its stream was reset with {code:?}; a proxy does that at its limit on size or time"
        );
        return Error::failed_call(server, cause);
    }
    // tonic words the next ones from the protocol's point of view, which helps nobody.
    match cause.rsplit_once("with status: ") {
        Some((_, page)) if page.starts_with("413") => {
            Error::failed_call(server, "a proxy limits the size of a request (HTTP 413)")
        }
        Some((_, page)) => Error::unreachable(server, format!("it answers HTTP {page}")),
        None if cause.contains("broken pipe") && server.starts_with("http:") => {
            Error::unreachable(server, "it closed the connection; if it serves TLS, use https://")
        }
        None if cause.contains("InvalidContentType") => {
            Error::unreachable(server, "it does not serve TLS; use http://")
        }
        None if status.code() == Code::Unimplemented => {
            Error::unreachable(server, "it answers, but is no perfectplay server")
        }
        None if cause.is_empty() => Error::unreachable(server, status.code().description()),
        None if status.source().is_some() || status.code() == Code::DeadlineExceeded => {
            Error::unreachable(server, cause)
        }
        None => Error::failed_call(server, cause),
    }
}

/// Other alerts, such as `internal_error`, may pass.
fn is_about_a_certificate(error: &Cause) -> bool {
    match error.downcast_ref() {
        Some(rustls::Error::InvalidCertificate(_)) => true,
        Some(rustls::Error::AlertReceived(alert)) => matches!(
            alert,
            AlertDescription::AccessDenied
                | AlertDescription::BadCertificate
                | AlertDescription::CertificateExpired
                | AlertDescription::CertificateRequired
                | AlertDescription::CertificateRevoked
                | AlertDescription::CertificateUnknown
                // It reports a certificate whose signature is wrong.
                | AlertDescription::DecryptError
                | AlertDescription::UnknownCA
                | AlertDescription::UnsupportedCertificate
        ),
        _ => false,
    }
}

fn reset_by_peer(error: &Cause) -> Option<h2::Reason> {
    let error = error.downcast_ref::<h2::Error>()?;
    if error.is_reset() && error.is_remote() { error.reason() } else { None }
}

/// Unlike `source`, this does not skip the error that an `io::Error` wraps.
fn inner_error<'a>(&error: &&'a Cause) -> Option<&'a Cause> {
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => Some(wrapper.get_ref()?),
        None => error.source(),
    }
}
