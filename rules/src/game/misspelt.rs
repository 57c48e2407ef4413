//! Refuses what is meant as `cases`, `answer`, `PLAY` or `SUBTASKS`, but has another name. All four
//! are optional, so ignoring it would give the answers of another game or problem.
//!
//! `python/perfectplay/_misspelt.py` does the same for unused definitions.

use super::definitions::{Global, Places, defined, play_of, subtasks_of, uncached};
use super::marking::Referee;
use crate::compile::Program;
use crate::fault::nearest;
use crate::heap::{Heap, Value};
use crate::resolve::{Use, Uses};
use crate::syntax::Type;
use crate::{Fallible, Fault};

const NAMES: [&str; 5] = ["moves", "PLAY", "cases", "answer", "SUBTASKS"];

pub(super) fn refuse_misspelt(
    program: &Program,
    globals: &[Value],
    heap: &Heap,
    places: &Places,
    uses: &Uses,
    referee: Option<Referee>,
) -> Fallible<()> {
    let (known, others): (Vec<_>, Vec<_>) =
        defined(program, globals).partition(|global| NAMES.contains(&global.name));
    let is_missing = |name: &&str| known.iter().all(|global| global.name != *name);
    let missing = NAMES.into_iter().filter(is_missing).collect();
    let file = Spellings { program, heap, places, missing };
    others.iter().try_for_each(|global| file.refuse_alike(global))?;
    let is_used = |global: &Global| {
        uses.is_used(global.slot) || referee.is_some_and(|referee| referee.function == global.value)
    };
    let unused: Vec<_> = others.into_iter().filter(|global| !is_used(global)).collect();
    file.refuse_unused(&unused, uses)
}

struct Spellings<'a> {
    program: &'a Program,
    heap: &'a Heap,
    places: &'a Places,
    missing: Vec<&'static str>,
}

impl Spellings<'_> {
    /// A definition with nearly the right name, and a value to match, is refused even if it is used.
    fn refuse_alike(&self, &Global { name, value, .. }: &Global) -> Fallible<()> {
        let Some(meant) = nearest(name, self.missing.iter().copied()) else { return Ok(()) };
        let is_alike = match meant {
            "moves" => true,
            "PLAY" => play_of(self.heap, value).is_some(),
            "SUBTASKS" => self.is_subtasks(value),
            _ => name.eq_ignore_ascii_case(meant) && self.is_function(value),
        };
        if !is_alike {
            return Ok(());
        }
        let fault = Fault::new(format!("the file defines `{name}`, but no `{meant}`"));
        Err(fault.at(self.places.get(name)).help(format!("did you mean `{meant}`?")))
    }

    fn refuse_unused(&self, unused: &[Global], uses: &Uses) -> Fallible<()> {
        let that_reaches = |wanted: Use| {
            let slot = uses.first_that_reaches(unused.iter().map(|global| global.slot), wanted)?;
            unused.iter().find(|global| global.slot == slot)
        };
        // An answer by a formula asks for no value, so only its name can show what it is.
        let is_named_like_answer = |global: &&Global| {
            !self.missing.contains(&"cases")
                && self.is_function(global.value)
                && nearest(global.name, ["answer"].into_iter()).is_some()
        };
        for &meant in &self.missing {
            let found = match meant {
                "cases" => that_reaches(Use::Reading),
                "answer" => {
                    that_reaches(Use::Asking).or_else(|| unused.iter().find(is_named_like_answer))
                }
                "PLAY" => unused.iter().find(|global| {
                    self.play_meant_by(global).is_some()
                        || global.value.record(Type::Play).is_some()
                }),
                "SUBTASKS" => unused.iter().find(|global| self.is_subtasks(global.value)),
                _ => None,
            };
            let Some(global @ &Global { name, .. }) = found else { continue };
            let remedy = match self.play_meant_by(global) {
                Some(play) => format!(r#"write `PLAY = "{play}"`"#),
                None => format!("rename it to `{meant}`"),
            };
            let message = format!("nothing uses `{name}`, and the file defines no `{meant}`");
            let fault = Fault::new(message).at(self.places.get(name));
            return Err(fault.help(format!("{remedy}, or remove it")));
        }
        Ok(())
    }

    /// The kind of play that `MISERE = True` or `MODE = "misere"` asks for, unless it is the default.
    fn play_meant_by(&self, global: &Global) -> Option<&'static str> {
        let plain = |text: &str| text.to_lowercase().replace('è', "e");
        let mut plays = ["misere", "scoring"].into_iter();
        if let Value::Bool(1) | Value::Int(1) = global.value {
            return plays.find(|play| plain(global.name).contains(play));
        }
        let text: String = self.heap.as_text(global.value)?.iter().take(10).collect();
        plays.find(|play| plain(&text) == *play)
    }

    fn is_function(&self, value: Value) -> bool {
        self.program.signature(uncached(self.heap, value)).is_some()
    }

    fn is_subtasks(&self, value: Value) -> bool {
        subtasks_of(self.program, self.heap, value).is_ok_and(|all| !all.is_empty())
    }
}
