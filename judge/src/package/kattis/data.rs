//! The folder `data` of a Kattis package: its tests, and the settings of each folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use yaml_serde::Value;

use crate::package::contents::{Contents, unsupported};
use crate::score::{Points, ScoreGroup, most_of};

/// Words, whether they are written in one string or as a list.
#[derive(Clone, Default)]
pub(super) struct WordList(pub(super) Vec<String>);

impl WordList {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

impl<'de> Deserialize<'de> for WordList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = |value: Value| match value {
            Value::String(text) => Ok(text),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(serde::de::Error::custom("expected words")),
        };
        Ok(Self(match Value::deserialize(deserializer)? {
            Value::Null => Vec::new(),
            Value::Sequence(items) => items.into_iter().map(word).collect::<Result<_, _>>()?,
            text => word(text)?.split_whitespace().map(str::to_owned).collect(),
        }))
    }
}

/// The keys of `testdata.yaml`, `test_group.yaml` and a test's own file.
#[derive(Clone, Default, Deserialize)]
pub(super) struct Keys {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<WordList>,
    full_feedback: Option<bool>,
    args: Option<WordList>,
    pub(super) on_reject: Option<String>,
    pub(super) grading: Option<String>,
    pub(super) grader_flags: Option<WordList>,
    pub(super) accept_score: Option<WordList>,
    pub(super) reject_score: Option<WordList>,
    pub(super) range: Option<WordList>,
    #[serde(alias = "score")]
    pub(super) max_score: Option<WordList>,
    #[serde(alias = "aggregation")]
    pub(super) score_aggregation: Option<String>,
    pub(super) require_pass: Option<WordList>,
    /// The drafts before 2025-09 have the last three keys in here.
    pub(super) scoring: Option<Box<Keys>>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

pub(super) struct DataTest {
    /// As in `secret/group1/01`.
    pub(super) name: String,
    pub(super) is_sample: bool,
    /// For the output validator.
    pub(super) arguments: Vec<String>,
}

pub(super) enum DataEntry {
    Test(usize),
    Folder(Box<DataFolder>),
}

pub(super) struct DataFolder {
    /// As in `data/secret`.
    pub(super) path: String,
    /// The file of its settings, if it has one.
    pub(super) file: Option<String>,
    pub(super) keys: Keys,
    /// In the order in which they are judged.
    pub(super) entries: Vec<DataEntry>,
}

impl Keys {
    fn read(contents: &Contents, file: &str) -> Result<Self, String> {
        let keys: Self = contents.yaml(file)?;
        let is_harmless = |key: &str| {
            key.starts_with("input_")
                || key.contains("visualizer")
                || ["hint", "description"].contains(&key)
        };
        let has_arguments = keys.args.as_ref().is_some_and(|words| !words.0.is_empty());
        let mut unknown = keys.others.keys().map(String::as_str).filter(|key| !is_harmless(key));
        match unknown.next().or(has_arguments.then_some("args")) {
            Some(key) => Err(format!(
                "{file}: `{key}` may change scores, and perfectplay does not implement it"
            )),
            None => Ok(keys),
        }
    }

    pub(super) fn is_legacy(&self) -> bool {
        let words = [&self.grader_flags, &self.accept_score, &self.reject_score, &self.range];
        self.on_reject.is_some() || self.grading.is_some() || words.into_iter().any(Option::is_some)
    }

    pub(super) fn is_modern(&self) -> bool {
        self.max_score.is_some()
            || self.score_aggregation.is_some()
            || self.require_pass.is_some()
            || self.scoring.is_some()
    }

    /// These keys, with the gaps filled from those of the folder above. The newer keys for points
    /// are not inherited.
    fn inheriting(self, above: &Self) -> Self {
        let above = above.clone();
        Self {
            output_validator_args: self.output_validator_args.or(above.output_validator_args),
            full_feedback: self.full_feedback.or(above.full_feedback),
            on_reject: self.on_reject.or(above.on_reject),
            grading: self.grading.or(above.grading),
            grader_flags: self.grader_flags.or(above.grader_flags),
            accept_score: self.accept_score.or(above.accept_score),
            reject_score: self.reject_score.or(above.reject_score),
            range: self.range.or(above.range),
            ..self
        }
    }
}

impl DataFolder {
    /// Reads `data`, and lists its tests in `tests`.
    pub(super) fn read_all(contents: &Contents, tests: &mut Vec<DataTest>) -> Result<Self, String> {
        Self::read(contents, "data".to_owned(), &Keys::default(), tests)
    }

    fn read(
        contents: &Contents,
        path: String,
        above: &Keys,
        tests: &mut Vec<DataTest>,
    ) -> Result<Self, String> {
        let mut files =
            ["test_group", "testdata"].into_iter().map(|name| format!("{path}/{name}.yaml"));
        let file = files.find(|file| contents.get(file).is_some());
        let keys = file
            .as_ref()
            .map_or(Ok(Keys::default()), |file| Keys::read(contents, file))?
            .inheriting(above);
        let mut entries = Vec::new();
        for name in contents.names_in(&path) {
            let inner = format!("{path}/{name}");
            if let Some(base) = inner.trim_end_matches(".gz").strip_suffix(".in") {
                let own = Keys::read(contents, &format!("{base}.yaml"))?.inheriting(&keys);
                entries.push(DataEntry::Test(tests.len()));
                tests.push(DataTest {
                    name: base["data/".len()..].to_owned(),
                    is_sample: own.full_feedback.unwrap_or(base.starts_with("data/sample/")),
                    arguments: own.output_validator_args.unwrap_or_default().0,
                });
            } else if name.ends_with(".files") {
                return unsupported(&inner, "a test's own folder of files");
            } else if contents.get(&inner).is_none()
                && (path != "data" || ["sample", "secret"].contains(&name))
            {
                entries.push(DataEntry::Folder(Self::read(contents, inner, &keys, tests)?.into()));
            }
        }
        Ok(Self { path, file, keys, entries })
    }

    pub(super) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            DataEntry::Folder(folder) => Some(&**folder),
            DataEntry::Test(_) => None,
        })
    }

    /// The tests in it and below it.
    pub(super) fn tests(&self) -> Vec<usize> {
        let of_entry = |entry: &DataEntry| match entry {
            DataEntry::Test(index) => vec![*index],
            DataEntry::Folder(folder) => folder.tests(),
        };
        self.entries.iter().flat_map(of_entry).collect()
    }

    /// The first folder, this or one below, whose keys are so.
    pub(super) fn find(&self, is_so: &impl Fn(&Keys) -> bool) -> Option<&Self> {
        if is_so(&self.keys) {
            Some(self)
        } else {
            self.folders().find_map(|folder| folder.find(is_so))
        }
    }

    pub(super) fn has_legacy_keys(&self) -> bool {
        self.find(&Keys::is_legacy).is_some()
    }

    /// The name of its settings in a message.
    pub(super) fn place(&self) -> &str {
        self.file.as_ref().unwrap_or(&self.path)
    }

    /// Fails if its `group` can earn more than the `most` that it declares, which is an error on Kattis.
    pub(super) fn check_points(&self, group: &ScoreGroup, most: f64) -> Result<(), String> {
        match most_of(group).filter(|&points| points > Points::new(most)) {
            Some(points) => Err(format!(
                "{} allows {most} points, but its tests are worth {points}",
                self.place()
            )),
            None => Ok(()),
        }
    }

    /// The number that is the last word of a key. It may be infinite.
    pub(super) fn number(&self, words: &Option<WordList>) -> Result<Option<f64>, String> {
        let parse = |word: &String| {
            let number = word
                .replace("unbounded", "inf")
                .parse::<f64>()
                .ok()
                .filter(|number| !number.is_nan());
            number.ok_or_else(|| format!("{}: `{word}` is not a number", self.place()))
        };
        words.as_ref().and_then(|words| words.0.last()).map(parse).transpose()
    }
}
