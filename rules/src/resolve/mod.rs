//! Decides at load what every name stands for, so that none is looked up while the rules run.

mod hints;
mod scopes;
mod uses;
mod walk;

use strum::VariantNames;

use self::scopes::Scopes;
pub(crate) use self::uses::{Use, Uses};
use crate::fault::Fallible;
use crate::syntax::{Helper, Stmt, parse, prelude_definition};

/// A file whose names are all bound.
pub(crate) struct Resolved {
    /// The definitions of the prelude that the file needs, each after those that it needs at once.
    pub(crate) prelude: Vec<Stmt>,
    pub(crate) statements: Vec<Stmt>,
    /// The name of each global. Those of the prelude have none.
    pub(crate) globals: Vec<Option<Box<str>>>,
    /// For each variable, whether an inner function reads it.
    pub(crate) is_captured: Vec<bool>,
}

pub(crate) fn resolve(mut statements: Vec<Stmt>) -> Fallible<(Resolved, Uses)> {
    let mut scopes = Scopes::default();
    for helper in Helper::VARIANTS {
        scopes.library_binding(helper);
    }
    scopes.enter_file(&statements)?;
    walk::Resolver::new(&mut scopes).block(&mut statements)?;
    let uses = std::mem::take(&mut scopes.uses);

    scopes.enter_prelude();
    let mut definitions = Vec::new();
    while let Some(name) = scopes.next_undefined() {
        let mut definition =
            parse(prelude_definition(&name).expect("a unit test checks the names"))?;
        walk::Resolver::new(&mut scopes).block(&mut definition)?;
        definitions.push((name, definition));
    }
    // A default may name a private function, so those come first.
    definitions.sort_by_key(|(name, _)| !name.starts_with('_'));
    let prelude = definitions.into_iter().flat_map(|(_, definition)| definition).collect();
    let (globals, is_captured) = scopes.finish();
    Ok((Resolved { prelude, statements, globals, is_captured }, uses))
}
