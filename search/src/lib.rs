//! Exact searches of two-player games, and the tables that workers share.
//!
//! A search knows a [`Game`], which gives the moves of a state, and a kind of value, which says
//! how their values combine. It is a plain function that runs until it has its value, or until its
//! [`Allowance`] stops it.
//!
//! This crate is internal and may change in any release.

mod cache;
mod chance;
mod conway;
mod dense;
mod depth_first;
mod fast;
mod fractions;
mod game;
mod key;
mod kinds;
mod limits;
mod listing;
mod memo;
mod play;
mod question;
mod region;
mod repeats;
mod retrograde;
mod search;
mod shape;
mod shortcut;
mod sweep;
mod table;
mod values;
mod wholes;

pub use cache::Cache;
pub use conway::{Calculus, Conway, Form, Forms};
pub use fast::Helpers;
pub use fractions::{Fraction, MOST_BITS, bits_of, fraction_bytes, fraction_steps};
pub use game::{Game, NextMove};
pub use key::{
    Head, IntegerState, KeyReader, Nest, Parts, Point, byte_of_small, write_head, write_integer,
    write_number,
};
pub use listing::{Glance, Halt, KEY_ROOM, LONGEST_KEY, Listed, Lister, MOST_GLANCES, MoveList};
pub use play::{Branch, Finish, Goal, Move, Outcome, Play, Sequel, Side};
pub use question::Speed;
pub use region::{Array, ArrayPlan, Axis, MOST_AXES, Region};

pub use limits::{
    Allowance, Budget, CANCEL_POLL, Cancel, Cancelled, Fuel, Lease, NoValue, Pace, Reservation,
    SHELF_ENTRY_BYTES, STEPS_PER_PAUSE, Shelf, Shelved, Stop,
};
pub use memo::{Memo, MemoState};
pub use repeats::for_each_repeating_end;
pub use search::{Ask, Search, Worth};
pub use shape::{LARGEST_HEAP, MOST_PARTS, MoveRun, NoShape, Reach, Shape, Slide, Take};
pub use shortcut::Shortcut;
pub use sweep::Period;
pub use table::Table;
pub use values::{TableStats, Traffic};
