//! The flags that several commands share, and the parsers of their values.

mod access;
mod connection;
pub(crate) mod defaults;
mod game;
mod output;
mod resources;
mod running;
mod secrets;
mod solving;
pub(crate) mod values;

pub(crate) use self::access::Access;
pub(crate) use self::connection::ConnectionFlags;
pub(crate) use self::game::{GameChoice, GameParser};
pub(crate) use self::output::{ReportOutput, RowOutput};
pub(crate) use self::resources::{Resources, refuse_resources_with_server};
pub(crate) use self::running::Running;
use self::secrets::{secret_file, token_file};
pub(crate) use self::solving::{Solving, Zips};
