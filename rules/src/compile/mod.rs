//! From a resolved tree to instructions for a machine of registers.

mod builder;
mod calls;
mod conditions;
mod expressions;
mod flow;
mod loops;
mod program;
mod statements;

use self::builder::{CodeBuilder, FileOutput};
pub(crate) use self::flow::Flow;
pub(crate) use self::program::*;
use crate::fault::Fallible;
use crate::resolve::Resolved;
use crate::syntax::Stmt;

/// Also gives back the file's statements.
pub(crate) fn compile(resolved: Resolved) -> Fallible<(Program, Vec<Stmt>)> {
    let Resolved { prelude, statements, globals, is_captured, members } = resolved;
    let program = Program { globals, members, ..Program::default() };
    let mut shared = FileOutput { program, is_captured, is_in_prelude: true };
    let mut top_level = CodeBuilder::new(&mut shared, None);
    top_level.block(&prelude)?;
    top_level.shared.is_in_prelude = false;
    top_level.block(&statements)?;
    top_level.finish();
    Ok((shared.program, statements))
}
