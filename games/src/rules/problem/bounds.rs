//! How near some inputs have come to the bounds that `cases` sets.

use std::collections::BTreeMap;
use std::iter::successors;

use perfectplay_problem::text::Decimal;
use perfectplay_problem::{Bounds, ReadRange};
use perfectplay_rules::{Data, GraphSpec, Request, Source, Span, Without};

/// For each place in a rules file that reads, what it has been given.
#[derive(Debug, Default)]
pub(super) struct SeenValues(BTreeMap<Span, Seen>);

#[derive(Clone, Copy, Debug)]
struct Seen {
    /// What the bounds apply to.
    noun: &'static str,
    /// The values are scaled by 10^`digits`.
    digits: u32,
    least: i64,
    most: i64,
    /// The widest bounds.
    low: i64,
    high: i64,
    /// A bound may depend on earlier values, so it is enough to meet it once.
    has_met_low: bool,
    has_met_high: bool,
}

impl SeenValues {
    pub(super) fn note(&mut self, span: Span, request: &Request, without: Without, data: &Data) {
        let (noun, digits) = match *request {
            Request::Word { .. } => ("length", 0),
            Request::Graph(_) => ("weight", 0),
            Request::Decimal { digits, .. } => ("value", digits),
            _ => ("value", 0),
        };
        let mut note = |value: i64, low: i64, high: i64, step: i64| {
            // A bound that is excluded is met by the nearest value that is not.
            let known = self.0.get(&span);
            let is_excluded = |other| without.contains(other).unwrap_or(false);
            let mut above = successors(Some(value), |other| other.checked_add(step))
                .skip(1)
                .take_while(|&other| other <= high);
            let mut below = (low..value).step_by(step as usize);
            let seen = Seen {
                noun,
                digits,
                least: value,
                most: value,
                low,
                high,
                has_met_low: known.is_some_and(|known| known.has_met_low) || below.all(is_excluded),
                has_met_high: known.is_some_and(|known| known.has_met_high)
                    || above.all(is_excluded),
            };
            self.add(span, seen);
        };
        match (request, data) {
            (&Request::Integer { low, high, step, .. }, &Data::Int(value)) => {
                note(value, low, high, step);
            }
            (&Request::Decimal { low, high, .. }, &Data::Int(value)) => note(value, low, high, 1),
            (&Request::List { low, high, .. }, Data::Tuple(items)) => {
                for item in items.iter() {
                    if let &Data::Int(value) = item {
                        note(value, low, high, 1);
                    }
                }
            }
            (
                &Request::Graph(GraphSpec { weights: Some((low, high)), .. }),
                Data::Tuple(numbers),
            ) => {
                for edge in numbers.chunks(3) {
                    if let Data::Int(weight) = edge[2] {
                        note(weight, low, high, 1);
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
        (seen.low, seen.high) = (seen.low.min(new.low), seen.high.max(new.high));
        seen.has_met_low |= new.has_met_low;
        seen.has_met_high |= new.has_met_high;
    }

    pub(super) fn bounds(&self, source: &Source) -> Bounds {
        let mut bounds = Bounds::default();
        for (&span, seen) in &self.0 {
            let (name, (line, _), call) = (source.name(), source.place(span), source.excerpt(span));
            let [low, high] =
                [seen.low, seen.high].map(|scaled| Decimal { scaled, digits: seen.digits });
            bounds
                .note_range(span, ReadRange { call: call.to_string(), noun: seen.noun, low, high });
            for (is_met, bound, extreme, value, sign) in [
                (seen.has_met_low, "lower", "least", seen.least, -1),
                (seen.has_met_high, "upper", "greatest", seen.most, 1),
            ] {
                let (noun, shown) = (seen.noun, Decimal { scaled: value, digits: seen.digits });
                let warning = format!(
                    "{name}:{line}: the {bound} bound of `{call}` is never reached: \
                     the {extreme} {noun} is {shown:#}"
                );
                bounds.note(
                    span,
                    bound.to_owned(),
                    (!is_met).then(|| (sign * i128::from(value), warning)),
                );
            }
        }
        bounds
    }
}
