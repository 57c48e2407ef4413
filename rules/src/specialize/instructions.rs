//! Translates one instruction.

use perfectplay_native::{Condition, Routine};

use super::kind::Kind;
use super::library::Operation;
use super::symbol::{Object, Row, Symbol};
use super::translator::{Translated, Translator, cannot, mistake};
use crate::compile::{NO_REGISTER, Op, Register};
use crate::heap::Value;
use crate::library::{Helper, native};
use crate::syntax::{BinaryOp, Collection};

const NONE: Symbol = Symbol::Known(Value::None);

fn assigned(symbol: Symbol) -> Translated<Symbol> {
    if symbol == Symbol::UNSET { mistake() } else { Ok(symbol) }
}

impl Translator<'_> {
    pub(super) fn step(&mut self) -> Translated<()> {
        self.spend(4)?;
        let (program, call) = (self.specimen.program, self.state.top());
        let ops = &program.functions[usize::from(call.code)].ops[call.next as usize..];
        call.next += 1;
        match ops[0] {
            Op::Jump { target } => self.branch(Condition::of_bool(true), target, |_| Ok(())),
            Op::JumpIf { when, test, target } => {
                let holds = self.typed(test, Kind::Int).and_then(|test| self.truth(&test))?;
                self.branch(holds.or_opposite(when), target, |_| Ok(()))
            }
            Op::Branch { when, relation, left, right, target } => {
                let holds = self.registers_hold(relation, left, right)?;
                self.branch(holds.or_opposite(when), target, |_| Ok(()))
            }
            Op::BranchInt { when, relation, left, right, target } => {
                let both = [self.typed(left, Kind::Int)?, Symbol::integer(right.into())];
                let holds = self.holds(relation, both)?;
                self.branch(holds.or_opposite(when), target, |_| Ok(()))
            }
            Op::Next { first, to, target } => self.next_round(first, to, target),
            Op::Call { to, callee, shape } => {
                self.call(callee, &program.shapes[shape as usize], to)
            }
            Op::CallNative { to, native, first, count } => {
                self.call_native(native, first, count, to)
            }
            Op::CallMethod { member, to, first, count } => {
                self.call_method(member, first, count, to)
            }
            Op::Yield { from } => {
                let item = self.get(from);
                self.yield_item(item)
            }
            Op::Return { from } => {
                let result = self.get(from);
                self.leave(Some(result))
            }
            Op::End => self.leave(None),
            Op::FailAssertion { .. } => mistake(),
            Op::MapIntegers { op, is_item_first, to, items, start, other, target }
                if self.has_only_mapped(op, ops) =>
            {
                let (parts, other) = (
                    self.slice_parts([items, start, NO_REGISTER, NO_REGISTER])?,
                    self.typed(other, Kind::Int)?,
                );
                if self.kind(&parts[0]) != Some(Kind::Tuple) || self.kind(&other) != Some(Kind::Int)
                {
                    return Ok(());
                }
                let tuple = self
                    .slice(&parts)
                    .and_then(|items| self.map_integers(op, &items, &other, is_item_first))?;
                self.set(to, tuple);
                self.branch(Condition::of_bool(true), target, |_| Ok(()))
            }
            // The loop that follows this shortcut gives the same.
            Op::MapIntegers { .. } => Ok(()),
            Op::Delegate { first } => {
                if let Symbol::Object(index) = self.get(first)
                    && let Object::Suspended(call) = &mut self.state.objects[index]
                {
                    call.is_delegate = true;
                }
                Ok(())
            }
            Op::SetGlobal { .. } => cannot("`global`"),
            Op::Attribute { member, .. } => {
                cannot(format!("`.{}` without a call", program.members[usize::from(member)].name))
            }
            op if self.hands_to_helper(op)? => Ok(()),
            op => self.change(op, ops.get(1)),
        }
    }

    /// Whether the interpreter has never needed the loop after the first of `ops`, and `op` is simple.
    fn has_only_mapped(&mut self, op: BinaryOp, ops: &[Op]) -> bool {
        let next = self.state.top().next;
        let starts = (next..).zip(&ops[1..]).find_map(|(at, op)| {
            if let Op::StartLoop { first } = *op { Some((at, first)) } else { None }
        });
        // The others could divide by an item that is no integer, or need the library.
        !matches!(
            op,
            BinaryOp::Power
                | BinaryOp::TrueDivide
                | BinaryOp::Multiply
                | BinaryOp::Divide
                | BinaryOp::Remainder
        ) && starts.is_some_and(|(at, first)| self.kinds_seen(at, first).is_empty())
    }

    /// Whether the instruction has met a generator, which the prelude takes care of.
    fn hands_to_helper(&mut self, op: Op) -> Translated<bool> {
        let is_generator =
            |this: &mut Self, register| matches!(this.get(register), Symbol::Object(_));
        let (helper, registers, to) = match op {
            Op::Unpack { from, .. } => return self.drains(from),
            Op::SetSlice { first } => return self.drains(first + 4),
            Op::Extend { list: to @ left, from: right }
            | Op::Update { op: BinaryOp::Add, to, left, right }
                if is_generator(self, right)
                    && self.typed(left, Kind::List).map(|it| self.kind(&it))?
                        == Some(Kind::List) =>
            {
                (Helper::Extended, [left, right], to)
            }
            Op::Contains { to, item, container } if is_generator(self, container) => {
                (Helper::Contains, [container, item], to)
            }
            _ => return Ok(false),
        };
        let arguments = registers.map(|register| self.get(register));
        self.call_helper(helper, arguments.into(), to).and(Ok(true))
    }

    /// An instruction that only changes registers or values.
    fn change(&mut self, op: Op, next: Option<&Op>) -> Translated<()> {
        let (to, result) = match op {
            Op::Move { to, from } => (to, self.get(from)),
            Op::Int { to, value } => (to, Symbol::integer(value)),
            Op::Bool { to, value } => (to, Symbol::Known(value.into())),
            Op::None { to } => (to, NONE),
            Op::Native { to, native } => (to, Symbol::Known(Value::Native(native))),
            Op::Global { to, slot } => {
                (to, assigned(Symbol::Known(self.specimen.globals[slot as usize]))?)
            }
            Op::Clear { variable } => (variable, Symbol::UNSET),
            Op::CheckAssigned { variable } => (variable, assigned(self.get(variable))?),
            Op::MakeCell { variable } => {
                let cell = Object::Cell(self.get(variable));
                (variable, self.state.add(cell))
            }
            Op::LoadCell { to, cell } => match self.get(cell) {
                Symbol::Known(Value::Cell(run)) => {
                    (to, assigned(Symbol::Known(self.heap.cells(run)[0]))?)
                }
                Symbol::Object(index) if let Object::Cell(value) = &self.state.objects[index] => {
                    (to, assigned(value.clone())?)
                }
                _ => unreachable!("the compiler has made a cell"),
            },
            Op::StoreCell { cell, from } => {
                let Symbol::Object(index) = self.get(cell) else { return mistake() };
                self.state.objects[index] = Object::Cell(self.get(from));
                return Ok(());
            }
            Op::Unary { op, to, from } => {
                (to, self.typed(from, Kind::Int).and_then(|it| self.unary(op, &it))?)
            }
            Op::Binary { op, to, left, right } => {
                (to, self.typed_pair(left, right).and_then(|it| self.binary(op, it))?)
            }
            Op::Update { op, to, left, right } => {
                (to, self.typed_pair(left, right).and_then(|it| self.update(op, it))?)
            }
            Op::BinaryInt { op, to, left, right } => {
                let both = [self.typed(left, Kind::Int)?, Symbol::integer(right.into())];
                (to, self.binary(op, both)?)
            }
            Op::Contains { to, item, container } => {
                let holds =
                    self.typed(container, Kind::Tuple).and_then(|it| self.contains(&it, item))?;
                (to, self.boolean(holds))
            }
            Op::StartLoop { first } => {
                (first, self.typed(first, Kind::Tuple).and_then(|it| self.start_loop(&it))?)
            }
            Op::StartRange { first } => {
                let parts = [
                    self.typed(first, Kind::Int)?,
                    self.typed(first + 1, Kind::Int)?,
                    self.typed(first + 2, Kind::Int)?,
                ];
                (first, self.range(parts).and_then(|range| self.start_loop(&range))?)
            }
            Op::Build { collection, to, first, count } => {
                let items = self.get_all(first, count);
                let is_only_read = matches!(next, Some(&(Op::StartLoop { first: it } | Op::Contains { container: it, .. })) if it == to)
                    && self.is_dead_after_next(to)?;
                (to, self.build(collection, items, is_only_read)?)
            }
            Op::StartTuple { to } => (to, self.start_tuple()),
            Op::FinishTuple { to, list } => {
                let tuple = self.get(list);
                (to, self.finish_tuple(&tuple)?)
            }
            Op::Collect { into, item } => match (self.get(into), self.get(item)) {
                (list @ Symbol::Word(Kind::List, _), item) => return self.append(&list, &item),
                (set @ Symbol::Word(Kind::Set, _), item) => {
                    return self.call_routine(Routine::Add, &[&set, &item]).map(drop);
                }
                (tuple, item) => (into, self.add_to_tuple(&tuple, &item)?),
            },
            Op::Extend { list, from } => {
                let (items, list) = (self.typed(from, Kind::Tuple)?, self.get(list));
                return self.extend(&list, &items);
            }
            Op::Unpack { from, first, count, star } => {
                let items = self
                    .typed(from, Kind::Tuple)
                    .and_then(|it| self.unpack(&it, count.into(), star.map(usize::from)))?;
                (first..).zip(items).for_each(|(to, item)| self.set(to, item));
                return Ok(());
            }
            Op::Format { to, first, count } => {
                let pieces = self.get_all(first, count);
                let pieces = [self.row(Row::Tuple, pieces)?];
                let known = self.computed(Operation::Format, &pieces)?;
                (to, known.map_or_else(|| self.call_library(Operation::Format, &pieces), Ok)?)
            }
            Op::Index { to, container, key } => {
                let container = self.typed(container, Kind::Tuple)?;
                let key = if self.kind(&container) == Some(Kind::Dict) {
                    self.get(key)
                } else {
                    self.typed(key, Kind::Int)?
                };
                (to, self.index(&[container, key])?)
            }
            Op::SetIndex { container, key, from } => {
                let (list, index, item) = (
                    self.typed(container, Kind::List)?,
                    self.typed(key, Kind::Int)?,
                    self.get(from),
                );
                return self.set_index(&list, &index, &item);
            }
            Op::Part { to, sequence, start, stop } => (
                to,
                self.slice_parts([sequence, start, stop, NO_REGISTER])
                    .and_then(|it| self.slice(&it))?,
            ),
            Op::Slice { to, first } => (
                to,
                self.slice_parts([0, 1, 2, 3].map(|it| first + it))
                    .and_then(|it| self.slice(&it))?,
            ),
            Op::SetSlice { first } => {
                let items = self.typed(first + 4, Kind::List)?;
                let [list, start, stop, step] =
                    self.slice_parts([0, 1, 2, 3].map(|it| first + it))?;
                return if step == NONE {
                    self.splice(&list, [&start, &stop], &items)
                } else {
                    cannot("a change of a slice with a step")
                };
            }
            Op::Function { to, code, first, count } => {
                let values = self.get_all(first, count);
                (to, self.row(Row::Function(code as u16), values)?)
            }
            _ => unreachable!("the instructions that jump or call have been translated"),
        };
        self.set(to, result);
        Ok(())
    }

    /// Whether only the next instruction can read the value that `register` is about to get.
    fn is_dead_after_next(&mut self, register: Register) -> Translated<bool> {
        let (code, next) = (self.state.top().code, self.state.top().next);
        // A loop replaces its iterable.
        let starts_loop = matches!(
            self.specimen.program.functions[usize::from(code)].ops[next as usize],
            Op::StartLoop { .. }
        );
        Ok(starts_loop || !self.flow(code)?.is_live(next + 1, register as usize))
    }

    fn slice_parts(&mut self, registers: [Register; 4]) -> Translated<[Symbol; 4]> {
        let mut parts = [self.typed(registers[0], Kind::Tuple)?, NONE, NONE, NONE];
        for (part, register) in
            parts.iter_mut().zip(registers).skip(1).filter(|it| it.1 != NO_REGISTER)
        {
            *part = self.typed(register, Kind::Int)?;
        }
        Ok(parts)
    }

    /// A list or a set that `is_only_read`, by a loop or by `in`, need not be one that can change.
    fn build(
        &mut self,
        collection: Collection,
        items: Vec<Symbol>,
        is_only_read: bool,
    ) -> Translated<Symbol> {
        match collection {
            Collection::Tuple => self.row(Row::Tuple, items),
            Collection::List if is_only_read => self.row(Row::Tuple, items),
            Collection::List => self.new_list(&items),
            Collection::Set => {
                let items = [self.row(Row::Tuple, items)?];
                match self.computed(Operation::Native(const { native("frozenset") }), &items)? {
                    Some(known) if is_only_read => Ok(known),
                    _ => self.set_of(Kind::Set, &items[0]),
                }
            }
            Collection::Dict => cannot("a dict that `moves` makes"),
        }
    }
}
