//! Calls: gathers the arguments, and matches them with the parameters.

use super::execute::WantedCall;
use super::{Interpreter, OwnersCall, ReturnTo};
use crate::compile::{Code, Program, Register, Signature};
use crate::fault::{counted, nearest};
use crate::heap::{Callable, Frame, Value};
use crate::library::{self, Helper, Member, Native};
use crate::{Fallible, Fault, Span};

impl Interpreter {
    #[inline]
    pub(super) fn make_call(
        &mut self,
        program: &Program,
        call: WantedCall,
    ) -> Fallible<Option<OwnersCall>> {
        let registers = &self.frames.last().expect("a function is under way").0.registers;
        self.arguments.clear();
        match call {
            WantedCall::Owners { native, to, first, count } => {
                self.arguments.extend_from_slice(&registers[first as usize..][..count as usize]);
                Ok(Some(OwnersCall { native, to, shape: None }))
            }
            WantedCall::Helper(helper, to, arguments) => {
                self.arguments
                    .extend(arguments.into_iter().filter(|&argument| argument != Value::Unset));
                self.call_value(program, self.globals[helper as usize], to, None)
            }
            WantedCall::Written { to, callee, shape: index } => {
                let (shape, callee) = (&program.shapes[index as usize], callee as usize);
                let mut written =
                    &registers[callee + 1..][..shape.positional + shape.keywords.len()];
                if shape.is_spread {
                    (self.arguments, written) = (self.heap.items(written[0])?, &written[1..]);
                    self.heap.meter.reserve(&mut self.arguments, written.len())?;
                }
                self.arguments.extend_from_slice(written);
                self.call_value(program, registers[callee], to, Some(index))
            }
        }
    }

    #[inline]
    fn call_value(
        &mut self,
        program: &Program,
        callee: Value,
        to: Register,
        shape: Option<u32>,
    ) -> Fallible<Option<OwnersCall>> {
        let keywords = program.keywords(shape);
        let Self { heap, arguments, .. } = self;
        let takes_iterable = match callee {
            Value::Native(native) => native.takes_iterable(),
            Value::Method(method) => method.member().takes_iterable(),
            _ => false,
        };
        let result = match callee {
            Value::Function(function) => {
                let frame = self.new_frame(program, function, keywords)?;
                if !program.functions[function.number()].signature.is_generator {
                    return self.push(frame, ReturnTo::Call(to)).map(|()| None);
                }
                self.heap.new_generator(frame)?
            }
            Value::Native(native) if native.is_owners() => {
                return Ok(Some(OwnersCall { native, to, shape }));
            }
            Value::Native(Native::Dict) if !keywords.is_empty() => {
                let (positional, named) = arguments.split_at(arguments.len() - keywords.len());
                let dict = library::call_native(heap, Native::Dict, positional)?;
                for (keyword, &value) in keywords.iter().zip(named) {
                    let key = heap.text_of(keyword)?;
                    library::set_index(heap, dict, key, value)?;
                }
                dict
            }
            Value::Native(_) | Value::Method(_) if !keywords.is_empty() => {
                let fault = Fault::new(format!("this function takes no keyword `{}`", keywords[0]));
                return Err(fault.help("pass the arguments by position"));
            }
            _ if takes_iterable && matches!(arguments[..], [Value::Generator(_)]) => {
                let (helper, first) = match callee {
                    Value::Method(method) if method.member() == Member::Extend => {
                        (Helper::Extend, heap.cells(method.values())[0])
                    }
                    _ => (Helper::CallWithList, callee),
                };
                arguments.insert(0, first);
                return self.call_value(program, self.globals[helper as usize], to, None);
            }
            Value::Native(native) => library::call_native(heap, native, arguments)?,
            Value::Method(method) => library::call_method(
                heap,
                method.member(),
                heap.cells(method.values())[0],
                arguments,
            )?,
            _ => return Err(not_callable(callee)),
        };
        self.set_result(to, result);
        Ok(None)
    }

    /// Starts a call for the owner, with [`Interpreter::arguments`]. A generator starts at once.
    #[inline]
    pub(crate) fn start(
        &mut self,
        program: &Program,
        function: Value,
        keywords: &[Box<str>],
    ) -> Fallible<()> {
        let Value::Function(function) = function else {
            unreachable!("loading checks the functions")
        };
        let frame = self.new_frame(program, function, keywords)?;
        self.push(frame, ReturnTo::Owner(None))
    }

    /// The same, if the arguments are those of all its named parameters in their order.
    #[inline]
    pub(crate) fn start_in_order(&mut self, program: &Program, function: Value) -> Fallible<()> {
        let Value::Function(callee) = function else {
            unreachable!("loading checks the functions")
        };
        let mut registers = self.empty_registers(&program.functions[callee.number()])?;
        registers.extend(self.arguments.iter().copied());
        let frame = self.finish_frame(program, callee, registers);
        self.push(frame, ReturnTo::Owner(None))
    }

    /// Starts a generator of `items` for the owner. It counts as being at `place`.
    pub(crate) fn start_iterating(
        &mut self,
        program: &Program,
        items: Value,
        place: Option<Span>,
    ) -> Fallible<()> {
        self.arguments.clear();
        self.arguments.push(items);
        self.start(program, self.globals[Helper::Iterate as usize], &[])?;
        self.frames.last_mut().expect("it has started").1 = ReturnTo::Owner(place);
        Ok(())
    }

    #[inline]
    fn new_frame(
        &mut self,
        program: &Program,
        callee: Callable,
        keywords: &[Box<str>],
    ) -> Fallible<Frame> {
        let (function, values) = (&program.functions[callee.number()], callee.values());
        let (signature, mut registers) = (&function.signature, self.empty_registers(function)?);
        let Self { heap, arguments, .. } = self;
        heap.meter.spend(keywords.len() * signature.parameters.len())?;
        let (positional, named) = arguments.split_at(arguments.len() - keywords.len());
        let (fixed, rest) = positional.split_at(positional.len().min(signature.positional));
        if !rest.is_empty() && !signature.has_rest {
            return Err(too_many(signature, positional.len()));
        }
        registers.extend_from_slice(fixed);
        registers.resize(signature.parameters.len(), Value::Unset);
        for (keyword, &value) in keywords.iter().zip(named) {
            let is_hidden = function.spans.is_none() && keyword.starts_with('_');
            match signature.parameters.iter().position(|name| name == keyword && !is_hidden) {
                Some(place) if place >= fixed.len() => registers[place] = value,
                Some(_) => {
                    return Err(Fault::new(format!(
                        "`{}` gets `{keyword}` twice",
                        name_of(signature)
                    )));
                }
                None => return Err(unknown_keyword(signature, keyword)),
            }
        }
        for (place, register) in registers.iter_mut().enumerate().skip(fixed.len()) {
            if *register == Value::Unset {
                *register = heap.cells(values)
                    [signature.defaults[place].ok_or_else(|| missing(signature, place))?];
            }
        }
        if signature.has_rest {
            registers.push(heap.new_tuple(rest)?);
        }
        Ok(self.finish_frame(program, callee, registers))
    }

    #[inline(always)]
    fn empty_registers(&mut self, function: &Code) -> Fallible<Vec<Value>> {
        let mut registers = self.spare_registers.pop().unwrap_or_default();
        self.heap.meter.spend(8 + function.ops.len() / 2)?;
        registers.clear();
        if registers.capacity() < function.registers {
            self.heap.meter.pay(size_of::<Value>() * (function.registers + 2))?;
            registers.reserve_exact(function.registers);
        }
        Ok(registers)
    }

    /// `registers` hold the parameters.
    #[inline(always)]
    fn finish_frame(
        &self,
        program: &Program,
        callee: Callable,
        mut registers: Vec<Value>,
    ) -> Frame {
        let (function, values) = (&program.functions[callee.number()], callee.values());
        if function.signature.captures > 0 {
            registers.extend_from_slice(
                &self.heap.cells(values)[values.len() - function.signature.captures..],
            );
        }
        registers.resize(function.registers, Value::Unset);
        Frame { code: callee.number() as u32, next: 0, registers }
    }
}

fn not_callable(callee: Value) -> Fault {
    let fault = Fault::new(format!("{} cannot be called", callee.kind()));
    fault.help("check for a missing operator, or a variable that hides the function")
}

/// `sort` is the one function of the prelude that users call by another name.
fn name_of(signature: &Signature) -> &str {
    if &*signature.name == "_sort" { "sort" } else { &signature.name }
}

fn too_many(signature: &Signature, count: usize) -> Fault {
    let (name, expected) =
        (name_of(signature), counted(signature.positional, "positional argument"));
    let fault = Fault::new(format!("`{name}` takes at most {expected}, and gets {count}"));
    match signature.parameters.get(signature.positional) {
        Some(keyword) => fault.help(format!("pass `{keyword}` by name, as in `{keyword}=...`")),
        None => fault,
    }
}

fn missing(signature: &Signature, place: usize) -> Fault {
    let parameter = signature.parameters[place].trim_start_matches('_');
    Fault::new(format!("`{}` gets no value for `{parameter}`", name_of(signature)))
}

pub(crate) fn unknown_keyword(signature: &Signature, keyword: &str) -> Fault {
    let fault = Fault::new(format!("`{}` takes no keyword `{keyword}`", name_of(signature)));
    let names = signature.parameters.iter().map(|name| &**name);
    match nearest(keyword, names.filter(|&name| name != keyword && !name.starts_with('_'))) {
        Some(other) => fault.help(format!("did you mean `{other}`?")),
        None => fault,
    }
}
