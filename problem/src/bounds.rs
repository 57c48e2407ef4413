//! The bounds of a problem, and which of them some inputs have not reached.

use std::collections::BTreeMap;

use perfectplay_rules::Span;

use crate::text::{Decimal, printable};

/// What some inputs have shown of a problem's bounds.
#[derive(Debug, Default)]
pub struct Bounds {
    /// Each bound, by its place in the problem and its name, with the nearest miss unless it is reached.
    misses: BTreeMap<(Span, String), Option<Miss>>,
    ranges: BTreeMap<Span, ReadRange>,
}

/// What one call in a rules file allows. If that depends on earlier values, it is the widest seen.
#[derive(Clone, Debug)]
pub struct ReadRange {
    /// The call, as the file spells it.
    pub call: String,
    /// What the range applies to, such as `length`.
    pub noun: &'static str,
    /// The lower bound.
    pub low: Decimal,
    /// The upper bound.
    pub high: Decimal,
}

/// How near an input has come, where greater is nearer, and a warning that says so.
type Miss = (i128, String);

impl Bounds {
    /// Notes that an input has reached a bound, or how it has missed it.
    pub fn note(&mut self, place: Span, name: String, miss: Option<Miss>) {
        let known = self.misses.entry((place, name)).or_insert_with(|| miss.clone());
        *known = known.take().zip(miss).map(|(old, new)| old.max(new));
    }

    /// Notes what a call has allowed.
    pub fn note_range(&mut self, place: Span, range: ReadRange) {
        let known = self.ranges.entry(place).or_insert_with(|| range.clone());
        known.low.scaled = known.low.scaled.min(range.low.scaled);
        known.high.scaled = known.high.scaled.max(range.high.scaled);
    }

    /// The ranges, in the order of the file.
    pub fn ranges(&self) -> impl Iterator<Item = &ReadRange> {
        self.ranges.values()
    }

    /// Adds what other inputs have come to.
    pub fn merge(&mut self, other: Self) {
        for ((place, name), miss) in other.misses {
            self.note(place, name, miss);
        }
        for (place, range) in other.ranges {
            self.note_range(place, range);
        }
    }

    /// A warning for each bound that no input has reached.
    pub fn unreached(&self) -> impl Iterator<Item = String> {
        self.misses.values().flatten().map(|(_, warning)| printable(warning).into_owned())
    }
}
