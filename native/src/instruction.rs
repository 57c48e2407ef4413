//! The instructions of compiled code. They compute on integers of 64 bits.

/// A variable. A front end has two families of them, each numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Local(pub(crate) u32);

/// So many variables are the [`Frame`](crate::Frame)'s own.
pub(crate) const RESERVED_LOCALS: u32 = 24;
/// The last of those hold the integers of the state in a sweep.
pub(crate) const FIRST_COORDINATE: u32 = 16;

impl Local {
    /// Whether it keeps its value while the body runs once, on all paths.
    pub fn is_fixed(self) -> bool {
        (FIRST_COORDINATE..RESERVED_LOCALS).contains(&self.0)
    }

    /// A variable that carries a value from block to block.
    pub fn lasting(number: u32) -> Self {
        Self(RESERVED_LOCALS + 2 * number)
    }
}

/// What an instruction reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Operand {
    Constant(i64),
    Local(Local),
}

impl From<i64> for Operand {
    fn from(constant: i64) -> Self {
        Self::Constant(constant)
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Self {
        Self::Local(local)
    }
}

/// Results wrap around, divisions round towards zero, and shifts take their count modulo 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Calc {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// These three take one operand.
    CountOnes,
    LeadingZeros,
    TrailingZeros,
}

impl Calc {
    pub(crate) fn of_constants(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            Self::ShiftRightUnsigned => (a as u64).wrapping_shr(b as u32) as i64,
            Self::CountOnes => a.count_ones().into(),
            Self::LeadingZeros => a.leading_zeros().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
        })
    }
}

/// How two operands are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Test {
    Equal,
    NotEqual,
    Less,
    AtLeast,
    /// These two take the operands as unsigned.
    Below,
    NotBelow,
}

impl Test {
    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Below => Self::NotBelow,
            Self::NotBelow => Self::Below,
        }
    }

    /// The condition that `a` and `b` pass it.
    pub fn of(self, a: impl Into<Operand>, b: impl Into<Operand>) -> Condition {
        Condition(self, a.into(), b.into())
    }
}

/// Something that holds or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(pub(crate) Test, pub(crate) Operand, pub(crate) Operand);

impl Condition {
    /// One that is decided already.
    pub fn of_bool(holds: bool) -> Self {
        Test::Equal.of(1, i64::from(holds))
    }

    /// Itself if `stays`, and otherwise its opposite.
    #[must_use]
    pub fn or_opposite(self, stays: bool) -> Self {
        if stays { self } else { Self(self.0.opposite(), self.1, self.2) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Instruction {
    Calc(Local, Calc, Operand, Operand),
    Select(Local, Condition, Operand, Operand),
    /// The address, the offset and the bytes: 1, 2 or 8.
    Load(Local, Operand, u32, u8),
    /// The same, and the value.
    Store(Operand, u32, u8, Operand),
    /// All at once.
    Assign(Vec<(Local, Operand)>),
    /// The code fails unless it holds.
    Require(Condition),
    /// The state is done if it holds.
    DoneIf(Condition),
    /// The call ends if it holds.
    LeaveIf(Condition),
    Call(Local, u32, [Operand; 4]),
    /// To, from, and the bytes.
    Copy([Operand; 3]),
    /// The next instructions run if it holds, as it mostly does, and otherwise those after `Else`.
    If(Condition),
    Else,
    EndIf,
    /// The instructions up to `EndLoop` repeat while it holds.
    While(Condition),
    EndLoop,
}

/// The number of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block(pub(crate) usize);

/// How a block ends.
#[derive(Clone, Copy, Debug)]
pub enum Exit {
    /// It goes on there.
    Jump(Block),
    /// It goes to the first if the condition holds, and otherwise to the second.
    Branch(Condition, Block, Block),
    /// The state has no more moves.
    Done,
    /// The code fails, for the reason with this number. With 0 it has none.
    Fail(u32),
}
