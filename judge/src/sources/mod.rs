//! Turns the source files that people hand in into programs.

mod build;
mod canvas;
mod class;
mod found;
mod handed_in;
mod java;
mod languages;
mod main_file;
mod place;

pub(crate) use self::build::Build;
pub use self::build::Compiler;
pub use self::class::OtherPaths;
pub(crate) use self::class::students;
pub(crate) use self::handed_in::{HandedIn, Source};
pub use self::languages::Languages;
