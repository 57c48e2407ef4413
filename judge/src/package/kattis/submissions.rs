//! The jury's programs in a Kattis package, and what their folders and `submissions.yaml` declare.

use std::collections::BTreeMap;
use std::path::Path;

use globset::GlobBuilder;
use serde::Deserialize;
use yaml_serde::Value;

use super::data::DataTest;
use crate::package::contents::Contents;
use crate::package::declared::DeclaredVerdict::{Accepted, Crashed, Slow, Wrong};
use crate::package::declared::{DeclaredVerdict, Expectation};
use crate::package::{Declared, JuryProgram};

const RULES: &str = "submissions/submissions.yaml";
const OTHER_KEYS: [&str; 5] = ["language", "entrypoint", "authors", "model_solution", "message"];

/// What is said of the programs, or of the tests, that one pattern matches.
#[derive(Default, Deserialize)]
struct Said {
    permitted: Option<Vec<DeclaredVerdict>>,
    required: Option<Vec<DeclaredVerdict>>,
    score: Option<ScoreRange>,
    use_for_time_limit: Option<Value>,
    /// Patterns of tests, among keys that change no verdict.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
enum ScoreRange {
    Exactly(f64),
    Between([f64; 2]),
}

pub(super) fn read(
    contents: &Contents,
    tests: &[DataTest],
    is_legacy: bool,
) -> Result<Vec<JuryProgram>, String> {
    let rules: BTreeMap<String, Option<Said>> = contents.yaml(RULES)?;
    let (folders, mut programs) = (contents.names_in("submissions"), Vec::new());
    // A coach may keep a class under this name.
    if rules.is_empty() && folders.iter().all(|folder| claim_of(folder, is_legacy).is_none()) {
        return Ok(programs);
    }
    for folder in folders {
        for name in contents.names_in(&format!("submissions/{folder}")) {
            let (name, mut claims) =
                (format!("{folder}/{name}"), Vec::from_iter(claim_of(folder, is_legacy)));
            let mut is_opted_out = false;
            for (pattern, said) in
                rules.iter().filter_map(|(pattern, said)| Some((pattern, said.as_ref()?)))
            {
                if !matcher(pattern)?(&name) {
                    continue;
                }
                // The folder's own name changes what the folder declares. Any other pattern adds to it.
                if let Some(usual) = claims.first_mut().filter(|_| pattern == folder) {
                    usual.permitted.take_if(|_| said.permitted.is_some());
                    usual.required.take_if(|_| said.required.is_some());
                }
                claims.extend(said.claims(tests)?);
                is_opted_out |= said.use_for_time_limit == Some(Value::Bool(false));
            }
            let is_never_slow = |claim: &Expectation| {
                claim.tests.is_none()
                    && claim.permitted.as_ref().is_some_and(|outcomes| !outcomes.contains(&Slow))
            };
            let (path, sets_time_limit) =
                (format!("submissions/{name}"), !is_opted_out && claims.iter().any(is_never_slow));
            let declared =
                (!claims.is_empty()).then(|| Declared { name: folder.to_owned(), claims });
            programs.push(JuryProgram {
                files: contents.program(&path),
                path,
                declared,
                sets_time_limit,
            });
        }
    }
    Ok(programs)
}

/// The legacy format judges a program only up to a failure, so it says nothing of the later tests.
fn claim_of(folder: &str, is_legacy: bool) -> Option<Expectation> {
    let required: &[DeclaredVerdict] = match folder {
        "accepted" => return Some(Expectation::only(&[Accepted])),
        "partially_accepted" => return Some(Expectation::partial()),
        "wrong_answer" => &[Wrong],
        "time_limit_exceeded" => &[Slow],
        "run_time_error" => &[Crashed],
        "brute_force" => &[Slow, Crashed],
        "rejected" => &DeclaredVerdict::FAILURES,
        _ => return None,
    };
    Some(Expectation {
        permitted: (!is_legacy).then(|| [&[Accepted], required].concat()),
        ..Expectation::some(required)
    })
}

/// A pattern matches a path if it matches that, or a folder above it.
fn matcher(pattern: &str) -> Result<impl Fn(&str) -> bool, String> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    let glob = glob.map_err(|error| format!("{RULES}: {error}"))?.compile_matcher();
    Ok(move |path: &str| {
        Path::new(path).ancestors().any(|path| !path.as_os_str().is_empty() && glob.is_match(path))
    })
}

impl Said {
    fn claims(&self, tests: &[DataTest]) -> Result<Vec<Expectation>, String> {
        let mut claims = Vec::from_iter(self.claim(None));
        for (pattern, value) in
            self.others.iter().filter(|(key, _)| !OTHER_KEYS.contains(&key.as_str()))
        {
            let said: Self = yaml_serde::from_value(value.clone())
                .map_err(|error| format!("{RULES}: {pattern}: {error}"))?;
            let is_match = matcher(pattern)?;
            let own = Some((0..tests.len()).filter(|&test| is_match(&tests[test].name)).collect());
            claims.extend(
                said.claim(pattern.strip_prefix("secret/"))
                    .map(|claim| Expectation { tests: own, ..claim }),
            );
        }
        Ok(claims)
    }

    fn claim(&self, subtask: Option<&str>) -> Option<Expectation> {
        let score = self.score.map(|range| match range {
            ScoreRange::Exactly(points) => (subtask.map(str::to_owned), [points; 2]),
            ScoreRange::Between(bounds) => (subtask.map(str::to_owned), bounds),
        });
        let (permitted, required) = (self.permitted.clone(), self.required.clone());
        let is_said = permitted.is_some() || required.is_some() || score.is_some();
        is_said.then(|| Expectation { permitted, required, score, ..Expectation::default() })
    }
}
