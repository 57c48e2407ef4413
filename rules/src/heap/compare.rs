//! Equality, order and hashes, as Python defines them.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use super::{Handle, Heap, Steps, Value};
use crate::data::HASHER;
use crate::{Fallible, Fault};

/// How many levels of a value an operation will follow. A list can even hold itself.
#[derive(Clone, Copy)]
pub(super) struct Depth(pub(super) usize);

impl Depth {
    pub(super) const MOST: Self = Self(200);

    #[inline]
    pub(super) fn inner(self) -> Fallible<Self> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| {
            let help = "a state, a case or a parameter may have 32 levels, and other values 200";
            Fault::limit("a value is nested too deeply").help(help)
        })
    }
}

impl Heap {
    #[inline]
    pub(crate) fn equal(&self, a: Value, b: Value) -> Fallible<bool> {
        self.equal_within(a, b, Depth::MOST)
    }

    #[inline]
    fn equal_within(&self, a: Value, b: Value, depth: Depth) -> Fallible<bool> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => Ok(a == b),
            (Value::Char(a), Value::Char(b)) => Ok(a == b),
            _ => self.equal_others(a, b, depth.inner()?),
        }
    }

    fn equal_others(&self, a: Value, b: Value, depth: Depth) -> Fallible<bool> {
        let equal_items = |a: &[Value], b: &[Value]| {
            Ok(a.len() == b.len() && self.first_difference(a, b, depth)?.is_none())
        };
        match (a, b) {
            (Value::Method(_), _) | (_, Value::Method(_)) => Err(cannot_compare(a, b)),
            _ if a.viewed().is_some() || b.viewed().is_some() => Err(cannot_compare(a, b)),
            _ if a == b => Ok(true),
            (Value::Tuple(a), Value::Tuple(b))
            | (Value::Sum(a), Value::Sum(b))
            | (Value::Score(a), Value::Score(b)) => equal_items(self.cells(a), self.cells(b)),
            (Value::List(a), Value::List(b)) => equal_items(self.list(a), self.list(b)),
            (Value::Text(_), Value::Text(_)) => Ok(self.order_texts(a, b)?.is_eq()),
            (Value::Set(a), Value::Set(b)) | (Value::Dict(a), Value::Dict(b)) => {
                Ok(self.table(a).len() == self.table(b).len() && self.is_within(a, b, depth)?)
            }
            (Value::Range(a), Value::Range(b)) => Ok(same_items(self.steps(a), self.steps(b))),
            _ => Ok(a.as_integer().is_some() && a.as_integer() == b.as_integer()),
        }
    }

    fn first_difference(
        &self,
        a: &[Value],
        b: &[Value],
        depth: Depth,
    ) -> Fallible<Option<[Value; 2]>> {
        for (&a, &b) in a.iter().zip(b) {
            self.meter.spend(1)?;
            if !self.equal_within(a, b, depth)? {
                return Ok(Some([a, b]));
            }
        }
        Ok(None)
    }

    /// Whether `outer` has every entry of `inner`.
    fn is_within(&self, inner: Handle, outer: Handle, depth: Depth) -> Fallible<bool> {
        for entry in &self.table(inner).entries {
            self.meter.spend(1)?;
            let (key, value) = (entry.key, entry.value);
            if key == Value::Unset {
                continue;
            }
            match self.lookup(outer, key)? {
                Some(other) if self.equal_within(value, other, depth)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn order_texts(&self, a: Value, b: Value) -> Fallible<Ordering> {
        let (a, b) = (self.text(a)?, self.text(b)?);
        let common = a.iter().zip(&*b).take_while(|(a, b)| a == b).count();
        self.meter.spend(common / 4)?;
        Ok(a.get(common).cmp(&b.get(common)))
    }

    /// Nothing for two sets of which neither holds the other.
    pub(crate) fn order(&self, a: Value, b: Value) -> Fallible<Option<Ordering>> {
        self.order_within(a, b, Depth::MOST, |a, b| Err(cannot_compare(a, b)))
    }

    /// The members of a set may have types that `<` cannot compare. Those go by their type.
    pub(super) fn order_in_set(&self, a: Value, b: Value) -> Fallible<Option<Ordering>> {
        let rank = |value: Value| (value.as_integer().is_none(), value.kind());
        self.order_within(a, b, Depth::MOST, |a, b| Ok(rank(a).cmp(&rank(b))))
    }

    fn order_within(
        &self,
        a: Value,
        b: Value,
        depth: Depth,
        otherwise: impl Fn(Value, Value) -> Fallible<Ordering>,
    ) -> Fallible<Option<Ordering>> {
        let depth = depth.inner()?;
        let (a, b) = match (a, b) {
            (Value::Int(_) | Value::Bool(_), Value::Int(_) | Value::Bool(_)) => {
                return Ok(Some(a.as_integer().cmp(&b.as_integer())));
            }
            (Value::Char(_) | Value::Text(_), Value::Char(_) | Value::Text(_)) => {
                return self.order_texts(a, b).map(Some);
            }
            (Value::Set(a), Value::Set(b)) => {
                let order = self.table(a).len().cmp(&self.table(b).len());
                let (inner, outer) = if order.is_le() { (a, b) } else { (b, a) };
                return Ok(self.is_within(inner, outer, depth)?.then_some(order));
            }
            (Value::Tuple(a), Value::Tuple(b)) | (Value::Sum(a), Value::Sum(b)) => {
                (self.cells(a), self.cells(b))
            }
            (Value::List(a), Value::List(b)) => (self.list(a), self.list(b)),
            _ => return otherwise(a, b).map(Some),
        };
        match self.first_difference(a, b, depth)? {
            Some([a, b]) => self.order_within(a, b, depth, otherwise),
            None => Ok(Some(a.len().cmp(&b.len()))),
        }
    }

    pub(super) fn hash(&self, key: Value) -> Fallible<u64> {
        let mut hasher = HASHER.build_hasher();
        self.meter.spend(8)?;
        self.add_to_hash(&mut hasher, key, Depth::MOST)?;
        Ok(hasher.finish())
    }

    fn add_to_hash(&self, hasher: &mut impl Hasher, key: Value, depth: Depth) -> Fallible<()> {
        match key {
            Value::None => hasher.write_i64(i64::MIN),
            Value::Bool(integer) | Value::Int(integer) => hasher.write_i64(integer),
            Value::Char(_) | Value::Text(_) => {
                let characters = self.text(key)?;
                self.meter.spend(characters.len())?;
                characters.hash(hasher);
            }
            Value::Tuple(run) | Value::Sum(run) | Value::Score(run) => {
                self.meter.spend(run.len())?;
                hasher.write_usize(run.len());
                for &item in self.cells(run) {
                    self.add_to_hash(hasher, item, depth.inner()?)?;
                }
            }
            _ => {
                let message = format!("{} cannot be in a set, or the key of a dict", key.kind());
                return Err(Fault::new(message).help("use a tuple"));
            }
        }
        Ok(())
    }
}

fn same_items(a: Steps, b: Steps) -> bool {
    a.len() == b.len() && (0..a.len().min(2)).all(|index| a.at(index) == b.at(index))
}

fn cannot_compare(a: Value, b: Value) -> Fault {
    Fault::new(format!("{} cannot be compared with {}", a.kind(), b.kind()))
}
