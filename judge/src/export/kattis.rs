//! The files of a Kattis package, in the legacy format or in that of 2025-09.

use std::collections::{BTreeMap, BTreeSet};

use perfectplay_problem::Subtask;
use perfectplay_problem::text::printable;

use super::checked::CheckedSet;
use super::plan::{Plan, Validation};
use super::script::{Role, quoted};
use crate::package::KattisScoring;
use crate::testset::manifest::MANIFEST;
use crate::testset::saving::{Changes, NewTest};

/// The folder of a subtask.
struct Group {
    folder: String,
    /// The tests that it holds or links to.
    tests: BTreeSet<usize>,
    /// The folders of the earlier groups that have its other tests.
    required: Vec<String>,
}

pub(super) fn files_of(plan: &Plan, is_legacy: bool, warnings: &mut Vec<String>) -> Changes {
    let (mut files, groups) = (Changes::default(), groups_of(plan.checked, is_legacy));
    add_tests(plan, &groups, &mut files);
    if plan.validation == Validation::Interactor {
        add_dialogues(plan, is_legacy, &mut files, warnings);
    }
    for (path, text) in group_settings(plan, &groups, is_legacy) {
        files.add(format!("data/{path}"), text);
    }
    files.add("input_validators/rules/validator.py", plan.rules.validator(Role::Input));
    if matches!(plan.validation, Validation::Checker | Validation::Interactor) {
        let folder = if is_legacy { "output_validators/rules" } else { "output_validator" };
        files.add(format!("{folder}/validator.py"), plan.rules.validator(Role::Kattis));
    }
    plan.add_programs("submissions", &mut files);
    if is_legacy {
        files.add("problem.yaml", legacy_problem(plan));
        files.add(".timelimit", format!("{}\n", plan.seconds()));
    } else {
        files.add("problem.yaml", modern_problem(plan));
    }
    if !is_legacy && plan.checked.is_scored() && !plan.jury.programs.is_empty() {
        let programs = plan.jury.programs.iter();
        let scores = programs
            .map(|program| format!("{}:\n  score: {}\n", quoted(&program.path), program.score));
        files.add("submissions/submissions.yaml", String::from_iter(scores));
    }
    files
}

/// The legacy format has no dependencies, so there a group links to all its tests.
fn groups_of(checked: &CheckedSet, is_legacy: bool) -> Vec<Group> {
    let count = if checked.is_scored() { checked.subtasks.len() } else { 0 };
    let group = |index: usize| {
        let all = checked.members(index);
        let mut group = Group {
            folder: Subtask::folder(index, count),
            tests: all.clone(),
            required: Vec::new(),
        };
        for earlier in (0..index).filter(|_| !is_legacy) {
            let theirs = checked.members(earlier);
            // A group may not be empty.
            if theirs.is_subset(&all) && !group.tests.is_subset(&theirs) {
                group.tests = &group.tests - &theirs;
                group.required.push(Subtask::folder(earlier, count));
            }
        }
        group
    };
    (0..count).map(group).collect()
}

fn add_tests(plan: &Plan, groups: &[Group], files: &mut Changes) {
    // Judges sort names letter by letter.
    let width = plan.checked.tests.len().to_string().len().max(2);
    let mut places = Vec::new();
    for (index, test) in plan.checked.tests.iter().enumerate() {
        let own = groups.iter().filter(|group| group.tests.contains(&index));
        let mut folders = own.map(|group| group.folder.clone());
        let home = match test.is_sample {
            true => "sample".to_owned(),
            false => folders.next().unwrap_or_else(|| "secret".to_owned()),
        };
        let (name, links) =
            (format!("{home}/{:0width$}-{}", index + 1, test.kind()), Vec::from_iter(folders));
        files.tests.push(NewTest {
            name: format!("data/{name}"),
            links: links.iter().map(|folder| format!("data/{folder}")).collect(),
            input: test.input.clone(),
            answer: test.answer.clone(),
        });
        places.push((name, links));
    }
    files.add(format!("data/{MANIFEST}"), plan.manifest(places.into_iter()));
}

/// The statement shows each sample as the dialogue with the first solution.
fn add_dialogues(plan: &Plan, is_legacy: bool, files: &mut Changes, warnings: &mut Vec<String>) {
    let samples = plan.checked.tests.iter().take_while(|test| test.is_sample);
    for (index, (test, finding)) in samples.zip(&plan.jury.solutions[0].findings).enumerate() {
        // The format has no mark for what is left out, so the dialogue ends there.
        let whole = Vec::from_iter(finding.dialogue.iter().take_while(|line| !line.ends_with('…')));
        if whole.len() < finding.dialogue.len() {
            let name = printable(test.source.input.name());
            warnings.push(format!(
                "the dialogue on the sample {name} is long, so the statement shows only its start"
            ));
        }
        let name = files.tests[index].name.clone();
        let mut add = |extension: &str, speaker: &str| {
            let lines = whole.iter().filter_map(|line| line.strip_prefix(speaker));
            files.add(
                format!("{name}.{extension}"),
                String::from_iter(lines.map(|line| format!("{line}\n"))),
            );
        };
        add("interaction", "");
        // Otherwise contestants would download the input, which only the interactor may see.
        if !is_legacy {
            add("in.download", "<");
            add("ans.download", ">");
        }
    }
}

/// The text of each `testdata.yaml` or `test_group.yaml`, by its path below `data`.
fn group_settings(plan: &Plan, groups: &[Group], is_legacy: bool) -> BTreeMap<String, String> {
    let scoring = if is_legacy { KattisScoring::Legacy } else { KattisScoring::Groups };
    let (subtasks, tested) = (&plan.checked.subtasks, Vec::from_iter(0..groups.len()));
    let mut settings = BTreeMap::from_iter(scoring.settings_files(subtasks, &tested));
    let name = if is_legacy { "testdata.yaml" } else { "test_group.yaml" };
    let has_samples = plan.checked.tests[0].is_sample;
    if !has_samples {
        settings.remove("sample/testdata.yaml");
    }
    let mut add = |folder: &str, line: String| {
        *settings.entry(format!("{folder}/{name}")).or_default() += &(line + "\n");
    };
    for (number, Group { folder, required, .. }) in (1..).zip(groups) {
        add(
            folder,
            match is_legacy {
                true => format!("input_validator_flags: --subtask {number}"),
                false => format!("input_validator_args: [\"--subtask\", \"{number}\"]"),
            },
        );
        if !required.is_empty() {
            add(folder, format!("require_pass: [{}]", required.join(", ")));
        }
    }
    if let (Validation::Tolerance(digits), false) = (plan.validation, is_legacy) {
        let folders = groups.iter().map(|group| &group.folder[..]);
        for folder in folders.chain(["secret"]).chain(has_samples.then_some("sample")) {
            add(folder, format!("output_validator_args: [float_tolerance, \"1e-{digits}\"]"));
        }
    }
    settings
}

/// The problem's name is that in the statement, and its time limit is derived by the tools.
fn legacy_problem(plan: &Plan) -> String {
    let scoring = match plan.checked.is_scored() {
        true => "type: scoring\ngrading:\n  show_test_data_groups: true\n",
        false => "",
    };
    let validation = match plan.validation {
        Validation::Default => String::new(),
        Validation::Tolerance(digits) => format!("validator_flags: float_tolerance 1e-{digits}\n"),
        Validation::Checker => "validation: custom\n".to_owned(),
        Validation::Interactor => "validation: custom interactive\n".to_owned(),
    };
    let (title, uuid, [memory, output]) = (quoted(plan.title), plan.uuid, plan.mebibytes());
    format!(
        "name: {title}\nuuid: {uuid}\n{scoring}{validation}limits:\n  memory: {memory}\n  output: {output}\n"
    )
}

fn modern_problem(plan: &Plan) -> String {
    // DOMjudge takes only a string here, but the format has none for two types.
    let kind = match (plan.checked.is_scored(), plan.validation == Validation::Interactor) {
        (false, false) => "pass-fail",
        (false, true) => "interactive",
        (true, false) => "scoring",
        (true, true) => "[scoring, interactive]",
    };
    let (title, uuid, seconds) = (quoted(plan.title), plan.uuid, plan.seconds());
    // The limit must be a multiple of the resolution.
    let resolution = if seconds.fract() == 0.0 {
        String::new()
    } else {
        format!("  time_resolution: {seconds}\n")
    };
    let [memory, output] = plan.mebibytes();
    format!(
        "problem_format_version: 2025-09\ntype: {kind}\nname: {title}\nuuid: {uuid}\n\
         limits:\n  time_limit: {seconds:?}\n{resolution}  memory: {memory}\n  output: {output}\n"
    )
}
