//! The arguments of `moves`, for callers that choose states and parameters without `answer`.

use std::sync::Arc;

use perfectplay_search::Allowance;

use super::{Machine, Module};
use crate::{Data, Fallible, Fault, Source};

impl Module {
    /// The names of the values that make up a state, or nothing if `moves` takes `*args`.
    pub fn state_names(&self) -> Option<&[Box<str>]> {
        let signature = self.moves_signature();
        if signature.has_rest { None } else { Some(&signature.parameters[..signature.positional]) }
    }

    /// Whether the one of [`Module::parameter_names`] with this index has a default.
    pub fn has_default(&self, parameter: usize) -> bool {
        let signature = self.moves_signature();
        let skipped = self.player_place.is_some_and(|place| place <= parameter);
        signature.defaults[signature.positional + parameter + usize::from(skipped)].is_some()
    }
}

/// The value of an expression such as `[1, 3, 4]`, as a parameter.
pub fn evaluate(expression: &str, allowance: &Arc<Allowance>) -> Fallible<Data> {
    let text = format!("def moves(state): yield state\nvalue = {}\n", expression.trim());
    let module = Module::load(&Source::new("", &text).map_err(Fault::limit)?, allowance)?;
    let place = module.program.globals.iter().position(|name| name.as_deref() == Some("value"));
    let value = module.globals[place.expect("the text assigns it")];
    Machine::alone(Arc::new(module), allowance)?.interpreter.heap.export(value)
}
