//! Equality, order and hashes, as Python defines them.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

use perfectplay_search::{Fraction, fraction_bytes};

use super::table::Entry;
use super::{Heap, Steps, Value};
use crate::data::HASHER;
use crate::syntax::Type;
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
            (Value::Method(_) | Value::Values(_), _) | (_, Value::Method(_) | Value::Values(_)) => {
                Err(cannot_compare(a, b))
            }
            _ if a == b => Ok(true),
            (Value::Tuple(a), Value::Tuple(b)) | (Value::Sum(a), Value::Sum(b)) => {
                equal_items(self.cells(a), self.cells(b))
            }
            (Value::Record(a), Value::Record(b)) => Ok(a.number() == b.number()
                && equal_items(self.cells(a.values()), self.cells(b.values()))?),
            (Value::Deque(a), Value::Deque(b)) => {
                let (a, b) = (&self.deque(a).items, &self.deque(b).items);
                Ok(a.len() == b.len() && self.first_difference(a, b, depth)?.is_none())
            }
            (Value::List(a), Value::List(b)) => equal_items(self.list(a), self.list(b)),
            (Value::Text(_), Value::Text(_)) => Ok(self.order_texts(a, b)?.is_eq()),
            _ if let Some(order) = self.order_counters(a, b)? => Ok(order == Some(Ordering::Equal)),
            (Value::Dict(a), Value::Dict(b)) => Ok(self.table(a).len() == self.table(b).len()
                && self.is_within(Value::Items(a), Value::Items(b), depth)?),
            _ if is_like_set(a) && is_like_set(b) => {
                Ok(self.len(a) == self.len(b) && self.is_within(a, b, depth)?)
            }
            (Value::Range(a), Value::Range(b)) => Ok(same_items(self.steps(a), self.steps(b))),
            _ if a.is_number() && b.is_number() => Ok(self.order_numbers(a, b)?.is_eq()),
            (Value::Conway(form), other) | (other, Value::Conway(form)) if other.is_number() => {
                Ok(self
                    .conway_number(form)
                    .is_some_and(|number| self.exact(other).is_ok_and(|other| *other == number)))
            }
            _ => Ok(false),
        }
    }

    fn first_difference<'v>(
        &self,
        a: impl IntoIterator<Item = &'v Value>,
        b: impl IntoIterator<Item = &'v Value>,
        depth: Depth,
    ) -> Fallible<Option<[Value; 2]>> {
        for (&a, &b) in a.into_iter().zip(b) {
            self.meter.spend(1)?;
            if !self.equal_within(a, b, depth)? {
                return Ok(Some([a, b]));
            }
        }
        Ok(None)
    }

    /// Whether `outer` has every member of `inner`.
    fn is_within(&self, inner: Value, outer: Value, depth: Depth) -> Fallible<bool> {
        let table = |value| match value {
            Value::Set(table) | Value::Keys(table) | Value::Items(table) => table,
            _ => unreachable!("both are like sets"),
        };
        for &Entry { key, value, .. } in &self.table(table(inner)).entries {
            self.meter.spend(1)?;
            let is_in = match (inner, outer) {
                _ if key == Value::Unset => true,
                (Value::Items(_), Value::Items(outer)) => match self.lookup(outer, key)? {
                    Some(other) => self.equal_within(value, other, depth)?,
                    None => false,
                },
                (Value::Items(_), _) | (_, Value::Items(_)) => {
                    return Err(
                        cannot_compare(inner, outer).help("write `set(...)` around the items")
                    );
                }
                _ => self.lookup(table(outer), key)?.is_some(),
            };
            if !is_in {
                return Ok(false);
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

    /// Nothing for two sets of which neither holds the other, and the like.
    pub(crate) fn order(&self, a: Value, b: Value) -> Fallible<Option<Ordering>> {
        self.order_within(a, b, Depth::MOST, false)
    }

    pub(crate) fn is_less(&self, a: Value, b: Value) -> Fallible<bool> {
        Ok(self.order(a, b)? == Some(Ordering::Less))
    }

    /// The members of a set may have types that `<` cannot compare. Those go by their type.
    pub(super) fn order_in_set(&self, a: Value, b: Value) -> Fallible<Option<Ordering>> {
        self.order_within(a, b, Depth::MOST, true)
    }

    /// A total order of what a set may hold. Nothing for two tuples or sums, which have their own.
    fn order_any(&self, a: Value, b: Value, depth: Depth) -> Fallible<Option<Ordering>> {
        let rank = |value: Value| (!value.is_number(), value.kind());
        let contents = |value: Value| match value {
            Value::Record(record) => Ok(self.cells(record.values()).to_vec()),
            _ => Fallible::Ok(self.rare_items(value, true)?.unwrap_or_default().1),
        };
        Ok(match (a, b) {
            _ if rank(a) != rank(b) => Some(rank(a).cmp(&rank(b))),
            (Value::Tuple(_) | Value::Sum(_) | Value::List(_), _) => None,
            (Value::Conway(a), Value::Conway(b)) => {
                Some(self.conway_text(a, 1 << 16)?.cmp(&self.conway_text(b, 1 << 16)?))
            }
            _ => {
                let (a, b) = (contents(a)?, contents(b)?);
                let _both = self.meter.lend(size_of_val(&a[..]) + size_of_val(&b[..]))?;
                match self.first_difference(&a, &b, depth)? {
                    Some([a, b]) => self.order_within(a, b, depth, true)?,
                    None => Some(a.len().cmp(&b.len())),
                }
            }
        })
    }

    /// If both are `Counter`s: how they compare, with missing counts as 0.
    fn order_counters(&self, a: Value, b: Value) -> Fallible<Option<Option<Ordering>>> {
        let (Value::Dict(a), Value::Dict(b)) = (a, b) else { return Ok(None) };
        if [a, b].iter().any(|&dict| self.table(dict).class != Type::Counter) {
            return Ok(None);
        }
        let mut all = Ordering::Equal;
        for (key, _) in self.table(a).pairs().chain(self.table(b).pairs()) {
            let count = |dict| Fallible::Ok(self.lookup(dict, key)?.unwrap_or(Value::Int(0)));
            match self.order_numbers(count(a)?, count(b)?)? {
                order if order.is_ne() && order == all.reverse() => return Ok(Some(None)),
                order => all = all.then(order),
            }
        }
        Ok(Some(Some(all)))
    }

    fn order_within(
        &self,
        a: Value,
        b: Value,
        depth: Depth,
        is_total: bool,
    ) -> Fallible<Option<Ordering>> {
        let depth = depth.inner()?;
        let (a, b) = match (a, b) {
            (Value::Int(_) | Value::Bool(_), Value::Int(_) | Value::Bool(_)) => {
                return Ok(Some(a.as_integer().cmp(&b.as_integer())));
            }
            (Value::Char(_) | Value::Text(_), Value::Char(_) | Value::Text(_)) => {
                return self.order_texts(a, b).map(Some);
            }
            _ if a.is_number() && b.is_number() => return self.order_numbers(a, b).map(Some),
            _ if is_total && let Some(order) = self.order_any(a, b, depth)? => {
                return Ok(Some(order));
            }
            (Value::Conway(_), other) | (other, Value::Conway(_))
                if other.is_number() || a.kind() == b.kind() =>
            {
                return self.order_conway(a, b);
            }
            _ if let Some(order) = self.order_counters(a, b)? => return Ok(order),
            _ if is_like_set(a) && is_like_set(b) => {
                let order = self.len(a).cmp(&self.len(b));
                let (inner, outer) = if order.is_le() { (a, b) } else { (b, a) };
                return Ok(self.is_within(inner, outer, depth)?.then_some(order));
            }
            (Value::Tuple(a), Value::Tuple(b)) | (Value::Sum(a), Value::Sum(b)) => {
                (self.cells(a), self.cells(b))
            }
            (Value::List(a), Value::List(b)) => (self.list(a), self.list(b)),
            _ => return Err(cannot_compare(a, b)),
        };
        match self.first_difference(a, b, depth)? {
            Some([a, b]) => self.order_within(a, b, depth, is_total),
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
            Value::Tuple(run) | Value::Sum(run) => {
                self.meter.spend(run.len())?;
                hasher.write_usize(run.len());
                for &item in self.cells(run) {
                    self.add_to_hash(hasher, item, depth.inner()?)?;
                }
            }
            Value::Record(record) => {
                self.add_to_hash(hasher, Value::Tuple(record.values()), depth)?
            }
            // Equal numbers have equal hashes, whatever their types.
            Value::Float(float) if float.get().is_infinite() => {
                hasher.write_u64(float.get().to_bits())
            }
            Value::Big(_) | Value::Float(_) | Value::Fraction(_) => {
                self.hash_exact(hasher, &*self.exact(key)?)?
            }
            Value::Conway(form) => match self.conway_number(form) {
                Some(number) => self.hash_exact(hasher, &number)?,
                None => hasher.write_i64(form),
            },
            Value::Native(native) => native.hash(hasher),
            Value::Set(table) | Value::Dict(table) if self.table(table).is_hashable => {
                let mut sum = 0_u64;
                for (key, value) in self.table(table).pairs() {
                    self.meter.spend(8)?;
                    let mut entry = HASHER.build_hasher();
                    [key, value]
                        .into_iter()
                        .try_for_each(|part| self.add_to_hash(&mut entry, part, depth.inner()?))?;
                    sum = sum.wrapping_add(entry.finish());
                }
                hasher.write_u64(sum);
            }
            _ => {
                let message =
                    format!("{} cannot be in a set, or the key of a dict or a cache", key.kind());
                return Err(Fault::new(message).help("use a tuple or a `frozenset`"));
            }
        }
        Ok(())
    }

    fn hash_exact(&self, hasher: &mut impl Hasher, number: &Fraction) -> Fallible<()> {
        match i64::try_from(number.numerator()) {
            Ok(integer) if number.is_int() => hasher.write_i64(integer),
            _ => (number.numerator(), number.denominator()).hash(hasher),
        }
        self.meter.spend(fraction_bytes(number) / 16)
    }
}

/// The keys and the items of a dict compare as sets do.
fn is_like_set(value: Value) -> bool {
    matches!(value, Value::Set(_) | Value::Keys(_) | Value::Items(_))
}

fn same_items(a: Steps, b: Steps) -> bool {
    a.len() == b.len() && (0..a.len().min(2)).all(|index| a.at(index) == b.at(index))
}

fn cannot_compare(a: Value, b: Value) -> Fault {
    Fault::new(format!("{} cannot be compared with {}", a.kind(), b.kind()))
}
