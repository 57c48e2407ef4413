//! Operations that the interpreter's own library carries out: on known values while the rules are
//! translated, and on copies of words while the code runs.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_native::{Arena, Library, Tag, Word};
use perfectplay_search::{Allowance, Budget, Cancel};

use crate::Fallible;
use crate::heap::{Heap, Value};
use crate::library::{self, native};
use crate::syntax::{BinaryOp, Native, Relation, UnaryOp};

/// What one operation of running code may take. Past that the interpreter takes the state.
const MOST_BYTES: usize = 512 << 10;
const MOST_STEPS: u64 = 200_000;
const MOST_DEPTH: usize = 4;

/// None of them changes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Holds(Relation),
    Contains,
    Index,
    Slice,
    /// The tuple of its arguments.
    Tuple,
    /// The f-string of the items of its argument.
    Format,
    Native(Native),
}

impl Operation {
    pub(super) fn run(self, heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
        match (self, arguments) {
            (Self::Unary(op), &[a]) => library::unary(heap, op, a),
            (Self::Binary(op), &[a, b]) => library::binary(heap, op, a, b),
            (Self::Holds(relation), &[a, b]) => {
                library::holds(heap, relation, a, b).map(Value::from)
            }
            (Self::Contains, &[container, item]) => {
                library::contains(heap, container, item).map(Value::from)
            }
            (Self::Index, &[container, key]) => library::index(heap, container, key),
            (Self::Slice, &[a, b, c, d]) => library::slice(heap, &[a, b, c, d]),
            (Self::Tuple, _) => heap.new_tuple(arguments),
            (Self::Format, &[Value::Tuple(pieces)]) => {
                heap.text_of(&heap.print(heap.cells(pieces), "")?)
            }
            (Self::Native(native), _) => native.builtin().call(heap, arguments),
            _ => unreachable!("the translator has counted the arguments"),
        }
    }

    /// Whether its result is a part of its arguments.
    pub(super) fn picks_an_item(self) -> bool {
        self == Self::Index || self == Self::Native(const { native("dict.get") })
    }
}

/// The operations that some code calls, by their index, each with its count of arguments.
#[derive(Clone)]
pub(crate) struct Operations(pub(super) Arc<[(Operation, usize)]>);

impl Operations {
    /// The memory that one thread needs to run them.
    pub(crate) fn bytes(&self) -> usize {
        if self.0.is_empty() { 0 } else { 2 * MOST_BYTES }
    }

    pub(crate) fn library(&self) -> Box<dyn Library> {
        let pace = Arc::new(Cancel::default());
        let allowance = Allowance::new(&Budget::for_one(MOST_BYTES), Duration::MAX, pace);
        Box::new(Copier { operations: self.clone(), heap: Heap::new(None, &allowance), allowance })
    }
}

struct Copier {
    operations: Operations,
    heap: Heap,
    allowance: Arc<Allowance>,
}

impl Library for Copier {
    fn call(&mut self, index: usize, arena: &mut Arena, words: [Word; 4]) -> Option<Word> {
        if self.heap.meter.should_collect() {
            self.heap = Heap::new(None, &self.allowance);
        }
        self.allowance.set_fuel(MOST_STEPS);
        let (&(operation, count), started) =
            (self.operations.0.get(index)?, self.heap.meter.fuel.used());
        let mut run = || {
            let mut arguments = [Value::None; 4];
            for (argument, &word) in arguments.iter_mut().zip(&words[..count]) {
                *argument = self.value_of(arena, word, MOST_DEPTH)?;
            }
            let result = operation.run(&mut self.heap, &arguments[..count]).ok()?;
            self.word_of(arena, result, MOST_DEPTH)
        };
        let result = run();
        arena.spend(16 + 4 * (self.heap.meter.fuel.used() - started) as usize).and(result)
    }
}

impl Copier {
    fn value_of(&mut self, arena: &Arena, word: Word, depth: usize) -> Option<Value> {
        let Some(tag) = word.tag() else { return word.integer().map(Value::Int) };
        match tag {
            Tag::None => Some(Value::None),
            Tag::Bool => Some((word.address() != 0).into()),
            Tag::Text => self.heap.text_of(str::from_utf8(arena.text(word)?).ok()?).ok(),
            Tag::Tuple | Tag::List | Tag::FixedList => {
                let words = arena.words(word)?;
                let mut items = self.heap.buffer(words.len()).ok()?;
                for word in words {
                    items.push(self.value_of(arena, word, depth.checked_sub(1)?)?);
                }
                if tag == Tag::Tuple {
                    self.heap.new_tuple(&items)
                } else {
                    self.heap.new_list(items)
                }
                .ok()
            }
            _ => None,
        }
    }

    /// Only the result itself may be a list, since a copy of an inner one would lose its identity.
    fn word_of(&self, arena: &mut Arena, value: Value, depth: usize) -> Option<Word> {
        let tag = match value {
            Value::Int(integer) => return Word::of_integer(integer),
            Value::Bool(flag) => return Some(Word::of_bool(flag != 0)),
            Value::None => return Some(Word::NONE),
            Value::Tuple(_) => Tag::Tuple,
            Value::List(_) if depth == MOST_DEPTH => Tag::List,
            _ => {
                let text = String::from_iter(&*self.heap.as_text(value)?);
                return text.is_ascii().then(|| arena.make_text(text.as_bytes()))?;
            }
        };
        let items = self.heap.as_items(value)?.iter();
        let words = items.map(|&item| self.word_of(arena, item, depth.checked_sub(1)?));
        let words: Vec<Word> = words.collect::<Option<_>>()?;
        arena.make(tag, &words)
    }
}
