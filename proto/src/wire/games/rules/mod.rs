//! The messages of rules files.

mod analysis;
mod attachments;
pub(crate) mod fields;
pub(crate) mod value;

use perfectplay_problem::{Answer, Case};

use self::fields::{RULES_INDEX, VALUE};
use crate::protobuf::Malformed;
use crate::protobuf::fields::{decode, put_nested, put_number};
use crate::v1;

pub(crate) use self::analysis::{decode_analysis, encode_analysis};
pub use self::attachments::Attachments;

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
