//! Decides at load what every name stands for, so that none is looked up while the rules run.

mod hints;
mod library;
mod scopes;
mod uses;
mod walk;

use strum::VariantNames;

pub(crate) use self::library::Member;
use self::scopes::Scopes;
pub(crate) use self::uses::{Use, Uses};
use crate::fault::Fallible;
use crate::library::Helper;
use crate::syntax::{Stmt, parse};

/// A file whose names are all bound.
pub(crate) struct Resolved {
    /// The definitions of the prelude that the file needs, each after those that it needs at once.
    pub(crate) prelude: Vec<Stmt>,
    pub(crate) statements: Vec<Stmt>,
    /// The name of each global. Those of the prelude have none.
    pub(crate) globals: Vec<Option<Box<str>>>,
    /// For each variable, whether an inner function reads it.
    pub(crate) is_captured: Vec<bool>,
    pub(crate) members: Vec<Member>,
}

pub(crate) fn resolve(mut statements: Vec<Stmt>) -> Fallible<(Resolved, Uses)> {
    let mut scopes = Scopes::default();
    for helper in Helper::VARIANTS {
        scopes.library.binding(helper);
    }
    scopes.enter_file(&statements)?;
    walk::Resolver::new(&mut scopes).block(&mut statements)?;
    let uses = std::mem::take(&mut scopes.uses);

    let mut definitions = Vec::new();
    while let Some((name, module, text)) = scopes.library.undefined.pop() {
        scopes.enter_prelude(module);
        let mut definition = parse(text)?;
        walk::Resolver::new(&mut scopes).block(&mut definition)?;
        definitions.push((name, definition));
    }
    // A default may name a private function, so those come first.
    definitions.sort_by_key(|(name, _)| !name.starts_with('_'));
    let prelude = definitions.into_iter().flat_map(|(_, definition)| definition).collect();
    let Scopes { library, is_captured, .. } = scopes;
    Ok((
        Resolved {
            prelude,
            statements,
            globals: library.globals,
            is_captured,
            members: library.members,
        },
        uses,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::names;
    use crate::syntax::{Expr, Name, StmtKind};

    #[test]
    fn the_whole_prelude_resolves() {
        let span = Default::default();
        let used = names().map(|name| Stmt {
            kind: StmtKind::Expr(Expr::of_name(Name::of_library(name, span))),
            span,
        });
        assert!(resolve(used.collect()).unwrap().0.prelude.len() > 200);
    }
}
