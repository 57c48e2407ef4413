//! What an analysis says about a position.

use crate::Count;

/// One of the two players.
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

/// A Double Move position, explained.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// Who announces next; nobody after n+1 announcements.
    pub to_move: Option<Player>,
    /// The plans that Alice wins under perfect play from here.
    pub alice: Count,
    /// The plans that Bob wins.
    pub bob: Count,
    /// Every group of equivalent announcements, best first.
    pub moves: Vec<Move>,
    /// Best announcements from here to the end of the game.
    pub best_line: Vec<[u32; 2]>,
    /// The announcements already made.
    pub prefix: Vec<Played>,
}

/// A group of announcements that lead to the same game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// One announcement of the group.
    pub stones: [u32; 2],
    /// What they do.
    pub kind: MoveKind,
    /// The sizes of the trees that they touch.
    pub tree_sizes: Vec<u32>,
    /// How many announcements are in the group, counting `a b` and `b a` as one.
    pub announcements: u64,
    /// The plans that Alice wins after one of them and perfect play.
    pub alice: Count,
    /// The plans that Bob wins.
    pub bob: Count,
    /// Whether no move is better for the player to move.
    pub best: bool,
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

/// An announcement of the prefix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    /// Its two stones.
    pub stones: [u32; 2],
    /// How many more plans its maker would win after a best announcement.
    pub plans_lost: Count,
}
