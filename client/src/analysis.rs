//! An analysis, as the library shows it.

use std::fmt;

use perfectplay_games::commentary;
use perfectplay_problem::Detail;
use serde::{Serialize, Serializer};

/// A position with its moves valued, of any game.
///
/// It prints as `perfectplay analyze` does, or with `{:#}` as `analyze -v` does. It serialises to the
/// fields of that command's JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis(pub(crate) perfectplay_problem::Analysis);

impl Analysis {
    /// One line that shows a best move, in words for a person.
    pub fn summary(&self) -> String {
        commentary(&self.0.position).evidence(&self.0)
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        commentary(&self.0.position).details(&self.0).serialize(out)
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        let detail = if f.alternate() { Detail::Full } else { Detail::Summary };
        commentary(&self.0.position).explain(&self.0, &mut text, detail).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
