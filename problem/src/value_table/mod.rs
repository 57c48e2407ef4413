//! The values of all the small states of a game of one or two integers, and what they show.

mod period;
mod request;
mod table;
mod tabulator;

pub use self::period::FoundPeriod;
pub use self::request::{TableRequest, Watch};
pub use self::table::{
    Cell, Coordinates, ExactValue, Extreme, Summary, TableFault, ValueKind, ValueTable,
};
pub use self::tabulator::Tabulator;
