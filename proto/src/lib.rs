//! The wire contract of perfectplay, and its conversions to and from the solver's types.
//!
//! This crate is internal and may change in any release. The stable contract is
//! `proto/perfectplay/v1/solver.proto`.

mod encoded;
mod protobuf;
mod reason;
mod status;
pub mod wire;

pub use self::encoded::Encoded;
pub use self::reason::Reason;

/// The generated messages and client of `perfectplay.v1`.
pub mod v1 {
    #![allow(missing_docs, clippy::doc_overindented_list_items)]
    tonic::include_proto!("perfectplay.v1");
}

/// The generated server and client of `perfectplay.v1`, with its large messages as [`Encoded`].
pub mod service {
    #![allow(missing_docs, clippy::doc_overindented_list_items)]
    tonic::include_proto!("service/perfectplay.v1");
}

/// The schema, for reflection.
pub const DESCRIPTORS: &[u8] = tonic::include_file_descriptor_set!("descriptors");

/// The response metadata that names the replica.
pub const REPLICA_HEADER: &str = "perfectplay-replica";
/// The response metadata that gives the replica's number of workers.
pub const WORKERS_HEADER: &str = "perfectplay-workers";
/// The request metadata of a stream that should end as soon as the server starts to drain.
pub const RESENDS_HEADER: &str = "perfectplay-resends";

/// The largest reply: what stock gRPC clients accept.
pub const MAX_REPLY_BYTES: usize = 4 << 20;
