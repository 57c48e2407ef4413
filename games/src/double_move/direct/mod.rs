//! The direct method: follows the proved best line instead of searching.

mod best_run;
pub(super) mod big;
mod series;
pub(super) mod word;
