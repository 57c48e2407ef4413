//! Values as text, by Python's format specifications.

use std::iter::repeat_n;

use dashu_int::UBig;
use dashu_int::ops::Abs;
use perfectplay_search::Fraction;

use super::builtin::{Builtin, function};
use super::numbers::{measured, nearest_integer};
use crate::data::float_text;
use crate::fault::cut;
use crate::heap::{Heap, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault};

const MOST_DECIMALS: usize = 10_000;

pub(super) const BUILTINS: &[Builtin] = &[
    function("str", 0..=1, |heap, a| {
        if let [text @ (Value::Char(_) | Value::Text(_))] = a {
            Ok(*text)
        } else {
            heap.text_of(&heap.print(a, "")?)
        }
    })
    .class(Type::Str),
    function("repr", 1..=1, |heap, a| heap.text_of(&heap.repr(a[0])?)),
    function("format", 1..=2, |heap, a| {
        let spec = a
            .get(1)
            .map(|&spec| heap.text(spec).and_then(|spec| Spec::parse(&spec)))
            .transpose()?;
        formatted(heap, a[0], spec.unwrap_or_default())
    }),
    function("bin", 1..=1, |heap, a| in_base(heap, a[0], 'b')),
    function("oct", 1..=1, |heap, a| in_base(heap, a[0], 'o')),
    function("hex", 1..=1, |heap, a| in_base(heap, a[0], 'x')),
];

fn in_base(heap: &mut Heap, integer: Value, kind: char) -> Fallible<Value> {
    formatted(heap, integer, Spec { is_alternate: true, kind: Some(kind), ..Spec::default() })
}

/// `[[fill]align][sign][#][0][width][group][.precision][kind]`
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Spec {
    pub(super) fill: Option<char>,
    pub(super) align: Option<char>,
    pub(super) sign: Option<char>,
    pub(super) is_alternate: bool,
    pub(super) has_zeros: bool,
    pub(super) width: usize,
    pub(super) group: Option<char>,
    pub(super) precision: Option<usize>,
    pub(super) kind: Option<char>,
}

/// Takes the next character, if it is one of these.
pub(super) fn take_one_of(text: &mut &[char], wanted: &str) -> Option<char> {
    text.first().filter(|&&next| wanted.contains(next))?;
    text.split_off_first().copied()
}

pub(super) fn take_count(text: &mut &[char]) -> Option<usize> {
    let digits = std::iter::from_fn(|| take_one_of(text, "0123456789")?.to_digit(10));
    digits
        .map(|digit| digit as usize)
        .reduce(|count, digit| count.saturating_mul(10).saturating_add(digit))
}

impl Spec {
    pub(super) fn parse(whole: &[char]) -> Fallible<Self> {
        let text = &mut &whole[..whole.len().min(40)];
        let fill = if text.get(1).is_some_and(|&next| "<>^=".contains(next)) {
            text.split_off_first().copied()
        } else {
            None
        };
        let spec = Self {
            fill,
            align: take_one_of(text, "<>^="),
            sign: take_one_of(text, "+- "),
            is_alternate: take_one_of(text, "#").is_some(),
            has_zeros: take_one_of(text, "0").is_some(),
            width: take_count(text).unwrap_or(0),
            group: take_one_of(text, ",_"),
            precision: if text.get(1).is_some_and(char::is_ascii_digit) {
                take_one_of(text, ".").and_then(|_| take_count(text))
            } else {
                None
            },
            kind: take_one_of(text, "sdboxXceEfFgG%"),
        };
        if text.is_empty() && whole.len() <= 40 {
            return Ok(spec);
        }
        Err(Fault::new(format!(
            "{:?} is no format specification",
            cut(&String::from_iter(whole.iter().take(41)), 40)
        )))
    }
}

/// A number without its sign, rounded to so many decimals.
pub(crate) fn fixed_point(number: &Fraction, decimals: usize) -> String {
    let digits =
        nearest_integer(&(number.clone().abs() * UBig::from(10_u8).pow(decimals))).to_string();
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + &digits;
    let (whole, rest) = digits.split_at(digits.len() - decimals);
    if decimals == 0 { digits } else { format!("{whole}.{rest}") }
}

/// A float without its sign.
fn float_digits(size: f64, spec: Spec) -> String {
    let scientific = |decimals: usize| {
        let text = format!("{size:.decimals$e}");
        let (digits, power) = text.split_once('e').expect("it is finite");
        (digits.to_owned(), power.parse::<isize>().expect("it is an integer"))
    };
    let precision = spec.precision.unwrap_or(6);
    let (mut digits, suffix) = match spec.kind.map(|kind| kind.to_ascii_lowercase()) {
        Some('%') if (size * 100.0).is_infinite() => return "inf%".to_owned(),
        _ if size.is_infinite() => return "inf".to_owned(),
        None if spec.precision.is_none() => return float_text(size),
        Some('f') => (format!("{size:.precision$}"), String::new()),
        Some('%') => (format!("{:.precision$}", size * 100.0), "%".to_owned()),
        Some('e') => (scientific(precision).0, format!("e{:+03}", scientific(precision).1)),
        kind => {
            let (count, is_plain) = (precision.max(1) as isize, kind.is_none());
            let (mut digits, power) = scientific(count as usize - 1);
            let is_fixed = (-4..count - isize::from(is_plain)).contains(&power);
            if is_fixed {
                digits = format!("{size:.*}", (count - 1 - power) as usize);
            }
            if !spec.is_alternate && digits.contains('.') {
                digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
            }
            if is_fixed && is_plain && !digits.contains('.') {
                digits += ".0";
            }
            (digits, if is_fixed { String::new() } else { format!("e{power:+03}") })
        }
    };
    if spec.is_alternate && !digits.contains('.') {
        digits.push('.');
    }
    digits + &suffix
}

/// Whether a number is negative, the prefix of its base, and its digits.
fn number_parts(heap: &Heap, value: Value, spec: Spec) -> Fallible<Option<(bool, String, String)>> {
    let is_integer = !matches!(value, Value::Float(_) | Value::Fraction(_));
    if spec.precision > Some(MOST_DECIMALS) {
        return Err(Fault::limit("a number may be written with at most 10,000 decimals"));
    }
    heap.meter.spend(100 + spec.precision.unwrap_or(0).pow(2) / 64)?;
    let radix = [('b', 2), ('o', 8), ('d', 10), ('x', 16), ('X', 16)]
        .into_iter()
        .find(|known| known.0 == spec.kind.unwrap_or('d'));
    Ok(Some(match (radix, spec.kind, value) {
        (Some((kind, radix)), ..) if is_integer && spec.precision.is_none() => {
            let (sign, size) = measured(heap, value)?.into_parts().0.into_parts();
            let prefix =
                if spec.is_alternate && radix != 10 { format!("0{kind}") } else { String::new() };
            (sign == dashu_int::Sign::Negative, prefix, size.in_radix(radix).to_string())
        }
        (_, Some('f' | 'F'), Value::Fraction(_)) => {
            let number = measured(heap, value)?;
            (
                number < Fraction::ZERO,
                String::new(),
                fixed_point(&number, spec.precision.unwrap_or(6)),
            )
        }
        (_, None, Value::Fraction(_)) if spec.precision.is_none() && spec.group.is_none() => {
            let number = measured(heap, value)?;
            (number < Fraction::ZERO, String::new(), number.abs().to_string())
        }
        (_, None, Value::Float(_)) | (_, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), _) => {
            let float = heap.float(value)?;
            (float.is_sign_negative(), String::new(), float_digits(float.abs(), spec))
        }
        _ => return Ok(None),
    }))
}

/// Puts `separator` between the groups of the leading digits, and fills `width` with grouped zeros.
fn grouped(digits: &str, separator: char, is_decimal: bool, width: usize) -> String {
    let (size, count) = match is_decimal {
        true => (3, digits.bytes().take_while(u8::is_ascii_digit).count()),
        false => (4, digits.len()),
    };
    let (mut whole, rest) = (digits[..count].chars().rev(), &digits[count..]);
    let mut backwards = Vec::new();
    for place in 0.. {
        let Some(digit) =
            whole.next().or((count > 0 && backwards.len() + rest.len() < width).then_some('0'))
        else {
            break;
        };
        backwards.extend((place > 0 && place % size == 0).then_some(separator));
        backwards.push(digit);
    }
    backwards.into_iter().rev().chain(rest.chars()).collect()
}

pub(super) fn formatted(heap: &mut Heap, value: Value, spec: Spec) -> Fallible<Value> {
    if spec == Spec::default() {
        return heap.text_of(&heap.print(&[value], "")?);
    }
    let unfit = || Fault::new(format!("this format specification does not fit {}", value.kind()));
    let fill = spec.fill.unwrap_or(if spec.has_zeros { '0' } else { ' ' });
    let len = heap.len(value).unwrap_or(0);
    heap.meter.pay(spec.width.saturating_add(len).saturating_mul(12))?;
    let (head, body, align) = if let Some(text) = heap.as_text(value) {
        let plain = Spec {
            sign: None,
            is_alternate: false,
            group: None,
            kind: spec.kind.filter(|&kind| kind == 's'),
            ..spec
        };
        if spec != plain || spec.align == Some('=') {
            return Err(unfit());
        }
        (String::new(), text.iter().take(spec.precision.unwrap_or(len)).collect(), '<')
    } else if let (Some('c'), Some(code)) = (spec.kind, value.as_integer()) {
        (
            String::new(),
            u32::try_from(code).ok().and_then(char::from_u32).ok_or_else(unfit)?.into(),
            '>',
        )
    } else {
        let parts = if value.is_number() { number_parts(heap, value, spec)? } else { None };
        let (is_negative, prefix, mut digits) = parts.ok_or_else(unfit)?;
        let sign = if is_negative { Some('-') } else { spec.sign.filter(|&sign| sign != '-') };
        let (head, align) =
            (String::from_iter(sign) + &prefix, if spec.has_zeros { '=' } else { '>' });
        if spec.kind.is_some_and(|kind| kind.is_ascii_uppercase()) {
            digits.make_ascii_uppercase();
        }
        if let Some(separator) = spec.group {
            let width = if (fill, spec.align.unwrap_or(align)) == ('0', '=') {
                spec.width.saturating_sub(head.len())
            } else {
                0
            };
            digits = grouped(
                &digits,
                separator,
                !matches!(spec.kind, Some('b' | 'o' | 'x' | 'X')),
                width,
            );
        }
        (head, digits, align)
    };
    let gap = spec.width.saturating_sub(head.len() + body.chars().count());
    let [before, between, after] = match spec.align.unwrap_or(align) {
        '<' => [0, 0, gap],
        '>' => [gap, 0, 0],
        '=' => [0, gap, 0],
        _ => [gap / 2, 0, gap - gap / 2],
    }
    .map(|count| repeat_n(fill, count));
    heap.text_of(&String::from_iter(
        before.chain(head.chars()).chain(between).chain(body.chars()).chain(after),
    ))
}
