//! How near some inputs have come to the bounds that `cases` sets.

use std::collections::BTreeMap;

use perfectplay_rules::{Data, Request, Span};

use crate::Rules;
use crate::text::printable;

/// For each place in a rules file that reads, what it has been given.
#[derive(Debug, Default)]
pub struct Bounds(BTreeMap<Span, Seen>);

#[derive(Clone, Copy, Debug)]
struct Seen {
    is_length: bool,
    least: i64,
    most: i64,
    /// A bound may depend on earlier values, so it is enough to meet it once.
    has_met_low: bool,
    has_met_high: bool,
}

impl Bounds {
    pub(super) fn note(&mut self, span: Span, request: &Request, data: &Data) {
        let mut note = |value: i64, low: i64, high: i64, step: i64| {
            let seen = Seen {
                is_length: matches!(request, Request::Word { .. }),
                least: value,
                most: value,
                has_met_low: value == low,
                has_met_high: value.checked_add(step).is_none_or(|next| next > high),
            };
            self.add(span, seen);
        };
        match (request, data) {
            (&Request::Integer { low, high, step, .. }, &Data::Int(value)) => {
                note(value, low, high, step);
            }
            (&Request::List { low, high, .. }, Data::Tuple(items)) => {
                for item in items.iter() {
                    if let &Data::Int(value) = item {
                        note(value, low, high, 1);
                    }
                }
            }
            (&Request::Word { shortest, longest, .. }, Data::Text(word)) => {
                note(word.as_str().chars().count() as i64, shortest as i64, longest as i64, 1);
            }
            _ => {}
        }
    }

    fn add(&mut self, span: Span, new: Seen) {
        let seen = self.0.entry(span).or_insert(new);
        (seen.least, seen.most) = (seen.least.min(new.least), seen.most.max(new.most));
        seen.has_met_low |= new.has_met_low;
        seen.has_met_high |= new.has_met_high;
    }

    /// Adds what other inputs of the same rules have come to.
    pub fn merge(&mut self, other: Self) {
        for (span, seen) in other.0 {
            self.add(span, seen);
        }
    }

    /// A warning for each bound of `rules` that was never met.
    pub fn unreached(&self, rules: &Rules) -> Vec<String> {
        let (source, mut warnings) = (&rules.source, Vec::new());
        for (&span, seen) in &self.0 {
            let what = if seen.is_length { "length" } else { "value" };
            for (is_met, bound, extreme, value) in [
                (seen.has_met_low, "lower", "least", seen.least),
                (seen.has_met_high, "upper", "greatest", seen.most),
            ] {
                if !is_met {
                    let (name, (line, _), call) =
                        (source.name(), source.place(span), source.excerpt(span));
                    let warning = format!(
                        "{name}:{line}: the {bound} bound of `{call}` is never reached: \
                         the {extreme} {what} is {value}"
                    );
                    warnings.push(printable(&warning).into_owned());
                }
            }
        }
        warnings
    }
}
