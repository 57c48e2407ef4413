//! What a caller chooses for one solve, and what that solve may use.

use super::{Cancel, CoreBudget};

/// How to solve. Every method gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The proved shortcuts: fast, and with the widest reach.
    #[default]
    Direct,
    /// A memoised search of every move, which trusts no theorem: a second opinion.
    Search,
}

/// What every step of one solve needs at hand.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(crate) method: Method,
    pub(crate) cancel: &'a Cancel,
    pub(crate) cores: &'a CoreBudget,
}
