//! A ruling in the words that each judge system expects.

use std::io;
use std::path::Path;

use perfectplay_problem::text::printable;

use super::arguments::Feedback;
use super::{CheckerCall, Protocol};
use crate::files::{replace_file, text_of};

/// In every protocol this exit status blames the jury or the checker, never the contestant.
pub const FAILURE: u8 = 3;

/// What the checker makes of an output, and why.
pub enum Ruling {
    /// It is right.
    Accepted(String),
    /// It is wrong.
    Rejected(String),
    /// It could not be judged, which is never the contestant's fault.
    Failed(String),
}

/// What the checker process should write, and its exit status.
#[derive(Debug)]
pub struct CheckerReply {
    /// For standard output.
    pub stdout: &'static str,
    /// For standard error, without the last line end.
    pub stderr: String,
    /// The exit status.
    pub status: u8,
}

impl CheckerReply {
    /// Writes the files that `call` asks for, and returns the rest.
    pub fn to(call: &CheckerCall, ruling: &Ruling) -> Self {
        if let Err(error) = write_feedback(&call.feedback, ruling) {
            return Self::failure(error);
        }
        let line = ruling.line();
        let (stdout, stderr, status) = match (call.protocol, ruling) {
            (Protocol::Cms, Ruling::Failed(_)) => ("", ascii(&line), FAILURE),
            (_, Ruling::Failed(_)) => ("", line, FAILURE),
            (Protocol::Testlib, Ruling::Accepted(_)) => ("", line, 0),
            (Protocol::Testlib, Ruling::Rejected(_)) => ("", line, 1),
            (Protocol::Kattis, Ruling::Accepted(_)) => ("", line, 42),
            (Protocol::Kattis, Ruling::Rejected(_)) => ("", line, 43),
            (Protocol::Cms, Ruling::Accepted(_)) => ("1.0\n", for_cms("success", &line), 0),
            (Protocol::Cms, Ruling::Rejected(_)) => ("0.0\n", for_cms("wrong", &line), 0),
        };
        Self { stdout, stderr, status }
    }

    /// The reply of a checker that cannot do its work.
    pub fn failure(cause: impl ToString) -> Self {
        Self { stdout: "", stderr: Ruling::Failed(cause.to_string()).line(), status: FAILURE }
    }
}

impl Ruling {
    /// Hydro reads the verdict from testlib's prefixes, space included.
    fn line(&self) -> String {
        match self {
            Self::Accepted(message) => format!("ok {message}"),
            Self::Rejected(message) => format!("wrong answer {message}"),
            Self::Failed(message) => format!("FAIL {message}"),
        }
    }
}

/// CMS shows the first line to the contestant, so the right answer goes on the second.
fn for_cms(stock_message: &str, line: &str) -> String {
    format!("translate:{stock_message}\nADMIN_MESSAGE: {}", ascii(line))
}

/// CMS fails on some characters beyond ASCII.
fn ascii(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '…' => escaped.push_str("..."),
            c if c.is_ascii() => escaped.push(c),
            c => escaped.extend(c.escape_unicode()),
        }
    }
    escaped
}

fn write_feedback(feedback: &Feedback, ruling: &Ruling) -> io::Result<()> {
    let write = |path: &Path, text: String| {
        replace_file(path, format!("{text}\n").as_bytes()).map_err(|error| {
            io::Error::other(format!("cannot write {}: {error}", printable(&text_of(path))))
        })
    };
    match feedback {
        Feedback::Nowhere => Ok(()),
        Feedback::Text(path) => write(path, ruling.line()),
        Feedback::Xml(path) => write(path, xml(ruling)),
        Feedback::Folder(folder) => {
            if let Ruling::Failed(_) = ruling {
                write(&folder.join("judgeerror.txt"), ruling.line())?;
            }
            write(&folder.join("judgemessage.txt"), ruling.line())
        }
    }
}

/// Spaced as testlib spaces it, for readers that are no XML parsers.
fn xml(ruling: &Ruling) -> String {
    let (outcome, message) = match ruling {
        Ruling::Accepted(message) => ("accepted", message),
        Ruling::Rejected(message) => ("wrong-answer", message),
        Ruling::Failed(message) => ("fail", message),
    };
    let message = maud::html! { (ascii(message)) }.into_string();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><result outcome = "{outcome}">{message}</result>"#
    )
}
