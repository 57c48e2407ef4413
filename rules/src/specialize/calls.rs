//! Follows calls, returns and generators, as the interpreter would.

use perfectplay_native::{Exit, Frame, Purpose, Tag, Test};

use super::kind::Kind;
use super::profile::ENTRY;
use super::sequences::FEW;
use super::symbol::{Call, Object, Row, Symbol, Taker};
use super::translator::{Detour, Translated, Translator, cannot, mistake};
use crate::compile::{CallShape, Register, Signature};
use crate::heap::Value;
use crate::library::Helper;
use crate::syntax::{Binding, SPREAD, Type};

const MOST_CALLS: usize = 24;
/// A function may be under way so many times, as a helper of the prelude often is.
const MOST_REPEATS: usize = 3;

/// The positional arguments of a call.
pub(super) enum Positional {
    Each(Vec<Symbol>),
    /// The items of a tuple.
    Spread(Symbol),
}

impl Translator<'_> {
    pub(super) fn start_moves(&mut self) -> Translated<()> {
        let state = match self.frame.purpose().clone() {
            Purpose::Listing => Symbol::Word(Kind::Any, Frame::state(&mut self.code)),
            Purpose::Sweeping(plan) => self.swept_state(&plan.region),
        };
        let positional = match state {
            _ if self.specimen.form.lengths.is_none() => Positional::Each(vec![state]),
            Symbol::Word(_, word) => {
                let is_tuple = self.has_tag(word, Tag::Tuple);
                self.code.require(is_tuple);
                Positional::Spread(Symbol::Word(Kind::Tuple, word))
            }
            _ => Positional::Spread(state),
        };
        let mut argument = |value: Option<Value>| {
            value
                .map_or_else(|| Symbol::Word(Kind::Int, Frame::side(&mut self.code)), Symbol::Known)
        };
        let named = Vec::from_iter(
            self.specimen.parameters.iter().map(|&(name, value)| (name, argument(value))),
        );
        let call = self.new_call(&Symbol::Known(self.specimen.moves), positional, &named)?;
        let count = self.signature(call.code).positional as Register;
        self.push_call(call, Taker::Search)?;
        // A check here saves one in each round of the loops that follow.
        for register in 0..count {
            if let (Symbol::Word(Kind::Any, word), &[kind]) =
                (self.get(register), &self.kinds_seen(ENTRY, register)[..])
            {
                let condition = self.is_of(word, kind);
                self.code.require(condition);
                self.narrow(register, kind);
            }
        }
        self.jump_to_join().and(Err(Detour::Left))
    }

    fn signature(&self, code: u16) -> &Signature {
        &self.specimen.program.functions[usize::from(code)].signature
    }

    pub(super) fn push_call(&mut self, call: Call, taker: Taker) -> Translated<()> {
        let repeats = self.state.calls.iter().filter(|(outer, _)| outer.code == call.code).count();
        if repeats == MOST_REPEATS || self.state.calls.len() == MOST_CALLS {
            return cannot("recursion");
        }
        self.state.calls.push((call, taker));
        Ok(())
    }

    fn new_call(
        &mut self,
        callee: &Symbol,
        positional: Positional,
        named: &[(&str, Symbol)],
    ) -> Translated<Call> {
        let (code, values) = match callee {
            Symbol::Row(Row::Function(code), values) => (*code, values.to_vec()),
            Symbol::Known(Value::Function(function)) => {
                let values = self.heap.cells(function.values()).iter().copied().map(Symbol::Known);
                (function.number() as u16, values.collect())
            }
            Symbol::Known(Value::Method(_)) => {
                return cannot("a function with `@cache`, or a bound method");
            }
            _ => return cannot("a function that is picked by the state"),
        };
        let function = &self.specimen.program.functions[usize::from(code)];
        let signature = &function.signature;
        self.spend(function.registers + values.len() + named.len() * signature.parameters.len())?;
        if signature.has_named {
            return cannot("a function that takes `**`");
        }
        let (mut registers, rest) = self.split_arguments(signature, positional)?;
        let given = registers.len();
        registers.resize(signature.parameters.len(), Symbol::UNSET);
        for (keyword, value) in named {
            let is_hidden = function.spans.is_none() && keyword.starts_with('_');
            match signature.parameters.iter().position(|name| **name == **keyword && !is_hidden) {
                Some(place) if place >= given => registers[place] = value.clone(),
                _ => return mistake(),
            }
        }
        for (register, default) in registers.iter_mut().zip(&signature.defaults).skip(given) {
            if *register == Symbol::UNSET {
                *register = default.map_or_else(mistake, |place| Ok(values[place].clone()))?;
            }
        }
        registers.extend(rest);
        registers.extend_from_slice(&values[values.len() - signature.captures..]);
        registers.resize(function.registers, Symbol::UNSET);
        Ok(Call { code, is_delegate: false, next: 0, registers })
    }

    /// The arguments of the named parameters, and the tuple of the others if the function takes that.
    fn split_arguments(
        &mut self,
        signature: &Signature,
        positional: Positional,
    ) -> Translated<(Vec<Symbol>, Option<Symbol>)> {
        let count = signature.positional;
        let mut all = match positional {
            Positional::Each(all) => all,
            Positional::Spread(tuple) if let Some(all) = self.few_items(&tuple, FEW)? => all,
            Positional::Spread(tuple) if !signature.has_rest => self.unpack(&tuple, count, None)?,
            Positional::Spread(tuple) => {
                let (len, none) = (self.len(&tuple)?, Symbol::Known(Value::None));
                self.code.require(Test::AtLeast.of(len, 2 * count as i64));
                let item =
                    |index: usize| self.index(&[tuple.clone(), Symbol::integer(index as i64)]);
                let first = (0..count).map(item).collect::<Translated<_>>()?;
                let rest =
                    self.slice(&[tuple, Symbol::integer(count as i64), none.clone(), none])?;
                return Ok((first, Some(rest)));
            }
        };
        let rest = all.split_off(count.min(all.len()));
        match signature.has_rest {
            true => Ok((all, Some(self.row(Row::Tuple, rest)?))),
            false if rest.is_empty() => Ok((all, None)),
            false => mistake(),
        }
    }

    fn call_function(
        &mut self,
        callee: &Symbol,
        positional: Positional,
        named: &[(&str, Symbol)],
        to: Register,
    ) -> Translated<()> {
        let call = self.new_call(callee, positional, named)?;
        if !self.signature(call.code).is_generator {
            return self.push_call(call, Taker::Register(to));
        }
        let generator = self.state.add(Object::Suspended(call));
        self.set(to, generator);
        Ok(())
    }

    pub(super) fn call_helper(
        &mut self,
        helper: Helper,
        arguments: Vec<Symbol>,
        to: Register,
    ) -> Translated<()> {
        let callee = Symbol::Known(self.specimen.globals[helper as usize]);
        self.call_function(&callee, Positional::Each(arguments), &[], to)
    }

    /// If `register` holds a generator: makes a list of it, and has the instruction run again.
    pub(super) fn drains(&mut self, register: Register) -> Translated<bool> {
        let generator @ Symbol::Object(_) = self.get(register) else { return Ok(false) };
        self.state.top().next -= 1;
        self.call_helper(Helper::Drained, vec![generator], register).and(Ok(true))
    }

    /// A call that the rules have written. Its arguments follow the callee's register.
    pub(super) fn call(
        &mut self,
        callee: Register,
        shape: &CallShape,
        to: Register,
    ) -> Translated<()> {
        let (function, first, count) = (self.get(callee), callee + 1, shape.positional as u32);
        if shape.keywords.iter().any(|keyword| **keyword == *SPREAD) {
            return cannot("a call with `**`");
        }
        let values = self.get_all(first + count, shape.keywords.len() as u32);
        let named = Vec::from_iter(shape.keywords.iter().map(|name| &**name).zip(values));
        let positional = match shape.is_spread {
            true => Positional::Spread(
                self.typed(first, Kind::Tuple).and_then(|all| self.as_tuple(&all))?,
            ),
            false => Positional::Each(self.get_all(first, count)),
        };
        match (function, positional) {
            (Symbol::Known(Value::Native(native)), Positional::Each(_)) if named.is_empty() => {
                self.call_native(native, first, count, to)
            }
            (Symbol::Known(Value::Native(native)), Positional::Spread(parts))
                if named.is_empty() && native.class() == Some(Type::Sum) =>
            {
                self.sum_of(&parts).map(|sum| self.set(to, sum))
            }
            (Symbol::Known(Value::Native(native)), _) => {
                cannot(format!("`{}` with keywords or a star", native.builtin().short_name()))
            }
            (function, positional) => self.call_function(&function, positional, &named, to),
        }
    }

    pub(super) fn call_method(
        &mut self,
        member: u16,
        first: Register,
        count: u32,
        to: Register,
    ) -> Translated<()> {
        let member = &self.specimen.program.members[usize::from(member)];
        let of_class =
            |class: Type| member.by_type.iter().find(|known| known.0 == class).map(|known| known.1);
        let likely = [Kind::List, Kind::Text, Kind::Set, Kind::Int]
            .into_iter()
            .find(|it| it.class().and_then(of_class).is_some());
        let class = match self.typed(first, likely.unwrap_or(Kind::Dict))? {
            Symbol::Known(value) => Some(self.heap.type_of(value)),
            // Every kind of dict has this method, and it does the same in all.
            Symbol::Word(Kind::Dict, _) if &*member.name == "get" => Some(Type::Dict),
            other => self.kind(&other).and_then(Kind::class),
        };
        match class.and_then(of_class) {
            Some(Binding::Native(native)) => self.call_native(native, first, count, to),
            Some(Binding::Prelude(slot)) => {
                let (callee, arguments) = (
                    Symbol::Known(self.specimen.globals[slot as usize]),
                    self.get_all(first, count),
                );
                self.call_function(&callee, Positional::Each(arguments), &[], to)
            }
            _ => cannot(format!("`.{}` of this value", member.name)),
        }
    }

    fn set_generator(&mut self, register: Register, state: Object) {
        let Symbol::Object(index) = self.get(register) else {
            unreachable!("a loop holds its generator")
        };
        self.state.objects[index] = state;
    }

    pub(super) fn yield_item(&mut self, item: Symbol) -> Translated<()> {
        let Some(&(_, Taker::Loop { generator, to, body })) = self.state.calls.last() else {
            return self.yield_move(&item);
        };
        let (call, _) = self.state.calls.pop().expect("it has yielded");
        self.set_generator(generator, Object::Suspended(call));
        // This item ends the loop, and leaves the generator to the next.
        if item != Symbol::UNSET {
            self.set(to, item);
            self.state.top().next = body;
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, result: Option<Symbol>) -> Translated<()> {
        let (call, taker) = self.state.calls.last().expect("a function is under way");
        match (*taker, result) {
            (Taker::Search, _) if self.signature(call.code).is_generator => {
                self.code.end(Exit::Done);
                return Err(Detour::Left);
            }
            (Taker::Search, None) => return mistake(),
            (Taker::Search, Some(moves)) => {
                let iterate = Symbol::Known(self.specimen.globals[Helper::Iterate as usize]);
                self.state.calls = vec![(
                    self.new_call(&iterate, Positional::Each(vec![moves]), &[])?,
                    Taker::Search,
                )];
            }
            (Taker::Register(to), result) => {
                self.state.calls.pop();
                self.set(to, result.unwrap_or(Symbol::Known(Value::None)));
            }
            (Taker::Loop { generator, .. }, _) => {
                self.state.calls.pop();
                self.set_generator(generator, Object::Finished);
            }
        }
        Ok(())
    }
}
