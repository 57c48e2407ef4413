//! Finds the function that a file marks as its checker or its interactor.

use super::Outputs;
use crate::compile::Program;
use crate::heap::Value;
use crate::library::Role;
use crate::resolve::Uses;
use crate::run::{Event, Interpreter};
use crate::{Fallible, Fault, Span};

/// The function that `@checker` or `@interactor` has marked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Referee {
    pub(super) function: Value,
    pub(super) outputs: Outputs,
    pub(super) span: Option<Span>,
}

/// Runs the top level of a file. The function that it marks is left as the only kept value.
pub(super) fn run_top_level(
    interpreter: &mut Interpreter,
    program: &Program,
    uses: &Uses,
) -> Fallible<Option<Referee>> {
    let mut marked = None;
    while let Event::Called(call) = interpreter.run_through(program)? {
        let (builtin, span) = (call.native.builtin(), interpreter.span(program));
        let name = builtin.short_name();
        let function = match (builtin.role, &interpreter.arguments[..], marked) {
            (Role::Marks, &[function], None) => function,
            (Role::Marks, _, None) => {
                return Err(Fault::new(format!("write `@{name}` with no brackets")).at(span));
            }
            (Role::Marks, ..) => {
                return Err(Fault::new("a file may have one checker or one interactor").at(span));
            }
            _ => return Err(call.not_allowed().at(span)),
        };
        let outputs = if name == "checker" { Outputs::Checked } else { Outputs::Interactive };
        marked = Some(Referee { function, outputs, span });
        interpreter.kept.push(function);
        interpreter.set_result(call.to, function);
    }
    // A function without its decorator would be ignored, and right outputs would be called wrong.
    let is_interactive = marked.is_some_and(|marked| marked.outputs == Outputs::Interactive);
    if !is_interactive && uses.names_any("perfectplay", &["say", "pick"]) {
        let fault = Fault::new("the file uses `say` or `pick`, but has no interactor");
        return Err(fault.help("write `@interactor` above the function that talks to the program"));
    } else if let Some((name, span)) = uses.decorator.filter(|_| marked.is_none()) {
        let fault = Fault::new(format!("the file imports `{name}`, but marks no function with it"));
        return Err(fault.at(span).help(format!("write `@{name}` above the function")));
    }
    Ok(marked)
}
