//! The frame of a picture: its axes, with their names and round numbers.

use maud::{Markup, html};

const CHARACTER_WIDTH: usize = 8;
const ABOVE: usize = 28;
const BELOW: usize = 44;
const RIGHT: usize = 30;

pub(super) struct Axis {
    pub(super) name: String,
    /// Its length in pixels.
    pub(super) len: usize,
    /// Each label with its distance from the left or the top.
    pub(super) ticks: Vec<(usize, String)>,
}

/// At most about `most` evenly spaced round numbers from `low` to `high`.
pub(super) fn round_numbers(low: i64, high: i64, most: usize) -> impl Iterator<Item = i64> {
    let (low, high) = (i128::from(low), i128::from(high));
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power)));
    let step = steps.find(|step| (high - low) / step < most.max(2) as i128).expect("steps grow");
    let multiples = (low / step..=high / step).map(move |count| count * step);
    multiples.filter(move |number| (low..=high).contains(number)).map(|number| number as i64)
}

/// How many labels up to `largest` fit side by side.
pub(super) fn fitting_labels(len: usize, largest: usize) -> usize {
    len / ((largest.to_string().len() + 1) * CHARACTER_WIDTH)
}

/// An SVG picture of `content`, whose origin is the top left corner within the axes.
pub(super) fn frame(description: &str, across: &Axis, down: &Axis, content: &Markup) -> Markup {
    let longest_label = down.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
    let left = longest_label.max(3) * CHARACTER_WIDTH + 12;
    let (width, height) = (left + across.len + RIGHT, ABOVE + down.len + BELOW);
    html! {
        svg role="img" aria-label=(description) width=(width) height=(height)
            viewBox={ "-" (left) " -" (ABOVE) " " (width) " " (height) } {
            g.axis {
                text.name x={ "-" (left) } y="-14" { (down.name) }
                @for (y, label) in &down.ticks {
                    line.guide x2=(across.len) y1=(y) y2=(y) {}
                    line x1="-4" y1=(y) y2=(y) {}
                    text x="-8" y=(y + 4) text-anchor="end" { (label) }
                }
                g transform={ "translate(0 " (down.len) ")" } text-anchor="middle" {
                    line x2=(across.len) {}
                    @for (x, label) in &across.ticks {
                        line x1=(x) x2=(x) y2="4" {}
                        text x=(x) y="18" { (label) }
                    }
                    text.name x=(across.len / 2) y="37" { (across.name) }
                }
            }
            (content)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_numbers_stay_within_any_range() {
        let numbers = |low, high, most| Vec::from_iter(round_numbers(low, high, most));
        assert_eq!(numbers(0, 0, 0), [0]);
        assert_eq!(numbers(0, 1_048_576, 4), [0, 500_000, 1_000_000]);
        assert_eq!(numbers(-7, 12, 5), [-5, 0, 5, 10]);
        assert_eq!(numbers(i64::MIN, i64::MAX, 4).len(), 3);
    }
}
