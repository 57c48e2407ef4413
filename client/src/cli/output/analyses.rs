//! The output of `analyze`.

use std::io::{self, Write};

use perfectplay_games::problem::{AnyMoveRow, Detail};
use perfectplay_games::text::{InputError, printable};
use perfectplay_games::{Analysis, Game};
use serde::Serialize;

use super::error_fields::{ErrorColumns, ErrorObject};
use super::{OutputRecord, Printable};

/// One position of a file, with its analysis or its error.
#[derive(Serialize)]
pub(crate) struct AnalysisRecord<'a> {
    #[serde(flatten)]
    case: CasePlace<'a>,
    #[serde(skip)]
    game: Option<Game>,
    #[serde(skip)]
    detail: Detail,
    #[serde(flatten)]
    analysis: Option<&'a Analysis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorObject<'a>>,
}

#[derive(Clone, Copy, Serialize)]
struct CasePlace<'a> {
    file: &'a str,
    case: u64,
    game: Option<&'static str>,
}

#[derive(Serialize)]
struct AnalysisRow<'a> {
    #[serde(flatten)]
    case: CasePlace<'a>,
    #[serde(flatten)]
    listed: AnyMoveRow,
    #[serde(flatten)]
    error: ErrorColumns<'a>,
}

impl<'a> AnalysisRecord<'a> {
    pub(crate) fn new(
        file: &'a str,
        case: u64,
        game: Option<Game>,
        outcome: &'a Result<Analysis, InputError>,
        detail: Detail,
    ) -> Self {
        Self {
            case: CasePlace { file, case, game: game.map(Game::name) },
            game,
            detail,
            analysis: outcome.as_ref().ok(),
            error: outcome.as_ref().err().map(ErrorObject::of),
        }
    }
}

impl OutputRecord for AnalysisRecord<'_> {
    fn csv_rows(&self) -> Vec<impl Serialize> {
        let moves = match self.analysis {
            Some(analysis) => analysis.move_rows(),
            None => vec![AnyMoveRow::empty(self.game)],
        };
        let row = |listed: AnyMoveRow| AnalysisRow {
            case: self.case,
            listed,
            error: self.error.as_ref().map(ErrorObject::columns).unwrap_or_default(),
        };
        moves.into_iter().map(row).collect()
    }
}

impl Printable for AnalysisRecord<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}, case {}: ", printable(self.case.file), self.case.case)?;
        match self.analysis {
            Some(analysis) => analysis.explain(out, self.detail),
            None => writeln!(out, "error"),
        }
    }
}
