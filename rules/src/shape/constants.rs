//! Computes on collections that do not depend on the state, such as the amounts that a move may take.

use super::tracer::{LONGEST_FIXED_LOOP, Symbol, Traced, Tracer, UNSUPPORTED};
use crate::heap::{Steps, Value};
use crate::library;
use crate::syntax::{Collection, Expr};

impl<'a> Tracer<'a> {
    /// The items of a collection, if all are known integers.
    pub(super) fn constants_of(&mut self, items: &Symbol<'a>) -> Traced<Vec<i64>> {
        match items {
            Symbol::Tuple(items) => items.iter().map(Symbol::constant).collect(),
            Symbol::Range(range) => {
                let (start, stop) =
                    range.start.as_constant().zip(range.stop.as_constant()).ok_or(UNSUPPORTED)?;
                let steps = Steps { start, stop, step: range.step };
                let len = Some(steps.len())
                    .filter(|&len| len <= LONGEST_FIXED_LOOP as usize)
                    .ok_or(UNSUPPORTED)?;
                self.spend(len).map(|()| (0..len).map(|index| steps.at(index)).collect())
            }
            &Symbol::Known(items) => {
                self.spend(self.heap.len(items).ok_or(UNSUPPORTED)?.saturating_mul(4))?;
                let items = self.heap.items(items).or(Err(UNSUPPORTED))?;
                items.into_iter().map(|item| Symbol::of(item).constant()).collect()
            }
            _ => Err(UNSUPPORTED),
        }
    }

    pub(super) fn known_collection(
        &mut self,
        collection: Collection,
        integers: Vec<i64>,
    ) -> Traced<Symbol<'a>> {
        let items = Vec::from_iter(integers.into_iter().map(Value::Int));
        library::build(self.heap, collection, &items).map(Symbol::Known).or(Err(UNSUPPORTED))
    }

    /// The slice with this sequence, start, stop and step.
    pub(super) fn slice(&mut self, parts: &'a [Expr]) -> Traced<Symbol<'a>> {
        let mut values = [Value::None; 4];
        for (value, part) in values.iter_mut().zip(parts) {
            *value = match self.expression(part)? {
                Symbol::Known(known) => known,
                items @ Symbol::Tuple(_) => {
                    let items =
                        Vec::from_iter(self.constants_of(&items)?.into_iter().map(Value::Int));
                    self.heap.new_tuple(&items).or(Err(UNSUPPORTED))?
                }
                other => Value::Int(other.constant()?),
            };
        }
        self.known_slice(values)
    }

    pub(super) fn known_slice(&mut self, parts: [Value; 4]) -> Traced<Symbol<'a>> {
        self.spend(self.heap.len(parts[0]).ok_or(UNSUPPORTED)?)?;
        library::slice(self.heap, &parts).map(|slice| self.symbol_of(slice)).or(Err(UNSUPPORTED))
    }
}
