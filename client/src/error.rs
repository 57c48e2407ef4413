use std::error::Error as _;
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
        let causes = || {
            std::iter::successors(status.source(), |&error| {
                match error.downcast_ref::<io::Error>() {
                    // `io::Error::source` skips the error that it wraps.
                    Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
                    None => error.source(),
                }
            })
        };
        let cause =
            causes().last().map_or_else(|| status.message().to_owned(), ToString::to_string);
        let is_certificate = causes().any(|error| {
            matches!(
                error.downcast_ref(),
                Some(rustls::Error::InvalidCertificate(_) | rustls::Error::AlertReceived(_))
            )
        });
        if is_certificate || matches!(status.code(), Code::Unauthenticated | Code::PermissionDenied)
        {
            return Self::Credentials {
                server: server.to_owned(),
                cause: printable(&cause).into_owned(),
            };
        }
        match status.code() {
            Code::Unimplemented => {
                Self::unreachable(server, "it answers, but is no perfectplay server")
            }
            _ if cause.contains("broken pipe") && server.starts_with("http:") => Self::unreachable(
                server,
                "it closed the connection; if it serves TLS, use https://",
            ),
            code if cause.is_empty() => Self::unreachable(server, code.description()),
            _ => Self::unreachable(server, cause),
        }
    }

    pub(crate) fn is_final(&self) -> bool {
        !matches!(self, Self::Unreachable { .. })
    }
}
