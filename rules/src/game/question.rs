//! The functions that ask for the value of a position, and where each has a meaning.

use perfectplay_search::{Ask, Goal, Play, Side};
use strum::{EnumString, IntoStaticStr};

use super::definitions::PLAYS;
use crate::compile::Register;
use crate::{Fallible, Fault};

/// The function that has asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "each is named as in rules")]
pub enum Asked {
    Wins,
    Outcome,
    Distance,
    Grundy,
    Value,
    Probability,
    Score,
}

/// A call of one of those that waits for its result.
#[derive(Debug)]
pub struct Question {
    /// Which of them it is.
    pub asked: Asked,
    /// Who is to move.
    pub side: Side,
    /// Nothing if the file has no `answer`.
    pub(super) to: Option<Register>,
}

impl Asked {
    /// What a search must find for it.
    #[inline]
    pub fn ask(self) -> Ask {
        match self {
            Self::Wins | Self::Outcome => Ask::Outcome,
            Self::Distance => Ask::Finish,
            Self::Grundy => Ask::Grundy,
            Self::Value => Ask::Conway,
            Self::Probability | Self::Score => Ask::Mean,
        }
    }

    #[inline]
    pub(super) fn check(self, play: Play) -> Fallible<()> {
        let in_play = || format!("in {} play", PLAYS[play.goal as usize].0);
        let (place, remedy) = match (self, play.goal) {
            (Self::Score, Goal::Scoring) => return Ok(()),
            (Self::Score, _) => (in_play(), r#"set `PLAY = "scoring"`"#),
            (_, Goal::Scoring) => (in_play(), "use `score`"),
            (Self::Grundy | Self::Value, Goal::Misere) => (in_play(), "use `wins`"),
            (Self::Grundy | Self::Value, _) if play.repeats => {
                ("with `repeats=True`, since it needs play to end".to_owned(), "use `outcome`")
            }
            (Self::Grundy, _) if play.partisan => {
                ("with `partisan=True`, since the players' moves differ".to_owned(), "use `value`")
            }
            _ => return Ok(()),
        };
        Err(Fault::new(format!("`{}` has no meaning {place}", <&str>::from(self))).help(remedy))
    }
}
