//! The operators, on values of any type.

use std::cmp::Ordering;

use super::arithmetic::{checked, on_numbers};
use super::collections::extend;
use super::tables::{add_pairs, combine_counters, combine_sets, update_set};
use super::{sequences, strings, templates};
use crate::heap::{Heap, Value};
use crate::syntax::{BinaryOp, Relation, Type, UnaryOp};
use crate::{Fallible, Fault};

pub(crate) fn unary(heap: &mut Heap, op: UnaryOp, operand: Value) -> Fallible<Value> {
    use UnaryOp::{Invert, Minus, Plus};
    match (op, operand) {
        (Minus, Value::Int(integer)) if integer > i64::MIN => Ok(Value::Int(-integer)),
        (Invert, Value::Int(integer)) => Ok(Value::Int(!integer)),
        (Invert, _) => heap.new_integer(!&*heap.big(operand)?),
        (Minus, Value::Float(float)) => Value::float(-float.get()),
        (Minus, Value::Conway(_)) => heap.negate_conway(operand),
        (Plus, Value::Float(_)) => Ok(operand),
        _ => {
            let zero = match heap.type_of(operand) {
                Type::Counter => Value::Dict(heap.new_table(Type::Counter, Value::None)?),
                Type::Conway => Value::Int(0),
                _ if operand.is_number() => Value::Int(0),
                _ => return Err(operand.is_not("a number")),
            };
            binary(
                heap,
                if op == Minus { BinaryOp::Subtract } else { BinaryOp::Add },
                zero,
                operand,
            )
        }
    }
}

fn are_counters(heap: &Heap, both: [Value; 2]) -> bool {
    both.iter().all(|&value| heap.type_of(value) == Type::Counter)
}

pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    use BinaryOp::{Add, And, Max, Min, Multiply, Or, Remainder, Subtract, Xor};
    use Value::{Bool, Char, Conway, Dict, Int, Items, Keys, List, Native, Set, Text, Tuple};
    match (op, a, b) {
        (Min, ..) => Ok(if holds(heap, Relation::Less, b, a)? { b } else { a }),
        (Max, ..) => Ok(if holds(heap, Relation::Greater, b, a)? { b } else { a }),
        (And | Or | Xor, Bool(a), Bool(b)) => Ok(Bool(checked(op, a, b)?)),
        _ if a.is_number()
            && b.is_number()
            && let Some(result) = on_numbers(heap, op, a, b)? =>
        {
            Ok(result)
        }
        (Add, Tuple(a), Tuple(b)) => heap.join_runs([a, b]),
        (Add, List(_), List(_)) | (Add, Char(_) | Text(_), Char(_) | Text(_)) => {
            sequences::concatenate(heap, a, b)
        }
        (Multiply, Tuple(_) | List(_) | Char(_) | Text(_), Int(_) | Bool(_)) => {
            sequences::repeat(heap, a, b.integer()?)
        }
        (Multiply, Int(_) | Bool(_), Tuple(_) | List(_) | Char(_) | Text(_)) => {
            binary(heap, op, b, a)
        }
        (Remainder, Char(_) | Text(_), _) => templates::percent(heap, a, b),
        (And | Or | Xor | Subtract, Set(_), Set(_))
        | (And | Or | Xor | Subtract, Keys(_) | Items(_), _)
        | (And | Or | Xor | Subtract, _, Keys(_) | Items(_)) => combine_sets(heap, op, a, b),
        (Add | Subtract | And | Or, Dict(first), Dict(second)) if are_counters(heap, [a, b]) => {
            combine_counters(heap, op, first, second).map(Dict)
        }
        (Or, Dict(first), Dict(_)) => {
            let class = Some(heap.type_of(a)).filter(|&class| class != Type::Counter);
            let result = Dict(heap.copy_table(first, class.unwrap_or(Type::Dict))?);
            add_pairs(heap, result, b).map(|()| result)
        }
        (Add, Conway(_), _) | (Add, _, Conway(_)) => heap.add_conway(a, b),
        (Subtract, Conway(_), _) | (Subtract, _, Conway(_)) => {
            heap.add_conway(a, heap.negate_conway(b)?)
        }
        // As in `int | None`, which only an annotation can use.
        (Or, Native(class), _) | (Or, _, Native(class)) if class.class().is_some() => {
            sequences::annotation(heap)
        }
        (Or, ..) if a.record(Type::Class).or(b.record(Type::Class)).is_some() => {
            sequences::annotation(heap)
        }
        _ => {
            let symbol: &str = op.into();
            let fault = Fault::new(format!("`{symbol}` cannot take {} and {}", a.kind(), b.kind()));
            Err(match (op, a, b) {
                (Add, Tuple(_), List(_)) | (Add, List(_), Tuple(_)) => {
                    fault.help("convert one with `list` or `tuple`; lists in states become tuples")
                }
                (Add, Tuple(_), _) => fault.help("a tuple of one item needs a comma, as in `(x,)`"),
                (Add, Char(_) | Text(_), _) => fault.help("use an f-string"),
                (Add | Subtract | And, Dict(_), Dict(_)) => {
                    fault.help("a frozen `Counter` is a plain dict: write `Counter(items)` again")
                }
                (Add, Value::Sum(_), _) => fault.help("write `Sum(a, b)`"),
                _ => fault,
            })
        }
    }
}

/// As `+=`. The right side is no generator.
pub(crate) fn update(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    match (op, a, b) {
        (BinaryOp::Add, Value::List(list), _) => extend(heap, list, b)?,
        (BinaryOp::Multiply, Value::List(list), _) => {
            let repeated = binary(heap, op, a, b)?;
            *heap.list_mut(list, 0)? = heap.items(repeated)?;
        }
        (
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Subtract,
            Value::Set(set),
            Value::Set(other),
        ) if heap.type_of(a) == Type::Set => {
            update_set(heap, op, set, other)?;
        }
        (_, Value::Dict(counter), _) if are_counters(heap, [a, b]) => {
            let Value::Dict(result) = binary(heap, op, a, b)? else {
                unreachable!("it is a counter")
            };
            heap.replace_table(counter, result)?;
        }
        (BinaryOp::Or, Value::Dict(_), _) => add_pairs(heap, a, b)?,
        _ => return binary(heap, op, a, b),
    }
    Ok(a)
}

#[inline(always)]
pub(crate) fn holds(heap: &Heap, relation: Relation, a: Value, b: Value) -> Fallible<bool> {
    match (relation, a, b) {
        (Relation::Equal, Value::Int(a), Value::Int(b)) => Ok(a == b),
        (Relation::NotEqual, Value::Int(a), Value::Int(b)) => Ok(a != b),
        (Relation::Less, Value::Int(a), Value::Int(b)) => Ok(a < b),
        (Relation::AtMost, Value::Int(a), Value::Int(b)) => Ok(a <= b),
        (Relation::Greater, Value::Int(a), Value::Int(b)) => Ok(a > b),
        (Relation::AtLeast, Value::Int(a), Value::Int(b)) => Ok(a >= b),
        _ => holds_for_any(heap, relation, a, b),
    }
}

fn holds_for_any(heap: &Heap, relation: Relation, a: Value, b: Value) -> Fallible<bool> {
    let ordered = |test: fn(Ordering) -> bool| Ok(heap.order(a, b)?.is_some_and(test));
    match relation {
        Relation::Equal => heap.equal(a, b),
        Relation::NotEqual => Ok(!heap.equal(a, b)?),
        Relation::Less => ordered(Ordering::is_lt),
        Relation::AtMost => ordered(Ordering::is_le),
        Relation::Greater => ordered(Ordering::is_gt),
        Relation::AtLeast => ordered(Ordering::is_ge),
        Relation::Is => is_same(heap, a, b),
        Relation::IsNot => Ok(!is_same(heap, a, b)?),
    }
}

/// Python leaves open whether equal integers, strings or tuples are one object.
fn is_same(heap: &Heap, a: Value, b: Value) -> Fallible<bool> {
    use Value::{Bool, Deque, Dict, Function, Generator, List, Native, Set};
    match a {
        Value::None
        | Bool(_)
        | List(_)
        | Set(_)
        | Dict(_)
        | Function(_)
        | Native(_)
        | Deque(_)
        | Generator(_) => Ok(a == b),
        Value::Record(record) if record.class() == Type::Class => heap.equal(a, b),
        Value::Record(_) => Ok(a == b),
        _ if a.kind() != b.kind() || matches!(b, Function(_)) => Ok(false),
        _ => {
            Err(Fault::new(format!("`is` cannot take {} on both sides", a.kind()))
                .help("write `==`"))
        }
    }
}

/// The container is no generator.
pub(crate) fn contains(heap: &mut Heap, container: Value, item: Value) -> Fallible<bool> {
    match container {
        Value::Set(table) | Value::Dict(table) | Value::Keys(table) => {
            Ok(heap.lookup(table, item)?.is_some())
        }
        Value::Items(dict) => match heap.as_items(item).filter(|_| matches!(item, Value::Tuple(_)))
        {
            Some(&[key, value]) => {
                heap.lookup(dict, key)?.map_or(Ok(false), |known| heap.equal(known, value))
            }
            _ => Ok(false),
        },
        Value::Range(run) => {
            let exact =
                || heap.exact(item).ok().and_then(|number| number.into_owned().try_into().ok());
            Ok(item.as_integer().or_else(exact).is_some_and(|item| heap.steps(run).contains(item)))
        }
        Value::Char(_) | Value::Text(_) => {
            Ok(strings::find(heap, &heap.text(container)?, &heap.text(item)?)?.is_some())
        }
        _ => match heap.as_items(container) {
            Some(items) => Ok(sequences::position(heap, items, item)?.is_some()),
            None => {
                let items = heap.items(container)?;
                Ok(sequences::position(heap, &items, item)?.is_some())
            }
        },
    }
}
