//! The operators, on values of any type.

use std::cmp::Ordering;

use super::collections::{combine_sets, extend};
use super::{arithmetic, sequences, strings};
use crate::heap::{Heap, Value};
use crate::syntax::{BinaryOp, Relation};
use crate::{Fallible, Fault};

pub(crate) fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    use BinaryOp::{Add, And, Max, Min, Multiply, Or, Remainder, Subtract, Xor};
    use Value::{Bool, Char, Int, List, Set, Text, Tuple};
    match (op, a, b) {
        (Min, ..) => Ok(if holds(heap, Relation::Less, b, a)? { b } else { a }),
        (Max, ..) => Ok(if holds(heap, Relation::Greater, b, a)? { b } else { a }),
        (And | Or | Xor, Bool(a), Bool(b)) => Ok(Bool(arithmetic::checked(op, a, b)?)),
        (_, Int(_) | Bool(_), Int(_) | Bool(_)) => {
            arithmetic::checked(op, a.integer()?, b.integer()?).map(Int)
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
        (And | Or | Xor | Subtract, Set(a), Set(b)) => {
            let result = heap.copy_table(a)?;
            combine_sets(heap, op, result, b).map(|()| Set(result))
        }
        _ => {
            let symbol: &str = op.into();
            let fault = Fault::new(format!("`{symbol}` cannot take {} and {}", a.kind(), b.kind()));
            Err(match (op, a, b) {
                (Add, Tuple(_), List(_)) | (Add, List(_), Tuple(_)) => {
                    fault.help("convert one with `list` or `tuple`; lists in states become tuples")
                }
                (Add, Tuple(_), _) => fault.help("a tuple of one item needs a comma, as in `(x,)`"),
                (Add | Remainder, Char(_) | Text(_), _) => fault.help("use an f-string"),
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
            Value::Set(a),
            Value::Set(b),
        ) => {
            combine_sets(heap, op, a, b)?;
        }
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
        Relation::Is => is_same(a, b),
        Relation::IsNot => Ok(!is_same(a, b)?),
    }
}

/// Python leaves open whether equal integers, strings or tuples are one object.
fn is_same(a: Value, b: Value) -> Fallible<bool> {
    use Value::{Bool, Dict, Function, Generator, List, Native, Set};
    match a {
        Value::None
        | Bool(_)
        | List(_)
        | Set(_)
        | Dict(_)
        | Function(_)
        | Native(_)
        | Generator(_) => Ok(a == b),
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
        Value::Range(run) => {
            Ok(item.as_integer().is_some_and(|item| heap.steps(run).contains(item)))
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
