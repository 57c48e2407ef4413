//! Reads a problem package: its tests, points, limits, way of comparing and the jury's programs.
//!
//! A setting that changes scores is either obeyed or refused by name.

mod cms;
mod contents;
mod declared;
mod detect;
mod kattis;
mod model;
mod polygon;
mod tps;

pub(crate) use self::declared::Declared;
pub(crate) use self::kattis::{KattisScoring, scoring_of_kattis};
pub use self::model::Package;
pub(crate) use self::model::{
    Checking, CreditUse, Files, JuryProgram, PackageTest, TimeRule, Validator, ValidatorCode,
};
