//! Which of its top-level names a file uses, and what its functions use in turn.

use std::collections::{BTreeSet, HashSet};

/// What a name in the text refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    /// A top-level name, by its slot.
    Global(u32),
    /// A function that reads the input.
    Reading,
    /// A function that asks for the value of a position.
    Asking,
}

impl Use {
    pub(super) fn of_import(member: &str) -> Option<Self> {
        match member {
            "at_end" => Some(Self::Reading),
            _ if member.starts_with("read") => Some(Self::Reading),
            "grundy" | "score" | "wins" => Some(Self::Asking),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Uses {
    /// The slot of the top-level function whose text is being resolved.
    pub(super) function: Option<u32>,
    by_function: BTreeSet<(u32, Use)>,
    /// The slots that anything but their own function refers to.
    used: HashSet<u32>,
}

impl Uses {
    pub(super) fn note(&mut self, used: Use) {
        if let Use::Global(slot) = used
            && self.function != Some(slot)
        {
            self.used.insert(slot);
        }
        self.by_function.extend(self.function.map(|function| (function, used)));
    }

    pub(crate) fn is_used(&self, slot: u32) -> bool {
        self.used.contains(&slot)
    }

    /// The first of `slots` whose function uses `wanted`, by itself or through other functions.
    pub(crate) fn first_that_reaches(
        &self,
        mut slots: impl Iterator<Item = u32>,
        wanted: Use,
    ) -> Option<u32> {
        // What one search has visited in vain, the next can skip.
        let mut visited = HashSet::new();
        slots.find(|&slot| {
            let mut pending = vec![slot];
            while let Some(function) = pending.pop() {
                let uses = self.by_function.range((function, Use::Global(0))..);
                for &(_, used) in uses.take_while(|&&(user, _)| user == function) {
                    match used {
                        _ if used == wanted => return true,
                        Use::Global(next) if visited.insert(next) => pending.push(next),
                        _ => {}
                    }
                }
            }
            false
        })
    }
}
