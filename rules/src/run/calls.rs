//! Calls: gathers the arguments, and matches them with the parameters.

use super::execute::WantedCall;
use super::{Interpreter, OwnersCall, ReturnTo};
use crate::compile::{Code, Program, Register, Signature};
use crate::fault::{counted, nearest};
use crate::heap::{Callable, Frame, Value};
use crate::library::{self, Helper, Role};
use crate::syntax::{Native, SPREAD, Type};
use crate::{Fallible, Fault, Span};

/// The most keywords of a call. Matching them is quadratic.
const MOST_KEYWORDS: usize = 255;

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
            WantedCall::Plain { callee, to, first, count } => {
                self.arguments.extend_from_slice(&registers[first as usize..][..count as usize]);
                self.call_value(program, callee, to, &[])
            }
            WantedCall::Helper(helper, to, arguments) => {
                self.arguments
                    .extend(arguments.into_iter().filter(|&argument| argument != Value::Unset));
                self.call_value(program, self.globals[helper as usize], to, &[])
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
                let callee = registers[callee];
                if shape.keywords.iter().any(|keyword| **keyword == *SPREAD) {
                    let keywords = self.spread_keywords(&shape.keywords)?;
                    return self.call_value(program, callee, to, &keywords);
                }
                self.call_value(program, callee, to, &shape.keywords)
            }
        }
    }

    /// Replaces each dict that follows `**` with its values, and returns all the keywords.
    fn spread_keywords(&mut self, written: &[Box<str>]) -> Fallible<Vec<Box<str>>> {
        let Self { heap, arguments, .. } = self;
        let mut keywords: Vec<Box<str>> = Vec::new();
        for (keyword, value) in
            written.iter().zip(arguments.split_off(arguments.len() - written.len()))
        {
            let pairs = match value {
                _ if **keyword != *SPREAD => vec![(heap.text_of(keyword)?, value)],
                Value::Dict(dict) => heap.table(dict).pairs().take(MOST_KEYWORDS + 1).collect(),
                _ => return Err(value.is_not("a dict after `**`")),
            };
            for (key, value) in pairs {
                heap.meter.pay(64 + 4 * heap.text(key)?.len() + 16 * keywords.len())?;
                let keyword = String::from_iter(&*heap.text(key)?).into();
                if keywords.contains(&keyword) {
                    return Err(Fault::new(format!("{} is given twice", heap.shown(key))));
                } else if keywords.len() == MOST_KEYWORDS {
                    return Err(Fault::limit(format!("a call may have {MOST_KEYWORDS} keywords")));
                }
                keywords.push(keyword);
                arguments.push(value);
            }
        }
        Ok(keywords)
    }

    #[inline]
    fn call_value(
        &mut self,
        program: &Program,
        mut callee: Value,
        to: Register,
        keywords: &[Box<str>],
    ) -> Fallible<Option<OwnersCall>> {
        if let Value::Method(bound) = callee {
            self.arguments.insert(0, self.heap.cells(bound)[1]);
            callee = self.heap.cells(bound)[0];
        }
        match callee {
            Value::Function(function) => {
                let frame = self.new_frame(program, function, keywords)?;
                if program.functions[function.number()].signature.is_generator {
                    self.heap
                        .new_generator(frame)
                        .map(|generator| self.set_result(to, generator))?;
                } else {
                    self.push(frame, ReturnTo::Call(to))?;
                }
                Ok(None)
            }
            Value::Native(native) if native.builtin().is_owners() => {
                if self.keywords != keywords {
                    self.keywords = keywords.to_vec();
                }
                Ok(Some(OwnersCall { native, to }))
            }
            Value::Native(native) => self.call_native(program, native, to, keywords),
            _ => Err(not_callable(callee)),
        }
    }

    fn call_native(
        &mut self,
        program: &Program,
        native: Native,
        to: Register,
        keywords: &[Box<str>],
    ) -> Fallible<Option<OwnersCall>> {
        let (Self { heap, arguments, .. }, builtin) = (&mut *self, native.builtin());
        if builtin.role == Role::Property {
            return Err(Fault::new(format!("`{}` is not a function", builtin.short_name()))
                .help("remove the brackets"));
        }
        // A dict takes any keywords as its keys. Other functions have a place for each.
        let is_dict = matches!(native.class(), Some(Type::Dict | Type::DefaultDict))
            || native.class() == Some(Type::Counter) && arguments.len() == keywords.len();
        let (given, mut pairs) = (arguments.len() - keywords.len(), Vec::new());
        for (keyword, value) in keywords.iter().zip(arguments.split_off(given)) {
            match builtin.keywords.iter().position(|known| **known == **keyword) {
                _ if is_dict => pairs.push((heap.text_of(keyword)?, value)),
                Some(place) if place >= given => {
                    arguments.resize(arguments.len().max(place + 1), Value::None);
                    arguments[place] = value;
                }
                _ => {
                    let fault = Fault::new(format!("this function takes no keyword `{keyword}`"));
                    return Err(fault.help("pass the arguments by position"));
                }
            }
        }
        let drains = builtin.drains && arguments.iter().any(|argument| argument.is_generator());
        let result = if drains {
            Value::Dict(heap.new_table(Type::Dict, Value::None)?)
        } else {
            builtin.call(heap, arguments)?
        };
        pairs
            .into_iter()
            .try_for_each(|(key, value)| library::set_index(heap, result, key, value))?;
        if drains {
            *arguments = vec![Value::Native(native), heap.new_tuple(arguments)?, result];
            return self.call_value(program, self.globals[Helper::CallDrained as usize], to, &[]);
        }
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
        let others =
            if signature.has_named { Some(heap.new_table(Type::Dict, Value::None)?) } else { None };
        for (keyword, &value) in keywords.iter().zip(named) {
            let is_hidden = function.spans.is_none() && keyword.starts_with('_');
            match signature.parameters.iter().position(|name| name == keyword && !is_hidden) {
                Some(place) if place >= fixed.len() => registers[place] = value,
                Some(_) => {
                    return Err(Fault::new(format!("`{}` gets `{keyword}` twice", signature.name)));
                }
                None => {
                    let (others, key) = (
                        others.ok_or_else(|| unknown_keyword(signature, keyword))?,
                        heap.text_of(keyword)?,
                    );
                    heap.insert(others, key, value)?;
                }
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
        registers.extend(others.map(Value::Dict));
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
        Frame {
            code: callee.number() as u16,
            is_delegate: function.spans.is_some().then_some(false),
            next: 0,
            registers,
        }
    }
}

fn not_callable(callee: Value) -> Fault {
    let fault = Fault::new(format!("{} cannot be called", callee.kind()));
    fault.help("check for a missing operator, or a variable that hides the function")
}

fn too_many(signature: &Signature, count: usize) -> Fault {
    let (name, expected) = (&signature.name, counted(signature.positional, "positional argument"));
    let fault = Fault::new(format!("`{name}` takes at most {expected}, and gets {count}"));
    match signature.parameters.get(signature.positional) {
        Some(keyword) => fault.help(format!("pass `{keyword}` by name, as in `{keyword}=...`")),
        None => fault,
    }
}

fn missing(signature: &Signature, place: usize) -> Fault {
    let parameter = signature.parameters[place].trim_start_matches('_');
    Fault::new(format!("`{}` gets no value for `{parameter}`", signature.name))
}

pub(crate) fn unknown_keyword(signature: &Signature, keyword: &str) -> Fault {
    let fault = Fault::new(format!("`{}` takes no keyword `{keyword}`", signature.name));
    let names = signature.parameters.iter().map(|name| &**name);
    match nearest(keyword, names.filter(|&name| name != keyword && !name.starts_with('_'))) {
        Some(other) => fault.help(format!("did you mean `{other}`?")),
        None => fault,
    }
}
