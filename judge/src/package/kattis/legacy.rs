//! Points in the legacy format, as its default grader gives them: every folder is a group.

use super::data::{DataEntry, DataFolder, Keys};
use super::metadata::KattisProblem;
use crate::package::CreditUse;
use crate::package::contents::unsupported;
use crate::score::{Acceptance, GroupMember, Rule, ScoreGroup, Scoring};

/// Notes in `credits` the tests whose points the validator gives.
pub(super) fn scoring(
    data: &DataFolder,
    problem: &KattisProblem,
    credits: &mut [CreditUse],
) -> Result<Option<Scoring>, String> {
    if let Some(folder) = data.find(&Keys::is_modern) {
        let place = folder.place();
        return Err(format!(
            "{place} has keys of the format 2025-09, which problem.yaml does not name as its version"
        ));
    }
    let is_scored_by_validator = problem.validation.has("score");
    if is_scored_by_validator {
        credits.fill(CreditUse::Required);
    }
    let mut root = group_of(data, is_scored_by_validator)?;
    if !problem.kind.has("scoring") {
        // Such settings are for subtasks, and would accept a program that passes any one of them.
        let takes_any = |keys: &Keys| {
            keys.grader_flags.as_ref().is_some_and(|flags| flags.has("accept_if_any_accepted"))
        };
        if let Some(folder) =
            data.find(&|keys| keys.accept_score.is_some()).and(data.find(&takes_any))
        {
            return Err(format!(
                "{} is set up for points, but problem.yaml lacks `type: scoring`",
                folder.place()
            ));
        }
        // With the usual flags, to be accepted is to pass every test.
        let is_lenient = |keys: &Keys| {
            let flags = ["ignore_sample", "always_accept", "accept_if_any_accepted"];
            keys.grader_flags
                .as_ref()
                .is_some_and(|own| flags.into_iter().any(|flag| own.has(flag)))
        };
        let whole = ScoreGroup {
            name: Some("all".to_owned()),
            ..ScoreGroup::of(Rule::AllOrNothing(100.0), [GroupMember::Group(root)])
        };
        return Ok(data.find(&is_lenient).map(|_| Scoring::new(whole)));
    }
    name_subtasks(&mut root, data);
    Ok(Some(Scoring::new(root)))
}

fn ignores_sample(folder: &DataFolder) -> bool {
    folder.path == "data"
        && folder.keys.grader_flags.as_ref().is_some_and(|flags| flags.has("ignore_sample"))
}

/// Its tests and groups. A folder with neither tests nor settings is no group.
fn counted(folder: &DataFolder) -> impl Iterator<Item = &DataEntry> {
    folder.entries.iter().filter(|entry| match entry {
        DataEntry::Folder(inner) => inner.file.is_some() || !inner.tests().is_empty(),
        DataEntry::Test(_) => true,
    })
}

fn group_of(folder: &DataFolder, is_scored_by_validator: bool) -> Result<ScoreGroup, String> {
    let keys = &folder.keys;
    if keys.grading.as_deref().is_some_and(|grading| grading != "default") {
        return unsupported(folder.place(), "a grader of the package's own");
    }
    let passed = folder.number(&keys.accept_score)?.unwrap_or(1.0);
    let failed = folder.number(&keys.reject_score)?.unwrap_or(0.0);
    let stops_at_failure = match keys.on_reject.as_deref() {
        None | Some("break") => true,
        Some("continue") => false,
        Some(other) => return Err(format!("{}: `on_reject` cannot be `{other}`", folder.place())),
    };
    let mut group = ScoreGroup {
        stops_at_failure,
        counts_only_last: ignores_sample(folder),
        ..ScoreGroup::default()
    };
    for flag in keys.grader_flags.iter().flat_map(|flags| &flags.0) {
        match flag.as_str() {
            "sum" => group.rule = Rule::Sum,
            "min" => group.rule = Rule::Min,
            "max" => group.rule = Rule::Max,
            "avg" => group.rule = Rule::Mean,
            "always_accept" => group.acceptance = Acceptance::None,
            "accept_if_any_accepted" if group.acceptance == Acceptance::All => {
                group.acceptance = Acceptance::Any
            }
            // The last three only choose which failure names the verdict.
            "accept_if_any_accepted"
            | "ignore_sample"
            | "first_error"
            | "worst_error"
            | "no_errors" => {}
            other => {
                return Err(format!(
                    "{}: the default grader has no flag `{other}`",
                    folder.place()
                ));
            }
        }
    }
    for entry in counted(folder) {
        group.members.push(match entry {
            &DataEntry::Test(index) => GroupMember::Test { index, passed, failed },
            DataEntry::Folder(inner) => {
                GroupMember::Group(group_of(inner, is_scored_by_validator)?)
            }
        });
    }
    let most = folder.number(&keys.range)?.unwrap_or(f64::INFINITY);
    if is_scored_by_validator {
        group.most = Some(most);
    } else if folder.path != "data/sample" {
        folder.check_points(&group, most)?;
    }
    Ok(group)
}

/// The subtasks are the folders in `secret`, or else `secret` itself, and `sample` if it counts.
fn name_subtasks(group: &mut ScoreGroup, folder: &DataFolder) {
    for (member, entry) in group.members.iter_mut().zip(counted(folder)) {
        let (GroupMember::Group(group), DataEntry::Folder(inner)) = (member, entry) else {
            continue;
        };
        if inner.path == "data/secret" && inner.folders().next().is_some() {
            name_subtasks(group, inner);
        } else if inner.path != "data/sample"
            || !(ignores_sample(folder) || inner.tests().is_empty())
        {
            group.name = Some(inner.name().to_owned());
        }
    }
}
