//! Lets paths meet. They share their code from there on if they agree in all that only the
//! translator can hold: the calls under way, the functions, the generators and the unrolled rounds.

use std::mem;
use std::rc::Rc;

use perfectplay_native::{Bounds, Condition, Exit, Local, Operand};

use super::kind::Kind;
use super::symbol::{Call, Object, Row, State, Symbol, Taker};
use super::translator::{Detour, Form, Join, Translated, Translator, cannot};
use crate::compile::JumpTarget;
use crate::heap::Value;

const MOST_OBJECTS: usize = 48;
/// Stands in a skeleton for a value that the code can compute.
const HOLE: Symbol = Symbol::Known(Value::None);

/// The group and the register of a value, and how many of its words have been placed.
type Place = [usize; 3];

impl Translator<'_> {
    /// Ends the current block with a branch to `target`, or else to the next instruction.
    /// `on_jump` does what the instruction does only when it jumps.
    pub(super) fn branch(
        &mut self,
        condition: Condition,
        target: JumpTarget,
        on_jump: impl FnOnce(&mut Self) -> Translated<()>,
    ) -> Translated<()> {
        let decided = self.code.decided(condition);
        if decided.is_none() {
            let (yes, no, state) =
                (self.code.new_block(), self.code.new_block(), self.state.clone());
            self.code.end(Exit::Branch(condition, yes, no));
            self.code.write_to(no);
            match self.jump_to_join() {
                Err(Detour::Fail(what)) => self.fail(what),
                other => other?,
            }
            self.code.write_to(yes);
            self.state = state;
        } else if decided == Some(false) {
            return Ok(());
        }
        on_jump(self)?;
        self.state.top().next = target;
        self.jump_to_join().and(Err(Detour::Left))
    }

    /// Ends the current block with a jump to the code for the current state.
    pub(super) fn jump_to_join(&mut self) -> Translated<()> {
        let mut skeleton = self.without_dead_values()?;
        let mut values = Vec::new();
        self.fill_holes(&mut skeleton, &mut |_, place, symbol| {
            values.push((place, symbol.clone()));
            HOLE
        });
        let symbols: usize = skeleton.groups().flatten().map(|symbol| symbol.weight()).sum();
        self.spend(symbols / 4 + values.len())?;
        let forms = Vec::from_iter(values.iter().map(|(_, symbol)| self.form_of(symbol)));
        let (count, skeleton) = (self.joins.len(), Rc::new(skeleton));
        let number = *self.join_numbers.entry(Rc::clone(&skeleton)).or_insert(count);
        if number == count {
            let parts = skeleton.calls.len() + skeleton.objects.len();
            self.join_bytes +=
                size_of::<Symbol>() * (symbols + 2 * parts) + size_of_val(&forms[..]);
            self.joins.push(Join { skeleton, forms: forms.clone(), block: None });
        }
        let known = mem::take(&mut self.joins[number].forms);
        let forms = Vec::from_iter(known.iter().zip(&forms).map(|(a, b)| self.common_form(a, b)));
        let has_widened = forms != known;
        self.is_stale |= has_widened;
        if has_widened || self.joins[number].block.is_none() {
            self.unwritten.insert(number);
        }
        let block = *self.joins[number].block.get_or_insert_with(|| self.code.new_block());
        self.joins[number].forms.clone_from(&forms);
        let mut moves = Vec::new();
        for (form, (mut place, symbol)) in forms.iter().zip(values) {
            self.bring_home(form, &symbol, &mut place, &mut moves)?;
        }
        self.code.assign(moves);
        self.code.end(Exit::Jump(block));
        Ok(())
    }

    /// Starts on the code of a join.
    pub(super) fn enter_join(&mut self, number: usize) {
        let Join { skeleton, forms, block } = &self.joins[number];
        let (mut state, mut forms) = (State::clone(skeleton), forms.clone().into_iter());
        self.code.write_to(block.expect("a path has led here"));
        self.code.forget_results();
        self.fill_holes(&mut state, &mut |this, mut place, _| {
            this.at_home(&forms.next().expect("each hole has its form"), &mut place)
        });
        self.state = state;
    }

    /// The current state, without what cannot be read again, and with its objects in a fixed order.
    fn without_dead_values(&mut self) -> Translated<State> {
        let State { mut calls, objects: old } = self.state.clone();
        let takers =
            Vec::from_iter(calls.iter().skip(1).map(|(_, taker)| Some(*taker)).chain([None]));
        let mut kept = Vec::new();
        for ((call, _), taker) in calls.iter_mut().zip(takers) {
            if let Some(Taker::Register(to)) = taker {
                call.registers[to as usize] = Symbol::UNSET;
            }
            // A loop that waits for its generator has not yet decided where it goes on.
            let waits = matches!(taker, Some(Taker::Loop { .. }));
            self.keep_live(call, call.next - u32::from(waits), &mut kept)?;
        }
        let mut objects = Vec::new();
        while let Some(&index) = kept.get(objects.len()) {
            if kept.len() > MOST_OBJECTS {
                return cannot("so many generators or closures at once");
            }
            let mut object = old[index].clone();
            match &mut object {
                Object::Cell(value) => renumber(value, &mut kept),
                Object::Suspended(call) => self.keep_live(call, call.next, &mut kept)?,
                Object::Running | Object::Finished => {}
            }
            objects.push(object);
        }
        Ok(State { calls, objects })
    }

    fn keep_live(
        &mut self,
        call: &mut Call,
        from: JumpTarget,
        kept: &mut Vec<usize>,
    ) -> Translated<()> {
        let flow = self.flow(call.code)?;
        for (register, symbol) in call.registers.iter_mut().enumerate() {
            if flow.is_live(from, register) {
                renumber(symbol, kept)
            } else {
                *symbol = Symbol::UNSET
            }
        }
        Ok(())
    }

    /// Replaces each value of `state` that the code could compute, in a fixed order.
    fn fill_holes(
        &mut self,
        state: &mut State,
        fill: &mut impl FnMut(&mut Self, Place, &Symbol) -> Symbol,
    ) {
        for (group, symbols) in state.groups().enumerate() {
            for (register, symbol) in symbols.iter_mut().enumerate() {
                *symbol = self.fill_within(symbol, &mut [group, register, 0], fill);
            }
        }
    }

    fn fill_within(
        &mut self,
        symbol: &Symbol,
        place: &mut Place,
        fill: &mut impl FnMut(&mut Self, Place, &Symbol) -> Symbol,
    ) -> Symbol {
        match symbol {
            _ if self.can_be_word(symbol) => {
                // No value has as many words as this.
                place[2] += 1 << 16;
                fill(self, *place, symbol)
            }
            Symbol::Row(row, items) => Symbol::Row(
                *row,
                items.iter().map(|item| self.fill_within(item, place, fill)).collect(),
            ),
            _ => symbol.clone(),
        }
    }

    fn common_form(&self, a: &Form, b: &Form) -> Form {
        let kind = |form: &Form| match form {
            Form::Known(value) => Kind::of(self.heap, *value).expect("it can be a word"),
            Form::Word(kind, _) => *kind,
            Form::Coordinate(_) => Kind::Int,
            Form::Row(Row::Tuple, _) => Kind::Tuple,
            Form::Row(..) => Kind::Move,
        };
        let bounds = |form: &Form| match *form {
            Form::Known(Value::Int(integer)) => Bounds::new(2 * integer, 2 * integer),
            Form::Word(_, bounds) => bounds,
            Form::Coordinate(local) => self.code.bounds(local.into()),
            _ => Bounds::ANY,
        };
        match (a, b) {
            _ if a == b => a.clone(),
            (Form::Row(row, a), Form::Row(other, b)) if (row, a.len()) == (other, b.len()) => {
                Form::Row(*row, a.iter().zip(b).map(|(a, b)| self.common_form(a, b)).collect())
            }
            _ => match kind(a).or(kind(b)) {
                Kind::Int => Form::Word(Kind::Int, bounds(a).widened(bounds(b))),
                kind => Form::Word(kind, Bounds::ANY),
            },
        }
    }

    fn home(&mut self, place: &mut Place) -> Local {
        place[2] += 1;
        let next = Local::lasting(self.homes.len() as u32);
        *self.homes.entry(*place).or_insert(next)
    }

    fn bring_home(
        &mut self,
        form: &Form,
        symbol: &Symbol,
        place: &mut Place,
        moves: &mut Vec<(Local, Operand)>,
    ) -> Translated<()> {
        match (form, symbol) {
            (Form::Known(_) | Form::Coordinate(_), _) => {}
            (Form::Row(_, forms), Symbol::Row(_, items)) => {
                for (form, item) in forms.iter().zip(items.iter()) {
                    self.bring_home(form, item, place, moves)?;
                }
            }
            (Form::Word(Kind::Any, _), _) => {
                moves.push((self.home(place), self.word_to_store(symbol)?))
            }
            _ => moves.push((self.home(place), self.word(symbol)?)),
        }
        Ok(())
    }

    fn at_home(&mut self, form: &Form, place: &mut Place) -> Symbol {
        match form {
            Form::Known(value) => Symbol::Known(*value),
            Form::Coordinate(local) => Symbol::Word(Kind::Int, (*local).into()),
            Form::Word(kind, bounds) => {
                let home = self.home(place);
                self.code.declare(home, *bounds);
                Symbol::Word(*kind, home.into())
            }
            Form::Row(row, forms) => {
                Symbol::Row(*row, forms.iter().map(|form| self.at_home(form, place)).collect())
            }
        }
    }

    fn form_of(&self, symbol: &Symbol) -> Form {
        match symbol {
            Symbol::Known(value) => Form::Known(*value),
            Symbol::Word(Kind::Int, Operand::Local(local)) if local.is_fixed() => {
                Form::Coordinate(*local)
            }
            Symbol::Word(Kind::Int, word) => Form::Word(Kind::Int, self.code.bounds(*word)),
            Symbol::Word(kind, _) => Form::Word(*kind, Bounds::ANY),
            Symbol::Row(row, items) => {
                Form::Row(*row, items.iter().map(|item| self.form_of(item)).collect())
            }
            Symbol::Object(_) => unreachable!("it can be a word"),
        }
    }
}

/// Gives each object in `symbol` its place in `kept`, which lists their old indices.
fn renumber(symbol: &mut Symbol, kept: &mut Vec<usize>) {
    match symbol {
        Symbol::Object(index) => {
            *index = kept.iter().position(|old| old == index).unwrap_or_else(|| {
                kept.push(*index);
                kept.len() - 1
            });
        }
        Symbol::Row(_, items) => {
            Rc::make_mut(items).iter_mut().for_each(|item| renumber(item, kept))
        }
        Symbol::Known(_) | Symbol::Word(..) => {}
    }
}
