//! The two queues that work is sorted into.

/// A position is quick if it needs about a millisecond or less. Each lane has workers of its own,
/// so a quick position never waits for a long job to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, enum_map::Enum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Lane {
    Quick,
    Slow,
}

/// One `T` for each lane.
pub(crate) type ByLane<T> = enum_map::EnumMap<Lane, T>;

/// What is known of a position's cost before it is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, enum_map::Enum)]
pub(crate) enum Demand {
    Known(Lane),
    /// Only running a case of a rules file shows its lane, and the size of its answer.
    Unknown,
}
