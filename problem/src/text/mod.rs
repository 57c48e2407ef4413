//! Text in and out: inputs are read as forgivingly as is safe, and users' text is made printable.

mod case_count;
mod columns;
mod decimal;
mod display;
mod error;
mod number;
mod plain;
mod record;
mod records;
mod spreadsheet;
mod tokens;

pub use perfectplay_rules::cut as cut_to_bytes;

pub use self::case_count::CaseCount;
pub use self::columns::write_table;
pub use self::decimal::{Decimal, DecimalError};
pub use self::display::{counted, cut_short, printable, quoted, shorten};
pub use self::error::{InputError, InputErrorCode, Location};
pub use self::number::Allowed;
pub use self::records::{List, Records};
pub use self::tokens::{Dialect, NOT_TEXT, Token, Tokens, decoded};
