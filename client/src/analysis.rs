//! An analysis, as the library shows it.

use std::fmt;

use perfectplay_games::problem::Detail;
use serde::Serialize;

/// A position with its moves valued, of any game.
///
/// It prints as `perfectplay analyze` does, or with `{:#}` as `analyze -v` does. It serialises to the
/// fields of that command's JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Analysis(pub(crate) perfectplay_games::Analysis);

impl Analysis {
    /// One line that shows a best move, in words for a person.
    pub fn summary(&self) -> String {
        self.0.evidence()
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        let detail = if f.alternate() { Detail::Full } else { Detail::Summary };
        self.0.explain(&mut text, detail).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
