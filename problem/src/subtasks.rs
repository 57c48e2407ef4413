//! The groups of tests that earn points.

/// A group of tests. A submission earns its points by passing them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subtask {
    /// Its heading in reports.
    pub name: String,
    /// What it is worth.
    pub points: u32,
}

impl Subtask {
    /// The only one of a problem that is scored all or nothing.
    pub fn whole() -> Self {
        Self { name: "all".to_owned(), points: 100 }
    }

    /// Where the tests of one of `count` subtasks lie. Judges sort these names letter by letter.
    pub fn folder(index: usize, count: usize) -> String {
        format!("secret/group{:0width$}", index + 1, width = count.to_string().len())
    }
}

/// A set of one problem's subtasks, by index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subtasks(u32);

impl Subtasks {
    /// How many subtasks a problem may have.
    pub const MOST: usize = u32::BITS as usize;
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every subtask, however many there are.
    pub const ALL: Self = Self(u32::MAX);

    /// The set that has each subtask for which `members` yields true. It may yield `MOST` values.
    #[inline]
    pub fn new(members: impl IntoIterator<Item = bool>) -> Self {
        Self((0..).zip(members).map(|(index, is_member)| u32::from(is_member) << index).sum())
    }

    /// The intersection.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The union.
    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The difference.
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether the subtask with this index, from 0, is in the set.
    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}
