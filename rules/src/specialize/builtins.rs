//! Translates calls of the functions that are written in Rust.

use perfectplay_native::Calc::{Add, ShiftRight};
use perfectplay_native::{Operand, Routine, Tag, Test};

use super::integers::{absolute, bit_count, bit_length, integer};
use super::kind::Kind;
use super::library::Operation;
use super::symbol::{Row, Symbol};
use super::translator::{Translated, Translator, cannot, mistake};
use crate::compile::Register;
use crate::heap::Value;
use crate::library::{self, Role};
use crate::syntax::{BinaryOp, Native, Type};

const NONE: Symbol = Symbol::Known(Value::None);
/// These change nothing, and keep no part of their arguments, so they can work on copies.
const ON_COPIES: [&str; 14] = [
    "str.",
    "int",
    "math.",
    "str",
    "repr",
    "format",
    "bin",
    "oct",
    "hex",
    "pow",
    "round",
    "chr",
    "tuple.index",
    "list.index",
];

/// The kind that an argument probably has, if the translation depends on its kind.
fn likely_kind(function: &str, place: usize) -> Option<Kind> {
    match (function, place) {
        ("range" | "divmod", _) | ("abs" | "bool" | "int" | "isinstance", 0) => Some(Kind::Int),
        ("list.pop" | "list.insert", 1) => Some(Kind::Int),
        ("len" | "tuple" | "list" | "set" | "frozenset" | "_count_distinct" | "_keys_of", 0) => {
            Some(Kind::Tuple)
        }
        ("str.join" | "_reorder", 1) | ("_reorder", 0) => Some(Kind::List),
        ("tuple.count" | "list.count", 1) => Some(Kind::Int),
        ("ord", 0) | ("str.count", 1) => Some(Kind::Char),
        _ => None,
    }
}

impl Translator<'_> {
    pub(super) fn call_native(
        &mut self,
        native: Native,
        first: Register,
        count: u32,
        to: Register,
    ) -> Translated<()> {
        let builtin = native.builtin();
        if builtin.role != Role::Function {
            return mistake();
        }
        for (place, register) in (first..first + count).enumerate() {
            if builtin.drains && self.drains(register)? {
                return Ok(());
            } else if let Some(kind) = likely_kind(builtin.name, place) {
                self.typed(register, kind)?;
            }
        }
        let arguments = self.get_all(first, count);
        let has_effect = builtin.name.starts_with('_') && builtin.name != "_keys_of"
            || builtin.name.starts_with("function.");
        let known =
            if has_effect { None } else { self.computed(Operation::Native(native), &arguments)? };
        let result = match known {
            Some(known) => known,
            None if let Some(result) = self.function(builtin.name, &arguments)? => result,
            None if let Some(result) = self.method(builtin.name, &arguments)? => result,
            None if ON_COPIES.iter().any(|&it| {
                it == builtin.name || it.ends_with('.') && builtin.name.starts_with(it)
            }) =>
            {
                self.call_library(Operation::Native(native), &arguments)?
            }
            None => return cannot(format!("`{}`", builtin.short_name().trim_start_matches('_'))),
        };
        self.set(to, result);
        Ok(())
    }

    /// Nothing for a call that has no translation of its own.
    fn function(&mut self, name: &str, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        let (zero, one) = (Symbol::integer(0), Symbol::integer(1));
        let are_numbers = arguments.iter().all(|argument| self.is(argument, Kind::is_number));
        Ok(Some(match (name, arguments) {
            ("len", [items]) => integer(self.len(items)?),
            ("bool", [value]) => self.truth(value).map(|truth| self.boolean(truth))?,
            ("int", [number]) if are_numbers => integer(self.number(number)?),
            ("abs", [number]) => {
                integer(self.number(number).map(|it| absolute(&mut self.code, it))?)
            }
            ("divmod", [a, b]) if are_numbers => {
                let mut part = |op| self.binary(op, [a.clone(), b.clone()]);
                Symbol::row(Row::Tuple, [part(BinaryOp::Divide)?, part(BinaryOp::Remainder)?])
            }
            ("ord", [Symbol::Word(Kind::Char, word)]) => {
                integer(self.code.calc(ShiftRight, *word, 31))
            }
            ("range", [stop]) => self.range([zero, stop.clone(), one])?,
            ("range", [start, stop]) => self.range([start.clone(), stop.clone(), one])?,
            ("range", [start, stop, step]) => self.range([start, stop, step].map(Symbol::clone))?,
            ("tuple", [items]) => self.as_tuple(items)?,
            ("list", []) => self.new_list(&[])?,
            ("list", [items]) => self.list_of(items)?,
            ("set", []) => self.set_of(Kind::Set, &Symbol::row(Row::Tuple, []))?,
            ("set", [items]) => self.set_of(Kind::Set, items)?,
            ("frozenset", [items]) => self.set_of(Kind::FrozenSet, items)?,
            ("_count_distinct", [items]) => {
                integer(self.set_of(Kind::FrozenSet, items).and_then(|set| self.len(&set))?)
            }
            ("isinstance", [value, Symbol::Known(classes)]) => {
                let class = match value {
                    Symbol::Object(_) => Some(Type::Generator),
                    Symbol::Row(Row::Range, _) => Some(Type::Range),
                    _ => self.kind(value).and_then(Kind::class),
                };
                match class.map(|class| library::is_instance(self.heap, class, *classes)) {
                    Some(Ok(is_one)) => Symbol::Known(is_one.into()),
                    _ => return Ok(None),
                }
            }
            ("_is_iterator", [value]) => Symbol::Known(
                matches!(value, Symbol::Object(_) | Symbol::Known(Value::Generator(_))).into(),
            ),
            // A loop over it will fail, if it is no collection.
            ("_iterable", [items]) => items.clone(),
            ("_unset", _) => Symbol::UNSET,
            ("_keys_of", [items])
                if self.is(items, Kind::is_sequence) || self.range_parts(items).is_some() =>
            {
                NONE
            }
            ("_reorder", [list, keys, is_reversed]) => {
                self.run_of_list(list)?;
                self.call_routine(Routine::Sort, &[list, keys, is_reversed]).and(Ok(NONE))?
            }
            ("perfectplay.Sum", parts) => self.record(Tag::Sum, parts)?,
            ("perfectplay.Score", [points]) => self.record(Tag::Score, &[points.clone(), NONE])?,
            ("perfectplay.Score", both @ [_, _]) => self.record(Tag::Score, both)?,
            ("perfectplay.Again", only @ [_]) => self.record(Tag::Again, only)?,
            ("perfectplay.Cost", both @ [_, _]) => self.record(Tag::Cost, both)?,
            _ => return Ok(None),
        }))
    }

    /// The same for a method, whose first argument is of its type.
    fn method(&mut self, name: &str, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        let Some((owner, rest)) = arguments.split_first() else { return Ok(None) };
        let (kind, empty) = (self.kind(owner).unwrap_or(Kind::Any), Symbol::row(Row::Tuple, []));
        // A call such as `str.count(x, y)` may have any first argument.
        let class = name.split_once('.').map(|(class, _)| class);
        let own = kind.class().map(|own| own.parent().unwrap_or(own).name());
        if class.is_none() || class != own && (class, kind) != (Some("dict"), Kind::Dict) {
            return Ok(None);
        }

        Ok(Some(match (name, rest) {
            ("int.bit_count", []) => {
                integer(self.number(owner).map(|it| bit_count(&mut self.code, it))?)
            }
            ("int.bit_length", []) => {
                integer(self.number(owner).map(|it| bit_length(&mut self.code, it))?)
            }
            ("tuple.count" | "list.count" | "str.count", [item]) => {
                integer(self.count(owner, item)?)
            }
            ("str.find", [_]) => {
                integer(self.call_routine(Routine::Find, &Vec::from_iter(arguments))?)
            }
            ("tuple.index" | "list.index" | "str.index", [wanted]) => self.find(owner, wanted)?,
            ("str.startswith" | "str.endswith", [part])
                if !self.is(part, |it| it == Kind::Tuple) =>
            {
                let routine =
                    if name == "str.startswith" { Routine::StartsWith } else { Routine::EndsWith };
                self.call_routine(routine, &[owner, part])
                    .map(|it| self.boolean(Test::NotEqual.of(it, 0)))?
            }
            ("str.replace", [_, _]) => Symbol::Word(
                Kind::Text,
                self.call_routine(Routine::Replace, &Vec::from_iter(arguments))?,
            ),
            ("str.join", [pieces]) => {
                let is_listed = self.is(pieces, Kind::is_list);
                let pieces = if is_listed { pieces.clone() } else { self.as_tuple(pieces)? };
                Symbol::Word(
                    Kind::Text,
                    match self.len(owner)? {
                        Operand::Constant(0) => self.join_characters(owner, &pieces)?,
                        _ => self.call_routine(Routine::Join, &[owner, &pieces])?,
                    },
                )
            }
            ("dict.get", [key]) => {
                Symbol::Word(Kind::Any, self.call_routine(Routine::Get, &[owner, key, &NONE])?)
            }
            ("dict.get", [key, default]) => {
                let default = Symbol::Word(Kind::Any, self.word_to_store(default)?);
                Symbol::Word(Kind::Any, self.call_routine(Routine::Get, &[owner, key, &default])?)
            }
            ("list.copy", []) => self.list_of(owner)?,
            ("set.copy", []) => self.set_of(kind, owner)?,
            _ if !kind.can_change() => return Ok(None),
            ("list.append", [item]) => self.append(owner, item).and(Ok(NONE))?,
            ("list.insert", [index, item]) => {
                self.number(index)?;
                self.splice(owner, [index, index], &Symbol::row(Row::Tuple, [item.clone()]))
                    .and(Ok(NONE))?
            }
            ("list.pop", []) => self.pop_last(owner)?,
            ("list.pop", [index]) => self.take_out(owner, index)?,
            ("list.remove", [wanted]) => {
                self.find(owner, wanted).and_then(|at| self.take_out(owner, &at)).and(Ok(NONE))?
            }
            ("list.reverse", []) => self.call_routine(Routine::Reverse, &[owner]).and(Ok(NONE))?,
            ("list.clear" | "set.clear", []) => {
                self.call_routine(Routine::Splice, &[owner, &NONE, &NONE, &empty]).and(Ok(NONE))?
            }
            ("set.add", [member]) => {
                self.call_routine(Routine::Add, &[owner, member]).and(Ok(NONE))?
            }
            ("set.discard" | "set.remove", [member]) => {
                let was_there = self.call_routine(Routine::Discard, &[owner, member])?;
                self.code.require(Test::AtLeast.of(was_there, i64::from(name == "set.remove")));
                NONE
            }
            _ => return Ok(None),
        }))
    }

    fn find(&mut self, sequence: &Symbol, wanted: &Symbol) -> Translated<Symbol> {
        let place = self.call_routine(Routine::Find, &[sequence, wanted])?;
        self.code.require(Test::AtLeast.of(place, 0));
        Ok(integer(place))
    }

    fn pop_last(&mut self, list: &Symbol) -> Translated<Symbol> {
        let (item, word) = (self.index(&[list.clone(), Symbol::integer(-1)])?, self.word(list)?);
        let header = self.address(word);
        let run = self.code.load(header, 0);
        let shorter = self.code.calc(Add, run, -1 << 8);
        self.code.store(header, 0, shorter);
        Ok(item)
    }

    fn take_out(&mut self, list: &Symbol, index: &Symbol) -> Translated<Symbol> {
        let run = self.run(list)?;
        let place = self.place(run, index)?;
        let (start, stop) = (integer(place), integer(self.code.calc(Add, place, 2)));
        let item = self.index(&[list.clone(), start.clone()])?;
        self.splice(list, [&start, &stop], &Symbol::row(Row::Tuple, [])).and(Ok(item))
    }
}
