//! The names that are visible at one point of the file.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use super::{Use, Uses, hints};
use crate::fault::Fallible;
use crate::syntax::{
    BUILTINS, Binding, BuiltInModule, Expr, ExprKind, Import, MODULES, Name, Stmt, StmtKind,
    Variable, for_each_statement, prelude_definition,
};
use crate::{Fault, Span};

/// Each level of functions passes on all that the inner ones read, so the count needs a bound.
const MOST_CAPTURES: usize = 20_000;

#[derive(Clone, Copy)]
enum NameMeaning {
    Bound(Binding),
    /// With the place of its first import.
    Imported(Imported, Span),
}

#[derive(Clone, Copy, PartialEq)]
enum Imported {
    Member(&'static str),
    Module(&'static BuiltInModule),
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
    is_captured: Vec<bool>,
    globals: Vec<Option<Box<str>>>,
    /// The prelude's functions that have a slot, and those of them that are not yet resolved.
    prelude_slots: HashMap<Box<str>, u32>,
    undefined: Vec<Box<str>>,
    is_in_prelude: bool,
    pub(super) uses: Uses,
}

impl Scopes {
    pub(super) fn enter_file(&mut self, statements: &[Stmt]) -> Fallible<()> {
        self.open.push(HashMap::new());
        self.declare_block(statements).map(drop)
    }

    /// From here on, the file's names are hidden and the library's are all visible.
    pub(super) fn enter_prelude(&mut self) {
        (self.open, self.is_in_prelude) = (Vec::new(), true);
    }

    pub(super) fn next_undefined(&mut self) -> Option<Box<str>> {
        self.undefined.pop()
    }

    pub(super) fn finish(self) -> (Vec<Option<Box<str>>>, Vec<bool>) {
        (self.globals, self.is_captured)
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
        let is_global = self.open.len() == 1 && !self.is_in_prelude;
        let scope = self.open.last_mut().expect("a scope is open");
        let slot = match scope.entry(name.text.clone()) {
            Entry::Vacant(slot) => slot,
            Entry::Occupied(known) if matches!(known.get(), NameMeaning::Bound(_)) => {
                return Ok(None);
            }
            Entry::Occupied(_) => return Err(two_meanings(name)),
        };
        let binding = if is_global {
            self.globals.push(Some(name.text.clone()));
            Binding::Global(self.globals.len() as u32 - 1)
        } else {
            self.levels.push(self.captures.len());
            self.is_captured.push(false);
            Binding::Local(Variable(self.levels.len() as u32 - 1))
        };
        slot.insert(NameMeaning::Bound(binding));
        Ok(Some(binding))
    }

    /// Declares all that a block assigns or imports, and returns the new variables.
    pub(super) fn declare_block(&mut self, block: &[Stmt]) -> Fallible<Vec<Variable>> {
        let (mut names, mut imports) = (Vec::new(), Vec::new());
        for_each_statement(block, &mut |statement| match &statement.kind {
            StmtKind::Import(more) => imports.extend(more),
            _ => statement.for_each_bound(&mut |name| names.push(name)),
        });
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

    fn import(&mut self, Import { module, member, alias }: &Import) -> Fallible<()> {
        let found = MODULES.iter().find(|known| *known.name == *module.text);
        let package = found.ok_or_else(|| hints::unknown_module(module))?;
        let Some(member) = member else {
            return self.add_import(alias.as_ref().unwrap_or(module), Imported::Module(package));
        };
        if &*member.text != "*" {
            let imported = Imported::Member(member_of(package, member)?);
            return self.add_import(alias.as_ref().unwrap_or(member), imported);
        }
        // In Python, a star from `math` would replace `pow` with one that gives floats.
        if package.name == "math" || self.open.len() > 1 {
            return Err(Fault::new("`*` cannot be imported here")
                .at(member.span)
                .help("list the names"));
        }
        for name in package.members {
            self.add_import(&Name::new(name, member.span), Imported::Member(name))?;
        }
        Ok(())
    }

    fn add_import(&mut self, name: &Name, imported: Imported) -> Fallible<()> {
        let scope = self.open.last_mut().expect("a scope is open");
        match *scope.entry(name.text.clone()).or_insert(NameMeaning::Imported(imported, name.span))
        {
            NameMeaning::Imported(first, _) if first == imported => Ok(()),
            _ => Err(two_meanings(name)),
        }
    }

    fn find(&self, name: &Name) -> Fallible<Option<NameMeaning>> {
        match self.open.iter().rev().find_map(|scope| scope.get(&name.text)).copied() {
            // Imports take no instruction, so only the order of the text can show this.
            Some(NameMeaning::Imported(_, place)) if name.span < place => {
                let fault = Fault::new(format!("`{}` is used above its import", name.text));
                Err(fault.at(name.span).help("move the import to the top"))
            }
            found => Ok(found),
        }
    }

    /// What `module.member` stands for, if `module` is one.
    pub(super) fn member_of_module(
        &mut self,
        module: &Name,
        member: &Name,
    ) -> Fallible<Option<Name>> {
        let Some(NameMeaning::Imported(Imported::Module(package), _)) = self.find(module)? else {
            return Ok(None);
        };
        let name = member_of(package, member)?;
        let binding = self.imported_binding(name);
        Ok(Some(Name { binding, ..Name::new(name, module.span.to(member.span)) }))
    }

    /// Binds `name`. If it is of the library, its text becomes the library's name for it.
    pub(super) fn bind(&mut self, name: &mut Name) -> Fallible<()> {
        name.binding = match self.find(name)? {
            Some(NameMeaning::Bound(binding)) => binding,
            Some(NameMeaning::Imported(Imported::Member(member), _)) => {
                name.text = member.into();
                self.imported_binding(member)
            }
            Some(NameMeaning::Imported(Imported::Module(package), _)) => {
                let help = format!("name a member, as in `{}.{}`", name.text, package.members[0]);
                return Err(Fault::new("a module is not a value").at(name.span).help(help));
            }
            None if self.is_in_prelude || BUILTINS.contains(&&*name.text) => {
                self.library_binding(&name.text)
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

    fn imported_binding(&mut self, member: &str) -> Binding {
        if let Some(used) = Use::of_import(member) {
            self.uses.note(used);
        }
        self.library_binding(member)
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

    pub(super) fn library_binding(&mut self, name: &str) -> Binding {
        if let Ok(native) = name.parse() {
            return Binding::Native(native);
        }
        Binding::Prelude(*self.prelude_slots.entry(name.into()).or_insert_with(|| {
            debug_assert!(prelude_definition(name).is_some(), "the prelude lacks {name}");
            self.undefined.push(name.into());
            self.globals.push(None);
            self.globals.len() as u32 - 1
        }))
    }
}

fn member_of(package: &BuiltInModule, member: &Name) -> Fallible<&'static str> {
    let found = package.members.iter().find(|known| ***known == *member.text);
    found.copied().ok_or_else(|| hints::unknown_import(package, member))
}

fn two_meanings(name: &Name) -> Fault {
    let fault = Fault::new(format!("`{}` is imported, and given another meaning too", name.text));
    fault.at(name.span).help("choose another name")
}
