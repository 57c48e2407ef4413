//! Turns the source files that people hand in into programs.

mod build;
mod build_folder;
mod class;
mod exports;
mod handed_in;
mod java;
mod languages;
mod main_file;
mod place;
mod source;

pub(crate) use self::build::Build;
pub use self::build::Compiler;
pub(crate) use self::class::students;
pub use self::class::{Grouping, OtherPaths};
pub(crate) use self::handed_in::{HEADERS, HandedIn};
pub use self::languages::Languages;
pub(crate) use self::source::SourceCode;
