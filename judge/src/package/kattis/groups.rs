//! Points in the format 2025-09: `secret` has tests, or groups that may depend on each other.

use std::collections::HashMap;

use super::data::{DataFolder, Keys};
use crate::package::CreditUse;
use crate::score::{GroupMember, Rule, ScoreGroup, Scoring};

/// For each name that `require_pass` may have, the tests to pass.
type Earlier = HashMap<String, Vec<usize>>;

/// Notes in `credits` what the validator may say of each test's points.
pub(super) fn scoring(
    data: &DataFolder,
    has_points: bool,
    credits: &mut [CreditUse],
) -> Result<Option<Scoring>, String> {
    if let Some(folder) = data.find(&Keys::is_legacy) {
        return Err(format!(
            "{} has keys of the legacy format, but problem.yaml names a newer one",
            folder.place()
        ));
    }
    if let Some(folder) = data.find(&Keys::is_modern).filter(|_| !has_points) {
        return Err(format!(
            "{} sets points, but problem.yaml lacks `type: scoring`",
            folder.place()
        ));
    }
    let named = |name: &str| data.folders().find(|folder| folder.name() == name);
    let Some(secret) = named("secret").filter(|_| has_points) else { return Ok(None) };
    let mut earlier = Earlier::from([(
        "sample".to_owned(),
        named("sample").map(DataFolder::tests).unwrap_or_default(),
    )]);
    let folders = Vec::from_iter(secret.folders().filter(|folder| folder.file.is_some()));
    let mut root = group_of(secret, (100.0, "sum"), &earlier, credits)?;
    if folders.is_empty() {
        return Ok(Some(Scoring::new(root)));
    }
    if folders.iter().map(|folder| folder.tests().len()).sum::<usize>() != root.members.len() {
        return Err("data/secret has groups, and also tests that are in none".to_owned());
    }
    (root.name, root.members) = (None, Vec::new());
    for folder in folders {
        let group = group_of(folder, (f64::INFINITY, "pass-fail"), &earlier, credits)?;
        if group.most == Some(f64::INFINITY) && root.most != Some(f64::INFINITY) {
            return Err(format!("{} needs a `max_score`", folder.place()));
        }
        earlier.insert(format!("secret/{}", folder.name()), group.tests_to_pass());
        root.members.push(GroupMember::Group(group));
    }
    if let Some(most) = root.most.take_if(|most| most.is_finite()) {
        secret.check_points(&root, most)?;
    }
    Ok(Some(Scoring::new(root)))
}

/// The group of all the tests in `folder`. `usual` has its most points and its rule, unless it sets them.
fn group_of(
    folder: &DataFolder,
    usual: (f64, &str),
    earlier: &Earlier,
    credits: &mut [CreditUse],
) -> Result<ScoreGroup, String> {
    let (keys, place) = (folder.keys.scoring.as_deref().unwrap_or(&folder.keys), folder.place());
    let (most, tests) = (folder.number(&keys.max_score)?.unwrap_or(usual.0), folder.tests());
    let (rule, each) = match keys.score_aggregation.as_deref().unwrap_or(usual.1) {
        "pass-fail" if most.is_infinite() => return Err(format!("{place} needs a `max_score`")),
        "pass-fail" => (Rule::AllOrNothing(most), most),
        "sum" => (Rule::Sum, most / tests.len() as f64),
        "min" => (Rule::Min, most),
        other => return Err(format!("{place}: `score_aggregation` cannot be `{other}`")),
    };
    let credit = match rule {
        Rule::AllOrNothing(_) => CreditUse::Forbidden,
        _ if most.is_infinite() => CreditUse::Required,
        _ => CreditUse::UpTo(each),
    };
    tests.iter().for_each(|&test| credits[test] = credit);
    let mut group =
        ScoreGroup { most: Some(most), ..ScoreGroup::subtask(folder.name(), rule, &tests, each) };
    for name in keys.require_pass.iter().flat_map(|names| &names.0) {
        let needed = earlier
            .get(name)
            .ok_or(format!("{place}: `require_pass` names {name}, which is no earlier group"))?;
        group.required_tests.extend(needed);
    }
    Ok(group)
}
