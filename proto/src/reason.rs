//! Why a call was refused or ended, in a form that programs can read.

use tonic::metadata::AsciiMetadataValue;
use tonic::{Code, Status};

const REASON: &str = "perfectplay-reason";
/// How long to wait before a retry; negative if none can help. Stock retry policies heed it.
const PUSHBACK: &str = "grpc-retry-pushback-ms";

/// The values of the trailer `perfectplay-reason`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The request passes a limit, and would pass it again.
    TooLarge,
    /// The server has no room for the call just now.
    Busy,
    /// The caller stopped sending or reading while others waited.
    Stalled,
    /// The server is stopping.
    ShuttingDown,
}

impl Reason {
    const ALL: [Self; 4] = [Self::TooLarge, Self::Busy, Self::Stalled, Self::ShuttingDown];

    fn name(self) -> &'static str {
        match self {
            Self::TooLarge => "too-large",
            Self::Busy => "busy",
            Self::Stalled => "stalled",
            Self::ShuttingDown => "shutting-down",
        }
    }

    /// A status that carries this reason, and `cause` for people.
    pub fn status(self, cause: impl Into<String>) -> Status {
        let (code, pushback_millis) = match self {
            Self::TooLarge => (Code::ResourceExhausted, Some(-1)),
            Self::Busy | Self::Stalled => (Code::ResourceExhausted, Some(500)),
            Self::ShuttingDown => (Code::Unavailable, None),
        };
        let mut status = Status::new(code, cause);
        status.metadata_mut().insert(REASON, AsciiMetadataValue::from_static(self.name()));
        if let Some(millis) = pushback_millis {
            status.metadata_mut().insert(PUSHBACK, millis.into());
        }
        status
    }

    /// The reason that `status` carries.
    pub fn of(status: &Status) -> Option<Self> {
        let name = status.metadata().get(REASON)?;
        Self::ALL.into_iter().find(|reason| name == reason.name())
    }
}
