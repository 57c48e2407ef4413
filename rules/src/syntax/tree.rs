//! The tree of a rules file. The parser builds it, and the resolver fills in its bindings.

use super::Native;
use crate::{Data, Span};

#[derive(Debug)]
pub(crate) struct Name {
    pub(crate) text: Box<str>,
    pub(crate) span: Span,
    pub(crate) binding: Binding,
}

impl Name {
    pub(crate) fn new(text: &str, span: Span) -> Self {
        Self { text: text.into(), span, binding: Binding::Unresolved }
    }

    /// A name of the library, whatever the file means by that text.
    pub(crate) fn of_library(text: &str, span: Span) -> Self {
        Self { binding: Binding::Library, ..Self::new(text, span) }
    }
}

/// A variable of some function, numbered across the whole file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Variable(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Unresolved,
    /// Not resolved either, but known to be of the library.
    Library,
    Local(Variable),
    Global(u32),
    /// A function that the prelude defines, by its slot among the globals.
    Prelude(u32),
    Native(Native),
    /// What follows a dot, by its index among the file's members.
    Member(u16),
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    Constant(Data),
    /// An f-string.
    Format(Vec<Expr>),
    Name(Name),
    Display(Collection, Vec<Expr>),
    /// In a dict it has pairs.
    Starred(Box<Expr>),
    /// `target := value`.
    Named(Box<[Expr; 2]>),
    Unary(UnaryOp, Box<Expr>),
    Not(Box<Expr>),
    /// Operations from left to right. A long sum is a long list, and not a deep tree.
    Binary(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// The condition, the value if it holds, and the value if not.
    Conditional(Box<[Expr; 3]>),
    Index(Box<[Expr; 2]>),
    /// The sequence, the start, the stop and the step.
    Slice(Box<[Expr; 4]>),
    Attribute(Box<Expr>, Name),
    Call(Box<CallExpr>),
    Lambda(Box<Function>),
    /// Loops whose innermost statement yields each element.
    Comprehension(Fold, Box<For>),
}

/// The items of a dict's display or comprehension are pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Collection {
    Tuple,
    List,
    Set,
    Dict,
}

/// What a comprehension does with its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Collect(Collection),
    /// The resolver turns it into a function, or into one of the folds that need none.
    Generate,
    Sum,
    Any,
    All,
}

#[derive(Debug)]
pub(crate) struct CallExpr {
    pub(crate) callee: Expr,
    pub(crate) positional: Vec<Expr>,
    /// The name is [`SPREAD`] for a dict of them.
    pub(crate) keywords: Vec<(Name, Expr)>,
}

pub(crate) const SPREAD: &str = "**";

impl CallExpr {
    /// Whether it has neither keywords nor stars.
    pub(crate) fn is_plain(&self) -> bool {
        self.keywords.is_empty() && !self.positional.iter().any(Expr::is_starred)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnaryOp {
    Minus,
    Plus,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
pub(crate) enum BinaryOp {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    TrueDivide,
    #[strum(serialize = "//")]
    Divide,
    #[strum(serialize = "%")]
    Remainder,
    #[strum(serialize = "**")]
    Power,
    #[strum(serialize = "<<")]
    ShiftLeft,
    #[strum(serialize = ">>")]
    ShiftRight,
    #[strum(serialize = "&")]
    And,
    #[strum(serialize = "|")]
    Or,
    #[strum(serialize = "^")]
    Xor,
    /// `min` of two values, which is too common to be a call.
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompareOp {
    Relation(Relation),
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Is,
    IsNot,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Expr(Expr),
    /// The targets, and their value. A `def` is the assignment of a function.
    Assign(Vec<Expr>, Expr),
    Update(Box<Expr>, BinaryOp, Expr),
    /// Each condition with its block, and the block of `else`.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    For(Box<For>),
    /// The condition, the body, and the block of `else`.
    While(Expr, Vec<Stmt>, Vec<Stmt>),
    Break,
    Continue,
    Pass,
    Return(Option<Expr>),
    Yield(Expr),
    YieldFrom(Expr),
    Assert(Expr, Option<Box<Expr>>),
    Import(Vec<Import>),
    /// The parser starts a function with these two. The first has the names that `:=` or `del` change:
    /// that may happen in the middle of an expression, so they live in cells.
    Volatile(Vec<Name>),
    Nonlocal(Vec<Name>),
}

#[derive(Debug)]
pub(crate) struct For {
    pub(crate) target: Expr,
    pub(crate) iterable: Expr,
    pub(crate) body: Vec<Stmt>,
    pub(crate) otherwise: Vec<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Import {
    pub(crate) module: Name,
    /// Nothing for the module itself, and `*` for all its members.
    pub(crate) member: Option<Name>,
    pub(crate) alias: Option<Name>,
}

#[derive(Debug, Default)]
pub(crate) struct Function {
    pub(crate) name: Box<str>,
    pub(crate) positional: Vec<Parameter>,
    /// `*args`.
    pub(crate) rest: Option<Name>,
    pub(crate) keyword_only: Vec<Parameter>,
    /// `**named`.
    pub(crate) named: Option<Name>,
    pub(crate) body: Vec<Stmt>,
    pub(crate) is_generator: bool,
    /// Its other variables, apart from those of comprehensions.
    pub(crate) locals: Vec<Variable>,
    /// The variables of enclosing functions that it, or a function inside it, reads.
    pub(crate) captures: Vec<Variable>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) default: Option<Expr>,
}

impl Expr {
    pub(crate) fn none(span: Span) -> Self {
        Self { kind: ExprKind::Constant(Data::None), span }
    }

    pub(crate) fn of_name(name: Name) -> Self {
        Self { span: name.span, kind: ExprKind::Name(name) }
    }

    /// A plain call of a function of the library.
    pub(crate) fn library_call(function: &str, positional: Vec<Self>, span: Span) -> Self {
        let call = CallExpr {
            callee: Self::of_name(Name::of_library(function, span)),
            positional,
            keywords: Vec::new(),
        };
        Self { kind: ExprKind::Call(Box::new(call)), span }
    }

    pub(crate) fn is_starred(&self) -> bool {
        matches!(self.kind, ExprKind::Starred(_))
    }

    /// Its value, if it is a constant that fits an instruction.
    pub(crate) fn small_integer(&self) -> Option<i32> {
        match self.kind {
            ExprKind::Constant(Data::Int(value)) => value.try_into().ok(),
            _ => None,
        }
    }

    /// Visits the names that an assignment to this target binds.
    pub(crate) fn for_each_bound<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        match &self.kind {
            ExprKind::Name(name) => visit(name),
            ExprKind::Starred(inner) => inner.for_each_bound(visit),
            ExprKind::Display(_, targets) => {
                for target in targets {
                    target.for_each_bound(visit);
                }
            }
            _ => {}
        }
    }
}

impl Stmt {
    /// Visits the names that it assigns itself, and not in its blocks.
    pub(crate) fn for_each_bound<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        let targets = match &self.kind {
            StmtKind::Assign(targets, _) => &targets[..],
            StmtKind::Update(target, ..) => std::slice::from_ref(&**target),
            StmtKind::For(each) => std::slice::from_ref(&each.target),
            StmtKind::Volatile(names) => return names.iter().for_each(visit),
            _ => &[],
        };
        for target in targets {
            target.for_each_bound(visit);
        }
    }
}

/// Visits the statements of a block and of the blocks inside it, but not those of other functions.
pub(crate) fn for_each_statement<'a>(block: &'a [Stmt], visit: &mut impl FnMut(&'a Stmt)) {
    for statement in block {
        visit(statement);
        let (body, otherwise) = match &statement.kind {
            StmtKind::If(branches, otherwise) => {
                for (_, body) in branches {
                    for_each_statement(body, visit);
                }
                (&[][..], otherwise)
            }
            StmtKind::For(each) => (&each.body[..], &each.otherwise),
            StmtKind::While(_, body, otherwise) => (&body[..], otherwise),
            _ => continue,
        };
        for_each_statement(body, visit);
        for_each_statement(otherwise, visit);
    }
}

impl For {
    /// Visits the names that the loops of this comprehension bind.
    pub(crate) fn for_each_bound<'a>(&'a self, visit: &mut impl FnMut(&'a Name)) {
        self.target.for_each_bound(visit);
        for_each_statement(&self.body, &mut |statement| {
            if let StmtKind::For(inner) = &statement.kind {
                inner.target.for_each_bound(visit);
            }
        });
    }
}
