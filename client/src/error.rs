//! Why a server cannot be used, in words that say what to do about it.

use perfectplay_problem::text::printable;

/// Why a client cannot be made. A position that gets no answer has a [`Refusal`](crate::Refusal).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A URL, token, certificate or limit cannot be used.
    #[error("{0}")]
    Settings(String),
    /// No server answered, or none that did took the call. A later try may succeed.
    #[error("{} {server}: {cause}", if *was_reached { "no result from" } else { "cannot reach" })]
    #[non_exhaustive]
    Unreachable {
        /// The server that was tried last.
        server: String,
        /// What went wrong.
        cause: String,
        /// Whether the server or a proxy before it answered, as a full server does.
        was_reached: bool,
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
        let cause = printable(cause.as_ref()).into_owned();
        Self::Unreachable { server: server.to_owned(), cause, was_reached: false }
    }

    pub(crate) fn failed_call(server: &str, cause: impl AsRef<str>) -> Self {
        let cause = printable(cause.as_ref()).into_owned();
        Self::Unreachable { server: server.to_owned(), cause, was_reached: true }
    }

    /// Of several failures, the one with the highest rank says the most.
    pub(crate) fn rank(&self) -> u8 {
        match self {
            Self::Unreachable { was_reached: false, .. } => 0,
            Self::Unreachable { was_reached: true, .. } => 1,
            Self::Settings(_) | Self::Credentials { .. } => 2,
        }
    }

    /// Whether it says more than `earlier`, or is newer word of the same server.
    pub(crate) fn replaces(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Unreachable { server, .. }, Self::Unreachable { server: other, .. })
                if server == other =>
            {
                true
            }
            _ => self.rank() >= earlier.rank(),
        }
    }

    pub(crate) fn is_final(&self) -> bool {
        !matches!(self, Self::Unreachable { .. })
    }
}
