//! Values as text, as Python's `str` and `repr` write them.

use std::fmt::{self, Write};

use perfectplay_search::{Lease, fraction_steps};

use super::compare::Depth;
use super::{Handle, Heap, Steps, Value, sort_by};
use crate::data::{float_text, write_quoted};
use crate::syntax::Type;
use crate::{Fallible, Fault};

/// The longest text that is made of values. An answer of this size still fits one reply.
const MOST_BYTES: usize = 4_000_000;

struct Printer<'a> {
    heap: &'a Heap,
    out: String,
    most_bytes: usize,
    /// It covers `out`.
    lease: Option<Lease>,
    /// Why more memory was refused.
    refusal: Option<Fault>,
}

impl Heap {
    /// The `str` of each value, with `separator` between them.
    pub(crate) fn print(&self, values: &[Value], separator: &str) -> Fallible<String> {
        let mut printer = Printer::new(self, MOST_BYTES);
        for (index, value) in values.iter().enumerate() {
            printer.text(if index == 0 { "" } else { separator })?;
            match self.as_text(*value) {
                Some(text) => {
                    printer.write(|out| text.iter().try_for_each(|&c| out.write_char(c)))?
                }
                None if let Value::Fraction(_) = value => {
                    printer.exact(*value, ["", "/", ""], false)?
                }
                None => printer.repr(*value, Depth::MOST)?,
            }
        }
        Ok(printer.out)
    }

    pub(crate) fn repr(&self, value: Value) -> Fallible<String> {
        let mut printer = Printer::new(self, MOST_BYTES);
        printer.repr(value, Depth::MOST).map(|()| printer.out)
    }

    /// The start of its `repr`, for messages.
    pub(crate) fn shown(&self, value: Value) -> String {
        let mut printer = Printer::new(self, 80);
        match printer.repr(value, Depth::MOST) {
            Ok(()) => printer.out,
            Err(_) if printer.out.is_empty() => value.kind().to_owned(),
            Err(_) => printer.out + "…",
        }
    }
}

impl Write for Printer<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if self.out.len() + piece.len() > self.most_bytes {
            return Err(fmt::Error);
        }
        if piece.len() > self.out.capacity() - self.out.len() {
            self.grow(piece.len()).map_err(|fault| {
                self.refusal = Some(fault);
                fmt::Error
            })?;
        }
        self.out.write_str(piece)
    }
}

impl<'a> Printer<'a> {
    fn new(heap: &'a Heap, most_bytes: usize) -> Self {
        Self { heap, out: String::new(), most_bytes, lease: None, refusal: None }
    }

    fn grow(&mut self, least: usize) -> Fallible<()> {
        let more = least.max(self.out.len()).max(32);
        let lease = self.heap.meter.lend(self.out.len() + more)?;
        self.out.reserve_exact(more);
        self.lease = lease;
        Ok(())
    }

    fn write(&mut self, write: impl FnOnce(&mut Self) -> fmt::Result) -> Fallible<()> {
        let before = self.out.len();
        let too_long = || Fault::limit("the text is longer than the limit of 4 MB");
        write(self).map_err(|_| self.refusal.take().unwrap_or_else(too_long))?;
        self.heap.meter.spend(4 + self.out.len() - before)
    }

    fn text(&mut self, text: &str) -> Fallible<()> {
        self.write(|out| out.write_str(text))
    }

    fn list<T>(
        &mut self,
        [opening, closing]: [&str; 2],
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Fallible<()>,
    ) -> Fallible<()> {
        self.text(opening)?;
        for (index, item) in items.into_iter().enumerate() {
            self.text(if index == 0 { "" } else { ", " })?;
            each(self, item)?;
        }
        self.text(closing)
    }

    fn values(&mut self, brackets: [&str; 2], items: &[Value], depth: Depth) -> Fallible<()> {
        self.list(brackets, items, |this, &item| this.repr(item, depth))
    }

    /// Its numerator, and unless that is all, its denominator, each after its `text`.
    fn exact(
        &mut self,
        value: Value,
        [before, between, after]: [&str; 3],
        is_whole: bool,
    ) -> Fallible<()> {
        let number = self.heap.exact(value)?;
        self.heap.meter.spend(fraction_steps(&number, &number))?;
        self.write(|out| write!(out, "{before}{}", number.numerator()))?;
        if is_whole || !number.is_int() {
            self.write(|out| write!(out, "{between}{}", number.denominator()))?;
        }
        self.text(after)
    }

    fn record(&mut self, class: Type, fields: &[Value], depth: Depth) -> Fallible<()> {
        let opening = format!("{}(", class.name());
        match (class, fields) {
            (Type::Ending, &[Value::Int(result)]) => {
                self.text(["LOSS", "DRAW", "WIN"][(result + 1) as usize])
            }
            (Type::Score, &[points, Value::None]) => self.values([&opening, ")"], &[points], depth),
            (Type::Play, &[kind, repeats, partisan]) => {
                self.values([&opening, ", repeats="], &[kind], depth)?;
                self.values(["", ", partisan="], &[repeats], depth)?;
                self.values(["", ")"], &[partisan], depth)
            }
            (Type::Approx, _) => {
                let fault = Fault::new(
                    "inside a string or another value, an `Approx` would lose its tolerance",
                );
                Err(fault.help("return it as the answer or as one item of it, as in `return \"Case #1:\", Approx(x, 6)`"))
            }
            (Type::AnyOf, _) => {
                let fault = Fault::new(
                    "inside a string or another value, an `AnyOf` would lose its other outputs",
                );
                Err(fault.help("return it as the answer or as one item of it, as in `return \"YES\", AnyOf(winning)`"))
            }
            (Type::Cache | Type::Class, _) => Err(Fault::new("a type cannot be printed")),
            _ => self.values([&opening, ")"], fields, depth),
        }
    }

    fn dict(&mut self, dict: Handle, depth: Depth) -> Fallible<()> {
        let (heap, table) = (self.heap, self.heap.table(dict));
        let _copy = heap.meter.lend(2 * table.len() * size_of::<Value>())?;
        heap.meter.spend(table.len())?;
        let mut pairs = Vec::from_iter(table.pairs());
        let brackets = match (table.class, table.factory) {
            (Type::Counter, _) if pairs.is_empty() => ["Counter(".to_owned(), ")".to_owned()],
            (Type::Counter, _) => {
                pairs.reverse();
                sort_by(&heap.meter, &mut pairs, |pair| pair.1, |a, b| heap.order(a, b))?;
                pairs.reverse();
                ["Counter({".to_owned(), "})".to_owned()]
            }
            (Type::DefaultDict, Value::Native(factory))
                if let Some(class) = factory.class().filter(|&class| class <= Type::Dict) =>
            {
                [format!("defaultdict(<class '{}'>, {{", class.name()), "})".to_owned()]
            }
            (Type::DefaultDict, _) => {
                return Err(
                    Fault::new("a function cannot be printed").help("print `dict(...)` of it")
                );
            }
            _ => ["{".to_owned(), "}".to_owned()],
        };
        self.list([&brackets[0], &brackets[1]], pairs, |this, (key, value)| {
            this.repr(key, depth)?;
            this.text(": ")?;
            this.repr(value, depth)
        })
    }

    fn repr(&mut self, value: Value, depth: Depth) -> Fallible<()> {
        let (heap, depth) = (self.heap, depth.inner()?);
        match value {
            Value::None => self.text("None"),
            Value::Bool(flag) => self.text(if flag != 0 { "True" } else { "False" }),
            Value::Int(integer) => self.write(|out| write!(out, "{integer}")),
            Value::Big(_) => self.exact(value, [""; 3], false),
            Value::Fraction(_) => self.exact(value, ["Fraction(", ", ", ")"], true),
            Value::Float(float) => {
                heap.meter.spend(100).and_then(|()| self.text(&float_text(float.get())))
            }
            Value::Conway(form) => {
                self.text(&heap.conway_text(form, self.most_bytes.min(1 << 16))?)
            }
            Value::Char(_) | Value::Text(_) => {
                let characters = heap.text(value)?;
                // Finding whether such a character needs an escape is slow.
                let shown = characters.iter().take(self.most_bytes);
                heap.meter.spend(24 * shown.filter(|c| !c.is_ascii()).count())?;
                self.write(|out| write_quoted(out, characters.iter().copied()))
            }
            Value::Tuple(run) if run.len() == 1 => self.values(["(", ",)"], heap.cells(run), depth),
            Value::Tuple(run) => self.values(["(", ")"], heap.cells(run), depth),
            Value::Sum(run) => self.values(["Sum(", ")"], heap.cells(run), depth),
            Value::Record(record) => {
                self.record(record.class(), heap.cells(record.values()), depth)
            }
            Value::Deque(deque) => {
                let deque = heap.deque(deque);
                let closing =
                    deque.most.map_or("])".to_owned(), |most| format!("], maxlen={most})"));
                self.list(["deque([", &closing], &deque.items, |this, &item| this.repr(item, depth))
            }
            Value::List(list) => self.values(["[", "]"], heap.list(list), depth),
            Value::Range(run) => {
                let shown = if let Steps { step: 1, .. } = heap.steps(run) { 2 } else { 3 };
                self.values(["range(", ")"], &heap.cells(run)[..shown], depth)
            }
            Value::Set(set) => {
                let brackets = match (heap.table(set).class, heap.table(set).len()) {
                    (Type::Set, 0) => ["set(", ")"],
                    (Type::Set, _) => ["{", "}"],
                    (_, 0) => ["frozenset(", ")"],
                    _ => ["frozenset({", "})"],
                };
                self.values(brackets, &heap.ascending(set)?, depth)
            }
            Value::Dict(dict) => self.dict(dict, depth),
            view @ (Value::Keys(dict) | Value::Values(dict) | Value::Items(dict)) => {
                let opening = match view {
                    Value::Keys(_) => "dict_keys([",
                    Value::Values(_) => "dict_values([",
                    _ => "dict_items([",
                };
                self.list(
                    [opening, "])"],
                    heap.table(dict).pairs(),
                    |this, (key, value)| match view {
                        Value::Keys(_) => this.repr(key, depth),
                        Value::Values(_) => this.repr(value, depth),
                        _ => this.values(["(", ")"], &[key, value], depth),
                    },
                )
            }
            Value::Generator(_) => {
                Err(Fault::new("a generator cannot be printed")
                    .help("make it a list with `list(...)`"))
            }
            _ => Err(Fault::new(format!("{} cannot be printed", value.kind()))),
        }
    }
}
