use crate::{Game, Method, Refusal, RefusalCode, Shape, double_move, pile_pairs};

/// The largest positions that a solver takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most stones in Double Move.
    pub max_stones: u32,
    /// The largest pile in a game of several pairs.
    pub max_pile: u32,
    /// The most pairs in one game.
    pub max_pairs: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_stones: 1_000_000, max_pile: 10_000, max_pairs: 1_000_000 }
    }
}

/// The largest allowed value of one quantity, and what sets it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ceiling {
    pub(crate) most: u64,
    source: &'static str,
}

impl Ceiling {
    fn new(most: impl Into<u64>, source: &'static str) -> Self {
        Self { most: most.into(), source }
    }

    fn lower(self, other: Self) -> Self {
        if other.most < self.most { other } else { self }
    }

    pub(crate) fn refusal(self, what: &str, value: impl std::fmt::Display) -> Refusal {
        let Self { most, source } = self;
        let message = format!("{what} is {value}, above the limit of {most} ({source})");
        Refusal::new(RefusalCode::OverLimit, message)
    }

    #[inline]
    fn admit(self, what: &str, value: u64) -> Result<(), Refusal> {
        if value <= self.most { Ok(()) } else { Err(self.refusal(what, value)) }
    }
}

const SEARCH_REACH: &str = "the reach of --method search";
const ANALYSIS_REACH: &str = "the reach of an analysis";

impl Limits {
    /// The highest that each limit can be set. An answer for more stones would not fit a reply of
    /// 4 MiB, and the Grundy values of larger piles might not fit 16 bits.
    pub const HIGHEST: Self = Self { max_stones: 6_900_000, max_pile: 65_000, max_pairs: u32::MAX };

    pub(crate) fn stones(&self, method: Method) -> Ceiling {
        let flag = Ceiling::new(self.max_stones, "--max-stones");
        match method {
            Method::Direct => flag,
            Method::Search => flag.lower(Ceiling::new(double_move::SEARCH_STONES, SEARCH_REACH)),
        }
    }

    pub(crate) fn pairs(&self) -> Ceiling {
        Ceiling::new(self.max_pairs, "--max-pairs")
    }

    pub(crate) fn pile(&self, method: Method, pairs: u64) -> Ceiling {
        let flag = Ceiling::new(self.max_pile, "--max-pile");
        match method {
            Method::Direct if pairs == 1 => Ceiling::new(pile_pairs::LONE_PILE, "for any pile"),
            Method::Direct => flag,
            Method::Search => flag.lower(Ceiling::new(pile_pairs::SEARCH_PILE, SEARCH_REACH)),
        }
    }

    /// Refuses a position that is too large to solve, naming the limit.
    #[inline]
    pub fn admit(&self, shape: Shape, method: Method) -> Result<(), Refusal> {
        match shape.game {
            Game::DoubleMove => self.stones(method).admit("the number of stones", shape.extent),
            Game::PilePairs => {
                self.pairs().admit("the number of pairs", shape.pairs)?;
                self.pile(method, shape.pairs).admit("a pile", shape.extent)
            }
        }
    }

    /// Refuses a position whose analysis might not fit one reply.
    pub fn admit_analysis(&self, shape: Shape, method: Method) -> Result<(), Refusal> {
        match shape.game {
            Game::DoubleMove => Ceiling::new(double_move::ANALYSIS_STONES, ANALYSIS_REACH)
                .admit("the number of stones", shape.extent)?,
            Game::PilePairs => Ceiling::new(pile_pairs::ANALYSIS_PAIRS, ANALYSIS_REACH)
                .admit("the number of pairs", shape.pairs)?,
        }
        self.admit(shape, method)
    }
}
