//! The messages of rules files.

mod analysis;
mod attachments;
mod decoder;
mod value;

use perfectplay_problem::{Answer, Case};

use crate::v1;
use crate::wire::Malformed;
use crate::wire::fields::{decode, put_nested, put_number};

pub(crate) use self::analysis::{decode_analysis, encode_analysis};
pub use self::attachments::Attachments;
pub use self::decoder::CaseDecoder;

/// The fields of a request.
const RULES: u8 = 3;
const SHARED: u8 = 4;
/// Those of `RulesCase`.
const RULES_INDEX: u8 = 1;
const VALUE: u8 = 2;
/// Those of `Value`.
const INTEGER: u8 = 1;
const BOOLEAN: u8 = 2;
const TEXT: u8 = 3;
const TUPLE: u8 = 4;
const SUM: u8 = 5;
const SHARED_INDEX: u8 = 6;
/// Those of `Values`.
const ITEMS: u8 = 1;
const INTEGERS: u8 = 2;

pub(crate) fn write_position(out: &mut Vec<u8>, case: &Case, attachments: &mut Attachments) {
    put_number(out, RULES_INDEX, attachments.rules_index(case.source()));
    put_nested(out, VALUE, |out| attachments.write_value(out, case.data()));
}

pub(crate) fn read_answer(body: &[u8]) -> Result<Answer, Malformed> {
    let text = decode::<v1::RulesAnswer>(body)?.answer;
    // Answers are printed as they are.
    if text.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
        return Err(Malformed("an answer has a control character"));
    }
    Ok(Answer::Rules { text })
}
