//! The output of `analyze`.

use std::io::{self, Write};

use perfectplay_games::{commentary, empty_row};
use perfectplay_problem::text::{InputError, printable};
use perfectplay_problem::{Analysis, Detail, GameId};
use serde::Serialize;
use serde_json::Value;

use super::error_fields::ErrorObject;
use super::records::fields_of;
use super::{OutputRecord, Printable};

/// One position of a file, with its analysis or its error.
#[derive(Serialize)]
pub(crate) struct AnalysisRecord<'a> {
    #[serde(flatten)]
    case: CasePlace<'a>,
    #[serde(skip)]
    game: Option<GameId>,
    #[serde(skip)]
    detail: Detail,
    #[serde(skip)]
    analysis: Option<&'a Analysis>,
    #[serde(flatten)]
    details: Option<Value>,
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
    listed: Value,
}

impl<'a> AnalysisRecord<'a> {
    pub(crate) fn new(
        file: &'a str,
        case: u64,
        game: Option<GameId>,
        outcome: &'a Result<Analysis, InputError>,
        detail: Detail,
    ) -> Self {
        let analysis = outcome.as_ref().ok();
        Self {
            case: CasePlace { file, case, game: game.map(GameId::name) },
            game,
            detail,
            analysis,
            details: analysis.map(|analysis| commentary(&analysis.position).details(analysis)),
            error: outcome.as_ref().err().map(ErrorObject::of),
        }
    }
}

impl OutputRecord for AnalysisRecord<'_> {
    fn csv_rows(&self) -> Vec<impl Serialize> {
        let moves = match self.analysis {
            Some(analysis) => commentary(&analysis.position).rows(analysis),
            None => vec![empty_row(self.game)],
        };
        let error = self.error.as_ref().map(|error| fields_of(&error.columns()));
        let row = |mut listed: Value| {
            error.iter().flatten().for_each(|(name, cell)| listed[name] = cell.clone());
            AnalysisRow { case: self.case, listed }
        };
        moves.into_iter().map(row).collect()
    }
}

impl Printable for AnalysisRecord<'_> {
    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{}, case {}: ", printable(self.case.file), self.case.case)?;
        match self.analysis {
            Some(analysis) => commentary(&analysis.position).explain(analysis, out, self.detail),
            None => writeln!(out, "error"),
        }
    }
}
