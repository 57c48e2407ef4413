//! The messages of rules files.

mod analysis;
mod attachments;
pub(crate) mod fields;
pub(crate) mod value;

use perfectplay_problem::{Alternatives, Answer, Case, Choice, Tolerance};

use prost::Message;

use self::fields::{CHOICES, RULES_INDEX, TOLERANCES, VALUE};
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
    let v1::RulesAnswer { answer: text, tolerances, choices } = decode(body)?;
    // Answers are printed as they are.
    if text.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
        return Err(Malformed("an answer has a control character"));
    }
    let tolerances = Vec::from_iter(tolerances.into_iter().map(|sent| Tolerance {
        word: sent.word_index,
        least: sent.least,
        most: sent.most,
    }));
    let is_number = |text: &String| {
        !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))
    };
    if !tolerances.iter().flat_map(|tolerance| [&tolerance.least, &tolerance.most]).all(is_number) {
        return Err(Malformed("the end of a tolerance is no number"));
    }
    let choice = |sent: v1::Choice| Choice { word: sent.word_index, outputs: sent.outputs };
    let choices = Vec::from_iter(choices.into_iter().map(choice));
    let is_words = |text: &String| !text.is_empty() && !text.contains(char::is_control);
    if choices.iter().any(|one| one.outputs.is_empty() || !one.outputs.iter().all(is_words)) {
        return Err(Malformed("a choice has no outputs, or one that is not made of words"));
    }
    Ok(Answer::of_output(text, Alternatives { tolerances, choices }))
}

pub(crate) fn write_alternatives(out: &mut Vec<u8>, alternatives: &Alternatives) {
    for Choice { word, outputs } in alternatives.choices.iter().cloned() {
        put_nested(out, CHOICES, |out| v1::Choice { word_index: word, outputs }.encode_raw(out));
    }
    for Tolerance { word, least, most } in alternatives.tolerances.iter().cloned() {
        put_nested(out, TOLERANCES, |out| {
            v1::Tolerance { word_index: word, least, most }.encode_raw(out)
        });
    }
}
