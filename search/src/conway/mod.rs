//! Conway's values of partisan games, as canonical forms.
//!
//! Two games are equal in every sum exactly if they have the same canonical form. Numbers, and
//! numbers plus a nimber, are held as such and not as trees, so a value of a million costs nothing.
//! docs/algorithms.md gives the theorems that allow this.

mod calculus;
mod forms;
mod simplest;

pub use self::calculus::Calculus;
pub use self::forms::{Conway, Form, Forms};
