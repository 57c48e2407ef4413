//! Sets, dicts and numbers beyond 64 bits, to and from the rows of values that keys and data hold.

use perfectplay_search::{Nest, fraction_steps};

use super::{Heap, Value};
use crate::data::{number_of, words_of};
use crate::syntax::Type;
use crate::{Fallible, Fault};

impl Heap {
    /// Nothing for any other value. Equal states must have equal keys, so there a dict is sorted.
    pub(crate) fn rare_items(
        &self,
        value: Value,
        is_state: bool,
    ) -> Fallible<Option<(Nest, Vec<Value>)>> {
        let words = |words: Vec<i64>| Vec::from_iter(words.into_iter().map(Value::Int));
        Ok(Some(match value {
            Value::Float(float) => (Nest::Float, words(vec![float.get().to_bits() as i64])),
            Value::Big(_) => (Nest::Big, words(words_of(&*self.exact(value)?))),
            Value::Fraction(_) => (Nest::Fraction, words(words_of(&*self.exact(value)?))),
            Value::Set(set) => (Nest::Set, self.ascending(set)?),
            Value::Dict(dict) => {
                let _scratch = self.meter.lend(3 * self.table(dict).len() * size_of::<Value>())?;
                let mut pairs = Vec::from_iter(self.table(dict).pairs().map(<[Value; 2]>::from));
                if is_state {
                    super::sort_by(
                        &self.meter,
                        &mut pairs,
                        |pair| pair[0],
                        |a, b| self.order_in_set(a, b),
                    )?;
                }
                (Nest::Dict, pairs.into_flattened())
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn new_nest(&mut self, nest: Nest, items: &[Value]) -> Fallible<Value> {
        let words = || Vec::from_iter(items.iter().filter_map(|item| item.as_integer()));
        let class = match nest {
            Nest::Tuple => return self.new_tuple(items),
            Nest::Sum => return self.new_run(items).map(Value::Sum),
            Nest::Float => return Value::float(f64::from_bits(words()[0] as u64)),
            Nest::Big => return self.new_integer(number_of(&words()).into_parts().0),
            Nest::Fraction => {
                let number = number_of(&words());
                self.meter.spend(fraction_steps(&number, &number))?;
                return self.new_fraction(number);
            }
            Nest::Set => Type::Set,
            Nest::Dict => Type::Dict,
        };
        let table = self.new_table(class, Value::None)?;
        for entry in items.chunks(if nest == Nest::Set { 1 } else { 2 }) {
            let value = match *entry {
                [_] if nest == Nest::Dict => {
                    return Err(Fault::new("the last key of a dict has no value"));
                }
                _ => entry.get(1).copied().unwrap_or(Value::None),
            };
            self.insert(table, entry[0], value)?;
        }
        self.freeze_table(table)?;
        Ok(if nest == Nest::Set { Value::Set(table) } else { Value::Dict(table) })
    }
}
