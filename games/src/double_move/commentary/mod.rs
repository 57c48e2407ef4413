//! An analysis of Double Move, for people and for programs.

mod details;
mod explanation;
mod history;

use std::io::{self, Write};

use perfectplay_problem::{Analysis, Detail, DoubleMove};
use serde_json::Value;

use self::history::History;
use super::hints;
use crate::Commentary;
use crate::built_in::COLUMNS;
use crate::commentary::move_rows;

impl Commentary for DoubleMove {
    fn evidence(&self, analysis: &Analysis) -> String {
        explanation::evidence(&History::of(self, analysis))
    }

    fn evidence_without_analysis(&self) -> Option<String> {
        Some(explanation::evidence_by_the_theorem(self))
    }

    fn justification(&self, analysis: &Analysis) -> String {
        let (history, mut text) = (History::of(self, analysis), Vec::new());
        explanation::write_history(&mut text, &history, Detail::Summary)
            .expect("memory takes any write");
        String::from_utf8_lossy(&text).into_owned() + &explanation::evidence(&history)
    }

    fn explain(&self, analysis: &Analysis, out: &mut dyn Write, detail: Detail) -> io::Result<()> {
        explanation::write(out, &History::of(self, analysis), detail)
    }

    fn details(&self, analysis: &Analysis) -> Value {
        details::of(&History::of(self, analysis))
    }

    fn rows(&self, analysis: &Analysis) -> Vec<Value> {
        let details = self.details(analysis);
        move_rows(COLUMNS, &details, &details["moves"])
    }

    fn may_have_answer(&self, line: &str) -> bool {
        hints::counts_all_plans(line, self.stones())
    }
}
