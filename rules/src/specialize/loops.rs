//! Translates loops, and the tuples that comprehensions fill.

use std::rc::Rc;

use perfectplay_native::Calc::{Add, And, ShiftLeft, Subtract};
use perfectplay_native::{Bounds, Code, Condition, Operand, Tag, Test};

use super::integers::{add, integer};
use super::kind::Kind;
use super::library::Operation;
use super::sequences::{FIRST_ROOM, Run};
use super::symbol::{Object, Row, Symbol, Taker};
use super::translator::{Translated, Translator, cannot, mistake};
use crate::compile::{JumpTarget, Register};
use crate::library::native;

fn raw(number: Operand) -> Symbol {
    Symbol::Word(Kind::Raw, number)
}

impl Translator<'_> {
    /// The range with this start, stop and step.
    pub(super) fn range(&mut self, parts: [Symbol; 3]) -> Translated<Symbol> {
        if let Some(known) = self.computed(Operation::Native(const { native("range") }), &parts)? {
            return Ok(known);
        }
        let words: Vec<_> =
            parts.iter().map(|part| self.number(part)).collect::<Translated<_>>()?;
        self.code.require(Test::NotEqual.of(words[2], 0));
        Ok(Symbol::row(Row::Range, words.into_iter().map(integer)))
    }

    /// The state of a loop over `items`, before its first round.
    pub(super) fn start_loop(&mut self, items: &Symbol) -> Translated<Symbol> {
        // A tuple of functions or generators has no other way.
        let most = if matches!(items, Symbol::Row(..)) && !self.can_be_word(items) {
            usize::MAX
        } else {
            self.longest_unrolled
        };
        if let Some(all) = self.few_items(items, most)? {
            return Ok(Symbol::row(Row::Unrolled(0), all));
        } else if let Some(parts) = self.range_parts(items) {
            return Ok(Symbol::row(Row::Counting, parts));
        }
        let mut watched = Vec::new();
        let items = match self.kind(items) {
            _ if let &Symbol::Object(index) = items => {
                let is_taken_over = matches!(&self.state.objects[index], Object::Suspended(call) if call.is_delegate);
                return if is_taken_over { mistake() } else { Ok(items.clone()) };
            }
            Some(Kind::List) => {
                return Ok(Symbol::row(Row::Following, [items.clone(), raw(0.into())]));
            }
            Some(Kind::Set) => {
                watched = vec![items.clone(), raw(self.len(items)?)];
                self.as_tuple(items)?
            }
            _ => self.in_memory(items)?,
        };
        let Run { address, bytes, item, is_text } = self.run(&items)?;
        let end = self.code.calc(Add, address, bytes);
        Ok(Symbol::row(
            Row::Walking(item, is_text),
            [raw(address), raw(end)].into_iter().chain(watched),
        ))
    }

    /// Goes to `body` with the next item of the loop in the register `first`, if there is one.
    pub(super) fn next_round(
        &mut self,
        first: Register,
        to: Register,
        body: JumpTarget,
    ) -> Translated<()> {
        let (row, parts) = match self.get(first) {
            Symbol::Object(index) => {
                return self.resume(index, Taker::Loop { generator: first, to, body });
            }
            Symbol::Row(row, parts) => (row, parts),
            _ => unreachable!("the loop has been started"),
        };
        let advance = |this: &mut Self, state: Symbol, item: Symbol| {
            this.set(first, state);
            this.set(to, item);
            Ok(())
        };
        let with = |place: usize, part: Symbol| {
            let mut changed = parts.to_vec();
            changed[place] = part;
            Symbol::row(row, changed)
        };
        match row {
            Row::Unrolled(done) => {
                self.branch(Condition::of_bool(!parts.is_empty()), body, |this| {
                    advance(
                        this,
                        Symbol::Row(Row::Unrolled(done + 1), Rc::from(&parts[1..])),
                        parts[0].clone(),
                    )
                })
            }
            Row::Counting => {
                let (next, stop, step) =
                    (self.number(&parts[0])?, self.number(&parts[1])?, self.number(&parts[2])?);
                let is_rising = Test::Less.of(0, step);
                let (low, high) = (
                    self.code.select(is_rising, next, stop),
                    self.code.select(is_rising, stop, next),
                );
                self.branch(Test::Less.of(low, high), body, |this| {
                    let (low, high) = (this.code.bounds(low).low, this.code.bounds(high).high);
                    let next = match this.code.decided(is_rising) {
                        Some(true) => {
                            this.code.within(next, Bounds::new(low, high.saturating_sub(2)))
                        }
                        Some(false) => {
                            this.code.within(next, Bounds::new(low.saturating_add(2), high))
                        }
                        None => next,
                    };
                    let after = add(&mut this.code, next, step);
                    advance(this, with(0, integer(after)), integer(next))
                })
            }
            Row::Walking(item, is_text) => {
                if let [_, _, set, len] = &parts[..] {
                    let (now, before) = (self.len(set)?, self.word(len)?);
                    self.code.require(Test::Equal.of(now, before));
                }
                let (address, end) = (self.word(&parts[0])?, self.word(&parts[1])?);
                self.branch(Test::Below.of(address, end), body, |this| {
                    let found =
                        this.item_at(Run { address, bytes: 0.into(), item, is_text }, address);
                    let after = this.code.calc(Add, address, if is_text { 1 } else { 8 });
                    advance(this, with(0, raw(after)), found)
                })
            }
            _ => {
                let (run, done) = (self.run(&parts[0])?, self.word(&parts[1])?);
                self.branch(Test::Below.of(done, run.bytes), body, |this| {
                    let (address, after) =
                        (this.code.calc(Add, run.address, done), this.code.calc(Add, done, 8));
                    let found = this.item_at(run, address);
                    advance(this, with(1, raw(after)), found)
                })
            }
        }
    }

    fn resume(&mut self, generator: usize, taker: Taker) -> Translated<()> {
        match std::mem::replace(&mut self.state.objects[generator], Object::Running) {
            Object::Suspended(call) => self.push_call(call, taker),
            Object::Finished => {
                self.state.objects[generator] = Object::Finished;
                Ok(())
            }
            _ => mistake(),
        }
    }

    pub(super) fn start_tuple(&mut self) -> Symbol {
        Symbol::row(Row::Growing, [raw(self.code.allocate(FIRST_ROOM)), raw(0.into())])
    }

    fn growing(&mut self, tuple: &Symbol) -> Translated<[Operand; 2]> {
        let Symbol::Row(Row::Growing, parts) = tuple else { return cannot("a dict that changes") };
        Ok([self.word(&parts[0])?, self.word(&parts[1])?])
    }

    /// Such a tuple is full when its size is a power of two, from [`FIRST_ROOM`] on.
    pub(super) fn add_to_tuple(&mut self, tuple: &Symbol, item: &Symbol) -> Translated<Symbol> {
        let ([start, bytes], word) = (self.growing(tuple)?, self.word_to_store(item)?);
        let moved = |code: &mut Code| {
            let room = code.calc(ShiftLeft, bytes, 1);
            let new = code.allocate(room);
            code.copy(new, start, bytes);
            new
        };
        let with_room = |code: &mut Code| {
            let below = code.calc(Subtract, bytes, 1);
            let shared_bits = code.calc(And, bytes, below);
            code.either(Test::NotEqual.of(shared_bits, 0), |_| start, moved)
        };
        let start = self.code.either(Test::Below.of(bytes, FIRST_ROOM), |_| start, with_room);
        let address = self.code.calc(Add, start, bytes);
        self.code.store(address, 0, word);
        Ok(Symbol::row(Row::Growing, [raw(start), raw(self.code.calc(Add, bytes, 8))]))
    }

    pub(super) fn finish_tuple(&mut self, tuple: &Symbol) -> Translated<Symbol> {
        let [start, bytes] = self.growing(tuple)?;
        Ok(Symbol::Word(Kind::Tuple, self.word_at(Tag::Tuple, start, bytes)))
    }
}
