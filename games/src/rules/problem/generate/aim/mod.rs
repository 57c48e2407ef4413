//! Looks for the cases that wrong solutions get wrong.
//!
//! Random cases nearly all have the same answer, and no special form. So an [`Explorer`] sorts the
//! cases that it has tried by their answers, and makes new ones from each kind of answer alike. A
//! [`Coverage`] then picks those that have the most to add.

mod coverage;
mod explorer;
mod extremes;
mod features;
mod found;
mod search;
mod smallest;
mod variants;

pub(super) use self::coverage::Coverage;
pub(super) use self::explorer::Explorer;
pub(super) use self::extremes::landmarks;
pub(super) use self::found::Found;
pub(super) use self::search::{Budget, Search};
