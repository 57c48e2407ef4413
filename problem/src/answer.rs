//! An answer, and how the contest prints it.

use std::fmt;

use perfectplay_rules::Alternatives;

use crate::{Count, GameId};

/// The exact value of a position. It prints as the contest's line of output.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// How the 2^(n+1) plans divide under perfect play.
    DoubleMove {
        /// The plans that Alice wins.
        alice: Count,
        /// The plans that Bob wins.
        bob: Count,
    },
    /// Who wins a game of pile pairs.
    PilePairs {
        /// Whether the player to move can force a win.
        first_player_wins: bool,
    },
    /// What a rules file answers to a case.
    Rules {
        /// The output, with no final line end.
        text: String,
    },
    /// The same, where an `Approx` or an `AnyOf` makes other outputs right too.
    Flexible {
        /// The output, with no final line end.
        text: String,
        /// What else is right.
        alternatives: Box<Alternatives>,
    },
}

impl Answer {
    /// That of a rules file.
    #[doc(hidden)]
    #[inline]
    pub fn of_output(text: String, alternatives: Alternatives) -> Self {
        if alternatives.is_empty() {
            Self::Rules { text }
        } else {
            Self::Flexible { text, alternatives: Box::new(alternatives) }
        }
    }

    /// Its text and its alternatives, if it is of a rules file.
    #[doc(hidden)]
    #[inline]
    pub fn of_rules(&self) -> Option<(&str, &Alternatives)> {
        match self {
            Self::Rules { text } => Some((text, Alternatives::NONE)),
            Self::Flexible { text, alternatives } => Some((text, alternatives)),
            _ => None,
        }
    }

    /// The size of both, if it is of a rules file.
    #[doc(hidden)]
    #[inline]
    pub fn rules_bytes(&self) -> Option<usize> {
        self.of_rules().map(|(text, alternatives)| text.len() + alternatives.bytes())
    }
}

impl GameId {
    /// The game of `answer`.
    #[inline]
    pub fn of_answer(answer: &Answer) -> Self {
        match answer {
            Answer::DoubleMove { .. } => Self::DoubleMove,
            Answer::PilePairs { .. } => Self::PilePairs,
            Answer::Rules { .. } | Answer::Flexible { .. } => Self::Rules,
        }
    }

    /// The names of the values that make up an answer, in the order in which they are printed.
    #[inline]
    pub fn answer_fields(self) -> &'static [&'static str] {
        match self {
            Self::DoubleMove => &["alice", "bob"],
            Self::PilePairs => &["first_player_wins"],
            Self::Rules => &["answer"],
        }
    }
}

/// One value of an answer. Writers go by these, and so need not know the games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field<'a> {
    /// An exact number.
    Count(&'a Count),
    /// `YES` or `NO`.
    Flag(bool),
    /// What a rules file has answered. It may be empty, or have several lines.
    Text(&'a str),
}

impl<'a> Field<'a> {
    /// The values of `answer`, in the order of [`GameId::answer_fields`].
    #[inline]
    pub fn all_of(answer: &'a Answer) -> impl Iterator<Item = Self> {
        let (first, second) = match answer {
            Answer::DoubleMove { alice, bob } => (Self::Count(alice), Some(Self::Count(bob))),
            Answer::PilePairs { first_player_wins } => (Self::Flag(*first_player_wins), None),
            Answer::Rules { text } | Answer::Flexible { text, .. } => (Self::Text(text), None),
        };
        std::iter::once(first).chain(second)
    }

    /// Lends the contest's spelling of the value to `read`.
    #[inline]
    pub fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> T {
        match self {
            Self::Count(count) => count.with_digits(read),
            Self::Flag(flag) => read(if flag { "YES" } else { "NO" }),
            Self::Text(text) => read(text),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, field) in Field::all_of(self).enumerate() {
            f.write_str(if index == 0 { "" } else { " " })?;
            field.with_text(|text| f.write_str(text))?;
        }
        Ok(())
    }
}

/// Appends the line that `answer` prints as, faster than `writeln!` would.
#[inline]
pub fn append_answer(out: &mut Vec<u8>, answer: &Answer) {
    for field in Field::all_of(answer) {
        field.with_text(|text| out.extend_from_slice(text.as_bytes()));
        out.push(b' ');
    }
    out.pop();
    out.push(b'\n');
}
