//! What a package says that one of the jury's programs will get.

use serde::Deserialize;

use crate::score::Points;
use crate::{Finding, Verdict};

/// The verdicts on a test, as coarse as packages declare them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum DeclaredVerdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    Wrong,
    #[serde(rename = "TLE")]
    Slow,
    #[serde(rename = "RTE")]
    Crashed,
}

/// One thing that must hold of a program's results.
#[derive(Clone, Default)]
pub(super) struct Expectation {
    /// The tests that it is about, if not all.
    pub(super) tests: Option<Vec<usize>>,
    /// Every test has one of these.
    pub(super) permitted: Option<Vec<DeclaredVerdict>>,
    /// Some test has one of these.
    pub(super) required: Option<Vec<DeclaredVerdict>>,
    /// The least and the most, in the subtask of this name or else in all.
    pub(super) score: Option<(Option<String>, [f64; 2])>,
    /// It has some of the points, and not all.
    pub(super) is_partial: bool,
}

#[derive(Clone)]
pub(crate) struct Declared {
    /// As the package spells it.
    pub(crate) name: String,
    pub(super) claims: Vec<Expectation>,
}

impl DeclaredVerdict {
    pub(super) const FAILURES: [Self; 3] = [Self::Wrong, Self::Slow, Self::Crashed];

    fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ok => Self::Accepted,
            Verdict::TimeLimit => Self::Slow,
            Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => Self::Crashed,
            _ => Self::Wrong,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Accepted => "passes",
            Self::Wrong => "is wrong",
            Self::Slow => "times out",
            Self::Crashed => "crashes",
        }
    }
}

impl Expectation {
    pub(super) fn only(permitted: &[DeclaredVerdict]) -> Self {
        Self { permitted: Some(permitted.to_vec()), ..Self::default() }
    }

    pub(super) fn some(required: &[DeclaredVerdict]) -> Self {
        Self { required: Some(required.to_vec()), ..Self::default() }
    }

    pub(super) fn partial() -> Self {
        Self { is_partial: true, ..Self::default() }
    }
}

impl Declared {
    pub(super) fn new(name: &str, claim: Expectation) -> Self {
        Self { name: name.to_owned(), claims: vec![claim] }
    }

    /// How the findings on the `tests` of these names differ from it. `points` tells what a subtask,
    /// or else the whole, has earned and could have.
    pub(crate) fn difference(
        &self,
        tests: &[String],
        findings: &[Finding],
        points: impl Fn(Option<&str>) -> Option<(Points, Option<Points>)>,
    ) -> Option<String> {
        if findings.iter().any(|finding| finding.verdict == Verdict::CompileError) {
            return Some("it does not compile".to_owned());
        }
        let outcome = |test: usize| DeclaredVerdict::of(findings[test].verdict);
        self.claims.iter().find_map(|claim| {
            let own = claim.tests.clone().unwrap_or_else(|| (0..findings.len()).collect());
            if let Some(permitted) = &claim.permitted
                && let Some(&test) = own.iter().find(|&&test| !permitted.contains(&outcome(test)))
            {
                return Some(format!(
                    "it gets {} on {}",
                    findings[test].verdict.name(),
                    tests[test]
                ));
            }
            if let Some(required) = &claim.required
                && !own.iter().any(|&test| required.contains(&outcome(test)))
            {
                let names = Vec::from_iter(required.iter().map(|outcome| outcome.name()));
                return Some(format!("there is no test on which it {}", names.join(" or ")));
            }
            if let Some((subtask, [least, most])) = &claim.score
                && let Some((earned, _)) = points(subtask.as_deref())
                && !(Points::new(*least)..=Points::new(*most)).contains(&earned)
            {
                let place = subtask.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
                return Some(format!("it scores {earned}{place}, outside {least} to {most}"));
            }
            let (earned, most) = points(None).filter(|_| claim.is_partial)?;
            (earned == Points::default() || Some(earned) == most)
                .then(|| format!("it scores {earned}"))
        })
    }
}
