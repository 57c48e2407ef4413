//! What a player does in one move.

/// A move, in the terms of its game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// In a rules file: replaces one part of the position. States are written as in Python.
    Replace {
        /// The index of that part. It is 0 if the position is no sum.
        part: usize,
        /// The part before the move.
        from: String,
        /// What replaces it. It is empty if a move in scoring play ends the game.
        to: String,
        /// What the mover gains in scoring play.
        points: i64,
        /// Whether the same player moves next.
        is_again: bool,
    },
    /// In Double Move: names two stones.
    Announce {
        /// The stones.
        stones: [u32; 2],
        /// The announcements that it stands for, in a list of all moves.
        group: Option<MoveGroup>,
    },
    /// In pile pairs: takes from one pile.
    Take {
        /// The index of the pair, from 0.
        pair: usize,
        /// The index of the pile: 0 or 1.
        pile: usize,
        /// The even number that is taken.
        take: u64,
        /// The pair after the move.
        leaves: [u64; 2],
    },
}

/// Announcements that lead to the same game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MoveGroup {
    /// What they do.
    pub kind: MoveKind,
    /// The sizes of the trees that they touch.
    pub tree_sizes: Vec<u32>,
    /// How many they are, counting `a b` and `b a` as one.
    pub announcements: u64,
}

/// What an announcement does to the graph of announcements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Both stones are in one tree.
    Loop,
    /// The stones are in two trees.
    Merge,
    /// One stone is in a tree and the other in a component with a cycle.
    Attach,
    /// Both stones are in components with a cycle, so the mover loses every open plan.
    Clash,
    /// Every plan is already decided, so the announcement changes nothing.
    Idle,
}

/// A player of Double Move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// Makes the first announcement.
    Alice,
    /// Makes the second.
    Bob,
}

impl Player {
    /// Who makes the announcement with this index, from 0.
    pub fn at_turn(turn: usize) -> Self {
        if turn.is_multiple_of(2) { Self::Alice } else { Self::Bob }
    }

    /// `Alice` or `Bob`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Alice => "Alice",
            Self::Bob => "Bob",
        }
    }
}
