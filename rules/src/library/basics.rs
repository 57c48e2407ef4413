//! Functions that belong to no one type, and what the prelude needs of the interpreter.

use super::builtin::{ANY, Builtin, function, optional};
use crate::heap::{Handle, Heap, Steps, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("len", 1..=1, |heap, a| heap.new_integer(heap.collection_len(a[0])?.into())),
    function("bool", 0..=1, |heap, a| Ok(heap.is_true(optional(a, 0)).into())).class(Type::Bool),
    function("isinstance", 2..=2, |heap, a| {
        is_instance(heap, heap.type_of(a[0]), a[1]).map(Value::from)
    }),
    function("range", 1..=3, |heap, a| {
        let (start, stop) = if a.len() == 1 { (Value::Int(0), a[0]) } else { (a[0], a[1]) };
        let step = a.get(2).copied().unwrap_or(Value::Int(1));
        heap.new_run(&Steps::new(start, stop, step)?.values()).map(Value::Range)
    })
    .class(Type::Range),
    function("_is_iterator", 1..=1, |_, a| Ok(a[0].is_generator().into())),
    // Its argument, if a loop can run over that.
    function("_iterable", 1..=1, |heap, a| {
        if a[0].is_generator() { Ok(a[0]) } else { heap.collection_len(a[0]).map(|_| a[0]) }
    }),
    // A variable has no value after this. A generator that yields it ends the loop over it, but goes on in the next.
    function("_unset", 0..=1, |_, _| Ok(Value::Unset)),
    // What every name of `typing` stands for.
    function("_annotation", 0..=ANY, |_, _| {
        Err(Fault::new("the names of `typing` serve only in annotations"))
    })
    .class(Type::Class),
    // A function of the prelude that calls the second through a cache.
    function("_cached", 2..=2, |heap, a| {
        let results = Value::Dict(heap.new_table(Type::Dict, Value::None)?);
        let cache = heap.new_record(Type::Cache, &[a[1], results])?;
        heap.new_run(&[a[0], cache]).map(Value::Method)
    }),
    function("_uncached", 1..=1, |heap, a| Ok(cache(heap, a[0])?.0)),
    // The result, or else the cache itself.
    function("_recall", 2..=2, |heap, a| {
        Ok(heap.recall(cache(heap, a[0])?.1, a[1])?.unwrap_or(a[0]))
    }),
    function("_memorize", 3..=3, |heap, a| {
        heap.memorize(cache(heap, a[0])?.1, a[1], a[2]).map(|()| a[2])
    }),
    function("function.cache_clear", 1..=1, |heap, a| {
        let Value::Method(bound) = a[0] else {
            return Err(a[0].is_not("a function with `@cache`"));
        };
        let results = cache(heap, heap.cells(bound)[1])?.1;
        // The results of a top-level function can never be out of date.
        if !Value::Dict(results).is_frozen() {
            let empty = heap.new_table(Type::Dict, Value::None)?;
            heap.replace_table(results, empty)?;
        }
        Ok(Value::None)
    }),
    function("_is_frozen", 1..=1, |_, a| Ok(a[0].is_frozen().into())),
];

fn cache(heap: &Heap, cache: Value) -> Fallible<(Value, Handle)> {
    match cache.record(Type::Cache).map(|fields| heap.cells(fields)) {
        Some(&[function, Value::Dict(results)]) => Ok((function, results)),
        _ => Err(Fault::new("this function has no `@cache`")),
    }
}

pub(crate) fn is_instance(heap: &Heap, own: Type, classes: Value) -> Fallible<bool> {
    let classes = if let Value::Tuple(run) = classes { heap.cells(run) } else { &[classes] };
    let mut is_one = false;
    heap.meter.spend(classes.len())?;
    for &class in classes {
        let class = match (class, class.record(Type::Class)) {
            (Value::Native(native), _) => native.class(),
            (_, Some(number)) => Type::from_repr(heap.cells(number)[0].integer()? as usize),
            _ => None,
        };
        let Some(class) = class.filter(|&class| class != Type::Class) else {
            return Err(Fault::new(
                "`isinstance` takes a type such as `int`, or a tuple such as `(int, str)`",
            ));
        };
        is_one |= own == class || own != Type::FrozenSet && own.parent() == Some(class);
    }
    Ok(is_one)
}
