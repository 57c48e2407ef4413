//! The module `perfectplay`: positions, moves and outputs, and the calls that its owner answers.

use perfectplay_search::Finish;

use super::builtin::{ANY, Builtin, Role, function, optional, owners, property};
use super::sequences::unpack;
use crate::heap::{Heap, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("perfectplay.Sum", 0..=ANY, |heap, a| heap.new_sum(a)).class(Type::Sum),
    property("Sum.parts", |_, a| {
        if let Value::Sum(run) = a[0] { Ok(Value::Tuple(run)) } else { Err(a[0].is_not("a Sum")) }
    }),
    function("perfectplay.Score", 1..=2, new_score)
        .class(Type::Score)
        .keywords(&["points", "state"]),
    property("Score.points", field::<0>),
    property("Score.state", field::<1>),
    function("perfectplay.Again", 1..=1, new_again).class(Type::Again).keywords(&["position"]),
    property("Again.position", field::<0>),
    function("perfectplay.Chance", 1..=1, new_chance)
        .class(Type::Chance)
        .keywords(&["pairs"])
        .draining(),
    property("Chance.pairs", field::<0>),
    function("perfectplay.Cost", 2..=2, new_cost).class(Type::Cost).keywords(&["amount", "move"]),
    property("Cost.amount", field::<0>),
    property("Cost.move", field::<1>),
    function("_ending", 1..=1, |heap, a| heap.new_record(Type::Ending, a)),
    property("Ending.result", field::<0>),
    function("_play", 3..=3, |heap, a| heap.new_record(Type::Play, a)),
    property("Play.kind", field::<0>),
    property("Play.repeats", field::<1>),
    property("Play.partisan", field::<2>),
    function("perfectplay.Approx", 2..=2, new_approx)
        .class(Type::Approx)
        .keywords(&["number", "digits"]),
    function("perfectplay.AnyOf", 1..=1, new_any_of)
        .class(Type::AnyOf)
        .keywords(&["outputs"])
        .draining(),
    owners("perfectplay.checker", Role::Marks),
    owners("perfectplay.interactor", Role::Marks),
    owners("_say", Role::Talks),
    owners("_pick", Role::Talks),
    owners("perfectplay.wins", Role::Asks),
    owners("perfectplay.outcome", Role::Asks),
    owners("perfectplay.distance", Role::Asks),
    owners("perfectplay.grundy", Role::Asks),
    owners("perfectplay.value", Role::Asks),
    owners("perfectplay.probability", Role::Asks),
    owners("perfectplay.score", Role::Asks),
    owners("perfectplay.at_end", Role::Reads),
    owners("_read", Role::Reads),
    owners("_read_list", Role::Reads),
    owners("_read_word", Role::Reads),
    owners("_read_choice", Role::Reads),
    owners("_read_decimal", Role::Reads),
    owners("_read_grid", Role::Reads),
    owners("_read_graph", Role::Reads),
    owners("_read_line", Role::Reads),
];

fn field<const INDEX: usize>(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let Value::Record(record) = arguments[0] else {
        unreachable!("a property is found by its receiver's type")
    };
    Ok(heap.cells(record.values())[INDEX])
}

/// A move inside another. Its states are frozen at once, since the rules may go on to change them.
#[inline]
fn inner_move(heap: &mut Heap, value: Value) -> Fallible<Value> {
    let Value::Record(record) = value else { return heap.as_state(value) };
    match record.class() {
        Type::Cost => {
            let fault =
                Fault::new("a `Cost` belongs to a whole move, so it cannot be inside another");
            Err(fault.help("put it outermost, as in `Cost(amount, Again(state))`"))
        }
        Type::Score | Type::Again | Type::Chance | Type::Ending => Ok(value),
        _ => heap.as_state(value),
    }
}

fn new_score(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let (points, state) = (arguments[0], optional(arguments, 1));
    if !points.is_number() || matches!(points, Value::Float(_)) {
        return Err(points.is_not("an integer or a Fraction as the points"));
    } else if let Value::Sum(_) = state {
        return Err(Fault::new("scoring games have no sums"));
    }
    let state = inner_move(heap, state)?;
    heap.new_record(Type::Score, &[points, state])
}

fn new_again(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    if let Value::Record(_) = arguments[0] {
        return Err(arguments[0]
            .is_not("a position")
            .help("put `Again` innermost, as in `Score(points, Again(state))`"));
    }
    let position = heap.as_state(arguments[0])?;
    heap.new_record(Type::Again, &[position])
}

fn new_chance(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let (mut pairs, mut has_weight) = (heap.items(arguments[0])?, false);
    for pair in &mut pairs {
        let mut both = [Value::None; 2];
        unpack(heap, *pair, &mut both, None)
            .map_err(|fault| fault.help("`Chance` takes `(weight, move)` pairs"))?;
        if !heap.big(both[0]).is_ok_and(|weight| *weight >= 0.into()) {
            let fault = Fault::new(format!(
                "a weight must be an integer of at least 0, found {}",
                heap.shown(both[0])
            ));
            return Err(fault.help("for odds of 1/3 and 2/3, write the weights 1 and 2"));
        }
        has_weight |= heap.is_true(both[0]);
        both[1] = inner_move(heap, both[1])?;
        *pair = heap.new_tuple(&both)?;
    }
    if !has_weight {
        return Err(Fault::new("a `Chance` needs a positive weight, or nothing can happen")
            .help("yield it only if it has an outcome"));
    }
    let pairs = heap.new_tuple(&pairs)?;
    heap.new_record(Type::Chance, &[pairs])
}

fn new_cost(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    if !arguments[0]
        .as_integer()
        .is_some_and(|amount| (0..=Finish::LONGEST as i64).contains(&amount))
    {
        return Err(Fault::new(format!(
            "a cost must be an integer from 0 to 2**61 - 1, found {}",
            heap.shown(arguments[0])
        )));
    }
    let inner = inner_move(heap, arguments[1])?;
    heap.new_record(Type::Cost, &[arguments[0], inner])
}

fn new_approx(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    heap.exact(arguments[0])?;
    match arguments[1] {
        Value::Int(1..=100) => heap.new_record(Type::Approx, arguments),
        digits => Err(Fault::new(format!(
            "`Approx` prints 1 to 100 decimals, found {}",
            heap.shown(digits)
        ))
        .help("for an error of 1e-6, write 6")),
    }
}

fn new_any_of(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    if heap.as_text(arguments[0]).is_some() {
        return Err(arguments[0].is_not("a list of outputs"));
    }
    let outputs = heap.items(arguments[0])?;
    if outputs.is_empty() {
        return Err(Fault::new("`AnyOf` has no output, so no answer would be right"));
    }
    let outputs = heap.new_tuple(&outputs)?;
    heap.new_record(Type::AnyOf, &[outputs])
}
