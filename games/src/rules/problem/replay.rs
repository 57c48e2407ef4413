//! Plays changed values back through `cases`, so that what comes out is a legal input or nothing.

use std::borrow::Cow;
use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_rules::{GraphSpec, Machine, Reading, Request, Span, Without};

use super::graph::{check_counts, check_edges};
use super::tape::{ReadSite, Tape, TapedRead, data_of};
use super::transcript::Transcript;
use crate::Rules;
use crate::rules::local::{Asker, local_allowance};

/// How long `cases` may run between two reads, on values that its author may not have foreseen.
pub(super) const LONGEST_TIME: Duration = Duration::from_secs(5);

/// An input, and what its tape had to spare.
pub(super) struct Played {
    pub(super) text: Vec<u8>,
    /// For each read of the tape, how many of its values were taken, unless it was passed over.
    pub(super) taken: Vec<Option<usize>>,
}

/// Answers each call with the next read that the same call has made on a tape.
pub(super) struct Replay<'a> {
    tape: &'a Tape,
    /// For each call so far, where its next read is looked for.
    places: Vec<(ReadSite, usize)>,
}

impl<'a> Replay<'a> {
    pub(super) fn of(tape: &'a Tape) -> Self {
        Self { tape, places: Vec::new() }
    }

    /// The tape's values for a call, fitted to what it now allows. `draw` gives what the tape lacks.
    pub(super) fn follow(
        &mut self,
        span: Option<Span>,
        request: &Request,
        without: Without,
        draw: impl FnOnce() -> Option<Vec<i64>>,
    ) -> Option<Vec<i64>> {
        let Some(read) = self.next_of((span, discriminant(request))) else { return draw() };
        let wanted = match *request {
            Request::List { count, .. } | Request::Word { shortest: count, .. } => count,
            Request::Grid { .. } | Request::Graph(_) if *request != read.request => return draw(),
            _ => 0,
        };
        let mut read = Cow::Borrowed(read);
        if read.values.len() < wanted {
            let mut more = draw()?;
            if let Request::List { distinct: true, .. } = request {
                let known = HashSet::<&i64>::from_iter(&read.values);
                more.retain(|value| !known.contains(value));
            }
            let values = &mut read.to_mut().values;
            values.extend(more);
            values.truncate(wanted);
        }
        let mut values = fitted(&read, request, without)?.0;
        // Without `cases` any integer can be read, but most games have no negative ones.
        if let Request::Line { .. } = request {
            values.iter_mut().for_each(|value| *value = (*value).max(0));
        }
        Some(values)
    }

    fn next_of(&mut self, caller: ReadSite) -> Option<&'a TapedRead> {
        let known = self.places.iter().position(|place| place.0 == caller).unwrap_or_else(|| {
            self.places.push((caller, 0));
            self.places.len() - 1
        });
        let (reads, place) = (&self.tape.0, &mut self.places[known].1);
        let found = (*place..reads.len()).find(|&index| reads[index].caller == caller);
        *place = found.map_or(reads.len(), |index| index + 1);
        Some(&reads[found?])
    }
}

impl Tape {
    /// Answers each call with the next read that the same call made, fitted to what it now allows.
    /// So a lower count drops the last of the things that it counts, and the rest stay in place.
    pub(super) fn play(&self, rules: &Rules) -> Option<Played> {
        let allowance = local_allowance(LONGEST_TIME);
        let mut machine = Machine::alone(Arc::clone(&rules.module), &allowance).ok()?;
        machine.start_cases().ok()?;
        let mut asker = Asker::new(&rules.tables, LONGEST_TIME);
        let (mut transcript, mut taken, mut next) =
            (Transcript::default(), vec![None; self.0.len()], 0);
        loop {
            let request = match machine.read_on(&mut asker).ok()? {
                Reading::Wants(request) => request,
                Reading::Case(_) => continue,
                Reading::Done => break,
            };
            allowance.restart_clock();
            let caller = (machine.span(), discriminant(&request));
            next += self.0[next..].iter().position(|read| read.caller == caller)?;
            let (values, len) = fitted(&self.0[next], &request, machine.without())?;
            let read = TapedRead { caller, request, values };
            let data = data_of(&read);
            (taken[next], next) = (Some(len), next + 1);
            transcript.push_read(&read.request, &data);
            machine.supply(&read.request, &data).ok()?;
        }
        transcript.finish();
        Some(Played { text: transcript.text, taken })
    }
}

/// What `request` allows that is nearest to the values of `read`, and how many of them that takes.
fn fitted(read: &TapedRead, request: &Request, without: Without) -> Option<(Vec<i64>, usize)> {
    let values = &read.values[..];
    let allowed = |value, low, high, step| {
        nearest(value, low, high, step)
            .filter(|&value| matches!(without.contains(value), Ok(false)))
    };
    let letter = |index: &i64, count: usize| (*index).clamp(0, count as i64 - 1);
    Some(match *request {
        Request::AtEnd => (vec![*values.first()?], 1),
        Request::Integer { low, high, step, .. } => {
            (vec![allowed(*values.first()?, low, high, step)?], 1)
        }
        Request::List { count, low, high, distinct, ascending, .. } => {
            let list = values.get(..count)?.iter().map(|&value| allowed(value, low, high, 1));
            let mut list = list.collect::<Option<Vec<i64>>>()?;
            if ascending {
                list.sort_unstable();
            }
            if distinct && HashSet::<&i64>::from_iter(&list).len() < count {
                return None;
            }
            (list, count)
        }
        Request::Word { ref alphabet, shortest, longest, .. } => {
            let word = values.get(..values.len().min(longest).max(shortest))?;
            (word.iter().map(|index| letter(index, alphabet.len())).collect(), word.len())
        }
        Request::Choice { ref words, .. } => (vec![letter(values.first()?, words.len())], 1),
        Request::Decimal { low, high, .. } => (vec![nearest(*values.first()?, low, high, 1)?], 1),
        // A smaller grid or graph is a part of the old one. That counts as taking all of it, so its
        // sizes are lowered like any other number.
        Request::Grid { rows, columns, ref alphabet, ref once } => {
            let Request::Grid { columns: old_columns, .. } = read.request else { return None };
            if rows > 0 && !(1..=old_columns).contains(&columns) {
                return None;
            }
            let kept = values.get(..rows.checked_mul(old_columns)?)?.chunks(old_columns.max(1));
            let cells = Vec::from_iter(
                kept.flat_map(|row| &row[..columns]).map(|index| letter(index, alphabet.len())),
            );
            let mut found = Vec::from_iter(
                cells
                    .iter()
                    .map(|&cell| alphabet[cell as usize])
                    .filter(|cell| once.binary_search(cell).is_ok()),
            );
            found.sort_unstable();
            ((found == *once).then_some(cells)?, values.len())
        }
        Request::Graph(ref graph) => {
            let Request::Graph(old) = read.request else { return None };
            (subgraph(values.chunks(old.width()), graph)?, values.len())
        }
        Request::Line { .. } if values.is_empty() => return None,
        Request::Line { .. } => (values.to_vec(), values.len()),
    })
}

/// The first of `edges` whose vertices `graph` still has, if they make such a graph.
fn subgraph<'a>(edges: impl Iterator<Item = &'a [i64]>, graph: &GraphSpec) -> Option<Vec<i64>> {
    check_counts(graph).ok()?;
    let (vertices, mut numbers) = (graph.first..=graph.last(), Vec::new());
    let mut edges = edges.filter(|edge| vertices.contains(&edge[0]) && vertices.contains(&edge[1]));
    for _ in 0..graph.edges {
        let edge = edges.next()?;
        numbers.extend(&edge[..2]);
        if let Some((low, high)) = graph.weights {
            numbers.push(nearest(*edge.get(2)?, low, high, 1)?);
        }
    }
    check_edges(graph, &numbers).ok().map(|()| numbers)
}

/// The allowed value that is nearest to `value` from below, or else the lowest.
pub(super) fn nearest(value: i64, low: i64, high: i64, step: i64) -> Option<i64> {
    if low > high {
        return None;
    }
    let offset = value.clamp(low, high).abs_diff(low);
    Some(low.wrapping_add_unsigned(offset - offset % step as u64))
}
