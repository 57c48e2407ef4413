//! Kattis's problem packages, in the legacy format and in that of 2025-09.

mod data;
mod groups;
mod legacy;
mod metadata;
mod submissions;

use std::collections::BTreeMap;
use std::path::Path;

use self::data::DataFolder;
use self::metadata::KattisProblem;
use super::contents::{Contents, mebibytes, seconds, unsupported};
use super::{Checking, CreditUse, Package, PackageTest, TimeRule, Validator, ValidatorCode};
use crate::File;
use crate::checker::Protocol;
use crate::compare::Comparison;
use crate::run::WantedSettings;

const PROBLEM: &str = "problem.yaml";
const USUAL_MEMORY_MIB: f64 = 2_048.0;

/// Keys of the problem, of its limits and of its scoring that change no score here.
const OTHER_KEYS: &str = "name uuid version author credits source source_url license rights_owner \
    embargo_until keywords libraries allow_file_writing show_test_data_groups time_safety_margin validation_output validation_passes";

pub(super) fn read(contents: &Contents) -> Result<Package, String> {
    let mut problem: KattisProblem = contents.yaml(PROBLEM)?;
    let version = problem.problem_format_version.as_deref().unwrap_or("legacy");
    let is_legacy = match version {
        _ if problem.is_legacy() => true,
        "2025-09" | "2023-07" | "2023-07-draft" => false,
        other => return unsupported(PROBLEM, &format!("the format `{other}`")),
    };
    let mut tests = Vec::new();
    let data = DataFolder::read_all(contents, &mut tests)?;
    // The drafts before 2025-09 still allowed the old way to give points.
    let has_old_groups = is_legacy || (version != "2025-09" && data.has_legacy_keys());
    refuse_what_is_missing(contents, &problem)?;

    let limits = problem.limits.take().unwrap_or_default();
    let time = |value: Option<f64>| value.map(|value| seconds(PROBLEM, value)).transpose();
    let mut validator = validator_of(contents, &problem, is_legacy)?;
    if let Some(Validator { limits: own, .. }) = &mut validator {
        own.time = own.time.max(time(limits.validation_time)?.unwrap_or_default());
        own.memory = own.memory.max(limits.validation_memory.map_or(0, mebibytes));
    }
    let mut credits = vec![CreditUse::Forbidden; tests.len()];
    let scoring = match has_old_groups {
        true => legacy::scoring(&data, &problem, &mut credits)?,
        false => groups::scoring(&data, problem.kind.has("scoring"), &mut credits)?,
    };

    let jury = submissions::read(contents, &tests, is_legacy)?;
    let mut package_tests = Vec::new();
    for (test, credit) in tests.into_iter().zip(credits) {
        let arguments = [&problem.validator_flags.0[..], &test.arguments].concat();
        let checking = match validator {
            Some(_) => Checking::Validated(arguments, credit),
            None => match Comparison::of_flags(&arguments)? {
                (comparison, others) if others.is_empty() => Checking::Compared(comparison),
                (_, others) => {
                    return Err(format!("the default validator has no flag `{}`", others[0]));
                }
            },
        };
        let [input, answer] =
            ["in", "ans"].map(|extension| format!("data/{}.{extension}", test.name));
        package_tests.push(PackageTest { input, answer, is_sample: test.is_sample, checking });
    }
    let factor = limits.time_multipliers.and_then(|multipliers| multipliers.ac_to_time_limit);
    Ok(Package {
        tests: package_tests,
        scoring,
        settings: WantedSettings {
            time: time(limits.time_limit.or(time_limit_for_domjudge(contents)?))?,
            memory: Some(mebibytes(limits.memory.unwrap_or(USUAL_MEMORY_MIB))),
            output: limits.output.map(mebibytes),
            files: None,
        },
        compiling: WantedSettings {
            time: time(limits.compilation_time)?,
            memory: limits.compilation_memory.map(mebibytes),
            ..WantedSettings::default()
        },
        most_code_bytes: limits.code.map(|kibibytes| kibibytes.saturating_mul(1 << 10)),
        time_rule: Some(TimeRule {
            factor: factor
                .or(limits.time_multiplier)
                .unwrap_or(if is_legacy { 5.0 } else { 2.0 })
                .clamp(1.0, 1e3),
            step: seconds(PROBLEM, limits.time_resolution.unwrap_or(1.0))?,
        }),
        validator,
        jury,
        ..Package::default()
    })
}

/// How a package gives points.
pub(crate) enum KattisScoring {
    PassFail,
    /// By `testdata.yaml`.
    Legacy,
    /// By `test_group.yaml`.
    Groups,
}

/// That of the package in `folder`, if it has a `problem.yaml` that can be read.
pub(crate) fn scoring_of_kattis(folder: &Path) -> Option<KattisScoring> {
    let file = Some(folder.join(PROBLEM)).filter(|path| path.is_file())?;
    let problem: KattisProblem =
        Contents([(PROBLEM.to_owned(), File::at(&file))].into()).yaml(PROBLEM).ok()?;
    Some(match (problem.kind.has("scoring"), problem.is_legacy()) {
        (false, _) => KattisScoring::PassFail,
        (true, true) => KattisScoring::Legacy,
        (true, false) => KattisScoring::Groups,
    })
}

fn refuse_what_is_missing(contents: &Contents, problem: &KattisProblem) -> Result<(), String> {
    let inner = problem
        .limits
        .iter()
        .map(|limits| &limits.others)
        .chain(problem.scoring.iter().map(|scoring| &scoring.others));
    let mut keys = inner.chain([&problem.others]).flat_map(BTreeMap::keys);
    if let Some(key) = keys.find(|key| !OTHER_KEYS.split(' ').any(|known| known == *key)) {
        return Err(format!(
            "{PROBLEM}: perfectplay knows no key `{key}` in that place, and it may change scores"
        ));
    }
    let known = ["pass-fail", "scoring", "default", "custom", "score", "interactive"];
    if let Some(word) =
        problem.kind.0.iter().chain(&problem.validation.0).find(|word| !known.contains(&&word[..]))
    {
        return unsupported(PROBLEM, &format!("`{word}`"));
    }
    if problem.scoring.as_ref().is_some_and(|scoring| scoring.objective.as_deref() == Some("min")) {
        return unsupported(PROBLEM, "`objective: min`");
    }
    if problem.languages.0.iter().any(|language| language != "all") {
        return unsupported(PROBLEM, "`languages`");
    }
    for folder in ["include", "static_validator"] {
        if !contents.names_in(folder).is_empty() {
            return unsupported(&format!("{folder}/"), "this folder");
        }
    }
    let Some(constants) = &problem.constants else { return Ok(()) };
    let may_have_constants = |path: &&String| {
        path.starts_with("output_validator")
            || path.starts_with("submissions/")
            || path.ends_with("/test_group.yaml")
    };
    for path in contents.0.keys().filter(may_have_constants) {
        let text = contents.text(path)?.unwrap_or_default();
        if let Some(name) = constants.keys().find(|name| text.contains(&format!("{{{{{name}"))) {
            return unsupported(path, &format!("the constant `{name}`"));
        }
    }
    Ok(())
}

fn validator_of(
    contents: &Contents,
    problem: &KattisProblem,
    is_legacy: bool,
) -> Result<Option<Validator>, String> {
    let is_interactive = problem.validation.has("interactive") || problem.kind.has("interactive");
    let is_custom = problem.validation.has("custom") || is_interactive;
    let older = contents
        .names_in("output_validators")
        .into_iter()
        .map(|name| format!("output_validators/{name}"));
    let newer =
        Some("output_validator".to_owned()).filter(|path| !contents.names_in(path).is_empty());
    let mut path = match &Vec::from_iter(older.chain(newer))[..] {
        _ if is_legacy && !is_custom => return Ok(None),
        [] if is_custom => {
            let setting = if is_interactive { "`interactive`" } else { "`validation: custom`" };
            return Err(format!("{PROBLEM} has {setting}, but there is no output validator"));
        }
        [] => return Ok(None),
        [path] => path.clone(),
        _ => return unsupported("output_validators/", "more than one validator"),
    };
    if let [only] = contents.names_in(&path)[..] {
        path = format!("{path}/{only}");
    }
    let mut files = contents.program(&path);
    let code = if files.iter().any(|(name, _)| name == "build" || name == "run") {
        ValidatorCode::Executable("run", files)
    } else {
        // It marks a folder as Python's, and would pass for a second program.
        files.retain(|(name, _)| name != "__init__.py");
        ValidatorCode::Source(files)
    };
    Ok(Some(Validator { is_interactive, ..Validator::new(&path, Protocol::Kattis, vec![code]) }))
}

/// Tools that derive the limit leave it in these files.
fn time_limit_for_domjudge(contents: &Contents) -> Result<Option<f64>, String> {
    let settings = contents.text("domjudge-problem.ini")?.unwrap_or_default();
    let value_of = |key: &str| {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        pairs
            .find(|pair| pair.0.trim() == key)
            .map(|pair| pair.1.trim().trim_matches(['\'', '"']).to_owned())
    };
    for key in ["special_run", "special_compare"] {
        if value_of(key).is_some_and(|value| !value.is_empty()) {
            return unsupported("domjudge-problem.ini", &format!("`{key}`"));
        }
    }
    let text = contents.text(".timelimit")?.or_else(|| value_of("timelimit"));
    text.map(|text| text.trim().parse().map_err(|_| format!("`{}` is no time limit", text.trim())))
        .transpose()
}
