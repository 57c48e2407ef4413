//! The output of `table`.

mod facts;
mod html;
mod records;
mod text;
mod trouble;
mod writer;

pub(crate) use self::trouble::report_trouble;
pub(crate) use self::writer::TableWriter;
