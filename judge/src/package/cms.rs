//! CMS's tasks, in the format that its `italy_yaml` loader reads.

use regex_lite::Regex;
use serde::Deserialize;
use yaml_serde::Value;

use super::contents::{Contents, mebibytes, seconds, unsupported};
use super::{Checking, CreditUse, Package, PackageTest, Validator, ValidatorCode};
use crate::checker::Protocol;
use crate::compare::{Comparison, Spacing};
use crate::run::{NamedFiles, WantedSettings};
use crate::score::{Points, Rule, ScoreGroup, Scoring};

const TASK: &str = "task.yaml";
const MOST_TESTS: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(default)]
struct CmsTask {
    #[serde(alias = "timeout")]
    time_limit: Option<f64>,
    #[serde(alias = "memlimit")]
    memory_limit: Option<f64>,
    infile: Option<String>,
    outfile: Option<String>,
    n_input: Option<usize>,
    total_value: f64,
    score_type: Option<String>,
    score_type_parameters: Option<Value>,
    score_precision: i32,
    output_only_testcases: Option<Value>,
    num_processes: Option<u32>,
    user_io: Option<String>,
}

impl Default for CmsTask {
    fn default() -> Self {
        Self {
            time_limit: None,
            memory_limit: None,
            infile: Some("input.txt".to_owned()),
            outfile: Some("output.txt".to_owned()),
            n_input: None,
            total_value: 100.0,
            score_type: None,
            score_type_parameters: None,
            score_precision: Points::DECIMALS,
            output_only_testcases: None,
            num_processes: None,
            user_io: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CmsSubtask {
    Pair(f64, Members),
    Keys { max_score: f64, testcases: Members },
}

/// Tests are named `000`, `001` and so on.
#[derive(Deserialize)]
#[serde(untagged)]
enum Members {
    Next(usize),
    Matching(String),
    Named(Vec<String>),
}

pub(super) fn read(contents: &Contents) -> Result<Package, String> {
    let task: CmsTask = contents.yaml(TASK)?;
    if task.output_only_testcases.as_ref().is_some_and(|tests| tests != "") {
        return unsupported(TASK, "`output_only_testcases`");
    }
    let manager =
        ["check/manager", "cor/manager"].into_iter().find_map(|path| checker(contents, path));
    let manager = manager.map(|manager| Validator { is_interactive: true, ..manager });
    for path in contents.0.keys() {
        match path.split('.').next() {
            Some("sol/grader") => {
                return unsupported(path, "a grader that is linked to each program");
            }
            Some("sol/stub") if manager.is_some() => {
                return unsupported(path, "a stub that is linked to each program");
            }
            _ => {}
        }
    }
    if manager.is_some() && task.num_processes.is_some_and(|count| count != 1) {
        return unsupported(TASK, "`num_processes`");
    } else if manager.is_some() && task.user_io.as_deref().is_some_and(|kind| kind != "std_io") {
        return unsupported(TASK, "a `user_io` other than `std_io`");
    }
    let (count, mut scoring) = scoring_of(contents, &task)?;
    scoring.decimals = task.score_precision.clamp(0, Points::DECIMALS);
    let validator = manager.or_else(|| {
        ["check/checker", "cor/correttore"].into_iter().find_map(|path| checker(contents, path))
    });
    let test = |number: usize| PackageTest {
        input: format!("input/input{number}.txt"),
        answer: format!("output/output{number}.txt"),
        is_sample: false,
        checking: checking(validator.is_some()),
    };
    let [input, output] =
        [&task.infile, &task.outfile].map(|name| name.as_deref().filter(|name| !name.is_empty()));
    let settings = WantedSettings {
        time: task.time_limit.map(|time| seconds(TASK, time)).transpose()?,
        memory: task.memory_limit.map(mebibytes),
        output: None,
        files: Some(NamedFiles::new(input, output).map_err(|cause| format!("{TASK}: {cause}"))?)
            .filter(|_| validator.as_ref().is_none_or(|validator| !validator.is_interactive)),
    };
    let tests = (0..count).map(test).collect();
    Ok(Package { tests, scoring: Some(scoring), settings, validator, ..Package::default() })
}

pub(super) fn checking(has_checker: bool) -> Checking {
    match has_checker {
        true => Checking::Validated(Vec::new(), CreditUse::UpTo(1.0)),
        false => Checking::Compared(Comparison::case_sensitive(Spacing::Lines)),
    }
}

/// The source comes first, since the executable may be for another machine.
pub(super) fn checker(contents: &Contents, path: &'static str) -> Option<Validator> {
    let (folder, name) = path.split_once('/')?;
    let sources =
        ["cpp", "cc", "c", "rs", "py", "pas"].map(|extension| format!("{path}.{extension}"));
    let sources = sources.iter().filter(|source| contents.get(source).is_some());
    let sources = sources
        .map(|source| ValidatorCode::Source(contents.source_with_headers(source, &[folder])));
    let built =
        contents.get(path).map(|_| ValidatorCode::Executable(name, contents.program(folder)));
    let forms = Vec::from_iter(sources.chain(built));
    (!forms.is_empty()).then(|| Validator::new(path, Protocol::Cms, forms))
}

/// The number of tests, and their points.
fn scoring_of(contents: &Contents, task: &CmsTask) -> Result<(usize, Scoring), String> {
    if task.n_input > Some(MOST_TESTS) {
        return Err(format!("{TASK}: a task may have {MOST_TESTS} tests"));
    }
    let each_test = |count: usize, each: f64| {
        (
            count,
            Scoring::new(ScoreGroup::subtask("all", Rule::Sum, &Vec::from_iter(0..count), each)),
        )
    };
    let bad_parameters = |error| format!("{TASK}: score_type_parameters: {error}");
    match (task.score_type.as_deref(), task.score_type_parameters.clone(), task.n_input) {
        (Some("Sum"), Some(each), Some(count)) => {
            Ok(each_test(count, yaml_serde::from_value(each).map_err(bad_parameters)?))
        }
        (Some(kind @ ("GroupMin" | "GroupMul")), Some(subtasks), Some(count)) => {
            let subtasks = yaml_serde::from_value(subtasks).map_err(bad_parameters)?;
            Ok((count, of_subtasks(subtasks, count, kind == "GroupMul")?))
        }
        (Some(kind), Some(_), Some(_)) => unsupported(TASK, &format!("`score_type: {kind}`")),
        (Some(_), ..) | (_, Some(_), _) => Err(format!(
            "{TASK}: CMS needs all of `score_type`, `score_type_parameters` and `n_input`, or it ignores them"
        )),
        _ => {
            let (listed, subtasks) =
                contents.text("gen/GEN")?.map(|text| read_gen(&text)).transpose()?.unzip();
            let count = listed.or(task.n_input).unwrap_or_else(|| contents.names_in("input").len());
            if let Some(stated) = task.n_input.filter(|&stated| stated != count) {
                return Err(format!(
                    "gen/GEN has {count} tests, but {TASK} has `n_input: {stated}`"
                ));
            }
            match subtasks.filter(|subtasks| !subtasks.is_empty()) {
                Some(subtasks) => Ok((count, of_subtasks(subtasks, count, false)?)),
                None => Ok(each_test(count, task.total_value / count as f64)),
            }
        }
    }
}

/// The number of tests, and the subtasks.
fn read_gen(text: &str) -> Result<(usize, Vec<CmsSubtask>), String> {
    let (mut count, mut subtasks) = (0, Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        let (test, comment) = line.split_once('#').unwrap_or((line, ""));
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            let points = points.trim().parse().ok().filter(|_| count == 0 || !subtasks.is_empty());
            let points = points
                .ok_or(format!("gen/GEN:{number}: expected `#ST: POINTS` before the first test"))?;
            subtasks.push((points, 0));
        } else if !test.trim().is_empty() || comment.trim().starts_with("COPY:") {
            count += 1;
            subtasks.last_mut().into_iter().for_each(|(_, tests)| *tests += 1);
        }
    }
    let subtasks =
        subtasks.into_iter().map(|(points, tests)| CmsSubtask::Pair(points, Members::Next(tests)));
    Ok((count, subtasks.collect()))
}

fn of_subtasks(
    subtasks: Vec<CmsSubtask>,
    count: usize,
    multiplies: bool,
) -> Result<Scoring, String> {
    let mut rest = 0..count;
    let named = |is_member: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..count).filter(|test| is_member(&format!("{test:03}"))))
    };
    let mut groups = Vec::new();
    for (number, subtask) in (1..).zip(subtasks) {
        let (CmsSubtask::Pair(points, members)
        | CmsSubtask::Keys { max_score: points, testcases: members }) = subtask;
        let tests = match members {
            Members::Next(wanted) if wanted > rest.len() => {
                return Err(format!("its subtasks have more than its {count} tests"));
            }
            Members::Next(count) => rest.by_ref().take(count).collect(),
            Members::Named(names) => named(&|test| names.iter().any(|name| name == test)),
            Members::Matching(pattern) => {
                let regex = Regex::new(&format!("^(?:{pattern})"));
                let regex = regex.map_err(|error| format!("{TASK}: `{pattern}`: {error}"))?;
                named(&|test| regex.is_match(test))
            }
        };
        let (rule, each) =
            if multiplies { (Rule::Product(points), 1.0) } else { (Rule::Min, points) };
        groups.push(ScoreGroup::subtask(&number.to_string(), rule, &tests, each));
    }
    Ok(Scoring::sum_of(groups))
}
