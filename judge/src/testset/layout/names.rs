//! What ties a submission's output to a test: the name that is left without the endings.

use super::pattern::{NameParts, Pattern, without_gzip};
use super::table::{LAYOUTS, Likelihood, OUTPUTS, answer_folder};
use crate::files::Listed;

/// The same for `7.in` and `7.out`, for `a.in.7` and `a.out.7`, and for `input7.txt` and
/// `output7.txt`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BareName {
    stem: String,
    number: String,
}

fn input_parts(name: &[u8]) -> Option<NameParts<'_>> {
    let patterns = LAYOUTS.iter().flat_map(|layout| layout.inputs).map(|names| names.0);
    patterns.filter(|pattern| pattern.0.starts_with("*.in")).find_map(|pattern| pattern.parts(name))
}

fn output_parts(name: &[u8]) -> Option<(NameParts<'_>, Likelihood)> {
    OUTPUTS.iter().find_map(|&(patterns, likelihood)| {
        Some((patterns.iter().find_map(|pattern| pattern.parts(name))?, likelihood))
    })
}

impl BareName {
    pub(crate) fn of(name: &str) -> Self {
        let name = name.as_bytes();
        let parts = input_parts(name).or_else(|| output_parts(name).map(|found| found.0));
        let NameParts { stem, number } =
            parts.unwrap_or(NameParts { stem: without_gzip(name), number: &[] });
        // A shell loop over the inputs writes `7.in.out`.
        let stem = Pattern("*.in").parts(stem).map_or(stem, |parts| parts.stem);
        let [stem, number] = [stem, number].map(|part| String::from_utf8_lossy(part).into_owned());
        match stem.strip_prefix("input") {
            Some(rest) => Self { stem: format!("output{rest}"), number },
            None => Self { stem, number },
        }
    }

    /// What `7`, `output7` and CMS's `output_007` have in common.
    pub(crate) fn loosely(&self) -> Option<&str> {
        let rest = self.stem.strip_prefix("output").unwrap_or(&self.stem);
        let rest = rest.trim_start_matches(['_', '-', '.']);
        (!rest.is_empty() && self.number.is_empty()).then(|| rest.trim_start_matches('0'))
    }

    pub(crate) fn is_called_output(&self) -> bool {
        self.stem.starts_with("output")
    }

    /// The usual name of the output.
    pub(crate) fn output_file(&self) -> String {
        let Self { stem, number } = self;
        if !number.is_empty() {
            format!("{stem}.out.{number}")
        } else if self.is_called_output() {
            format!("{stem}.txt")
        } else {
            format!("{stem}.out")
        }
    }
}

/// How surely a file of a submission is the contestant's output; nothing for a copy of an input.
pub(crate) fn likelihood_of_output(entry: &Listed) -> Option<Likelihood> {
    let (folder, name) = (entry.folders.last().map_or("", String::as_str), entry.name.as_bytes());
    if answer_folder(folder).is_some() || (folder != "out" && input_parts(name).is_some()) {
        return None;
    }
    let usual = if without_gzip(name).contains(&b'.') {
        Likelihood::Neutral
    } else {
        Likelihood::NoExtension
    };
    match output_parts(name).map_or(usual, |found| found.1) {
        Likelihood::Neutral if entry.name.starts_with("output") => Some(Likelihood::CalledOutput),
        likelihood => Some(likelihood),
    }
}
