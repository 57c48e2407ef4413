//! Writes a complete problem for a judge. The folder `package` reads such problems.

mod bench;
mod checked;
mod cms;
mod destination;
mod job;
mod jury;
mod kattis;
mod plan;
mod rehearsal;
mod script;
mod statement;
mod timing;
mod tolerance;

use std::path::Path;
use std::sync::Arc;

use perfectplay_problem::text::{counted, printable};
use perfectplay_problem::{Outputs, Problem};

use self::bench::Bench;
use self::checked::CheckedSet;
use self::destination::Destination;
use self::job::refusal;
pub use self::job::{Exporting, PackageFormat};
use self::jury::Jury;
use self::plan::{Plan, Validation};
use self::rehearsal::rehearse;
use self::script::{Role, RulesFile};
use self::statement::Statement;
use self::timing::time_validator;
use self::tolerance::share_tolerance;
use crate::files::text_of;
use crate::generate::{Generated, Stop};
use crate::run::NamedFiles;
use crate::{FileSolver, Submission, TestSet};

/// Writes a package of the tests in `set`, once all of it has been tried.
pub fn export(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    mut set: TestSet,
    solutions: Vec<Submission>,
    wrong: Vec<Submission>,
    exporting: &Exporting,
) -> Result<Generated, Stop> {
    let (format, settings) = (exporting.format, exporting.runner.settings());
    let rules = rules_of(&**problem)?;
    let destination = Destination::open(exporting.folder, format)?;
    let statement = exporting.statement.map(|path| Statement::read(path, format)).transpose()?;
    let kept_statement = if statement.is_none() { destination.users_statement()? } else { None };
    let is_interactive = problem.outputs() == Outputs::Interactive;
    if settings.files != NamedFiles::default() && (format != PackageFormat::Cms || is_interactive) {
        return Err(refusal(
            "--files: on Kattis and in a dialogue, programs use the standard streams",
        ));
    } else if is_interactive && solutions.is_empty() {
        return Err(refusal("an interactive problem needs a --solution, to try its interactor on"));
    }
    let mut warnings = set.warnings();
    let mut checked = CheckedSet::of(solver, &mut set, problem.subtasks(), &mut warnings)?;
    let validation = match problem.outputs() {
        Outputs::One => Validation::Default,
        Outputs::Approximate => {
            share_tolerance(&mut checked.tests).map_or(Validation::Checker, Validation::Tolerance)
        }
        Outputs::Several | Outputs::Checked => Validation::Checker,
        Outputs::Interactive => Validation::Interactor,
    };

    let bench = &Bench { solver, exporting, set: &set, package: None };
    let mut jury = Jury::of_solutions(bench, solutions, &mut warnings)?;
    let validator_times = time_validators(bench, &checked, &rules, validation)?;
    jury.add_wrong(bench, &checked, wrong)?;

    let (name, uuid) = (&destination.name, destination.uuid(rules.text));
    let kept = kept_statement.as_ref().and_then(|path| Statement::read(path, format).ok());
    let title = statement
        .as_ref()
        .or(kept.as_ref())
        .and_then(Statement::title)
        .map_or_else(|| capitalized(name), str::to_owned);
    let plan = &Plan {
        name,
        title: &title,
        uuid: &uuid,
        rules: &rules,
        checked: &checked,
        validation,
        jury: &jury,
        settings,
        manifests: &set.manifests,
    };
    let mut files = match format {
        PackageFormat::Cms => cms::files_of(plan),
        _ => kattis::files_of(plan, format == PackageFormat::KattisLegacy, &mut warnings),
    };
    let mut skeleton = None;
    if let Some(Statement { path, content, pictures }) = statement {
        files.add(path, content);
        files.others.extend(pictures);
    } else if kept_statement.is_none() {
        let Statement { path, content, .. } = Statement::skeleton(plan, format);
        let advice = match format {
            PackageFormat::Cms => {
                ", and make statement.pdf of it with lualatex; until then, import the task with --no-statement"
            }
            _ => "",
        };
        let shown = text_of(exporting.folder.join(&path));
        warnings
            .push(format!("the statement is a skeleton: complete {}{advice}", printable(&shown)));
        files.add(skeleton.insert(path).clone(), content);
    }
    if format == PackageFormat::Kattis && checked.is_scored() {
        warnings.push("BAPCtools refuses a problem with points; problemtools takes it with --format kattis-legacy".to_owned());
    }
    destination.check(&files)?;
    let mut remarks = summary(plan);
    remarks.extend(validator_times.into_iter().chain(rehearse(bench, &files, plan)?));
    destination.write(files, uuid, skeleton)?;
    Ok(Generated { warnings, remarks })
}

fn rules_of(problem: &dyn Problem) -> Result<RulesFile<'_>, Stop> {
    let name = text_of(Path::new(problem.name()).file_name().unwrap_or_default());
    match problem.rules_text() {
        Some(text) => Ok(RulesFile { name, text }),
        None => Err(refusal(format!(
            "a package's validators are made of a rules file, and {name} is built in; examples/games/ has it as a rules file"
        ))),
    }
}

/// Says how long each of the validators that are made of the rules takes.
fn time_validators(
    bench: &Bench,
    checked: &CheckedSet,
    rules: &RulesFile,
    validation: Validation,
) -> Result<Vec<String>, Stop> {
    let is_kattis = bench.exporting.format != PackageFormat::Cms;
    let checker = if is_kattis { Role::Kattis } else { Role::Cms };
    let needed =
        [is_kattis.then_some(Role::Input), (validation == Validation::Checker).then_some(checker)];
    let time = |role: Role| {
        let time = time_validator(bench, checked, &rules.validator(role), role)?;
        Ok(format!("the {} takes at most {:.2} s", role.title(), time.as_secs_f64()))
    };
    needed.into_iter().flatten().map(time).collect()
}

fn capitalized(name: &str) -> String {
    name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect()
}

fn summary(plan: &Plan) -> Vec<String> {
    let Plan { checked, jury, .. } = plan;
    let (name, tests) = (printable(plan.name), counted(checked.tests.len(), "test"));
    let mut lines =
        vec![format!("{name} is written, with {tests} and a time limit of {} s", plan.seconds())];
    lines.extend(jury.programs.iter().map(|program| match checked.is_scored() {
        true => format!("{} scores {} of {}", program.path, program.score, checked.most_points()),
        false => format!("{} is filed as {}", printable(&program.name), program.path),
    }));
    lines
}
