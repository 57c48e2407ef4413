//! Tests and groups of tests that earn points together. Every judge's way to score is such a tree.

/// How a group's points follow from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Rule {
    #[default]
    Sum,
    Min,
    Max,
    Mean,
    /// So many if the group is accepted, and else none.
    AllOrNothing(f64),
    /// So many, times the points of each member.
    Product(f64),
}

/// Which of its members a group needs to be accepted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Acceptance {
    #[default]
    All,
    Any,
    None,
}

#[derive(Clone, Debug)]
pub(crate) enum GroupMember {
    /// The test with this index, and its points if it is passed and if it is not.
    Test {
        index: usize,
        passed: f64,
        failed: f64,
    },
    Group(ScoreGroup),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ScoreGroup {
    /// Its heading, if reports show it as a subtask.
    pub(crate) name: Option<String>,
    pub(crate) members: Vec<GroupMember>,
    pub(crate) rule: Rule,
    pub(crate) acceptance: Acceptance,
    /// Whether the members after the first that is not accepted are left out.
    pub(crate) stops_at_failure: bool,
    /// Whether only the last member that is reached counts.
    pub(crate) counts_only_last: bool,
    /// It earns nothing unless these tests are passed.
    pub(crate) required_tests: Vec<usize>,
    /// The most that it can earn, if that depends on a validator. It may be infinite.
    pub(crate) most: Option<f64>,
}

impl GroupMember {
    pub(crate) fn test(index: usize, points: f64) -> Self {
        Self::Test { index, passed: points, failed: 0.0 }
    }
}

impl ScoreGroup {
    pub(crate) fn of(rule: Rule, members: impl IntoIterator<Item = GroupMember>) -> Self {
        Self { rule, members: members.into_iter().collect(), ..Self::default() }
    }

    /// A subtask in which each of `tests` is worth `each`.
    pub(crate) fn subtask(name: &str, rule: Rule, tests: &[usize], each: f64) -> Self {
        let members = tests.iter().map(|&index| GroupMember::test(index, each));
        Self { name: Some(name.to_owned()), ..Self::of(rule, members) }
    }

    /// The tests in it and in its groups.
    pub(crate) fn tests(&self) -> Vec<usize> {
        let of_member = |member: &GroupMember| match member {
            GroupMember::Test { index, .. } => vec![*index],
            GroupMember::Group(group) => group.tests(),
        };
        self.members.iter().flat_map(of_member).collect()
    }

    /// What a group that depends on this one must pass.
    pub(crate) fn tests_to_pass(&self) -> Vec<usize> {
        let mut tests = [self.tests(), self.required_tests.clone()].concat();
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    /// It and every group below it, each before its members.
    pub(super) fn with_inner_groups(&self) -> Vec<&Self> {
        let inner = self.members.iter().flat_map(|member| match member {
            GroupMember::Test { .. } => Vec::new(),
            GroupMember::Group(group) => group.with_inner_groups(),
        });
        [self].into_iter().chain(inner).collect()
    }

    /// Whether one failed test of its own leaves it with no points, whatever the others get.
    pub(super) fn is_lost_by_one_failure(&self) -> bool {
        let is_plain = |member: &GroupMember| {
            matches!(member, GroupMember::Test { failed: 0.0, passed: 0.0.., .. })
        };
        self.acceptance == Acceptance::All
            && !self.counts_only_last
            && matches!(self.rule, Rule::Min | Rule::AllOrNothing(_) | Rule::Product(_))
            && self.members.iter().all(is_plain)
    }
}
