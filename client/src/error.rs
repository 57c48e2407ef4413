//! Why a server cannot be used, in words that say what to do about it.

use std::error::Error as StdError;
use std::io;

use perfectplay_solver::text::printable;
use tokio_rustls::rustls;
use tonic::{Code, Status};

/// Why a client cannot be made. A position that gets no answer has a [`Refusal`](crate::Refusal).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A URL, token, certificate or limit cannot be used.
    #[error("{0}")]
    Settings(String),
    /// No server answered.
    #[error("cannot reach {server}: {cause}")]
    #[non_exhaustive]
    Unreachable {
        /// The server that was tried last.
        server: String,
        /// What went wrong.
        cause: String,
    },
    /// The server refused the client's credentials, or the client the server's. Retrying is futile.
    #[error("the credentials were refused for {server}: {cause}")]
    #[non_exhaustive]
    Credentials {
        /// The server.
        server: String,
        /// What was refused.
        cause: String,
    },
}

impl Error {
    pub(crate) fn unreachable(server: &str, cause: impl AsRef<str>) -> Self {
        Self::Unreachable {
            server: server.to_owned(),
            cause: printable(cause.as_ref()).into_owned(),
        }
    }

    /// Any failure but a refusal of credentials is worth a retry: a lost connection shows as
    /// UNKNOWN and a proxy's reset as INTERNAL, so the code says little.
    pub(crate) fn of_call(server: &str, status: &Status) -> Self {
        let causes = || std::iter::successors(status.source(), inner_error);
        let cause =
            causes().last().map_or_else(|| status.message().to_owned(), ToString::to_string);
        let is_certificate = |error: &(dyn StdError + 'static)| {
            use rustls::Error::{AlertReceived, InvalidCertificate};
            matches!(error.downcast_ref(), Some(InvalidCertificate(_) | AlertReceived(_)))
        };
        let code = status.code();
        if causes().any(is_certificate)
            || matches!(code, Code::Unauthenticated | Code::PermissionDenied)
        {
            return Self::Credentials {
                server: server.to_owned(),
                cause: printable(&cause).into(),
            };
        }
        // tonic words these two from the protocol's point of view, which helps nobody.
        let page =
            cause.rsplit_once("with status: ").map(|(_, page)| format!("it answers HTTP {page}"));
        let may_want_tls = cause.contains("broken pipe") && server.starts_with("http:");
        let cause = match &page {
            Some(page) => page,
            None if may_want_tls => "it closed the connection; if it serves TLS, use https://",
            None if cause.contains("InvalidContentType") => "it does not serve TLS; use http://",
            None if code == Code::Unimplemented => "it answers, but is no perfectplay server",
            None if cause.is_empty() => code.description(),
            None => &cause,
        };
        Self::unreachable(server, cause)
    }

    pub(crate) fn is_final(&self) -> bool {
        !matches!(self, Self::Unreachable { .. })
    }
}

/// Unlike `source`, this does not skip the error that an `io::Error` wraps.
fn inner_error<'a>(&error: &&'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => Some(wrapper.get_ref()?),
        None => error.source(),
    }
}
