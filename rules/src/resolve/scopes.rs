//! The names that are visible at one point of the file.

use std::collections::{BTreeSet, HashMap};

use super::library::{Needs, is_builtin, member_name, members_of, module};
use super::{Use, Uses, hints};
use crate::fault::Fallible;
use crate::library::definition;
use crate::syntax::{
    Binding, Expr, ExprKind, Import, Name, Stmt, StmtKind, Variable, for_each_statement,
};
use crate::{Fault, Span};

/// Each level of functions passes on all that the inner ones read, so the count needs a bound.
const MOST_CAPTURES: usize = 20_000;

#[derive(Clone, Copy, PartialEq)]
enum NameMeaning {
    Bound(Binding),
    /// With the place of its first import.
    Imported(Imported, Span),
    /// A member that a star has brought. A later definition may take its name.
    Starred(&'static str, Span),
}

#[derive(Clone, Copy, PartialEq)]
enum Imported {
    /// By its full name.
    Member(&'static str),
    Module(&'static str),
}

#[derive(Default)]
pub(super) struct Scopes {
    /// The file's scope, and then those of functions and comprehensions.
    open: Vec<HashMap<Box<str>, NameMeaning>>,
    /// What each open function reads of those around it.
    captures: Vec<BTreeSet<Variable>>,
    capture_count: usize,
    /// For each variable, how many functions were open where it was declared.
    levels: Vec<usize>,
    /// For each variable, whether it lives in a cell.
    pub(super) is_captured: Vec<bool>,
    pub(super) library: Needs,
    /// The module whose part of the prelude is being resolved.
    prelude_module: Option<&'static str>,
    pub(super) uses: Uses,
}

impl Scopes {
    pub(super) fn enter_file(&mut self, statements: &[Stmt]) -> Fallible<()> {
        self.open.push(HashMap::new());
        self.declare_block(statements).map(drop)
    }

    /// From here on, the file's names are hidden and the library's are all visible.
    pub(super) fn enter_prelude(&mut self, module: &'static str) {
        (self.open, self.prelude_module) = (Vec::new(), Some(module));
    }

    pub(super) fn enter_comprehension(&mut self) {
        self.open.push(HashMap::new());
    }

    pub(super) fn leave_comprehension(&mut self) {
        self.open.pop();
    }

    pub(super) fn enter_function(&mut self) {
        self.open.push(HashMap::new());
        self.captures.push(BTreeSet::new());
    }

    /// Returns what the function reads of those around it.
    pub(super) fn leave_function(&mut self) -> Vec<Variable> {
        self.open.pop();
        self.captures.pop().into_iter().flatten().collect()
    }

    /// Gives `name` a place in the innermost scope. Returns its binding if it is new there.
    pub(super) fn declare(&mut self, name: &Name) -> Fallible<Option<Binding>> {
        let is_global = self.open.len() == 1 && self.prelude_module.is_none();
        let scope = self.open.last_mut().expect("a scope is open");
        match scope.get(&name.text) {
            None => {}
            Some(NameMeaning::Bound(_)) => return Ok(None),
            Some(&NameMeaning::Starred(_, star)) if star < name.span => {}
            Some(_) => return Err(two_meanings(name)),
        }
        let binding = if is_global {
            self.library.globals.push(Some(name.text.clone()));
            Binding::Global(self.library.globals.len() as u32 - 1)
        } else {
            self.levels.push(self.captures.len());
            self.is_captured.push(false);
            Binding::Local(Variable(self.levels.len() as u32 - 1))
        };
        scope.insert(name.text.clone(), NameMeaning::Bound(binding));
        Ok(Some(binding))
    }

    /// Declares all that a block assigns or imports, and returns the new variables.
    pub(super) fn declare_block(&mut self, block: &[Stmt]) -> Fallible<Vec<Variable>> {
        let (mut names, mut imports, mut outer) = (Vec::new(), Vec::new(), &[][..]);
        for_each_statement(block, &mut |statement| match &statement.kind {
            StmtKind::Import(more) => imports.extend(more),
            StmtKind::Nonlocal(names) => outer = names,
            _ => statement.for_each_bound(&mut |name| names.push(name)),
        });
        outer.iter().try_for_each(|name| self.declare_nonlocal(name))?;
        for import in imports {
            self.import(import)?;
        }
        let mut variables = Vec::new();
        for name in names {
            if let Some(Binding::Local(variable)) = self.declare(name)? {
                variables.push(variable);
            }
        }
        Ok(variables)
    }

    fn declare_nonlocal(&mut self, name: &Name) -> Fallible<()> {
        let (own, outer) = self.open.split_last_mut().expect("a scope is open");
        match outer.iter().rev().find_map(|scope| scope.get(&name.text)) {
            Some(&meaning @ NameMeaning::Bound(Binding::Local(_)))
                if own.get(&name.text).is_none_or(|own| *own == meaning) =>
            {
                own.insert(name.text.clone(), meaning);
                Ok(())
            }
            _ => Err(Fault::new(format!(
                "`{}` is no variable of a function around this one",
                name.text
            ))
            .at(name.span)),
        }
    }

    /// Makes a variable live in a cell.
    pub(super) fn make_volatile(&mut self, name: &mut Name) -> Fallible<()> {
        self.bind(name)?;
        if let Binding::Local(variable) = name.binding {
            self.is_captured[variable.0 as usize] = true;
        }
        Ok(())
    }

    fn import(&mut self, import: &Import) -> Fallible<()> {
        let (Import { member, alias, .. }, named) = (import, &import.module);
        let module = module(&named.text).ok_or_else(|| hints::unknown_module(named))?;
        match member {
            None => self.add_import(alias.as_ref().unwrap_or(named), Imported::Module(module)),
            Some(member) if &*member.text != "*" => {
                let full = member_of(module, member)?;
                if let Some(name @ ("checker" | "interactor")) = full.strip_prefix("perfectplay.") {
                    self.uses.decorator = Some((name, member.span));
                }
                self.add_import(alias.as_ref().unwrap_or(member), Imported::Member(full))
            }
            Some(star) if self.open.len() > 1 => {
                Err(Fault::new("`*` cannot be imported here").at(star.span).help("list the names"))
            }
            Some(star) => members_of(module).try_for_each(|short| {
                let (name, full) =
                    (Name::new(short, star.span), member_name(module, short).expect("it is one"));
                let starred = NameMeaning::Starred(full, star.span);
                match self.open[0].entry(short.into()).or_insert(starred) {
                    NameMeaning::Starred(first, _)
                    | NameMeaning::Imported(Imported::Member(first), _)
                        if *first == full => {}
                    // As `pow` of `math`, and then that of `operator`.
                    earlier @ NameMeaning::Starred(..) => *earlier = starred,
                    _ => return Err(two_meanings(&name)),
                }
                Ok(())
            }),
        }
    }

    fn add_import(&mut self, name: &Name, imported: Imported) -> Fallible<()> {
        let scope = self.open.last_mut().expect("a scope is open");
        let meaning =
            scope.entry(name.text.clone()).or_insert(NameMeaning::Imported(imported, name.span));
        match *meaning {
            NameMeaning::Imported(first, _) if first == imported => {}
            NameMeaning::Starred(first, _) if Imported::Member(first) == imported => {}
            NameMeaning::Starred(..) => *meaning = NameMeaning::Imported(imported, name.span),
            _ => return Err(two_meanings(name)),
        }
        Ok(())
    }

    /// The meaning that the file or the library gives to a name.
    fn find(&self, name: &Name) -> Fallible<Option<NameMeaning>> {
        let of_library = |imported| Some(NameMeaning::Imported(imported, Span::default()));
        let own = self
            .open
            .iter()
            .rev()
            .find_map(|scope| scope.get(&name.text))
            .filter(|_| name.binding != Binding::Library);
        Ok(match (own.copied(), self.prelude_module) {
            // Imports take no instruction, so only the order of the text can show this.
            (Some(NameMeaning::Imported(_, place) | NameMeaning::Starred(_, place)), _)
                if name.span < place =>
            {
                let fault = Fault::new(format!("`{}` is used above its import", name.text));
                return Err(fault.at(name.span).help("move the import to the top"));
            }
            (Some(NameMeaning::Starred(member, _)), _) => of_library(Imported::Member(member)),
            (Some(own), _) => Some(own),
            (None, None) if name.binding != Binding::Library && !is_builtin(&name.text) => None,
            (None, current) => {
                let sibling =
                    current.and_then(|module| definition(&format!("{module}.{}", name.text)));
                let found = sibling
                    .filter(|_| name.binding != Binding::Library)
                    .or_else(|| definition(&name.text.replacen("__", ".", 1)));
                let found = found
                    .or_else(|| definition(&name.text))
                    .map(|(full, _)| Imported::Member(full));
                found.or_else(|| module(&name.text).map(Imported::Module)).and_then(of_library)
            }
        })
    }

    /// What `owner.member` stands for, if the owner is a module.
    pub(super) fn library_member(&mut self, owner: &Name, member: &Name) -> Fallible<Option<Name>> {
        let full = match self.find(owner)? {
            Some(NameMeaning::Imported(Imported::Module(module), _)) => {
                Some(member_of(module, member)?)
            }

            _ => None,
        };
        Ok(full.map(|full| Name::of_library(full, owner.span.to(member.span))))
    }

    /// Binds `name`. If it is of the library, its text becomes the library's full name for it.
    pub(super) fn bind(&mut self, name: &mut Name) -> Fallible<()> {
        name.binding = match self.find(name)? {
            Some(NameMeaning::Bound(binding)) => binding,
            Some(
                NameMeaning::Imported(Imported::Member(full), _) | NameMeaning::Starred(full, _),
            ) => {
                name.text = full.into();
                self.uses.note_library(full);
                self.library.binding(full)
            }
            Some(NameMeaning::Imported(Imported::Module(module), _)) => {
                let help = format!(
                    "name a member, as in `{}.{}`",
                    name.text,
                    members_of(module).next().unwrap_or_default()
                );
                return Err(Fault::new("a module is not a value").at(name.span).help(help));
            }
            None => {
                let visible = self.open.iter().flat_map(HashMap::keys);
                return Err(hints::unknown_name(name, visible.map(|known| &**known)));
            }
        };
        match name.binding {
            Binding::Local(variable) => self.capture(variable).map_err(|fault| fault.at(name.span)),
            Binding::Global(slot) => {
                self.uses.note(Use::Global(slot));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Binds the target of an assignment at the top level, which is no use of the name. Returns its
    /// slot, or nothing for any other target.
    pub(super) fn bind_definition(&mut self, target: &mut Expr) -> Option<u32> {
        let (ExprKind::Name(name), [file]) = (&mut target.kind, &self.open[..]) else {
            return None;
        };
        let &NameMeaning::Bound(Binding::Global(slot)) = file.get(&name.text)? else { return None };
        name.binding = Binding::Global(slot);
        Some(slot)
    }

    fn capture(&mut self, variable: Variable) -> Fallible<()> {
        for inner in &mut self.captures[self.levels[variable.0 as usize]..] {
            self.is_captured[variable.0 as usize] = true;
            self.capture_count += usize::from(inner.insert(variable));
        }
        if self.capture_count > MOST_CAPTURES {
            return Err(Fault::limit("inner functions read too many outer variables"));
        }
        Ok(())
    }
}

fn member_of(module: &str, member: &Name) -> Fallible<&'static str> {
    member_name(module, &member.text).ok_or_else(|| hints::unknown_import(module, member))
}

fn two_meanings(name: &Name) -> Fault {
    let fault = Fault::new(format!("`{}` is imported, and given another meaning too", name.text));
    fault.at(name.span).help("choose another name")
}
