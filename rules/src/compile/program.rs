//! Compiled rules.

use crate::resolve::Member;
use crate::syntax::{BinaryOp, Collection, Native, Relation, UnaryOp};
use crate::{Data, Span};

/// A slot of a running function. Its parameters come first, then the variables that it reads of
/// outer functions, then its own, and then temporary values.
pub(crate) type Register = u32;
pub(crate) const NO_REGISTER: Register = Register::MAX;
/// The index of an instruction.
pub(crate) type JumpTarget = u32;

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// The last is the file's top level.
    pub(crate) functions: Vec<Code>,
    /// The name of each global, unless it is the prelude's. The constants have the slots after them.
    pub(crate) globals: Vec<Option<Box<str>>>,
    pub(crate) constants: Vec<Data>,
    pub(crate) shapes: Vec<CallShape>,
    pub(crate) members: Vec<Member>,
}

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) signature: Signature,
    pub(crate) ops: Box<[Op]>,
    /// Where each instruction comes from. The prelude has no place that users could look at.
    pub(crate) spans: Option<Box<[Span]>>,
    pub(crate) registers: usize,
}

impl Code {
    /// The place of the instruction before `next`. Those that start a function have none.
    pub(crate) fn span_before(&self, next: JumpTarget) -> Option<Span> {
        let span = self.spans.as_ref()?[next.saturating_sub(1) as usize];
        Some(span).filter(|&span| span != Span::default())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Signature {
    pub(crate) name: Box<str>,
    /// The names of the positional parameters, and then of the keyword-only ones.
    pub(crate) parameters: Box<[Box<str>]>,
    /// For each, the place of its default among the function's values. Its captures follow those.
    pub(crate) defaults: Box<[Option<usize>]>,
    pub(crate) positional: usize,
    /// Whether `*args` takes the register after the named parameters.
    pub(crate) has_rest: bool,
    /// Whether `**named` takes the one after that.
    pub(crate) has_named: bool,
    pub(crate) captures: usize,
    pub(crate) is_generator: bool,
}

impl Signature {
    /// Whether a state or a case is the one argument, and not the tuple of all.
    pub(crate) fn takes_one(&self) -> bool {
        self.positional == 1 && !self.has_rest
    }

    /// Whether a call may have `count` positional arguments and no more for these parameters.
    pub(crate) fn takes(&self, count: usize) -> bool {
        let has_default = |defaults: &[Option<usize>]| defaults.first().is_none_or(Option::is_some);
        self.defaults[..self.positional].get(count..).map_or(self.has_rest, has_default)
    }
}

/// The arguments of a call, which follow the callee's register.
#[derive(Debug)]
pub(crate) struct CallShape {
    pub(crate) positional: usize,
    /// Whether one register holds a list of all the positional arguments.
    pub(crate) is_spread: bool,
    pub(crate) keywords: Box<[Box<str>]>,
}

/// An instruction. `first` and `count` name registers side by side, and a result goes to `to`.
#[derive(Clone, Copy, Debug)]
// Otherwise the tag hides in a field, and every instruction takes longer to tell apart.
#[repr(u8)]
pub(crate) enum Op {
    Move {
        to: Register,
        from: Register,
    },
    Int {
        to: Register,
        value: i64,
    },
    Bool {
        to: Register,
        value: bool,
    },
    None {
        to: Register,
    },
    Native {
        to: Register,
        native: Native,
    },
    Global {
        to: Register,
        slot: u32,
    },
    SetGlobal {
        slot: u32,
        from: Register,
    },
    Clear {
        variable: Register,
    },
    CheckAssigned {
        variable: Register,
    },
    /// Moves a variable that an inner function reads into a cell that both can hold.
    MakeCell {
        variable: Register,
    },
    LoadCell {
        to: Register,
        cell: Register,
    },
    StoreCell {
        cell: Register,
        from: Register,
    },

    Unary {
        op: UnaryOp,
        to: Register,
        from: Register,
    },
    Binary {
        op: BinaryOp,
        to: Register,
        left: Register,
        right: Register,
    },
    BinaryInt {
        op: BinaryOp,
        to: Register,
        left: Register,
        right: i32,
    },
    /// As `+=`, which changes a list or a set in place.
    Update {
        op: BinaryOp,
        to: Register,
        left: Register,
        right: Register,
    },
    Contains {
        to: Register,
        item: Register,
        container: Register,
    },

    Jump {
        target: JumpTarget,
    },
    JumpIf {
        when: bool,
        test: Register,
        target: JumpTarget,
    },
    Branch {
        when: bool,
        relation: Relation,
        left: Register,
        right: Register,
        target: JumpTarget,
    },
    BranchInt {
        when: bool,
        relation: Relation,
        left: Register,
        right: i32,
        target: JumpTarget,
    },
    /// A loop has three registers. The first holds its iterable when it starts.
    StartLoop {
        first: Register,
    },
    /// Notes that a `yield from` runs the loop that has just been started.
    Delegate {
        first: Register,
    },
    /// As `StartLoop` for `range`, whose start, stop and step are in the three.
    StartRange {
        first: Register,
    },
    /// Jumps to `target` with the next item, if there is one.
    Next {
        first: Register,
        to: Register,
        target: JumpTarget,
    },

    Build {
        collection: Collection,
        to: Register,
        first: Register,
        count: u32,
    },
    /// Adds an element of a comprehension to a list, a set or a dict.
    Collect {
        into: Register,
        item: Register,
    },
    /// `tuple(item op other for item in items[start:])` at once. If that is all in integers it jumps
    /// to `target`, and otherwise leaves the work to the loop that follows.
    MapIntegers {
        op: BinaryOp,
        is_item_first: bool,
        to: Register,
        items: Register,
        start: Register,
        other: Register,
        target: JumpTarget,
    },
    /// Makes the list that a comprehension collects the items of a tuple in.
    StartTuple {
        to: Register,
    },
    FinishTuple {
        to: Register,
        list: Register,
    },
    Extend {
        list: Register,
        from: Register,
    },
    /// `from` is temporary. `star` is the place of the target that takes the rest.
    Unpack {
        from: Register,
        first: Register,
        count: u16,
        star: Option<u16>,
    },
    Format {
        to: Register,
        first: Register,
        count: u32,
    },
    Index {
        to: Register,
        container: Register,
        key: Register,
    },
    SetIndex {
        container: Register,
        key: Register,
        from: Register,
    },
    /// A slice with no step. A bound that is left out is [`NO_REGISTER`].
    Part {
        to: Register,
        sequence: Register,
        start: Register,
        stop: Register,
    },
    /// Four registers hold the sequence, the start, the stop and the step.
    Slice {
        to: Register,
        first: Register,
    },
    /// A fifth holds the new items.
    SetSlice {
        first: Register,
    },
    Attribute {
        member: u16,
        to: Register,
        from: Register,
    },

    /// The registers hold the function's defaults, and then its captures.
    Function {
        to: Register,
        code: u32,
        first: Register,
        count: u32,
    },
    Call {
        to: Register,
        callee: Register,
        shape: u32,
    },
    CallNative {
        to: Register,
        native: Native,
        first: Register,
        count: u32,
    },
    /// The first register holds the receiver.
    CallMethod {
        member: u16,
        to: Register,
        first: Register,
        count: u32,
    },
    Yield {
        from: Register,
    },
    Return {
        from: Register,
    },
    /// The function ends with no `return`.
    End,
    FailAssertion {
        message: Option<Register>,
    },
}

impl Op {
    pub(super) fn target_mut(&mut self) -> Option<&mut JumpTarget> {
        match self {
            Self::Jump { target }
            | Self::JumpIf { target, .. }
            | Self::Branch { target, .. }
            | Self::BranchInt { target, .. }
            | Self::MapIntegers { target, .. }
            | Self::Next { target, .. } => Some(target),
            _ => None,
        }
    }
}

impl Program {
    /// Roughly the memory that it takes.
    pub(crate) fn bytes(&self) -> usize {
        const NAME_BYTES: usize = 64;
        let names = |names: &[Box<str>]| -> usize {
            names.iter().map(|name| name.len() + NAME_BYTES).sum()
        };
        let of_code = |code: &Code| {
            let (ops, signature) = (code.ops.len(), &code.signature);
            2 * size_of::<Code>() + ops * size_of::<(Op, Span)>() + names(&signature.parameters)
        };
        self.functions.iter().map(of_code).sum::<usize>()
            + self.shapes.iter().map(|shape| NAME_BYTES + names(&shape.keywords)).sum::<usize>()
            + self
                .constants
                .iter()
                .map(|constant| NAME_BYTES + constant.small_bytes())
                .sum::<usize>()
            + (self.globals.len() + 4 * self.members.len()) * NAME_BYTES
    }
}
