//! Runs the instructions of one frame, until one of them needs another frame.

use super::members::{attribute, function_of};
use super::observer::Observer;
use crate::compile::{Code, NO_REGISTER, Op, Program, Register};
use crate::heap::{Callable, Frame, GeneratorState, Handle, Heap, Steps, Value, next_in_range};
use crate::library::{self, Helper, Role, holds, on_integers};
use crate::syntax::{BinaryOp, Native};
use crate::{Fallible, Fault, FaultKind};

pub(super) enum FrameExit {
    /// It is time to collect or to pause.
    Metered,
    Yield(Value),
    Return(Option<Value>),
    Resume {
        generator: Handle,
        first: Register,
        to: Register,
        body: u32,
    },
    Call(WantedCall),
}

/// A call that an instruction asks for.
pub(super) enum WantedCall {
    /// One that the rules have written. Its arguments follow the callee's register.
    Written { to: Register, callee: Register, shape: u32 },
    /// One with plain arguments, which lie side by side.
    Plain { callee: Value, to: Register, first: Register, count: u32 },
    /// With one argument or two.
    Helper(Helper, Register, [Value; 2]),
}

/// The registers of a frame, which instructions name by number.
struct Registers<'a>(&'a mut [Value]);

impl std::ops::Index<Register> for Registers<'_> {
    type Output = Value;

    #[inline(always)]
    fn index(&self, register: Register) -> &Value {
        &self.0[register as usize]
    }
}

impl std::ops::IndexMut<Register> for Registers<'_> {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Value {
        &mut self.0[register as usize]
    }
}

impl Registers<'_> {
    #[inline(always)]
    fn or_none(&self, register: Register) -> Value {
        if register == NO_REGISTER { Value::None } else { self[register] }
    }

    #[inline(always)]
    fn row(&mut self, first: Register, count: u32) -> &mut [Value] {
        &mut self.0[first as usize..][..count as usize]
    }

    #[inline(always)]
    fn array<const N: usize>(&mut self, first: Register) -> &mut [Value; N] {
        self.0[first as usize..].first_chunk_mut().expect("the compiler has reserved them")
    }
}

#[inline(always)]
fn is_metered(heap: &Heap) -> bool {
    heap.meter.should_pause() || heap.meter.should_collect()
}

#[inline(always)]
fn binary(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    if let (Value::Int(a), Value::Int(b)) = (a, b)
        && let Some(result) = on_integers(op, a, b)
    {
        return Ok(Value::Int(result));
    }
    library::binary(heap, op, a, b)
}

#[inline(always)]
fn assigned(value: Value) -> Fallible<Value> {
    match value {
        Value::Unset => Err(unassigned()),
        _ => Ok(value),
    }
}

#[cold]
fn unassigned() -> Fault {
    let fault = Fault::new("this variable has no value yet");
    fault.help(
        "assign it first; a function that assigns a name cannot read an outer one of that name",
    )
}

#[inline]
pub(super) fn execute(
    frame: &mut Frame,
    (program, code): (&Program, &Code),
    heap: &mut Heap,
    globals: &mut [Value],
    observer: &mut impl Observer,
) -> Fallible<FrameExit> {
    let (mut next, mut registers) = (frame.next, Registers(&mut frame.registers));
    let exit = run_common(&mut next, &mut registers, (program, code), heap, globals, observer);
    frame.next = next;
    exit
}

/// The instructions that hot loops are made of.
#[inline(always)]
fn run_common(
    next: &mut u32,
    r: &mut Registers,
    (program, code): (&Program, &Code),
    heap: &mut Heap,
    globals: &mut [Value],
    observer: &mut impl Observer,
) -> Fallible<FrameExit> {
    loop {
        observer.see(program, *next, r.0, heap);
        let op = &code.ops[*next as usize];
        *next += 1;
        let mut jump = None;
        match *op {
            Op::Move { to, from } => r[to] = r[from],
            Op::Int { to, value } => r[to] = Value::Int(value),
            Op::Bool { to, value } => r[to] = value.into(),
            Op::None { to } => r[to] = Value::None,
            Op::Global { to, slot } => r[to] = assigned(globals[slot as usize])?,
            Op::CheckAssigned { variable } => _ = assigned(r[variable])?,
            Op::Binary { op, to, left, right } => r[to] = binary(heap, op, r[left], r[right])?,
            Op::BinaryInt { op, to, left, right } => {
                r[to] = binary(heap, op, r[left], Value::Int(right.into()))?
            }
            Op::Update { op, to, left, right } if matches!(r[left], Value::Int(_)) => {
                r[to] = binary(heap, op, r[left], r[right])?;
            }
            Op::Index { to, container, key } => match library::index(heap, r[container], r[key])? {
                Value::Unset => {
                    return Ok(FrameExit::Call(WantedCall::Helper(
                        Helper::Missing,
                        to,
                        [r[container], r[key]],
                    )));
                }
                item => r[to] = item,
            },
            Op::Build { collection, to, first, count } => {
                r[to] = library::build(heap, collection, r.row(first, count))?;
            }
            Op::Collect { into, item } => library::add(heap, r[into], r[item])?,
            Op::Part { to, sequence, start, stop } => {
                r[to] =
                    library::unstepped_slice(heap, r[sequence], r.or_none(start), r.or_none(stop))?;
                if is_metered(heap) {
                    return Ok(FrameExit::Metered);
                }
            }
            Op::MapIntegers { op, is_item_first, to, items, start, other, target } => {
                let operands = [r[items], r.or_none(start), r[other]];
                if let Some(tuple) = library::map_integers(heap, op, operands, is_item_first)? {
                    (r[to], jump) = (tuple, Some(target));
                }
            }
            Op::Jump { target } => jump = Some(target),
            Op::JumpIf { when, test, target } => {
                jump = (heap.is_true(r[test]) == when).then_some(target)
            }
            Op::Branch { when, relation, left, right, target } => {
                jump = (holds(heap, relation, r[left], r[right])? == when).then_some(target);
            }
            Op::BranchInt { when, relation, left, right, target } => {
                jump = (holds(heap, relation, r[left], Value::Int(right.into()))? == when)
                    .then_some(target);
            }
            Op::StartRange { first } => {
                let [start, stop, step] = *r.array(first);
                *r.array(first) = Steps::new(start, stop, step)?.values();
            }
            Op::Next { first, to, target } => {
                let item = match r.array(first) {
                    [Value::Int(next), Value::Int(stop), Value::Int(step)] => {
                        next_in_range(next, *stop, *step)
                    }
                    [Value::Tuple(run), Value::Int(index), _] => {
                        *index += 1;
                        heap.cells(*run).get(*index as usize - 1).copied()
                    }
                    &mut [Value::Generator(generator), ..] => {
                        return Ok(FrameExit::Resume { generator, first, to, body: target });
                    }
                    state => heap.next_item(state)?,
                };
                if let Some(item) = item {
                    (r[to], jump) = (item, Some(target));
                }
            }
            Op::Yield { from } => return Ok(FrameExit::Yield(r[from])),
            Op::Return { from } => return Ok(FrameExit::Return(Some(r[from]))),
            Op::End => return Ok(FrameExit::Return(None)),
            Op::Call { to, callee, shape } => {
                return Ok(FrameExit::Call(WantedCall::Written { to, callee, shape }));
            }
            _ => match run_other(op, next, r, (program, code), heap, globals)? {
                Some(call) => return Ok(FrameExit::Call(call)),
                None if is_metered(heap) => return Ok(FrameExit::Metered),
                None => {}
            },
        }
        if let Some(target) = jump {
            // Every round of a loop jumps back, and pays for the loop's whole length.
            heap.meter.count(next.saturating_sub(target) as usize);
            *next = target;
            if is_metered(heap) {
                return Ok(FrameExit::Metered);
            }
        }
    }
}

/// Returns the call that must be made for the instruction, if there is one.
#[inline(always)]
fn run_other(
    op: &Op,
    next: &mut u32,
    r: &mut Registers,
    (program, code): (&Program, &Code),
    heap: &mut Heap,
    globals: &mut [Value],
) -> Fallible<Option<WantedCall>> {
    let cell_of = |value: Value| match value {
        Value::Cell(cell) => cell,
        _ => unreachable!("the compiler has made a cell"),
    };
    // Rust never runs a generator. The prelude makes a list of it, or takes over the operation.
    let mut retry_with_list = |register: Register, generator: Value| {
        *next -= 1;
        Ok(Some(WantedCall::Helper(Helper::Drained, register, [generator, Value::Unset])))
    };
    match *op {
        Op::Unpack { from, .. } if r[from].is_generator() => return retry_with_list(from, r[from]),
        Op::SetSlice { first } if r[first + 4].is_generator() => {
            return retry_with_list(first + 4, r[first + 4]);
        }
        // The generator may read the list, so each item is appended as it comes.
        Op::Extend { list: to @ left, from: right }
        | Op::Update { op: BinaryOp::Add, to, left, right }
            if matches!(
                (r[left], r[right]),
                (Value::List(_), Value::Generator(_)) | (Value::Deque(_), _)
            ) =>
        {
            return Ok(Some(WantedCall::Helper(Helper::Extended, to, [r[left], r[right]])));
        }
        Op::Contains { to, item, container } if r[container].is_generator() => {
            return Ok(Some(WantedCall::Helper(Helper::Contains, to, [r[container], r[item]])));
        }

        Op::Native { to, native } => r[to] = Value::Native(native),
        Op::SetGlobal { slot, from } => globals[slot as usize] = r[from],
        Op::Clear { variable } => r[variable] = Value::Unset,
        Op::MakeCell { variable } => r[variable] = Value::Cell(heap.new_run(&[r[variable]])?),
        Op::LoadCell { to, cell } => r[to] = assigned(heap.cells(cell_of(r[cell]))[0])?,
        Op::StoreCell { cell, from } => heap.set_cell(cell_of(r[cell]), r[from])?,
        Op::Unary { op, to, from } => r[to] = library::unary(heap, op, r[from])?,
        Op::Update { op, to, left, right } => r[to] = library::update(heap, op, r[left], r[right])?,
        Op::Contains { to, item, container } => {
            r[to] = library::contains(heap, r[container], r[item])?.into()
        }
        Op::StartLoop { first } => *r.array(first) = heap.start_loop(r[first])?,
        Op::Delegate { first } => {
            if let Value::Generator(handle) = r[first]
                && let GeneratorState::Suspended(Frame { is_delegate: Some(is_delegate), .. }) =
                    heap.generator(handle)?
            {
                *is_delegate = true;
            }
        }
        Op::StartTuple { to } => r[to] = heap.start_tuple()?,
        Op::FinishTuple { to, list } => {
            let Value::List(list) = r[list] else { unreachable!("the tuple has been started") };
            r[to] = heap.finish_tuple(list)?;
        }
        Op::Extend { list, from } => _ = library::update(heap, BinaryOp::Add, r[list], r[from])?,
        Op::Unpack { from, first, count, star } => {
            library::unpack(heap, r[from], r.row(first, count.into()), star.map(usize::from))?;
        }
        Op::Format { to, first, count } => {
            r[to] = heap.text_of(&heap.print(r.row(first, count), "")?)?
        }
        Op::SetIndex { container, key, from } => {
            library::set_index(heap, r[container], r[key], r[from])?
        }
        Op::Slice { to, first } => r[to] = library::slice(heap, r.array(first))?,
        Op::SetSlice { first } => library::set_slice(heap, r.array(first))?,
        Op::Attribute { member, to, from } => {
            r[to] = attribute(heap, globals, &program.members[member as usize], r[from])?
        }
        Op::Function { to, code, first, count } => {
            // A run that is not empty gives the function an identity.
            let values = if count == 0 { &[Value::None] } else { &*r.row(first, count) };
            r[to] = Value::Function(Callable::new(code as usize, heap.new_run(values)?));
        }
        Op::CallNative { native, to, first, count } => {
            return call_native(native, to, first, count, next, r, heap);
        }
        Op::CallMethod { member, to, first, count } => {
            return match function_of(heap, globals, &program.members[member as usize], r[first])? {
                Value::Native(native) => call_native(native, to, first, count, next, r, heap),
                callee => Ok(Some(WantedCall::Plain { callee, to, first, count })),
            };
        }
        Op::FailAssertion { message } => {
            return Err(failed_assertion(heap, code, message.map(|message| r[message]))?);
        }
        _ => unreachable!("the common instructions have been run"),
    }
    Ok(None)
}

#[inline(always)]
fn call_native(
    native: Native,
    to: Register,
    first: Register,
    count: u32,
    next: &mut u32,
    r: &mut Registers,
    heap: &mut Heap,
) -> Fallible<Option<WantedCall>> {
    let (builtin, callee) = (native.builtin(), Value::Native(native));
    if builtin.role != Role::Function {
        return Ok(Some(WantedCall::Plain { callee, to, first, count }));
    } else if builtin.drains
        && let Some(register) = (first..first + count).find(|&register| r[register].is_generator())
    {
        *next -= 1;
        return Ok(Some(WantedCall::Helper(Helper::Drained, register, [r[register], callee])));
    }
    r[to] = builtin.call(heap, r.row(first, count))?;
    Ok(None)
}

#[cold]
fn failed_assertion(heap: &Heap, code: &Code, message: Option<Value>) -> Fallible<Fault> {
    let message = message.map(|message| heap.print(&[message], "")).transpose()?;
    Ok(match message {
        Some(message) if code.spans.is_none() => Fault::new(message),
        Some(message) => {
            Fault::of_kind(FaultKind::Assertion, format!("the assertion fails: {message}"))
        }
        None => Fault::of_kind(FaultKind::Assertion, "the assertion fails"),
    })
}
