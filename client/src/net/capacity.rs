//! The limits of the servers, which the client applies before it sends.

use perfectplay_problem::{Limits, Refusal, RefusalCode};
use perfectplay_proto::v1;
use perfectplay_server::Config;

/// What the servers accept.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub(crate) limits: Limits,
    pub(crate) message_bytes: usize,
    pub(crate) batch_len: usize,
}

impl Capacity {
    pub(crate) fn admit(&self, message_bytes: usize) -> Result<(), Refusal> {
        let most = self.message_bytes;
        if message_bytes <= most {
            return Ok(());
        }
        let cause = format!(
            "the position takes {message_bytes} bytes, \
             above the limit of {most} (--max-message-size)"
        );
        Err(Refusal::new(RefusalCode::OverLimit, cause))
    }
}

impl From<&Config> for Capacity {
    fn from(config: &Config) -> Self {
        Self {
            limits: config.limits,
            message_bytes: config.max_message_size,
            batch_len: config.max_batch,
        }
    }
}

impl From<v1::Limits> for Capacity {
    fn from(limits: v1::Limits) -> Self {
        let message_bytes = limits.max_message_size.try_into().unwrap_or(usize::MAX);
        Self { limits: limits.into(), message_bytes, batch_len: limits.max_batch as usize }
    }
}
