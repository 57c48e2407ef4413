//! The bounds of a problem that some inputs have not reached.

use std::collections::BTreeMap;

use perfectplay_rules::Span;

use crate::text::printable;

/// Each bound, by its place in the problem and its name, with the nearest miss unless it is reached.
#[derive(Debug, Default)]
pub struct Bounds(BTreeMap<(Span, String), Option<Miss>>);

/// How near an input has come, where greater is nearer, and a warning that says so.
type Miss = (i128, String);

impl Bounds {
    /// Notes that an input has reached a bound, or how it has missed it.
    pub fn note(&mut self, place: Span, name: String, miss: Option<Miss>) {
        let known = self.0.entry((place, name)).or_insert_with(|| miss.clone());
        *known = known.take().zip(miss).map(|(old, new)| old.max(new));
    }

    /// Adds what other inputs have come to.
    pub fn merge(&mut self, other: Self) {
        for ((place, name), miss) in other.0 {
            self.note(place, name, miss);
        }
    }

    /// A warning for each bound that no input has reached.
    pub fn unreached(&self) -> impl Iterator<Item = String> {
        self.0.values().flatten().map(|(_, warning)| printable(warning).into_owned())
    }
}
