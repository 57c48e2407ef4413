//! Inputs with fewer or lower values than a given one, for any `cases`.
//!
//! Nothing says which number counts what. That is found by lowering a number, and seeing what
//! `cases` then leaves unread.

mod structures;

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;
use std::slice;

use perfectplay_problem::Sample;
use perfectplay_problem::shrinking::{lowered, parts, removals};
use perfectplay_rules::Request;

use self::structures::smaller_structures;
use super::replay::nearest;
use super::tape::{ReadSite, Tape, TapedRead};
use crate::Rules;
use crate::rules::problem::cases::record;

/// Things of one kind, any of which can be dropped: cases, edges, the items of a list.
#[derive(Default)]
struct Series {
    /// The read that counts them, if one does.
    count: Option<usize>,
    /// If they are rounds of a loop: the read at which each starts, and then where the last ends.
    rounds: Vec<usize>,
    /// The reads that have `width` values for each.
    lists: Vec<usize>,
    width: usize,
}

enum Shortening {
    Drop([Range<usize>; 2]),
    /// Replaces numbers by their xor, which in games like Nim changes nothing.
    Fold(Range<usize>),
    /// Adds numbers to the others as far as their bound allows, which keeps the sum.
    Pour(Range<usize>),
}

pub(super) fn smaller<'a>(
    rules: &'a Rules,
    tape: Tape,
    may_go_on: &'a dyn Fn() -> bool,
) -> impl Iterator<Item = Sample> + 'a {
    let (old_size, tape) = (size_of(&tape), Rc::new(tape));
    let shorter = all_series(rules, Rc::clone(&tape), may_go_on).flat_map({
        let tape = Rc::clone(&tape);
        move |series| shorter_tapes(series, Rc::clone(&tape))
    });
    let structures = smaller_structures(Rc::clone(&tape));
    let lower = std::iter::once_with(move || lower_tapes(rules, tape)).flatten();
    shorter.chain(structures).chain(lower).take_while(|_| may_go_on()).filter_map(move |changed| {
        let (tape, sample) = record(rules, changed.play(rules)?.text)?;
        (size_of(&tape) < old_size).then_some(sample)
    })
}

fn shorter_tapes(series: Series, tape: Rc<Tape>) -> impl Iterator<Item = Tape> {
    let len = series.len(&tape);
    let foldable = if series.width == 1 && series.lists.len() == 1 { len } else { 0 };
    let folds = parts(foldable).filter(|part| part.len() > 1).map(Shortening::Fold);
    let pours = parts(foldable).skip(1).map(Shortening::Pour);
    folds.chain(removals(len).map(Shortening::Drop)).chain(pours).map(move |shortening| {
        let mut shorter = Tape::clone(&tape);
        match shortening {
            Shortening::Drop(parts) => series.remove(&mut shorter, &parts),
            Shortening::Pour(part) => {
                pour(&mut shorter.0[series.lists[0]], &part);
                series.remove(&mut shorter, &[part]);
            }
            Shortening::Fold(part) => {
                let values = &mut shorter.0[series.lists[0]].values;
                if let Some(folded) = values.get(part.clone()) {
                    values[part.start] = folded.iter().fold(0, |xor, value| xor ^ value);
                }
                series.remove(&mut shorter, slice::from_ref(&(part.start + 1..part.end)));
            }
        }
        shorter
    })
}

fn pour(read: &mut TapedRead, part: &Range<usize>) {
    let (Request::List { high, .. }, Some(poured)) = (&read.request, read.values.get(part.clone()))
    else {
        return;
    };
    let mut rest = poured.iter().fold(0, |sum: i64, &value| sum.saturating_add(value));
    for (_, value) in
        read.values.iter_mut().enumerate().rev().filter(|(place, _)| !part.contains(place))
    {
        let added = rest.min(high.saturating_sub(*value));
        (*value, rest) = (value.saturating_add(added), rest - added);
    }
}

fn size_of(tape: &Tape) -> (usize, u128) {
    let values = || tape.0.iter().flat_map(|read| &read.values);
    (values().count(), values().map(|value| u128::from(value.unsigned_abs())).sum())
}

fn all_series<'a>(
    rules: &'a Rules,
    tape: Rc<Tape>,
    may_go_on: &'a dyn Fn() -> bool,
) -> impl Iterator<Item = Series> + 'a {
    let (mut seen, mut counts_nothing) = (HashSet::new(), HashSet::new());
    (0..tape.0.len()).take_while(|_| may_go_on()).flat_map(move |index| {
        let (read, mut found) = (&tape.0[index], Vec::new());
        // A loop with no count starts each round by asking for the end, or for a value that marks it.
        if (index == 0 || read.request == Request::AtEnd) && seen.insert(read.caller) {
            let rounds = (index..tape.0.len()).filter(|&at| tape.0[at].caller == read.caller);
            found.push(Series { rounds: rounds.collect(), ..Series::default() });
        }
        let of_its_own = |width| Series { lists: vec![index], width, ..Series::default() };
        match read.request {
            Request::Word { .. } => found.push(of_its_own(1)),
            Request::Line { group, .. } => found.push(of_its_own(group.unwrap_or(1))),
            _ if counts_nothing.contains(&read.caller) => {}
            _ => match counted_by(rules, &tape, index) {
                Some(series) if series.len(&tape) == 0 => drop(counts_nothing.insert(read.caller)),
                series => found.extend(series),
            },
        }
        found
    })
}

/// What the read with this index counts, which may be nothing. It is unknown if its value cannot be
/// lowered.
fn counted_by(rules: &Rules, tape: &Tape, index: usize) -> Option<Series> {
    let Request::Integer { low, step, .. } = tape.0[index].request else { return None };
    let lower = tape.0[index].values[0].checked_sub(step).filter(|&lower| lower >= low)?;
    let mut changed = tape.clone();
    changed.0[index].values[0] = lower;
    let Some(played) = changed.play(rules) else { return Some(Series::default()) };

    let is_cut = |&at: &usize| played.taken[at].is_some_and(|len| len < tape.0[at].values.len());
    let lists = (index..tape.0.len()).filter(is_cut).collect();
    let mut rounds = Vec::new();
    if let Some(last) = played.taken.iter().position(Option::is_none) {
        rounds.extend((index + 1..=last).filter(|&at| tape.0[at].caller == tape.0[last].caller));
        rounds.push(last + played.taken[last..].iter().take_while(|taken| taken.is_none()).count());
    }
    Some(Series { count: Some(index), rounds, lists, width: 1 })
}

/// The calls whose values count something.
fn counting_callers(rules: &Rules, tape: &Tape) -> HashSet<ReadSite> {
    let (mut counting, mut settled) = (HashSet::new(), HashSet::new());
    for (index, read) in tape.0.iter().enumerate() {
        if !settled.contains(&read.caller)
            && let Some(series) = counted_by(rules, tape, index)
        {
            settled.insert(read.caller);
            if series.len(tape) > 0 {
                counting.insert(read.caller);
            }
        }
    }
    counting.extend(
        tape.0.iter().filter(|read| read.request == Request::AtEnd).map(|read| read.caller),
    );
    counting
}

impl Series {
    fn len(&self, tape: &Tape) -> usize {
        match (self.rounds.len(), self.lists.first()) {
            (0, Some(&list)) => tape.0[list].values.len() / self.width,
            (bounds, _) => bounds.saturating_sub(1),
        }
    }

    /// `parts` do not overlap, and the later ones come first.
    fn remove(&self, Tape(reads): &mut Tape, parts: &[Range<usize>]) {
        for part in parts {
            if let Some(count) = self.count
                && let Request::Integer { step, .. } = reads[count].request
            {
                let value = &mut reads[count].values[0];
                *value = value.saturating_sub(step.saturating_mul(part.len() as i64));
            }
            for &list in &self.lists {
                let values = &mut reads[list].values;
                if part.end * self.width <= values.len() {
                    values.drain(part.start * self.width..part.end * self.width);
                }
            }
        }
        // Last, since it moves the lists.
        for part in parts.iter().filter(|_| !self.rounds.is_empty()) {
            reads.drain(self.rounds[part.start]..self.rounds[part.end]);
        }
    }
}

/// The same reads, with the values that count nothing nearer zero.
fn lower_tapes(rules: &Rules, tape: Rc<Tape>) -> impl Iterator<Item = Tape> + use<> {
    let counting = counting_callers(rules, &tape);
    let is_free = move |read: &TapedRead| !counting.contains(&read.caller);
    let (mut sizes, mut floors) = (Vec::new(), Vec::new());
    for read in tape.0.iter().filter(|read| is_free(read)) {
        sizes.extend(read.values.iter().map(|value| value.unsigned_abs()));
        floors.resize(sizes.len(), floor_of(read));
    }
    lowered(sizes, floors).map(move |sizes| {
        let mut changed = Tape::clone(&tape);
        let free = changed.0.iter_mut().filter(|read| is_free(read));
        for (value, size) in free.flat_map(|read| &mut read.values).zip(sizes) {
            let size = i64::try_from(size).unwrap_or(i64::MAX);
            *value = if *value < 0 { -size } else { size };
        }
        changed
    })
}

/// The size of the allowed value that is nearest zero.
fn floor_of(read: &TapedRead) -> u64 {
    let (low, high, step) = match read.request {
        Request::Integer { low, high, step, .. } => (low, high, step),
        Request::List { low, high, .. } | Request::Decimal { low, high, .. } => (low, high, 1),
        _ => return 0,
    };
    nearest(0, low, high, step).map_or(0, i64::unsigned_abs)
}
