//! The packages of TPS, the IOI's tool for preparing tasks. CMS judges them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::contents::{Contents, mebibytes, seconds, unsupported};
use super::declared::{DeclaredVerdict, Expectation};
use super::{Declared, JuryProgram, Package, PackageTest, cms};
use crate::run::WantedSettings;
use crate::score::{Rule, ScoreGroup, Scoring};

const PROBLEM: &str = "problem.json";

#[derive(Default, Deserialize)]
struct TpsProblem {
    #[serde(rename = "type")]
    kind: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    has_grader: Option<bool>,
    has_checker: Option<bool>,
}

#[derive(Default, Deserialize)]
struct TpsSubtasks {
    subtasks: BTreeMap<String, TpsSubtask>,
}

#[derive(Deserialize)]
struct TpsSubtask {
    index: i64,
    score: f64,
}

#[derive(Deserialize)]
struct Solution {
    verdict: Option<String>,
}

pub(super) fn read(contents: &Contents) -> Result<Package, String> {
    let problem: TpsProblem = contents.json(PROBLEM)?;
    if let Some(kind) = problem.kind.filter(|kind| kind != "Batch" && kind != "OutputOnly") {
        return unsupported(PROBLEM, &format!("the type {kind}"));
    }
    if problem.has_grader != Some(false) && !contents.names_in("grader").is_empty() {
        return unsupported("grader/", "a grader that is linked to each program");
    }
    let validator =
        cms::checker(contents, "checker/checker").filter(|_| problem.has_checker != Some(false));

    let mapping =
        contents.text("tests/mapping")?.ok_or("tests/mapping is not there; run `tps gen`")?;
    let mapping = Vec::from_iter(mapping.lines().filter_map(|line| line.trim().split_once(' ')));
    let mut names = Vec::from_iter(mapping.iter().map(|&(_, test)| test));
    names.sort_unstable();
    names.dedup();
    let test = |name: &&str| PackageTest {
        input: format!("tests/{name}.in"),
        answer: format!("tests/{name}.out"),
        is_sample: mapping.contains(&("samples", name)),
        checking: cms::checking(validator.is_some()),
    };
    let mut subtasks = Vec::from_iter(contents.json::<TpsSubtasks>("subtasks.json")?.subtasks);
    subtasks.sort_by_key(|(_, subtask)| subtask.index);
    let group = |(name, subtask): &(String, TpsSubtask)| {
        let own = mapping.iter().filter(|(subtask, _)| subtask == name);
        let tests = Vec::from_iter(own.filter_map(|(_, test)| names.binary_search(test).ok()));
        ScoreGroup::subtask(name, Rule::Min, &tests, subtask.score)
    };

    let program = |(name, solution): (String, Solution)| {
        let path = format!("solution/{name}");
        let declared =
            solution.verdict.and_then(|verdict| Some(Declared::new(&verdict, claim_of(&verdict)?)));
        JuryProgram { files: contents.program(&path), path, declared, sets_time_limit: false }
    };
    let solutions: BTreeMap<String, Solution> = contents.json("solutions.json")?;
    Ok(Package {
        tests: names.iter().map(test).collect(),
        scoring: (!subtasks.is_empty()).then(|| Scoring::sum_of(subtasks.iter().map(group))),
        settings: WantedSettings {
            time: problem.time_limit.map(|time| seconds(PROBLEM, time)).transpose()?,
            memory: problem.memory_limit.map(mebibytes),
            ..WantedSettings::default()
        },
        jury: solutions.into_iter().map(program).collect(),
        validator,
        ..Package::default()
    })
}

fn claim_of(verdict: &str) -> Option<Expectation> {
    Some(match verdict {
        "model_solution" | "correct" => Expectation::only(&[DeclaredVerdict::Accepted]),
        "incorrect" => Expectation::some(&[DeclaredVerdict::Wrong]),
        "time_limit" => Expectation::some(&[DeclaredVerdict::Slow]),
        "memory_limit" | "runtime_error" => Expectation::some(&[DeclaredVerdict::Crashed]),
        "time_limit_and_runtime_error" => {
            Expectation::some(&[DeclaredVerdict::Slow, DeclaredVerdict::Crashed])
        }
        "failed" | "partially_correct" => Expectation::some(&DeclaredVerdict::FAILURES),
        _ => return None,
    })
}
