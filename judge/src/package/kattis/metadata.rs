//! The keys of `problem.yaml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use yaml_serde::Value;

use super::data::WordList;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct KattisProblem {
    pub(super) problem_format_version: Option<String>,
    #[serde(rename = "type")]
    pub(super) kind: WordList,
    pub(super) validation: WordList,
    pub(super) validator_flags: WordList,
    pub(super) languages: WordList,
    #[serde(alias = "grading")]
    pub(super) scoring: Option<Objective>,
    pub(super) limits: Option<KattisLimits>,
    pub(super) constants: Option<BTreeMap<String, Value>>,
    #[serde(flatten)]
    pub(super) others: BTreeMap<String, Value>,
}

impl KattisProblem {
    pub(super) fn is_legacy(&self) -> bool {
        matches!(self.problem_format_version.as_deref(), None | Some("legacy" | "legacy-icpc"))
    }
}

#[derive(Deserialize)]
pub(super) struct Objective {
    pub(super) objective: Option<String>,
    #[serde(flatten)]
    pub(super) others: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
pub(super) struct KattisLimits {
    pub(super) time_limit: Option<f64>,
    pub(super) time_multiplier: Option<f64>,
    pub(super) time_multipliers: Option<Multipliers>,
    pub(super) time_resolution: Option<f64>,
    pub(super) memory: Option<f64>,
    pub(super) output: Option<f64>,
    pub(super) code: Option<u64>,
    pub(super) compilation_time: Option<f64>,
    pub(super) compilation_memory: Option<f64>,
    pub(super) validation_time: Option<f64>,
    pub(super) validation_memory: Option<f64>,
    #[serde(flatten)]
    pub(super) others: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
pub(super) struct Multipliers {
    pub(super) ac_to_time_limit: Option<f64>,
}
