//! The messages of rules files.

mod analysis;
mod attachments;
mod decoder;
mod value;

use perfectplay_games::rules::{Analysis, Case, RulesSolver, UnknownSize};
use perfectplay_games::{Answer, Refusal};

pub use self::attachments::Attachments;
pub use self::decoder::CaseDecoder;
use crate::v1;
use crate::wire::errors::invalid;
use crate::wire::fields::{decode, put_nested, put_number};
use crate::wire::{Malformed, RawGame, Wire};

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

impl Wire for RulesSolver {
    const POSITION_FIELD: u8 = 4;
    const ANSWER_FIELD: u8 = 5;
    const ANALYSIS_FIELD: u8 = 4;

    type AnalysisMessage = v1::RulesAnalysis;

    fn write_position(out: &mut Vec<u8>, case: &Case, attachments: &mut Attachments) {
        put_number(out, RULES_INDEX, attachments.rules_index(case.source()));
        put_nested(out, VALUE, |out| attachments.write_value(out, case.data()));
    }

    /// A case that a later game replaces is dropped unread.
    fn check_encoding(_: RawGame) -> Result<(), Malformed> {
        Ok(())
    }

    fn measure(_: RawGame) -> Result<UnknownSize, Refusal> {
        Ok(UnknownSize)
    }

    /// [`CaseDecoder`] does this, since it takes the whole request.
    fn read_position(_: RawGame, _: UnknownSize) -> Result<Case, Refusal> {
        Err(invalid("a case cannot be read without the rules of its request"))
    }

    fn read_answer(body: &[u8]) -> Result<Answer, Malformed> {
        let text = decode::<v1::RulesAnswer>(body)?.answer;
        // Answers are printed as they are.
        if text.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
            return Err(Malformed("an answer has a control character"));
        }
        Ok(Answer::Rules { text })
    }

    fn encode_analysis(analysis: Analysis) -> v1::RulesAnalysis {
        analysis::encode(analysis)
    }

    fn decode_analysis(message: v1::RulesAnalysis, _: &Case) -> Option<Analysis> {
        analysis::decode(message)
    }
}
