//! What an analysis says of a case.

/// The first position that a case's `answer` asks about, with its moves valued. States are written
/// as in Python, and long ones are cut short.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    /// The start of the case's answer.
    pub answer: String,
    /// The position. It is empty if `answer` asks about none.
    pub position: String,
    /// The parameters that were given, as in `takes=(1, 3)`.
    pub parameters: String,
    /// The value of the position.
    pub value: Option<Value>,
    /// Distinct moves, the best first.
    pub moves: Vec<ValuedMove>,
    /// Whether those are all the moves.
    pub has_all_moves: bool,
    /// Best moves in turn, from the position on.
    pub best_line: Vec<ValuedMove>,
    /// Whether that line reaches the end of the game.
    pub has_whole_line: bool,
}

/// What a position is worth to the player who is to move in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// Whether that player wins, where no Grundy value was needed or there is none.
    Wins(bool),
    /// The Grundy value, which is 0 exactly if that player loses.
    Grundy(u64),
    /// That player's points less the other's.
    Score(i64),
}

/// A move, which replaces one part of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuedMove {
    /// The index of that part. It is 0 if the position is no sum.
    pub part: usize,
    /// The part before the move.
    pub from: String,
    /// What replaces it. It is empty if a move in scoring play ends the game.
    pub to: String,
    /// What the mover gains in scoring play.
    pub points: i64,
    /// The value of the whole position after the move, to the other player.
    pub value_after: Value,
    /// Whether it wins, or in scoring play keeps the score.
    pub is_best: bool,
}

impl Value {
    /// Whether the player to move wins. Scoring play has no such outcome.
    pub fn wins(self) -> Option<bool> {
        match self {
            Self::Wins(wins) => Some(wins),
            Self::Grundy(value) => Some(value != 0),
            Self::Score(_) => None,
        }
    }

    /// The Grundy value, if it is one.
    pub fn grundy(self) -> Option<u64> {
        if let Self::Grundy(value) = self { Some(value) } else { None }
    }

    /// The score, if it is one.
    pub fn score(self) -> Option<i64> {
        if let Self::Score(score) = self { Some(score) } else { None }
    }
}

impl ValuedMove {
    /// In scoring play, the mover's points less the other's, if both play on perfectly.
    pub fn score(&self) -> Option<i64> {
        self.points.checked_sub(self.value_after.score()?)
    }
}

impl Analysis {
    pub(super) fn text_bytes(&self) -> usize {
        let moves = self.moves.iter().chain(&self.best_line);
        let of_move = |one: &ValuedMove| size_of::<ValuedMove>() + one.from.len() + one.to.len();
        self.answer.len()
            + self.position.len()
            + self.parameters.len()
            + moves.map(of_move).sum::<usize>()
    }
}
