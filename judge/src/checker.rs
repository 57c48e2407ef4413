//! Acts as the checker of a judge system.

use std::fs;
use std::path::{Path, PathBuf};

use crate::check::check_answer;
use crate::compare::compare_file;
use crate::truth::for_each_solved_test;
use crate::{File, Finding, Halt, Service, Test, Verdict};

/// In every protocol this exit status blames the jury or the checker, never the contestant.
pub const FAILURE: u8 = 3;

/// How a judge system calls its checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// `input output answer [report]`; exit 0 or 1.
    Testlib,
    /// `input answer feedback_dir`, with the output on standard input; exit 42 or 43.
    Kattis,
    /// `input answer output`; `1.0` or `0.0` on standard output.
    Cms,
}

/// What the checker process should write, and its exit status.
#[derive(Debug)]
pub struct Ruling {
    /// For standard output.
    pub stdout: &'static str,
    /// One line for standard error.
    pub message: String,
    /// The exit status.
    pub status: u8,
}

/// Judges one output against the truth. A jury's answer that is wrong is a failure.
pub fn rule(
    service: &dyn Service,
    protocol: Protocol,
    arguments: &[PathBuf],
) -> Result<Ruling, Halt> {
    let usage =
        |words: &str| Err(Halt::Usage(format!("this protocol takes the arguments {words}")));
    let (input, answer, output, feedback) = match (protocol, arguments) {
        (Protocol::Testlib, [input, output, answer]) | (Protocol::Cms, [input, answer, output]) => {
            (input, answer, output.as_path(), None)
        }
        (Protocol::Testlib, [input, output, answer, report]) => {
            (input, answer, output.as_path(), Some(report.clone()))
        }
        // Kattis appends the package's validator flags, which mean nothing to an exact comparison.
        (Protocol::Kattis, [input, answer, folder, ..]) => {
            (input, answer, Path::new("-"), Some(folder.join("judgemessage.txt")))
        }
        (Protocol::Testlib, _) => return usage("INPUT OUTPUT ANSWER [REPORT]"),
        (Protocol::Kattis, _) => return usage("INPUT ANSWER FEEDBACK_DIR"),
        (Protocol::Cms, _) => return usage("INPUT ANSWER OUTPUT"),
    };
    let mut judged = Err(Finding::default());
    for_each_solved_test(service, &[Test::alone(File::at(input), None)], |test, truth| {
        judged = truth.and_then(|truth| {
            match check_answer(service, &test.input, &File::at(answer), &truth) {
                jury if jury.verdict != Verdict::Ok => Err(jury),
                // Contestants may see the message, and the judge's paths are not theirs to know.
                _ => Ok(Finding { file: None, ..compare_file(&truth, &File::at(output)) }),
            }
        });
    })?;

    let (message, is_right) = match judged {
        Ok(finding) if finding.verdict == Verdict::Ok => ("ok".to_owned(), Some(true)),
        Ok(finding) => (format!("wrong answer: {finding}"), Some(false)),
        Err(fault) if fault.verdict == Verdict::Unsolved => (format!("FAIL: {fault}"), None),
        Err(fault) => (format!("FAIL, the jury's fault: {fault}"), None),
    };
    if let Some(path) = feedback {
        fs::write(path, format!("{message}\n"))?;
    }
    let (stdout, status) = match (protocol, is_right) {
        (_, None) => ("", FAILURE),
        (Protocol::Testlib, Some(is_right)) => ("", if is_right { 0 } else { 1 }),
        (Protocol::Kattis, Some(is_right)) => ("", if is_right { 42 } else { 43 }),
        (Protocol::Cms, Some(is_right)) => (if is_right { "1.0\n" } else { "0.0\n" }, 0),
    };
    Ok(Ruling { stdout, message, status })
}
