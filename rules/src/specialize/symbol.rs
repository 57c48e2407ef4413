//! What the translator knows at one point of the code.

use std::rc::Rc;

use perfectplay_native::{Bounds, Operand, Tag};

use super::kind::Kind;
use crate::compile::{JumpTarget, Register};
use crate::heap::Value;

/// A value of the rules, while they are being translated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    /// It is the same in every state, and cannot change. A variable with no value is `Unset`.
    Known(Value),
    /// The code computes it.
    Word(Kind, Operand),
    /// It is made of others, and is in no memory yet.
    Row(Row, Rc<[Self]>),
    /// The index of one of the state's objects.
    Object(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Row {
    Tuple,
    /// A `Score` or the like.
    Record(Tag),
    /// The start, the stop and the step.
    Range,
    /// The index of its code, with its defaults and captures.
    Function(u16),
    /// A tuple that a comprehension is filling: its address, and its bytes so far.
    Growing,
    /// A loop whose rounds each get their own code: the items that are left after so many.
    Unrolled(usize),
    /// A loop over a range: the next integer, the stop and the step.
    Counting,
    /// A loop over items of this kind, or else characters: the address of the next, and of their end.
    /// A set that could change follows those, with its length.
    Walking((Kind, Bounds), bool),
    /// A loop over a list, which may change meanwhile: the list, and the bytes that are done.
    Following,
}

impl Symbol {
    pub(super) const UNSET: Self = Self::Known(Value::Unset);

    pub(super) fn row(row: Row, items: impl IntoIterator<Item = Self>) -> Self {
        Self::Row(row, items.into_iter().collect())
    }

    pub(super) fn integer(integer: i64) -> Self {
        Self::Known(Value::Int(integer))
    }

    /// How many symbols it is made of.
    pub(super) fn weight(&self) -> usize {
        if let Self::Row(_, items) = self {
            1 + items.iter().map(Self::weight).sum::<usize>()
        } else {
            1
        }
    }
}

/// What several symbols may share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Object {
    /// A variable that an inner function reads.
    Cell(Symbol),
    Suspended(Call),
    Running,
    Finished,
}

/// A function that is under way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub(super) code: u16,
    /// Whether it is a generator that a `yield from` has taken over.
    pub(super) is_delegate: bool,
    pub(super) next: JumpTarget,
    pub(super) registers: Vec<Symbol>,
}

/// Who takes what a function returns or yields, as in the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Taker {
    Search,
    Register(Register),
    Loop { generator: Register, to: Register, body: JumpTarget },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub(super) calls: Vec<(Call, Taker)>,
    pub(super) objects: Vec<Object>,
}

impl State {
    pub(super) fn top(&mut self) -> &mut Call {
        &mut self.calls.last_mut().expect("a function is under way").0
    }

    pub(super) fn add(&mut self, object: Object) -> Symbol {
        self.objects.push(object);
        Symbol::Object(self.objects.len() - 1)
    }

    /// The registers of each call, and then the content of each object.
    pub(super) fn groups(&mut self) -> impl Iterator<Item = &mut [Symbol]> {
        let of_objects = self.objects.iter_mut().map(|object| match object {
            Object::Cell(only) => std::slice::from_mut(only),
            Object::Suspended(call) => &mut call.registers[..],
            Object::Running | Object::Finished => &mut [],
        });
        self.calls.iter_mut().map(|(call, _)| &mut call.registers[..]).chain(of_objects)
    }
}
