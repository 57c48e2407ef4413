//! The files of a task for CMS's loader `italy_yaml`.

use super::plan::{Plan, Validation};
use super::script::{Role, quoted, tolerant_checker};
use crate::testset::manifest::MANIFEST;
use crate::testset::saving::Changes;

pub(super) fn input_of(number: usize) -> String {
    format!("input/input{number}.txt")
}

pub(super) fn files_of(plan: &Plan) -> Changes {
    let (mut files, tests) = (Changes::default(), &plan.checked.tests);
    for (number, test) in tests.iter().enumerate() {
        files.add(input_of(number), test.input.clone());
        files.add(format!("output/output{number}.txt"), test.answer.clone());
    }
    files.add(MANIFEST, plan.manifest((0..).map(|number| (input_of(number), Vec::new()))));
    match plan.validation {
        Validation::Default => {}
        Validation::Tolerance(digits) => files.add("check/checker", tolerant_checker(digits)),
        Validation::Checker => files.add("check/checker", plan.rules.validator(Role::Cms)),
        Validation::Interactor => files.add("check/manager", plan.rules.validator(Role::Cms)),
    }
    plan.add_programs("sol", &mut files);
    files.add("task.yaml", task(plan));
    files
}

fn task(plan: &Plan) -> String {
    let Plan { checked, settings, .. } = plan;
    // With patterns, a test can count in several subtasks, and the points need not total 100.
    let groups = String::from_iter(checked.subtasks.iter().enumerate().map(|(index, subtask)| {
        let names = Vec::from_iter(checked.members(index).iter().map(|test| format!("{test:03}")));
        format!("  - [{}, \"({})$\"]\n", subtask.points, names.join("|"))
    }));
    let samples = checked.tests.iter().take_while(|test| test.is_sample).count();
    let public = Vec::from_iter((0..samples).map(|test| test.to_string())).join(",");
    let [input, output] = [&settings.files.input, &settings.files.output]
        .map(|name| quoted(name.as_deref().unwrap_or_default()));
    let (name, title, count) = (quoted(plan.name), quoted(plan.title), checked.tests.len());
    let (seconds, [memory, _]) = (plan.seconds(), plan.mebibytes());
    format!(
        "name: {name}\ntitle: {title}\nprimary_language: en\ntime_limit: {seconds}\n\
         memory_limit: {memory}\ninfile: {input}\noutfile: {output}\ntoken_mode: disabled\n\
         n_input: {count}\npublic_testcases: \"{public}\"\n\
         score_type: GroupMin\nscore_type_parameters:\n{groups}"
    )
}
