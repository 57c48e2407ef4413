//! The results of top-level functions that have `@cache`.
//!
//! The top level is frozen, so each heap keeps them for itself, from case to case. That must not
//! show. So a result is used only for arguments of the very same types, and nothing may change it.

use super::compare::Depth;
use super::{Handle, Heap, Object, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault};

#[derive(Clone, Default)]
pub(super) struct Memo {
    /// A dict from a function's own dict and the arguments, to the arguments and the result.
    pub(super) results: Option<Value>,
    /// Whether it holds something that ends with the case: a shared value, or one of Conway's.
    pub(super) is_of_case: bool,
    /// `moves` has results of its own, since a call from `answer` may have asked for a value.
    is_searching: bool,
}

impl Heap {
    /// What has been remembered for `arguments` by the function that has the dict `own`.
    pub(crate) fn recall(&mut self, own: Handle, arguments: Value) -> Fallible<Option<Value>> {
        let known = self.lookup(own, self.own_key(arguments))?;
        let (None, Some(Value::Dict(results))) = (known, self.memo.results) else {
            return Ok(known);
        };
        let key = self.memo_key(own, arguments)?;
        let Some(Value::Tuple(entry)) = self.lookup(results, key)? else { return Ok(None) };
        let entry = self.cells(entry);
        Ok(self.are_alike(entry[0], arguments)?.then_some(entry[1]))
    }

    pub(crate) fn memorize(
        &mut self,
        own: Handle,
        arguments: Value,
        result: Value,
    ) -> Fallible<()> {
        if result.is_generator() {
            let fault = Fault::new(
                "a cached function returns a generator, which only the first caller could use",
            );
            return Err(fault.help("return a tuple, or remove `@cache`"));
        } else if !Value::Dict(own).is_frozen() {
            return self.insert(own, self.own_key(arguments), result);
        }
        let entry = self.new_tuple(&[arguments, result])?;
        self.lock(entry, Depth::MOST)?;
        let results = match self.memo.results {
            Some(Value::Dict(results)) => results,
            _ => self.new_table(Type::Dict, Value::None)?,
        };
        self.memo.results = Some(Value::Dict(results));
        let key = self.memo_key(own, arguments)?;
        self.insert(results, key, entry)
    }

    /// As in CPython, a lone integer is not taken for an equal number of another type.
    fn own_key(&self, arguments: Value) -> Value {
        match self.as_items(arguments) {
            Some(&[only]) if self.type_of(only) == Type::Int => only,
            _ => arguments,
        }
    }

    fn memo_key(&mut self, own: Handle, arguments: Value) -> Fallible<Value> {
        let function = 2 * i64::from(own.index()) + i64::from(self.memo.is_searching);
        self.new_tuple(&[Value::Int(function), arguments])
    }

    /// Says whether `moves` runs from now on.
    #[inline]
    pub(crate) fn set_searching(&mut self, is_searching: bool) {
        self.memo.is_searching = is_searching;
    }

    pub(crate) fn forget_cached_results(&mut self) {
        self.memo.results = None;
    }

    pub(crate) fn has_cached_results(&self) -> bool {
        self.memo.results.is_some()
    }

    /// Whether two equal values have the same types throughout, and dicts in the same order.
    fn are_alike(&self, a: Value, b: Value) -> Fallible<bool> {
        if a == b || self.type_of(a) != self.type_of(b) || matches!(a, Value::Float(_)) {
            return Ok(a == b);
        }
        for (a, b) in self.contents(a)?.into_iter().zip(self.contents(b)?) {
            if !self.equal(a, b)? || !self.are_alike(a, b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn contents(&self, value: Value) -> Fallible<Vec<Value>> {
        self.meter.spend(
            4 + self
                .len(value)
                .filter(|_| !matches!(value, Value::Range(_) | Value::Text(_)))
                .unwrap_or(0),
        )?;
        Ok(match value {
            Value::Tuple(run) | Value::Sum(run) => self.cells(run).to_vec(),
            Value::Record(record) => self.cells(record.values()).to_vec(),
            Value::List(list) => self.list(list).to_vec(),
            Value::Set(set) => self.ascending(set)?,
            Value::Dict(dict) => self.table(dict).pairs().flat_map(<[Value; 2]>::from).collect(),
            _ => Vec::new(),
        })
    }

    fn lock(&mut self, value: Value, depth: Depth) -> Fallible<()> {
        match value {
            _ if let Some(slot) = value.slot() => {
                self.memo.is_of_case |= slot > 0;
                return Ok(());
            }
            Value::Int(_) => return Ok(()),
            Value::Conway(_) => self.memo.is_of_case = true,
            Value::List(handle) | Value::Set(handle) | Value::Dict(handle) => {
                let watch =
                    self.own.objects[handle.index() as usize].watch().expect("these have one");
                watch.lock();
            }
            Value::Function(function) if function.values().is_frozen() => {}
            Value::Function(_)
            | Value::Method(_)
            | Value::Generator(_)
            | Value::Deque(_)
            | Value::Keys(_)
            | Value::Values(_)
            | Value::Items(_) => {
                let fault = Fault::new(format!(
                    "a cached function at the top level cannot take or return {}",
                    value.kind()
                ));
                return Err(fault.help("define it inside the function that calls it"));
            }
            _ => {}
        }
        let contents = self.contents(value)?;
        let _copy = self.meter.lend(size_of_val(&contents[..]))?;
        contents.into_iter().try_for_each(|item| self.lock(item, depth.inner()?))
    }

    /// Drops all that is valid only during one case.
    pub(crate) fn end_case(&mut self) {
        if std::mem::take(&mut self.memo.is_of_case) {
            self.forget_cached_results();
        }
        self.forms = Default::default();
        self.detach_after(0);
    }
}

impl Object {
    pub(super) fn watch(&mut self) -> Option<&mut super::Watch> {
        match self {
            Self::List { watch, .. } => Some(watch),
            Self::Table(table) => Some(&mut table.watch),
            _ => None,
        }
    }
}
