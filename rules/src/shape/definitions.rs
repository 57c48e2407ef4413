//! Keeps the trees of the functions that `moves` may call, after the file is compiled.

use std::collections::HashMap;
use std::mem;

use crate::syntax::{Binding, ExprKind, Function, Stmt, StmtKind, for_each_statement};

/// The text of all kept functions. Longer rules are hardly made of simple loops.
const MOST_TEXT_BYTES: usize = 8 << 10;
/// What a tree takes for each byte of the densest text.
const TREE_BYTES: usize = 100;

/// The functions that a `def` at the top level makes, and whose name nothing else assigns.
#[derive(Debug, Default)]
pub(crate) struct TopLevelFunctions {
    /// By the slot of their global.
    functions: HashMap<u32, Box<Function>>,
    text_bytes: usize,
}

impl TopLevelFunctions {
    /// The file has `text_len` bytes.
    pub(crate) fn of(statements: Vec<Stmt>, text_len: usize) -> Self {
        let mut assignments = HashMap::new();
        for_each_statement(&statements, &mut |statement| {
            statement.for_each_bound(&mut |name| {
                if let Binding::Global(slot) = name.binding {
                    *assignments.entry(slot).or_insert(0) += 1;
                }
            });
        });
        let (mut kept, mut end) = (Self::default(), text_len);
        for statement in statements.into_iter().rev() {
            let start = statement.span.range().start;
            let len = mem::replace(&mut end, start).saturating_sub(start);
            if let StmtKind::Assign(targets, value) = statement.kind
                && let (ExprKind::Name(name), ExprKind::Lambda(function)) =
                    (&targets[0].kind, value.kind)
                && let Binding::Global(slot) = name.binding
                && assignments[&slot] == 1
                && !matches!(&*name.text, "cases" | "answer")
                && kept.text_bytes + len <= MOST_TEXT_BYTES
            {
                kept.text_bytes += len;
                kept.functions.insert(slot, function);
            }
        }
        kept
    }

    pub(super) fn get(&self, slot: u32) -> Option<&Function> {
        self.functions.get(&slot).map(|function| &**function)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text_bytes * TREE_BYTES
    }
}
