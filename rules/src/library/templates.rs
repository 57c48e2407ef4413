//! Fills in templates: `%` on a string, and `str.format`.

use super::builtin::{Builtin, function};
use super::format::{Spec, formatted, take_count, take_one_of};
use super::numbers::measured;
use super::sequences::index;
use crate::heap::{Heap, Value};
use crate::{Fallible, Fault};

/// It gets the template, a tuple of the positional values and a dict of the named ones.
pub(super) const BUILTINS: &[Builtin] = &[function("_fill", 3..=3, |heap, a| {
    let template = characters(heap, a[0])?;
    let filled = Fields { values: a[1], named: a[2], next: Some(0) }.fill(heap, &template, true)?;
    heap.new_text(filled)
})];

fn characters(heap: &mut Heap, text: Value) -> Fallible<Vec<char>> {
    let mut copy = heap.buffer(heap.text(text)?.len())?;
    copy.extend_from_slice(&heap.text(text)?);
    Ok(copy)
}

fn append(heap: &mut Heap, out: &mut Vec<char>, text: Value) -> Fallible<()> {
    let len = heap.text(text)?.len();
    heap.meter.reserve(out, len)?;
    out.extend_from_slice(&heap.text(text)?);
    Ok(())
}

/// `str` or `repr` of a value.
fn converted(heap: &mut Heap, value: Value, letter: char) -> Fallible<Value> {
    heap.text_of(&if letter == 'r' { heap.repr(value)? } else { heap.print(&[value], "")? })
}

/// `template % values`.
pub(super) fn percent(heap: &mut Heap, template: Value, values: Value) -> Fallible<Value> {
    let (template, mut out) = (characters(heap, template)?, Vec::new());
    let mut unused =
        if let Value::Tuple(_) = values { heap.items(values)? } else { vec![values] }.into_iter();
    let mut next = || {
        unused
            .next()
            .ok_or_else(|| Fault::new("the template has more fields than there are values"))
    };
    let text = &mut &template[..];
    while let Some(&first) = text.split_off_first() {
        if first != '%' || take_one_of(text, "%").is_some() {
            append(heap, &mut out, first.into())?;
            continue;
        }
        let mut named = None;
        if let (Some('('), Some(end)) = (text.first(), text.iter().position(|&next| next == ')')) {
            let key = heap.text_of(&String::from_iter(&text[1..end]))?;
            (named, *text) = (
                Some(index(heap, values, key)?).filter(|&value| value != Value::Unset),
                &text[end + 1..],
            );
        }
        let flags = String::from_iter(std::iter::from_fn(|| take_one_of(text, "-+ 0#")));
        let mut count = |text: &mut &[char]| match take_one_of(text, "*") {
            Some(_) => next()?.integer(),
            None => Ok(take_count(text).unwrap_or(0).try_into().unwrap_or(i64::MAX)),
        };
        let width = count(text)?;
        let precision = take_one_of(text, ".")
            .map(|_| count(text))
            .transpose()?
            .map(|count| count.max(0) as usize);
        let kind = take_one_of(text, "srcdiuoxXeEfFgG").ok_or_else(|| {
            Fault::new("a `%` in the template starts no field")
                .help("for a percent sign, write `%%`")
        })?;
        let (value, is_left) =
            (named.map_or_else(&mut next, Ok)?, flags.contains('-') || width < 0);
        let plain = Spec {
            align: Some(if is_left { '<' } else { '>' }),
            width: width.unsigned_abs() as usize,
            precision,
            ..Spec::default()
        };
        let numeric = Spec {
            sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
            is_alternate: flags.contains('#'),
            has_zeros: flags.contains('0') && !is_left,
            align: is_left.then_some('<'),
            kind: Some(if "iu".contains(kind) { 'd' } else { kind }),
            ..plain
        };
        let (value, spec) = match kind {
            's' | 'r' => (converted(heap, value, kind)?, plain),
            'c' => {
                (value, Spec { kind: (!matches!(value, Value::Char(_))).then_some('c'), ..plain })
            }
            'd' | 'i' | 'u' => (heap.new_integer(measured(heap, value)?.trunc())?, numeric),
            'o' | 'x' | 'X' => (value, numeric),
            _ => (Value::float(heap.float(value)?)?, numeric),
        };
        let piece = formatted(heap, value, spec)?;
        append(heap, &mut out, piece)?;
    }
    if unused.len() > 0 && !matches!(values, Value::Dict(_)) {
        return Err(Fault::new("the template has fewer fields than there are values"));
    }
    heap.new_text(out)
}

struct Fields {
    values: Value,
    named: Value,
    /// The index for the next field that has none. Nothing once a field has had one.
    next: Option<usize>,
}

impl Fields {
    fn fill(&mut self, heap: &mut Heap, mut text: &[char], may_nest: bool) -> Fallible<Vec<char>> {
        let (mut out, unpaired) = (Vec::new(), || {
            Fault::new("a brace in the template has no partner").help("for a brace, write two")
        });
        while let Some(&first) = text.split_off_first() {
            let piece = match first {
                '{' | '}' if text.first() == Some(&first) => {
                    Value::from(*text.split_off_first().expect("it is there"))
                }
                '}' => return Err(unpaired()),
                '{' => {
                    let mut depth = 1;
                    let closes = |&next: &char| {
                        depth += i64::from(next == '{') - i64::from(next == '}');
                        depth == 0
                    };
                    let (field, rest) =
                        text.split_at(text.iter().position(closes).ok_or_else(unpaired)?);
                    text = &rest[1..];
                    self.field(heap, field, may_nest)?
                }
                _ => first.into(),
            };
            append(heap, &mut out, piece)?;
        }
        Ok(out)
    }

    /// `name!conversion:spec`
    fn field(&mut self, heap: &mut Heap, field: &[char], may_nest: bool) -> Fallible<Value> {
        let (mut name, mut rest) = field
            .split_at(field.iter().position(|&next| "!:".contains(next)).unwrap_or(field.len()));
        let unknown = || {
            Fault::new("a field of the template is not of the form `{name!r:spec}`")
                .help("use an f-string")
        };
        let mut value = match (name.iter().all(char::is_ascii_digit), self.next) {
            (false, _) if name.iter().any(|&next| ".[".contains(next)) => return Err(unknown()),
            (false, _) => heap
                .text_of(&String::from_iter(name))
                .and_then(|key| index(heap, self.named, key))?,
            (true, Some(next)) if name.is_empty() => {
                self.next = Some(next + 1);
                index(heap, self.values, Value::Int(next as i64))?
            }
            (true, Some(0) | None) if let Some(place) = take_count(&mut name) => {
                self.next = None;
                index(heap, self.values, Value::Int(place.try_into().unwrap_or(i64::MAX)))?
            }
            _ => {
                return Err(Fault::new(
                    "some fields of the template have a number, and some have none",
                ));
            }
        };
        if take_one_of(&mut rest, "!").is_some() {
            value = converted(heap, value, take_one_of(&mut rest, "rs").ok_or_else(unknown)?)?;
        }
        if !rest.is_empty() && take_one_of(&mut rest, ":").is_none() {
            return Err(unknown());
        }
        let spec =
            if may_nest { Spec::parse(&self.fill(heap, rest, false)?) } else { Spec::parse(rest) }?;
        formatted(heap, value, spec)
    }
}
