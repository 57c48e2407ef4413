//! A position of any game, with its moves valued.

mod action;
mod detail;
mod valued;

pub use self::action::{Action, MoveGroup, MoveKind, Player};
pub use self::detail::Detail;
pub use self::valued::{Analysis, CaseSummary, PositionValue, Prospect, ValuedMove};
