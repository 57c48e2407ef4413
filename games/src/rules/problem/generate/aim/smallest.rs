//! Goes through all cases, from the least one up.

use std::collections::BTreeMap;

use foldhash::HashSet;
use perfectplay_problem::Refusal;
use perfectplay_rules::Request;

use super::explorer::{Explorer, Origin};
use super::found::{key_of_tape, weight_of};
use super::search::{Budget, Search};
use crate::rules::problem::generate::recipe::Recipe;
use crate::rules::problem::generate::scale::{MOST_PARTS, Scale};
use crate::rules::problem::generate::window::{Spread, Window};
use crate::rules::problem::tape::Tape;

/// A case with more values has too many neighbours.
const LONGEST: usize = 40;

impl Explorer {
    /// Tries the lightest cases. Returns whether those are all that there are.
    pub(crate) fn try_smallest(
        &mut self,
        search: &mut Search,
        budget: Budget,
    ) -> Result<bool, Refusal> {
        let recipe = search.layout.for_cases(Recipe::plain(Scale::default(), Spread::Least), 1);
        let (mut queue, mut queued) =
            (BTreeMap::from([((0, 0), Tape::default())]), HashSet::default());
        let (mut is_complete, mut meter) = (true, self.start(search, budget));
        while let Some((_, guide)) = queue.pop_first() {
            if !meter.allows(search.generator) {
                is_complete = false;
                break;
            }
            // A case that breaks an assert may still lead to legal ones.
            let (tape, drawn) = self.draw_even_if_illegal(search, &recipe, &guide)?;
            if let Some(drawn) = drawn {
                self.try_case(search, drawn, Origin::Listed)?;
            }
            is_complete &= tape.len() <= LONGEST
                && !tape.0.iter().any(|read| matches!(read.request, Request::Graph(_)));
            for next in if tape.len() <= LONGEST { successors(&tape) } else { Vec::new() } {
                if queued.insert(key_of_tape(&next)) {
                    queue.insert((weight_of(&next), queued.len()), next);
                }
            }
        }
        self.settle(search).map(|()| is_complete)
    }
}

/// The tapes that are one step further from the least.
fn successors(tape: &Tape) -> Vec<Tape> {
    let mut all = Vec::new();
    for (index, read) in tape.0.iter().enumerate() {
        let mut add = |change: &dyn Fn(&mut Vec<i64>)| {
            all.push(tape.clone());
            change(&mut all.last_mut().expect("it was just added").0[index].values);
        };
        if let Some(window) = Window::of(&read.request) {
            let [low, high] = window.ends();
            for (place, value) in read.amount_places().zip(read.amounts()) {
                if (window.least..high).contains(&value) {
                    add(&|values| values[place] = value.wrapping_add_unsigned(window.step));
                }
                if low < value && value <= window.least {
                    add(&|values| values[place] = value.wrapping_sub_unsigned(window.step));
                }
            }
        }
        for place in (0..read.values.len())
            .filter(|&place| read.letters().is_some_and(|letters| read.values[place] + 1 < letters))
        {
            add(&|values| values[place] += 1);
        }
        match read.request {
            Request::Word { longest, .. } if read.values.len() < longest => {
                add(&|values| values.push(0))
            }
            Request::Line { group, is_single } if !is_single || group.is_none() => {
                let len = read.values.len() + group.unwrap_or(1);
                if len <= MOST_PARTS as usize * group.unwrap_or(1) {
                    add(&|values| values.resize(len, 0));
                }
            }
            _ => {}
        }
    }
    all
}
