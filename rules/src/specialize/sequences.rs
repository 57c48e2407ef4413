//! Translates what makes, reads and changes strings, tuples, lists and sets.

use perfectplay_native::Calc::{Add, And, ShiftLeft, ShiftRight, Subtract};
use perfectplay_native::{Bounds, Code, Operand, Routine, Tag, Test, Word};

use super::kind::Kind;
use super::library::Operation;
use super::symbol::{Row, Symbol};
use super::translator::{Translated, Translator, cannot, mistake};
use crate::heap::Value;
use crate::library::native;

/// The room that a new list has.
pub(super) const FIRST_ROOM: i64 = 128;
/// The most items of a tuple that are handled one by one.
pub(super) const FEW: usize = 16;
const NONE: Symbol = Symbol::Known(Value::None);

/// Items or characters that lie side by side in memory.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) address: Operand,
    pub(super) bytes: Operand,
    /// What is known of each, unless they are characters.
    pub(super) item: (Kind, Bounds),
    pub(super) is_text: bool,
}

impl Translator<'_> {
    /// The word that has the address and the length of a collection's items.
    fn run_word(&mut self, symbol: &Symbol) -> Translated<Operand> {
        match self.kind(symbol) {
            Some(Kind::List | Kind::Set) => {
                let word = self.word(symbol)?;
                let header = self.address(word);
                Ok(self.code.load(header, 0))
            }
            Some(kind) if kind.is_sequence() || kind.is_set() => self.word(symbol),
            _ => cannot(format!("the items of {}", self.described(symbol))),
        }
    }

    pub(super) fn run(&mut self, symbol: &Symbol) -> Translated<Run> {
        let (word, is_text) = (self.run_word(symbol)?, self.is(symbol, Kind::is_text));
        let item = match symbol {
            Symbol::Known(value) => self.constants.item_kind(self.heap, *value),
            _ => (Kind::Any, Bounds::ANY),
        };
        let bytes = match self.kind(symbol) {
            Some(Kind::Char) => 1.into(),
            _ => self.scaled_len(word, if is_text { 0 } else { 3 }),
        };
        Ok(Run { address: self.address(word), bytes, item, is_text })
    }

    /// Twice the length.
    pub(super) fn len(&mut self, symbol: &Symbol) -> Translated<Operand> {
        match symbol {
            Symbol::Row(Row::Tuple, items) => Ok((2 * items.len() as i64).into()),
            Symbol::Word(Kind::Dict, word) => Ok(self.scaled_len(*word, 1)),
            Symbol::Row(Row::Range, _) => self.as_tuple(symbol).and_then(|tuple| self.len(&tuple)),
            _ => self.run_word(symbol).map(|word| self.scaled_len(word, 1)),
        }
    }

    pub(super) fn range_parts(&self, symbol: &Symbol) -> Option<[Symbol; 3]> {
        match symbol {
            Symbol::Known(Value::Range(run)) => {
                Some(self.heap.steps(*run).values().map(Symbol::Known))
            }
            Symbol::Row(Row::Range, parts) => parts.first_chunk().cloned(),
            _ => None,
        }
    }

    /// The items of a collection, if the translator knows them one by one and there are at `most` so many.
    pub(super) fn few_items(
        &mut self,
        symbol: &Symbol,
        most: usize,
    ) -> Translated<Option<Vec<Symbol>>> {
        let symbol = match symbol {
            Symbol::Row(Row::Tuple, items) => {
                return Ok((items.len() <= most).then(|| items.to_vec()));
            }
            Symbol::Known(value) if self.heap.len(*value).is_some_and(|len| len <= most) => {
                self.as_tuple(symbol)?
            }
            _ => return Ok(None),
        };
        let Symbol::Known(Value::Tuple(run)) = symbol else { return Ok(None) };
        Ok(Some(self.heap.cells(run).iter().copied().map(Symbol::Known).collect()))
    }

    /// Python's `tuple(symbol)`.
    pub(super) fn as_tuple(&mut self, symbol: &Symbol) -> Translated<Symbol> {
        const MOST_KNOWN: usize = 1 << 16;
        let is_huge =
            matches!(symbol, Symbol::Known(value) if self.heap.len(*value) > Some(MOST_KNOWN));
        let operation = Operation::Native(const { native("tuple") });
        let word = match self.kind(symbol) {
            Some(Kind::Tuple) => return Ok(symbol.clone()),
            _ if !is_huge
                && let Some(known) = self.computed(operation, std::slice::from_ref(symbol))? =>
            {
                return Ok(known);
            }
            _ if let Some([a, b, c]) = self.range_parts(symbol) => {
                self.call_routine(Routine::Range, &[&a, &b, &c])?
            }
            Some(kind) if kind.is_text() => self.characters(symbol)?,
            Some(Kind::List | Kind::Set) => {
                let run = self.run(symbol)?;
                let address = self.copy_of(&[run]);
                self.word_at(Tag::Tuple, address, run.bytes)
            }
            _ => self.run(symbol).map(|run| self.word_at(Tag::Tuple, run.address, run.bytes))?,
        };
        Ok(Symbol::Word(Kind::Tuple, word))
    }

    /// The address of a copy of these runs, one after the other.
    fn copy_of(&mut self, runs: &[Run]) -> Operand {
        let mut bytes =
            runs.iter().fold(0.into(), |sum: Operand, run| self.code.calc(Add, sum, run.bytes));
        if runs[0].is_text {
            let padded = self.code.calc(Add, bytes, 7);
            bytes = self.code.calc(And, padded, !7);
        }
        let start = self.code.allocate(bytes);
        runs.iter().fold(start, |to, run| {
            self.code.copy(to, run.address, run.bytes);
            self.code.calc(Add, to, run.bytes)
        });
        start
    }

    /// A list or a set of so many `bytes` at `address`, where it has this `room`.
    fn own(&mut self, kind: Kind, address: Operand, bytes: Operand, room: Operand) -> Symbol {
        let (run, header) = (self.word_at(Tag::Tuple, address, bytes), self.code.allocate(16));
        self.store_all(header, &[run, room]);
        Symbol::Word(kind, self.word_at(kind.tag().expect("both have one"), header, 0.into()))
    }

    /// The result of an operation on a value of this kind, whose new items a routine has returned.
    pub(super) fn like(&mut self, model: Kind, run: Operand) -> Symbol {
        match model {
            Kind::Char | Kind::Text => Symbol::Word(Kind::Text, run),
            Kind::Tuple => Symbol::Word(model, run),
            Kind::FrozenSet => Symbol::Word(model, self.with_tag(run, Tag::Tuple, Tag::FrozenSet)),
            _ => {
                let (address, bytes) = (self.address(run), self.scaled_len(run, 3));
                self.own(if model.is_set() { Kind::Set } else { Kind::List }, address, bytes, bytes)
            }
        }
    }

    pub(super) fn new_list(&mut self, items: &[Symbol]) -> Translated<Symbol> {
        let (words, bytes) = (self.words_to_store(items)?, 8 * items.len() as i64);
        let room = bytes.max(FIRST_ROOM);
        let address = self.code.allocate(room);
        self.store_all(address, &words);
        Ok(self.own(Kind::List, address, bytes.into(), room.into()))
    }

    /// Python's `list(symbol)`.
    pub(super) fn list_of(&mut self, symbol: &Symbol) -> Translated<Symbol> {
        if self.is(symbol, Kind::is_text) && !matches!(symbol, Symbol::Known(_)) {
            return self.characters(symbol).map(|run| self.like(Kind::List, run));
        }
        let items =
            if self.is(symbol, Kind::is_list) { symbol.clone() } else { self.as_tuple(symbol)? };
        let run = self.run(&items)?;
        let address = self.copy_of(&[run]);
        Ok(self.own(Kind::List, address, run.bytes, run.bytes))
    }

    /// Python's `set(symbol)`, or its `frozenset`.
    pub(super) fn set_of(&mut self, kind: Kind, symbol: &Symbol) -> Translated<Symbol> {
        let items = self.in_memory(symbol)?;
        self.call_routine(Routine::Members, &[&items]).map(|run| self.like(kind, run))
    }

    /// A collection with the same items, which a routine can take.
    pub(super) fn in_memory(&mut self, symbol: &Symbol) -> Translated<Symbol> {
        if self.is(symbol, |kind| kind.is_sequence() || kind.is_set()) {
            Ok(symbol.clone())
        } else {
            self.as_tuple(symbol)
        }
    }

    /// `a + b`, for two strings, two tuples or two lists.
    pub(super) fn concatenate(&mut self, [a, b]: &[Symbol; 2]) -> Translated<Symbol> {
        let kind = self.kind(a).expect("it is a sequence");
        if let (Kind::Tuple, Some(first), Some(second)) =
            (kind, self.few_items(a, FEW)?, self.few_items(b, FEW)?)
        {
            return self.row(Row::Tuple, [first, second].concat());
        }
        let runs = [self.run(a)?, self.run(b)?];
        let (address, bytes) =
            (self.copy_of(&runs), self.code.calc(Add, runs[0].bytes, runs[1].bytes));
        Ok(match kind {
            Kind::Tuple => Symbol::Word(kind, self.word_at(Tag::Tuple, address, bytes)),
            Kind::Char | Kind::Text => {
                Symbol::Word(Kind::Text, self.word_at(Tag::Text, address, bytes))
            }
            _ => self.own(Kind::List, address, bytes, bytes),
        })
    }

    pub(super) fn item_at(&mut self, run: Run, address: Operand) -> Symbol {
        if run.is_text {
            return self.character_at(address);
        }
        let word = self.code.load(address, 0);
        Symbol::Word(run.item.0, self.code.within(word, run.item.1))
    }

    /// Twice the count of a run's items.
    fn count_of(&mut self, run: Run) -> Operand {
        if run.is_text {
            self.code.calc(ShiftLeft, run.bytes, 1)
        } else {
            self.code.calc(ShiftRight, run.bytes, 2)
        }
    }

    /// The bytes of `count` items, which is twice their number.
    fn bytes_of(&mut self, run: Run, count: Operand) -> Operand {
        if run.is_text {
            self.code.calc(ShiftRight, count, 1)
        } else {
            self.code.calc(ShiftLeft, count, 2)
        }
    }

    /// Twice the place that an index names. The code fails if there is none.
    pub(super) fn place(&mut self, run: Run, index: &Symbol) -> Translated<Operand> {
        let (index, len) = (self.number(index)?, self.count_of(run));
        let within = |code: &mut Code, place: Operand| {
            code.require(Test::Below.of(place, len));
            place
        };
        let from_end = |code: &mut Code| {
            let place = code.calc(Add, index, len);
            within(code, place)
        };
        Ok(match self.code.decided(Test::Less.of(index, 0)) {
            Some(false) => within(&mut self.code, index),
            Some(true) => from_end(&mut self.code),
            None => self.code.either(Test::Below.of(index, len), |_| index, from_end),
        })
    }

    pub(super) fn address_of(&mut self, run: Run, index: &Symbol) -> Translated<Operand> {
        let place = self.place(run, index)?;
        let offset = self.bytes_of(run, place);
        Ok(self.code.calc(Add, run.address, offset))
    }

    pub(super) fn index(&mut self, both: &[Symbol; 2]) -> Translated<Symbol> {
        if let Some(known) = self.computed(Operation::Index, both)? {
            return Ok(known);
        }
        match both {
            [Symbol::Row(Row::Tuple, items), Symbol::Known(Value::Int(index))] => {
                let place = if *index < 0 { index + items.len() as i64 } else { *index };
                usize::try_from(place)
                    .ok()
                    .and_then(|place| items.get(place))
                    .cloned()
                    .map_or_else(mistake, Ok)
            }
            [dict, key] if self.kind(dict) == Some(Kind::Dict) => {
                let missing = Symbol::Word(Kind::Any, Word::FOREIGN.0.into());
                Ok(Symbol::Word(
                    Kind::Any,
                    self.call_routine(Routine::Get, &[dict, key, &missing])?,
                ))
            }
            [sequence, index] if self.is(sequence, Kind::is_sequence) => {
                let run = self.run(sequence)?;
                self.address_of(run, index).map(|address| self.item_at(run, address))
            }
            [other, _] => cannot(format!("an index of {}", self.described(other))),
        }
    }

    pub(super) fn set_index(
        &mut self,
        list: &Symbol,
        index: &Symbol,
        item: &Symbol,
    ) -> Translated<()> {
        let (run, word) = (self.run_of_list(list)?, self.word_to_store(item)?);
        self.address_of(run, index).map(|address| self.code.store(address, 0, word))
    }

    pub(super) fn run_of_list(&mut self, list: &Symbol) -> Translated<Run> {
        match self.kind(list) {
            Some(Kind::List) => self.run(list),
            _ => cannot(format!("a change of {}", self.described(list))),
        }
    }

    pub(super) fn slice(
        &mut self,
        all @ [sequence, start, stop, step]: &[Symbol; 4],
    ) -> Translated<Symbol> {
        if let Some(known) = self.computed(Operation::Slice, all)? {
            return Ok(known);
        }
        let Some(kind) = self.kind(sequence).filter(|kind| kind.is_sequence()) else {
            return cannot(format!("a slice of {}", self.described(sequence)));
        };
        if *step != NONE {
            let run = self.call_routine(Routine::Slice, &[sequence, start, stop, step])?;
            return Ok(self.like(kind, run));
        }
        let mut run = self.run(sequence)?;
        let len = self.count_of(run);
        let (first, last) = (self.bound(start, len, 0.into())?, self.bound(stop, len, len)?);
        let last = if [start, stop].contains(&&NONE) {
            last
        } else {
            self.code.select(Test::Less.of(last, first), first, last)
        };
        let (skipped, count) = (self.bytes_of(run, first), self.code.calc(Subtract, last, first));
        (run.address, run.bytes) =
            (self.code.calc(Add, run.address, skipped), self.bytes_of(run, count));
        Ok(match kind {
            Kind::Tuple => Symbol::Word(kind, self.word_at(Tag::Tuple, run.address, run.bytes)),
            Kind::Char | Kind::Text => {
                Symbol::Word(Kind::Text, self.word_at(Tag::Text, run.address, run.bytes))
            }
            _ => {
                let address = self.copy_of(&[run]);
                self.own(Kind::List, address, run.bytes, run.bytes)
            }
        })
    }

    /// Twice the place that the bound of a slice names, from 0 to `len`.
    fn bound(&mut self, bound: &Symbol, len: Operand, default: Operand) -> Translated<Operand> {
        if *bound == NONE {
            return Ok(default);
        }
        let index = self.number(bound)?;
        let clamped = |code: &mut Code| {
            let from_end = code.calc(Add, index, len);
            let from_end = code.select(Test::Less.of(from_end, 0), 0, from_end);
            code.select(Test::Less.of(index, 0), from_end, len)
        };
        let place = self.code.either(Test::NotBelow.of(len, index), |_| index, clamped);
        Ok(self.code.within(place, Bounds::new(0, self.code.bounds(len).high)))
    }

    /// Exactly `count` items of a collection. The one at `star` is a list of the rest.
    pub(super) fn unpack(
        &mut self,
        collection: &Symbol,
        count: usize,
        star: Option<usize>,
    ) -> Translated<Vec<Symbol>> {
        if let Some(items) = self
            .few_items(collection, count)?
            .filter(|items| star.is_none() && items.len() == count)
        {
            return Ok(items);
        }
        let collection = self.in_memory(collection)?;
        let run = self.run(&collection)?;
        let (size, plain) =
            (if run.is_text { 1 } else { 8 }, (count - usize::from(star.is_some())) as i64);
        self.code.require(
            if star.is_some() { Test::AtLeast } else { Test::Equal }.of(run.bytes, size * plain),
        );
        self.spend(count)?;
        let item = |index: usize| match star {
            Some(star) if index == star => {
                let after = (count - 1 - star) as i64;
                let stop = if after == 0 { NONE } else { Symbol::integer(-after) };
                let rest =
                    self.slice(&[collection.clone(), Symbol::integer(star as i64), stop, NONE])?;
                self.list_of(&rest)
            }
            Some(star) if index > star => {
                let address =
                    self.address_of(run, &Symbol::integer(index as i64 - count as i64))?;
                Ok(self.item_at(run, address))
            }
            _ => {
                let address = self.code.calc(Add, run.address, size * index as i64);
                Ok(self.item_at(run, address))
            }
        };
        (0..count).map(item).collect()
    }

    pub(super) fn append(&mut self, list: &Symbol, item: &Symbol) -> Translated<()> {
        self.run_of_list(list)?;
        let (list, word) = (self.word(list)?, self.word_to_store(item)?);
        let header = self.address(list);
        let (run, room) = (self.code.load(header, 0), self.code.load(header, 8));
        let bytes = self.scaled_len(run, 3);
        let grown = |code: &mut Code| {
            code.call(Routine::Grow as u32, &[list]);
            code.load(header, 0)
        };
        let run = self.code.either(Test::Below.of(bytes, room), |_| run, grown);
        let (start, longer) = (self.address(run), self.code.calc(Add, run, 1 << 8));
        let address = self.code.calc(Add, start, bytes);
        self.code.store(address, 0, word);
        self.code.store(header, 0, longer);
        Ok(())
    }

    /// Replaces a slice of a list.
    pub(super) fn splice(
        &mut self,
        list: &Symbol,
        [start, stop]: [&Symbol; 2],
        items: &Symbol,
    ) -> Translated<()> {
        self.run_of_list(list)?;
        let items = self.in_memory(items)?;
        self.call_routine(Routine::Splice, &[list, start, stop, &items]).map(drop)
    }

    pub(super) fn extend(&mut self, list: &Symbol, items: &Symbol) -> Translated<()> {
        self.splice(list, [&Symbol::integer(Word::MOST_ITEMS as i64), &NONE], items)
    }

    /// Gives a list or a set the items of a `new` one.
    pub(super) fn replace_content(&mut self, target: &Symbol, new: &Symbol) -> Translated<()> {
        if self.kind(target) != self.kind(new) {
            return mistake();
        }
        let (target, new) = (self.word(target)?, self.word(new)?);
        let (to, from) = (self.address(target), self.address(new));
        let header = [self.code.load(from, 0), self.code.load(from, 8)];
        self.store_all(to, &header);
        Ok(())
    }
}
