//! What the wire needs to know of a game.

use perfectplay_games::{Answer, Refusal, Solve};
use prost::Message;

use super::{Attachments, Malformed};

/// The conversions between a game's messages and its types in the solver.
pub(crate) trait Wire: Solve {
    /// The game's field in `Position`.
    const POSITION_FIELD: u8;
    /// Its field in `PositionResult`. That message must hold the values of an answer in their
    /// order, numbered from 1: a count or a text as a `string`, and a flag as a `bool`.
    const ANSWER_FIELD: u8;
    /// Its field in `AnalyzeResponse`.
    const ANALYSIS_FIELD: u8;

    type AnalysisMessage: Message + Default;

    /// Appends the content of the game's field in `Position`, and attaches what that refers to.
    fn write_position(out: &mut Vec<u8>, position: &Self::Position, attachments: &mut Attachments);

    /// Fails if the generated code could not decode `raw`.
    fn check_encoding(raw: RawGame) -> Result<(), Malformed>;

    /// Measures a position without allocating, and refuses counts that no position can have.
    fn measure(raw: RawGame) -> Result<Self::Size, Refusal>;

    /// Decodes and validates a position whose size has been admitted.
    fn read_position(raw: RawGame, size: Self::Size) -> Result<Self::Position, Refusal>;

    fn read_answer(body: &[u8]) -> Result<Answer, Malformed>;

    fn encode_analysis(analysis: Self::Analysis) -> Self::AnalysisMessage;

    /// Nothing if a field is missing.
    fn decode_analysis(
        message: Self::AnalysisMessage,
        position: &Self::Position,
    ) -> Option<Self::Analysis>;
}

/// The part of a `Position` message that holds one game. Protobuf allows the game's field to be
/// repeated, with other fields between, and merges the repeats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawGame<'a> {
    pub(crate) field: u64,
    pub(crate) bytes: &'a [u8],
}

#[cfg(test)]
mod tests {
    use perfectplay_games::{Game, match_game};
    use prost_types::{FieldDescriptorProto, FileDescriptorSet};

    use super::*;

    fn fields_of(message: &str) -> Vec<FieldDescriptorProto> {
        let schema = FileDescriptorSet::decode(crate::DESCRIPTORS).unwrap();
        let mut messages = schema.file.into_iter().flat_map(|file| file.message_type);
        messages.find(|found| found.name() == message).unwrap().field
    }

    #[test]
    fn every_game_has_the_field_numbers_of_the_schema() {
        for game in Game::ALL {
            let fields = ["Position", "PositionResult", "AnalyzeResponse"].map(|message| {
                let is_its =
                    |field: &FieldDescriptorProto| field.name().replace('_', "-") == game.name();
                fields_of(message).into_iter().find(is_its).unwrap()
            });
            let ours = match_game!(game, Game<G> => {
                [G::POSITION_FIELD, G::ANSWER_FIELD, G::ANALYSIS_FIELD]
            });
            assert_eq!(
                fields.each_ref().map(|field| field.number()),
                ours.map(i32::from),
                "{game}"
            );

            let answer = fields_of(fields[1].type_name().rsplit('.').next().unwrap());
            let numbered = answer.iter().map(|field| (field.number(), field.name()));
            assert!(numbered.eq((1..).zip(game.answer_fields().iter().copied())), "{game}");
        }
    }
}
