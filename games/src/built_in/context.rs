//! What one solve of a built-in game may use.

use perfectplay_problem::Method;
use perfectplay_search::Cancel;

use crate::CoreBudget;

/// What every step of one solve needs at hand.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) method: Method,
    pub(crate) cancel: &'a Cancel,
    pub(crate) cores: &'a CoreBudget,
}
