//! What a program's standard error says about how it ended.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};

use perfectplay_problem::text::cut_short;
use serde::{Deserialize, Serialize};

/// Java names the exception above a trace of up to 1,024 lines.
const SEARCHED_BYTES: u64 = 256 << 10;
const TAIL_LINES: usize = 10;
const LINE_CHARS: usize = 300;

/// Lines that runtimes print after the one that matters.
const TRAILERS: [&str; 5] = ["at ", "... ", "note: ", "Node.js v", "(Use `node "];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Stderr {
    /// The exception or panic, or else the last line.
    pub(super) cause: Option<String>,
    pub(super) tail: Vec<String>,
}

impl Stderr {
    /// Paths lose their `hidden_prefix`.
    pub(super) fn read(mut file: &fs::File, hidden_prefix: Option<&str>) -> io::Result<Self> {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(SEARCHED_BYTES)))?;
        let mut end = Vec::new();
        file.take(SEARCHED_BYTES).read_to_end(&mut end)?;
        Ok(Self::of(&String::from_utf8_lossy(&end).replace(hidden_prefix.unwrap_or_default(), "")))
    }

    fn of(text: &str) -> Self {
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let tail = &lines[lines.len().saturating_sub(TAIL_LINES)..];
        Self {
            cause: cause(&lines).map(|cause| cut(cause.trim())),
            tail: tail.iter().map(|line| cut(line)).collect(),
        }
    }
}

/// A line that is short enough to show, with spaces for its tabs.
pub(super) fn cut(line: &str) -> String {
    cut_short(&line.replace('\t', "    "), LINE_CHARS).into_owned()
}

fn cause(lines: &[&str]) -> Option<String> {
    for (index, line) in lines.iter().enumerate().rev() {
        let next = lines.get(index + 1).map_or("", |next| next.trim());
        let from = |start: &str| line.find(start).map(|at| &line[at..]);
        // Rust and C++ put the message on the next line.
        if let Some(panic) = from("panicked at ") {
            return Some(format!("{panic} {next}"));
        } else if let Some(exception) = from("terminate called ") {
            return Some(format!("{exception} {next}"));
        } else if let Some(exception) = from("Exception in thread ") {
            return Some(exception.to_owned());
        } else if names_an_error(line) {
            return Some((*line).to_owned());
        } else if line.starts_with("Traceback ") {
            // Python ends with the exception, whatever that is called.
            break;
        }
    }
    let is_trailer = |line: &str| TRAILERS.iter().any(|start| line.trim_start().starts_with(start));
    lines.iter().rfind(|line| !is_trailer(line)).map(|line| (*line).to_owned())
}

/// As in `TypeError: …`, Go's `panic: …` or a sanitizer's `SUMMARY: …`.
fn names_an_error(line: &str) -> bool {
    let word = line.split([':', ' ']).next().unwrap_or("");
    word.ends_with("Error")
        || word.ends_with("Exception")
        || line.starts_with("panic: ")
        || line.starts_with("SUMMARY: ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exception_is_found_wherever_a_runtime_puts_it() {
        let overflow = format!(
            "Exception in thread \"main\" java.lang.StackOverflowError\n{}",
            "\tat Main.f(Main.java:3)\n".repeat(1_024)
        );
        for (text, expected) in [
            (&overflow[..], "Exception in thread \"main\" java.lang.StackOverflowError"),
            (
                "n=2 Exception in thread \"main\" A: b\n\tat M.m\nCaused by: C\n\t... 1 more\n",
                "Exception in thread \"main\" A: b",
            ),
            (
                "/m.js:1\nnull.x\n     ^\n\nTypeError: no x\n    at f (/m.js:1:6) {\n  code: 1\n}\n\nNode.js v20.1.0\n",
                "TypeError: no x",
            ),
            (
                "\nthread 'main' (7) panicked at m.rs:2:5:\nindex out of bounds\nnote: run with\n",
                "panicked at m.rs:2:5: index out of bounds",
            ),
            (
                "terminate called after throwing an instance of 'E'\n  what():  vector\n",
                "terminate called after throwing an instance of 'E' what():  vector",
            ),
            (
                "KeyError: 1\n\nTraceback (most recent call last):\n  File \"m.py\"\nStopIteration\n",
                "StopIteration",
            ),
            ("panic: no\n\ngoroutine 1 [running]:\nmain.main()\nexit status 2\n", "panic: no"),
            (
                "SUMMARY: AddressSanitizer: SEGV\nlegend\n==1==ABORTING\n",
                "SUMMARY: AddressSanitizer: SEGV",
            ),
            ("first\nlast words\n\n", "last words"),
        ] {
            assert_eq!(Stderr::of(text).cause.as_deref(), Some(expected));
        }
        assert_eq!(Stderr::of(&overflow).tail, ["    at Main.f(Main.java:3)"; TAIL_LINES]);
    }
}
