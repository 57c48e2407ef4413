//! Positions and results, straight between protobuf bytes and the solver's types.
//!
//! Generated code decodes a whole batch at once, at up to 40 times its size, before anything can
//! count it. Here a batch stays bytes, and each position is measured before it is allocated.
//! Property tests check that this module agrees with the generated code.  Each game's
//! messages are converted in `games/`.

mod analysis;
mod cases;
mod games;
mod position;

mod request;
mod response;

pub use self::analysis::{read_analysis, write_analysis};
pub use self::position::{RawPosition, write_position};
pub use crate::protobuf::Malformed;
pub use crate::protobuf::fields::split_items;

pub use self::cases::CaseDecoder;
pub use self::games::rules::Attachments;
pub use self::request::{RawRequest, write_method};
pub use self::response::{
    MESSAGE_FRAMING, Outcome, error_len_bound, read_results, result_len_bound, within_error_bound,
    write_result,
};
