//! Values as text, as Python's `str` and `repr` write them.

use std::fmt::{self, Write};

use perfectplay_search::Lease;

use super::compare::Depth;
use super::{Heap, Steps, Value};
use crate::data::write_quoted;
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
                None => printer.repr(*value, Depth::MOST)?,
            }
        }
        Ok(printer.out)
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

    fn repr(&mut self, value: Value, depth: Depth) -> Fallible<()> {
        let (heap, depth) = (self.heap, depth.inner()?);
        match value {
            Value::None => self.text("None"),
            Value::Bool(flag) => self.text(if flag != 0 { "True" } else { "False" }),
            Value::Int(integer) => self.write(|out| write!(out, "{integer}")),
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
            Value::Score(run) => match heap.cells(run) {
                &[points, Value::None] => self.values(["Score(", ")"], &[points], depth),
                both => self.values(["Score(", ")"], both, depth),
            },
            Value::List(list) => self.values(["[", "]"], heap.list(list), depth),
            Value::Range(run) => {
                let shown = if let Steps { step: 1, .. } = heap.steps(run) { 2 } else { 3 };
                self.values(["range(", ")"], &heap.cells(run)[..shown], depth)
            }
            Value::Set(set) if heap.table(set).len() == 0 => self.text("set()"),
            Value::Set(set) => self.values(["{", "}"], &heap.ascending(set)?, depth),
            Value::Dict(dict) => {
                self.list(["{", "}"], heap.table(dict).pairs(), |this, (key, value)| {
                    this.repr(key, depth)?;
                    this.text(": ")?;
                    this.repr(value, depth)
                })
            }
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
