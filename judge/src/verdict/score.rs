//! Turns verdicts into points.

use perfectplay_solver::problem::{Subtask, Subtasks};

use crate::Verdict;

/// How a submission did in one subtask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Passed,
    Failed,
    /// It has no test, or one that was not judged.
    Untested,
}

impl Standing {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Untested => "untested",
        }
    }

    pub(crate) fn points(self, subtask: &Subtask) -> u32 {
        if self == Self::Passed { subtask.points } else { 0 }
    }
}

pub(crate) struct Score {
    /// Nothing if the grader failed on the submission, or judged none of its tests.
    pub(crate) total: Option<u32>,
    pub(crate) standings: Vec<Standing>,
}

impl Score {
    /// `tests` has the subtasks that each test may belong to. Tests past the end of `verdicts` were
    /// not reached.
    pub(crate) fn new(subtasks: &[Subtask], tests: &[Subtasks], verdicts: &[Verdict]) -> Self {
        let (mut passed, mut failed, mut unjudged) =
            (Subtasks::NONE, Subtasks::NONE, Subtasks::NONE);
        for (index, &test) in tests.iter().enumerate() {
            let union = match verdicts.get(index) {
                Some(Verdict::Ok) => &mut passed,
                Some(verdict) if verdict.is_fault() => &mut failed,
                _ => &mut unjudged,
            };
            *union = union.or(test);
        }
        let standing = |index: usize| {
            if failed.contains(index) {
                Standing::Failed
            } else if passed.contains(index) && !unjudged.contains(index) {
                Standing::Passed
            } else {
                Standing::Untested
            }
        };
        let standings: Vec<Standing> = (0..subtasks.len()).map(standing).collect();
        let points =
            standings.iter().zip(subtasks).map(|(standing, subtask)| standing.points(subtask));
        let is_scored =
            passed.or(failed) != Subtasks::NONE && !verdicts.contains(&Verdict::GraderError);
        Self { total: is_scored.then(|| points.sum()), standings }
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    fn subtasks(points: &[u32]) -> Vec<Subtask> {
        points.iter().map(|&points| Subtask { name: points.to_string(), points }).collect()
    }

    #[test]
    fn a_subtask_is_failed_by_one_test_and_passed_only_by_all() {
        use Standing::{Failed, Passed, Untested};
        let tests =
            [[true, true, false, false], [false, true, true, false], [false, false, true, false]];
        let standings = |verdicts: [Verdict; 3]| {
            Score::new(&subtasks(&[1, 2, 4, 8]), &tests.map(Subtasks::new), &verdicts).standings
        };
        assert_eq!(standings([Verdict::Ok; 3]), [Passed, Passed, Passed, Untested]);
        let slow = [Verdict::Ok, Verdict::TimeLimit, Verdict::Unsolved];
        assert_eq!(standings(slow), [Passed, Failed, Failed, Untested]);
        let unjudged = [Verdict::Missing, Verdict::Ok, Verdict::OverLimit];
        assert_eq!(standings(unjudged), [Failed, Failed, Untested, Untested]);
    }

    #[test]
    fn only_what_was_judged_is_scored() {
        let subtasks = subtasks(&[15, 34, 20, 10, 21]);
        let tests =
            [[true, true, true, false, true], [false, false, true, false, true]].map(Subtasks::new);
        for (verdicts, total) in [
            (&[Verdict::Ok, Verdict::Ok][..], Some(90)),
            (&[Verdict::Ok, Verdict::Wrong], Some(49)),
            (&[Verdict::Ok, Verdict::Unsolved], Some(49)),
            (&[Verdict::OverLimit, Verdict::Ok], Some(0)),
            (&[Verdict::Ok], Some(49)),
            (&[Verdict::Ok, Verdict::GraderError], None),
            (&[Verdict::Unsolved, Verdict::Unsolved], None),
            (&[], None),
        ] {
            assert_eq!(Score::new(&subtasks, &tests, verdicts).total, total, "{verdicts:?}");
        }
    }
}
