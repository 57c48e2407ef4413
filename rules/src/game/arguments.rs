//! The arguments of `moves`, for callers that choose states and parameters without `answer`.

use std::sync::Arc;

use super::{Machine, Module};
use crate::{Allowance, Data, Fallible, Source};

impl Module {
    /// The names of the values that make up a state, or nothing if `moves` takes `*args`.
    pub fn state_names(&self) -> Option<&[Box<str>]> {
        let signature = self.moves_signature();
        if signature.has_rest { None } else { Some(&signature.parameters[..signature.positional]) }
    }

    /// Whether the keyword-only parameter with this index has a default.
    pub fn has_default(&self, parameter: usize) -> bool {
        let signature = self.moves_signature();
        signature.defaults[signature.positional + parameter].is_some()
    }
}

impl Machine {
    /// Gives `moves` these parameters, in the order of [`Module::parameter_names`].
    pub fn use_parameters(&mut self, given: Vec<Option<Data>>) -> Fallible<()> {
        let values = given.iter().flatten().map(|data| self.interpreter.heap.import(data));
        self.interpreter.kept = values.collect::<Fallible<_>>()?;
        let named = self.module.parameter_names().iter().zip(&given);
        self.parameter_names =
            named.filter(|(_, value)| value.is_some()).map(|(name, _)| name.clone()).collect();
        self.parameters = given.into();
        Ok(())
    }
}

/// The value of an expression such as `[1, 3, 4]`, as a parameter.
pub async fn evaluate(expression: &str, allowance: Arc<dyn Allowance>) -> Fallible<Data> {
    let text = format!("def moves(state): yield state\nvalue = {}\n", expression.trim());
    let module = Module::load(&Source::new("", &text)?, Arc::clone(&allowance)).await?;
    let place = module.program.globals.iter().position(|name| name.as_deref() == Some("value"));
    let value = module.globals[place.expect("the text assigns it")];
    Machine::new(Arc::new(module), allowance)?.interpreter.heap.export(value)
}
