//! The values that are known while the rules are translated, as words and as results of operations.

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::RandomState;
use perfectplay_native::{Bounds, Image, Tag, Word};
use perfectplay_search::{Fuel, Lease};

use super::kind::{Kind, tag_of_record};
use super::library::Operation;
use crate::heap::{Heap, Value};

const MOST_DEPTH: usize = 12;
/// A shorter sequence of plain items is copied each time that it occurs, and not remembered.
const LEAST_REMEMBERED: usize = 16;
const ENTRY_BYTES: usize = 64;
/// A longer operation is left to run time, since the rules may never reach it.
const MOST_FOLDED_STEPS: u64 = 1_000_000;

pub(super) struct Constants {
    pub(super) image: Image,
    words: HashMap<Value, Word, RandomState>,
    /// So that each pass finds the very same values.
    results: HashMap<(Operation, Vec<Value>), Option<Value>, RandomState>,
    item_kinds: HashMap<Value, (Kind, Bounds), RandomState>,
    /// The count of steps from which on no more work is done.
    last_step: u64,
    lease: Lease,
}

impl Constants {
    pub(super) fn new(image: Image, fuel: &Fuel, most_steps: u64) -> Self {
        let (words, results, item_kinds) = Default::default();
        let (last_step, lease) = (fuel.used() + most_steps, Lease::new(fuel.allowance()));
        Self { image, words, results, item_kinds, last_step, lease }
    }

    pub(super) fn has_time(&self, heap: &Heap) -> bool {
        heap.meter.fuel.used() <= self.last_step
    }

    /// Nothing if there is no time or no memory for it.
    pub(super) fn word(&mut self, heap: &Heap, value: Value) -> Option<Word> {
        self.word_within(heap, value, MOST_DEPTH)
    }

    #[inline]
    fn word_within(&mut self, heap: &Heap, value: Value, depth: usize) -> Option<Word> {
        Some(match value {
            Value::Int(integer) => Word::of_integer(integer).unwrap_or(Word::FOREIGN),
            Value::Bool(flag) => Word::of_bool(flag != 0),
            Value::None => Word::NONE,
            // A character is never cut off, since `item_kind` promises it.
            _ if depth == 0 && !matches!(value, Value::Char(_)) => Word::FOREIGN,
            _ if let Some(&known) = self.words.get(&value) => known,
            _ => self.add(heap, value, depth)?,
        })
    }

    fn add(&mut self, heap: &Heap, value: Value, depth: usize) -> Option<Word> {
        let Some(kind) = Kind::of(heap, value) else { return Some(Word::FOREIGN) };
        let len = heap.len(value).unwrap_or(1);
        heap.meter.spend(4 + 2 * len).ok().filter(|()| self.has_time(heap))?;
        // The image may be half empty, and its newest items have three copies.
        self.lease.cover(2 * self.image.size() + 64 * len + ENTRY_BYTES * self.words.len()).ok()?;
        let mut words_of = |items: &[Value]| -> Option<Vec<Word>> {
            items.iter().map(|&item| self.word_within(heap, item, depth - 1)).collect()
        };
        let (tag, items) = match value {
            Value::Tuple(run) => (Tag::Tuple, words_of(heap.cells(run))?),
            Value::Sum(run) => (Tag::Sum, words_of(heap.cells(run))?),
            Value::List(list) => (Tag::FixedList, words_of(heap.list(list))?),
            Value::Record(record) => {
                match (tag_of_record(record.class())?, heap.cells(record.values())) {
                    (Tag::Ending, &[Value::Int(outcome)]) => {
                        return Some(Word::of(Tag::Ending, (outcome + 1) as usize, 0));
                    }
                    (tag, fields) => (tag, words_of(fields)?),
                }
            }
            Value::Set(_) | Value::Dict(_) => {
                let words = words_of(&heap.rare_items(value, true).ok()??.1)?;
                let half = |first: usize| words.iter().skip(first).step_by(2).copied();
                match kind {
                    Kind::Dict => (Tag::Dict, half(0).chain(half(1)).collect()),
                    Kind::FrozenSet => (Tag::FrozenSet, words),
                    _ => (Tag::FixedSet, words),
                }
            }
            _ => {
                let word = self.image.add_text(&heap.as_text(value)?);
                return Some(*self.words.entry(value).or_insert(word));
            }
        };
        let word = self.image.add(tag, &items);
        let is_plain =
            items.len() < LEAST_REMEMBERED && items.iter().all(|item| item.integer().is_some());
        if !is_plain || depth == MOST_DEPTH {
            self.words.insert(value, word);
        }
        Some(word)
    }

    /// The result, unless the operation fails or gives something that could change.
    pub(super) fn result(
        &mut self,
        heap: &mut Heap,
        operation: Operation,
        arguments: Vec<Value>,
    ) -> Option<Value> {
        *self.results.entry((operation, arguments)).or_insert_with_key(|(_, arguments)| {
            let allowance = Arc::clone(heap.meter.fuel.allowance());
            let kept = allowance.fuel().saturating_sub(MOST_FOLDED_STEPS);
            allowance.set_fuel(allowance.fuel() - kept);
            let result = operation.run(heap, arguments);
            allowance.set_fuel(allowance.fuel() + kept);
            let result = result.ok()?;
            let is_fixed = match (result, Kind::of(heap, result)) {
                (Value::Range(_) | Value::Keys(_) | Value::Values(_) | Value::Items(_), _) => true,
                (Value::Unset, _) => false,
                _ if operation.picks_an_item() => true,
                (_, kind) => kind.is_some_and(|kind| !kind.can_change() && kind != Kind::Dict),
            };
            is_fixed.then_some(result)
        })
    }

    /// What the items of a tuple or a list have in common: their kind, and the bounds of their words.
    pub(super) fn item_kind(&mut self, heap: &Heap, sequence: Value) -> (Kind, Bounds) {
        *self.item_kinds.entry(sequence).or_insert_with(|| {
            let items = heap.as_items(sequence).unwrap_or_default();
            heap.meter.count(items.len());
            let of_item = |&item: &Value| match (item, Kind::of(heap, item)) {
                (Value::Int(integer), Some(kind)) => (kind, Bounds::new(2 * integer, 2 * integer)),
                (_, Some(kind @ (Kind::Bool | Kind::Char))) => (kind, Bounds::ANY),
                // Any other item may have become a foreign word.
                _ => (Kind::Any, Bounds::ANY),
            };
            items
                .iter()
                .map(of_item)
                .reduce(|a, b| (a.0.or(b.0), a.1.or(b.1)))
                .unwrap_or((Kind::Any, Bounds::ANY))
        })
    }
}
