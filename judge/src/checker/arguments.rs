//! The arguments that each judge system gives its checker.

use std::path::{Path, PathBuf};

use perfectplay_problem::text::printable;

use crate::compare::Comparison;
use crate::files::text_of;
use crate::{File, JudgeError};

/// How a judge system calls its checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// `input output answer [report [-appes]]`; exit 0 or 1.
    Testlib,
    /// `input answer feedback_dir [flags]`, with the output on standard input; exit 42 or 43.
    Kattis,
    /// `input answer output [mode]`; `1.0` or `0.0` on standard output.
    Cms,
}

/// One call of the checker.
pub struct CheckerCall {
    pub(super) protocol: Protocol,
    pub(super) input: PathBuf,
    pub(super) answer: PathBuf,
    pub(super) output: PathBuf,
    pub(super) feedback: Feedback,
    /// What the judge's own default would make of the output, if that is stricter than we are.
    pub(super) comparison: Option<Comparison>,
}

/// Where the message goes, besides standard error.
pub(super) enum Feedback {
    Nowhere,
    Text(PathBuf),
    /// testlib's `-appes`.
    Xml(PathBuf),
    Folder(PathBuf),
}

impl CheckerCall {
    /// Reads the judge system's arguments.
    pub fn parse(protocol: Protocol, arguments: &[PathBuf]) -> Result<Self, JudgeError> {
        let call = |input: &Path, answer: &Path, output: &Path, feedback: Feedback| {
            let [input, answer, output] = [input, answer, output].map(Path::to_owned);
            Self { protocol, input, answer, output, feedback, comparison: None }
        };
        let usage =
            |words: &str| JudgeError::Usage(format!("this protocol takes the arguments {words}"));
        match protocol {
            Protocol::Testlib => {
                let is_appes = |word: &Path| word == "-appes" || word == "-APPES";
                let call = match without_testlib_options(arguments)?[..] {
                    [input, output, answer] => call(input, answer, output, Feedback::Nowhere),
                    [input, output, answer, report] => {
                        call(input, answer, output, Feedback::Text(report.to_owned()))
                    }
                    [input, output, answer, report, last] if is_appes(last) => {
                        call(input, answer, output, Feedback::Xml(report.to_owned()))
                    }
                    _ => return Err(usage("INPUT OUTPUT ANSWER [REPORT [-appes]]")),
                };
                call.refuse_to_overwrite().map(|()| call)
            }
            Protocol::Kattis => match arguments {
                [input, answer, folder, flags @ ..] => {
                    // Other words are passed over: a package may give its validators any.
                    let flags = Vec::from_iter(flags.iter().map(text_of));
                    let comparison =
                        Some(Comparison::of_flags(&flags).map_err(JudgeError::Usage)?.0);
                    Ok(Self {
                        comparison,
                        ..call(input, answer, Path::new("-"), Feedback::Folder(folder.clone()))
                    })
                }
                _ => Err(usage("INPUT ANSWER FEEDBACK_DIR [FLAG]...")),
            },
            // The fourth says whether a program or the contestant made the output.
            Protocol::Cms => match arguments {
                [input, answer, output] | [input, answer, output, _] => {
                    Ok(call(input, answer, output, Feedback::Nowhere))
                }
                _ => Err(usage("INPUT ANSWER OUTPUT [MODE]")),
            },
        }
    }

    /// Reads those of an interactor. In testlib, it writes `output`, and may be given no answer file.
    pub fn parse_for_interactor(
        protocol: Protocol,
        arguments: &[PathBuf],
    ) -> Result<Self, JudgeError> {
        if protocol != Protocol::Testlib {
            return Self::parse(protocol, arguments);
        }
        let mut paths =
            Vec::from_iter(without_testlib_options(arguments)?.into_iter().map(Path::to_owned));
        match paths.len() {
            ..2 => {
                let words =
                    "this protocol takes the arguments INPUT OUTPUT [ANSWER [REPORT [-appes]]]";
                return Err(JudgeError::Usage(words.to_owned()));
            }
            2 => paths.push(PathBuf::new()),
            _ => {}
        }
        let call = Self::parse(protocol, &paths)?;
        if let Some(name) = overwriting(&call.output, &[&call.input, &call.answer]) {
            return Err(JudgeError::Usage(format!("the output {name} would overwrite the test")));
        }
        Ok(call)
    }

    fn refuse_to_overwrite(&self) -> Result<(), JudgeError> {
        let (Feedback::Text(path) | Feedback::Xml(path)) = &self.feedback else { return Ok(()) };
        if let Some(name) = overwriting(path, &[&self.input, &self.answer, &self.output]) {
            return Err(JudgeError::Usage(format!(
                "the report {name} would overwrite a file to check"
            )));
        }
        Ok(())
    }
}

/// The name of the file at `path`, if it is one of `files`.
fn overwriting(path: &Path, files: &[&PathBuf]) -> Option<String> {
    let written = File::at(path);
    (path.is_file() && files.iter().any(|file| File::at(file).is_same_as(&written)))
        .then(|| printable(written.name()).into_owned())
}

/// `--testset` and `--group` may stand anywhere. They make no difference to an exact answer.
fn without_testlib_options(arguments: &[PathBuf]) -> Result<Vec<&Path>, JudgeError> {
    let (mut kept, mut words) = (Vec::new(), arguments.iter());
    while let Some(word) = words.next() {
        let text = text_of(word);
        if text == "--testset" || text == "--group" {
            words.next().ok_or_else(|| JudgeError::Usage(format!("{text} needs a value")))?;
        } else if text.starts_with("--") {
            return Err(JudgeError::Usage(format!("unknown option {}", printable(&text))));
        } else {
            kept.push(word.as_path());
        }
    }
    Ok(kept)
}
