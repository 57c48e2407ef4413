//! Tells a `#` that `cases` will read as data from one that starts a comment.
//!
//! That decides what `at_end` returns, but only the read after it shows which it is. So a copy of
//! the machine goes one read ahead. It then keeps in step, since a copy for each line would take
//! quadratic time.

use std::mem;

use perfectplay_rules::{Data, Machine, Reading, Request, Valuer};

#[derive(Default)]
pub(super) struct Scout {
    copy: Option<Machine>,
    /// Whether the copy has taken the step that the machine takes next.
    is_ahead: bool,
}

impl Scout {
    /// Whether `machine`, if told that the input goes on, reads a word that may start with `next`.
    pub(super) fn reads(&mut self, machine: &Machine, next: char, valuer: &mut dyn Valuer) -> bool {
        let copy = self.copy.get_or_insert_with(|| machine.clone());
        let reading =
            copy.supply(&Request::AtEnd, &Data::Bool(false)).and_then(|()| copy.read_on(valuer));
        self.is_ahead = true;
        self.copy.take_if(|_| !matches!(reading, Ok(Reading::Wants(_) | Reading::Case(_))));
        match reading {
            Ok(Reading::Wants(Request::Word { alphabet, .. } | Request::Grid { alphabet, .. })) => {
                alphabet.contains(&next)
            }
            Ok(Reading::Wants(Request::Choice { words, .. })) => {
                words.iter().any(|word| word.starts_with(next))
            }
            _ => false,
        }
    }

    /// To be called whenever the machine is given `data`.
    #[inline]
    pub(super) fn supply(&mut self, request: &Request, data: &Data) {
        let is_ahead = self.is_ahead;
        self.copy.take_if(|copy| {
            if is_ahead { *data != Data::Bool(false) } else { copy.supply(request, data).is_err() }
        });
    }

    /// To be called whenever the machine has gone on.
    #[inline]
    pub(super) fn read_on(&mut self, valuer: &mut dyn Valuer) {
        if !mem::take(&mut self.is_ahead) {
            self.copy.take_if(|copy| copy.read_on(valuer).is_err());
        }
    }
}
