//! Which of its top-level names a file uses, and what its functions use in turn.

use std::collections::{BTreeSet, HashSet};

use crate::Span;
use crate::library::{Definition, Role, definition};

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

#[derive(Debug, Default)]
pub(crate) struct Uses {
    /// The slot of the top-level function whose text is being resolved.
    pub(super) function: Option<u32>,
    by_function: BTreeSet<(u32, Use)>,
    /// The slots that anything but their own function refers to.
    used: HashSet<u32>,
    /// The full names of all that it uses of the library.
    library: HashSet<&'static str>,
    /// `checker` or `interactor`, if the file imports it by name.
    pub(crate) decorator: Option<(&'static str, Span)>,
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

    pub(super) fn note_library(&mut self, name: &'static str) {
        self.library.insert(name);
        match definition(name) {
            Some((_, Definition::Native(native))) if native.builtin().role == Role::Asks => {
                self.note(Use::Asking)
            }
            _ if name.starts_with("perfectplay.read") || name == "perfectplay.at_end" => {
                self.note(Use::Reading)
            }
            _ => {}
        }
    }

    /// Whether the file names any of these members of a module.
    pub(crate) fn names_any(&self, module: &str, members: &[&str]) -> bool {
        members.iter().any(|member| self.library.contains(&*format!("{module}.{member}")))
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
