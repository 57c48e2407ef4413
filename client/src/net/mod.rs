//! Reaches servers: names and addresses, TLS, credentials and single calls.

mod backoff;
mod capacity;
mod cluster;
mod credentials;
mod failure;
pub(crate) mod pem;
mod reach;
mod route;
mod secret;
mod target;
mod tls;
mod trust;

pub(crate) use self::backoff::Backoff;
pub(crate) use self::capacity::Capacity;
pub(crate) use self::cluster::Cluster;
pub(crate) use self::credentials::Credentials;
pub(crate) use self::reach::reach;
pub(crate) use self::route::{REACH_TIME, Route};
pub(crate) use self::secret::{Secret, SecretSource, fixed};
pub(crate) use self::target::Target;
