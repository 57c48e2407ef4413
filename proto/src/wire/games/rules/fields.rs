//! The numbers of the fields that carry rules and their cases.

/// The fields of a request.
pub(crate) const RULES: u8 = 3;
pub(crate) const SHARED: u8 = 4;
/// Those of `RulesCase`.
pub(crate) const RULES_INDEX: u8 = 1;
pub(crate) const VALUE: u8 = 2;
/// Two of `RulesAnswer`.
pub(crate) const TOLERANCES: u8 = 2;
pub(crate) const CHOICES: u8 = 3;
/// Those of `Value`.
pub(crate) const INTEGER: u8 = 1;
pub(crate) const BOOLEAN: u8 = 2;
pub(crate) const TEXT: u8 = 3;
pub(crate) const TUPLE: u8 = 4;
pub(crate) const SUM: u8 = 5;
pub(crate) const SHARED_INDEX: u8 = 6;
pub(crate) const BIG_INTEGER: u8 = 7;
pub(crate) const REAL: u8 = 8;
pub(crate) const FRACTION: u8 = 9;
pub(crate) const SET: u8 = 10;
pub(crate) const DICT: u8 = 11;
/// Those of `Values`.
pub(crate) const ITEMS: u8 = 1;
pub(crate) const INTEGERS: u8 = 2;
