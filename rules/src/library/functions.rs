//! The functions that are written in Rust, and the way to each type's methods.

use super::arithmetic::{self, checked, overflow};
use super::{Member, Native, collections, strings};
use crate::fault::counted;
use crate::heap::{Callable, Heap, Steps, Value};
use crate::syntax::{BinaryOp, Collection};
use crate::{Fallible, Fault};

/// No argument is a generator, unless the function only looks at its type.
pub(crate) fn call_native(heap: &mut Heap, native: Native, arguments: &[Value]) -> Fallible<Value> {
    use Value::{Bool, Int};
    Ok(match (native, arguments) {
        (Native::NewSum, _) => heap.new_sum(arguments)?,
        (Native::NewScore, &[points]) => new_score(heap, points, Value::None)?,
        (Native::NewScore, &[points, state]) => new_score(heap, points, state)?,
        (Native::Len, &[items]) => fitting(heap.collection_len(items)? as u64)?,
        (Native::Abs, &[number]) => fitting(number.integer()?.unsigned_abs())?,
        (Native::Bin, &[number]) => {
            let number = number.integer()?;
            heap.text_of(&format!(
                "{}{:#b}",
                if number < 0 { "-" } else { "" },
                number.unsigned_abs()
            ))?
        }
        (Native::Bool, []) => false.into(),
        (Native::Bool, &[value]) => heap.is_true(value).into(),
        (Native::Chr, &[code]) => {
            let code = code.integer()?;
            let character = u32::try_from(code).ok().and_then(char::from_u32);
            Value::from(
                character.ok_or_else(|| Fault::new(format!("no character has the code {code}")))?,
            )
        }
        (Native::Ord, &[Value::Char(character)]) => Int(u32::from(character.get()).into()),
        (Native::Ord, &[other]) => {
            return Err(Fault::new(format!("expected one character, found {}", heap.shown(other))));
        }
        (Native::Divmod, &[a, b]) => {
            let (a, b) = (a.integer()?, b.integer()?);
            let pair = [checked(BinaryOp::Divide, a, b)?, checked(BinaryOp::Remainder, a, b)?];
            heap.new_tuple(&pair.map(Int))?
        }
        (Native::Pow, &[a, b] | &[a, b, Value::None]) => {
            Int(checked(BinaryOp::Power, a.integer()?, b.integer()?)?)
        }
        (Native::Pow, &[a, b, modulus]) => {
            heap.meter.count(200);
            Int(arithmetic::modular_power(a.integer()?, b.integer()?, modulus.integer()?)?)
        }
        (Native::Gcd, _) => fold_sizes(heap, arguments, 0, |a, b| Some(arithmetic::gcd(a, b)))?,
        (Native::Lcm, _) => fold_sizes(heap, arguments, 1, arithmetic::lcm)?,
        (Native::Isqrt, &[number]) => Int(number
            .integer()?
            .checked_isqrt()
            .ok_or_else(|| Fault::new("the number is negative"))?),
        (Native::Int, []) => Int(0),
        (Native::Int, &[number @ (Int(_) | Bool(_))]) => Int(number.integer()?),
        (Native::Int, &[text]) => parse_integer(heap, text, 10)?,
        (Native::Int, &[text, base]) => parse_integer(heap, text, base.integer()?)?,
        (Native::Str, &[text @ (Value::Char(_) | Value::Text(_))]) => text,
        (Native::Str, [] | [_]) => heap.text_of(&heap.print(arguments, "")?)?,
        (Native::Range, &[stop]) => new_range(heap, Int(0), stop, Int(1))?,
        (Native::Range, &[start, stop]) => new_range(heap, start, stop, Int(1))?,
        (Native::Range, &[start, stop, step]) => new_range(heap, start, stop, step)?,
        (Native::Tuple, [] | [_]) => convert(heap, Collection::Tuple, arguments.first())?,
        (Native::List, [] | [_]) => convert(heap, Collection::List, arguments.first())?,
        (Native::Set, [] | [_]) => convert(heap, Collection::Set, arguments.first())?,
        (Native::Dict, [] | [_]) => convert(heap, Collection::Dict, arguments.first())?,
        (Native::CountDistinct, &[items]) => {
            match collections::count_small_distinct(heap, items)? {
                Some(count) => Int(count as i64),
                None => {
                    let set = convert(heap, Collection::Set, Some(&items))?;
                    Int(heap.collection_len(set)? as i64)
                }
            }
        }
        (Native::IsIterator, &[value]) => value.is_generator().into(),
        (Native::IsText, &[value]) => heap.as_text(value).is_some().into(),
        (Native::Iterable, &[items]) if items.is_generator() => items,
        (Native::Iterable, &[items]) => heap.collection_len(items).map(|_| items)?,
        (Native::KeysOf, &[items]) => match items {
            Value::Dict(dict) | Value::Keys(dict) | Value::Values(dict) | Value::Items(dict) => {
                convert(heap, Collection::Tuple, Some(&Value::Dict(dict)))?
            }
            Value::Set(_) => return Err(items.is_not("a sequence").help("use `sorted`")),
            _ => Value::None,
        },
        (Native::Entry, &[view, key]) => collections::entry(heap, view, key)?,
        (Native::Reorder, &[list, keys, reverse]) => {
            collections::reorder(heap, list, keys, reverse.integer()? != 0)?;
            Value::None
        }
        _ => return Err(wrong_count(native.into(), arguments.len())),
    })
}

pub(crate) fn wrong_count(function: &str, count: usize) -> Fault {
    Fault::new(format!("`{function}` cannot take {}", counted(count, "argument")))
}

fn fitting(number: u64) -> Fallible<Value> {
    number.try_into().map(Value::Int).map_err(|_| overflow())
}

fn fold_sizes(
    heap: &Heap,
    numbers: &[Value],
    start: u64,
    step: fn(u64, u64) -> Option<u64>,
) -> Fallible<Value> {
    heap.meter.spend(20 * numbers.len())?;
    let next = |total: u64, number: &Value| {
        step(total, number.integer()?.unsigned_abs()).ok_or_else(overflow)
    };
    fitting(numbers.iter().try_fold(start, next)?)
}

fn parse_integer(heap: &mut Heap, text: Value, base: i64) -> Fallible<Value> {
    heap.meter.pay(16 * heap.text(text)?.len())?;
    arithmetic::parse_integer(&heap.text(text)?.iter().collect::<String>(), base).map(Value::Int)
}

fn new_range(heap: &mut Heap, start: Value, stop: Value, step: Value) -> Fallible<Value> {
    heap.new_run(&Steps::new(start, stop, step)?.values()).map(Value::Range)
}

fn new_score(heap: &mut Heap, points: Value, state: Value) -> Fallible<Value> {
    points.integer()?;
    if let Value::Sum(_) = state {
        return Err(Fault::new("scoring games have no sums"));
    }
    let state = heap.as_state(state)?;
    heap.new_run(&[points, state]).map(Value::Score)
}

fn convert(heap: &mut Heap, collection: Collection, source: Option<&Value>) -> Fallible<Value> {
    match (collection, source) {
        (_, None) => collections::build(heap, collection, &[]),
        (Collection::Tuple, Some(&tuple @ Value::Tuple(_))) => Ok(tuple),
        (Collection::Set, Some(&Value::Set(set))) => heap.copy_table(set).map(Value::Set),
        (Collection::Dict, Some(&Value::Dict(dict))) => heap.copy_table(dict).map(Value::Dict),
        (_, Some(&source)) => {
            let items = heap.items(source)?;
            match collection {
                Collection::List => heap.new_list(items),
                _ => collections::build(heap, collection, &items),
            }
        }
    }
}

fn has_method(receiver: Value, member: Member) -> bool {
    use Member::*;
    match receiver {
        Value::Int(_) | Value::Bool(_) => matches!(member, BitCount | BitLength),
        Value::Tuple(_) => matches!(member, Count | Index),
        Value::List(_) => matches!(
            member,
            Append | Copy | Count | Extend | Index | Insert | Pop | Remove | Reverse
        ),
        Value::Set(_) => matches!(member, Add | Copy | Discard | Remove),
        Value::Dict(_) => matches!(member, Copy | Get | Items | Keys | Pop | Setdefault | Values),
        Value::Char(_) | Value::Text(_) => matches!(
            member,
            Count
                | Endswith
                | Find
                | Index
                | Join
                | Lower
                | Replace
                | Split
                | Startswith
                | Strip
                | Upper
        ),
        _ => false,
    }
}

pub(crate) fn attribute(heap: &mut Heap, owner: Value, member: Member) -> Fallible<Value> {
    match (owner, member) {
        (Value::Sum(run), Member::Parts) => Ok(Value::Tuple(run)),
        (Value::Score(run), Member::Points) => Ok(heap.cells(run)[0]),
        (Value::Score(run), Member::State) => Ok(heap.cells(run)[1]),
        _ if has_method(owner, member) => {
            Ok(Value::Method(Callable::new(member as usize, heap.new_run(&[owner])?)))
        }
        _ => {
            let name: &str = member.into();
            let fault = Fault::new(format!("{} has no `{name}`", owner.kind()));
            Err(match owner {
                Value::Tuple(_) => {
                    fault.help("lists in states and cases become tuples; use `list(...)`")
                }
                Value::Set(_) if member == Member::Pop => {
                    fault.help("take `min(items)`, and `remove` it")
                }
                Value::Native(_) => {
                    fault.help(format!("call it on a value, as in `lambda x: x.{name}()`"))
                }
                _ => fault,
            })
        }
    }
}

/// No argument is a generator that the method would loop over.
#[inline]
pub(crate) fn call_method(
    heap: &mut Heap,
    member: Member,
    receiver: Value,
    arguments: &[Value],
) -> Fallible<Value> {
    let result = match (receiver, receiver.as_integer().map(i64::unsigned_abs), member, arguments) {
        (_, Some(size), Member::BitCount, []) => Some(Value::Int(size.count_ones().into())),
        (_, Some(size), Member::BitLength, []) => {
            Some(Value::Int((u64::BITS - size.leading_zeros()).into()))
        }
        (Value::Char(_) | Value::Text(_), ..) => {
            strings::call_method(heap, member, receiver, arguments)?
        }
        _ => collections::call_method(heap, member, receiver, arguments)?,
    };
    if let Some(result) = result {
        return Ok(result);
    }
    attribute(heap, receiver, member)?;
    if member.is_method() {
        return Err(wrong_count(member.into(), arguments.len()));
    }
    Err(Fault::new(format!("`{}` is not a function", <&str>::from(member)))
        .help("remove the brackets"))
}
