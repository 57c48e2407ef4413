//! Translates `moves` into [`Code`](perfectplay_native::Code), for one choice of its parameters.
//!
//! The translator runs the interpreter's instructions on symbols. What is known, such as a parameter,
//! is computed at once. Calls, closures and generators are followed, so the code has none. Where the
//! type of a value is open, the code checks for the types that the interpreter has seen there.
//!
//! The code fails at whatever it cannot do, from an overflow to a mistake in the rules, and the
//! interpreter then takes that state. So an instruction here may always give up, but never guess.

mod builtins;
mod calls;
mod constants;
mod instructions;
mod integers;
mod joins;
mod kind;
mod library;
mod loops;
mod operators;
mod profile;
mod scans;
mod sequences;
mod symbol;
mod translator;
mod words;
mod yields;

pub(crate) use self::library::Operations;
pub(crate) use self::profile::{Profile, Recorder};
pub(crate) use self::translator::{Obstacle, Refusal, Specimen, translate};
