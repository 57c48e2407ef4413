//! Scores a submission by a tree of groups.

use perfectplay_problem::{Subtask, Subtasks};

use super::{Acceptance, GroupMember, Points, Rule, ScoreGroup};
use crate::verdict::Award;
use crate::{Finding, Verdict};

/// How a problem is scored.
#[derive(Clone, Debug)]
pub(crate) struct Scoring {
    root: ScoreGroup,
    /// What the total is rounded to.
    pub(crate) decimals: i32,
}

/// A subtask, as reports show it.
#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) name: String,
    /// Nothing if there is no bound.
    pub(crate) most: Option<Points>,
    pub(crate) has_tests: bool,
}

/// How a submission did in one subtask.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Passed(Points),
    /// It has earned some of the points.
    Partial(Points),
    Failed,
    /// It has no test, or one that was not judged.
    Untested,
}

#[derive(Clone)]
pub(crate) struct Score {
    /// Nothing unless every test was judged and every subtask tested.
    pub(crate) total: Option<Points>,
    /// One for each column.
    pub(crate) standings: Vec<Standing>,
}

/// What a member of a group has come to.
#[derive(Clone, Copy, Default)]
struct Earned {
    points: f64,
    is_accepted: bool,
}

impl Standing {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Passed(_) => "passed",
            Self::Partial(_) => "partial",
            Self::Failed => "failed",
            Self::Untested => "untested",
        }
    }

    pub(crate) fn points(self) -> Points {
        match self {
            Self::Passed(points) | Self::Partial(points) => points,
            Self::Failed | Self::Untested => Points::default(),
        }
    }
}

impl Scoring {
    pub(crate) fn new(root: ScoreGroup) -> Self {
        Self { root, decimals: Points::DECIMALS }
    }

    pub(crate) fn sum_of(groups: impl IntoIterator<Item = ScoreGroup>) -> Self {
        Self::new(ScoreGroup::of(Rule::Sum, groups.into_iter().map(GroupMember::Group)))
    }

    /// That of a game. `tests` has the subtasks that each test may belong to.
    pub(crate) fn of_subtasks(subtasks: &[Subtask], tests: &[Subtasks]) -> Self {
        Self::sum_of(subtasks.iter().enumerate().map(|(number, subtask)| {
            let own = Vec::from_iter((0..tests.len()).filter(|&test| tests[test].contains(number)));
            ScoreGroup::subtask(&subtask.name, Rule::AllOrNothing(subtask.points.into()), &own, 1.0)
        }))
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        let column = |group: &ScoreGroup| {
            let has_tests = !group.tests().is_empty();
            Some(Column { name: group.name.clone()?, most: most_of(group), has_tests })
        };
        self.root.with_inner_groups().into_iter().filter_map(column).collect()
    }

    /// The highest score, if there is one.
    pub(crate) fn most(&self) -> Option<Points> {
        most_of(&self.root)
    }

    /// For each of so many tests, the numbers of groups whose loss makes it needless. The list is
    /// empty for a test that may always matter.
    pub(crate) fn deciding_groups(&self, tests: usize) -> Vec<Vec<usize>> {
        let mut groups = vec![Some(Vec::new()); tests];
        for (number, group) in self.root.with_inner_groups().into_iter().enumerate() {
            let is_deciding = group.is_lost_by_one_failure();
            for member in &group.members {
                if let &GroupMember::Test { index, .. } = member {
                    groups[index] = groups[index].take().filter(|_| is_deciding);
                    groups[index].iter_mut().for_each(|numbers| numbers.push(number));
                }
            }
        }
        groups.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Tests past the end of `findings` were not reached. Unless the set `is_whole`, any subtask may
    /// have more tests.
    pub(crate) fn score(&self, findings: &[Finding], is_whole: bool) -> Score {
        let is_judged =
            |test: &usize| findings.get(*test).is_some_and(|found| found.verdict.is_judged());
        let has_verdict = |test: &usize, is_so: fn(Verdict) -> bool| {
            findings.get(*test).is_some_and(|finding| is_so(finding.verdict))
        };
        let mut subtasks = Vec::new();
        let total = earned(&self.root, &|test| findings.get(test), true, &mut subtasks).points;
        let standing = |(group, points): (&ScoreGroup, f64)| {
            let (tests, points) = (group.tests(), Points::new(points));
            if !is_whole
                || tests.is_empty()
                || !tests.iter().chain(&group.required_tests).all(is_judged)
            {
                let has_failed = tests.iter().any(|test| has_verdict(test, Verdict::is_failure));
                let is_lost = has_failed && group.is_lost_by_one_failure();
                if is_lost { Standing::Failed } else { Standing::Untested }
            } else if tests.iter().all(|test| has_verdict(test, |verdict| verdict == Verdict::Ok))
                && most_of(group).is_none_or(|most| points >= most)
            {
                Standing::Passed(points)
            } else if points == Points::default() {
                Standing::Failed
            } else {
                Standing::Partial(points)
            }
        };
        let standings = Vec::from_iter(subtasks.into_iter().map(standing));
        let is_final = is_whole
            && !findings.is_empty()
            && !standings.contains(&Standing::Untested)
            && (0..findings.len()).chain(self.root.tests()).all(|test| is_judged(&test));
        Score { total: is_final.then(|| Points::rounded(total, self.decimals)), standings }
    }
}

/// Nothing if there is no bound.
pub(crate) fn most_of(group: &ScoreGroup) -> Option<Points> {
    let passed = Finding::default();
    let most = group
        .most
        .unwrap_or_else(|| earned(group, &|_| Some(&passed), true, &mut Vec::new()).points);
    most.is_finite().then(|| Points::new(most))
}

/// What `group` earns if it `is_reached`. The points of each subtask go to `subtasks`.
fn earned<'g, 'f>(
    group: &'g ScoreGroup,
    finding_of: &dyn Fn(usize) -> Option<&'f Finding>,
    is_reached: bool,
    subtasks: &mut Vec<(&'g ScoreGroup, f64)>,
) -> Earned {
    let is_passed =
        |test: usize| finding_of(test).is_some_and(|finding| finding.verdict == Verdict::Ok);
    let is_reached = is_reached && group.required_tests.iter().copied().all(is_passed);
    let place = subtasks.len();
    let (mut members, mut goes_on) = (Vec::new(), is_reached);
    for member in &group.members {
        let result = match *member {
            GroupMember::Group(ref inner) => earned(inner, finding_of, goes_on, subtasks),
            GroupMember::Test { index, passed, failed } => {
                let points = match finding_of(index).and_then(|finding| finding.credit) {
                    Some(Award::Share(share)) => share * passed,
                    Some(Award::Points(points)) => points,
                    None if is_passed(index) => passed,
                    None => failed,
                };
                Earned { points, is_accepted: is_passed(index) }
            }
        };
        members.extend(goes_on.then_some(result));
        goes_on &= result.is_accepted || !group.stops_at_failure;
    }
    if group.counts_only_last {
        members.drain(..members.len().saturating_sub(1));
    }
    let result = if is_reached { combined(group, &members) } else { Earned::default() };
    if group.name.is_some() {
        subtasks.insert(place, (group, result.points));
    }
    result
}

fn combined(group: &ScoreGroup, members: &[Earned]) -> Earned {
    let is_accepted = match group.acceptance {
        Acceptance::All => members.iter().all(|member| member.is_accepted),
        Acceptance::Any => members.iter().any(|member| member.is_accepted),
        Acceptance::None => true,
    };
    let each = members.iter().map(|member| member.points);
    let points = match group.rule {
        Rule::Sum => each.sum(),
        Rule::Min => each.reduce(f64::min).unwrap_or(0.0),
        Rule::Max => each.reduce(f64::max).unwrap_or(0.0),
        Rule::Mean => each.sum::<f64>() / members.len().max(1) as f64,
        Rule::AllOrNothing(points) => points * f64::from(is_accepted),
        Rule::Product(points) => points * each.product::<f64>(),
    };
    Earned { points, is_accepted }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict::{
        GraderError, Missing, Ok, OverLimit, Skipped, TimeLimit, Unsolved, Wrong,
    };

    fn of_game<const N: usize>(points: [u32; N], tests: &[[bool; N]]) -> Scoring {
        let subtasks = points.map(|points| Subtask { name: points.to_string(), points });
        Scoring::of_subtasks(
            &subtasks,
            &Vec::from_iter(tests.iter().map(|&test| Subtasks::new(test))),
        )
    }

    fn score(scoring: &Scoring, verdicts: &[Verdict]) -> Score {
        scoring
            .score(&Vec::from_iter(verdicts.iter().map(|&verdict| Finding::new(verdict, ""))), true)
    }

    #[test]
    fn a_subtask_is_failed_by_one_test_and_passed_only_by_all() {
        let tests =
            [[true, true, false, false], [false, true, true, false], [false, false, true, false]];
        for (verdicts, expected) in [
            ([Ok; 3], "passed passed passed untested"),
            ([Ok, TimeLimit, Unsolved], "passed failed failed untested"),
            ([Missing, Ok, OverLimit], "failed failed untested untested"),
        ] {
            let Score { total, standings } = score(&of_game([1, 2, 4, 8], &tests), &verdicts);
            assert_eq!(
                Vec::from_iter(standings.into_iter().map(Standing::name)).join(" "),
                expected
            );
            assert_eq!(total, None);
        }
    }

    #[test]
    fn there_is_a_total_only_once_every_test_is_judged() {
        let scoring = of_game([30, 70], &[[true, true], [false, true]]);
        for (verdicts, total) in [
            (&[Ok, Ok][..], Some(100.0)),
            (&[Ok, Wrong], Some(30.0)),
            (&[Wrong, Skipped], Some(0.0)),
            (&[Ok, Unsolved], None),
            (&[Wrong, OverLimit], None),
            (&[Ok, GraderError], None),
            (&[Ok], None),
            (&[], None),
        ] {
            assert_eq!(score(&scoring, verdicts).total, total.map(Points::new), "{verdicts:?}");
        }
    }

    #[test]
    fn skipping_needless_tests_changes_no_score() {
        let group = |rule: Rule, tests: &[usize]| ScoreGroup::subtask("", rule, tests, 3.0);
        let mut groups = [
            group(Rule::Min, &[0, 1, 2]),
            group(Rule::Product(2.0), &[1, 3]),
            group(Rule::Mean, &[2, 4]),
            group(Rule::AllOrNothing(7.0), &[4, 5, 6]),
        ];
        groups[3].required_tests = groups[1].tests_to_pass();
        let scoring = Scoring::sum_of(groups);
        let (deciding, mut skips) = (scoring.deciding_groups(7), 0);
        for failures in 0..1 << 7 {
            let plain = Vec::from_iter(
                (0..7).map(|test| if failures >> test & 1 == 1 { Wrong } else { Ok }),
            );
            let (mut fast, mut lost) = (plain.clone(), Vec::new());
            for (verdict, groups) in fast.iter_mut().zip(&deciding) {
                if !groups.is_empty() && groups.iter().all(|group| lost.contains(&group)) {
                    (*verdict, skips) = (Skipped, skips + 1);
                } else if *verdict == Wrong {
                    lost.extend(groups);
                }
            }
            assert_eq!(score(&scoring, &fast).standings, score(&scoring, &plain).standings);
        }
        assert!(skips > 100);
    }
}
