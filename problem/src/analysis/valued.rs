//! What an analysis says.

use perfectplay_search::Outcome;

use super::Action;
use crate::{Count, Position};

/// A position with its moves valued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// What was analysed.
    pub position: Position,
    /// Its value. A case of a rules file has none if its `answer` asks about no position.
    pub value: Option<PositionValue>,
    /// Distinct moves, the best first.
    pub moves: Vec<ValuedMove>,
    /// Whether those are all the moves.
    pub has_all_moves: bool,
    /// Best moves in turn, from the position on.
    pub best_line: Vec<ValuedMove>,
    /// Whether that line reaches the end of the game.
    pub has_whole_line: bool,
    /// The Grundy value of each part of a sum, where those are listed.
    pub part_values: Vec<u64>,
    /// For each move that has led to the position, how many more plans a best one would have won.
    pub plans_lost: Vec<Count>,
    /// For a case of a rules file, what it asks and answers.
    pub case: CaseSummary,
}

/// A case's answer, and the first position that it asks about. Long texts are cut short.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseSummary {
    /// The answer.
    pub answer: String,
    /// The position, as Python writes it. It is empty if there is none.
    pub position: String,
    /// The parameters that were given, as in `takes=(1, 3)`.
    pub parameters: String,
    /// Who is to move, in partisan play: 0 or 1.
    pub player: Option<u32>,
    /// The first parts of a sum, each with its value in Conway's sense, if the sum is valued so.
    pub parts: Vec<[String; 2]>,
}

/// What a position holds for the player to move, or a move for its maker. What does not apply is left
/// out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prospect {
    /// How the game ends for that player.
    pub outcome: Option<Outcome>,
    /// The cost of the moves until then. That of a move counts the move itself.
    pub distance: Option<u64>,
    /// The chance to win, in decimal.
    pub probability: Option<String>,
    /// The mean of that player's points less the other's, in decimal.
    pub mean: Option<String>,
    /// Either of those as a fraction, unless that is long.
    pub fraction: Option<String>,
    /// Conway's value for player 0. That of a move is the value of the position after it.
    pub value: Option<String>,
}

/// What a position is worth under perfect play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PositionValue {
    /// Whether the player to move wins, where no Grundy value was needed or there is none.
    Wins(bool),
    /// The Grundy value, which is 0 exactly if the player to move loses.
    Grundy(u64),
    /// The points of the player to move, less the other's.
    Score(i64),
    /// The plans of Double Move that Alice and Bob win.
    Plans([Count; 2]),
    /// Any other value of a rules file.
    Prospect(Box<Prospect>),
}

/// A move, and what comes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuedMove {
    /// The move.
    pub action: Action,
    /// The value of the whole position after it, to the other player. A prospect is that of the move.
    pub value_after: PositionValue,
    /// Whether it wins. Where more is known than the winner: whether no move is better.
    pub is_best: bool,
}

impl Analysis {
    /// An analysis that lists nothing yet.
    pub fn of(position: impl Into<Position>, value: Option<PositionValue>) -> Self {
        let (moves, best_line, part_values, plans_lost, case) = Default::default();
        let (position, has_all_moves, has_whole_line) = (position.into(), false, false);
        Self {
            position,
            value,
            moves,
            has_all_moves,
            best_line,
            has_whole_line,
            part_values,
            plans_lost,
            case,
        }
    }
}

impl PositionValue {
    /// Whether the player to move wins, if the game is about that.
    pub fn wins(&self) -> Option<bool> {
        if let Self::Wins(wins) = *self { Some(wins) } else { Some(self.grundy()? != 0) }
    }

    /// The Grundy value, if it is one.
    pub fn grundy(&self) -> Option<u64> {
        if let Self::Grundy(value) = *self { Some(value) } else { None }
    }

    /// The score, if it is one.
    pub fn score(&self) -> Option<i64> {
        if let Self::Score(score) = *self { Some(score) } else { None }
    }

    /// The prospect, if it is one.
    pub fn prospect(&self) -> Option<&Prospect> {
        if let Self::Prospect(prospect) = self { Some(prospect) } else { None }
    }

    /// The plans that Alice and Bob win, if it is those.
    pub fn plans(&self) -> Option<&[Count; 2]> {
        if let Self::Plans(plans) = self { Some(plans) } else { None }
    }
}

impl ValuedMove {
    /// In scoring play, the mover's points less the other's, if both play on perfectly.
    pub fn score(&self) -> Option<i64> {
        let Action::Replace { points, .. } = self.action else { return None };
        points.checked_sub(self.value_after.score()?)
    }
}
